//! Real numbers as intervals with outward rounding.

use std::ops::{Add, Div, Mul, Neg, Shl, Shr, Sub};

use isogauss_core::arch::floats::with_defaults;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// Bits kept in each end. The finest table has about 300, a recurrence over 2^20 entries loses 40,
/// and `exp` up to 50; the rest makes the floor of a lower end equal the true floor.
pub(super) const PRECISION: i64 = 512;

/// A real number known to lie in [lo, hi]·2^exponent. Every operation keeps that true.
#[derive(Clone, Debug)]
pub struct Real {
    lo: BigInt,
    hi: BigInt,
    exponent: i64,
}

/// ⌊n·2^shift⌋.
fn floor_shift(n: &BigInt, shift: i64) -> BigInt {
    if shift >= 0 { n << shift } else { n >> -shift }
}

/// ⌈n·2^shift⌉.
fn ceil_shift(n: &BigInt, shift: i64) -> BigInt {
    let inexact = n
        .trailing_zeros()
        .is_some_and(|zeros| (zeros as i64) < -shift);
    floor_shift(n, shift) + u8::from(inexact)
}

/// 2^`exponent` as a double, built from its biased exponent so that no maths library takes part.
pub fn pow2_f64(exponent: i64) -> f64 {
    debug_assert!((-1022..=1023).contains(&exponent));
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Real {
    fn new(lo: BigInt, hi: BigInt, exponent: i64) -> Self {
        let excess = lo.bits().max(hi.bits()) as i64 - PRECISION;
        if excess <= 0 {
            return Self { lo, hi, exponent };
        }
        Self {
            lo: lo >> excess,
            hi: ceil_shift(&hi, -excess),
            exponent: exponent + excess,
        }
    }

    /// An integer.
    pub fn from(n: impl Into<BigInt>) -> Self {
        let n = n.into();
        Self::new(n.clone(), n, 0)
    }

    /// The exact value of a finite double.
    pub fn from_f64(x: f64) -> Self {
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(x);
        Self::from(i128::from(mantissa) * i128::from(sign)) << exponent.into()
    }

    /// `numerator / denominator`.
    pub fn ratio(numerator: impl Into<BigInt>, denominator: impl Into<BigInt>) -> Self {
        Self::from(numerator) / Self::from(denominator)
    }

    /// 2^exponent.
    pub fn pow2(exponent: i64) -> Self {
        Self::from(1) << exponent
    }

    /// The magnitude is below 2^this. It is very negative for zero.
    pub(super) fn top(&self) -> i64 {
        match self.lo.bits().max(self.hi.bits()) {
            0 => i64::MIN / 4,
            bits => bits as i64 + self.exponent,
        }
    }

    /// Both ends in units of 2^exponent.
    fn ends(&self, exponent: i64) -> (BigInt, BigInt) {
        let shift = self.exponent - exponent;
        (floor_shift(&self.lo, shift), ceil_shift(&self.hi, shift))
    }

    /// The finest scale worth keeping when `self` meets `other`.
    fn common_exponent(&self, other: &Self) -> i64 {
        self.exponent
            .min(other.exponent)
            .max(self.top().max(other.top()) - PRECISION - 2)
    }

    /// Every value that lies within `radius` of this one.
    pub fn give_or_take(&self, radius: &Self) -> Self {
        let reach = radius.abs().hi;
        self + Self::new(-&reach, reach, radius.exponent)
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        let lo = self.lo.clone().max(-&self.hi).max(BigInt::ZERO);
        Self::new(lo, self.lo.abs().max(self.hi.abs()), self.exponent)
    }

    /// The greater of the two.
    pub fn max(&self, other: &Self) -> Self {
        if other.surely_at_most(self) {
            return self.clone();
        }
        if self.surely_at_most(other) {
            return other.clone();
        }
        let exponent = self.common_exponent(other);
        let (a, b) = (self.ends(exponent), other.ends(exponent));
        Self::new(a.0.max(b.0), a.1.max(b.1), exponent)
    }

    /// The lesser of the two.
    pub fn min(&self, other: &Self) -> Self {
        -(-self).max(&-other)
    }

    /// Whether every value of `self` is at most every value of `other`.
    pub fn surely_at_most(&self, other: &Self) -> bool {
        !(self - other).hi.is_positive()
    }

    /// The floor of the lower end.
    pub fn floor(&self) -> BigInt {
        floor_shift(&self.lo, self.exponent)
    }

    /// The ceiling of the upper end.
    pub fn ceil(&self) -> BigInt {
        ceil_shift(&self.hi, self.exponent)
    }

    /// [`Self::floor`] of a value that cannot be negative.
    pub fn floor_unsigned(&self) -> BigUint {
        self.floor().to_biguint().unwrap_or_default()
    }

    /// `1 / self`.
    ///
    /// # Panics
    ///
    /// If the interval holds zero.
    pub fn recip(&self) -> Self {
        assert!(
            self.lo.is_positive() || self.hi.is_negative(),
            "division by zero"
        );
        let shift = self.hi.bits() as i64 + PRECISION;
        let one = BigInt::from(1) << shift;
        Self::new(
            one.div_floor(&self.hi),
            one.div_ceil(&self.lo),
            -shift - self.exponent,
        )
    }

    /// The square root of a value that cannot be negative.
    pub fn sqrt(&self) -> Self {
        let exponent = self.top().max(self.exponent).div_euclid(2) - PRECISION;
        let (lo, hi) = self.ends(2 * exponent);
        // An integer's root starts from a guess in doubles, which a host's traps would catch.
        with_defaults(|| Self::new(lo.max(BigInt::ZERO).sqrt(), hi.sqrt() + 1, exponent))
    }

    /// `self` to a whole power.
    pub fn pow(&self, power: u32) -> Self {
        let mut value = Self::from(1);
        for bit in (0..u32::BITS - power.leading_zeros()).rev() {
            value = &value * &value;
            if power >> bit & 1 == 1 {
                value = value * self;
            }
        }
        value
    }

    /// The middle of the interval, rounded to a double. It is the same on every platform.
    pub fn to_f64(&self) -> f64 {
        with_defaults(|| {
            let sum = &self.lo + &self.hi;
            let excess = sum.bits() as i64 - 64;
            let leading = floor_shift(&sum, -excess).to_f64().unwrap_or_default();
            let exponent = (self.exponent + excess - 1).clamp(-2000, 2000);
            leading * pow2_f64(exponent / 2) * pow2_f64(exponent - exponent / 2)
        })
    }

    /// An upper bound on log2 of the value, to four decimal places, or −∞ if it is not positive.
    pub fn log2_ceil(&self) -> f64 {
        with_defaults(|| {
            if !self.hi.is_positive() {
                return f64::NEG_INFINITY;
            }
            // Squaring a mantissa in [1, 2] shifts one bit of its logarithm into the exponent.
            const BITS: u32 = 32;
            let mut mantissa = ceil_shift(&self.hi, 63 - self.hi.bits() as i64)
                .to_u128()
                .unwrap_or(0);
            let mut log = i128::from(self.hi.bits() as i64 - 1 + self.exponent);
            for _ in 0..BITS {
                mantissa = (mantissa * mantissa).div_ceil(1 << 62);
                let bit = mantissa >= 1 << 63;
                mantissa = if bit { mantissa.div_ceil(2) } else { mantissa };
                log = 2 * log + i128::from(bit);
            }
            // One more unit covers the bits not taken, and another the rounding to a double.
            Integer::div_ceil(&((log + 2) * 10_000), &(1 << BITS)) as f64 / 10_000.0
        })
    }

    /// The value in decimal, rounded to `places` places, without trailing zeros.
    pub fn to_decimal(&self, places: u32) -> String {
        let unit = BigInt::from(10).pow(places);
        let scaled = (self.abs() * Self::from(unit.clone()) + Self::pow2(-1)).floor();
        let (whole, fraction) = scaled.div_rem(&unit);
        let sign = if self.hi.is_negative() && !scaled.is_zero() {
            "-"
        } else {
            ""
        };
        let text = format!("{sign}{whole}.{fraction:0>width$}", width = places as usize);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }
}

impl Neg for &Real {
    type Output = Real;
    fn neg(self) -> Real {
        -self.clone()
    }
}

impl Neg for Real {
    type Output = Real;
    fn neg(self) -> Real {
        Real {
            lo: -self.hi,
            hi: -self.lo,
            exponent: self.exponent,
        }
    }
}

impl Shl<i64> for Real {
    type Output = Real;
    /// Multiplies by a power of two, exactly.
    fn shl(self, bits: i64) -> Real {
        Real {
            exponent: self.exponent.saturating_add(bits),
            ..self
        }
    }
}

impl Shr<i64> for Real {
    type Output = Real;
    /// Divides by a power of two, exactly.
    fn shr(self, bits: i64) -> Real {
        self.shl(-bits)
    }
}

fn sum(a: &Real, b: &Real) -> Real {
    let exponent = a.common_exponent(b);
    let (a, b) = (a.ends(exponent), b.ends(exponent));
    Real::new(a.0 + b.0, a.1 + b.1, exponent)
}

fn product(a: &Real, b: &Real) -> Real {
    let exponent = a.exponent + b.exponent;
    if !a.lo.is_negative() && !b.lo.is_negative() {
        return Real::new(&a.lo * &b.lo, &a.hi * &b.hi, exponent);
    }
    if a.hi.is_negative() {
        return -product(&-a, b);
    }
    if b.hi.is_negative() {
        return -product(a, &-b);
    }
    let mut corners = [&a.lo * &b.lo, &a.lo * &b.hi, &a.hi * &b.lo, &a.hi * &b.hi];
    corners.sort();
    let [lo, .., hi] = corners;
    Real::new(lo, hi, exponent)
}

/// Implements an operator for every mix of values and references.
macro_rules! operator {
    ($trait:ident, $method:ident, $function:expr) => {
        operator!($trait, $method, $function, Real, Real);
        operator!($trait, $method, $function, Real, &Real);
        operator!($trait, $method, $function, &Real, Real);
        operator!($trait, $method, $function, &Real, &Real);
    };
    ($trait:ident, $method:ident, $function:expr, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Real;
            fn $method(self, other: $right) -> Real {
                let function: fn(&Real, &Real) -> Real = $function;
                function(&self, &other)
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, |a, b| sum(a, &-b));
operator!(Mul, mul, product);
operator!(Div, div, |a, b| product(a, &b.recip()));

impl std::iter::Sum for Real {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::from(0), |total, term| total + term)
    }
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;

    use super::*;

    fn holds(real: &Real, value: &BigRational) -> bool {
        let unit = BigRational::from(BigInt::from(2)).pow(real.exponent as i32);
        let end = |n: &BigInt| BigRational::from(n.clone()) * &unit;
        end(&real.lo) <= *value && *value <= end(&real.hi)
    }

    #[test]
    fn operations_enclose_the_rational_result() {
        let huge: BigInt = BigInt::from(3).pow(500);
        let small = [(0, 1), (1, 3), (-1, 3), (22, 7), (-5, 1)];
        let mut values = small
            .map(|(n, d)| BigRational::new(n.into(), d.into()))
            .to_vec();
        values.extend([
            BigRational::new(1.into(), huge.clone()),
            BigRational::from(-huge),
        ]);
        let real = |q: &BigRational| Real::ratio(q.numer().clone(), q.denom().clone());
        for a in &values {
            assert!(holds(&real(a).abs(), &a.abs()) && holds(&real(a).pow(5), &a.pow(5)));
            assert!(holds(&real(&(a * a)).sqrt(), &a.abs()));
            for b in &values {
                let (x, y) = (real(a), real(b));
                assert!(
                    holds(&(&x + &y), &(a + b)) && holds(&(&x - &y), &(a - b)),
                    "{a}, {b}"
                );
                assert!(holds(&(&x * &y), &(a * b)), "{a}, {b}");
                assert!(
                    holds(&x.max(&y), a.max(b)) && holds(&x.min(&y), a.min(b)),
                    "{a}, {b}"
                );
                assert!(b.is_zero() || holds(&(&x / &y), &(a / b)), "{a}, {b}");
            }
        }
    }

    #[test]
    fn logarithms_round_upwards() {
        assert_eq!(Real::pow2(-128).log2_ceil(), -127.9999);
        assert_eq!(Real::from(3).log2_ceil(), 1.585); // 1.584962…
        assert_eq!(Real::ratio(1, 1000).log2_ceil(), -9.9657); // −9.965784…
        assert_eq!(Real::from(u128::MAX).log2_ceil(), 128.0001);
    }

    #[test]
    fn prints_decimals() {
        assert_eq!(Real::ratio(16, 5).to_decimal(8), "3.2");
        assert_eq!(Real::ratio(-2, 3).to_decimal(3), "-0.667");
        assert_eq!(Real::from(100).to_decimal(0), "100");
        assert_eq!(Real::ratio(16, 5).to_f64(), 3.2);
    }
}
