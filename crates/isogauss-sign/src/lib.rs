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

// Tables that a process builds once sit in `OnceBox`es. Those never wait, so a child that is forked
// while another thread fills one cannot hang.

mod algorithm;
mod bits;
mod blzzrd;
mod checksum;
mod container;
mod error;
mod falcon;
#[cfg(test)]
mod fingerprint;
mod hedge;
mod key_file;
mod lookalike;
mod message;
mod options;
mod pem;
mod pkcs8_layout;
mod residues;
mod ring_tesla;
mod role;
mod scheme;
mod signature_bytes;
mod signing_key;
mod stack;
mod standard_keys;
mod traits;
mod verifying_key;
mod wiped;
mod xof;

pub use isogauss::{
    Backend, Error, ErrorKind, Generator, Keystream, Method, RandomSource, SourceError,
};
pub use options::Blinding;
pub use pkcs8_layout::Pkcs8Layout;
pub use scheme::Scheme;
pub use signature;
pub use signature_bytes::Signature;
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;

#[doc(hidden)]
pub mod internal;

type Result<T, E = Error> = std::result::Result<T, E>;
