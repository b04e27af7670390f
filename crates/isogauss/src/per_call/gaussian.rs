//! A range of widths with its tables, and the choice of a method.

use std::sync::Arc;

use isogauss_core::Backend;
use isogauss_core::arch::Cpu;
use isogauss_core::per_call::Range;

use super::certificate::PerCallCertificate;
use super::engine::Engine;
use super::method::PerCallMethod;
use super::rejection;
use super::shift::Shift;
use crate::Error;
use crate::builder::detect;
use crate::floats::strictly;
use crate::method::alias::AliasTable;

const DEFAULT_PRECISION: u32 = 40;

/// The arguments of a [`PerCallGaussian`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PerCallBuilder {
    range: [f64; 2],
    precision: Option<u32>,
    method: Option<PerCallMethod>,
    backend: Option<Backend>,
}

impl PerCallBuilder {
    /// Bounds the statistical distance of a sample by 2^−`bits`, and likewise the effect of the centre
    /// on the time.
    ///
    /// `sigma_min` limits it: to 33 bits at 1.1, 40 at 1.2, 63 at 1.5 and 128 from 2.2. `rejection`
    /// stops at 47. The default is 40, or what `sigma_min` allows if that is less.
    pub fn precision(mut self, bits: u32) -> Self {
        self.precision = Some(bits);
        self
    }

    /// The method. New programs should give [`Auto`](PerCallMethod::Auto). The default, `None`, is
    /// `rejection` wherever that serves, since its stream is promised, and otherwise `auto`.
    pub fn method(mut self, method: impl Into<Option<PerCallMethod>>) -> Self {
        self.method = method.into();
        self
    }

    /// The back end, which never changes the output. The default, `None`, is the fastest.
    pub fn backend(mut self, backend: impl Into<Option<Backend>>) -> Self {
        self.backend = backend.into();
        self
    }

    /// Builds the tables and proves the certificate.
    ///
    /// # Errors
    ///
    /// Unless 1.1 ≤ `sigma_min` ≤ `sigma_max` ≤ 2^40. If a named method does not serve the range, the
    /// precision cannot be met, or the processor lacks the back end.
    pub fn build(&self) -> Result<PerCallGaussian, Error> {
        strictly(|| {
            let cpu = detect(self.backend)?;
            // Only the long form of `shift` can be slower than `rejection`.
            let auto = || {
                let tables = self.shift(cpu)?;
                match &tables.sampler {
                    Chosen::Shift(shift) if shift.plan.scale.long => {
                        self.rejection(cpu).or(Ok(tables))
                    }
                    _ => Ok(tables),
                }
            };
            let tables = match self.method {
                Some(PerCallMethod::Rejection) => self.rejection(cpu),
                Some(PerCallMethod::Shift) => self.shift(cpu),
                Some(PerCallMethod::Auto) => auto(),
                None => self.rejection(cpu).or_else(|_| auto()),
            };
            Ok(PerCallGaussian {
                tables: Arc::new(tables?),
            })
        })
    }

    fn rejection(&self, cpu: Cpu) -> Result<Tables, Error> {
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        let (engine, base, facts) = rejection::build(cpu, self.range, precision)?;
        let method = PerCallMethod::Rejection;
        Ok(Tables {
            cpu,
            sampler: Chosen::Rejection(engine, base),
            certificate: PerCallCertificate::new(self.range, precision, method, facts),
        })
    }

    fn shift(&self, cpu: Cpu) -> Result<Tables, Error> {
        let default = || Shift::within_smoothing(self.range[0], DEFAULT_PRECISION);
        let precision = self.precision.unwrap_or_else(default);
        let shift = Shift::new(cpu, self.range, precision)?;
        let (method, facts) = (PerCallMethod::Shift, shift.plan.facts());
        Ok(Tables {
            cpu,
            sampler: Chosen::Shift(shift),
            certificate: PerCallCertificate::new(self.range, precision, method, facts),
        })
    }
}

/// A method's public side.
#[derive(Debug)]
#[allow(clippy::large_enum_variant)] // There is one for a range, and a box would slow single calls.
pub(super) enum Chosen {
    Rejection(Engine, Arc<AliasTable>),
    Shift(Shift),
}

#[derive(Debug)]
pub(super) struct Tables {
    pub cpu: Cpu,
    pub sampler: Chosen,
    certificate: PerCallCertificate,
}

/// Discrete Gaussians whose centre and width are secret arguments of each call, as trapdoor
/// samplers need. Only the range of widths is public.
///
/// ```
/// use isogauss::{Keystream, PerCallGaussian, PerCallMethod};
///
/// let gaussian = PerCallGaussian::builder(1.28, 1.82).method(PerCallMethod::Auto).build()?;
/// let mut sampler = gaussian.sampler(Keystream::from_os()?);
/// let one = sampler.sample(-17.3, 1.5)?;
///
/// let mut many = [0; 3];
/// sampler.fill(&mut many, &[0.5, 1e9, -2.25], &[1.3, 1.8, 1.5])?;
/// assert!((one + 17).abs() < 30 && (many[1] - 1_000_000_000).abs() < 30);
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PerCallGaussian {
    pub(super) tables: Arc<Tables>,
}

impl PerCallGaussian {
    /// Starts to describe one for widths from `sigma_min` to `sigma_max`, both included.
    pub fn builder(sigma_min: f64, sigma_max: f64) -> PerCallBuilder {
        PerCallBuilder {
            range: [sigma_min, sigma_max],
            precision: None,
            method: None,
            backend: None,
        }
    }

    /// What is proved about the samples and their timing.
    #[inline]
    pub fn certificate(&self) -> &PerCallCertificate {
        &self.tables.certificate
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.tables.cpu.backend()
    }

    /// The range and the base table of `rejection`.
    ///
    /// # Panics
    ///
    /// If the method is another.
    #[doc(hidden)]
    pub fn parts(&self) -> (&Range, &AliasTable) {
        match &self.tables.sampler {
            Chosen::Rejection(engine, base) => (&engine.range, base),
            Chosen::Shift(_) => panic!("only rejection has a base table"),
        }
    }
}
