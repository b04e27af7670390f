//! The shipped leaf sampler: the library's per-call engine.

use isogauss::internal::Engine;
use isogauss_core::SourceError;
use isogauss_core::arch::Simd;
use isogauss_core::per_call::{Draws, Width};

use super::complex::Complex;
use super::tree::LeafSampler;
use crate::wiped::{Secrets, secrets};

/// Prepares the leaves' widths.
pub fn widths(engine: &Engine, sigmas: &[f64]) -> Secrets<Width> {
    let mut widths = secrets(sigmas.len());
    engine.cpu.vectorize(
        #[inline(always)]
        || engine.range.widths(sigmas, &mut widths),
    );
    widths
}

impl LeafSampler for Draws<'_> {
    type Width = Width;

    #[inline(always)]
    fn draw(
        &mut self,
        simd: impl Simd,
        centres: Complex,
        &width: &Width,
    ) -> Result<Complex, SourceError> {
        Ok(Complex {
            re: self.step(simd, centres.re, width)?,
            im: self.step(simd, centres.im, width)?,
        })
    }
}
