//! The Gaussian's density at a secret point: exactly, and as a quick estimate.
//!
//! A *point* is a value over 256·k, so a fraction whose top byte is the cell. With D its distance
//! from the centre, and s = σ/k, the density is `peak`·exp(−t) for t = 2^15·D²/s².

use crate::ct;
use crate::exp::{self, halvings, inverse_factorials};
use crate::lane::from_fn;
use crate::limbs::{multiply_add, product, scale, subtract, subtract_limb};

/// [`Curve::at`] is within 2^this ulps of the density.
///
/// The exponential is within 2^46 ulps, and the peak is below 1/8. The exponent is within
/// 8·(4·N + 3) < 2^8 ulps, which the squarings multiply by at most 2^17. That and the last product
/// add far less than the 2^43 that is left.
pub const MARGIN_BITS: u32 = 44;

/// [`Curve::estimate`] is within this many 2^−64 of the density, with 1,000 to spare.
///
/// In those units, D is within 2, D² within 3, and the exponent within 16·4.25 = 68. The series
/// adds 16 by rounding, and 8 squarings make that 2^8·(68 + 16 + 1). Cutting the series adds 45
/// (see [`exp`]). The peak is below 1/8, so the whole is below 2,730.
pub const ESTIMATE_MARGIN: u64 = 1 << 12;

/// The squarings of the estimate, and the degree of its series.
const ESTIMATE: (u32, usize) = (8, 7);

/// Three fractions of N limbs, each rounded down.
#[derive(Clone, Copy, Debug)]
pub struct Curve<'a> {
    /// The law's centre, as a point.
    pub center: &'a [u64],
    /// 2^(12 − h)/s², where h is [`halvings`]. It is below 3/4.
    pub rate: &'a [u64],
    /// The density at the centre. It is below 1/8.
    pub peak: &'a [u64],
}

impl Curve<'_> {
    /// N, from 2 to [`exp::MAX_LIMBS`].
    pub const fn limbs(&self) -> usize {
        self.center.len()
    }

    /// The density at each of K points, as fractions. A point is its low and its high limb, and is
    /// at most 22σ from the centre.
    #[inline(always)]
    pub fn at<const N: usize, const K: usize>(&self, points: [[u64; 2]; K]) -> [[u64; N]; K] {
        let mut distances = [[0; N]; K];
        for (distance, point) in distances.iter_mut().zip(points) {
            *distance = self.distance(point).0;
        }
        self.beyond(distances)
    }

    /// How far a point is from the centre, and the mask of its being below.
    #[inline(always)]
    pub(super) fn distance<const N: usize>(&self, point: [u64; 2]) -> ([u64; N], u64) {
        let mut distance = [0; N];
        distance[N - 2..].copy_from_slice(&point);
        let (mut distance, below) = subtract(distance, &fraction(self.center));
        // The complement is one ulp short of the negative.
        let flip = ct::mask(below);
        distance.iter_mut().for_each(|limb| *limb ^= flip);
        (distance, flip)
    }

    /// The density at each of K distances from the centre.
    #[inline(always)]
    pub(super) fn beyond<const N: usize, const K: usize>(
        &self,
        mut distances: [[u64; N]; K],
    ) -> [[u64; N]; K] {
        let (rate, peak) = (fraction(self.rate), fraction(self.peak));
        for distance in &mut distances {
            *distance = scale(product(&product(distance, distance), &rate), 8, 0).0;
        }
        let mut densities = exp::exp_minus_each(&distances);
        for density in &mut densities {
            *density = product(density, &peak);
        }
        densities
    }

    /// The high limb of [`Self::at`], roughly, from the high limbs of the points. The products of
    /// one point wait for each other, so K points take turns.
    #[inline(always)]
    pub fn estimate<const K: usize>(&self, points: &[u64; K]) -> [u64; K] {
        self.estimate_beyond(from_fn(|i| self.rough_distance(points[i]).0))
    }

    /// [`Self::distance`] in the high limb.
    #[inline(always)]
    pub(super) fn rough_distance(&self, point: u64) -> (u64, u64) {
        let (distance, below) = subtract_limb(point, self.center[self.limbs() - 1], 0);
        let flip = ct::mask(below);
        (distance ^ flip, flip)
    }

    /// [`Self::beyond`] in the high limb.
    #[inline(always)]
    pub(super) fn estimate_beyond<const K: usize>(&self, mut distances: [u64; K]) -> [u64; K] {
        let top = self.limbs() - 1;
        // 8/s², which makes the exponent t/2^8 = 16·D²·rate.
        let shift = halvings(self.limbs()) - 9;
        let rate = self.rate[top] << shift | self.rate[top - 1] >> 1 >> (63 - shift);
        for distance in &mut distances {
            *distance = high(high(*distance, *distance), rate) << 4;
        }
        let mut values = estimate_minus(distances);
        for density in &mut values {
            *density = high(*density, self.peak[top]);
        }
        values
    }
}

#[inline(always)]
fn fraction<const N: usize>(limbs: &[u64]) -> [u64; N] {
    *limbs.first_chunk().expect("the curve has N limbs")
}

/// The product of two fractions of one limb.
#[inline(always)]
pub(super) fn high(a: u64, b: u64) -> u64 {
    multiply_add(a, b, 0, 0).1
}

/// exp(−t) for each of K fractions t/2^8, in one limb.
#[inline(always)]
pub(super) fn estimate_minus<const K: usize>(ys: [u64; K]) -> [u64; K] {
    let coefficient = |j: usize| const { inverse_factorials::<1>() }[j - 2][0];
    let mut values: [u64; K] = from_fn(|_| coefficient(ESTIMATE.1));
    for j in (2..ESTIMATE.1).rev() {
        for (sum, &y) in values.iter_mut().zip(&ys) {
            *sum = coefficient(j).wrapping_sub(high(y, *sum));
        }
    }
    for (value, &y) in values.iter_mut().zip(&ys) {
        *value = !y.wrapping_sub(high(high(y, y), *value));
    }
    for _ in 0..ESTIMATE.0 {
        for power in &mut values {
            *power = high(*power, *power);
        }
    }
    values
}
