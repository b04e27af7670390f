//! The shipped leaf sampler: the per-call kernel, on trials that are prepared in batches.

use isogauss_core::SourceError;
use isogauss_core::arch::{Cpu, Simd};
use isogauss_core::convolution::Narrow;
use isogauss_core::per_call::{BLOCK_BYTES, Range, Supply, Trials, Width};

use super::complex::Complex;
use super::tree::LeafSampler;
use super::{Secrets, secrets};
use crate::RandomSource;

/// 1.5·2^52. Doubles near it are whole, so adding it rounds to an integer, where a cast could branch.
const SHIFTER: f64 = (3u64 << 51) as f64;

/// Prepares the leaves' widths for [`Batched`].
pub fn widths(cpu: Cpu, range: &Range, sigmas: &[f64]) -> Secrets<Width> {
    let mut widths = secrets(sigmas.len());
    cpu.vectorize(
        #[inline(always)]
        || {
            for (width, &sigma) in widths.iter_mut().zip(sigmas) {
                *width = range.width(sigma);
            }
        },
    );
    widths
}

pub struct Batched<'a> {
    trials: Trials,
    supply: Supply<'a>,
}

impl Batched<'_> {
    /// Lends `work` a sampler, and then wipes it with its unused trials.
    pub fn with<T>(
        cpu: Cpu,
        range: &Range,
        base: &dyn Narrow,
        source: &mut dyn RandomSource,
        work: impl FnOnce(&mut Batched) -> T,
    ) -> T {
        let random = &mut secrets(base.scratch_bytes().max(BLOCK_BYTES));
        work(&mut Batched {
            trials: Trials::default(),
            supply: Supply {
                cpu,
                range,
                base,
                source,
                random,
            },
        })
    }

    #[inline(always)]
    fn draw_one(&mut self, simd: impl Simd, centre: f64, width: Width) -> Result<f64, SourceError> {
        // Each draw waits for the last, so this is the critical path. Centres are far below 2^51,
        // where three additions give ⌊centre⌋. At a whole centre the fraction may be 1, or pass an
        // end by a rounding error, and the law is the same: no chance of acceptance passes 1.
        // `per_call::split` serves any centre, but takes over twice the steps and gives an integer.
        let whole = ((centre - 0.5) + SHIFTER) - SHIFTER;
        let fraction = centre - whole;
        Ok(whole + self.trials.draw(simd, &mut self.supply, fraction, width)?)
    }
}

impl LeafSampler for Batched<'_> {
    type Width = Width;

    #[inline(always)]
    fn draw(
        &mut self,
        simd: impl Simd,
        centres: Complex,
        &width: &Width,
    ) -> Result<Complex, SourceError> {
        Ok(Complex {
            re: self.draw_one(simd, centres.re, width)?,
            im: self.draw_one(simd, centres.im, width)?,
        })
    }
}
