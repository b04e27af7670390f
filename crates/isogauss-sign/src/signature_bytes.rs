//! Signatures.

/// The bytes of a signature. Any bytes make one; the key that verifies it checks their form.
///
/// ```
/// # use isogauss_sign::*;
/// # let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
/// let stored: Vec<u8> = key.sign_bytes(b"hello", Keystream::from_os()?)?.into();
///
/// let signature = Signature::from(stored);
/// key.verifying_key().verify_bytes(b"hello", &signature)?;
/// # Ok::<(), isogauss_sign::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature(Vec<u8>);

impl Signature {
    /// The bytes, as a signature file holds them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Signature {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl From<&[u8]> for Signature {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl From<Signature> for Vec<u8> {
    fn from(signature: Signature) -> Self {
        signature.0
    }
}
