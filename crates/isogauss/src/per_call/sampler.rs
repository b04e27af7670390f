//! The stream of per-call samples.

use std::fmt;
use std::ops::Range;

use isogauss_core::RandomSource;
use isogauss_core::per_call::bad_center;
use isogauss_core::per_call::shift::{Argument, Fixed, Strides};

use super::arguments::{PreparedWidths, check_length};
use super::engine::Memory;
use super::gaussian::{Chosen, PerCallGaussian};
use super::shift::ShiftMemory;
use crate::Error;

/// A [`PerCallGaussian`] joined to a source of random bytes.
///
/// Centres and widths are exact binary64 values. The source's bytes and the arguments fix the
/// samples, whatever the back end, and however the draws are split between [`sample`](Self::sample)
/// and [`fill`](Self::fill). Unused draws are wiped on drop. A process that forks must give each
/// child a new sampler, as [`ForkSafe`](crate::ForkSafe) does.
pub struct PerCallSampler<R> {
    gaussian: PerCallGaussian,
    source: R,
    memory: Secrets,
}

/// A method's secret side.
enum Secrets {
    Rejection(Box<Memory>),
    Shift(ShiftMemory),
}

impl PerCallGaussian {
    /// A sampler that reads `source`.
    pub fn sampler<R: RandomSource>(&self, source: R) -> PerCallSampler<R> {
        PerCallSampler {
            gaussian: self.clone(),
            source,
            memory: match &self.tables.sampler {
                Chosen::Rejection(engine, _) => Secrets::Rejection(Box::new(engine.memory())),
                Chosen::Shift(shift) => Secrets::Shift(shift.memory()),
            },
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
    #[inline(always)]
    pub fn sample(&mut self, center: f64, sigma: f64) -> Result<i64, Error> {
        self.gaussian.check_one(center, sigma)?;
        self.one(center, Strides::Plain(&[sigma]))
    }

    /// [`sample`](Self::sample) with the prepared width at `index`, which is public.
    ///
    /// # Errors
    ///
    /// As for [`fill_prepared`](Self::fill_prepared), or if there is no such width.
    #[inline(always)]
    pub fn sample_prepared(
        &mut self,
        center: f64,
        sigmas: &PreparedWidths,
        index: usize,
    ) -> Result<i64, Error> {
        self.gaussian.check_maker(sigmas)?;
        if index >= sigmas.len() {
            let count = sigmas.len();
            return Err(Error::invalid(format!(
                "there is no width {index} among {count} prepared ones"
            )));
        }
        self.gaussian.check(bad_center(center), 0)?;
        self.one(center, self.strides(sigmas, index..index + 1))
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
        self.many(out, centers, Strides::Plain(sigmas))
    }

    /// [`fill`](Self::fill) with widths from [`PerCallGaussian::prepare`].
    ///
    /// # Errors
    ///
    /// As for `fill`, or if the widths were prepared for another range, precision or method.
    pub fn fill_prepared(
        &mut self,
        out: &mut [i64],
        centers: &[f64],
        sigmas: &PreparedWidths,
    ) -> Result<(), Error> {
        self.check_prepared(out.len(), centers, sigmas)?;
        self.many(out, centers, self.strides(sigmas, 0..sigmas.len()))
    }

    /// [`fill_prepared`](Self::fill_prepared) with centres in fixed point.
    ///
    /// # Errors
    ///
    /// As for `fill_prepared`, or if the method is not `shift`.
    pub fn fill_fixed(
        &mut self,
        out: &mut [i64],
        centers: &[Fixed],
        sigmas: &PreparedWidths,
    ) -> Result<(), Error> {
        let shift = self.gaussian.for_fixed_point()?;
        self.check_prepared(out.len(), centers, sigmas)?;
        let Secrets::Shift(memory) = &mut self.memory else {
            unreachable!("the memory is the method's");
        };
        shift.lend(memory, &mut self.source, |draws| {
            Ok(draws.fill(out, centers, Strides::Prepared(&sigmas.limbs))?)
        })
    }

    /// Refuses what [`fill`](Self::fill) would, for callers that fill an array in pieces.
    #[doc(hidden)]
    pub fn check_all(&self, count: usize, centers: &[f64], sigmas: &[f64]) -> Result<(), Error> {
        check_length("centers", centers.len(), count)?;
        check_length("sigmas", sigmas.len(), count)?;
        let gaussian = &self.gaussian;
        gaussian.check(gaussian.bad_centers(centers), gaussian.bad_widths(sigmas))
    }

    fn check_prepared(
        &self,
        count: usize,
        centers: &[impl Argument],
        sigmas: &PreparedWidths,
    ) -> Result<(), Error> {
        check_length("centers", centers.len(), count)?;
        check_length("sigmas", sigmas.len(), count)?;
        self.gaussian.check_maker(sigmas)?;
        self.gaussian.check(self.gaussian.bad_centers(centers), 0)
    }

    #[inline(always)]
    fn strides<'a>(&self, sigmas: &'a PreparedWidths, part: Range<usize>) -> Strides<'a> {
        match &self.gaussian.tables.sampler {
            Chosen::Rejection(..) => Strides::Plain(&sigmas.plain[part]),
            Chosen::Shift(shift) => Strides::Prepared(
                &sigmas.limbs[part.start * shift.limbs()..part.end * shift.limbs()],
            ),
        }
    }

    #[inline(always)]
    fn one(&mut self, center: f64, sigma: Strides) -> Result<i64, Error> {
        let source = &mut self.source;
        match (&self.gaussian.tables.sampler, &mut self.memory, sigma) {
            (Chosen::Shift(shift), Secrets::Shift(memory), Strides::Plain(sigma)) => {
                shift.one(memory, source, center, sigma[0])
            }
            (Chosen::Shift(shift), Secrets::Shift(memory), Strides::Prepared(limbs)) => {
                shift.one_prepared(memory, source, center, limbs)
            }
            (Chosen::Rejection(engine, _), Secrets::Rejection(memory), Strides::Plain(sigma)) => {
                engine.one(memory, source, center, sigma[0])
            }
            _ => unreachable!("the memory and the widths are the method's"),
        }
    }

    fn many(&mut self, out: &mut [i64], centers: &[f64], sigmas: Strides) -> Result<(), Error> {
        let source = &mut self.source;
        match (&self.gaussian.tables.sampler, &mut self.memory, sigmas) {
            (Chosen::Shift(shift), Secrets::Shift(memory), _) => shift.lend(
                memory,
                source,
                |draws| Ok(draws.fill(out, centers, sigmas)?),
            ),
            (Chosen::Rejection(engine, _), Secrets::Rejection(memory), Strides::Plain(sigmas)) => {
                engine.lend(
                    memory,
                    source,
                    |draws| Ok(draws.fill(out, centers, sigmas)?),
                )
            }
            _ => unreachable!("the memory and the widths are the method's"),
        }
    }
}

impl<R> PerCallSampler<R> {
    /// The range and table that the sampler draws from.
    pub fn gaussian(&self) -> &PerCallGaussian {
        &self.gaussian
    }

    /// The source. It is ahead of the samples by up to 1,536 trials or 1,024 draws.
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
