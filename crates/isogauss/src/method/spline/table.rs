//! A spline's tables, for the Gaussian or another density, and the bounds of their trials.

use std::ops::RangeInclusive;

use isogauss_core::exp::{halvings, limbs_for};
use isogauss_core::fold::Fold;
use isogauss_core::spline::{
    CELLS, Curve, ESCAPE, ESTIMATE_MARGIN, GROUP, MARGIN_BITS, MIDDLE, STEP_BITS, Table, UNIT_BITS,
};
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::cells::Cells;
use super::fit::{COARSE_BITS, Coarse, Fit, HEIGHT_BITS};
use crate::exact::{Bell, Real};
use crate::method::epoch::{binomial_tail, least};
use crate::method::plan::Refusal;
use crate::method::tier::Tier;

/// The cell that holds the law's centre.
const CENTRAL: usize = MIDDLE + 1;
/// However low the precision, the slots run out with a chance of at most 2^−this.
const LEAST_SLOT_BITS: u32 = 64;
/// The size of both alias tables, the weights and the heights.
pub(super) const PLANE_BYTES: usize = 5 * (ESCAPE + 1 + CELLS);

/// All that the kernel reads, with what is proved about it.
#[derive(Debug)]
pub struct SplineTable {
    /// The coarse ranks.
    pub coarse: Tier,
    /// The cells of trials.
    pub cells: Tier,
    pub(super) layout: Cells,
    pub(super) spline: Coarse,
    pub(super) height: [u32; CELLS],
    /// The cells that have a height.
    pub(super) support: RangeInclusive<usize>,
    /// A bound on the density's mass outside the support.
    pub(crate) tail: Real,
    /// A bound on the mass that trials lose inside it, by rounding their chances down.
    pub(crate) loss: Real,
    pub(crate) acceptance: Real,
    pub(crate) slot_overflow: Real,
    phase: u16,
    weights: [[u8; ESCAPE + 1]; 2],
    heights: [[u8; CELLS]; 2],
    pub(super) unit: u32,
    /// The centre, the rate and the peak.
    pub(super) curve: [Vec<u64>; 3],
    pub(super) slots: usize,
}

/// A density that a spline is fitted under.
pub(super) struct Target<'a> {
    /// A bound on its mass outside a range of offsets.
    pub tail: &'a dyn Fn(i128, i128) -> Real,
    /// The centre, the rate and the peak of the kernel's curve.
    pub curve: [Real; 3],
    pub limbs: usize,
    /// The full test's margin is 2^this ulps.
    pub margin_bits: u32,
    pub estimate_margin: u64,
    /// The slots run out with a chance of at most 2^−this.
    pub slot_bits: u32,
}

impl SplineTable {
    /// The tables of a Gaussian, with cells of 2^`bits`.
    ///
    /// The tail and the overflow may each take a quarter of the precision. With 8 more bits in the
    /// curve, the test's margin takes at most an eighth, and the rounding of V about a quarter.
    pub(crate) fn gaussian(bell: &Bell, bits: u32, precision: u32) -> Result<Self, Refusal> {
        let cells = Cells::new(bell, bits);
        let ideal = Bell::new(cells.coarse_variance(), -Real::pow2(-1), Fold::Half);
        let enclose = |bits, points| cells.enclose(bits, points);
        let fit = Fit::new(&cells, ideal.ranked(), enclose);
        let limbs = limbs_for(precision + 8);
        let rate = cells.variance.recip() << (12 - i64::from(halvings(limbs)));
        let target = Target {
            tail: &|low, high| bell.tail_outside(low, high),
            curve: [cells.center.clone() >> 8, rate, cells.peak.clone()],
            limbs,
            margin_bits: MARGIN_BITS,
            estimate_margin: ESTIMATE_MARGIN,
            slot_bits: (precision + 2).max(LEAST_SLOT_BITS),
        };
        Self::new(cells, fit, target, precision)
    }

    /// The tables of a fit, whose support leaves out at most a quarter of 2^−`precision`.
    pub(super) fn new(
        cells: Cells,
        fit: Fit,
        target: Target,
        precision: u32,
    ) -> Result<Self, Refusal> {
        let around = |reach: usize| CENTRAL - reach..=CENTRAL + reach;
        let tail = |reach| {
            let (low, high) = cells.offsets(&around(reach));
            (target.tail)(low, high)
        };
        let quarter = Real::pow2(-i64::from(precision) - 2);
        let (reach, _) = least(CELLS - 1 - CENTRAL, &quarter, tail).ok_or("has too few cells")?;
        let ranks = fit.coarse.weights.iter().rposition(|&weight| weight > 0);
        // The last rank r reaches from the cell MIDDLE − 1 − r to MIDDLE + r + 3.
        let reach = reach.max(ranks.unwrap_or(0) + 2);
        let (unit, heights) = fit.heights(around(reach));
        if unit >= 1 << 16 {
            return Err("leaves too large a remainder".to_owned());
        }

        let (ulp_bits, count) = (64 * target.limbs as i64, Real::from(2 * reach + 1));
        let envelope = Real::from(unit) << (i64::from(HEIGHT_BITS) - i64::from(UNIT_BITS));
        let margins = count.clone() << (i64::from(target.margin_bits) + 1 - ulp_bits);
        let (tail, loss) = (tail(reach), margins + (envelope.clone() >> (ulp_bits - 64)));
        let escape = Real::from(fit.coarse.escape()) >> COARSE_BITS.into();

        // The estimate leaves a trial undecided on a range of densities twice its margin wide. The top
        // limb of V falls on a grid, which may add a 256th.
        let window = Real::from(2 * target.estimate_margin + target.estimate_margin / 128) >> 64;
        let undecided = count * window / &envelope;
        let overflow = |pairs: usize| binomial_tail(GROUP, &undecided, 2 * pairs);
        let rare = Real::pow2(-i64::from(target.slot_bits));
        let (pairs, slot_overflow) =
            least(GROUP / 2, &rare, overflow).expect("all can have a slot");

        let mut with_escape = fit.coarse.weights;
        with_escape[ESCAPE] = fit.coarse.escape();
        Ok(Self {
            coarse: tier(&with_escape, COARSE_BITS),
            cells: tier(&heights, HEIGHT_BITS),
            acceptance: (escape - (&tail + &loss)) / envelope,
            tail,
            loss,
            slot_overflow,
            support: around(reach),
            phase: (cells.phase << (16 - STEP_BITS.saturating_sub(cells.bits))) as u16,
            weights: planes(&fit.coarse.weights),
            heights: planes(&heights),
            unit,
            curve: target.curve.map(|value| fraction(value, target.limbs)),
            slots: 2 * pairs,
            layout: cells,
            spline: fit.coarse,
            height: heights,
        })
    }

    /// The chance that a draw escapes.
    pub(crate) fn escape(&self) -> Real {
        Real::from(self.spline.escape()) >> COARSE_BITS.into()
    }

    /// A sample's offset is its value less this.
    pub(crate) fn offset(&self) -> i128 {
        self.layout.offset
    }

    /// The least and the greatest offset.
    pub(crate) fn offsets(&self) -> (i128, i128) {
        self.layout.offsets(&self.support)
    }

    /// The size of the tables.
    pub(crate) fn bytes(&self) -> usize {
        PLANE_BYTES + 3 * 8 * self.curve[0].len()
    }

    /// The tables, for a certificate.
    pub(crate) fn json(&self) -> Value {
        let [center, rate, peak] = self.curve.each_ref().map(|limbs| decimal(limbs));
        json!({
            "cell_bits": self.layout.bits,
            "offset": self.layout.offset.to_string(),
            "phase": self.layout.phase,
            "coarse": self.coarse.hexadecimal(),
            "weights": self.spline.weights[..ESCAPE],
            "cells": self.cells.hexadecimal(),
            "heights": self.height[..],
            "unit": self.unit,
            "curve": {"limbs": self.curve[0].len(), "center": center, "rate": rate, "peak": peak},
        })
    }

    /// The kernel's view.
    #[inline]
    pub fn view(&self) -> Table<'_> {
        let [center, rate, peak] = &self.curve;
        Table {
            bits: self.layout.bits,
            phase: self.phase,
            coarse: self.coarse.planes(),
            weights: &self.weights,
            cells: self.cells.planes(),
            heights: &self.heights,
            unit: self.unit,
            curve: Curve { center, rate, peak },
            slots: self.slots,
        }
    }
}

/// The low bytes of the numbers, and their high bytes.
fn planes<const N: usize>(numbers: &[u32; N]) -> [[u8; N]; 2] {
    assert!(numbers.iter().all(|&number| number < 1 << 16));
    [0, 8].map(|shift| numbers.map(|number| (number >> shift) as u8))
}

/// An alias table that is checked, from its own bytes, to give these weights.
fn tier(weights: &[u32], bits: u32) -> Tier {
    let weights = Vec::from_iter(weights.iter().map(|&weight| BigUint::from(weight)));
    let tier = Tier::new(&weights, weights.len(), bits);
    assert!(tier.realised(bits) == weights);
    tier
}

/// A value in [0, 1), rounded down to this many limbs.
pub(super) fn fraction(value: Real, limbs: usize) -> Vec<u64> {
    let mut fraction = (value << (64 * limbs as i64))
        .floor_unsigned()
        .to_u64_digits();
    assert!(fraction.len() <= limbs);
    fraction.resize(limbs, 0);
    fraction
}

/// The integer with these limbs.
pub(super) fn decimal(limbs: &[u64]) -> String {
    let bytes = Vec::from_iter(limbs.iter().flat_map(|limb| limb.to_le_bytes()));
    BigUint::from_bytes_le(&bytes).to_string()
}
