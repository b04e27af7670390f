//! The transcendental functions, with proven remainders.

use once_cell::race::OnceBox;

use super::real::{PRECISION, Real};

/// Σ sign^j / ((2j + 1)·n^(2j+1)): the inverse tangent of 1/n, circular or hyperbolic.
fn inverse_tangent(n: u32, sign: i32) -> Real {
    let ratio = Real::ratio(sign, n * n);
    let (mut power, mut total) = (Real::ratio(1, n), Real::from(0));
    for odd in (1..).step_by(2) {
        if power.top() < -PRECISION {
            break;
        }
        total = total + &power / Real::from(odd);
        power = power * &ratio;
    }
    // The terms left are below a third of `power`, and shrink ninefold or more.
    total.give_or_take(&power)
}

impl Real {
    /// π, by Machin's formula.
    pub fn pi() -> &'static Self {
        static PI: OnceBox<Real> = OnceBox::new();
        PI.get_or_init(|| Box::new((inverse_tangent(5, -1) << 4) - (inverse_tangent(239, -1) << 2)))
    }

    /// The natural logarithm of 2.
    pub fn ln2() -> &'static Self {
        static LN2: OnceBox<Real> = OnceBox::new();
        LN2.get_or_init(|| Box::new(inverse_tangent(3, 1) << 1))
    }

    /// e^self. Anything below e^(−2^32) is known only to lie between 0 and 2^(−2^32).
    ///
    /// # Panics
    ///
    /// If the argument may exceed 2^33.
    pub fn exp(&self) -> Self {
        /// The series runs on an argument below 2^−this.
        const REDUCTION: i64 = 16;
        /// 1/j!. The first term left out is below 2^(−16·27)/27! < 2^−525.
        static COEFFICIENTS: OnceBox<Vec<Real>> = OnceBox::new();
        let coefficients = COEFFICIENTS.get_or_init(|| {
            let inverse_factorial = |j: u128| Real::ratio(1, (1..=j).product::<u128>());
            Box::new((0..27).map(inverse_factorial).collect())
        });

        if self.surely_at_most(&-Self::pow2(32)) {
            let half = Self::pow2(-(1 << 32) - 1);
            return half.give_or_take(&half);
        }
        assert!(self.top() <= 34, "the exponential overflows");
        let squarings = (self.top() + REDUCTION).max(0);
        let x = self.clone() >> squarings;
        let series = coefficients
            .iter()
            .rev()
            .fold(Self::from(0), |sum, c| sum * &x + c);
        (0..squarings).fold(series.give_or_take(&Self::pow2(-524)), |value, _| {
            &value * &value
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn close(a: &Real, b: &Real) -> bool {
        (a - b).abs().surely_at_most(&(b.abs() >> 440))
    }

    #[test]
    fn constants_have_their_known_digits() {
        assert_eq!(
            Real::pi().to_decimal(40),
            "3.1415926535897932384626433832795028841972"
        );
        assert_eq!(
            Real::from(1).exp().to_decimal(30),
            "2.718281828459045235360287471353"
        );
    }

    #[test]
    fn exp_inverts_ln2_to_nearly_full_precision() {
        for power in [-3_000_000_000i64, -7000, -1, 0, 1, 120] {
            assert!(
                close(&(Real::ln2() * Real::from(power)).exp(), &Real::pow2(power)),
                "{power}"
            );
        }
        assert!((-Real::pow2(240)).exp().log2_ceil() < -4e9);
    }
}
