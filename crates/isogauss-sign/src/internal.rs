//! For the other isogauss crates. Any release may change all of it.

pub use crate::falcon::base::{of as falcon_base_sampler, weights as falcon_base_weights};
pub use crate::key_file::MAX_KEY_FILE_BYTES;
pub use crate::ring_tesla::{
    expand as expand_ring_tesla_seed, generate as generate_ring_tesla_key,
};
use crate::{Scheme, SigningKey, VerifyingKey, key_file};

/// BLZZRD's parameters and encoding, for benchmarks and audits.
pub mod blzzrd {
    pub use crate::blzzrd::{Parts, SETS, Set};
}

/// Whether a file holds a key of ours: under a PEM label, or raw and valid.
pub fn is_key(file: &[u8]) -> bool {
    let is_raw = |&scheme: &Scheme| {
        SigningKey::from_bytes(scheme, file).is_ok()
            || VerifyingKey::from_bytes(scheme, file).is_ok()
    };
    key_file::has_our_label(file) || Scheme::ALL.iter().any(is_raw)
}
