//! The gadget sampler that callers see.

use std::fmt;
use std::sync::Arc;

use isogauss::internal::{Secrets, detect, secrets, strictly};
use isogauss::{Backend, Error, RandomSource};
use isogauss_core::arch::dit::Dit;
use serde_json::json;

use super::tables::{Streams, TOLERANCE, Tables, check_base, smooth_width};
use crate::certificate::{Facts, LatticeCertificate};
use crate::ring::Residues;
use crate::smoothing::{ETA, too_narrow};

/// The targets that are drawn side by side. It is part of the stream.
const GROUP: usize = 256;
/// The first draw is up to 1.16 times wider, and a draw's limit is 2^40.
const MOST_SIGMA: f64 = (1u64 << 39) as f64;

/// The arguments of a [`GadgetGaussian`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GadgetBuilder {
    modulus: u64,
    base: u64,
    sigma: Option<f64>,
    backend: Option<Backend>,
}

impl GadgetBuilder {
    /// The base b, from 2 to 2^36. The default is 2.
    pub fn base(mut self, base: u64) -> Self {
        self.base = base;
        self
    }

    /// The width, up to 2^39. The default, `None`, is the least: 1.5√(b² + 1), or 1.5q if b ≥ q.
    pub fn sigma(mut self, sigma: impl Into<Option<f64>>) -> Self {
        self.sigma = sigma.into();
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
    /// If an argument is out of range, the width is below the smoothing bound, or the processor lacks
    /// the back end.
    pub fn build(&self) -> Result<GadgetGaussian, Error> {
        strictly(|| {
            let (modulus, base, cpu) = (self.modulus, self.base, detect(self.backend)?);
            let residues = Residues::new(modulus)?;
            check_base(base)?;
            let least = match base < modulus {
                true => smooth_width(base),
                false => ETA * modulus as f64,
            };
            let sigma = self.sigma.unwrap_or(least);
            if !(..=MOST_SIGMA).contains(&sigma) {
                return Err(Error::invalid(format!(
                    "sigma {sigma:e} is out of range; give at most 2^39"
                )));
            }
            if sigma < least * TOLERANCE {
                let advice = if base > 2 { ", or lower the base" } else { "" };
                return Err(too_narrow(sigma, least, "this gadget", advice));
            }
            let tables = Tables::new(cpu, modulus, base, sigma)?;
            let ((smoothing, draws, arithmetic), k) = (tables.terms(1), tables.length());
            let certificate = LatticeCertificate::new(Facts {
                method: "gadget",
                law: format!("sigma = {sigma} over {k} digits in base {base}, modulo {modulus}"),
                hides: "the target or the sample",
                smoothing,
                draws,
                arithmetic,
                assumed: vec![],
                lines: vec![],
                details: json!({"modulus": modulus, "base": base, "length": k, "sigma": sigma}),
            });
            Ok(GadgetGaussian(Arc::new(Inner {
                residues,
                base,
                sigma,
                backend: cpu.backend(),
                tables,
                certificate,
            })))
        })
    }
}

struct Inner {
    residues: Residues,
    base: u64,
    sigma: f64,
    backend: Backend,
    tables: Tables,
    certificate: LatticeCertificate,
}

/// The Gaussian over the integer vectors x with x₀ + x₁b + x₂b² + … ≡ u modulo q, for secret targets u.
///
/// A vector has k entries, where k is least with b^k ≥ q. It holds no secret, and clones share their
/// tables.
///
/// ```
/// use isogauss::Keystream;
/// use isogauss_lattice::GadgetGaussian;
///
/// let gadget = GadgetGaussian::builder(12289).base(4).build()?;
/// let mut x = vec![0; gadget.length()];
/// gadget.sampler(Keystream::from_os()?).fill(&mut x, &[1234])?;
///
/// let sum = x.iter().rev().fold(0, |sum, entry| 4 * sum + entry);
/// assert_eq!(sum.rem_euclid(12289), 1234);
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone)]
pub struct GadgetGaussian(Arc<Inner>);

impl GadgetGaussian {
    /// Starts to describe one for a modulus q from 2 to 2^62.
    pub fn builder(modulus: u64) -> GadgetBuilder {
        GadgetBuilder {
            modulus,
            base: 2,
            sigma: None,
            backend: None,
        }
    }

    /// q.
    pub fn modulus(&self) -> u64 {
        self.0.residues.modulus()
    }

    /// b.
    pub fn base(&self) -> u64 {
        self.0.base
    }

    /// k, the number of entries in a vector.
    pub fn length(&self) -> usize {
        self.0.tables.length()
    }

    /// The width.
    pub fn sigma(&self) -> f64 {
        self.0.sigma
    }

    /// What is proved about the vectors, for every target.
    pub fn certificate(&self) -> &LatticeCertificate {
        &self.0.certificate
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// A sampler that reads `source`.
    pub fn sampler<R: RandomSource>(&self, source: R) -> GadgetSampler<R> {
        let memory = Memory {
            streams: self.0.tables.streams(GROUP),
            targets: secrets(GROUP),
            rows: secrets(GROUP * self.length()),
        };
        GadgetSampler {
            gaussian: self.clone(),
            source,
            memory,
        }
    }

    fn fill(
        &self,
        memory: &mut Memory,
        source: &mut dyn RandomSource,
        out: &mut [i64],
        targets: &[i64],
    ) -> Result<(), Error> {
        let (inner, k, count) = (&self.0, self.length(), targets.len());
        if Some(out.len()) != k.checked_mul(count) {
            return Err(Error::invalid(format!(
                "out has {} entries; give {k} for each of the {count} targets",
                out.len()
            )));
        }
        let _dit = Dit::set();
        strictly(|| {
            for (out, targets) in out.chunks_mut(GROUP * k).zip(targets.chunks(GROUP)) {
                let reduced = &mut memory.targets[..targets.len()];
                inner.residues.reduce_all(targets, reduced);
                let rows = &mut memory.rows[..out.len()];
                (inner.tables).sample(&mut memory.streams, source, rows, reduced)?;
                for (target, vector) in out.chunks_exact_mut(k).enumerate() {
                    for (i, entry) in vector.iter_mut().enumerate() {
                        *entry = rows[i * targets.len() + target];
                    }
                }
            }
            Ok(())
        })
    }
}

impl fmt::Debug for GadgetGaussian {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GadgetGaussian")
            .field("modulus", &self.modulus())
            .field("base", &self.base())
            .field("sigma", &self.sigma())
            .finish()
    }
}

struct Memory {
    streams: Streams,
    targets: Secrets<i64>,
    rows: Secrets<i64>,
}

/// A [`GadgetGaussian`] joined to a source of random bytes.
///
/// The source's bytes and the targets of each call fix the vectors, whatever the back end. Unused
/// draws are wiped on drop. A process that forks must give each child a new sampler, as
/// [`ForkSafe`](isogauss::ForkSafe) does.
pub struct GadgetSampler<R> {
    gaussian: GadgetGaussian,
    source: R,
    memory: Memory,
}

impl<R: RandomSource> GadgetSampler<R> {
    /// Writes a vector for each target, one after another. Targets are taken modulo q.
    ///
    /// Groups of 256 targets are drawn side by side. So two calls give the vectors of one only if the
    /// first has a multiple of 256 targets.
    ///
    /// # Errors
    ///
    /// Unless `out` has k entries for each target. If the source fails: the start of `out` may then
    /// hold vectors.
    pub fn fill(&mut self, out: &mut [i64], targets: &[i64]) -> Result<(), Error> {
        (self.gaussian).fill(&mut self.memory, &mut self.source, out, targets)
    }
}

impl<R> GadgetSampler<R> {
    /// The gadget that the sampler draws from.
    pub fn gaussian(&self) -> &GadgetGaussian {
        &self.gaussian
    }
}

impl<R> fmt::Debug for GadgetSampler<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GadgetSampler")
            .field("gaussian", &self.gaussian)
            .finish_non_exhaustive()
    }
}
