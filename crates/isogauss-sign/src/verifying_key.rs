//! Public keys.

use std::fmt;
use std::io::Read;
use std::sync::Arc;

use isogauss_core::arch::Cpu;

use crate::algorithm::Verify;
use crate::error::malformed;
use crate::message::{Message, Once};
use crate::role::Role;
use crate::{ErrorKind, Result, Scheme, Signature, key_file, lookalike};

/// A public key of any scheme, validated and expanded for verifying.
///
/// ```
/// use isogauss_sign::{ErrorKind, VerifyingKey};
/// # use isogauss_sign::{Keystream, Scheme, SigningKey};
/// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
/// # let pem = key.verifying_key().to_pem();
/// # let signature = key.sign_bytes(b"hello", Keystream::from_os()?)?;
///
/// let public = VerifyingKey::from_pem(pem)?;
/// public.verify_bytes(b"hello", &signature)?;
///
/// let error = public.verify_bytes(b"jello", &signature).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::BadSignature);
/// # Ok::<(), isogauss_sign::Error>(())
/// ```
#[derive(Clone)]
pub struct VerifyingKey(Arc<Expanded>);

struct Expanded {
    scheme: Scheme,
    bytes: Vec<u8>,
    verify: Verify,
}

impl VerifyingKey {
    /// Reads a raw key. Falcon's may lack its first byte, as Bouncy Castle's do.
    ///
    /// # Errors
    ///
    /// If the bytes are not a valid public key of `scheme`.
    pub fn from_bytes(scheme: Scheme, bytes: &[u8]) -> Result<Self> {
        Self::expand(scheme, bytes, Cpu::best())
    }

    /// Reads PEM: ours, or a Falcon key as [`from_der`](Self::from_der) takes it. Of a chain of
    /// certificates it reads the leaf. Line ends, spacing, a byte-order mark and text around the key
    /// do not matter.
    ///
    /// # Errors
    ///
    /// Unless the text holds exactly one public key, which is valid.
    pub fn from_pem(pem: impl AsRef<[u8]>) -> Result<Self> {
        Self::from_pem_or_bytes(None, pem.as_ref())
    }

    /// Reads the contents of a key file in any form: PEM, DER or raw. A raw key needs `scheme`.
    ///
    /// # Errors
    ///
    /// As for those forms, and if the file names another scheme than `scheme`.
    pub fn from_pem_or_bytes(scheme: Option<Scheme>, contents: &[u8]) -> Result<Self> {
        let found = key_file::read(contents, Role::Public, scheme)?;
        Self::from_bytes(found.scheme, &found.bytes)
    }

    pub(crate) fn expand(scheme: Scheme, bytes: &[u8], cpu: Cpu) -> Result<Self> {
        let bytes = &Role::Public.complete(scheme, bytes)?;
        let verify = scheme.0.verifier(bytes, cpu);
        Ok(Self(Arc::new(Expanded {
            scheme,
            bytes: bytes.to_vec(),
            verify: verify.map_err(|cause| Role::Public.damaged(scheme, &cause))?,
        })))
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        self.0.scheme
    }

    /// The raw key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The key as PEM.
    pub fn to_pem(&self) -> String {
        key_file::to_pem(self.scheme(), Role::Public, self.as_bytes())
    }

    /// Checks that `signature` is this key's, for `message`.
    ///
    /// # Errors
    ///
    /// [`BadSignature`](crate::ErrorKind::BadSignature) if it is not.
    pub fn verify_bytes(&self, mut message: &[u8], signature: &Signature) -> Result<()> {
        self.check(&mut message, signature.as_bytes())
    }

    /// [`verify_bytes`](Self::verify_bytes) for all that is left in a reader, in constant memory.
    ///
    /// # Errors
    ///
    /// [`BadSignature`](crate::ErrorKind::BadSignature), or [`Io`](crate::ErrorKind::Io) if the
    /// reader fails.
    pub fn verify_reader(&self, message: impl Read, signature: &Signature) -> Result<()> {
        self.check(&mut Once(message), signature.as_bytes())
    }

    fn check(&self, message: &mut dyn Message, signature: &[u8]) -> Result<()> {
        let (scheme, most) = (self.scheme(), self.scheme().max_signature_bytes());
        let outcome = match signature.len() {
            0 => Err(malformed("it is empty")),
            length if length > most => Err(malformed(format_args!(
                "it is longer than the {most} bytes that {scheme} allows"
            ))),
            _ => (self.0.verify)(message, signature),
        };
        outcome.map_err(|error| match error.kind() {
            ErrorKind::BadSignature => {
                lookalike::signature(scheme, signature).map_or(error, malformed)
            }
            _ => error,
        })
    }
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        (self.scheme(), self.as_bytes()) == (other.scheme(), other.as_bytes())
    }
}

impl Eq for VerifyingKey {}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyingKey")
            .field("scheme", &self.scheme())
            .finish_non_exhaustive()
    }
}
