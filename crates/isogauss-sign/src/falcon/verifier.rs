//! Verification, which handles nothing secret.

use isogauss_core::arch::Cpu;

use super::set::{Falcon, Q};
use crate::Result;
use crate::error::mismatch;
use crate::message::Message;
use crate::residues::Ntt;

pub struct Verifier {
    falcon: Falcon,
    cpu: Cpu,
    h: Ntt,
}

impl Verifier {
    pub fn new(falcon: Falcon, public_key: &[u8], cpu: Cpu) -> Result<Self> {
        let h = Ntt::new(cpu, &falcon.decode_public_key(public_key)?);
        Ok(Self { falcon, cpu, h })
    }

    pub fn verify(&self, message: &mut dyn Message, signature: &[u8]) -> Result<()> {
        let (salt, s2) = self.falcon.decode_signature(signature)?;
        let point = self.falcon.hash_to_point(salt, message)?;
        self.accepts(&point, &s2).then_some(()).ok_or_else(mismatch)
    }

    /// Whether `s2`, whose coefficients an encoding can hold, is a signature on `point`.
    pub fn accepts(&self, point: &[i16], s2: &[i16]) -> bool {
        let mut product = Ntt::new(self.cpu, s2);
        product.multiply(&self.h);
        let norm = squared_norm(self.cpu, point, &product.into_coefficients(), s2);
        norm <= self.falcon.bound.into()
    }
}

/// The squared norm of (s1, s2), where s1 = c − s2·h.
fn squared_norm(cpu: Cpu, point: &[i16], product: &[u16], s2: &[i16]) -> u64 {
    cpu.vectorize(
        #[inline(always)]
        || {
            let (point, product) = (point.as_chunks::<64>().0, product.as_chunks::<64>().0);
            let mut total = 0;
            for ((point, product), s2) in point.iter().zip(product).zip(s2.as_chunks::<64>().0) {
                // 64·(6144² + 2047²) is below 2^32.
                let mut sum = 0;
                for i in 0..64 {
                    let distance = (point[i] - product[i] as i16).abs();
                    let (s1, s2) = (i32::from(distance.min(Q - distance)), i32::from(s2[i]));
                    sum += (s1 * s1 + s2 * s2) as u32;
                }
                total += u64::from(sum);
            }
            total
        },
    )
}
