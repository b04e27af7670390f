//! Centres and widths given per call.

use isogauss_bindings::{Shared, Source, per_call_builder};
use pyo3::prelude::*;

use crate::arrays::{Bytes, in_pieces, read, write};
use crate::error::Result;
use crate::{Options, origin, pairs};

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
    fn one(&self, center: f64, sigma: f64) -> Result<i64> {
        Ok(self.0.with(|sampler| sampler.sample(center, sigma))?)
    }

    fn fill(&self, py: Python, mut out: Bytes, centers: Bytes, sigmas: Bytes) -> Result<()> {
        let (out, centers, sigmas) = (write(&mut out)?, read(&centers)?, read(&sigmas)?);
        // No piece is drawn unless all of them can be.
        py.detach(|| {
            self.0
                .with(|sampler| sampler.check_all(out.len(), centers, sigmas))
        })?;
        in_pieces(py, out.len(), |range| {
            let part = |length| if length == 1 { 0..1 } else { range.clone() };
            let (centers, sigmas) = (&centers[part(centers.len())], &sigmas[part(sigmas.len())]);
            self.0
                .with(|sampler| sampler.fill(&mut out[range], centers, sigmas))
        })
    }
}
