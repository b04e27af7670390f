//! The traits of the `signature` crate. Their errors have ours as their source.

use signature::{Error, Keypair, SignatureEncoding, Verifier};

use crate::{Signature, SigningKey, VerifyingKey};

/// Each signature is hedged, and draws on a new keystream from the operating system.
#[cfg(feature = "getrandom")]
impl signature::Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let sign = || {
            self.with_hedging()
                .sign_bytes(message, crate::Keystream::from_os()?)
        };
        sign().map_err(Error::from_source)
    }
}

#[cfg(feature = "rand_core_0_10")]
impl signature::RandomizedSigner<Signature> for SigningKey {
    fn try_sign_with_rng<R: signature::rand_core::TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature, Error> {
        self.sign_bytes(message, isogauss::RandCore0_10::new(rng))
            .map_err(Error::from_source)
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_bytes(message, signature)
            .map_err(Error::from_source)
    }
}

impl Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        self.verifying_key()
    }
}

impl SignatureEncoding for Signature {
    type Repr = Vec<u8>;
}
