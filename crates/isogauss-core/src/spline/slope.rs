//! The density of the per-call method's shift at a secret point: exactly, and as a quick estimate.
//!
//! With ρ the normal density of variance v, the shift has the density F(t) = Σ (t + i)·ρ(t + i)/v,
//! summed over i ≥ 0. Here t is the distance from the *splice* at ¼, plus a *lead* of ¼ below it or
//! ¾ above. One unit of t is 2^e cells, so t is the fraction D = t·2^(e − 8).
//!
//! As ρ(t + i) = ρ(t)·r^i·exp(−i²/2v) for r = exp(−t/v), the sum is a polynomial A in r, and
//!
//! ```text
//! density = 2^10·bell(D)·(D·A(r) + 2^(e − 8)·r·A′(r)).
//! ```

use super::curve::{Curve, estimate_minus, high};
use crate::ct;
use crate::exp::exp_minus_each;
use crate::lane::from_fn;
use crate::limbs::{add, product, scale};

type Fraction = [u64; Slope::LIMBS];
const TOP: usize = Slope::LIMBS - 1;

/// Fractions, each rounded down.
#[derive(Clone, Copy, Debug)]
pub struct Slope<'a> {
    /// Its centre is the splice, a multiple of 2^−64. Its s² is v·4^e.
    pub bell: Curve<'a>,
    /// The leads below and above. They also move a point to the middle of its value.
    pub leads: [Fraction; 2],
    /// The bell's rate times 2^(e − 4).
    pub decay: Fraction,
    /// e.
    pub unit_bits: u32,
    /// The coefficients of A, which are exp(−i²/2v)/16.
    pub terms: &'a [Fraction],
    /// How many of them the estimate takes.
    pub rough_terms: usize,
}

impl Slope<'_> {
    /// The limbs of a fraction.
    pub const LIMBS: usize = 3;
    /// The factor in front is 2^this, which keeps the bell's peak below 1/8.
    pub const GAIN_BITS: u32 = 10;
    /// [`Self::at`] must be within 2^this ulps of the density. Set-up proves that it is.
    pub const MARGIN_BITS: u32 = 50;
    /// [`Self::estimate`] must be within this many 2^−64, with 1,000 to spare. Set-up proves it too.
    pub const ESTIMATE_MARGIN: u64 = 1 << 18;

    /// As [`Curve::at`].
    #[inline(always)]
    pub fn at<const K: usize>(&self, points: [[u64; 2]; K]) -> [Fraction; K] {
        let distances: [Fraction; K] = from_fn(|k| {
            let (distance, below) = self.bell.distance(points[k]);
            let lead = from_fn(|i| ct::select(below, self.leads[0][i], self.leads[1][i]));
            add(distance, &lead)
        });
        let bells = self.bell.beyond(distances);
        let ratios: [Fraction; K] =
            exp_minus_each(&from_fn(|k| product(&distances[k], &self.decay)));
        // Horner's rule, for A and its derivative.
        let (mut sums, mut slopes) = ([[0; Slope::LIMBS]; K], [[0; Slope::LIMBS]; K]);
        for term in self.terms.iter().rev() {
            for k in 0..K {
                slopes[k] = add(product(&slopes[k], &ratios[k]), &sums[k]);
                sums[k] = add(product(&sums[k], &ratios[k]), term);
            }
        }
        let unit = [0, 0, 1 << (56 + self.unit_bits)];
        from_fn(|k| {
            let second = product(&product(&slopes[k], &ratios[k]), &unit);
            let sum = add(product(&distances[k], &sums[k]), &second);
            scale(product(&bells[k], &sum), 1 << Self::GAIN_BITS, 0).0
        })
    }

    /// As [`Curve::estimate`].
    #[inline(always)]
    pub fn estimate<const K: usize>(&self, points: &[u64; K]) -> [u64; K] {
        let distances: [u64; K] = from_fn(|k| {
            let (distance, below) = self.bell.rough_distance(points[k]);
            distance.wrapping_add(ct::select(below, self.leads[0][TOP], self.leads[1][TOP]))
        });
        let bells = self.bell.estimate_beyond(distances);
        // The estimate squares four times fewer.
        let ratios: [u64; K] =
            estimate_minus(from_fn(|k| high(distances[k], self.decay[TOP] << 4)));
        let (mut sums, mut slopes) = ([0; K], [0; K]);
        for term in self.terms[..self.rough_terms].iter().rev() {
            for k in 0..K {
                slopes[k] = high(slopes[k], ratios[k]).wrapping_add(sums[k]);
                sums[k] = high(sums[k], ratios[k]).wrapping_add(term[TOP]);
            }
        }
        from_fn(|k| {
            let second = high(slopes[k], ratios[k]) >> (8 - self.unit_bits);
            high(bells[k], high(distances[k], sums[k]).wrapping_add(second)) << Self::GAIN_BITS
        })
    }
}
