//! The plan of `spline`: its tables, their certificate and their exact law.
//!
//! [`isogauss_core::spline`] explains the method, and docs/proofs.md proves the bounds.

mod cells;
mod fit;

use std::ops::RangeInclusive;
use std::sync::Arc;

use cells::{Cells, LEAST_VARIANCE};
use fit::{COARSE_BITS, Coarse, Fit, HEIGHT_BITS, SPLINE_BITS};
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::epoch::Pool;
use isogauss_core::exp::{halvings, limbs_for};
use isogauss_core::lane::Lane;
use isogauss_core::spline::{
    CELLS, Curve, ESCAPE, ESTIMATE_MARGIN, GROUP, MARGIN_BITS, MIDDLE, STEP_BITS, Table, UNIT_BITS,
};
use isogauss_core::{RandomSource, SourceError};
use num_bigint::BigUint;
use serde_json::json;

use super::epoch::{Epochs, Groups, binomial_tail, least};
use super::plan::{Batch, Detail, Estimate, Evidence, Kernel, Plan, Refusal, Request};
use super::tier::Tier;
use crate::exact::{ExactLaw, Real};
use crate::text::power;

/// The cell that holds the law's centre.
const CENTRAL: usize = MIDDLE + 1;
/// However low the precision, the slots run out with a chance of at most 2^−this.
const LEAST_SLOT_BITS: i64 = 64;
/// The size of both alias tables, the weights and the heights.
const PLANE_BYTES: usize = 5 * (ESCAPE + 1 + CELLS);

/// All that the kernel reads.
#[derive(Debug)]
pub struct SplineTable {
    /// The coarse ranks.
    pub coarse: Tier,
    /// The cells of trials.
    pub cells: Tier,
    bits: u32,
    phase: u16,
    weights: [[u8; ESCAPE + 1]; 2],
    heights: [[u8; CELLS]; 2],
    unit: u32,
    /// The centre, the rate and the peak.
    curve: [Vec<u64>; 3],
    slots: usize,
}

impl SplineTable {
    /// The kernel's view.
    #[inline]
    pub fn view(&self) -> Table<'_> {
        let [center, rate, peak] = &self.curve;
        Table {
            bits: self.bits,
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

/// The plan of `spline`.
#[derive(Debug)]
pub struct Spline {
    /// The tables.
    pub table: SplineTable,
    /// The pool.
    pub epochs: Epochs,
    cells: Cells,
    coarse: Coarse,
    heights: [u32; CELLS],
    /// The cells that have a height.
    support: RangeInclusive<usize>,
    acceptance: Real,
    slot_overflow: Real,
    evidence: Evidence,
}

fn cell_bits(request: &Request) -> Result<u32, Refusal> {
    let least = 4 * LEAST_VARIANCE;
    Cells::bits(request.bell).ok_or_else(|| format!("needs a variance of {least} or more"))
}

pub(super) fn estimate(request: &Request) -> Result<Estimate, Refusal> {
    // A chain of two draws, the shortest, costs 130 or more, and each further byte of σ adds two.
    Ok(Estimate {
        cost: 110 + 20 * u64::from(cell_bits(request)? / 8),
        least_bytes: PLANE_BYTES,
    })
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

/// The tail and the overflow may each take a quarter of the precision. With 8 more bits in the
/// curve, the test's margin takes at most an eighth, and the rounding of V about a quarter.
pub(super) fn build(request: &Request) -> Result<Spline, Refusal> {
    let (bell, precision) = (request.bell, request.precision);
    let cells = Cells::new(bell, cell_bits(request)?);
    let fit = Fit::new(&cells);

    let around = |reach: usize| CENTRAL - reach..=CENTRAL + reach;
    let tail = |reach| {
        let (low, high) = cells.offsets(&around(reach));
        bell.tail_outside(low, high)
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

    let limbs = limbs_for(precision + 8);
    let (ulp_bits, count) = (64 * limbs as i64, Real::from(2 * reach + 1));
    let envelope = Real::from(unit) << (i64::from(HEIGHT_BITS) - i64::from(UNIT_BITS));
    let margins = count.clone() << (i64::from(MARGIN_BITS) + 1 - ulp_bits);
    let distance = tail(reach) + margins + (envelope.clone() >> (ulp_bits - 64));
    let escape = Real::from(fit.coarse.escape()) >> COARSE_BITS.into();
    let acceptance = (&escape - &distance) / &envelope;

    // The estimate leaves a trial undecided on a range of densities twice its margin wide. The top
    // limb of V falls on a grid, which may add a 256th.
    let window = Real::from(2 * ESTIMATE_MARGIN + ESTIMATE_MARGIN / 128) >> 64;
    let undecided = count * window / &envelope;
    let overflow = |pairs: usize| binomial_tail(GROUP, &undecided, 2 * pairs);
    let rare = quarter.min(&Real::pow2(-LEAST_SLOT_BITS));
    let (pairs, slot_overflow) = least(GROUP / 2, &rare, overflow).expect("all can have a slot");

    let fraction = |value: Real| {
        let mut fraction = (value << ulp_bits).floor_unsigned().to_u64_digits();
        assert!(fraction.len() <= limbs);
        fraction.resize(limbs, 0);
        fraction
    };
    let rate = cells.variance.recip() << (12 - i64::from(halvings(limbs)));
    let mut with_escape = fit.coarse.weights;
    with_escape[ESCAPE] = fit.coarse.escape();
    let table = SplineTable {
        coarse: tier(&with_escape, COARSE_BITS),
        cells: tier(&heights, HEIGHT_BITS),
        bits: cells.bits,
        phase: (cells.phase << (16 - STEP_BITS.saturating_sub(cells.bits))) as u16,
        weights: planes(&fit.coarse.weights),
        heights: planes(&heights),
        unit,
        curve: [cells.center.clone() >> 8, rate, cells.peak.clone()].map(fraction),
        slots: 2 * pairs,
    };
    let groups = Groups {
        trials: GROUP,
        acceptance: acceptance.clone(),
        bytes: table.view().group_bytes(),
    };
    let epochs = Epochs::new(&escape, groups, table.view().batch_bytes(), precision + 2)?;
    let evidence = Evidence {
        support: cells.offsets(&around(reach)),
        distance,
        smoothing: None,
        dependence: Some(epochs.overflow.clone()),
        relative_error: None,
        table_bytes: PLANE_BYTES + 3 * 8 * limbs,
        shared_bytes: 0,
        consumption: epochs.consumption(),
    };
    Ok(Spline {
        table,
        epochs,
        cells,
        coarse: fit.coarse,
        heights,
        support: around(reach),
        acceptance,
        slot_overflow,
        evidence,
    })
}

impl Spline {
    fn fill<L: Lane, const W: usize>(
        &self,
        cpu: Cpu,
        source: &mut dyn RandomSource,
        random: &mut [u8],
        pool: &mut Pool<W>,
        out: &mut [L; BATCH],
    ) -> Result<(), SourceError> {
        let table = self.table.view();
        table.fill((cpu, &self.epochs.schedule), source, random, pool, out)
    }

    /// The curve's density at `value`, as the kernel computes it, in ulps.
    fn density(&self, value: u128) -> BigUint {
        fn at<const N: usize>(curve: &Curve, point: u128) -> BigUint {
            let [limbs] = curve.at::<N, 1>([[point as u64, (point >> 64) as u64]]);
            BigUint::from_bytes_le(limbs.map(u64::to_le_bytes).as_flattened())
        }
        let curve = self.table.view().curve;
        [at::<2>, at::<3>, at::<4>, at::<5>][curve.limbs() - 2](
            &curve,
            value << (120 - self.cells.bits),
        )
    }
}

impl Plan for Spline {
    fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    fn bias(&self) -> i128 {
        -self.cells.offset
    }

    fn details(&self) -> Vec<Detail> {
        let Self { table, cells, .. } = self;
        let [center, rate, peak] = table.curve.each_ref().map(|limbs| {
            let bytes = Vec::from_iter(limbs.iter().flat_map(|limb| limb.to_le_bytes()));
            BigUint::from_bytes_le(&bytes).to_string()
        });
        let plan = json!({
            "cell_bits": cells.bits,
            "offset": cells.offset.to_string(),
            "phase": cells.phase,
            "coarse": table.coarse.hexadecimal(),
            "weights": self.coarse.weights[..ESCAPE],
            "cells": table.cells.hexadecimal(),
            "heights": self.heights[..],
            "unit": table.unit,
            "curve": {"limbs": table.curve[0].len(), "center": center, "rate": rate, "peak": peak},
        });
        let (bits, escape) = (cells.bits, self.coarse.escape());
        let text = format!("cells of 2^{bits} integers; {escape} draws in 2^15 escape to the pool");
        let slots = format!(
            "{} for {GROUP} trials; more are needed with a chance of at most {}",
            table.slots,
            power(self.slot_overflow.log2_ceil())
        );
        vec![
            Detail::new("plan", plan).shown("Plan", text),
            self.epochs.detail(),
            Detail::new("acceptance", self.acceptance.to_f64()),
            Detail::new("slots", table.slots).shown("Full tests", slots),
            Detail::new("log2_slot_overflow", self.slot_overflow.log2_ceil()),
        ]
    }

    /// P(z) = Q(z) + ε·A(z)/ΣA, where A(z) counts the trials that give z and are accepted.
    fn exact_law(&self) -> Option<ExactLaw> {
        let (bits, ulp_bits) = (self.cells.bits, 64 * self.table.curve[0].len() as u32);
        let fractions = BigUint::from(1u8) << (ulp_bits - 64);
        let parts = |value: usize| {
            let (cell, u) = (value >> bits, value % (1 << bits));
            let spline = self
                .coarse
                .density(cell, u >> bits.saturating_sub(STEP_BITS));
            let floor = (BigUint::from(spline) << (ulp_bits - SPLINE_BITS)) + (1u64 << MARGIN_BITS);
            let room = self.density(value as u128).max(floor.clone()) - floor;
            let height = u64::from(self.heights[cell] * self.table.unit) << (64 - UNIT_BITS);
            (
                spline,
                (room / height).min(fractions.clone()) * self.heights[cell],
            )
        };
        let values = self.support.start() << bits..(self.support.end() + 1) << bits;
        let parts = Vec::from_iter(values.map(parts));
        let accepted: BigUint = parts.iter().map(|(_, accepted)| accepted).sum();
        let escape = BigUint::from(self.coarse.escape()) << (SPLINE_BITS - COARSE_BITS + bits);
        let weight = |(spline, own): (u32, BigUint)| &accepted * spline + own * &escape;
        Some(ExactLaw {
            first: self.evidence.support.0,
            weights: parts.into_iter().map(weight).collect(),
            total: &accepted << (SPLINE_BITS + bits),
        })
    }

    fn bytes_for(&self, samples: u64) -> Option<u128> {
        Some(self.epochs.bytes_for(samples))
    }

    fn kernel(self: Arc<Self>, cpu: Cpu) -> Box<dyn Kernel> {
        let (epochs, plan) = (&self.epochs, (self.clone(), cpu));
        match self.table.view().value_bytes() {
            2 => epochs.kernel(plan, Self::fill::<_, 2>, |out| Batch::I16(out)),
            4 => epochs.kernel(plan, Self::fill::<_, 4>, |out| Batch::I32(out)),
            8 => epochs.kernel(plan, Self::fill::<_, 8>, |out| Batch::I64(out)),
            _ => epochs.kernel(plan, Self::fill::<_, 16>, |out| Batch::I128(out)),
        }
    }

    fn draw_one(
        self: Arc<Self>,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<i128, SourceError> {
        Ok(self.table.view().draw_one(cpu, source)? as i128 + self.bias())
    }
}
