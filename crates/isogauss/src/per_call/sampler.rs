//! The stream of per-call samples.

use std::fmt;

use isogauss_core::arch::dit::Dit;
use isogauss_core::arch::{Simd, Task};
use isogauss_core::lane::Secret;
use isogauss_core::per_call::{Supply, Trials, Width, bad_center, round, split};
use isogauss_core::{RandomSource, SourceError, ct};

use super::PerCallGaussian;
use crate::Error;
use crate::floats::strictly;
use crate::method::alias::MAX_BATCH_BYTES;

/// Arguments that are prepared together.
const CHUNK: usize = 64;

#[derive(Default)]
struct State {
    trials: Trials,
    random: Secret<u8, MAX_BATCH_BYTES>,
    chunk: Chunk,
}

#[derive(Default)]
struct Chunk {
    widths: Secret<Width, CHUNK>,
    wholes: Secret<i64, CHUNK>,
    /// Each centre's fraction, and then its draw.
    values: Secret<f64, CHUNK>,
}

/// A [`PerCallGaussian`] joined to a source of random bytes.
///
/// Centres and widths are exact binary64 values. The source's bytes and the arguments fix the
/// samples, whatever the back end, and however the draws are split between [`sample`](Self::sample)
/// and [`fill`](Self::fill). Unused trials are wiped on drop. A process that forks must give each
/// child a new sampler, as [`ForkSafe`](crate::ForkSafe) does.
pub struct PerCallSampler<R> {
    gaussian: PerCallGaussian,
    source: R,
    state: Box<State>,
}

impl<R: RandomSource> PerCallSampler<R> {
    pub(super) fn new(gaussian: PerCallGaussian, source: R) -> Self {
        Self {
            gaussian,
            source,
            state: Box::default(),
        }
    }

    /// One sample with this centre and width.
    ///
    /// # Errors
    ///
    /// If the centre is not finite or not below 2^62 in magnitude, the width is outside the range,
    /// or the source fails.
    #[inline]
    pub fn sample(&mut self, center: f64, sigma: f64) -> Result<i64, Error> {
        let _dit = Dit::set();
        self.check(
            bad_center(center),
            self.gaussian.tables.range.excludes(sigma),
        )?;
        let (supply, trials, _) = &mut self.parts();
        strictly(|| {
            Ok(supply.cpu.run(Single {
                trials,
                supply,
                center,
                sigma,
            })?)
        })
    }

    /// Fills `out` with a sample for each centre and width. Each of `centers` and `sigmas` is as
    /// long as `out`, or has one value that serves for all.
    ///
    /// # Errors
    ///
    /// If a length differs or any argument is one that [`sample`](Self::sample) refuses, before
    /// anything is drawn. If the source fails: the start of `out` may then hold samples.
    pub fn fill(&mut self, out: &mut [i64], centers: &[f64], sigmas: &[f64]) -> Result<(), Error> {
        let _dit = Dit::set();
        self.check_all(out.len(), centers, sigmas)?;
        let (supply, trials, chunk) = &mut self.parts();
        strictly(|| {
            Ok(supply.cpu.run(Draws {
                trials,
                supply,
                chunk,
                out,
                centers,
                sigmas,
            })?)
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
        let range = &self.gaussian.tables.range;
        let (center, sigma) = self.gaussian.cpu.vectorize(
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

    #[inline(always)]
    fn parts(&mut self) -> (Supply<'_>, &mut Trials, &mut Chunk) {
        let (cpu, tables) = (self.gaussian.cpu, &*self.gaussian.tables);
        let State {
            trials,
            random,
            chunk,
        } = &mut *self.state;
        let supply = Supply {
            cpu,
            range: &tables.range,
            base: &tables.base,
            source: &mut self.source,
            random: &mut random.0,
        };
        (supply, trials, chunk)
    }
}

struct Single<'a, 'b> {
    trials: &'a mut Trials,
    supply: &'a mut Supply<'b>,
    center: f64,
    sigma: f64,
}

impl Task for Single<'_, '_> {
    type Output = Result<i64, SourceError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let width = self.supply.range.width(self.sigma);
        let (whole, fraction) = split(self.center);
        let z = self.trials.draw(simd, self.supply, fraction, width)?;
        Ok(whole.wrapping_add(round::<0>(z).0))
    }
}

struct Draws<'a, 'b> {
    trials: &'a mut Trials,
    supply: &'a mut Supply<'b>,
    chunk: &'a mut Chunk,
    out: &'a mut [i64],
    centers: &'a [f64],
    sigmas: &'a [f64],
}

impl Task for Draws<'_, '_> {
    type Output = Result<(), SourceError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self {
            trials,
            supply,
            chunk,
            out,
            centers,
            sigmas,
        } = self;
        let range = *supply.range;
        let (widths, wholes, values) = (
            &mut chunk.widths.0,
            &mut chunk.wholes.0,
            &mut chunk.values.0,
        );
        if let &[sigma] = sigmas {
            widths.fill(range.width(sigma));
        }
        for (start, out) in (0..).step_by(CHUNK).zip(out.chunks_mut(CHUNK)) {
            if sigmas.len() > 1 {
                for (width, &sigma) in widths.iter_mut().zip(&sigmas[start..]) {
                    *width = range.width(sigma);
                }
            }
            let values = &mut values[..out.len()];
            match centers {
                &[center] => values.fill(center),
                _ => values.copy_from_slice(&centers[start..][..out.len()]),
            }
            for (whole, value) in wholes.iter_mut().zip(&mut *values) {
                (*whole, *value) = split(*value);
            }
            for (value, &width) in values.iter_mut().zip(&*widths) {
                *value = trials.draw(simd, supply, *value, width)?;
            }
            for ((out, whole), &z) in out.iter_mut().zip(&*wholes).zip(&*values) {
                *out = whole.wrapping_add(round::<0>(z).0);
            }
        }
        Ok(())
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
