//! Where a law lies among the cells, and its density there, as intervals.

use std::ops::RangeInclusive;

use isogauss_core::spline::{MIDDLE, STEP_BITS, TERM_BITS};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::exact::{Bell, Real};

/// s² is from this to four times this. So the peak density is below 1/8, 31 ranks reach 4.6σ, and
/// the cells reach the 18.8σ that 256 bits need.
pub const LEAST_VARIANCE: u32 = 11;
/// Enclosures of a density are whole numbers of 2^−this.
pub const FIXED_BITS: u32 = 63;

/// The law, measured in cells of k = 2^`bits` integers.
#[derive(Debug)]
pub struct Cells {
    /// b.
    pub bits: u32,
    /// A sample's offset from the origin is its value less this.
    pub offset: i128,
    /// What is added to the step of u, where a cell has fewer integers than steps.
    pub phase: u32,
    /// s² = σ²/k².
    pub variance: Real,
    /// The value of the law's centre, over k.
    pub center: Real,
    /// The density at the centre.
    pub peak: Real,
}

impl Cells {
    /// The bits of a cell, unless the law is too narrow for cells of two.
    pub fn bits(bell: &Bell) -> Option<u32> {
        let squares = bell.variance().floor() / LEAST_VARIANCE;
        (squares.bits() > 2).then(|| (squares.bits() as u32 - 1) / 2)
    }

    /// The cells of 2^`bits`, placed so that the spline's middle is nearest to the law's centre.
    pub fn new(bell: &Bell, bits: u32) -> Self {
        // In steps, x has the mean 1024·MIDDLE − 512. The step of u and the terms add their means.
        // The middle of that step is half a step further on. All this is doubled, to keep it whole.
        let twice_mean = |bits: u32| (1u32 << STEP_BITS) - (1 << (STEP_BITS - bits));
        let terms: u32 = TERM_BITS.into_iter().map(twice_mean).sum();
        let twice_middle =
            ((2 * MIDDLE as u32 - 1) << STEP_BITS) + twice_mean(STEP_BITS) + terms + 1;
        // Now in steps or in integers, whichever are finer.
        let finer = STEP_BITS.saturating_sub(bits);
        let middle = Real::from(twice_middle) << (i64::from(bits.saturating_sub(STEP_BITS)) - 1);
        let start = (middle - (bell.shift().clone() << finer.into())).floor();
        let (offset, phase) = start.div_mod_floor(&(BigInt::from(1) << finer));

        let at_origin = bell.ascending(0).next().expect("the law has no end");
        let rise = (bell.shift().abs().pow(2) / bell.variance()) >> 1;
        Self {
            bits,
            center: (Real::from(offset.clone()) + bell.shift()) >> bits.into(),
            offset: offset.to_i128().expect("a value has at most 126 bits"),
            phase: phase.to_u32().expect("a phase is below 2^9"),
            variance: bell.variance().clone() >> (2 * i64::from(bits)),
            peak: (at_origin * rise.exp()) << bits.into(),
        }
    }

    /// The variance of x that gives the spline the law's own. The step of u adds as much as the
    /// longest term.
    pub fn coarse_variance(&self) -> Real {
        let term = |bits: u32| (Real::from(1) - Real::pow2(-2 * i64::from(bits))) / Real::from(12);
        &self.variance - term(STEP_BITS) - TERM_BITS.into_iter().map(term).sum::<Real>()
    }

    /// The least and the greatest offset in these cells.
    pub fn offsets(&self, cells: &RangeInclusive<usize>) -> (i128, i128) {
        let start = |cell: usize| ((cell as i128) << self.bits) - self.offset;
        (start(*cells.start()), start(cells.end() + 1) - 1)
    }

    /// A lower and an upper bound on the density at n/2^`bits` cells, for each n of `points`. They
    /// lie on both sides of the centre.
    ///
    /// This is Saarinen's recurrence outwards from the centre, with each product rounded down for
    /// the lower bound and up for the upper. Its start is in intervals.
    pub fn enclose(&self, bits: u32, points: RangeInclusive<usize>) -> Vec<[u64; 2]> {
        let fixed = |value: Real| {
            let value = value << FIXED_BITS.into();
            [value.floor(), value.ceil()]
                .map(|end| end.to_u64().expect("no factor is much above 1"))
        };
        let product = |a: [u64; 2], b: [u64; 2]| {
            let [low, high] = [0, 1].map(|end| u128::from(a[end]) * u128::from(b[end]));
            [low >> FIXED_BITS, high.div_ceil(1 << FIXED_BITS)].map(|end| end as u64)
        };
        // −1/2s², for distances in points.
        let rate = -(self.variance.recip() >> (2 * i64::from(bits) + 1));
        let shrink = fixed((rate.clone() << 1).exp());
        let outwards = |distance: Real, count: usize| {
            let mut density = fixed((distance.abs().pow(2) * &rate).exp() * &self.peak);
            let mut ratio = fixed((((distance << 1) + Real::from(1)) * &rate).exp());
            (0..count).map(move |_| {
                let here = density;
                (density, ratio) = (product(density, ratio), product(ratio, shrink));
                here
            })
        };
        let center = self.center.clone() << bits.into();
        let last_below = center
            .floor()
            .to_usize()
            .expect("the centre is among the cells");
        let below = &center - Real::from(last_below);
        let mut all = Vec::from_iter(outwards(below.clone(), last_below + 1 - points.start()));
        all.reverse();
        all.extend(outwards(Real::from(1) - below, points.end() - last_below));
        all
    }
}
