//! Products of polynomials that are first turned and scaled at random, with no secret address.

use isogauss_core::arch::Cpu;
use isogauss_core::ct;
use isogauss_core::lane::Secret;

use super::{N, Poly, Q, SecretPoly};
use crate::residues::{Ntt, reduce};

/// The powers of 49, which has order 2n modulo q, each times 2^16.
const ROOTS: [i16; 2 * N] = {
    let (mut roots, mut power, mut i) = ([0; _], (1 << 16) % Q as i32, 0);
    while i < roots.len() {
        roots[i] = power as i16;
        (power, i) = (power * 49 % Q as i32, i + 1);
    }
    roots
};

/// a·b modulo q, from 0 to q − 1. Four little-endian words of `random` blind it: the turn and the
/// scale of a, and then those of b.
pub fn product(cpu: Cpu, a: &Poly, b: &Poly, random: &[u8; 8]) -> SecretPoly {
    let word = |i: usize| u16::from_le_bytes([random[2 * i], random[2 * i + 1]]);
    let [r, alpha, s, beta] = [word(0) & 511, word(1), word(2) & 511, word(3)];
    let mut product = Ntt::new(cpu, &blind(cpu, a, r.wrapping_neg(), alpha).0);
    product.multiply(&Ntt::new(cpu, &blind(cpu, b, s.wrapping_neg(), beta).0));
    let mut blinded = SecretPoly::default();
    for (out, &x) in blinded.0.iter_mut().zip(&*product.into_coefficients()) {
        *out = x as i16;
    }
    let inverse = alpha.wrapping_add(beta).wrapping_neg();
    blind(cpu, &blinded.0, r.wrapping_add(s), inverse)
}

/// 49^`power`·x^`turn`·v modulo q, from 0 to q − 1. Both exponents count modulo 2n.
pub fn blind(cpu: Cpu, v: &Poly, turn: u16, power: u16) -> SecretPoly {
    let mut out = SecretPoly::default();
    let mut doubled = Secret::<i16, { 2 * N }>::default();
    cpu.vectorize(
        #[inline(always)]
        || {
            let mask = |bit: u32| ct::mask((turn >> bit & 1).into()) as i16;
            let mut root = 0;
            for (i, &entry) in ROOTS.iter().enumerate() {
                root |= entry & (((i as u16 ^ power) & 1023).wrapping_sub(1) as i16 >> 15);
            }
            // x^n is −1.
            let root = root.wrapping_mul(mask(N.ilog2()) | 1);
            for (out, &x) in out.0.iter_mut().zip(v) {
                *out = montgomery(x, root);
            }
            // A barrel shifter: each bit of the turn chooses between two fixed windows.
            for bit in 0..N.ilog2() {
                let (step, mask) = (1 << bit, mask(bit));
                doubled.0[N..].copy_from_slice(&out.0);
                for (wrapped, x) in doubled.0[N - step..N].iter_mut().zip(&out.0[N - step..]) {
                    *wrapped = x.wrapping_neg();
                }
                for (out, &turned) in out.0.iter_mut().zip(&doubled.0[N - step..][..N]) {
                    *out ^= (*out ^ turned) & mask;
                }
            }
            for x in &mut out.0 {
                *x = reduce(*x, Q);
            }
        },
    );
    out
}

/// a·b/2^16 modulo q, between −q and q, for |b| < q.
#[inline(always)]
fn montgomery(a: i16, b: i16) -> i16 {
    /// 1/q modulo 2^16.
    const INVERSE: i16 = -12287;
    let high = |a: i16, b: i16| (i32::from(a).wrapping_mul(b.into()) >> 16) as i16;
    high(a, b).wrapping_sub(high(a.wrapping_mul(b).wrapping_mul(INVERSE), Q))
}
