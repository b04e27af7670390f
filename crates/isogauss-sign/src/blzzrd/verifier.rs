//! Verification, which handles nothing secret.

use isogauss_core::arch::Cpu;

use super::keys;
use super::rounding::lift;
use super::set::{N, Q, Set};
use crate::Result;
use crate::error::mismatch;
use crate::message::Message;
use crate::residues::{Ntt, reduce};

pub struct Verifier {
    set: Set,
    cpu: Cpu,
    a: Ntt,
}

impl Verifier {
    pub fn new(set: Set, public_key: &[u8], cpu: Cpu) -> Result<Self> {
        let a = Ntt::new(cpu, &keys::read_public(public_key)?);
        Ok(Self { set, cpu, a })
    }

    pub fn verify(&self, message: &mut dyn Message, signature: &[u8]) -> Result<()> {
        let Self { set, cpu, .. } = *self;
        let parts = set.decode(cpu, signature)?;
        let mut product = Ntt::new(cpu, &parts.t);
        product.multiply(&self.a);
        let product = product.into_coefficients();
        // It holds q·c, and then the rounded commitment.
        let mut w = [0; N];
        for place in set.challenge(&parts.hash) {
            w[place] = Q;
        }
        let short = cpu.vectorize(
            #[inline(always)]
            || {
                for ((w, &x), &z) in w.iter_mut().zip(&*product).zip(&parts.z) {
                    *w = reduce(set.round(lift(x as i16) - *w) + z, set.rounded_modulus());
                }
                set.is_short(&parts.t, &parts.z)
            },
        );
        if short && set.hash(&w, message)? == parts.hash {
            Ok(())
        } else {
            Err(mismatch())
        }
    }
}
