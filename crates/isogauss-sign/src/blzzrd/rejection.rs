//! The test that makes signatures independent of the key, in constant time.

use isogauss_core::exp::{exp_minus, halvings};
use isogauss_core::limbs::{product, scale, subtract};

use super::set::Set;

const LIMBS: usize = 3;
/// A number in [0, 1), least significant limb first.
pub type Fraction = [u64; LIMBS];

/// The function E(j) = exp(−j/2σ²), to 140 bits, and the test that rests on it.
#[derive(Clone, Copy)]
pub struct Rejection {
    /// 1/(2σ²·2^halvings).
    rate: Fraction,
    max_norm: u32,
}

impl Rejection {
    pub fn new(set: &Set) -> Self {
        let divisor = u128::from(2 * set.sigma.pow(2)) << halvings(LIMBS);
        let (mut rate, mut rest) = ([0; LIMBS], 1);
        for limb in rate.iter_mut().rev() {
            (*limb, rest) = (((rest << 64) / divisor) as u64, (rest << 64) % divisor);
        }
        Self {
            rate,
            max_norm: set.max_shift_norm(),
        }
    }

    /// E(j), for j below 2^13·σ². E(0) is just below 1.
    #[inline(always)]
    pub fn gaussian(&self, j: u32) -> Fraction {
        exp_minus(&scale(self.rate, j.into(), 0).0)
    }

    /// Whether to keep a candidate z, given ‖v‖² and ⟨z, v⟩ for its shift v. With a uniform `coin`,
    /// the chance is 1/(M·exp(−‖v‖²/2σ²)·cosh(⟨z, v⟩/σ²)), where M = 1/E(the greatest ‖v‖²).
    #[inline(always)]
    pub fn keeps(&self, norm: u32, overlap: i32, coin: &Fraction) -> bool {
        let s = (overlap ^ overlap >> 31).wrapping_sub(overlap >> 31) as u32;
        // The chance is E(max − norm + 2s) over (1 + E(4s))/2.
        let numerator = self.gaussian(self.max_norm.wrapping_sub(norm).wrapping_add(s << 1));
        let [a, b, c] = self.gaussian(s << 2);
        let denominator = [a >> 1 | b << 63, b >> 1 | c << 63, c >> 1 | 1 << 63];
        subtract(product(coin, &denominator), &numerator).1 == 1
    }
}
