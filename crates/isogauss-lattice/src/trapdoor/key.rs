//! Secret keys: making, reading and using them.

use std::fmt;
use std::sync::Arc;

use isogauss::internal::{Secrets, secrets, strictly, wiping};
use isogauss::{Backend, Error, ErrorKind, RandomSource, SourceError};
use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use isogauss_core::lane::wipe;
use zeroize::Zeroizing;

use super::format::{self, CHECKSUM_BYTES, HEADER_BYTES, Kind, damaged};
use super::hash::{FIXED_PREIMAGES, KEYS, PREIMAGES, fresh, hash, keystream};
use super::parameters::TrapdoorParameters;
use super::preimage::Streams;
use super::public::TrapdoorPublicKey;
use super::secret::{self, Expanded};
use super::tables::Tables;
use crate::certificate::LatticeCertificate;

/// The stack that is wiped. Unoptimised code keeps every temporary value in its frames.
const STACK: usize = 1024 * if cfg!(debug_assertions) { 512 } else { 80 };
/// About one R in ten passes at worst, and nearly all do at common sizes.
const ATTEMPTS: usize = 4096;

/// Runs work on a secret key.
#[inline(always)]
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    // Returning a whole `Result` would copy its unused bytes, and old secrets in them, out of the wipe.
    let (mut value, mut failure) = (None, None);
    wiping::<STACK, _>(|| match strictly(work) {
        Ok(own) => value = Some(own),
        Err(error) => failure = Some(error),
    });
    value.ok_or_else(|| failure.expect("work that gave no value failed"))
}

/// The tables and the certificate that all keys with the same parameters share. It holds no secret.
#[derive(Clone)]
pub struct TrapdoorGenerator(pub(super) Arc<Tables>);

impl TrapdoorGenerator {
    pub(super) fn new(cpu: Cpu, parameters: TrapdoorParameters) -> Result<Self, Error> {
        Ok(Self(Arc::new(Tables::new(cpu, parameters)?)))
    }

    /// The sizes and widths of its keys.
    pub fn parameters(&self) -> &TrapdoorParameters {
        &self.0.parameters
    }

    /// What is proved about the preimages, for every key and target.
    pub fn certificate(&self) -> &LatticeCertificate {
        &self.0.certificate
    }

    /// A new key, from 32 bytes of `source`. Equal bytes give equal keys only if the parameters are
    /// equal too.
    ///
    /// # Errors
    ///
    /// If the source fails, or its bytes are all the same.
    pub fn generate(&self, mut source: impl RandomSource) -> Result<Trapdoor, Error> {
        self.generate_from(&mut source)
    }

    fn generate_from(&self, source: &mut dyn RandomSource) -> Result<Trapdoor, Error> {
        let (tables, p) = (&*self.0, self.parameters());
        let stuck = || {
            let message = "the source's bytes are not random; use another source";
            Error::new(ErrorKind::Source(SourceError::Failed), message)
        };
        guarded(|| {
            let (header, seed) = (p.header(Kind::Secret), fresh(source)?);
            // Hashing would hide a stuck source. Every seed that makes a key gives the same answer.
            if declassify(seed.iter().fold(0, |any, byte| any | byte ^ seed[0]) == 0) {
                return Err(stuck());
            }
            let key = hash(KEYS, &[&header, &*seed]);
            let stream = |number| keystream(tables.ring.cpu, &key, number);
            let (uniform, source) = (uniform(p, &mut stream(0))?, &mut stream(1));

            let mut bytes = secrets(p.stored_bytes(Kind::Secret));
            let [residue_bytes, secret_bytes] = p.body_bytes(Kind::Secret);
            bytes[..HEADER_BYTES].copy_from_slice(&header);
            p.pack(&uniform, &mut bytes[HEADER_BYTES..]);
            for _ in 0..ATTEMPTS {
                let stored = &mut bytes[HEADER_BYTES + residue_bytes..][..secret_bytes];
                secret::draw(tables, source, stored)?;
                if let Some(expanded) = Expanded::new(tables, &uniform, stored) {
                    let public_key = secret::public_key(tables, &uniform, stored);
                    format::seal(&mut bytes);
                    return Ok(self.key(bytes, expanded, public_key));
                }
            }
            Err(stuck())
        })
    }

    /// [`Trapdoor::from_bytes`] for a key with these parameters, which needs no new tables.
    ///
    /// # Errors
    ///
    /// As for `from_bytes`, or if the key has other parameters.
    #[doc(hidden)]
    pub fn import(&self, bytes: &[u8]) -> Result<Trapdoor, Error> {
        guarded(|| match format::open(bytes, Kind::Secret)? {
            found if found == *self.parameters() => self.expand(bytes),
            found => Err(Error::invalid(format!(
                "the trapdoor key has other parameters, {found:?}; read it with Trapdoor::from_bytes"
            ))),
        })
    }

    /// Expands a key whose format has been checked.
    fn expand(&self, bytes: &[u8]) -> Result<Trapdoor, Error> {
        let (tables, p) = (&*self.0, self.parameters());
        let body = &bytes[HEADER_BYTES..bytes.len() - CHECKSUM_BYTES];
        let (residues, stored) = body.split_at(p.body_bytes(Kind::Secret)[0]);
        let uniform = p.unpack(residues)?;
        let too_long = || damaged("its secret is too long for its preimages to hide");
        let expanded = Expanded::new(tables, &uniform, stored).ok_or_else(too_long)?;
        let mut copy = secrets(bytes.len());
        copy.copy_from_slice(bytes);
        Ok(self.key(copy, expanded, secret::public_key(tables, &uniform, stored)))
    }

    fn key(
        &self,
        bytes: Secrets<u8>,
        expanded: Expanded,
        public_key: TrapdoorPublicKey,
    ) -> Trapdoor {
        Trapdoor {
            tables: self.0.clone(),
            bytes,
            expanded: Box::new(expanded),
            public_key,
        }
    }
}

/// U, by row. Each residue is the low bits of the first 64-bit word whose low bits are below q.
fn uniform(p: &TrapdoorParameters, source: &mut dyn RandomSource) -> Result<Vec<i64>, Error> {
    let (count, mut residues) = (p.rank * p.rank * p.degree, Vec::new());
    while residues.len() < count {
        let mut words = [[0; 8]; 64];
        source.fill_bytes(words.as_flattened_mut())?;
        // This stream serves only the public key.
        let words = declassify(words).map(u64::from_le_bytes);
        let low = words.map(|word| word & ((1 << p.residues.bits()) - 1));
        residues.extend(low.iter().filter(|&&x| x < p.modulus()).map(|&x| x as i64));
    }
    residues.truncate(count);
    Ok(residues)
}

impl fmt::Debug for TrapdoorGenerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_tuple("TrapdoorGenerator").field(self.parameters())).finish()
    }
}

/// The secret key that finds short x with A·x ≡ u modulo q, for a public matrix A and any target u.
///
/// Vectors are slices of coefficients, one polynomial after another. The key keeps no random state,
/// so threads and forked processes may share it. It is wiped on drop, and `Debug` does not show it.
///
/// ```
/// use isogauss::Keystream;
/// use isogauss_lattice::Trapdoor;
///
/// let mut random = Keystream::from_os()?;
/// let trapdoor = Trapdoor::builder(512, 8383489).build()?.generate(&mut random)?;
///
/// let target = [7; 512];
/// let mut x = vec![0; trapdoor.parameters().columns() * 512];
/// trapdoor.preimage(&mut x, &target, &mut random)?;
/// assert!(trapdoor.public_key().verify(&x, &target)?);
/// # Ok::<(), isogauss::Error>(())
/// ```
pub struct Trapdoor {
    pub(super) tables: Arc<Tables>,
    bytes: Secrets<u8>,
    /// Boxed, since its padding would carry old bytes of the stack out of the wipe.
    pub(super) expanded: Box<Expanded>,
    public_key: TrapdoorPublicKey,
}

impl Trapdoor {
    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or are not a secret key, or the secret is too long to be hidden.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        guarded(|| {
            let parameters = format::open(bytes, Kind::Secret)?;
            TrapdoorGenerator::new(Cpu::best(), parameters)?.expand(bytes)
        })
    }

    /// The secret key with its parameters, a format version and a checksum. It is not encrypted, and
    /// the checksum is as secret as the rest.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.bytes.to_vec())
    }

    /// The sizes and widths.
    pub fn parameters(&self) -> &TrapdoorParameters {
        &self.tables.parameters
    }

    /// The public matrix.
    pub fn public_key(&self) -> &TrapdoorPublicKey {
        &self.public_key
    }

    /// What is proved about the preimages, for every target. It says nothing about this key.
    pub fn certificate(&self) -> &LatticeCertificate {
        &self.tables.certificate
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.tables.ring.cpu.backend()
    }

    /// Writes a Gaussian preimage of `target`, which is taken modulo q. The time depends on neither
    /// the key nor the target.
    ///
    /// It hashes 32 bytes of `source` with the key and the target, so bytes that repeat or are known
    /// do not endanger the key.
    ///
    /// **Never reveal two preimages of one target.** Their difference is a short vector that A takes
    /// to zero, which lets anyone forge. Salt what is hashed to a target, or use
    /// [`deterministic_preimage`](Self::deterministic_preimage).
    ///
    /// # Errors
    ///
    /// If a length is wrong or the source fails.
    pub fn preimage(
        &self,
        out: &mut [i64],
        target: &[i64],
        mut source: impl RandomSource,
    ) -> Result<(), Error> {
        self.hedged(out, target, Some(&mut source))
    }

    /// [`preimage`](Self::preimage) with no source. A key and a target always give the same one, in
    /// every release and on every platform, so a target may be asked for twice.
    ///
    /// **A hardware fault in one of two such calls can reveal the key,** though both answers verify.
    /// Where faults are a threat, salt the targets and use `preimage`.
    ///
    /// # Errors
    ///
    /// If a length is wrong.
    pub fn deterministic_preimage(&self, out: &mut [i64], target: &[i64]) -> Result<(), Error> {
        self.hedged(out, target, None)
    }

    fn hedged(
        &self,
        out: &mut [i64],
        target: &[i64],
        source: Option<&mut dyn RandomSource>,
    ) -> Result<(), Error> {
        let (tables, p) = (&*self.tables, self.parameters());
        p.check_target("target", target.len())?;
        p.check_preimage("out", out.len())?;
        guarded(|| {
            let (mut reduced, mut packed) = (secrets(target.len()), secrets(8 * target.len()));
            p.residues.reduce_all(target, &mut reduced);
            let packed = &mut packed[..p.residue_bytes() * target.len()];
            p.pack(&reduced, packed);
            let checksum = &self.bytes[self.bytes.len() - CHECKSUM_BYTES..];
            let key = match source {
                Some(source) => hash(PREIMAGES, &[checksum, &*fresh(source)?, packed]),
                None => hash(FIXED_PREIMAGES, &[checksum, packed]),
            };
            let source = &mut keystream(tables.ring.cpu, &key, 0);
            let draws = &mut Streams::new(tables, source);
            let outcome = self.expanded.preimage(tables, draws, out, &reduced);
            // A perturbation must never be seen.
            outcome.inspect_err(|_| wipe(out))
        })
    }
}

impl fmt::Debug for Trapdoor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trapdoor")
            .field("parameters", self.parameters())
            .finish_non_exhaustive()
    }
}
