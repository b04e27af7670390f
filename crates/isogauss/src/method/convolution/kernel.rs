//! A chain at work, with its secret buffers.

use std::sync::Arc;

use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::lane::{Lane, Secret, wipe};
use isogauss_core::{RandomSource, SourceError};

use super::{Convolution, NarrowTable};
use crate::method::plan::{Batch, Kernel};

/// A kernel with the narrowest lanes that hold the plan's offsets.
pub(super) fn new<T: NarrowTable>(plan: Arc<Convolution<T>>, cpu: Cpu) -> Box<dyn Kernel> {
    fn boxed<T: NarrowTable, W: Lane>(short: Short<T>, wrap: fn(&[W]) -> Batch) -> Box<dyn Kernel> {
        Box::new(Wide {
            short,
            out: Secret::default(),
            wrap,
        })
    }
    let reach = plan
        .evidence
        .support
        .0
        .unsigned_abs()
        .max(plan.evidence.support.1 as u128);
    let short = Short {
        random: Scratch::new(plan.with_chain(|chain| chain.scratch_bytes())),
        plan,
        cpu,
        sums: Secret::default(),
    };
    match reach.checked_ilog2().unwrap_or(0) {
        ..15 => Box::new(short),
        15..31 => boxed(short, |out| Batch::I32(out)),
        31..63 => boxed(short, |out| Batch::I64(out)),
        _ => boxed(short, |out| Batch::I128(out)),
    }
}

/// Secret bytes that start on a cache line, and are wiped on drop.
#[allow(missing_debug_implementations)] // The bytes are secret.
pub struct Scratch(Box<[u8]>);

impl Scratch {
    const ALIGN: usize = 64;

    /// At least `len` bytes.
    pub fn new(len: usize) -> Self {
        Self(vec![0; len + Self::ALIGN].into())
    }

    /// The bytes.
    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        let skip = self.0.as_ptr().addr().wrapping_neg() % Self::ALIGN;
        &mut self.0[skip..]
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// The kernel of a chain whose sums fit in 16 bits.
struct Short<T> {
    plan: Arc<Convolution<T>>,
    cpu: Cpu,
    random: Scratch,
    sums: Secret<i16, BATCH>,
}

impl<T: NarrowTable> Kernel for Short<T> {
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError> {
        let Self {
            plan,
            cpu,
            random,
            sums,
        } = self;
        plan.with_chain(|chain| chain.fill_short(*cpu, source, random.bytes(), &mut sums.0))?;
        Ok(BATCH)
    }

    fn batch(&self) -> Batch<'_> {
        Batch::I16(&self.sums.0)
    }
}

/// The kernel of any other chain.
struct Wide<T, W: Lane> {
    short: Short<T>,
    out: Secret<W, BATCH>,
    wrap: fn(&[W]) -> Batch,
}

impl<T: NarrowTable, W: Lane> Kernel for Wide<T, W> {
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError> {
        let (
            Short {
                plan,
                cpu,
                random,
                sums,
            },
            out,
        ) = (&mut self.short, &mut self.out.0);
        plan.with_chain(|chain| chain.fill(*cpu, source, random.bytes(), &mut sums.0, out))?;
        Ok(BATCH)
    }

    fn batch(&self) -> Batch<'_> {
        (self.wrap)(&self.out.0)
    }
}
