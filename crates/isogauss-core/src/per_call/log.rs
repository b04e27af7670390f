//! The natural logarithm, with no branch, table or division.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2};

/// 2^(−1/4), rounded.
const QUARTER: f64 = 0.840_896_415_253_714_6;
const ONE: u64 = 1f64.to_bits();
const TWO_52: f64 = (1u64 << 52) as f64;
/// What the reduction adds to a double's bits: half a step, and half of their greatest lag.
pub const LOG_BIAS: u64 = (0.168 * TWO_52) as u64;

/// The coefficients (−1)^i/(i + 1) of ln(1 + f)/f.
pub const LOG_SERIES: [f64; 16] = {
    let (mut series, mut i) = ([0.0; 16], 0);
    while i < 16 {
        series[i] = if i % 2 == 0 { 1.0 } else { -1.0 } / (i + 1) as f64;
        i += 1;
    }
    series
};

/// An integer below 2^52 as a double, by operations that every vector unit has.
#[inline(always)]
pub(super) fn to_double(n: u64) -> f64 {
    f64::from_bits(TWO_52.to_bits() | n) - TWO_52
}

/// ln x for x from 2^−1000 to 2^1000, within (7 + 3·|ln x|)·2^−53.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    let (whole, f) = reduce(x);
    whole + ln_1p(f)
}

/// A multiple of (ln 2)/4 and an f, such that ln x is that multiple plus ln(1 + f).
#[inline(always)]
pub(super) fn reduce(x: f64) -> (f64, f64) {
    // Read as an integer, a double is 2^52·(1023 + log2 x), less at most 0.087·2^52. Rounding that
    // gives j, with x = 2^(j/4 − 1023)·(1 + f) and |f| < 0.124.
    let j = x.to_bits().wrapping_add(LOG_BIAS) >> 50;
    let mantissa = f64::from_bits(x.to_bits().wrapping_add(ONE).wrapping_sub(j >> 2 << 52));
    (
        (to_double(j) - 4092.0) * (LN_2 / 4.0),
        mantissa * log_factor(j) - 1.0,
    )
}

/// About 2^(−i/4), where i is `j` mod 4.
#[inline(always)]
pub fn log_factor(j: u64) -> f64 {
    // Arithmetic, and not a selection, which the compiler could turn into a branch. Both factors
    // are exactly 1 or exactly their constant.
    let quarter = 1.0 + to_double(j & 1) * (QUARTER - 1.0);
    let half = 1.0 + to_double(j & 2) * ((FRAC_1_SQRT_2 - 1.0) / 2.0);
    quarter * half
}

/// ln(1 + f) for |f| < 0.124.
#[inline(always)]
pub(super) fn ln_1p(f: f64) -> f64 {
    // Estrin's scheme, for its short chains of dependence.
    let f2 = f * f;
    let f4 = f2 * f2;
    let pair = |i: usize| LOG_SERIES[i] + LOG_SERIES[i + 1] * f;
    let four = |i: usize| pair(i) + pair(i + 2) * f2;
    let series = (four(0) + four(4) * f4) + (four(8) + four(12) * f4) * (f4 * f4);
    f * series
}
