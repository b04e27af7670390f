//! For the other isogauss crates. Any release may change all of it.

pub use crate::falcon::base::{of as falcon_base_sampler, weights as falcon_base_weights};
pub use crate::key_file::MAX_KEY_FILE_BYTES;
pub use crate::lookalike::MAX_SIGNATURE_FILE_BYTES;
pub use crate::ring_tesla::{
    expand as expand_ring_tesla_seed, generate as generate_ring_tesla_key,
};
use crate::role::Role;
use crate::{Result, Scheme, SigningKey, VerifyingKey, key_file};

/// BLZZRD's parameters and encoding, for benchmarks and audits.
pub mod blzzrd {
    pub use crate::blzzrd::{Parts, SETS, Set};
}

/// Whether a file holds a secret key in any form, or a public key that we read.
pub fn is_key(file: &[u8]) -> bool {
    let is_raw = |&scheme: &Scheme| {
        SigningKey::from_bytes(scheme, file).is_ok()
            || VerifyingKey::from_bytes(scheme, file).is_ok()
    };
    key_file::has_our_label(file)
        || key_file::declares(file, Role::Secret)
        || key_file::declares(file, Role::Public)
        || key_file::spells_secret_key(file)
        || Scheme::ALL.iter().any(is_raw)
}

/// The public key of the secret key in a file, or else its public key.
///
/// # Errors
///
/// As for `from_pem_or_bytes`.
pub fn public_key_of(scheme: Option<Scheme>, file: &[u8]) -> Result<VerifyingKey> {
    let fits = |&scheme: &Scheme| Role::Secret.fits(scheme, file.len());
    let raw_secret = Scheme::ALL.iter().any(fits);
    if raw_secret || key_file::declares(file, Role::Secret) {
        let key = SigningKey::from_pem_or_bytes(scheme, file).map(|key| key.verifying_key());
        // A public key in PEM or DER can happen to have the length of a raw secret key.
        if key.is_ok() || !(raw_secret && key_file::declares(file, Role::Public)) {
            return key;
        }
    }
    VerifyingKey::from_pem_or_bytes(scheme, file)
}
