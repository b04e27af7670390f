//! Centres and widths given per call.

use std::ops::Range;

use isogauss::Fixed;
use isogauss_bindings::{Shared, Source, per_call_builder};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList};
use zeroize::{Zeroize, Zeroizing};

use crate::arrays::{Bytes, copy_doubles, in_pieces, read, with_plain, write};
use crate::error::Result;
use crate::{Options, origin, pairs};

/// The most values of a short array. `_per_call.py` has the same limit.
const SHORT: usize = 64;

/// A float, or an integer that is surely exact as one.
#[inline]
fn double(value: &Bound<PyAny>) -> Option<f64> {
    if let Ok(float) = value.cast::<PyFloat>() {
        return Some(float.value());
    }
    let whole: i64 = value.cast_exact::<PyInt>().ok()?.extract().ok()?;
    (whole.unsigned_abs() <= 1 << 53).then_some(whole as f64)
}

/// A copy of a few secret doubles, which is wiped on drop.
struct Few([f64; SHORT], usize);

impl Few {
    const EMPTY: Self = Self([0.0; SHORT], 0);

    /// Reads a [`double`], a list of them, or an array of doubles.
    fn read(&mut self, values: &Bound<PyAny>) -> Option<&[f64]> {
        if let Some(value) = double(values) {
            (self.0[0], self.1) = (value, 1);
        } else if let Ok(list) = values.cast::<PyList>() {
            for item in list {
                *self.0.get_mut(self.1)? = double(&item)?;
                self.1 += 1;
            }
        } else {
            self.1 = copy_doubles(values, &mut self.0)?;
        }
        Some(&self.0[..self.1])
    }
}

impl Drop for Few {
    fn drop(&mut self) {
        self.0[..self.1].iter_mut().zeroize();
    }
}

/// Each number is three words: its floor, and the high and the low half of its fraction.
fn fixed(words: &Bytes) -> Result<Zeroizing<Vec<Fixed>>> {
    let each = |&[whole, high, low]: &[u64; 3]| {
        Fixed::new(whole as i64, u128::from(high) << 64 | u128::from(low))
    };
    Ok(Zeroizing::new(read(words)?.iter().map(each).collect()))
}

/// The part of an argument that `range` of the samples take.
fn part<T>(values: &[T], range: Range<usize>) -> &[T] {
    if values.len() == 1 {
        values
    } else {
        &values[range]
    }
}

#[pyclass(frozen, module = "isogauss._native")]
pub struct PreparedWidths(isogauss::PreparedWidths);

#[pyclass(frozen, module = "isogauss._native")]
pub struct PerCallGaussian(isogauss::PerCallGaussian);

#[pymethods]
impl PerCallGaussian {
    #[new]
    fn new(sigma_min: f64, sigma_max: f64, options: Options) -> Result<Self> {
        Ok(Self(
            per_call_builder(sigma_min, sigma_max, pairs(&options))?.build()?,
        ))
    }

    fn sampler(&self, rng: &str, seed: Option<&[u8]>, stream: u64) -> Result<PerCallSampler> {
        Ok(PerCallSampler(Shared::per_call(
            &self.0,
            origin(rng, seed, stream)?,
        )?))
    }

    fn prepare(&self, py: Python, sigmas: Bytes) -> Result<PreparedWidths> {
        let sigmas = read(&sigmas)?;
        Ok(PreparedWidths(py.detach(|| self.0.prepare(sigmas))?))
    }

    fn prepare_fixed(&self, sigmas: Bytes) -> Result<PreparedWidths> {
        Ok(PreparedWidths(self.0.prepare_fixed(&fixed(&sigmas)?)?))
    }

    fn method(&self) -> &'static str {
        self.0.certificate().method().name()
    }

    fn distance_after(&self, draws: u128) -> f64 {
        self.0.certificate().log2_statistical_distance_after(draws)
    }

    fn renyi_excess_after(&self, order: u32, draws: u128) -> Result<f64> {
        Ok(self.0.certificate().log2_renyi_excess_after(order, draws)?)
    }

    fn overflow_after(&self, draws: u128) -> f64 {
        self.0.certificate().log2_overflow_after(draws)
    }

    fn backend(&self) -> &'static str {
        self.0.backend().name()
    }

    fn report(&self) -> String {
        self.0.certificate().to_string()
    }

    fn json(&self) -> String {
        self.0.certificate().to_json()
    }
}

#[pyclass(frozen, module = "isogauss._native")]
pub struct PerCallSampler(Shared<isogauss::PerCallSampler<Source>>);

#[pymethods]
impl PerCallSampler {
    /// `None` unless both arguments are plain numbers.
    fn one(&self, center: &Bound<PyAny>, sigma: &Bound<PyAny>) -> Result<Option<i64>> {
        let Some((center, sigma)) = double(center).and_then(|c| Some((c, double(sigma)?))) else {
            return Ok(None);
        };
        Ok(Some(self.0.with(|sampler| sampler.sample(center, sigma))?))
    }

    /// Fills a short array of int64 without letting go of the GIL, if the arguments are plain.
    fn fill_short(
        &self,
        out: &Bound<PyAny>,
        centers: &Bound<PyAny>,
        sigmas: &Bound<PyAny>,
    ) -> Result<bool> {
        let (mut first, mut second) = (Few::EMPTY, Few::EMPTY);
        let Some(centers) = first.read(centers) else {
            return Ok(false);
        };
        if let Ok(widths) = sigmas.cast_exact::<PreparedWidths>() {
            let widths = &widths.get().0;
            with_plain(out, |out| {
                Ok(self
                    .0
                    .with(|sampler| sampler.fill_prepared(out, centers, widths))?)
            })?;
        } else if let Some(sigmas) = second.read(sigmas) {
            with_plain(out, |out| {
                Ok(self.0.with(|sampler| sampler.fill(out, centers, sigmas))?)
            })?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The widths are one for all, or serve each row of `out` in turn.
    fn fill_prepared(
        &self,
        py: Python,
        mut out: Bytes,
        centers: Bytes,
        sigmas: &PreparedWidths,
    ) -> Result<()> {
        let (out, centers, widths) = (write::<i64>(&mut out)?, read(&centers)?, &sigmas.0);
        // No piece is drawn unless all of them can be.
        py.detach(|| {
            self.0.with(|sampler| {
                let least = sampler.gaussian().certificate().sigma_min();
                sampler.check_all(out.len(), centers, &[least])
            })
        })?;
        by_rows(py, out.len(), widths.len(), |range| {
            let centers = part(centers, range.clone());
            self.0
                .with(|sampler| sampler.fill_prepared(&mut out[range], centers, widths))
        })
    }

    /// The same for centres in fixed point, which the caller has checked.
    fn fill_fixed(
        &self,
        py: Python,
        mut out: Bytes,
        centers: Bytes,
        sigmas: &PreparedWidths,
    ) -> Result<()> {
        let (out, centers, widths) = (write::<i64>(&mut out)?, fixed(&centers)?, &sigmas.0);
        by_rows(py, out.len(), widths.len(), |range| {
            let centers = part(&centers, range.clone());
            self.0
                .with(|sampler| sampler.fill_fixed(&mut out[range], centers, widths))
        })
    }

    fn fill(&self, py: Python, mut out: Bytes, centers: Bytes, sigmas: Bytes) -> Result<()> {
        let (out, centers, sigmas) = (write(&mut out)?, read(&centers)?, read(&sigmas)?);
        // No piece is drawn unless all of them can be.
        py.detach(|| {
            self.0
                .with(|sampler| sampler.check_all(out.len(), centers, sigmas))
        })?;
        in_pieces(py, out.len(), |range| {
            let (centers, sigmas) = (part(centers, range.clone()), part(sigmas, range.clone()));
            self.0
                .with(|sampler| sampler.fill(&mut out[range], centers, sigmas))
        })
    }
}

/// [`in_pieces`] for `count` samples, in ranges that suit that many prepared `widths`.
fn by_rows(
    py: Python,
    count: usize,
    widths: usize,
    mut work: impl FnMut(Range<usize>) -> isogauss_bindings::Result<()> + Send,
) -> Result<()> {
    if widths <= 1 {
        return in_pieces(py, count, work);
    }
    in_pieces(py, count / widths, |mut rows| {
        rows.try_for_each(|row| work(row * widths..(row + 1) * widths))
    })
}
