//! Secret centres: their check, and their split into an integer and a fraction.

/// Centres are below this in magnitude, so that samples fit in 64 bits.
const LIMIT: f64 = (1u64 << 62) as f64;

/// A word whose top bit is set unless `center` is finite and below 2^62 in magnitude.
#[inline(always)]
pub fn bad_center(center: f64) -> u64 {
    (LIMIT.to_bits() - 1).wrapping_sub(center.abs().to_bits())
}

/// Raises a subnormal centre to a tiny normal one that splits alike, so that neither flush-to-zero
/// nor a trap can see it.
#[inline(always)]
pub fn normal(center: f64) -> f64 {
    let size = center.abs().to_bits();
    let subnormal = (size.wrapping_sub(1 << 52) & size.wrapping_neg()) >> 63;
    f64::from_bits(center.to_bits() | subnormal << 60)
}

/// Splits a secret centre, which must pass [`bad_center`], into an integer and a fraction in
/// [0, 1]. The fraction is rounded to a multiple of 2^−52, so no later product is subnormal.
#[inline(always)]
pub fn split(center: f64) -> (i64, f64) {
    let (high, rest) = round::<32>(center);
    let (low, fraction) = round::<0>(rest);
    // Adding zero clears the sign of −0.
    let negative = (fraction + 0.0).to_bits() >> 63;
    let lift = f64::from_bits(1f64.to_bits().wrapping_add(negative << 52));
    let whole = (high << 32).wrapping_add(low).wrapping_sub(negative as i64);
    (whole, (fraction + lift) - 1.0)
}

/// The n for which n·2^`BITS` is nearest to `x`, and the exact remainder, for |n| < 2^51.
///
/// It takes only additions, which vectorise. A cast would have range checks that may branch.
#[inline(always)]
pub fn round<const BITS: u32>(x: f64) -> (i64, f64) {
    // Doubles near this are exactly the multiples of 2^BITS.
    let shifter = const { (3u128 << (51 + BITS)) as f64 };
    let shifted = x + shifter;
    (
        shifted.to_bits().wrapping_sub(shifter.to_bits()) as i64,
        x - (shifted - shifter),
    )
}

/// [`split`] for a centre far below 2^51, in under half the steps. The integer stays a double.
///
/// At a whole centre the fraction may be 1, or pass an end by a rounding error. The law is the
/// same, as no chance of acceptance passes 1.
#[inline(always)]
pub fn split_small(center: f64) -> (f64, f64) {
    // Doubles near this are whole.
    const SHIFTER: f64 = (3u64 << 51) as f64;
    let whole = ((center - 0.5) + SHIFTER) - SHIFTER;
    (whole, center - whole)
}
