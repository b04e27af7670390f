//! The one per-call sampler, which `PerCallSampler` and Falcon borrow.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use isogauss_core::RandomSource;
use isogauss_core::arch::floats::{Watch, fence};
use isogauss_core::arch::{Cpu, dit::Dit};
use isogauss_core::convolution::Narrow;
use isogauss_core::lane::wipe;
use isogauss_core::per_call::{BLOCK_BYTES, Draws, Range, State, Supply};

use crate::Error;
use crate::floats::strictly;

/// The public side of a per-call sampler, which threads may share.
pub struct Engine {
    /// The back end.
    pub cpu: Cpu,
    /// The widths that it serves.
    pub range: Range,
    /// It is only ever read.
    base: AssertUnwindSafe<Arc<dyn Narrow + Send + Sync>>,
}

/// The secret side: unused trials, and room for random bytes. It is wiped on drop.
#[allow(missing_debug_implementations)]
pub struct Memory(State, Box<[u8]>, Watch);

impl Drop for Memory {
    fn drop(&mut self) {
        wipe(&mut self.1);
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.cpu, self.range).fmt(f)
    }
}

impl Engine {
    /// `base` draws the half-Gaussian that `range` needs.
    pub fn new(cpu: Cpu, range: Range, base: Arc<dyn Narrow + Send + Sync>) -> Self {
        let base = AssertUnwindSafe(base);
        Self { cpu, range, base }
    }

    /// The memory for one stream of draws.
    pub fn memory(&self) -> Memory {
        let bytes = self.base.scratch_bytes().max(BLOCK_BYTES);
        Memory(State::default(), vec![0; bytes].into(), Watch::default())
    }

    /// Lends `work` the sampler, in the default floating-point modes and with data-independent
    /// timing. The centres and widths that it gives must be valid.
    #[inline(always)]
    pub fn lend<T>(
        &self,
        memory: &mut Memory,
        source: &mut dyn RandomSource,
        work: impl FnOnce(&mut Draws) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _dit = Dit::set();
        strictly(|| work(&mut self.draws(memory, source)))
    }

    /// [`Self::lend`] for one sample, which is too quick to pay for a full look at the modes.
    #[inline(always)]
    pub fn one(
        &self,
        memory: &mut Memory,
        source: &mut dyn RandomSource,
        mut center: f64,
        mut sigma: f64,
    ) -> Result<i64, Error> {
        if !memory.2.trusts() {
            return self.lend(memory, source, move |draws| Ok(draws.one(center, sigma)?));
        }
        let _dit = Dit::set();
        // Apart, since one wide load of the two would stall on their stores.
        fence(&mut center);
        fence(&mut sigma);
        Ok(self.draws(memory, source).one(center, sigma)?)
    }

    #[inline(always)]
    fn draws<'a>(&'a self, memory: &'a mut Memory, source: &'a mut dyn RandomSource) -> Draws<'a> {
        let supply = Supply {
            cpu: self.cpu,
            range: &self.range,
            base: &**self.base,
            source,
            random: &mut memory.1,
        };
        Draws(&mut memory.0, supply)
    }
}
