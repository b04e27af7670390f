//! The tables of `shift` for a range of widths. The rules here fix its stream, so they never change.
//!
//! The bounds decide whether the short form serves, so a sharper proof must keep that choice.

use isogauss_core::alias::{BATCH, ROWS};
use isogauss_core::epoch::{MAX_BATCHES, MAX_ENTRIES, STAGES, Schedule, Stage, WINDOW};
use isogauss_core::per_call::shift::{DIGIT_BITS, GRID_BITS, LOW_BYTES, Scale, Splines, Tables};
use isogauss_core::spline::GROUP;
use serde_json::{Value, json};

use super::proof::{Gap, center_error, smoothing, steps, width_error};
use crate::exact::{Bell, Real};
use crate::method::epoch::{binomial_tail, least};
use crate::method::spline::{SlopeTable, SplineTable};
use crate::per_call::bounds::{Bounds, Facts};

/// Both splines have this precision, whatever is asked for. Fewer bits would be little faster.
const SPLINE_BITS: u32 = 134;
/// An epoch outruns one of its stages with a chance of at most 2^−this. So 2^75 draws, which Falcon-1024
/// may make, meet an overflow with a chance far below 2^−256.
const OVERFLOW_BITS: i64 = 344;
/// The shift alone serves a single width up to this.
const WIDEST_SHIFT: f64 = 3.25;
/// For a range, the shift is no wider than smoothing needs: in the short and in the long form.
const ENOUGH: [f64; 2] = [1.625, 2.25];
/// The short form multiplies by counts in 32 bits.
const MOST_SHORT_COUNT_BITS: u32 = 26;
/// The short form must keep the width within this, which a Rényi proof for 2^74 draws needs.
const SHORT_WIDTH_BITS: i64 = 43;

/// A spline's pool. No batch with more escapes than a window is kept, and nothing seeks, so the first
/// stage is one window, and trials stop as soon as a stage is full.
#[derive(Debug)]
struct Pool {
    schedule: Schedule,
    /// A bound on the chance that a batch is thrown away.
    spoilt: Real,
    overflow: Real,
}

impl Pool {
    fn new(table: &SplineTable) -> Option<Self> {
        let outrun = |batches: usize, most| binomial_tail(batches * BATCH, &table.escape(), most);
        let stage = |end| {
            least(MAX_ENTRIES, &Real::pow2(-OVERFLOW_BITS), |most| {
                outrun(end, most)
            })
        };
        let (second, third) = (stage(STAGES[2])?, stage(MAX_BATCHES)?);
        // The kernel counts a batch's escapes in a byte.
        let miscount = outrun(1, u8::MAX.into()) * Real::from(MAX_BATCHES);
        let stages = [WINDOW, second.0, third.0].map(|entries| Stage { entries, groups: 0 });
        Some(Self {
            schedule: Schedule {
                batches: MAX_BATCHES,
                rows: ROWS,
                stages,
            },
            spoilt: outrun(1, WINDOW),
            overflow: second.1 + third.1 + miscount,
        })
    }

    /// The mean random bytes of a sample, if each stage leaves half of its last group unused.
    fn bytes(&self, table: &SplineTable) -> f64 {
        let entries = self.schedule.stages[STAGES.len() - 1].entries as f64;
        let groups = entries / (GROUP as f64 * table.acceptance.to_f64()) + 0.5;
        let (view, batches) = (table.view(), MAX_BATCHES as f64);
        (view.batch_bytes() as f64 + groups * view.group_bytes() as f64 / batches) / BATCH as f64
    }

    fn json(&self, table: &SplineTable, mut plan: Value) -> Value {
        plan["entries"] = json!(self.schedule.stages.map(|stage| stage.entries));
        plan["acceptance"] = table.acceptance.to_f64().into();
        plan["slots"] = table.view().slots.into();
        plan["log2_slot_overflow"] = table.slot_overflow.log2_ceil().into();
        plan
    }
}

/// The splines and the constants, with what is proved about them.
#[derive(Debug)]
pub struct Plan {
    /// The kernel's constants.
    pub scale: Scale,
    /// The least and the greatest width.
    range: [f64; 2],
    /// What is proved.
    pub bounds: Bounds,
    /// The tables are boxed, or set-up would copy them through more stack than a trapdoor wipes.
    shifts: (Box<SlopeTable>, Pool),
    counts: Option<(Box<SplineTable>, Pool)>,
    steps: Vec<Gap>,
}

impl Plan {
    /// The short or the `long` form, for 1.1 ≤ `least` ≤ `most` ≤ 2^40. The long form serves every such
    /// range, and the short form some.
    pub fn new(range @ [least, most]: [f64; 2], long: bool, precision: u32) -> Option<Self> {
        let single = least == most && most <= WIDEST_SHIFT;
        let wide_enough = |bits: &u32| most <= 0.8 * (1u64 << bits) as f64;
        let mut scale = Scale {
            base: if single {
                least
            } else {
                least.min(ENOUGH[usize::from(long)])
            },
            count_bits: if single { 0 } else { (3..).find(wide_enough)? },
            long,
            bias: 0,
        };
        if !long {
            // These save building tables in vain.
            let allowed = Real::pow2(-i64::from(precision));
            let close = width_error(&scale, range).surely_at_most(&Real::pow2(-SHORT_WIDTH_BITS));
            let hopeless = precision > DIGIT_BITS[0] + 2
                || allowed.surely_at_most(&smoothing(scale.base).distance);
            if !close || hopeless || scale.count_bits > MOST_SHORT_COUNT_BITS {
                return None;
            }
        }

        let grid_bits = GRID_BITS[usize::from(long)];
        let shifts =
            Box::new(SlopeTable::new(&Real::from_f64(scale.base), grid_bits, SPLINE_BITS).ok()?);
        let offset = shifts.spline.offset() >> (grid_bits - DIGIT_BITS[0]);
        scale.bias = (1 << (DIGIT_BITS[0] - 1)) - offset as i64;
        let counts = match scale.count_bits {
            0 => None,
            bits => {
                // Four cells make a deviation.
                let bell = Bell::centered(Real::pow2(2 * i64::from(bits)));
                let table = SplineTable::gaussian(&bell, bits - 2, SPLINE_BITS).ok()?;
                Some((Pool::new(&table)?, Box::new(table)))
            }
        };
        let steps = steps(
            &scale,
            range,
            &shifts,
            counts.as_ref().map(|counts| &*counts.1),
        );
        let whole = steps[1..].iter().fold(steps[0].clone(), Gap::then);

        let pool = Pool::new(&shifts.spline)?;
        let pools = || {
            [&pool]
                .into_iter()
                .chain(counts.as_ref().map(|counts| &counts.0))
        };
        let (one, spoilt) = (
            Real::from(1),
            pools().map(|pool| pool.spoilt.clone()).sum::<Real>(),
        );
        let bounds = Bounds {
            distance: whole.distance,
            chi_square: (whole.hellinger * (Real::from(2) + &whole.ratio)).pow(2),
            ratio: whole.ratio,
            drift: &spoilt / (&one - &spoilt),
            overflow: pools().map(|pool| pool.overflow.clone()).sum::<Real>() / (one - spoilt),
        };
        Some(Self {
            scale,
            range,
            bounds,
            shifts: (shifts, pool),
            counts: counts.map(|(pool, table)| (table, pool)),
            steps,
        })
    }

    fn pooled(&self) -> impl Iterator<Item = (&SplineTable, &Pool)> {
        let counts = self.counts.iter().map(|(table, pool)| (&**table, pool));
        [(&self.shifts.0.spline, &self.shifts.1)]
            .into_iter()
            .chain(counts)
    }

    /// The room that a batch needs.
    pub fn scratch_bytes(&self) -> usize {
        let counts = self.counts.as_ref().map(|(table, _)| table.view());
        let counts = counts.map_or(0, |view| view.batch_bytes() + view.value_bytes() * BATCH);
        counts.max(self.shifts.0.spline.view().batch_bytes())
    }

    /// What the certificate says.
    pub fn facts(&self) -> Facts {
        let splines: f64 = self.pooled().map(|(table, pool)| pool.bytes(table)).sum();
        let counts = self.counts.as_ref().map_or(0, |counts| counts.0.bytes());
        Facts {
            bounds: self.bounds.clone(),
            leak: Real::from(0),
            trials: 1.0,
            table_bytes: self.shifts.0.bytes() + counts,
            random_bytes: splines + (LOW_BYTES * usize::from(self.scale.long)) as f64,
            plan: self.json(),
        }
    }

    /// All that is needed to recompute the bounds and the stream.
    fn json(&self) -> Value {
        let (scale, (shifts, pool)) = (&self.scale, &self.shifts);
        let step = |gap: &Gap| {
            json!({
                "step": gap.name,
                "log2_distance": gap.distance.log2_ceil(),
                "log2_hellinger": gap.hellinger.log2_ceil(),
                "log2_ratio": gap.ratio.log2_ceil(),
            })
        };
        let counts = self.counts.as_ref();
        json!({
            "form": if scale.long { "long" } else { "short" },
            "base_sigma": scale.base,
            "grid_bits": GRID_BITS[usize::from(scale.long)],
            "count_bits": scale.count_bits,
            "shifts": pool.json(&shifts.spline, shifts.json()),
            "counts": counts.map(|(table, pool)| pool.json(table, table.json())),
            "log2_center_error": center_error(scale).log2_ceil(),
            "log2_width_error": counts.map(|_| width_error(scale, self.range).log2_ceil()),
            "steps": self.steps.iter().map(step).collect::<Value>(),
        })
    }
}

impl Tables for Plan {
    fn splines(&self) -> Splines<'_> {
        let (shifts, pool) = &self.shifts;
        let counts = self.counts.as_ref();
        Splines {
            shifts: (shifts.spline.view(), &pool.schedule),
            slope: shifts.slope(),
            counts: counts
                .map(|(table, pool)| (table.view(), &pool.schedule, table.offset() as i64)),
        }
    }
}
