//! Batches of shifts and counts.

use super::argument::DIGIT_BITS;
use super::stride::Scale;
use crate::alias::BATCH;
use crate::arch::Cpu;
use crate::epoch::{Pool, Schedule, WINDOW};
use crate::lane::{Lane, Secret};
use crate::spline::{Density, Slope, Table};
use crate::{RandomSource, SourceError, ct};

/// A spline gives the shift to this many bits after the point, in the short and in the long form.
pub const GRID_BITS: [u32; 2] = [DIGIT_BITS[0], 72];
/// The long form takes the rest of each shift from a little-endian word of this many bytes.
pub const LOW_BYTES: usize = 8;
/// A source is stuck if it spoils this many batches in a row.
const PATIENCE: usize = 8;

/// The splines, each with the schedule of its pool. A round is a whole batch.
#[derive(Debug)]
pub struct Splines<'a> {
    /// The shift's.
    pub shifts: (Table<'a>, &'a Schedule),
    /// The shift's density.
    pub slope: Slope<'a>,
    /// The count's, and what a value exceeds its count by.
    pub counts: Option<(Table<'a>, &'a Schedule, i64)>,
}

/// The owner of the tables. Only one draw in a batch needs them.
pub trait Tables {
    /// The kernel's view.
    fn splines(&self) -> Splines<'_>;
}

/// Where shifts and counts come from.
#[allow(missing_debug_implementations)]
pub struct Supply<'a> {
    /// The back end.
    pub cpu: Cpu,
    /// The range's constants.
    pub scale: &'a Scale,
    /// The splines.
    pub tables: &'a dyn Tables,
    /// The random bytes.
    pub source: &'a mut dyn RandomSource,
    /// Scratch space for a batch of either spline. It holds secrets afterwards.
    pub random: &'a mut [u8],
    /// In the long form, two rows for the lower digits of the shifts. They last as the [`State`] does.
    pub low_digits: &'a mut [[i64; BATCH]],
}

/// The secrets that last from one draw to the next. They are wiped on drop.
#[derive(Debug, Default)]
pub struct State {
    /// Each shift's value, to its first digit.
    pub(super) shifts: Secret<i64, BATCH>,
    pub(super) counts: Secret<i64, BATCH>,
    /// How many are unused.
    pub(super) left: usize,
    shift_pools: (Pool<8>, Pool<16>),
    count_pools: (Pool<2>, Pool<4>, Pool<8>),
}

impl Supply<'_> {
    /// A batch whose escapes all had entries of their own in the window.
    fn batch<L: Lane, const W: usize>(
        &mut self,
        (table, schedule): (&Table, &Schedule),
        density: &impl Density,
        pool: &mut Pool<W>,
        out: &mut [L; BATCH],
    ) -> Result<(), SourceError> {
        for _ in 0..PATIENCE {
            let (source, random) = (&mut *self.source, &mut *self.random);
            let escapes =
                table.fill_under(density, (self.cpu, schedule), source, random, pool, out)?;
            // Only a batch that is thrown away has too many, and its own bytes decide that.
            let spoilt = ct::top_bit((WINDOW as u64).wrapping_sub(escapes.into()));
            if ct::declassify(spoilt) == 0 {
                return Ok(());
            }
            pool.restart();
        }
        Err(SourceError::Failed)
    }

    fn counts<L: Lane, const W: usize>(
        &mut self,
        (table, schedule, offset): &(Table, &Schedule, i64),
        pool: &mut Pool<W>,
        counts: &mut [i64; BATCH],
    ) -> Result<(), SourceError> {
        let (mut values, offset) = (Secret::<L, BATCH>::default(), *offset);
        self.batch((table, schedule), &table.curve, pool, &mut values.0)?;
        let values = &values.0;
        self.cpu.vectorize(
            #[inline(always)]
            move || {
                for (count, value) in counts.iter_mut().zip(values) {
                    *count = (value.widen() as i64).wrapping_sub(offset);
                }
            },
        );
        Ok(())
    }
}

impl State {
    /// Draws a batch of shifts, and then one of counts.
    #[cold]
    #[inline(never)]
    pub(super) fn refill(&mut self, supply: &mut Supply) -> Result<(), SourceError> {
        let Splines {
            shifts: (table, schedule),
            slope,
            counts,
        } = supply.tables.splines();
        let (spline, shifts) = ((&table, schedule), &mut self.shifts.0);
        if supply.scale.long {
            let mut values = Secret::<i128, BATCH>::default();
            supply.batch(spline, &slope, &mut self.shift_pools.1, &mut values.0)?;
            let words = &mut supply.random[..LOW_BYTES * BATCH];
            supply.source.fill_bytes(words)?;
            let (values, words, low_digits) =
                (&values.0, words.as_chunks().0, &mut *supply.low_digits);
            supply.cpu.vectorize(
                #[inline(always)]
                move || split(values, words, shifts, low_digits),
            );
        } else {
            supply.batch(spline, &slope, &mut self.shift_pools.0, shifts)?;
        }
        if let Some(spline) = &counts {
            let (pools, counts) = (&mut self.count_pools, &mut self.counts.0);
            match spline.0.value_bytes() {
                2 => supply.counts::<i16, 2>(spline, &mut pools.0, counts),
                4 => supply.counts::<i32, 4>(spline, &mut pools.1, counts),
                _ => supply.counts::<i64, 8>(spline, &mut pools.2, counts),
            }?;
        }
        self.left = BATCH;
        Ok(())
    }
}

/// The digits of each value with the low 56 bits of its word after it.
#[inline(always)]
fn split(
    values: &[i128; BATCH],
    words: &[[u8; LOW_BYTES]],
    firsts: &mut [i64; BATCH],
    low_digits: &mut [[i64; BATCH]],
) {
    let [seconds, thirds] = low_digits else {
        panic!("the long form has two rows of lower digits");
    };
    for (i, &word) in words[..BATCH].iter().enumerate() {
        let (low, high) = (values[i] as u64, (values[i] >> 64) as u64);
        let word = u64::from_le_bytes(word);
        firsts[i] = (high << 42 | low >> 22) as i64;
        seconds[i] = (low << 42 >> 25 | word << 8 >> 47) as i64;
        thirds[i] = (word << 25 >> 25) as i64;
    }
}
