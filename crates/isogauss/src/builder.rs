//! From a caller's arguments to a certified plan.

mod goal;

use isogauss_core::Backend;
use isogauss_core::arch::Cpu;

use crate::conditions::Conditions;
use crate::floats::strictly;
use crate::goal::{Goal, Noise};
use crate::law::{WidthKind, spell};
use crate::method::plan::{MethodOption, Request, Target, Working};
use crate::method::{given, shuffled, ziggurat};
use crate::{Certificate, DiscreteGaussian, Error, Law, Method, Number, Table};

impl DiscreteGaussian {
    /// Starts to describe one.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

/// The arguments of a [`DiscreteGaussian`]. Exactly one width or privacy budget is required; all else
/// has a default.
///
/// Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    widths: Vec<(WidthKind, String)>,
    center: Option<String>,
    conditions: Conditions,
    table: Option<Table>,
    goal: Goal,
    method: Option<Method>,
    max_table_bytes: Option<usize>,
    max_working_bytes: Option<usize>,
    options: Vec<(MethodOption, u32)>,
    backend: Option<Backend>,
}

impl Builder {
    /// The width as σ, from 0.01 to 2^120.
    pub fn sigma(self, sigma: impl Number) -> Self {
        self.width(WidthKind::Sigma, sigma)
    }

    /// The width as the variance parameter σ².
    pub fn variance(self, variance: impl Number) -> Self {
        self.width(WidthKind::Variance, variance)
    }

    /// The width as s = σ√(2π).
    pub fn s(self, s: impl Number) -> Self {
        self.width(WidthKind::S, s)
    }

    fn width(mut self, kind: WidthKind, width: impl Number) -> Self {
        self.widths.retain(|(other, _)| *other != kind);
        self.widths.push((kind, spell(width)));
        self
    }

    /// The centre. The default is 0.
    pub fn center(mut self, center: impl Number) -> Self {
        self.center = Some(spell(center));
        self
    }

    /// Conditions the law on x ≥ `min`. The values that remain keep their proportions: none is
    /// clamped. The bound need not be whole.
    pub fn min(mut self, min: impl Number) -> Self {
        self.conditions.min = Some(spell(min));
        self
    }

    /// Conditions the law on x ≤ `max`, as [`min`](Self::min) does from below.
    pub fn max(mut self, max: impl Number) -> Self {
        self.conditions.max = Some(spell(max));
        self
    }

    /// Conditions the law on x ≡ [`residue`](Self::residue) (mod `step`). The width and the centre
    /// are still those of x.
    pub fn step(mut self, step: impl Number) -> Self {
        self.conditions.step = Some(spell(step));
        self
    }

    /// The residue of every sample modulo the [`step`](Self::step), which it needs. It is any
    /// integer, and the default is 0.
    pub fn residue(mut self, residue: impl Number) -> Self {
        self.conditions.residue = Some(spell(residue));
        self
    }

    /// Samples exactly this table. The law is then only what the certificate measures it against,
    /// whatever the distance, and the precision has no effect. With no width, the law has the
    /// table's own standard deviation and mean.
    ///
    /// The methods are `alias` for up to 127 rows of 23 bits, `knuth-yao` for up to 255 rows, `cdt`
    /// and `cdt-vartime`. In a symmetric table, a value and its mirror image share a row.
    pub fn table(mut self, table: &Table) -> Self {
        self.table = Some(table.clone());
        self
    }

    /// Bounds the statistical distance of one sample from the uncut ideal law by 2^−`bits`. It is
    /// from 8 to 256, and the default is 128.
    pub fn precision(mut self, bits: u32) -> Self {
        self.goal.precision = Some(bits);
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

    /// The most memory that a sampler may work in, as generated C or Rust on a 32-bit core: its
    /// state, and an allowance for the stack of a call. The tables are constant, and do not count.
    /// The default is no limit. With no method named, a Ziggurat may take fewer
    /// [`trials`](Self::trials) to fit.
    ///
    /// This library then gives the samples of that code, but keeps buffers of its own size.
    pub fn max_working_bytes(mut self, bytes: usize) -> Self {
        self.max_working_bytes = Some(bytes);
        self
    }

    fn working(&self, origin: i128) -> Option<Working> {
        self.max_working_bytes
            .map(|bytes| Working { bytes, origin })
    }

    /// The trials in a batch of [`Method::Ziggurat`], from 32 to 256, which is the default. With
    /// fewer, generated code needs less memory and more time. The stream changes, but not the law.
    pub fn trials(self, count: u32) -> Self {
        self.option(ziggurat::TRIALS, Some(count))
    }

    /// The number of rectangles of a named Ziggurat, from 1 to 2^15. The default is 64. Each takes
    /// 8 bytes, and a power of two wastes no trials.
    pub fn rectangles(self, count: u32) -> Self {
        self.option(ziggurat::RECTANGLES, Some(count))
    }

    /// The extra knots in each rectangle of [`Method::ZigguratVartime`], from 0 to 255. The default
    /// is 1. Each takes 16 bytes and spares evaluations of the Gaussian function. The output is the
    /// same for every factor, and [`Sampler::set_factor`](crate::Sampler::set_factor) changes it
    /// between draws.
    pub fn factor(self, factor: u32) -> Self {
        self.option(ziggurat::FACTOR, Some(factor))
    }

    /// Makes [`Method::ZigguratTwoPath`] read its whole table in every trial, so that the cache
    /// does not show the rectangle. The output is the same, and time still shows the path.
    pub fn masked_scan(self, masked: bool) -> Self {
        self.option(ziggurat::MASKED_SCAN, masked.then_some(1))
    }

    /// Makes [`Method::Shuffled`] add `count` shuffled draws of width σ/√`count`, from 1 to 64. The
    /// default, `None`, is the faster form X + kY, with as many terms as the precision needs.
    pub fn rounds(self, count: impl Into<Option<u32>>) -> Self {
        self.option(shuffled::ROUNDS, count.into())
    }

    fn option(mut self, option: MethodOption, value: Option<u32>) -> Self {
        self.options.retain(|(other, _)| *other != option);
        self.options.extend(value.map(|value| (option, value)));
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
    /// If there is not exactly one width, a number is malformed or past a limit, or the domain is
    /// empty.
    pub fn law(&self) -> Result<Law, Error> {
        Ok(self.law_and_noise()?.0)
    }

    fn law_and_noise(&self) -> Result<(Law, Option<Noise>), Error> {
        strictly(|| {
            let (center, noise) = (self.center.as_deref().unwrap_or("0"), self.goal.noise()?);
            if self.table.is_some() && (noise.is_some() || self.goal.has_security_argument()) {
                return Err(Error::invalid(
                    "a table has its own distance, so it cannot be held to a security or privacy \
                     budget, or to its draws; leave out the table or the budget",
                ));
            }
            if let Some(table) = self.table.as_ref().filter(|_| self.widths.is_empty()) {
                let (sigma, mean) = table.moments();
                let center = self.center.clone().unwrap_or(mean);
                return self.clone().sigma(sigma).center(center).law_and_noise();
            }
            let widths = match &noise {
                None => &self.widths[..],
                Some(noise) if self.widths.is_empty() => std::slice::from_ref(&noise.width),
                Some(_) => {
                    let message =
                        "a privacy budget gives the width; leave out sigma, variance and s";
                    return Err(Error::invalid(message));
                }
            };
            Ok((Law::new(widths, center, self.conditions.domain()?)?, noise))
        })
    }

    /// Builds the tables and proves their certificate.
    ///
    /// # Errors
    ///
    /// If an argument is malformed or past a limit, an option is of no use to the method, the
    /// method or the budget cannot serve the law, or the processor lacks the back end.
    pub fn build(&self) -> Result<DiscreteGaussian, Error> {
        build_for(self, Target::Library)
    }
}

/// Whether the generator may choose another method than the library. Under a budget for working
/// memory both must give the same samples.
pub fn may_change_method(builder: &Builder) -> bool {
    builder.method.is_none() && builder.max_working_bytes.is_none()
}

/// [`Builder::build`], among the methods that `target` has.
pub fn build_for(builder: &Builder, target: Target) -> Result<DiscreteGaussian, Error> {
    if target.is_hardware() && builder.max_working_bytes.is_some() {
        let message = "Verilog takes no budget for working memory; leave that out";
        return Err(Error::invalid(message));
    }
    if let Some(table) = &builder.table {
        return strictly(|| build_table(builder, table, target));
    }
    let (law, noise) = builder.law_and_noise()?;
    let precision = builder.goal.least_precision(noise.as_ref())?;
    let cpu = detect(builder.backend)?;
    let request = Request {
        bell: law.bell(),
        precision,
        dependence_bits: 0,
        budget: builder.max_table_bytes.unwrap_or(usize::MAX),
        working: builder.working(law.origin()),
        may_shrink: false,
        options: &builder.options,
        target,
    };
    // The cost models compare doubles, and a named stream must not depend on the rounding mode.
    let plan = || builder.goal.plan(noise, builder.method, &request);
    let (precision, choice, outcome) = strictly(plan)?;
    let certificate = strictly(|| Certificate::new(law, precision, choice))?;
    Ok(DiscreteGaussian::new(certificate.with(outcome), cpu))
}

/// [`build_for`], for a caller's own table. The gate holds it to the precision that it reaches.
fn build_table(
    builder: &Builder,
    table: &Table,
    target: Target,
) -> Result<DiscreteGaussian, Error> {
    let (law, cpu) = (builder.law()?, detect(builder.backend)?);
    let ((errors, tail), (origin, weights)) = (table.errors(&law), table.folded());
    let request = Request {
        bell: law.bell(),
        precision: (-errors.distance.log2_ceil()).clamp(0.0, 256.0) as u32,
        budget: builder.max_table_bytes.unwrap_or(usize::MAX),
        working: builder.working(origin),
        dependence_bits: 0,
        may_shrink: false,
        options: &builder.options,
        target,
    };
    let (choice, bits) = (
        given::choose(builder.method, &request, &weights, &errors)?,
        request.precision,
    );
    let certificate = Certificate::of_table(law, bits, choice, (table.clone(), origin), tail);
    Ok(DiscreteGaussian::new(certificate, cpu))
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
