//! The kernel that draws a whole batch.

use super::draws::{ROWS, draw_coarse, draw_fine, planes, specialise, sum_prefixes};
use super::table::{BATCH, POOL, ROW, Table, unfold};
use crate::Backend;
use crate::arch::{Cpu, Simd, Task};
use crate::fold::Fold;

impl Table<'_> {
    /// Draws a batch of offsets x, and sets each sum to `sum * k + x`, wrapping. It overwrites
    /// part of `random`.
    ///
    /// # Panics
    ///
    /// If `random` is shorter than [`Self::batch_bytes`].
    #[inline]
    pub fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        cpu.run(ScaleAdd {
            table: self,
            random,
            k,
            sums,
        });
    }
}

struct ScaleAdd<'a> {
    table: &'a Table<'a>,
    random: &'a mut [u8],
    k: i16,
    sums: &'a mut [i16; BATCH],
}

impl Task for ScaleAdd<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Table { coarse, fine, .. } = *self.table;
        let random = &mut self.random[..self.table.batch_bytes()];

        let planes = planes(&mut random[fine.depth * POOL..]);
        let mut places = specialise!(
            S,
            shape = (coarse.columns, coarse.depth),
            [(16, 2), (32, 2), (64, 2), (32, 3), (64, 3), (128, 3)],
            draw_coarse(simd, &coarse, shape, planes, 0..ROWS)
        );
        sum_prefixes(&mut places);

        // The processor can do this while it waits for those sums.
        let pool = &draw_fine(simd, &fine, random);

        let (planes, _) = random[fine.depth * POOL..].as_chunks::<BATCH>();
        let drawn = Drawn {
            signs: &planes[0],
            ranks: &planes[1],
            escape: (coarse.columns - 1) as u8,
            places: &places,
            pool,
        };
        // Only 256 columns have ranks whose offsets pass a signed byte.
        let (fold, small, k) = (self.table.fold, fine.columns <= 128, self.k);
        specialise!(
            S,
            form = (fold, small, k == 0),
            [
                (Fold::Whole, true, true),
                (Fold::Whole, true, false),
                (Fold::Whole, false, false)
            ],
            drawn.add_to(simd, form, k, self.sums)
        );
    }
}

/// A batch's coarse draws, with what settles their escapes.
struct Drawn<'a> {
    signs: &'a [u8; BATCH],
    ranks: &'a [u8; BATCH],
    escape: u8,
    /// The pool entry of each column's first escape, modulo `POOL`.
    places: &'a [u8; ROW],
    pool: &'a [u8; POOL],
}

impl Drawn<'_> {
    /// Sets each sum to `sum * k + x`. `small` says that x fits a byte, and `first` that k is zero.
    #[inline(always)]
    fn add_to<S: Simd>(
        &self,
        simd: S,
        (fold, small, first): (Fold, bool, bool),
        k: i16,
        sums: &mut [i16; BATCH],
    ) {
        let (k, escape) = (if first { 0 } else { k }, simd.splat(self.escape));
        for lane in (0..ROW).step_by(S::LANES) {
            let mut place = simd.and(simd.load(&self.places[lane..]), simd.splat(POOL as u8 - 1));
            for at in (lane..BATCH).step_by(ROW) {
                let rank = simd.load(&self.ranks[at..]);
                let escaped = simd.equal(rank, escape);
                let rank = simd.select(escaped, simd.lookup_ring(self.pool, place), rank);
                place = simd.increment(place, escaped);
                let (magnitude, negative) = unfold(simd, fold, rank, simd.load(&self.signs[at..]));
                if small && S::BACKEND != Backend::Portable {
                    simd.scale_add_small(&mut sums[at..], k, magnitude, negative);
                } else {
                    simd.scale_add(&mut sums[at..], k, magnitude, negative);
                }
            }
        }
    }
}
