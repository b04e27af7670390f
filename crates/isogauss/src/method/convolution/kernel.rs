//! A chain at work, with its secret buffers.

use std::sync::Arc;

use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::lane::{Lane, Secret};
use isogauss_core::{RandomSource, SourceError};

use super::draws::Convolution;
use crate::method::narrow::{NarrowTable, Scratch};
use crate::method::plan::{Batch, Kernel};

/// A kernel with the narrowest lanes that hold the plan's offsets.
pub(super) fn new<T: NarrowTable>(plan: Arc<Convolution<T>>, cpu: Cpu) -> Box<dyn Kernel> {
    fn boxed<T: NarrowTable, W: Lane>(short: Short<T>, wrap: fn(&[W]) -> Batch) -> Box<dyn Kernel> {
        let out = Secret::default();
        Box::new(Wide { short, out, wrap })
    }
    let bits = plan.evidence.signed_bits();
    let short = Short {
        random: Scratch::new(plan.with_chain(|chain| chain.scratch_bytes())),
        plan,
        cpu,
        sums: Secret::default(),
    };
    match bits {
        ..=16 => Box::new(short),
        17..=32 => boxed(short, |out| Batch::I32(out)),
        33..=64 => boxed(short, |out| Batch::I64(out)),
        _ => boxed(short, |out| Batch::I128(out)),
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
        let (cpu, random, sums) = (self.cpu, self.random.bytes(), &mut self.sums.0);
        self.plan
            .with_chain(|chain| chain.fill_short(cpu, source, random, sums))?;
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
        let (short, out) = (&mut self.short, &mut self.out.0);
        let (plan, random, sums) = (&short.plan, short.random.bytes(), &mut short.sums.0);
        plan.with_chain(|chain| chain.fill(short.cpu, source, random, sums, out))?;
        Ok(BATCH)
    }

    fn batch(&self) -> Batch<'_> {
        (self.wrap)(&self.out.0)
    }
}
