//! Hedging: a signer's random bytes come from a hash, so that poor ones do not endanger the key.
//!
//! With H for SHAKE256 and r for 32 bytes of the caller's source:
//!
//! ```text
//! K            = H("isogauss signing key", identifier, secret key)    once, as the key is loaded
//! salt ‖ seed  = the next 72 bytes of H(K, r)                         for each attempt of Falcon
//! stream's key = H(seed, hashed message)
//! ```
//!
//! The other schemes have no salt, and one stream for all attempts, with the key H(K, r, digest).
//!
//! The danger is one stream used on two messages, or two different answers to one hashed message.
//! Take H as a random oracle. K is secret, so whatever r is, the streams and salts are uniform and
//! independent unless their inputs are equal. Equal inputs have the same key, algorithm and
//! message, and so give the same signature again, which reveals nothing new. That step needs the
//! identifier to fix the algorithm to the last bit: Lin, Tibouchi, Yu and Zhang (Eurocrypt 2025)
//! recover a Falcon key from signers that differ only in their rounding.

use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use zeroize::Zeroizing;

use crate::xof::{Output, Shake};
use crate::{Generator, Keystream, RandomSource, Result};

/// A hash of how the signers compute. `fingerprint.rs` recomputes it, so a change to a signer
/// passes the tests only with a new identifier.
pub const FINGERPRINT: &str = "3c253dab4a1071a180e194801b34d8db";

pub type Seed = Zeroizing<[u8; 32]>;

/// A secret key's hash K.
pub struct Hedge(Box<Seed>);

impl Hedge {
    /// `choices` names each option that changes how random bytes become a signature.
    pub fn new(scheme: &str, choices: &str, secret_key: &[u8]) -> Self {
        // The version covers any change that is too rare for the fingerprint to meet.
        let identifier = [env!("CARGO_PKG_VERSION"), FINGERPRINT, scheme, choices];
        let input = labelled("isogauss signing key", &identifier).absorb(secret_key);
        Self(Box::new(input.finish().bytes().into()))
    }

    /// H(K, r), to which the message may be added.
    pub fn mix(&self, source: &mut dyn RandomSource) -> Result<Shake> {
        let input = Shake::default().absorb(&**self.0);
        Ok(input.absorb(&*fresh(source)?))
    }
}

/// All that one signature or key takes from the caller.
pub fn fresh(source: &mut dyn RandomSource) -> Result<Seed> {
    let mut seed = Seed::default();
    source.fill_bytes(&mut *seed)?;
    Ok(seed)
}

/// Whether the bytes are all equal, as uniform ones never are.
pub fn is_constant(seed: &Seed) -> bool {
    // Every seed that makes a key gives the same answer.
    declassify(seed.iter().fold(0, |any, byte| any | byte ^ seed[0]) == 0)
}

/// The stream of key generation, which no other use of the same bytes gives.
pub fn key_generation(scheme: &str, seed: &Seed) -> Keystream {
    let input = labelled("isogauss key generation", &[scheme]);
    keystream(input.absorb(&**seed).finish(), Cpu::best())
}

/// The AES-256 stream whose key is the start of a hash.
pub fn keystream(mut hash: Output, cpu: Cpu) -> Keystream {
    Keystream::on(cpu, Generator::Aes256, &Seed::new(hash.bytes()), 0)
}

/// No text holds a zero byte, so ending each with one keeps them apart.
fn labelled(purpose: &str, names: &[&str]) -> Shake {
    let add = |input: Shake, name: &&str| input.absorb(name.as_bytes()).absorb(&[0]);
    [purpose].iter().chain(names).fold(Shake::default(), add)
}
