//! The Ziggurats at work.

use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::lane::Secret;
use isogauss_core::ziggurat::{Filter, Scratch, TRIALS};
use isogauss_core::{RandomSource, SourceError};

use super::form::{Form, Ziggurat};
use super::partition::with_limbs;
use crate::method::plan::{Batch, Kernel};

/// Samples in a batch, for the forms that draw them one by one.
const BATCH: usize = 32;

pub(super) struct Batched {
    pub plan: Arc<Ziggurat>,
    pub cpu: Cpu,
    pub filter: Filter,
    pub scratch: Scratch,
    pub out: Secret<i32, TRIALS>,
}

impl Kernel for Batched {
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError> {
        let (partition, out) = (&self.plan.partition, &mut self.out.0);
        with_limbs!(N = partition.curve.limbs(), {
            let table = partition.table::<N>();
            table.batch(self.cpu, &self.filter, source, &mut self.scratch, out)
        })
    }

    fn batch(&self) -> Batch<'_> {
        Batch::I32(&self.out.0)
    }
}

pub(super) struct OneByOne {
    pub plan: Arc<Ziggurat>,
    pub cpu: Cpu,
    pub ahead: Secret<u8, { 8 * BATCH }>,
    pub out: Secret<i32, BATCH>,
}

impl Kernel for OneByOne {
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError> {
        // Each sample takes a word or more, so one read of that many takes no byte too soon.
        source.fill_bytes(&mut self.ahead.0)?;
        let ahead = &self.ahead.0[..];
        draw(&self.plan, self.cpu, ahead, source, &mut self.out.0)?;
        Ok(BATCH)
    }

    fn batch(&self) -> Batch<'_> {
        Batch::I32(&self.out.0)
    }
}

/// Fills `out` from the bytes of `ahead` and then of `source`. The batched form draws as the simple
/// one, which has its law.
pub(super) fn draw(
    plan: &Ziggurat,
    cpu: Cpu,
    ahead: &[u8],
    source: &mut dyn RandomSource,
    out: &mut [i32],
) -> Result<(), SourceError> {
    #[inline(always)]
    fn each<E>(out: &mut [i32], mut draw: impl FnMut() -> Result<i32, E>) -> Result<(), E> {
        out.iter_mut().try_for_each(|out| draw().map(|x| *out = x))
    }
    let source = &mut Chained { ahead, source };
    with_limbs!(N = plan.partition.curve.limbs(), {
        let table = plan.partition.table::<N>();
        match &plan.form {
            Form::Batched { .. } | Form::Simple => table.fill_simple(cpu, source, out),
            Form::TwoPath { masked: false } => each(out, || table.two_path(source)),
            Form::TwoPath { masked: true } => each(out, || table.two_path_masked(cpu, source)),
            Form::Vartime { knots, .. } => each(out, || table.squeeze_vartime(knots, source)),
        }
    })
}

struct Chained<'a> {
    ahead: &'a [u8],
    source: &'a mut dyn RandomSource,
}

impl RandomSource for Chained<'_> {
    #[inline(always)]
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        if let Some(next) = self.ahead.split_off(..bytes.len()) {
            bytes.copy_from_slice(next);
            return Ok(());
        }
        let (front, rest) = bytes.split_at_mut(self.ahead.len());
        if !front.is_empty() {
            front.copy_from_slice(std::mem::take(&mut self.ahead));
        }
        self.source.fill_bytes(rest)
    }
}
