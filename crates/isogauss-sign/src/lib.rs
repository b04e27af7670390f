//! Lattice signatures on the constant-time Gaussian samplers of isogauss.
//!
//! ```
//! use isogauss_sign::signature::{Signer, Verifier};
//! use isogauss_sign::{Keystream, Scheme, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::generate(Scheme::FALCON_512, Keystream::from_os()?)?;
//! let signature = key.try_sign(b"hello")?;
//!
//! let public = VerifyingKey::from_pem(key.verifying_key().to_pem())?;
//! assert!(public.verify(b"hello", &signature).is_ok());
//! assert!(public.verify(b"jello", &signature).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every [`Scheme`] uses the same three types. Falcon here is the round-3 submission, not FIPS 206,
//! and none of this code has had an outside audit.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `getrandom` (default) | `Keystream::from_os`, and the `Signer` trait, which uses it |
//! | `rand_core_0_10` | the `RandomizedSigner` trait |

mod algorithm;
mod arch;
mod bits;
mod blzzrd;
mod checksum;
mod falcon;
mod key_file;
mod message;
mod ring_tesla;
mod scheme;
mod signing_key;
mod traits;
mod verifying_key;
mod xof;

pub use blzzrd::Blinding;
pub use isogauss::{Backend, Error, ErrorKind, Generator, Keystream, Method, RandomSource};
pub use scheme::Scheme;
pub use signature;
pub use signing_key::SigningKey;
pub use verifying_key::{Signature, VerifyingKey};

/// For the other isogauss crates. Any release may change all of it.
#[doc(hidden)]
pub mod internal {
    pub use crate::falcon::base::weights as falcon_base_weights;
    pub use crate::key_file::{MAX_KEY_FILE_BYTES, is_key};
    pub use crate::ring_tesla::expand as expand_ring_tesla_seed;

    /// BLZZRD's parameters and encoding, for benchmarks and audits.
    pub mod blzzrd {
        pub use crate::blzzrd::{Parts, SETS, Set};
    }
}

type Result<T, E = Error> = std::result::Result<T, E>;
