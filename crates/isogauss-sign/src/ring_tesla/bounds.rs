//! Rounding, and the bounds on keys and signatures, in constant time.
//!
//! A test gives a *margin*, which is negative on failure. Margins combine by `|`.

use isogauss_core::ct::Signs;

use super::ring::{HALF_Q, Poly};

/// The number of ones in a challenge.
pub const WEIGHT: usize = 19;
/// The number of low bits that rounding drops.
pub const D: u32 = 23;
/// The bound on y.
pub const B: i32 = (1 << 22) - 1;
/// The bound on s c.
pub const U: i32 = 3173;
/// The bound on e c.
pub const L: i32 = 2766;
/// The bound on a coefficient of the secret key.
pub const SMALL: i32 = 511;

/// The margin of |x| <= bound.
#[inline(always)]
pub fn within(x: i32, bound: i32) -> i32 {
    (bound - x) | (bound + x)
}

/// The margin of a test on every coefficient.
#[inline(always)]
pub fn all(p: &Poly, test: impl Fn(i32) -> i32) -> i32 {
    let mut margin = 0;
    for &x in p {
        margin |= test(x);
    }
    margin
}

/// x/2^D to the nearest integer, with halves rounded down.
#[inline(always)]
pub fn high(x: i32) -> i32 {
    (x + (1 << (D - 1)) - 1) >> D
}

/// The margin of a z that says nothing of s.
#[inline(always)]
pub fn z_margin(z: i32) -> i32 {
    within(z, B - U)
}

/// The margin of a w whose [`high`] no shift of at most L can change.
///
/// w may lie up to L outside the centred range: it then fails, as its centred residue does.
#[inline(always)]
pub fn w_margin(w: i32) -> i32 {
    within(w - (high(w) << D), (1 << (D - 1)) - L - 1) | within(w, HALF_Q - L)
}

/// The margin of a secret polynomial that fits its fields, and that no challenge takes past `bound`.
#[inline(always)]
pub fn key_margin(p: &Poly, bound: i32) -> i32 {
    all(p, |x| within(x, SMALL)) | (bound - top(p))
}

/// The sum of the [`WEIGHT`] largest magnitudes, given that all are below 1024.
#[inline(always)]
pub fn top(p: &Poly) -> i32 {
    let signs = Signs::new();
    let negative = |x: i32| signs.negative(x as u32) as i32;
    let magnitude = |x: i32| (x ^ negative(x)) - negative(x);
    // The least of those magnitudes is found bit by bit, by counting.
    let mut least = 0;
    for bit in (0..10).rev() {
        let (trial, mut count) = (least | 1 << bit, 0);
        for &x in p {
            count -= negative(trial - 1 - magnitude(x));
        }
        least |= 1 << bit & negative(WEIGHT as i32 - 1 - count);
    }
    let mut sum = WEIGHT as i32 * least;
    for &x in p {
        let excess = magnitude(x) - least;
        sum += excess & !negative(excess);
    }
    sum
}

/// The bounds on the products of s, e1 and e2 with any challenge.
pub const KEY_BOUNDS: [i32; 3] = [U, L, L];
