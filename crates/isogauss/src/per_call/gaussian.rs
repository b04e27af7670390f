//! A range of widths with its tables.

use std::sync::Arc;

use isogauss_core::Backend;
use isogauss_core::fold::Fold;
use isogauss_core::per_call::Range;

use super::certificate::PerCallCertificate;
use super::engine::Engine;
use crate::Error;
use crate::builder::detect;
use crate::exact::{Bell, Domain, Real};
use crate::floats::strictly;
use crate::method::alias::AliasTable;

/// The base table's precision. Fewer bits would be no faster.
const BASE_BITS: u32 = 128;
/// The widest base draw. Two coarse bytes and 32 columns serve it.
const BASE_WIDTH: f64 = 7.5;

/// The arguments of a [`PerCallGaussian`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PerCallBuilder {
    sigma_min: f64,
    sigma_max: f64,
    precision: u32,
    backend: Option<Backend>,
}

impl PerCallBuilder {
    /// Bounds both the statistical distance of a sample and the effect of the centre on the rate of
    /// acceptance by 2^−`bits`. The default is 40, which every range meets. From `sigma_min` = 1.3
    /// it can be 47.
    pub fn precision(mut self, bits: u32) -> Self {
        self.precision = bits;
        self
    }

    /// The back end, which never changes the output. The default, `None`, is the fastest.
    pub fn backend(mut self, backend: impl Into<Option<Backend>>) -> Self {
        self.backend = backend.into();
        self
    }

    /// Builds the base table and proves the certificate.
    ///
    /// # Errors
    ///
    /// Unless 1.2 ≤ `sigma_min` ≤ `sigma_max` ≤ 2^30 and `sigma_max` ≤ 16·`sigma_min`. If the
    /// precision cannot be met, or the processor lacks the back end.
    pub fn build(&self) -> Result<PerCallGaussian, Error> {
        strictly(|| self.plan())
    }

    fn plan(&self) -> Result<PerCallGaussian, Error> {
        let (least, most) = (self.sigma_min, self.sigma_max);
        let refuse = |why| {
            Err(Error::invalid(format!(
                "the range of widths {least} to {most} {why}"
            )))
        };
        if !(1.2 <= least && least <= most && most <= f64::from(1 << 30)) {
            return refuse("is not valid; give 1.2 <= sigma_min <= sigma_max <= 2^30");
        }
        if most > 16.0 * least {
            return refuse("spans more than a factor of 16; split it, or narrow it");
        }
        let cpu = detect(self.backend)?;
        let low_bits = (0..30)
            .take_while(|bits| most / f64::from(1i32 << bits) > BASE_WIDTH)
            .count() as u32;
        let ideal = half_gaussian(&(Real::from_f64(most) >> low_bits.into()), 128);
        let base = AliasTable::new(&ideal, Fold::Half, BASE_BITS)
            .ok_or_else(|| Error::unsupported("no base table serves this range of widths"))?;
        let range = Range::new(least, most, low_bits);
        let certificate = PerCallCertificate::new(
            least..=most,
            self.precision,
            &range,
            low_bits,
            &ideal,
            &base,
        )?;
        let base = Arc::new(base);
        let tables = Arc::new(Tables {
            engine: Engine::new(cpu, range, base.clone()),
            base,
            certificate,
        });
        Ok(PerCallGaussian { tables })
    }
}

/// The probabilities of 0, 1, … under the half-Gaussian of width `sigma`, in which zero has its
/// full weight. There are at most `limit`, and any left out for another reason are below 2^−140.
pub fn half_gaussian(sigma: &Real, limit: usize) -> Vec<Real> {
    let bell = Bell::centered(sigma.pow(2)).on(Domain::NON_NEGATIVE);
    let bell = bell.expect("the law is narrow");
    let count = (14.0 * bell.sigma()) as usize + 2;
    bell.ascending(0).take(count.min(limit)).collect()
}

#[derive(Debug)]
pub(super) struct Tables {
    pub engine: Engine,
    base: Arc<AliasTable>,
    certificate: PerCallCertificate,
}

/// Discrete Gaussians whose centre and width are secret arguments of each call, as trapdoor
/// samplers need. Only the range of widths is public.
///
/// ```
/// use isogauss::{Keystream, PerCallGaussian};
///
/// let gaussian = PerCallGaussian::builder(1.28, 1.82).build()?;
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
    /// Starts to describe one for widths from `sigma_min` to `sigma_max`, both included. A sample
    /// takes a little over `sigma_max`/`sigma_min` trials.
    pub fn builder(sigma_min: f64, sigma_max: f64) -> PerCallBuilder {
        PerCallBuilder {
            sigma_min,
            sigma_max,
            precision: 40,
            backend: None,
        }
    }

    /// What is proved about the samples and their timing.
    pub fn certificate(&self) -> &PerCallCertificate {
        &self.tables.certificate
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.tables.engine.cpu.backend()
    }

    /// The kernel's range and its base table.
    #[doc(hidden)]
    pub fn parts(&self) -> (&Range, &AliasTable) {
        (&self.tables.engine.range, &self.tables.base)
    }
}
