//! Signing: salted attempts, until one is short enough to encode.

use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use isogauss_core::per_call::{Range, Width};

use super::codec::Salt;
use super::leaf::{self, Batched};
use super::{ATTEMPTS, Basis, Falcon, SIGMA_MAX, Secrets, base};
use crate::error::stuck_source;
use crate::message::Message;
use crate::options::{Base, Options};
use crate::{RandomSource, Result};

pub struct Signer {
    falcon: Falcon,
    cpu: Cpu,
    basis: Basis,
    range: Range,
    leaves: Secrets<Width>,
    base: Base,
}

impl Signer {
    /// Also gives the bytes of the public key.
    pub fn new(falcon: Falcon, secret_key: &[u8], options: &Options) -> Result<(Self, Vec<u8>)> {
        let cpu = options.cpu;
        let (basis, sigmas, public_key) = Basis::expand(&falcon, cpu, secret_key)?;
        let range = Range::new(falcon.sigma_min, SIGMA_MAX, 0);
        let signer = Self {
            falcon,
            cpu,
            basis,
            leaves: leaf::widths(cpu, &range, &sigmas),
            range,
            base: options.base.clone().unwrap_or_else(base::alias),
        };
        Ok((signer, public_key))
    }

    pub fn sign(
        &self,
        message: &mut dyn Message,
        source: &mut dyn RandomSource,
    ) -> Result<Vec<u8>> {
        for _ in 0..ATTEMPTS {
            // Each attempt has its own salt, as the proof of Gajland, Janneck and Kiltz needs.
            let mut salt: Salt = [0; _];
            source.fill_bytes(&mut salt)?;
            // The salt is part of the signature, and independent of the key.
            let salt = declassify(salt);
            let point = self.falcon.hash_to_point(&salt, message)?;
            let s2 = Batched::with(self.cpu, &self.range, &*self.base, source, |sampler| {
                self.basis.attempt(&point, &self.leaves, sampler)
            })?;
            if let Some(signature) = s2.and_then(|s2| self.falcon.encode_signature(&salt, &s2)) {
                return Ok(signature);
            }
        }
        Err(stuck_source())
    }
}
