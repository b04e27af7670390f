//! From a caller's arguments to a certified plan.

use std::sync::Arc;

use isogauss_core::Backend;
use isogauss_core::arch::Cpu;

use crate::law::{Width, spell};
use crate::method::plan::{Plan, Request};
use crate::method::{choose, ziggurat};
use crate::{Certificate, DiscreteGaussian, Error, Law, Method, Number};

/// The arguments of a [`DiscreteGaussian`]. Exactly one width is required; all else has a default.
///
/// Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    widths: Vec<(Width, String)>,
    center: Option<String>,
    precision: Option<u32>,
    method: Option<Method>,
    max_table_bytes: Option<usize>,
    ziggurat: ziggurat::Options,
    rounds: Option<u32>,
    backend: Option<Backend>,
}

impl Builder {
    /// The width as σ, from 0.01 to 2^120.
    pub fn sigma(self, sigma: impl Number) -> Self {
        self.width(Width::Sigma, sigma)
    }

    /// The width as the variance parameter σ².
    pub fn variance(self, variance: impl Number) -> Self {
        self.width(Width::Variance, variance)
    }

    /// The width as s = σ√(2π).
    pub fn s(self, s: impl Number) -> Self {
        self.width(Width::S, s)
    }

    fn width(mut self, kind: Width, width: impl Number) -> Self {
        self.widths.retain(|(other, _)| *other != kind);
        self.widths.push((kind, spell(width)));
        self
    }

    /// The centre. The default is 0.
    pub fn center(mut self, center: impl Number) -> Self {
        self.center = Some(spell(center));
        self
    }

    /// Bounds the statistical distance of one sample from the uncut ideal law by 2^−`bits`. It is
    /// from 8 to 256, and the default is 128.
    pub fn precision(mut self, bits: u32) -> Self {
        self.precision = Some(bits);
        self
    }

    /// The method. The default, `None`, is the cheapest one that hides its samples, by a fixed cost
    /// model. That choice never depends on the processor, but may change in a later release.
    pub fn method(mut self, method: impl Into<Option<Method>>) -> Self {
        self.method = method.into();
        self
    }

    /// The most memory that the tables may take. The default is no limit. With no method named, a
    /// Ziggurat may take fewer rectangles to fit.
    pub fn max_table_bytes(mut self, bytes: usize) -> Self {
        self.max_table_bytes = Some(bytes);
        self
    }

    /// The number of rectangles of a named Ziggurat, from 1 to 2^15. The default is 64. Each takes
    /// 8 bytes, and a power of two wastes no trials.
    pub fn rectangles(mut self, count: u32) -> Self {
        self.ziggurat.rectangles = Some(count);
        self
    }

    /// The extra knots in each rectangle of [`Method::ZigguratVartime`], from 0 to 255. The default
    /// is 1. Each takes 16 bytes and spares evaluations of the Gaussian function. The output is the
    /// same for every factor, and [`Sampler::set_factor`](crate::Sampler::set_factor) changes it
    /// between draws.
    pub fn factor(mut self, factor: u32) -> Self {
        self.ziggurat.factor = Some(factor);
        self
    }

    /// Makes [`Method::ZigguratTwoPath`] read its whole table in every trial, so that the cache
    /// does not show the rectangle. The output is the same, and time still shows the path.
    pub fn masked_scan(mut self, masked: bool) -> Self {
        self.ziggurat.masked_scan = masked;
        self
    }

    /// Makes [`Method::Shuffled`] add `count` shuffled draws of width σ/√`count`, from 1 to 64. The
    /// default, `None`, is the faster form X + kY, with as many terms as the precision needs.
    pub fn rounds(mut self, count: impl Into<Option<u32>>) -> Self {
        self.rounds = count.into();
        self
    }

    /// The back end of the sampling kernels, which never changes their output. The default, `None`,
    /// is the processor's fastest.
    pub fn backend(mut self, backend: impl Into<Option<Backend>>) -> Self {
        self.backend = backend.into();
        self
    }

    /// The ideal law alone, with no tables.
    ///
    /// # Errors
    ///
    /// If there is not exactly one width, or the width or centre is malformed or past a limit.
    pub fn law(&self) -> Result<Law, Error> {
        Law::new(&self.widths, self.center.as_deref().unwrap_or("0"))
    }

    /// Builds the tables and proves their certificate.
    ///
    /// # Errors
    ///
    /// If an argument is malformed or past a limit, an option is of no use to the method, the
    /// method or the budget cannot serve the law, or the processor lacks the back end.
    pub fn build(&self) -> Result<DiscreteGaussian, Error> {
        self.build_with(|request| choose(self.method, request))
    }

    /// The method, unless it is left to `auto`.
    #[doc(hidden)]
    pub fn named_method(&self) -> Option<Method> {
        self.method
    }

    /// [`Self::build`] with the caller's own plan, which the caller holds to the precision.
    #[doc(hidden)]
    pub fn build_with(
        &self,
        plan: impl FnOnce(&Request) -> Result<(Method, Arc<dyn Plan>), Error>,
    ) -> Result<DiscreteGaussian, Error> {
        let law = self.law()?;
        let precision = self.precision.unwrap_or(128);
        if !(8..=256).contains(&precision) {
            let message = format!("precision {precision} is out of range; give 8 to 256 bits");
            return Err(Error::invalid(message));
        }
        let cpu = detect(self.backend)?;
        let request = Request {
            bell: law.bell(),
            precision,
            budget: self.max_table_bytes.unwrap_or(usize::MAX),
            may_shrink: false,
            ziggurat: self.ziggurat,
            rounds: self.rounds,
        };
        let (method, plan) = plan(&request)?;
        Ok(DiscreteGaussian::new(
            Certificate::new(law, precision, method, plan)?,
            cpu,
        ))
    }
}

/// The proof of the named back end, or else of the fastest.
pub fn detect(backend: Option<Backend>) -> Result<Cpu, Error> {
    let backend = backend.unwrap_or_else(Backend::best);
    Cpu::new(backend).ok_or_else(|| lacking(backend))
}

/// The error for a back end that this processor lacks.
pub fn lacking(backend: Backend) -> Error {
    let best = Backend::best();
    Error::unsupported(format!(
        "this processor lacks the back end {backend}; use {best}"
    ))
}
