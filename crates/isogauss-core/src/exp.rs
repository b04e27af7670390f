//! The exponential in fixed point and constant time, with no division and no floating point.
//!
//! exp(−t) is exp(−t/2^h) squared h times, and that small argument needs only a short Taylor
//! series. So nothing is shifted by a secret, looked up or clamped.
//!
//! Cutting the series at degree n changes exp(−y) by at most y^(n+1)/(n+1)!, and the squarings
//! multiply that by at most 2^h·exp(−0.999·(2^h − 1)·y). Over all y, the product is below
//! 2^(−h·n)/√(4n + 4). Each squaring at most doubles the rounding errors before it.

use crate::ct;
use crate::limbs::{multiply_add, product, scale, subtract, wide_product};

/// The most limbs in a fraction. The least is 2.
pub const MAX_LIMBS: usize = 5;
const MAX_DEGREE: usize = 16;

/// The number of squarings, h.
pub const fn halvings(limbs: usize) -> u32 {
    [9, 12, 15, 17][limbs - 2]
}

/// The degree of the series, n.
pub const fn degree(limbs: usize) -> usize {
    [9, 12, 14, MAX_DEGREE][limbs - 2]
}

/// The bits after the point that are right: 80, 144, 208 or 272.
pub const fn accurate_bits(limbs: usize) -> u32 {
    64 * limbs as u32 - 48
}

/// The fewest limbs with this many [accurate bits](accurate_bits).
pub const fn limbs_for(bits: u32) -> usize {
    if bits <= accurate_bits(2) {
        2
    } else {
        (bits + 48).div_ceil(64) as usize
    }
}

/// 1/2!, 1/3!, …, 1/16! as fractions, rounded down. It runs at compile time.
pub const fn inverse_factorials<const N: usize>() -> [[u64; N]; MAX_DEGREE - 1] {
    let mut table = [[0; N]; MAX_DEGREE - 1];
    let (mut row, mut factorial) = (0, 1);
    while row < table.len() {
        factorial *= row as u128 + 2;
        let (mut limb, mut rest) = (N, 1);
        while limb > 0 {
            limb -= 1;
            table[row][limb] = ((rest << 64) / factorial) as u64;
            rest = (rest << 64) % factorial;
        }
        row += 1;
    }
    table
}

/// exp(−t), given the fraction `y` = t/2^[`halvings`]. The result is a fraction too, and its error
/// is below a quarter of 2^−[`accurate_bits`]: the series takes 0.13 of that unit, and rounding
/// less than 2^25 ulps.
#[inline(always)]
pub fn exp_minus<const N: usize>(y: &[u64; N]) -> [u64; N] {
    exp_minus_each(core::array::from_ref(y))[0]
}

/// [`exp_minus`] of K fractions. Each product waits for the one before, so taking turns is faster.
#[inline(always)]
pub(crate) fn exp_minus_each<const N: usize, const K: usize>(ys: &[[u64; N]; K]) -> [[u64; N]; K] {
    let coefficients = &const { inverse_factorials::<N>() };
    // 1/2! − y/3! + y²/4! − …, in which no partial result is negative.
    let mut values = [coefficients[degree(N) - 2]; K];
    for coefficient in coefficients[..degree(N) - 2].iter().rev() {
        for (sum, y) in values.iter_mut().zip(ys) {
            *sum = subtract(*coefficient, &product(y, sum)).0;
        }
    }
    // The complement is 1 − (y − y²·sum), less the ulp that keeps it below 1.
    for (value, y) in values.iter_mut().zip(ys) {
        *value = subtract(*y, &product(&product(y, y), value)).0;
        for limb in value {
            *limb = !*limb;
        }
    }
    for _ in 0..halvings(N) {
        for power in &mut values {
            *power = product(power, power);
        }
    }
    values
}

/// The number of squarings in [`estimate_minus`].
pub const ESTIMATE_HALVINGS: u32 = 5;

/// [`exp_minus`] in one 32-bit word, which suits vector lanes, with a series of degree 5. The error
/// is below 2^−24.
#[inline(always)]
pub fn estimate_minus(y: u32) -> u32 {
    let product = |a, b| (wide_product(a, b) >> 32) as u32;
    let coefficient = |j: usize| (const { inverse_factorials::<1>() }[j - 2][0] >> 32) as u32;
    let mut sum = coefficient(5);
    for j in [4, 3, 2] {
        sum = coefficient(j).wrapping_sub(product(y, sum));
    }
    let mut power = !y.wrapping_sub(product(product(y, y), sum));
    for _ in 0..ESTIMATE_HALVINGS {
        power = product(power, power);
    }
    power
}

/// The Gaussian function ρ(x) = exp(−x²/2σ²), rounded to a chosen number of bits.
#[derive(Clone, Copy, Debug)]
pub struct Gaussian<const N: usize> {
    rate_low: u64,
    rate: [u64; N],
    /// The bits of the two lowest limbs that rounding keeps.
    kept: [u64; 2],
}

impl<const N: usize> Gaussian<N> {
    /// `rate` is 1/(2σ²·2^[`halvings`]), as a fraction of N + 1 limbs.
    ///
    /// # Panics
    ///
    /// Unless N is [`limbs_for`]`(bits)`, `bits` is positive, and `rate` has that length.
    pub const fn new(rate: &[u64], bits: u32) -> Self {
        assert!(bits > 0 && limbs_for(bits) == N && rate.len() == N + 1);
        let kept = u128::MAX << (64 * N as u32 - bits);
        Self {
            rate_low: rate[0],
            rate: *rate.last_chunk().unwrap(),
            kept: [kept as u64, (kept >> 64) as u64],
        }
    }

    /// ρ(x) as a fraction: a multiple of 2^−bits that is at most that far from the truth. `x` must
    /// be at most 31σ.
    #[inline(always)]
    pub fn at(&self, x: u32) -> [u64; N] {
        self.round(exp_minus(&self.exponent(x)))
    }

    /// [`Self::at`] of K values, in less time than one by one.
    #[inline(always)]
    pub fn at_each<const K: usize>(&self, xs: [u32; K]) -> [[u64; N]; K] {
        let mut values = [[0; N]; K];
        for (value, x) in values.iter_mut().zip(xs) {
            *value = self.exponent(x);
        }
        values = exp_minus_each(&values);
        for value in &mut values {
            *value = self.round(*value);
        }
        values
    }

    #[inline(always)]
    fn exponent(&self, x: u32) -> [u64; N] {
        let square = wide_product(x, x);
        let (_, carry) = multiply_add(self.rate_low, square, 0, 0);
        scale(self.rate, square, carry).0
    }

    #[inline(always)]
    fn round(&self, value: [u64; N]) -> [u64; N] {
        // Adding half a unit is subtracting its negative. Only ρ(0) carries, and it saturates.
        let mut minus_half = [u64::MAX; N];
        minus_half[0] = self.kept[0] >> 1 | self.kept[1] << 63;
        minus_half[1] = self.kept[1] >> 1 | 1 << 63;
        let (mut rounded, in_range) = subtract(value, &minus_half);
        let saturated = !ct::mask(in_range);
        for limb in &mut rounded {
            *limb |= saturated;
        }
        self.truncate(rounded)
    }

    /// `fraction` rounded down to this function's bits.
    #[inline(always)]
    pub fn truncate(&self, mut fraction: [u64; N]) -> [u64; N] {
        fraction[0] &= self.kept[0];
        fraction[1] &= self.kept[1];
        fraction
    }
}
