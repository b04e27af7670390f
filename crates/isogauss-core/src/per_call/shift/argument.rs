//! Secret centres and widths, as doubles or in fixed point.

use crate::ct;
use crate::per_call::center::bad_center;

/// The bits of each digit after the point. The short form has only the first.
pub const DIGIT_BITS: [u32; 3] = [50, 39, 39];

/// A real number in fixed point: an integer, plus a fraction of 128 bits.
///
/// It holds a centre or a width that has more digits than a double. It may be secret, so `Debug`
/// does not show it.
#[derive(Clone, Copy, Default)]
pub struct Fixed {
    pub(super) whole: i64,
    /// The low and the high limb.
    pub(super) fraction: [u64; 2],
}

impl Fixed {
    /// `whole` + `fraction`/2^128. So −¼ is `Fixed::new(-1, 3 << 126)`.
    pub const fn new(whole: i64, fraction: u128) -> Self {
        let fraction = [fraction as u64, (fraction >> 64) as u64];
        Self { whole, fraction }
    }

    /// A double from 1 to 2^41, exactly.
    #[inline(always)]
    pub(super) fn of_width(sigma: f64) -> Self {
        // All its bits are in the first two digits, and the second has only two.
        let (whole, [first, second, _]) = sigma.digits();
        let fraction = (first << 2).wrapping_add(second >> (DIGIT_BITS[1] - 2));
        Self {
            whole: whole.wrapping_add(fraction >> 52),
            fraction: [0, (fraction as u64) << 12],
        }
    }
}

impl core::fmt::Debug for Fixed {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Fixed(..)")
    }
}

impl zeroize::DefaultIsZeroes for Fixed {}

/// A kind of centre.
pub trait Argument: zeroize::DefaultIsZeroes {
    /// A word whose top bit is set unless this is finite and below 2^62 in magnitude.
    fn bad_center(self) -> u64;

    /// An integer and signed digits of [`DIGIT_BITS`]. With the first digit alone, or with all
    /// three, their sum is a nearest number that has so many bits.
    fn digits(self) -> (i64, [i64; 3]);
}

/// The n for which n/2^`BITS` is nearest to `x`, and the exact remainder, for |n| < 2^51.
#[inline(always)]
pub(super) fn digit<const BITS: u32>(x: f64) -> (i64, f64) {
    // Doubles near this are exactly the multiples of 2^−BITS.
    let shifter = const { f64::from_bits(((1023 + 52 - BITS) as u64) << 52 | 1 << 51) };
    let shifted = x + shifter;
    let digit = shifted.to_bits().wrapping_sub(shifter.to_bits());
    (digit as i64, x - (shifted - shifter))
}

/// An integer and a first digit with the sum that [`Argument::digits`] gives. Integers take more
/// steps than doubles do, but finish sooner.
#[inline(always)]
pub(super) fn first_digit(center: f64) -> (i64, i64) {
    let mask = |x: u64| ct::mask(x >> 63);
    let bits = center.to_bits();
    // The magnitude is a fraction of one limb, times 2^power.
    let power = (bits << 1 >> 53).wrapping_sub(1022);
    let fraction = (bits << 11 | 1 << 63) & !mask(power.wrapping_add(64));
    let (low, high) = (fraction << (power & 63), fraction >> 1 >> (!power & 63));
    let small = mask(power);
    let (whole, fraction, beyond) = (high & !small, ct::select(small, high, low), low & small);
    // A tie goes to even.
    let up = (fraction >> 14 | (beyond | beyond.wrapping_neg()) >> 63) & 1;
    let first = (fraction >> 14).wrapping_add(((fraction & 0x3fff) + 0x1fff + up) >> 14);
    let sign = mask(bits);
    let signed = |x: u64| (x ^ sign).wrapping_sub(sign) as i64;
    (signed(whole), signed(first))
}

impl Argument for f64 {
    #[inline(always)]
    fn bad_center(self) -> u64 {
        bad_center(self)
    }

    #[inline(always)]
    fn digits(self) -> (i64, [i64; 3]) {
        // Zero and the subnormals become normal numbers near 2^−767, which have the same digits.
        let tiny = self.abs().to_bits().wrapping_sub(1 << 52) >> 63;
        let x = f64::from_bits(self.to_bits() | tiny << 60);
        // Doubles near these are the multiples of 2^32, and the integers.
        const SHIFTERS: [f64; 2] = [(3u128 << 83) as f64, (3u64 << 51) as f64];
        let high = x + SHIFTERS[0];
        let rebased = (SHIFTERS[0] + SHIFTERS[1]) - high;
        let low = x + rebased;
        let whole =
            (high.to_bits() << 32).wrapping_add(low.to_bits().wrapping_sub(SHIFTERS[1].to_bits()));
        let (first, rest) = digit::<50>(x - (low - rebased));
        let (second, rest) = digit::<89>(rest);
        let third = digit::<128>(rest).0;
        (whole as i64, [first, second, third])
    }
}

impl Argument for Fixed {
    #[inline(always)]
    fn bad_center(self) -> u64 {
        // The top two bits of the integer agree. −2^62 itself passes, and does no harm.
        (self.whole ^ self.whole << 1) as u64
    }

    #[inline(always)]
    fn digits(self) -> (i64, [i64; 3]) {
        let [low, high] = self.fraction;
        let first = ((high >> 13).wrapping_add(1) >> 1) as i64;
        let second = (high << 50 | low >> 14) as i64 >> 25;
        (self.whole, [first, second, (low << 25 >> 25) as i64])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_round_a_centre_as_doubles_do() {
        let sum = |whole: i64, first: i64| (i128::from(whole) << 50) + i128::from(first);
        for exponent in 0..1085 {
            // Two bits anywhere make every kind of tie and near tie.
            let pairs = (0..53 * 53).map(|n| (1 << (n / 53) | 1 << (n % 53)) % (1 << 52));
            for mantissa in pairs.chain([(1 << 52) - 1]) {
                let x = f64::from_bits(exponent << 52 | mantissa);
                for x in [x, -x] {
                    let ((whole, first), (other, digits)) = (first_digit(x), x.digits());
                    assert_eq!(sum(whole, first), sum(other, digits[0]), "{x:e}");
                }
            }
        }
    }
}
