//! `alias-2`: the tables of `alias`, with the fine tier filling an epoch's pool.

use super::pool::{Pool, Schedule, WINDOW};
use crate::alias::{BATCH, Plane, ROW, ROWS, Table, draw_fine, planes, specialise, unfold};
use crate::arch::bytes::write_bytes;
use crate::arch::{Cpu, Simd, Task};
use crate::fold::Fold;
use crate::lane::Lane;
use crate::{RandomSource, SourceError};

impl Table<'_> {
    /// Random bytes for a group of fine draws, as planes of [`WINDOW`] bytes.
    pub const fn group_bytes(&self) -> usize {
        self.fine.depth * WINDOW
    }

    /// Random bytes for a batch of coarse draws, as planes of [`BATCH`] bytes.
    pub const fn coarse_bytes(&self) -> usize {
        self.coarse.depth * BATCH
    }

    /// Draws a batch of offsets, as `i16` or, if they all fit, as `i8`. `random` is scratch space of
    /// [`Self::coarse_bytes`], which is more than a group, and holds secrets afterwards.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn fill_from_pool<L: Lane, R: RandomSource + ?Sized>(
        &self,
        (cpu, schedule): (Cpu, &Schedule),
        source: &mut R,
        random: &mut [u8],
        pool: &mut Pool<1>,
        out: &mut [L; BATCH],
    ) -> Result<(), SourceError> {
        let lengths = (self.group_bytes(), self.coarse_bytes());
        pool.read_batch(schedule, source, random, lengths, |pool, random| {
            let ranks = cpu.run(DrawFine(self, random));
            pool.extend(ranks.into_iter().map(|rank| [rank]));
        })?;
        cpu.run(DrawBatch {
            table: self,
            schedule,
            planes: planes(random),
            pool,
            out,
        });
        Ok(())
    }
}

struct DrawFine<'a>(&'a Table<'a>, &'a [u8]);

impl Task for DrawFine<'_> {
    type Output = [u8; WINDOW];

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> [u8; WINDOW] {
        draw_fine(simd, &self.0.fine, self.1)
    }
}

struct DrawBatch<'a, L> {
    table: &'a Table<'a>,
    schedule: &'a Schedule,
    planes: &'a mut [Plane],
    pool: &'a mut Pool<1>,
    out: &'a mut [L; BATCH],
}

impl<L: Lane> Task for DrawBatch<'_, L> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self {
            table,
            schedule,
            planes,
            pool,
            out,
        } = self;
        let coarse = &table.coarse;
        let sizes = (schedule.capacity(), 1);
        let escape = simd.splat((coarse.columns - 1) as u8);
        let (out, _) = out.as_chunks_mut::<ROW>();
        for rows in schedule.rounds() {
            let round = specialise!(
                S,
                shape = (coarse.columns, coarse.depth),
                [(16, 2), (32, 2), (64, 2), (64, 3)],
                pool.round(simd, sizes, (coarse, shape), planes, rows.clone())
            );
            let [signs, ranks, ..] = &*planes else {
                panic!("a coarse draw has two bytes");
            };
            specialise!(S, fold = table.fold, [Fold::Whole], {
                for lane in (0..ROW).step_by(S::LANES) {
                    let mut places = round.places(simd, lane);
                    for row in rows.start..rows.end.min(ROWS) {
                        let rank = simd.load(&ranks[row][lane..]);
                        let escaped = simd.equal(rank, escape);
                        let rank = simd.select(escaped, round.entry(simd, 0, places), rank);
                        places = simd.increment(places, escaped);
                        let (size, negative) =
                            unfold(simd, fold, rank, simd.load(&signs[row][lane..]));
                        store_signed(simd, size, negative, &mut out[row][lane..][..S::LANES]);
                    }
                }
            });
        }
    }
}

#[inline(always)]
fn store_signed<S: Simd, L: Lane>(simd: S, size: S::Bytes, negative: S::Mask, out: &mut [L]) {
    if size_of::<L>() == 1 {
        let ones = simd.select(negative, simd.splat(0xff), simd.splat(0));
        let signed = simd.subtract(simd.xor(size, ones), ones);
        write_bytes(
            out,
            #[inline(always)]
            |bytes| simd.store(signed, bytes),
        );
    } else {
        let mut words = [0; ROW];
        simd.scale_add(&mut words, 0, size, negative);
        for (out, word) in out.iter_mut().zip(words) {
            *out = L::truncate(word.into());
        }
    }
}
