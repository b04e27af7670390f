//! The checker of anyone's samples.

use isogauss::Sample;
use isogauss_bindings::builder;
use isogauss_check::{PerCallChecker, VectorChecker};
use pyo3::prelude::*;

use crate::arrays::{Bytes, in_pieces, read, with_type};
use crate::error::Result;
use crate::{Options, pairs};

enum Kind {
    OneLaw(Box<isogauss_check::Checker>),
    /// With the doubles of a centre and of a σ for each sample.
    PerCall(Box<PerCallChecker>, Bytes, Bytes),
    /// With the dimension.
    Vectors(Box<VectorChecker>, usize),
}

#[pyclass(module = "isogauss._native")]
pub struct Checker(Kind);

impl Checker {
    fn take<T: Sample + Sync>(&mut self, py: Python, samples: &[T]) -> Result<()> {
        match &mut self.0 {
            Kind::OneLaw(checker) => in_pieces(py, samples.len(), |at| checker.push(&samples[at])),
            Kind::PerCall(checker, centers, sigmas) => {
                let (centers, sigmas) = (read::<f64>(centers)?, read::<f64>(sigmas)?);
                in_pieces(py, samples.len(), |at| {
                    checker.push(&samples[at.clone()], &centers[at.clone()], &sigmas[at])
                })
            }
            Kind::Vectors(checker, dimension) => in_pieces(py, samples.len() / *dimension, |at| {
                checker.push(&samples[at.start * *dimension..at.end * *dimension])
            }),
        }
    }
}

#[pymethods]
impl Checker {
    #[new]
    fn new(law: Options, modulus: Option<u128>, false_alarm_rate: f64) -> Result<Self> {
        let settings = isogauss_check::Checker::builder(&builder(pairs(&law))?.law()?);
        let settings = settings.modulus(modulus).modulus_as_zero();
        let settings = settings.false_alarm_rate(false_alarm_rate);
        Ok(Self(Kind::OneLaw(settings.build()?.into())))
    }

    #[staticmethod]
    fn per_call(centers: Bytes, sigmas: Bytes, false_alarm_rate: f64) -> Result<Self> {
        let checker = PerCallChecker::new(false_alarm_rate)?;
        Ok(Self(Kind::PerCall(checker.into(), centers, sigmas)))
    }

    #[staticmethod]
    fn vectors(
        py: Python,
        dimension: usize,
        sigma: Option<f64>,
        center: Bytes,
        matrices: (Option<Bytes>, Option<Bytes>),
        false_alarm_rate: f64,
    ) -> Result<Self> {
        let rows = |entries| Vec::from_iter(<[f64]>::chunks(entries, dimension.max(1)));
        let mut settings = VectorChecker::builder(dimension).center(read(&center)?);
        if let Some(sigma) = sigma {
            settings = settings.sigma(sigma);
        }
        if let Some(basis) = &matrices.0 {
            settings = settings.basis(&rows(read(basis)?));
        }
        if let Some(covariance) = &matrices.1 {
            settings = settings.covariance(&rows(read(covariance)?));
        }
        let checker = py.detach(|| settings.false_alarm_rate(false_alarm_rate).build())?;
        Ok(Self(Kind::Vectors(checker.into(), dimension)))
    }

    /// A law's σ and centre, as doubles.
    #[staticmethod]
    fn doubles(law: Options) -> Result<(f64, f64)> {
        let law = builder(pairs(&law))?.law()?;
        Ok((law.sigma(), law.center()))
    }

    fn push(&mut self, py: Python, samples: Bytes, code: &str) -> Result<()> {
        with_type!(code, T => self.take(py, read::<T>(&samples)?))
    }

    fn push_integers(&mut self, py: Python, samples: Vec<i128>) -> Result<()> {
        self.take(py, &samples)
    }

    /// The JSON, the text, the histogram and the picture.
    fn report(&self, py: Python) -> (String, String, String, String) {
        py.detach(|| {
            let report = match &self.0 {
                Kind::OneLaw(checker) => checker.report(),
                Kind::PerCall(checker, ..) => checker.report(),
                Kind::Vectors(checker, _) => checker.report(),
            };
            (
                report.to_json(),
                report.to_string(),
                report.histogram(),
                report.to_svg(),
            )
        })
    }
}
