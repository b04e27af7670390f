//! A stream of samples.

use std::fmt;

use isogauss_core::arch::dit::Dit;
use isogauss_core::lane::Lane;
use isogauss_core::modulus::Modulus;
use isogauss_core::{Keystream, RandomSource, ct};

use crate::floats::strictly;
use crate::method::gate;
use crate::method::plan::{Batch, Kernel, Target};
use crate::method::tables::Tables;
use crate::method::ziggurat::FACTOR;
use crate::sample::{check, wrap};
use crate::{Certificate, DiscreteGaussian, Error, Sample};

/// A [`DiscreteGaussian`] joined to a source of random bytes.
///
/// The source's bytes fix the stream of samples, whatever the back end, the integer type, and the
/// way that draws are split into calls. Samples are drawn in batches; those not yet handed out are
/// wiped on drop. A process that forks must give each child a new sampler, as
/// [`ForkSafe`](crate::ForkSafe) does.
pub struct Sampler<R> {
    gaussian: DiscreteGaussian,
    source: R,
    kernel: Box<dyn Kernel>,
    /// The kernel of a new factor, which takes over when this batch has been handed out.
    successor: Option<Box<dyn Kernel>>,
    /// The sample for which the kernel gives zero, wrapped.
    origin: i128,
    /// The part of the kernel's batch that is still to be handed out.
    next: usize,
    end: usize,
    /// The last modulus used, since preparing one takes as long as hundreds of samples.
    modulus: Option<Modulus>,
}

impl DiscreteGaussian {
    /// A sampler that reads `source`.
    pub fn sampler<R: RandomSource>(&self, source: R) -> Sampler<R> {
        Sampler {
            gaussian: self.clone(),
            source,
            kernel: self.certificate().plan().clone().kernel(self.cpu()),
            successor: None,
            origin: self
                .law()
                .origin()
                .wrapping_add(self.certificate().plan().bias()),
            next: 0,
            end: 0,
            modulus: None,
        }
    }
}

impl<R: RandomSource> Sampler<R> {
    /// Fills `out` with the next samples.
    ///
    /// # Errors
    ///
    /// If `T` cannot hold the law's whole support, before anything is drawn. If the source fails:
    /// the start of `out` may then hold samples, and the rest is as it was.
    pub fn fill<T: Sample>(&mut self, out: &mut [T]) -> Result<(), Error> {
        check::<T>(&self.gaussian.certificate().support())?;
        let origin = self.origin;
        self.fill_with(out, move |offset| wrap(offset.wrapping_add(origin)))
    }

    /// The next sample.
    ///
    /// # Errors
    ///
    /// As for [`fill`](Self::fill).
    #[inline]
    pub fn sample<T: Sample>(&mut self) -> Result<T, Error> {
        check::<T>(&self.gaussian.certificate().support())?;
        self.ensure_batch()?;
        let offset = self.kernel.batch().get(self.next);
        self.next += 1;
        Ok(wrap(offset.wrapping_add(self.origin)))
    }

    /// Fills `out` with the next samples, reduced into [0, `modulus`) in constant time.
    ///
    /// # Errors
    ///
    /// If `modulus` is not from 1 to 2^127, `T` cannot hold its residues, or the source fails.
    pub fn fill_modulo<T: Sample>(&mut self, out: &mut [T], modulus: u128) -> Result<(), Error> {
        self.modulus = self
            .modulus
            .filter(|last| last.get() == modulus)
            .or_else(|| Modulus::new(modulus));
        let Some(prepared) = self.modulus else {
            let message = format!("modulus {modulus} is out of range; give 1 to 2^127");
            return Err(Error::invalid(message));
        };
        let top = (modulus - 1) as i128;
        check::<T>(&(0..=top))?;
        let origin = self.origin;
        let (low, high) = self.gaussian.certificate().support().into_inner();
        if top < i64::MAX.into() && -top <= low && high <= top {
            // Small noise needs the modulus added at most once.
            self.fill_with(out, move |offset| {
                let x = (offset as u64).wrapping_add(origin as u64);
                wrap(x.wrapping_add(modulus as u64 & ct::mask(x >> 63)).into())
            })
        } else {
            self.fill_with(out, move |x| {
                wrap(prepared.reduce(x.wrapping_add(origin)) as i128)
            })
        }
    }

    #[inline]
    fn ensure_batch(&mut self) -> Result<(), Error> {
        while self.next == self.end {
            if let Some(kernel) = self.successor.take() {
                self.kernel = kernel;
            }
            let _dit = Dit::set();
            self.end = self.kernel.refill(&mut self.source)?;
            self.next = 0;
        }
        Ok(())
    }

    fn fill_with<T>(
        &mut self,
        mut out: &mut [T],
        map: impl Fn(i128) -> T + Copy,
    ) -> Result<(), Error> {
        #[inline(always)]
        fn convert<T>(offsets: &[impl Lane], out: &mut [T], map: impl Fn(i128) -> T) {
            for (out, offset) in out.iter_mut().zip(offsets) {
                *out = map(offset.widen());
            }
        }
        let _dit = Dit::set();
        while !out.is_empty() {
            self.ensure_batch()?;
            let (next, count) = (self.next, out.len().min(self.end - self.next));
            let (now, later) = out.split_at_mut(count);
            let batch = self.kernel.batch();
            self.gaussian.cpu().vectorize(
                #[inline(always)]
                move || match batch {
                    Batch::I8(offsets) => convert(&offsets[next..], now, map),
                    Batch::I16(offsets) => convert(&offsets[next..], now, map),
                    Batch::I32(offsets) => convert(&offsets[next..], now, map),
                    Batch::I64(offsets) => convert(&offsets[next..], now, map),
                    Batch::I128(offsets) => convert(&offsets[next..], now, map),
                },
            );
            self.next += count;
            out = later;
        }
        Ok(())
    }
}

impl<R> Sampler<R> {
    /// The law and tables that the sampler draws from.
    pub fn gaussian(&self) -> &DiscreteGaussian {
        &self.gaussian
    }

    /// Changes the [factor](crate::Builder::factor) of this sampler alone, between any two draws.
    /// The partition and the stream stay as they are, and [`gaussian`](Self::gaussian) then
    /// certifies the new table.
    ///
    /// # Errors
    ///
    /// If the method has no factor, the factor is above 255, or the table would pass the budget.
    /// The sampler is then unchanged.
    pub fn set_factor(&mut self, factor: u32) -> Result<(), Error> {
        strictly(|| {
            let (old, method) = (self.gaussian.certificate(), self.gaussian.method());
            gate::check(Some(method), &[(FACTOR, factor)], Target::Library)?;
            let Tables::Ziggurat(plan) = old.tables() else {
                unreachable!("only a Ziggurat takes a factor");
            };
            let admit = |new| gate::admit(method, Tables::from(new), old.precision(), plan.budget);
            let refuse = |why| Error::unsupported(format!("the method {method} {why}"));
            let choice = plan.with_factor(factor).and_then(admit).map_err(refuse)?;
            let certificate = Certificate::new(old.law().clone(), old.precision(), choice)?;
            self.successor = Some(certificate.plan().clone().kernel(self.gaussian.cpu()));
            self.gaussian = DiscreteGaussian::new(certificate, self.gaussian.cpu());
            Ok(())
        })
    }

    /// The random bits that [`Method::ArithmeticVartime`](crate::Method::ArithmeticVartime) took for
    /// the samples handed out so far, those of its first range included. Other methods give `None`;
    /// their certificates state their use.
    pub fn random_bits_used(&self) -> Option<u64> {
        self.kernel.bits_used(self.next)
    }

    /// The source. It is ahead of the samples by up to a batch.
    pub fn source(&self) -> &R {
        &self.source
    }

    /// The source, for other uses. Bytes taken from it are never used for samples.
    pub fn source_mut(&mut self) -> &mut R {
        &mut self.source
    }
}

impl Sampler<Keystream> {
    /// Whether [`seek`](Self::seek) works: the generator can seek, and the method takes the same
    /// number of random bytes for every batch.
    pub fn can_seek(&self) -> bool {
        self.source.generator().can_seek() && self.gaussian.certificate().batch().is_some()
    }

    /// Moves to sample number `index`, counting from the keystream's first byte. Threads share one
    /// stream this way, each with a [duplicate](Keystream::duplicate) of the keystream.
    ///
    /// Moving backwards repeats samples, which no scheme survives: seek only to split work.
    ///
    /// It draws again the samples between the start of the batch and `index`. `alias-2` and `spline`
    /// have batches of up to 65,536, so split their work at multiples of that.
    ///
    /// # Errors
    ///
    /// Unless [`can_seek`](Self::can_seek), or if the keystream ends before that sample.
    pub fn seek(&mut self, index: u64) -> Result<(), Error> {
        let Some((samples, bytes)) = self.gaussian.certificate().batch() else {
            let method = self.gaussian.method();
            let why = "takes a varying number of random bytes, so it cannot seek";
            return Err(Error::unsupported(format!(
                "the method {method} {why}; use numbered streams"
            )));
        };
        let (batch, mut within) = (index / samples as u64, (index % samples as u64) as usize);
        self.source.seek(u128::from(batch) * bytes as u128)?;
        self.kernel.restart();
        self.next = self.end;
        while within > 0 {
            self.ensure_batch()?;
            self.next = within.min(self.end);
            within -= self.next;
        }
        Ok(())
    }
}

impl<R> fmt::Debug for Sampler<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sampler")
            .field("gaussian", &self.gaussian)
            .finish_non_exhaustive()
    }
}
