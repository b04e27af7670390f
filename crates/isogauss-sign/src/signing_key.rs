//! Secret keys.

use std::fmt;
use std::io::{Read, Seek};
use std::sync::Arc;

use isogauss::internal::{detect, strictly};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::algorithm::{Hedging, Sign};
use crate::error::stuck_source;
use crate::message::Rewinding;
use crate::options::{Base, Options};
use crate::role::Role;
use crate::stack::{DEEP, wiping};
use crate::{Backend, Blinding, Method, RandomSource, Result, Scheme, Signature, VerifyingKey};
use crate::{hedge, key_file};

/// A secret key of any scheme, validated and expanded for signing.
///
/// Keep it to sign many messages. Threads may share it, and clones share its memory, which is wiped
/// when the last one is dropped.
///
/// ```
/// use isogauss_sign::{Keystream, Scheme, SigningKey};
///
/// let pem = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?.to_pem();
///
/// let key = SigningKey::from_pem(&pem)?;
/// let signature = key.sign_bytes(b"hello", Keystream::from_os()?)?;
/// key.verifying_key().verify_bytes(b"hello", &signature)?;
/// # Ok::<(), isogauss_sign::Error>(())
/// ```
#[derive(Clone)]
pub struct SigningKey(Arc<Expanded>, Hedging);

struct Expanded {
    bytes: Zeroizing<Vec<u8>>,
    sign: Sign,
    public: VerifyingKey,
    options: Options,
}

impl SigningKey {
    /// Makes a new key from 32 bytes of `source`, which must be uniform and secret. The same bytes
    /// may make another in a later release, so store the key and not its seed.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn generate(scheme: Scheme, mut source: impl RandomSource) -> Result<Self> {
        let bytes = wiping::<DEEP, _>(|| {
            let seed = hedge::fresh(&mut source)?;
            // Hashing would hide a stuck source. Programs rely on Falcon's taking any seed.
            if scheme.is_research() && hedge::is_constant(&seed) {
                return Err(stuck_source());
            }
            let stream = &mut hedge::key_generation(scheme.name(), &seed);
            strictly(|| scheme.0.generate(stream))
        })?;
        Self::from_bytes(scheme, &bytes)
    }

    /// Reads a raw key. Falcon's may lack its first byte, as Bouncy Castle's do.
    ///
    /// # Errors
    ///
    /// If the bytes are not a valid secret key of `scheme`.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        Self::expand(scheme, bytes, Options::default())
    }

    /// Reads PEM: ours, or a Falcon key as [`from_der`](Self::from_der) takes it. Line ends,
    /// spacing, a byte-order mark and text around the key do not matter.
    ///
    /// # Errors
    ///
    /// Unless the text holds exactly one secret key, which is valid.
    pub fn from_pem(pem: impl AsRef<[u8]>) -> Result<Self> {
        Self::from_pem_or_bytes(None, pem.as_ref())
    }

    /// Reads the contents of a key file in any form: PEM, DER or raw. A raw key needs `scheme`.
    ///
    /// # Errors
    ///
    /// As for those forms, and if the file names another scheme than `scheme`.
    ///
    /// # Examples
    ///
    /// ```
    /// # use isogauss_sign::*;
    /// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
    /// let pem = SigningKey::from_pem_or_bytes(None, key.to_pem().as_bytes())?;
    /// let raw = SigningKey::from_pem_or_bytes(Some(Scheme::FALCON_512), key.as_bytes())?;
    /// assert_eq!(pem.verifying_key(), raw.verifying_key());
    /// # Ok::<(), isogauss_sign::Error>(())
    /// ```
    pub fn from_pem_or_bytes(scheme: Option<Scheme>, contents: &[u8]) -> Result<Self> {
        let read = || key_file::read(contents, Role::Secret, scheme);
        Self::from_found(&wiping::<DEEP, _>(read)?)
    }

    fn expand(scheme: Scheme, bytes: &[u8], options: Options) -> Result<Self> {
        wiping::<DEEP, _>(|| {
            let bytes = &Role::Secret.complete(scheme, bytes)?;
            // Only the key's own faults are damage, and not the host's modes.
            let expanded = strictly(|| Ok(scheme.0.signer(bytes, &options)))?;
            let (sign, public) = expanded.map_err(|cause| Role::Secret.damaged(scheme, &cause))?;
            let expanded = Expanded {
                bytes: bytes.to_vec().into(),
                sign,
                public: VerifyingKey::expand(scheme, &public, options.cpu)?,
                options,
            };
            Ok(Self(Arc::new(expanded), Hedging::UnlessFrozen))
        })
    }

    /// The same key, signing and verifying on `backend`. Its signatures are the same.
    ///
    /// # Errors
    ///
    /// If this processor lacks the back end.
    pub fn with_backend(&self, backend: Backend) -> Result<Self> {
        let cpu = detect(Some(backend))?;
        self.with(|options| options.cpu = cpu)
    }

    /// The same BLZZRD key, signing with these countermeasures.
    ///
    /// # Errors
    ///
    /// For any other scheme, or rounds that are out of range.
    pub fn with_blinding(&self, blinding: Blinding) -> Result<Self> {
        self.scheme().0.check_blinding(blinding)?;
        self.with(|options| options.blinding = blinding)
    }

    fn with(&self, change: impl FnOnce(&mut Options)) -> Result<Self> {
        let mut options = self.0.options.clone();
        change(&mut options);
        let Self(expanded, _) = Self::expand(self.scheme(), self.as_bytes(), options)?;
        Ok(Self(expanded, self.1))
    }

    /// The same Ring-TESLA key, hedged as Falcon and BLZZRD keys always are: see
    /// [`sign_bytes`](Self::sign_bytes). It costs no more than a clone.
    ///
    /// ```
    /// # use isogauss_sign::*;
    /// let key = SigningKey::generate(Scheme::RING_TESLA, Keystream::from_os()?)?.with_hedging();
    /// let signature = key.sign_bytes(b"hello", &[0; 32][..])?;
    /// key.verifying_key().verify_bytes(b"hello", &signature)?;
    /// # Ok::<(), isogauss_sign::Error>(())
    /// ```
    #[must_use]
    pub fn with_hedging(&self) -> Self {
        Self(self.0.clone(), Hedging::Always)
    }

    /// The same Falcon key, with another constant-time base sampler: `alias`, which is the default
    /// and the fastest, `knuth-yao` or `cdt`.
    ///
    /// # Errors
    ///
    /// For any other method or scheme.
    ///
    /// # Examples
    ///
    /// ```
    /// # use isogauss_sign::*;
    /// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
    /// let key = key.with_base_sampler(Method::KnuthYao)?.with_backend(Backend::Portable)?;
    /// let signature = key.sign_bytes(b"hello", Keystream::from_os()?)?;
    /// key.verifying_key().verify_bytes(b"hello", &signature)?;
    /// # Ok::<(), isogauss_sign::Error>(())
    /// ```
    pub fn with_base_sampler(&self, method: Method) -> Result<Self> {
        let base = strictly(|| self.scheme().0.base_sampler(method))?;
        self.with(|options| options.base = Some((method.name(), base)))
    }

    /// For benchmarks: any sampler of Falcon's half-Gaussian under `Fold::Half`. Other schemes
    /// ignore it. Hedging cannot tell two of these apart, so use a throwaway key.
    #[doc(hidden)]
    pub fn with_base(&self, base: Base) -> Result<Self> {
        self.with(|options| options.base = Some(("unnamed", base)))
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.0.public.scheme()
    }

    /// The public key of the pair.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.0.public.clone()
    }

    /// The raw key, which is secret.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The key as PEM, not encrypted.
    pub fn to_pem(&self) -> Zeroizing<String> {
        key_file::to_pem(self.scheme(), Role::Secret, self.as_bytes()).into()
    }

    /// Signs `message`. Give fresh random bytes where you can.
    ///
    /// Falcon and BLZZRD are hedged: they hash 32 bytes of `source` with the key and the message, so
    /// bytes that repeat or can be guessed do not endanger the key. Ring-TESLA is hedged only after
    /// [`with_hedging`](Self::with_hedging). Otherwise its bytes must be secret and never used
    /// before, or its signatures reveal the key.
    ///
    /// # Errors
    ///
    /// If the source fails, or a fault has made a Falcon signature that does not verify.
    pub fn sign_bytes(
        &self,
        mut message: &[u8],
        mut source: impl RandomSource,
    ) -> Result<Signature> {
        (self.0.sign)(&mut message, &mut source, self.1).map(Signature::from)
    }

    /// [`sign_bytes`](Self::sign_bytes) for all that is left in a reader, in constant memory. An
    /// attempt that fails seeks back, and reads the message again.
    ///
    /// # Errors
    ///
    /// Also if the reader fails, or gives BLZZRD another message on a second reading.
    ///
    /// # Examples
    ///
    /// ```
    /// # use isogauss_sign::*;
    /// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
    /// let file = std::io::Cursor::new(vec![7; 100_000]);
    /// let signature = key.sign_reader(file.clone(), Keystream::from_os()?)?;
    /// key.verifying_key().verify_reader(file, &signature)?;
    /// # Ok::<(), isogauss_sign::Error>(())
    /// ```
    pub fn sign_reader(
        &self,
        message: impl Read + Seek,
        mut source: impl RandomSource,
    ) -> Result<Signature> {
        (self.0.sign)(&mut Rewinding::new(message)?, &mut source, self.1).map(Signature::from)
    }
}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey")
            .field("scheme", &self.scheme())
            .finish_non_exhaustive()
    }
}
