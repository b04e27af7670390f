//! Signing: salted attempts, until one is short enough to encode.

use isogauss::internal::Engine;
use isogauss_core::ct::declassify;
use isogauss_core::per_call::{Range, Width};

use super::basis::Basis;
use super::codec::Salt;
use super::set::{ATTEMPTS, Falcon, SIGMA_MAX};
use super::verifier::Verifier;
use super::{base, leaf};
use crate::error::faulty;
use crate::hedge::{self, Hedge, Seed};
use crate::message::Message;
use crate::options::Options;
use crate::wiped::Secrets;
use crate::xof::Shake;
use crate::{Method, RandomSource, Result};

/// The coefficients of a hashed point that stand for all of it. They hold 652 bits of the hash, so
/// nobody can find two points that share them, and they fit one block beside the seed.
const DIGEST: usize = 48;

pub struct Signer {
    falcon: Falcon,
    basis: Basis,
    engine: Engine,
    leaves: Secrets<Width>,
    hedge: Hedge,
    verifier: Verifier,
}

impl Signer {
    /// Also gives the bytes of the public key.
    pub fn new(falcon: Falcon, secret_key: &[u8], options: &Options) -> Result<(Self, Vec<u8>)> {
        let cpu = options.cpu;
        let (basis, sigmas, public_key) = Basis::expand(&falcon, cpu, secret_key)?;
        let default = || (Method::Alias.name(), base::alias(falcon.logn));
        let (method, base) = options.base.clone().unwrap_or_else(default);
        let engine = Engine::new(cpu, Range::new(falcon.sigma_min, SIGMA_MAX, 0), base);
        let signer = Self {
            falcon,
            basis,
            leaves: leaf::widths(&engine, &sigmas),
            engine,
            hedge: Hedge::new(falcon.name, method, secret_key),
            verifier: Verifier::new(falcon, &public_key, cpu)?,
        };
        Ok((signer, public_key))
    }

    pub fn sign(
        &self,
        message: &mut dyn Message,
        source: &mut dyn RandomSource,
    ) -> Result<Vec<u8>> {
        let mut mixed = self.hedge.mix(source)?.finish();
        for _ in 0..ATTEMPTS {
            // Each attempt has its own salt, as the proof of Gajland, Janneck and Kiltz needs. It is
            // part of the signature, and the hash hides the key behind it.
            let salt: Salt = declassify(mixed.bytes());
            let point = self.falcon.hash_to_point(&salt, message)?;
            let digest: [_; DIGEST] = std::array::from_fn(|i| point[i].to_le_bytes());
            let key = Shake::default().absorb(&*Seed::new(mixed.bytes()));
            let key = key.absorb(digest.as_flattened()).finish();
            let Some(s2) = self.attempt(&point, &mut hedge::keystream(key, self.engine.cpu))?
            else {
                continue;
            };
            if let Some(signature) = self.falcon.encode_signature(&salt, &s2) {
                // The verifier's own test, in integers and from the public key alone. The point is
                // known, and every s2 that is encoded decodes to itself.
                let s2: Vec<_> = s2.into_iter().map(|x| x as i16).collect();
                let valid = self.verifier.accepts(&point, &s2);
                return valid.then_some(signature).ok_or_else(faulty);
            }
        }
        Err(faulty())
    }

    /// One attempt, with no hedging.
    pub fn attempt(
        &self,
        point: &[i16],
        source: &mut dyn RandomSource,
    ) -> Result<Option<Vec<i32>>> {
        self.engine
            .lend(&mut self.engine.memory(), source, |draws| {
                self.basis.attempt(point, &self.leaves, draws)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::falcon::COMPRESSED_512;
    use crate::falcon::tests::{KEY_512, stream};

    /// The fault leaves the signer's own norm short, so only the verifier can see it.
    #[test]
    fn a_signature_that_would_not_verify_is_withheld() {
        let (mut signer, _) = Signer::new(COMPRESSED_512, KEY_512, &Options::default()).unwrap();
        signer.sign(&mut &b"text"[..], &mut stream(0)).unwrap();
        signer.basis.plant_fault();
        let outcome = signer.sign(&mut &b"text"[..], &mut stream(0));
        assert_eq!(outcome, Err(faulty()));
        let point = COMPRESSED_512.hash_to_point(&[0; 40], &mut &b""[..]);
        assert!(
            signer
                .attempt(&point.unwrap(), &mut stream(0))
                .unwrap()
                .is_some()
        );
    }
}
