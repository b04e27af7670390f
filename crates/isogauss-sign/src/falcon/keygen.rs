//! Key generation, by `fn-dsa-kgen`.

use fn_dsa_kgen::{CryptoRng, KeyPairGenerator, KeyPairGeneratorStandard, RngCore, RngError};
use isogauss_core::SourceError;
use zeroize::Zeroizing;

use crate::{RandomSource, Result};

/// The bytes of a secret key of degree 2^`logn`.
pub fn generate(logn: u32, source: &mut dyn RandomSource) -> Result<Zeroizing<Vec<u8>>> {
    let mut secret_key = Zeroizing::new(vec![0; fn_dsa_kgen::sign_key_size(logn)]);
    let mut public_key = vec![0; fn_dsa_kgen::vrfy_key_size(logn)];
    let mut seeds = Seeds {
        source,
        outcome: Ok(()),
    };
    KeyPairGeneratorStandard::default().keygen(logn, &mut seeds, &mut secret_key, &mut public_key);
    seeds.outcome?;
    Ok(secret_key)
}

/// The generator expands one seed and cannot be told of a failure, so that is kept for afterwards.
///
/// This makes a `rand_core` 0.6 generator of a source, where `RandCore0_6` does the opposite.
struct Seeds<'a> {
    source: &'a mut dyn RandomSource,
    outcome: Result<(), SourceError>,
}

impl CryptoRng for Seeds<'_> {}

impl RngCore for Seeds<'_> {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill_bytes(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.outcome = self.outcome.and(self.source.fill_bytes(bytes));
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), RngError> {
        self.fill_bytes(bytes);
        Ok(())
    }
}
