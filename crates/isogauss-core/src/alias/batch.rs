//! The kernel that draws a whole batch.

use super::planes::Planes;
use super::table::{BATCH, POOL, ROW, Table, unfold};
use crate::Backend;
use crate::arch::{Cpu, Simd, Task};
use crate::fold::Fold;

/// Evaluates `$body` with `$name` bound to `$value`. On vector back ends each listed value gets
/// its own copy of the code, in which loops unroll and tables stay in registers.
macro_rules! specialise {
    ($simd:ty, $name:ident = $value:expr, [$($constant:expr),*], $body:expr) => {{
        let $name = $value;
        let vector = const { !matches!(<$simd>::BACKEND, Backend::Portable) };
        $(if vector && $name == $constant {
            let $name = $constant;
            $body
        } else)* {
            $body
        }
    }};
}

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

        let (planes, _) = random[fine.depth * POOL..].as_chunks_mut::<BATCH>();
        let mut places = specialise!(
            S,
            shape = (coarse.columns, coarse.depth),
            [(16, 2), (32, 2), (64, 2), (32, 3), (64, 3), (128, 3)],
            draw_coarse(simd, &coarse, shape, planes)
        );
        sum_prefixes(&mut places);

        // The processor can do this while it waits for those sums.
        // A vector wider than the pool reads on into the next plane. Those lanes are never used.
        let mut pool = [0; ROW];
        for lane in (0..POOL).step_by(S::LANES) {
            let ranks = specialise!(S, columns = fine.columns, [64, 128, 256], {
                fine.draw::<S, false>(
                    simd,
                    (columns, fine.depth, fine.short),
                    #[inline(always)]
                    |i| simd.load(&random[i * POOL + lane..]),
                )
            });
            simd.store(ranks, &mut pool[lane..]);
        }

        let pool = pool.first_chunk().expect("a row is longer than the pool");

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

/// Replaces the second plane by the coarse ranks, and returns each column's count of escapes.
#[inline(always)]
fn draw_coarse<S: Simd>(
    simd: S,
    table: &Planes,
    (columns, depth): (usize, usize),
    planes: &mut [[u8; BATCH]],
) -> [u8; ROW] {
    let planes = &mut planes[..depth];
    let escape = simd.splat((columns - 1) as u8);
    let mut counts = [0; ROW];
    for lane in (0..ROW).step_by(S::LANES) {
        let mut count = simd.splat(0);
        for at in (lane..BATCH).step_by(ROW) {
            let rank = table.draw::<S, true>(
                simd,
                (columns, depth, 0),
                #[inline(always)]
                |i| simd.load(&planes[i][at..]),
            );
            count = simd.increment(count, simd.equal(rank, escape));
            simd.store(rank, &mut planes[1][at..]);
        }
        simd.store(count, &mut counts[lane..]);
    }
    counts
}

/// Replaces each count by a byte below 160 that equals the sum of those before it, modulo `POOL`.
#[inline(always)]
fn sum_prefixes(counts: &mut [u8; ROW]) {
    let mut before = 0;
    for bytes in counts.as_chunks_mut::<8>().0 {
        // Counts are at most 16, so no byte passes 31 + 8·16 and none carries.
        const { assert!(POOL - 1 + 8 * (BATCH / ROW) < 160) };
        let counts = u64::from_le_bytes(*bytes);
        let mut sums = counts + before;
        for shift in [8, 16, 32] {
            // The barrier keeps this from becoming a multiplication, which may be a library call.
            sums = sums.wrapping_add(crate::ct::opaque(sums << shift));
        }
        before = (sums >> 56) % POOL as u64;
        *bytes = (sums - counts).to_le_bytes();
    }
}
