//! Two-tier alias tables, and the exact law that they realise.
//!
//! [`isogauss_core::alias`] explains the method. The rules here fix the streams of `alias` and
//! `convolution`, so they never change.

use isogauss_core::alias::{BATCH, POOL, Planes, Table};
use isogauss_core::arch::Cpu;
use isogauss_core::convolution::Narrow;
use isogauss_core::fold::Fold;
use isogauss_core::lane::Secret;
use isogauss_core::{RandomSource, SourceError};
use num_bigint::BigUint;
use num_traits::Zero;
use serde_json::Value;

use super::convolution::NarrowTable;
use super::plan::{Estimate, Refusal, Request};
use crate::exact::{Bell, Real, Weights, floor_weights};

/// The most ranks in a table.
const MAX_RANKS: u32 = 255;
/// The coarse tiers to try, cheapest first, as columns and random bytes.
const COARSE_SHAPES: [(usize, u32); 7] = [
    (16, 2),
    (32, 2),
    (64, 2),
    (16, 3),
    (32, 3),
    (64, 3),
    (128, 3),
];
/// A bound on the random bytes of any table's batch.
pub const MAX_BATCH_BYTES: usize = 3 * BATCH + 40 * POOL;

/// One tier, in the layout of [`Planes`].
#[derive(Clone, Debug)]
pub struct Tier {
    /// The planes, one after another.
    pub bytes: Vec<u8>,
    /// The length of a whole plane.
    pub columns: usize,
    /// The planes after the first whose upper half is zero, and is left out of `bytes`.
    pub halves: usize,
}

impl Tier {
    /// Walker's construction on integers, so that the table realises `weights` exactly. They sum
    /// to 2^`bits`.
    pub fn new(weights: &[BigUint], columns: usize, bits: u32) -> Self {
        let column_bits = columns.trailing_zeros();
        let height = BigUint::from(1u8) << (bits - column_bits);
        let mut left = weights.to_vec();
        left.resize(columns, BigUint::ZERO);
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..columns).partition(|&i| left[i] < height);
        // A column that is exactly full keeps the threshold zero, and is its own alias.
        let mut rows: Vec<_> = (0..columns).map(|column| (BigUint::ZERO, column)).collect();
        while let Some(column) = short.pop() {
            let donor = tall.pop().expect("the weights fill every column");
            let gap = &height - &left[column];
            left[donor] -= gap;
            rows[column] = (std::mem::take(&mut left[column]), donor);
            (if left[donor] < height {
                &mut short
            } else {
                &mut tall
            })
            .push(donor);
        }

        let depth = bits.div_ceil(8) as usize;
        let mut bytes = vec![0; (depth + 1) * columns];
        for (column, (threshold, alias)) in rows.into_iter().enumerate() {
            for (plane, byte) in (0..depth).rev().zip(threshold.to_bytes_le()) {
                bytes[plane * columns + column] = byte;
            }
            bytes[column] = (usize::from(bytes[column]) << column_bits | column) as u8;
            bytes[depth * columns + column] = alias as u8;
        }
        Self {
            bytes,
            columns,
            halves: 0,
        }
    }

    /// The same table, with as many halves as it can have.
    fn halved(self) -> Self {
        let (mut planes, half) = (self.whole_planes(), self.columns / 2);
        let spare = |plane: &&mut Vec<u8>| half >= 16 && plane[half..].iter().all(|&b| b == 0);
        let halves = planes[1..self.depth()].iter_mut().take_while(spare);
        Self {
            halves: halves.map(|plane| plane.truncate(half)).count(),
            bytes: planes.concat(),
            ..self
        }
    }

    /// The number of threshold planes.
    pub fn depth(&self) -> usize {
        (self.bytes.len() + self.halves * self.columns / 2) / self.columns - 1
    }

    /// Each plane, with the zeros that are not stored.
    pub fn whole_planes(&self) -> Vec<Vec<u8>> {
        let mut stored = self.bytes.iter().copied();
        let plane = |i| {
            let length = self.columns >> usize::from((1..=self.halves).contains(&i));
            let mut plane: Vec<u8> = stored.by_ref().take(length).collect();
            plane.resize(self.columns, 0);
            plane
        };
        (0..=self.depth()).map(plane).collect()
    }

    /// The kernel's view.
    pub fn planes(&self) -> Planes<'_> {
        Planes::new(&self.bytes, self.columns, self.halves)
    }

    /// The weight of each column, read back from the planes, for draws of `bits` bits.
    fn realised(&self, bits: u32) -> Vec<BigUint> {
        let column_bits = self.columns.trailing_zeros();
        let height = BigUint::from(1u8) << (bits - column_bits);
        let mut weights = vec![BigUint::ZERO; self.columns];
        let planes = self.whole_planes();
        for column in 0..self.columns {
            let mut row: Vec<u8> = planes.iter().map(|plane| plane[column]).collect();
            let alias = row.pop().unwrap_or_default();
            row[0] = (usize::from(row[0]) >> column_bits) as u8;
            let threshold = BigUint::from_bytes_be(&row);
            weights[usize::from(alias)] += &height - &threshold;
            weights[column] += threshold;
        }
        weights
    }
}

/// A two-tier table.
#[derive(Clone, Debug)]
pub struct AliasTable {
    /// The tier that every sample draws from.
    pub coarse: Tier,
    /// The tier that escapes draw from.
    pub fine: Tier,
    /// The law of a sample, read back from the two tiers.
    pub weights: Weights,
    /// A bound on the chance that a batch has more escapes than its pool has entries.
    pub overflow: Real,
}

impl AliasTable {
    /// A table for `bell` whose distance and overflow together are at most 2^−`bits`.
    pub fn for_bell(bell: &Bell, bits: u32) -> Option<Self> {
        // Every column of the fine tier costs the same, used or not.
        let tail = Real::pow2(-i64::from(bits) - 1);
        let enough = |&ranks: &u32| bell.tail_after(ranks).surely_at_most(&tail);
        let ranks = [16, 32, 64, 128, MAX_RANKS].into_iter().find(enough)?;
        let ideal: Vec<_> = bell.ranked().take(ranks as usize).collect();
        Self::new(&ideal, bell.fold(), bits)
    }

    /// The same for the `ideal` probabilities of at most 255 ranks, which may sum to less than 1.
    pub fn new(ideal: &[Real], fold: Fold, bits: u32) -> Option<Self> {
        let target = Real::pow2(-i64::from(bits));
        let (coarse, coarse_bits, overflow) =
            COARSE_SHAPES.iter().find_map(|&(columns, bytes)| {
                let coarse_bits = 8 * bytes - 1;
                let head = ideal.iter().take(columns - 1).cloned();
                let (mut weights, escape) = floor_weights(head, coarse_bits);
                let overflow = overflow(&escape, coarse_bits);
                weights.resize(columns - 1, BigUint::ZERO);
                weights.push(escape);
                let tier = || {
                    (
                        Tier::new(&weights, columns, coarse_bits),
                        coarse_bits,
                        overflow.clone(),
                    )
                };
                overflow.surely_at_most(&(target.clone() >> 4)).then(tier)
            })?;

        let mut head = coarse.realised(coarse_bits);
        let escape = head.pop()?;
        let columns = ideal.len().next_power_of_two().max(16);
        head.resize(columns.max(head.len()), BigUint::ZERO);
        // What each rank still lacks, as a share of the escape. Nothing does if that has no weight.
        let share = Real::ratio(1, escape.clone().max(1u8.into()));
        let lack = |(p, weight): (&Real, &BigUint)| {
            ((p.clone() << coarse_bits.into()) - Real::from(weight.clone())) * &share
        };
        let remainder: Vec<_> = ideal.iter().zip(&head).map(lack).collect();

        // The distance is at most the mass that rounding down and the cut tail leave over.
        let depths = (bits.saturating_sub(coarse_bits) / 8).max(1)..bits / 8 + 4;
        let (fine, fine_bits) = depths.into_iter().find_map(|depth| {
            let (mut weights, rest) = floor_weights(remainder.iter().cloned(), 8 * depth);
            let left_over = Real::from(&rest * &escape) >> (coarse_bits + 8 * depth).into();
            weights[0] += rest;
            let tier = || (Tier::new(&weights, columns, 8 * depth).halved(), 8 * depth);
            (left_over + &overflow).surely_at_most(&target).then(tier)
        })?;

        let mut mixture: Vec<_> = head.iter().map(|weight| weight << fine_bits).collect();
        for (weight, more) in mixture.iter_mut().zip(fine.realised(fine_bits)) {
            *weight += more * &escape;
        }
        Some(Self {
            coarse,
            fine,
            weights: Weights::new(mixture, fold),
            overflow,
        })
    }

    /// The kernel's view.
    #[inline]
    pub fn table(&self) -> Table<'_> {
        Table::new(
            self.coarse.planes(),
            self.fine.planes(),
            self.weights.fold(),
        )
    }

    /// The size of both tiers.
    pub fn bytes(&self) -> usize {
        self.coarse.bytes.len() + self.fine.bytes.len()
    }
}

impl Narrow for AliasTable {
    fn batch_bytes(&self) -> usize {
        self.table().batch_bytes()
    }

    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        self.table().scale_add(cpu, random, k, sums);
    }
}

impl NarrowTable for AliasTable {
    type View<'a> = Table<'a>;

    fn build(bell: &Bell, bits: u32) -> Result<Self, Refusal> {
        Self::for_bell(bell, bits).ok_or_else(|| TOO_WIDE.to_owned())
    }

    fn view(&self) -> Table<'_> {
        self.table()
    }

    fn weights(&self) -> &Weights {
        &self.weights
    }

    fn table_bytes(&self) -> usize {
        self.bytes()
    }

    fn dependence(&self) -> Option<Real> {
        Some(self.overflow.clone())
    }

    fn describe(&self, draw: &mut Value) {
        for (key, tier) in [("coarse", &self.coarse), ("fine", &self.fine)] {
            let planes = tier.whole_planes().into_iter();
            let hex = |plane: Vec<u8>| plane.iter().map(|byte| format!("{byte:02x}")).collect();
            draw[key] = planes.map(hex).collect::<Vec<String>>().into();
        }
    }

    fn draw_one(&self, cpu: Cpu, source: &mut dyn RandomSource) -> Result<i32, SourceError> {
        let (table, mut random) = (self.table(), Secret::<u8, 48>::default());
        let random = &mut random.0[..table.single_bytes()];
        source.fill_bytes(random)?;
        Ok(table.draw_one(cpu, random))
    }
}

/// A union bound over the sets of `POOL` + 1 samples that could all escape.
fn overflow(escape: &BigUint, bits: u32) -> Real {
    if escape.is_zero() {
        return Real::from(0);
    }
    let sets = num_integer::binomial(BigUint::from(BATCH), BigUint::from(POOL + 1));
    Real::from(sets) * (Real::from(escape.clone()) >> bits.into()).pow(POOL as u32 + 1)
}

/// The modelled cost of one draw, if a table surely exists. `spread` is σ for a symmetric law, and
/// 2σ for any other. It uses only arithmetic that every platform rounds alike.
pub fn cost(spread: f64, bits: u32) -> Option<u64> {
    let ranks = spread * (1.39 * f64::from(bits + 1)).sqrt() + 1.0;
    if spread > 19.0 || ranks > f64::from(MAX_RANKS) {
        return None;
    }
    // With two coarse bytes the escape weighs about this, and `overflow` is about its 33rd power
    // over 2^288.
    let escape = 2.25 * spread + 0.5;
    let power = (0..5).fold(escape, |power, _| power * power) * escape;
    let bytes = if power <= f64::from_bits(u64::from(1023 + 284 - bits) << 52) {
        2
    } else {
        3
    };
    // The coarse tier must reach this many deviations, or its tail would swell the escape.
    let reach = if bytes == 3 && bits <= 140 { 3.45 } else { 3.9 };
    let columns = ((spread * reach + 2.0) as u64).next_power_of_two().max(16);
    let fine_columns = (ranks as u64).next_power_of_two().max(16);
    let fine = u64::from(bits.div_ceil(8)) * (18 + fine_columns / 8) / 32;
    Some(30 + 14 * bytes + (bytes + 1) * columns / 8 + fine)
}

/// [`cost`]'s first argument for a bell of width `sigma` with the centre of `bell`.
pub fn spread(bell: &Bell, sigma: f64) -> f64 {
    if bell.is_symmetric() {
        sigma
    } else {
        2.0 * sigma
    }
}

const TOO_WIDE: &str = "has at most 255 rows, too few for this width and precision";

pub(super) fn estimate(request: &Request) -> Result<Estimate, Refusal> {
    let spread = spread(request.bell, request.bell.sigma());
    if spread > f64::from(MAX_RANKS) {
        return Err(TOO_WIDE.to_owned());
    }
    // Just past the model's reach a table may still exist, at the cost of the largest.
    Ok(Estimate {
        cost: cost(spread, request.precision).unwrap_or(170),
        least_bytes: 80,
    })
}
