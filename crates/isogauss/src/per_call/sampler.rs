//! The stream of per-call samples.

use std::fmt;

use isogauss_core::per_call::bad_center;
use isogauss_core::{RandomSource, ct};

use super::engine::{Engine, Memory};
use super::gaussian::PerCallGaussian;
use crate::Error;

/// A [`PerCallGaussian`] joined to a source of random bytes.
///
/// Centres and widths are exact binary64 values. The source's bytes and the arguments fix the
/// samples, whatever the back end, and however the draws are split between [`sample`](Self::sample)
/// and [`fill`](Self::fill). Unused trials are wiped on drop. A process that forks must give each
/// child a new sampler, as [`ForkSafe`](crate::ForkSafe) does.
pub struct PerCallSampler<R> {
    gaussian: PerCallGaussian,
    source: R,
    memory: Box<Memory>,
}

impl PerCallGaussian {
    /// A sampler that reads `source`.
    pub fn sampler<R: RandomSource>(&self, source: R) -> PerCallSampler<R> {
        PerCallSampler {
            gaussian: self.clone(),
            source,
            memory: Box::new(self.tables.engine.memory()),
        }
    }
}

impl<R: RandomSource> PerCallSampler<R> {
    /// One sample with this centre and width.
    ///
    /// # Errors
    ///
    /// If the centre is not finite or not below 2^62 in magnitude, the width is outside the range,
    /// or the source fails.
    #[inline]
    pub fn sample(&mut self, center: f64, sigma: f64) -> Result<i64, Error> {
        let engine = &self.gaussian.tables.engine;
        self.check(bad_center(center), engine.range.excludes(sigma))?;
        engine.one(&mut self.memory, &mut self.source, center, sigma)
    }

    /// Fills `out` with a sample for each centre and width. Each of `centers` and `sigmas` is as
    /// long as `out`, or has one value that serves for all.
    ///
    /// # Errors
    ///
    /// If a length differs or any argument is one that [`sample`](Self::sample) refuses, before
    /// anything is drawn. If the source fails: the start of `out` may then hold samples.
    pub fn fill(&mut self, out: &mut [i64], centers: &[f64], sigmas: &[f64]) -> Result<(), Error> {
        self.check_all(out.len(), centers, sigmas)?;
        let engine = &self.gaussian.tables.engine;
        engine.lend(&mut self.memory, &mut self.source, |draws| {
            Ok(draws.fill(out, centers, sigmas)?)
        })
    }

    /// Refuses what [`fill`](Self::fill) would, for callers that fill an array in pieces.
    #[doc(hidden)]
    pub fn check_all(&self, count: usize, centers: &[f64], sigmas: &[f64]) -> Result<(), Error> {
        for (name, length) in [("centers", centers.len()), ("sigmas", sigmas.len())] {
            if length != 1 && length != count {
                let message =
                    format!("{length} {name} are given for {count} samples; give 1 or {count}");
                return Err(Error::invalid(message));
            }
        }
        let Engine { cpu, range, .. } = &self.gaussian.tables.engine;
        let (center, sigma) = cpu.vectorize(
            #[inline(always)]
            || {
                let center = centers
                    .iter()
                    .fold(0, |bad, &center| bad | bad_center(center));
                (
                    center,
                    sigmas
                        .iter()
                        .fold(0, |bad, &sigma| bad | range.excludes(sigma)),
                )
            },
        );
        self.check(center, sigma)
    }

    /// The messages do not quote the arguments, which are secret.
    #[inline]
    fn check(&self, bad_center: u64, bad_sigma: u64) -> Result<(), Error> {
        // Valid arguments all give zero, and the caller is told of any others.
        match ct::declassify(bad_center >> 63 | bad_sigma >> 63 << 1) {
            0 => Ok(()),
            1 => Err(Error::invalid(
                "center must be finite, and below 2^62 in magnitude",
            )),
            _ => {
                let (least, most) = self.gaussian.certificate().sigmas().into_inner();
                Err(Error::invalid(format!(
                    "sigma is outside the sampler's range, {least} to {most}"
                )))
            }
        }
    }
}

impl<R> PerCallSampler<R> {
    /// The range and table that the sampler draws from.
    pub fn gaussian(&self) -> &PerCallGaussian {
        &self.gaussian
    }

    /// The source. It is ahead of the samples by up to 1,536 trials.
    pub fn source(&self) -> &R {
        &self.source
    }

    /// The source, for other uses. Bytes taken from it are never used for samples.
    pub fn source_mut(&mut self) -> &mut R {
        &mut self.source
    }
}

impl<R> fmt::Debug for PerCallSampler<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sigmas = self.gaussian.certificate().sigmas();
        f.debug_struct("PerCallSampler")
            .field("sigmas", &sigmas)
            .finish_non_exhaustive()
    }
}
