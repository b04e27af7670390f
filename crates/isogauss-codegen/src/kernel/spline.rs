//! `spline`.

use std::cmp::Ordering;

use isogauss::internal::{Plan, Spline};
use isogauss_core::ct::Signs;
use isogauss_core::exp::halvings;
use isogauss_core::spline::{
    CELLS, Curve, ESCAPE, ESTIMATE_MARGIN, GROUP, MARGIN_BITS, MIDDLE, STEP_BITS, Table, UNIT_BITS,
    carry_counts,
};
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::epoch::{self, Sizes};
use super::{alias, exp};
use crate::listing::Listing;
use crate::render::{array, halves, hex, merge};
use crate::test_bytes::TestBytes;

/// The planes of a batch that come before those of u.
const PLANES_BEFORE: u32 = 4;

pub(super) fn listing(plan: &Spline) -> Listing {
    let (table, schedule) = (plan.table.view(), &plan.epochs.schedule);
    let sizes = Sizes {
        entry: 1 + table.bits.div_ceil(8) as usize,
        group: table.group_bytes(),
        batch: table.batch_bytes(),
    };
    let tiers = json!({
        "coarse": alias::tier("coarse", &plan.table.coarse),
        "cells": alias::tier("cells", &plan.table.cells),
        "value_offset": (-plan.bias()).to_string(),
    });
    let fields = merge(
        merge(tiers, describe_batch(&table)),
        describe_trials(&table),
    );
    let coarse = &plan.table.coarse;
    let mut listing = epoch::listing(("spline", fields), schedule, coarse, sizes, edges(plan));
    let trials = [("points", 64), ("densities", 64), ("states", 8)];
    let trials = trials.map(|(name, bits)| (name, bits, GROUP));
    listing.buffers.extend(trials);
    listing
}

/// What is added to the step of u.
fn phase(table: &Table) -> u32 {
    u32::from(table.phase).unbounded_shr(table.bits + 16 - STEP_BITS)
}

/// The bits of a trial's two words that are u.
fn kept(table: &Table) -> u128 {
    u128::MAX << (120 - table.bits) & u128::MAX >> 8
}

/// The planes of words that hold u.
fn value_words(table: &Table) -> usize {
    (table.bits as usize + 8).div_ceil(64)
}

fn describe_batch(table: &Table) -> Value {
    let u_bytes = table.bits.div_ceil(8);
    // The step is the top ten bits of u, which lie in up to three of its bytes.
    let step_part = |byte: u32| {
        let left = (8 * byte + STEP_BITS) as i32 - table.bits as i32;
        let shift = match left.cmp(&0) {
            Ordering::Greater => format!("<< {left}"),
            Ordering::Equal => String::new(),
            Ordering::Less => format!(">> {}", -left),
        };
        (left > -8).then(|| json!({"plane": PLANES_BEFORE + byte, "shift": shift}))
    };
    json!({
        "cell_bits": table.bits,
        "u_bytes": u_bytes,
        "top_bits": table.bits + 8 - 8 * u_bytes,
        "phase": phase(table),
        "step_parts": (0..u_bytes).filter_map(step_part).collect::<Value>(),
        "run": 16 / table.value_bytes(),
    })
}

fn describe_trials(table: &Table) -> Value {
    let (Curve { center, rate, peak }, limbs) = (table.curve, table.curve.limbs());
    let part = |(name, limbs)| json!({"name": name, "limbs": array(limbs, 4)});
    // The estimate squares 8 times, and takes its rate as 8/s².
    let top_rate = u128::from(rate[limbs - 1]) << 64 | u128::from(rate[limbs - 2]);
    let estimate_rate = (top_rate << (halvings(limbs) - 9) >> 64) as u64;
    // Where the first trial has byte k of its two words. The high word's plane is the first.
    let place = |k: u32| 2 * GROUP + (k % 8) as usize + if k < 8 { 8 * GROUP } else { 0 };
    let u_places = ((120 - table.bits) / 8..15).map(|k| json!([place(k), place(k + 1)]));
    let fields = json!({
        "rejects": true,
        "heights": array(table.heights.as_flattened(), 16),
        "weights": array(table.weights.as_flattened(), 16),
        "curve": ([("center", center), ("rate", rate), ("peak", peak)].map(part)),
        "unit": table.unit,
        "unit_bits": UNIT_BITS,
        "margin_bits": MARGIN_BITS,
        "estimate_margin": ESTIMATE_MARGIN,
        "estimate_rate": hex(estimate_rate),
        "slots": table.slots.max(2),
        "value_words": value_words(table),
        "kept": halves(kept(table)).map(hex),
        "u_places": u_places.collect::<Value>(),
    });
    merge(fields, exp::describe(limbs))
}

/// The least V that a trial at this point rejects.
fn least_rejected(table: &Table, point: u128) -> BigUint {
    fn at<const N: usize>(curve: &Curve, point: u128) -> BigUint {
        let [limbs] = curve.at::<N, 1>([halves(point)]);
        BigUint::from_bytes_le(limbs.map(u64::to_le_bytes).as_flattened())
    }
    let (cell, limbs) = ((point >> 120) as usize, table.curve.limbs());
    let density = [at::<2>, at::<3>, at::<4>, at::<5>][limbs - 2](&table.curve, point);
    let weight = |x: usize| {
        let rank = x.checked_sub(MIDDLE).unwrap_or_else(|| MIDDLE - 1 - x);
        let bytes = table.weights.map(|plane| plane[rank.min(ESCAPE)]);
        u32::from(u16::from_le_bytes(bytes))
    };
    let step = (point << 8 >> (128 - STEP_BITS)) as u32 | phase(table);
    let counts = carry_counts(step, Signs::new()).into_iter().enumerate();
    let spline: u32 = counts
        .map(|(carry, n)| n * weight(cell.saturating_sub(carry)))
        .sum();
    let floor = (BigUint::from(spline) << (64 * limbs - 32)) + (1u64 << MARGIN_BITS);
    let height = u64::from(u16::from_le_bytes(table.heights.map(|plane| plane[cell])));
    (density.max(floor.clone()) - floor) / ((height * u64::from(table.unit)) << (64 - UNIT_BITS))
}

/// The groups of the first stage. The first trials of each come in pairs, with the least V that is
/// rejected and the greatest that is not, so the slots run out. Their cells' draws meet a threshold
/// or miss it by one. All other trials are rejected, so the stage needs more groups than it planned.
fn edges(plan: &Spline) -> Vec<u8> {
    let (table, tier) = (plan.table.view(), plan.table.cells.whole_planes());
    let (pairs, words) = (table.slots / 2 + 2, value_words(&table));
    let mut bytes = TestBytes::new(1);
    let mut groups = vec![vec![0xff; table.group_bytes()]; plan.epochs.schedule.stages[0].groups];
    for n in 0..groups.len() * pairs {
        // The columns reach into both tails, where one unit of V is less than the margin.
        let column = (MIDDLE + 11 * n % 64 * [1, CELLS - 1][n % 2]) % CELLS;
        let second = tier[1][column].saturating_sub((n / 2 % 2) as u8);
        let cell = [tier[2][column], column as u8][usize::from(second < tier[1][column])];
        let number = bytes
            .by_ref()
            .take(16)
            .fold(0, |n, byte| n << 8 | u128::from(byte));
        let rejected = least_rejected(&table, u128::from(cell) << 120 | number & kept(&table));
        let accepted = rejected.clone().max(1u8.into()) - 1u8;
        for (i, fraction) in (2 * (n % pairs)..).zip([rejected, accepted]) {
            let group = &mut groups[n / pairs];
            (group[i], group[GROUP + i]) = (column as u8, second);
            let value = halves(number).into_iter().rev().take(words);
            let all = value
                .chain(fraction.iter_u64_digits())
                .chain(std::iter::repeat(0));
            for (plane, word) in group[2 * GROUP..].chunks_mut(8 * GROUP).zip(all) {
                plane[8 * i..][..8].copy_from_slice(&word.to_le_bytes());
            }
        }
    }
    groups.concat()
}
