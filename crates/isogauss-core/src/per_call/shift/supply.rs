//! Batches of shifts and counts.

use super::argument::DIGIT_BITS;
use super::stride::Scale;
use crate::alias::BATCH;
use crate::arch::Cpu;
use crate::epoch::{Pool, Schedule, WINDOW};
use crate::lane::Secret;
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
    /// Room for a batch of either spline: its random bytes, and for counts their values too. It holds
    /// secrets afterwards.
    pub random: &'a mut [u8],
    /// In the long form, a batch's values of 16 bytes and then its words. They last as the [`State`] does.
    pub long_shifts: &'a mut [u8],
}

/// The secrets that last from one draw to the next. They are wiped on drop.
#[derive(Debug, Default)]
pub struct State {
    /// In the short form, a batch's values of 8 bytes.
    pub(super) shifts: Secret<u8, { 8 * BATCH }>,
    pub(super) counts: Secret<i64, BATCH>,
    /// How many are unused.
    pub(super) left: usize,
    shift_pools: (Pool<8>, Pool<16>),
    count_pools: (Pool<2>, Pool<4>, Pool<8>),
}

/// A batch whose escapes all had entries of their own in the window.
fn batch<const W: usize>(
    (table, schedule, density): (&Table, &Schedule, &impl Density),
    (cpu, source, random): (Cpu, &mut dyn RandomSource, &mut [u8]),
    pool: &mut Pool<W>,
    out: &mut [u8],
) -> Result<(), SourceError> {
    for _ in 0..PATIENCE {
        let escapes = table.fill_under(density, (cpu, schedule), source, random, pool, out)?;
        // Only a batch that is thrown away has too many, and its own bytes decide that.
        let spoilt = ct::top_bit((WINDOW as u64).wrapping_sub(escapes.into()));
        if ct::declassify(spoilt) == 0 {
            return Ok(());
        }
        pool.restart();
    }
    Err(SourceError::Failed)
}

impl Supply<'_> {
    fn counts<const W: usize>(
        &mut self,
        &(ref table, schedule, offset): &(Table, &Schedule, i64),
        pool: &mut Pool<W>,
        counts: &mut [i64; BATCH],
    ) -> Result<(), SourceError> {
        let (values, random) = self.random.split_at_mut(W * BATCH);
        batch(
            (table, schedule, &table.curve),
            (self.cpu, self.source, random),
            pool,
            values,
        )?;
        let (values, _) = values.as_chunks::<W>();
        self.cpu.vectorize(
            #[inline(always)]
            move || widen(values, offset, counts),
        );
        Ok(())
    }
}

#[inline(always)]
fn widen<const W: usize>(values: &[[u8; W]], offset: i64, counts: &mut [i64; BATCH]) {
    for (count, value) in counts.iter_mut().zip(values) {
        let mut bytes = [0; 8];
        bytes[..W].copy_from_slice(value);
        *count = i64::from_le_bytes(bytes).wrapping_sub(offset);
    }
}

impl State {
    /// Draws a batch of shifts, and then one of counts.
    #[cold]
    #[inline(never)]
    pub(super) fn refill(&mut self, supply: &mut Supply) -> Result<(), SourceError> {
        let splines = supply.tables.splines();
        let spline = (&splines.shifts.0, splines.shifts.1, &splines.slope);
        let bytes: (_, &mut dyn RandomSource, _) = (supply.cpu, supply.source, &mut *supply.random);
        if supply.scale.long {
            let (values, words) = supply.long_shifts.split_at_mut(16 * BATCH);
            batch(spline, bytes, &mut self.shift_pools.1, values)?;
            supply.source.fill_bytes(&mut words[..LOW_BYTES * BATCH])?;
        } else {
            batch(spline, bytes, &mut self.shift_pools.0, &mut self.shifts.0)?;
        }
        if let Some(spline) = &splines.counts {
            let (pools, counts) = (&mut self.count_pools, &mut self.counts.0);
            match spline.0.value_bytes() {
                2 => supply.counts(spline, &mut pools.0, counts),
                4 => supply.counts(spline, &mut pools.1, counts),
                _ => supply.counts(spline, &mut pools.2, counts),
            }?;
        }
        self.left = BATCH;
        Ok(())
    }
}
