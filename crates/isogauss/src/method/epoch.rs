//! The schedule of an epoch's pool, the bound that it proves, and a pool at work.
//!
//! [`isogauss_core::epoch`] explains the pool. The rules here fix the streams of `alias-2` and
//! `spline`, so they never change.

use std::sync::Arc;

use isogauss_core::alias::{BATCH, ROW, ROWS};
use isogauss_core::arch::Cpu;
use isogauss_core::epoch::{MAX_BATCHES, MAX_ENTRIES, Pool, STAGES, Schedule, Stage, WINDOW};
use isogauss_core::lane::{Lane, Secret};
use isogauss_core::{RandomSource, SourceError};
use num_bigint::BigUint;
use num_integer::Integer;
use serde_json::{Value, json};

use super::narrow::Scratch;
use super::plan::{Batch, Consumption, Detail, Kernel, Refusal};
use crate::exact::Real;

/// The most groups in a stage. An acceptance of a quarter needs fewer at 256 bits.
const MAX_GROUPS: usize = 64;

/// A bound on the chance of more than `most` successes in `n` independent tries.
///
/// The ratio of consecutive terms falls, so the tail is below a geometric series.
pub fn binomial_tail(n: usize, chance: &Real, most: usize) -> Real {
    let (one, first) = (Real::from(1), most + 1);
    if first > n || chance.surely_at_most(&Real::from(0)) {
        return Real::from(0);
    }
    let miss = &one - chance;
    // The ratio of the second term to the first is `up`/`down`.
    let (up, down) = (
        chance * Real::from(n - first),
        &miss * Real::from(first + 1),
    );
    if !(&up + (down.clone() >> 8)).surely_at_most(&down) {
        return one;
    }
    let chosen = first.min(n - first);
    let product = |from: usize| (from..from + chosen).product::<BigUint>();
    let sets = Real::ratio(product(n - chosen + 1), product(1));
    sets * chance.pow(first as u32) * miss.pow((n - first) as u32) * &down / (&down - up)
}

/// The least n up to `most` whose `bound`, which falls, is within `allowed`; and that bound.
pub fn least(most: usize, allowed: &Real, bound: impl Fn(usize) -> Real) -> Option<(usize, Real)> {
    let short = |&n: &usize| !bound(n).surely_at_most(allowed);
    let n = Vec::from_iter(0..=most).partition_point(short);
    (n <= most).then(|| (n, bound(n)))
}

/// How the remainder is drawn.
#[derive(Debug)]
pub struct Groups {
    /// The trials of a group.
    pub trials: usize,
    /// A lower bound on the chance that a trial gives an entry.
    pub acceptance: Real,
    /// The random bytes of a group.
    pub bytes: usize,
}

/// A pool's schedule, with what it proves.
#[derive(Debug)]
pub struct Epochs {
    /// The kernel's view.
    pub schedule: Schedule,
    /// A bound on the chance that, in an epoch, a round has more escapes than its window, the
    /// batches to the end of a stage have more than its entries, or a stage needs more groups.
    pub overflow: Real,
    escape: f64,
    groups: Groups,
    batch_bytes: usize,
}

impl Epochs {
    /// The cheapest schedule whose overflow is at most 2^−`bits`, for samples that escape with
    /// this chance. The rounds may take half of that, and each stage a sixteenth twice.
    pub fn new(
        escape: &Real,
        groups: Groups,
        batch_bytes: usize,
        bits: u32,
    ) -> Result<Self, Refusal> {
        let refusal = || format!("has no pool that overflows with a chance of only 2^-{bits}");
        let (half, share) = (
            Real::pow2(-i64::from(bits) - 1),
            Real::pow2(-i64::from(bits) - 4),
        );
        let outrun = |batches: usize, entries| binomial_tail(batches * BATCH, escape, entries);
        // Only at a low precision does `alias-2` have so many escapes that an epoch must be short.
        let fits = |&batches: &usize| outrun(batches, MAX_ENTRIES - WINDOW).surely_at_most(&share);
        let lengths = [MAX_BATCHES, MAX_BATCHES / 2, MAX_BATCHES / 4];
        let batches = lengths.into_iter().find(fits).ok_or_else(refusal)?;
        let rounds = |rows: usize| {
            binomial_tail(rows * ROW, escape, WINDOW) * Real::from(batches * ROWS / rows)
        };
        let found = least(ROWS.ilog2() as usize, &half, |i| rounds(ROWS >> i));
        let (halvings, mut overflow) = found.ok_or_else(refusal)?;

        let rejection = Real::from(1) - &groups.acceptance;
        let (mut held, mut stages) = (0, Vec::new());
        for end in [STAGES[1], STAGES[2], batches] {
            let found = least(MAX_ENTRIES, &share, |entries| outrun(end, entries));
            let (entries, _) = found.ok_or_else(refusal)?;
            let needed = entries.max(1).saturating_sub(held);
            let short = |count: usize| match (count * groups.trials).checked_sub(needed) {
                Some(spare) => binomial_tail(count * groups.trials, &rejection, spare),
                None => Real::from(1),
            };
            let (count, short) = least(MAX_GROUPS, &share, short).ok_or_else(refusal)?;
            // Where no trial fails, the whole of each group is sure to be there.
            let sure = rejection.surely_at_most(&Real::from(0));
            held += if sure { count * groups.trials } else { needed };
            overflow = overflow + outrun(end, held) + short;
            stages.push(Stage {
                entries: held,
                groups: count,
            });
        }
        let schedule = Schedule {
            batches,
            rows: ROWS >> halvings,
            stages: stages.try_into().expect("each stage has its place"),
        };
        Ok(Self {
            schedule,
            overflow,
            escape: escape.to_f64(),
            groups,
            batch_bytes,
        })
    }

    /// The samples of an epoch.
    pub fn samples(&self) -> usize {
        self.schedule.batches * BATCH
    }

    /// The random bytes of a stream's first `count` samples.
    pub fn bytes_for(&self, count: u64) -> u128 {
        let epoch = |batches: usize| {
            let begun = STAGES.iter().zip(&self.schedule.stages);
            let begun = begun.filter(|(first, _)| **first < batches);
            let groups: usize = begun.map(|(_, stage)| stage.groups).sum();
            (groups * self.groups.bytes + batches * self.batch_bytes) as u128
        };
        let (whole, rest) = count.div_rem(&(self.samples() as u64));
        u128::from(whole) * epoch(self.schedule.batches) + epoch((rest as usize).div_ceil(BATCH))
    }

    /// Every epoch is alike, so an epoch is the batch of a certificate.
    pub fn consumption(&self) -> Consumption {
        Consumption::Fixed {
            samples: self.samples(),
            bytes: self.bytes_for(self.samples() as u64) as usize,
        }
    }

    /// The certificate's `pool`.
    pub fn detail(&self) -> Detail {
        let (Schedule { rows, stages, .. }, samples) = (self.schedule, self.samples());
        let stage = |(first, Stage { entries, groups })| json!({"from": first * BATCH, "entries": entries, "groups": groups});
        let value = json!({
            "round": rows * ROW,
            "group_bytes": self.groups.bytes,
            "stages": STAGES.into_iter().zip(stages).map(stage).collect::<Value>(),
        });
        let (entries, mean) = (
            stages[stages.len() - 1].entries,
            self.escape * samples as f64,
        );
        let text = format!(
            "{entries} full-precision draws for {samples} samples, which use {mean:.1} on average"
        );
        Detail::new("pool", value).shown("Pool", text)
    }

    /// A fresh kernel, whose batches come from `fill`.
    pub fn kernel<P: Send + Sync + 'static, L: Lane, const W: usize>(
        &self,
        (plan, cpu): (Arc<P>, Cpu),
        fill: Fill<P, L, W>,
        wrap: fn(&[L]) -> Batch,
    ) -> Box<dyn Kernel> {
        Box::new(Pooled {
            plan,
            cpu,
            fill,
            wrap,
            random: Scratch::new(self.batch_bytes),
            pool: Pool::default(),
            out: Secret::default(),
        })
    }
}

/// Draws a plan's next batch, given a source, scratch space and the pool.
type Fill<P, L, const W: usize> = fn(
    &P,
    Cpu,
    &mut dyn RandomSource,
    &mut [u8],
    &mut Pool<W>,
    &mut [L; BATCH],
) -> Result<(), SourceError>;

struct Pooled<P, L: Lane, const W: usize> {
    plan: Arc<P>,
    cpu: Cpu,
    fill: Fill<P, L, W>,
    wrap: fn(&[L]) -> Batch,
    random: Scratch,
    pool: Pool<W>,
    out: Secret<L, BATCH>,
}

impl<P: Send + Sync, L: Lane, const W: usize> Kernel for Pooled<P, L, W> {
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError> {
        let (random, out) = (self.random.bytes(), &mut self.out.0);
        (self.fill)(&self.plan, self.cpu, source, random, &mut self.pool, out)?;
        Ok(BATCH)
    }

    fn batch(&self) -> Batch<'_> {
        (self.wrap)(&self.out.0)
    }

    fn restart(&mut self) {
        self.pool.restart();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_binomial_bound_is_just_above_the_tail() {
        for (n, most) in [(40, 20), (40, 39), (300, 60), (300, 250)] {
            let term = |j: usize| {
                let sets = num_integer::binomial(BigUint::from(n), j.into());
                Real::from(sets * BigUint::from(7u8).pow((n - j) as u32)) >> (3 * n as i64)
            };
            let exact: Real = (most + 1..=n).map(term).sum();
            let bound = binomial_tail(n, &Real::pow2(-3), most);
            assert!((&exact - (exact.clone() >> 400)).surely_at_most(&bound));
            assert!(bound.surely_at_most(&(&exact + (exact.clone() >> 3))));
        }
        assert_eq!(binomial_tail(300, &Real::pow2(-3), 30).to_f64(), 1.0);
    }
}
