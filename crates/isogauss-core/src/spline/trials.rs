//! A group of trials, which draws pool entries from the remainder.
//!
//! A trial is a cell drawn by its height, a uniform u, and a uniform fraction V of N − 1 limbs. With
//! q the spline's density at its value, e its cell's height as a density, and p the curve's, it is
//! accepted if
//!
//! ```text
//! q + (V + one unit of V)·e + margin ≤ p.
//! ```
//!
//! The unit and the margin round every chance down.
//!
//! That full test is dear, so an estimate of p first decides all but about one trial in 2^33. Which
//! trials it leaves depends on their values. So each group runs the same number of full tests, its
//! *slots*, and moves the undecided trials into them by masks. If the slots run out, which the
//! certificate bounds, it runs them again. The outcome is always that of the full test.

use super::curve::{Curve, ESTIMATE_MARGIN, MARGIN_BITS};
use super::shape::{CELLS, ESCAPE, GROUP, MIDDLE, STEP_BITS, Table, UNIT_BITS, carry_counts};
use super::slope::Slope;
use crate::arch::{Cpu, Simd, Task};
use crate::ct::{self, Signs, top_bit};
use crate::epoch::Pool;
use crate::lane::{Secret, from_fn};
use crate::limbs::{multiply_add, scale, subtract};

/// One 64-bit word of each trial.
type Words = [[u8; 8]; GROUP];
/// Estimates that are computed together.
const TURNS: usize = 4;

#[derive(Default)]
pub(crate) struct Trials {
    /// The limbs of each point.
    low: Secret<u64, GROUP>,
    high: Secret<u64, GROUP>,
    /// q in units of 2^−32, over e in units of 2^−[`UNIT_BITS`].
    densities: Secret<u64, GROUP>,
}

/// A trial's `densities` as the high limbs of two fractions.
#[inline(always)]
fn floor_and_height(densities: u64) -> (u64, u64) {
    let height = u64::from(densities as u32) << (64 - UNIT_BITS);
    (densities >> 32 << 32, height)
}

impl Trials {
    /// Reads the first `count` trials of a group, and returns the limbs of their V.
    #[inline(always)]
    fn read<'a>(&mut self, table: &Table, cpu: Cpu, random: &'a [u8], count: usize) -> &'a [Words] {
        let (cells, words) = random[..table.group_bytes()].split_at(2 * GROUP);
        let (words, _) = words.as_chunks().0.as_chunks::<GROUP>();
        let (values, fractions) = words.split_at(table.value_words());
        cpu.run(Read {
            table,
            cells,
            values,
            count,
            trials: self,
        });
        fractions
    }

    /// The value of trial `i`.
    #[inline(always)]
    fn value(&self, table: &Table, i: usize) -> u128 {
        (u128::from(self.high.0[i]) << 64 | u128::from(self.low.0[i])) >> (120 - table.bits)
    }
}

/// The density that a spline and its remainder add up to.
pub(crate) trait Density {
    /// The estimate is within this many 2^−64, with 1,000 to spare.
    const ESTIMATE_MARGIN: u64;

    /// The density's high limb, roughly, from the high limbs of the points.
    fn rough(&self, points: &[u64; TURNS]) -> [u64; TURNS];

    /// Gives the full test to two sets of at most one trial each, and returns the accepted ones.
    fn settle(&self, cpu: Cpu, trials: &Trials, fractions: &[Words], sets: [u64; 2]) -> u64;
}

impl Density for Curve<'_> {
    const ESTIMATE_MARGIN: u64 = ESTIMATE_MARGIN;

    #[inline(always)]
    fn rough(&self, points: &[u64; TURNS]) -> [u64; TURNS] {
        self.estimate(points)
    }

    fn settle(&self, cpu: Cpu, trials: &Trials, fractions: &[Words], sets: [u64; 2]) -> u64 {
        let pair = (cpu, trials, fractions, sets);
        match self.limbs() {
            2 => settle::<2>(pair, MARGIN_BITS, |points| self.at(points)),
            3 => settle::<3>(pair, MARGIN_BITS, |points| {
                cpu.vectorize(
                    #[inline(always)]
                    || self.at(points),
                )
            }),
            4 => settle::<4>(pair, MARGIN_BITS, |points| self.at(points)),
            _ => settle::<5>(pair, MARGIN_BITS, |points| self.at(points)),
        }
    }
}

impl Density for Slope<'_> {
    const ESTIMATE_MARGIN: u64 = Slope::ESTIMATE_MARGIN;

    #[inline(always)]
    fn rough(&self, points: &[u64; TURNS]) -> [u64; TURNS] {
        self.estimate(points)
    }

    fn settle(&self, cpu: Cpu, trials: &Trials, fractions: &[Words], sets: [u64; 2]) -> u64 {
        let pair = (cpu, trials, fractions, sets);
        settle(pair, Slope::MARGIN_BITS, |points| self.at(points))
    }
}

/// The first accepted value among a group's first two trials, which are all that it reads.
pub(super) fn run_pair(table: &Table, cpu: Cpu, random: &[u8]) -> Option<u128> {
    let mut trials = Trials::default();
    let fractions = trials.read(table, cpu, random, 2);
    // Which trials are accepted is independent of the accepted values.
    let accepted = ct::declassify(table.curve.settle(cpu, &trials, fractions, [1, 2]));
    (accepted != 0).then(|| trials.value(table, accepted.trailing_zeros() as usize))
}

/// Adds the value of each accepted trial to the pool, in order.
#[inline(always)]
pub(super) fn run<const W: usize>(
    table: &Table,
    density: &impl Density,
    cpu: Cpu,
    random: &[u8],
    pool: &mut Pool<W>,
) {
    let mut trials = Trials::default();
    // Which trials are accepted is independent of the accepted values.
    let mut accepted = ct::declassify(decide(table, density, cpu, random, &mut trials));
    pool.extend(core::iter::from_fn(|| {
        let i = (accepted != 0).then(|| accepted.trailing_zeros() as usize)?;
        accepted &= accepted - 1;
        // Up to eight bytes lie in the high limb.
        let value = match W {
            ..=8 => (trials.high.0[i] >> (56 - table.bits)).into(),
            _ => trials.value(table, i),
        };
        value.to_le_bytes().first_chunk().copied()
    }));
}

/// The set of the accepted trials.
fn decide(
    table: &Table,
    density: &impl Density,
    cpu: Cpu,
    random: &[u8],
    trials: &mut Trials,
) -> u64 {
    let fractions = trials.read(table, cpu, random, GROUP);
    let (mut accepted, mut undecided) = cpu.vectorize(
        #[inline(always)]
        || estimate(density, trials, &fractions[fractions.len() - 1]),
    );
    loop {
        for _ in 0..table.slots.div_ceil(2).max(1) {
            let pair = from_fn(|_| {
                let rest = undecided & ct::opaque(undecided.wrapping_sub(1));
                core::mem::replace(&mut undecided, rest) ^ rest
            });
            accepted |= density.settle(cpu, trials, fractions, pair);
        }
        // More trials than slots are undecided only with the chance that the certificate states.
        if ct::declassify(top_bit(undecided | undecided.wrapping_neg())) == 0 {
            return accepted;
        }
    }
}

struct Read<'a> {
    table: &'a Table<'a>,
    cells: &'a [u8],
    values: &'a [Words],
    count: usize,
    trials: &'a mut Trials,
}

impl Task for Read<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let (table, trials, count) = (self.table, self.trials, self.count.min(GROUP));
        // The cell; its height; and the weights of that cell and the three below it.
        let (mut cells, mut looked_up) = ([0; GROUP], [[[0; GROUP]; 2]; 5]);
        for lane in (0..count).step_by(S::LANES) {
            let cell = table.cells.draw::<S, false>(
                simd,
                (CELLS, 2, 0),
                #[inline(always)]
                |i| simd.load(&self.cells[i * GROUP + lane..]),
            );
            simd.store(cell, &mut cells[lane..]);
            let [heights, weights @ ..] = &mut looked_up;
            let index = simd.index(cell, CELLS);
            for (bytes, plane) in heights.iter_mut().zip(table.heights) {
                simd.store(simd.lookup(plane, &index), &mut bytes[lane..]);
            }
            for (carry, weights) in (0..).zip(weights) {
                // Below cell 0 this wraps to a far cell, whose weight is zero too.
                let x = simd.subtract(cell, simd.splat(carry));
                let (above, below) = (simd.splat(MIDDLE as u8), simd.splat(MIDDLE as u8 - 1));
                let rank = simd.xor(x, simd.select(simd.top_bit(x), above, below));
                let last = simd.splat(ESCAPE as u8);
                let index = simd.index(simd.select(simd.at_least(rank, last), last, rank), 32);
                for (bytes, plane) in weights.iter_mut().zip(table.weights) {
                    simd.store(simd.lookup(plane, &index), &mut bytes[lane..]);
                }
            }
        }

        let kept = u128::MAX << (120 - table.bits) & u128::MAX >> 8;
        let (high, low) = (&self.values[0], &self.values[self.values.len() - 1]);
        for i in 0..count {
            let u = u64::from_le_bytes(high[i]) & (kept >> 64) as u64;
            trials.high.0[i] = u64::from(cells[i]) << 56 | u;
            trials.low.0[i] = u64::from_le_bytes(low[i]) & kept as u64;
        }
        let (signs, phase) = (
            Signs::new(),
            (u32::from(table.phase) << 8).unbounded_shr(table.bits),
        );
        #[allow(clippy::needless_range_loop)] // The trial indexes each plane.
        for i in 0..count {
            let number =
                |j: usize| u32::from(looked_up[j][1][i]) << 8 | u32::from(looked_up[j][0][i]);
            let step = ((trials.high.0[i] >> 32) as u32 | phase) << 8 >> (32 - STEP_BITS);
            let mut floor = 0u32;
            for (carry, count) in carry_counts(step, signs).into_iter().enumerate() {
                floor = floor.wrapping_add(number(1 + carry).wrapping_mul(count));
            }
            let height = number(0).wrapping_mul(table.unit);
            trials.densities.0[i] = u64::from(floor) << 32 | u64::from(height);
        }
    }
}

/// The sets of the trials that are surely accepted, and of those that are undecided.
#[inline(always)]
fn estimate<D: Density>(curve: &D, trials: &Trials, top_fractions: &Words) -> (u64, u64) {
    let (mut accepted, mut possible) = (0, 0);
    for (turn, points) in trials
        .high
        .0
        .as_chunks::<TURNS>()
        .0
        .iter()
        .enumerate()
        .rev()
    {
        for (j, density) in curve.rough(points).into_iter().enumerate().rev() {
            let i = turn * TURNS + j;
            let (floor, height) = floor_and_height(trials.densities.0[i]);
            let fraction = u64::from_le_bytes(top_fractions[i]);
            // All three are below 2^62, so the top bit is the sign.
            let excess = floor.wrapping_sub(density);
            let excess = excess.wrapping_add(multiply_add(fraction, height, 0, 0).1);
            accepted = accepted << 1 | u64::from(top_bit(excess.wrapping_add(D::ESTIMATE_MARGIN)));
            possible = possible << 1 | u64::from(top_bit(excess.wrapping_sub(D::ESTIMATE_MARGIN)));
        }
    }
    (accepted, possible ^ accepted)
}

fn settle<const N: usize>(
    (cpu, trials, fractions, sets): (Cpu, &Trials, &[Words], [u64; 2]),
    margin_bits: u32,
    at: impl Fn([[u64; 2]; 2]) -> [[u64; N]; 2],
) -> u64 {
    // For each set: the point, the densities, and V.
    let mut gathered = [[0; 3 + crate::exp::MAX_LIMBS]; 2];
    for (words, set) in gathered.iter_mut().zip(sets) {
        gather(cpu, trials, fractions, set, words);
    }
    let curve = at(gathered.map(|words| [words[0], words[1]]));
    let mut accepted = 0;
    for ((words, density), set) in gathered.iter().zip(curve).zip(sets) {
        let (floor, height) = floor_and_height(words[2]);
        // The top limb of this V is zero, so the product has room.
        let fraction: [u64; N] = from_fn(|limb| words[3 + limb]);
        let (mut needed, _) = scale(fraction, height, height.wrapping_add(1 << margin_bits));
        needed[N - 1] = needed[N - 1].wrapping_add(floor);
        accepted |= set & !ct::mask(subtract(density, &needed).1);
    }
    accepted
}

/// Copies the words of the one trial in `set`, or zeros if it is empty.
fn gather(cpu: Cpu, trials: &Trials, fractions: &[Words], set: u64, words: &mut [u64]) {
    cpu.vectorize(
        #[inline(always)]
        move || {
            let (signs, mut masks) = (Signs::new(), [0u32; GROUP]);
            for (masks, half) in masks
                .as_chunks_mut::<32>()
                .0
                .iter_mut()
                .zip([set, set >> 32])
            {
                for (i, mask) in masks.iter_mut().enumerate() {
                    *mask = signs.negative((half as u32) << (31 - i));
                }
            }
            let masks = masks.iter().map(|&mask| mask as i32 as u64);
            let (own, rest) = words.split_at_mut(3);
            for (word, all) in own
                .iter_mut()
                .zip([&trials.low, &trials.high, &trials.densities])
            {
                *word = masks
                    .clone()
                    .zip(&all.0)
                    .fold(0, |word, (mask, each)| word | mask & each);
            }
            for (word, all) in rest.iter_mut().zip(fractions) {
                let all = all.iter().map(|&bytes| u64::from_le_bytes(bytes));
                *word = masks
                    .clone()
                    .zip(all)
                    .fold(0, |word, (mask, each)| word | mask & each);
            }
        },
    );
}
