//! Arithmetic modulo 2q, rounding, and the test of a signature's size. All of it is constant time.

use super::set::{Poly, Q, Set};
use crate::residues::reduce;

/// The even number below 2q that is `x` modulo q, for 0 ≤ x < q.
#[inline(always)]
pub fn lift(x: i16) -> i16 {
    x.wrapping_add((x & 1).wrapping_neg() & Q)
}

impl Set {
    /// `v` modulo 2q without its low d bits, to the nearest, modulo p. `v` is at least −2q.
    #[inline(always)]
    pub(super) fn round(&self, v: i16) -> i16 {
        let nearest = reduce(v, 2 * Q).wrapping_add(1 << (self.dropped - 1)) >> self.dropped;
        reduce(nearest, self.rounded_modulus())
    }

    /// Whether (t, 2^d·z) is within both bounds, for |t| < 2^13 and |z| ≤ p/2.
    #[inline(always)]
    pub(super) fn is_short(&self, t: &Poly, z: &Poly) -> bool {
        let (bound, mut outside, mut norm) = (self.coefficient_bound, 0, 0u64);
        for (&t, &z) in t.iter().zip(z) {
            let z = z << self.dropped;
            outside |= bound.wrapping_sub(t) | bound.wrapping_add(t);
            outside |= bound.wrapping_sub(z) | bound.wrapping_add(z);
            let square = |x: i16| i32::from(x).wrapping_mul(x.into()) as u32;
            norm = norm.wrapping_add(square(t).wrapping_add(square(z)).into());
        }
        (self.norm_bound.pow(2).wrapping_sub(norm) as i64 | i64::from(outside)) >= 0
    }
}
