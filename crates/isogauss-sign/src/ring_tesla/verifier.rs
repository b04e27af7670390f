//! Verifying.

use isogauss_core::arch::Cpu;

use super::bounds::{all, z_margin};
use super::codec::{PUBLIC_BITS, SIGNATURE_BYTES, Z_BITS, unpack};
use super::hash::{self, Hash, Rounded, multipliers};
use super::ring::{self, Multiplier, N, Q, Rotations};
use crate::Result;
use crate::error::{damaged, malformed, mismatch};
use crate::message::Message;

pub struct Verifier {
    cpu: Cpu,
    a: Box<[Multiplier; 2]>,
    t: Box<[Rotations; 2]>,
}

impl Verifier {
    pub fn new(cpu: Cpu, public_key: &[u8]) -> Result<Self> {
        let (seed, fields) = public_key.split_first_chunk().expect("a whole key");
        let (mut t, mut p) = (Box::new([[[0; N]; 2]; 2]), [0; N]);
        for (i, rotations) in t.iter_mut().enumerate() {
            unpack(fields, i, PUBLIC_BITS, &mut p);
            p = p.map(|x| x & ((1 << PUBLIC_BITS) - 1));
            if all(&p, |x| Q - 1 - x) < 0 {
                return Err(damaged("a coefficient is not below the modulus"));
            }
            // Anyone could sign for such a key.
            if p == [0; N] {
                return Err(damaged("a polynomial is all zeros"));
            }
            ring::set_rotations(rotations, &p);
        }
        let a = multipliers(cpu, seed);
        Ok(Self { cpu, a, t })
    }

    pub fn verify(&self, message: &mut dyn Message, signature: &[u8]) -> Result<()> {
        let length = signature.len();
        let parts = signature.split_last_chunk();
        let Some((fields, h)) = parts.filter(|_| length == SIGNATURE_BYTES) else {
            let cause = format!("it has {length} bytes, not {SIGNATURE_BYTES}");
            return Err(malformed(cause));
        };
        let rounded = self.cpu.vectorize(
            #[inline(always)]
            || self.recover(fields, h),
        )?;
        let matches = hash::commit(&rounded, &hash::digest(message)?) == *h;
        matches.then_some(()).ok_or_else(mismatch)
    }

    /// Rounds a z - t c, for both halves of the key.
    #[inline(always)]
    fn recover(&self, fields: &[u8], h: &Hash) -> Result<Rounded> {
        let [z, values, scratch, w] = &mut [[0; N]; 4];
        unpack(fields, 0, Z_BITS, z);
        if all(z, z_margin) < 0 {
            return Err(malformed("a coefficient is out of range"));
        }
        let (c, mut rounded) = (hash::challenge(h), [[0; N]; 2]);
        ring::transform(z, values, scratch);
        for (i, rounded) in rounded.iter_mut().enumerate() {
            self.a[i].times(values, w, scratch);
            // The sum is below (11 + 19) q.
            ring::add_sparse(w, -1, &self.t[i], &c);
            ring::center(w);
            hash::round(w, rounded);
        }
        Ok(rounded)
    }
}
