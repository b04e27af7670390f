//! How far binary64 can move a trial's verdict. Each function follows the kernel operation by
//! operation, in intervals and with the kernel's own constants, and drops no term of any order.
//!
//! Write t = (z − r)²/2σ², l = ln(σ/σmin), y = (k·x)²/2σmax² ≤ t and e = −ln U. An exact trial is
//! accepted if t + l < y + e.

use std::f64::consts::LN_2;
use std::ops::Add;

use isogauss_core::per_call::{LOG_BIAS, LOG_SERIES, log_factor};
use once_cell::race::OnceBox;

use crate::exact::Real;

/// One rounding to nearest moves a number by at most 2^−this of itself.
const BITS: i64 = 53;

/// A bound on |ρ − 1| and on |ln ρ|, where ρ is a product of `count` roundings or their inverses.
fn roundings(count: u32) -> Real {
    let one = Real::from(1);
    (&one - Real::pow2(-BITS)).pow(count).recip() - one
}

/// A bound on |ln(1 + x)|, for |x| < 1.
fn log_size(x: &Real) -> Real {
    x.abs() / (Real::from(1) - x.abs())
}

/// A computed number: bounds on the size of the exact one, and on its distance from that.
struct Computed {
    size: Real,
    error: Real,
}

impl Computed {
    fn rounded(size: Real, error: Real) -> Self {
        let error = ((&size + &error) >> BITS) + error;
        Self { size, error }
    }

    fn plus(&self, other: &Self) -> Self {
        Self::rounded(&self.size + &other.size, &self.error + &other.error)
    }

    fn times(&self, other: &Self) -> Self {
        let error = &self.size * &other.error + &self.error * (&other.size + &other.error);
        Self::rounded(&self.size * &other.size, error)
    }
}

/// The error of `ln_1p` for |f| ≤ `reach`.
fn series_error(reach: &Real) -> Real {
    let f = Computed {
        size: reach.clone(),
        error: Real::from(0),
    };
    let coefficient = |i: usize| {
        let exact = Real::ratio(if i.is_multiple_of(2) { 1 } else { -1 }, i + 1);
        Computed {
            error: (Real::from_f64(LOG_SERIES[i]) - &exact).abs(),
            size: exact.abs(),
        }
    };
    let f2 = f.times(&f);
    let f4 = f2.times(&f2);
    let pair = |i| coefficient(i).plus(&coefficient(i + 1).times(&f));
    let four = |i| pair(i).plus(&pair(i + 2).times(&f2));
    let eight = |i| four(i).plus(&four(i + 4).times(&f4));
    let series = eight(0).plus(&eight(8).times(&f4.times(&f4)));
    let terms = LOG_SERIES.len() as u32;
    let remainder = reach.pow(terms) * log_size(reach) / Real::from(terms + 1);
    f.times(&series).error + remainder
}

/// The kernel takes ln x as a multiple of (ln 2)/4 and a rest.
struct Logarithm {
    /// The relative error of the multiple.
    multiple: Real,
    /// The rest, over all four steps of the reduction.
    rest: Computed,
}

impl Logarithm {
    fn new() -> Self {
        let (one, root) = (Real::from(1), Real::from(2).sqrt().sqrt());
        let (mut reach, mut factor_error) = (Real::from(0), Real::from(0));
        for step in 0..4 {
            let factor = Real::from_f64(log_factor(step));
            factor_error = factor_error.max(&log_size(&(&factor * root.pow(step as u32) - &one)));
            for end in [step, step + 1] {
                let mantissa = f64::from_bits(1f64.to_bits() + (end << 50) - LOG_BIAS);
                let product = Real::from_f64(mantissa) * &factor;
                reach = reach.max(&((&product - &one).abs() + (product >> BITS)));
            }
        }
        // The product is between ½ and 2, so taking 1 from it is exact.
        assert!(reach.surely_at_most(&Real::pow2(-1)));
        let reduction = factor_error + roundings(1);
        let constant_error = (Real::from_f64(LN_2) / Real::ln2() - &one).abs();
        Self {
            multiple: Computed::rounded(one, constant_error).error,
            rest: Computed {
                size: log_size(&reach) + &reduction,
                error: series_error(&reach) + reduction,
            },
        }
    }
}

/// A bound that is linear in 1, t, l, y and e.
#[derive(Clone)]
struct Linear([Real; 5]);

const ONE: usize = 0;
const T: usize = 1;
const L: usize = 2;
const Y: usize = 3;
const E: usize = 4;

impl Linear {
    fn of(variable: usize) -> Self {
        Self(std::array::from_fn(|i| Real::from(u8::from(i == variable))))
    }

    fn constant(value: &Real) -> Self {
        Self::of(ONE).times(value)
    }

    fn times(&self, factor: &Real) -> Self {
        Self(self.0.each_ref().map(|x| x * factor))
    }

    /// This error after `count` more roundings, in a number whose exact value is at most `size`.
    fn rounded(self, count: u32, size: Self) -> Self {
        (size + self.clone()).times(&roundings(count)) + self
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| &self.0[i] + &other.0[i]))
    }
}

/// A trial's verdict is the exact one unless e is within `constant` + `per_l`·l + `per_t`·t of its
/// threshold.
#[derive(Debug)]
pub struct Rounding {
    pub constant: Real,
    pub per_l: Real,
    pub per_t: Real,
}

impl Rounding {
    /// The bound, for any width of 1 or more.
    pub fn get() -> &'static Self {
        static BOUND: OnceBox<Rounding> = OnceBox::new();
        BOUND.get_or_init(|| Box::new(Self::new()))
    }

    fn new() -> Self {
        let Logarithm { multiple, rest } = Logarithm::new();
        let [t, l, y, e] = [T, L, Y, E].map(Linear::of);
        // For a logarithm whose argument was rounded `count` times: the size of the exact multiple,
        // the error of the computed one, and the error of the rest.
        let logarithm = |size: &Linear, count| {
            let whole = size.clone() + Linear::constant(&(&rest.size + roundings(count)));
            let error = whole.times(&multiple);
            let rest = Linear::constant(&(&rest.error + roundings(count)));
            (whole, error, rest)
        };

        // U is rounded once. The rate is rounded twice, and its product with x² once.
        let (whole, whole_error, rest_error) = logarithm(&e, 1);
        let first = (y.times(&roundings(3)) + whole_error).rounded(1, y.clone() + whole);
        let budget = (first + rest_error).rounded(1, y + e);

        // σ/σmin is rounded twice.
        let (_, whole_error, rest_error) = logarithm(&l, 2);
        let penalty = (whole_error + rest_error).rounded(1, l);

        // The split moves r by at most 2^−53, and as much again is left for a caller's own rounding.
        // That moves t by at most this times |z − r|/σ² ≤ ½ + t, plus its square, which also covers an
        // underflow.
        let slip = Real::pow2(1 - BITS);
        let center = t.times(&slip) + Linear::constant(&(slip.pow(2) + (slip >> 1)));
        // The test rounds z − r, which counts twice, its square, σ², the budget less the penalty, and
        // the product of the last two. The sign of the last difference is exact.
        let test = center.rounded(6, t);

        // At the threshold e = t + l − y, and a step of s away from it adds at most s times e's share.
        let Linear(total) = budget + penalty + test;
        let stretch = (Real::from(1) - &total[E]).recip();
        Self {
            constant: &total[ONE] * &stretch,
            per_l: (&total[L] + &total[E]) * &stretch,
            per_t: (&total[T] + total[E].max(&total[Y])) * stretch,
        }
    }
}
