//! Walker's alias method on tables held in vector registers, in two tiers.
//!
//! A byte shuffle reads a table without a secret address, and serves a whole vector of samples.
//! Comparing 128-bit thresholds that way would still take 17 random bytes a sample, nearly all of
//! which decide nothing. So the law is split as a mixture. The *coarse* table holds each
//! probability rounded down to two or three bytes, and gives the mass that is left to an *escape*.
//! The *fine* table holds that remainder, at full precision. A batch draws a small pool from the
//! fine table, and its n-th escape takes the n-th value of the pool.
//!
//! Which pool entry an escape takes depends on coarse draws alone, so each sample has exactly the
//! mixture's law. Samples are independent unless a batch has more escapes than the pool has
//! entries, when the pool wraps round. The certificate bounds the chance of that.
//!
//! Every batch runs the same instructions on the same addresses.

use crate::Backend;
use crate::arch::{Cpu, Simd, Task};
use crate::fold::Fold;

/// Samples in a batch.
pub const BATCH: usize = 1024;
/// Fine draws in a batch.
pub const POOL: usize = 32;
/// A batch is a matrix with rows of this length. Escapes are numbered down each column in turn.
pub const ROW: usize = 64;

/// One alias table, as planes of one byte for each column: the thresholds' bytes, most significant
/// first, and then the aliases.
///
/// A draw is a big-endian integer with one byte for each threshold plane. The low bits of its
/// first byte name the column, and the first plane repeats them, so they compare equal. A draw
/// below the column's threshold gives the column, and any other gives the alias.
///
/// Far ranks have tiny thresholds, so the planes after the first may start with some *halves*: planes
/// whose upper half is zero, and is not stored.
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    bytes: &'a [u8],
    columns: usize,
    depth: usize,
    halves: usize,
}

impl<'a> Planes<'a> {
    /// # Panics
    ///
    /// Unless `columns` is a power of two from 16 to 256, a half has 16 or more, and `bytes` is the
    /// halves and two or more whole planes.
    #[inline]
    pub const fn new(bytes: &'a [u8], columns: usize, halves: usize) -> Self {
        assert!(columns.is_power_of_two() && 16 <= columns && columns <= 256);
        assert!(halves == 0 || columns >= 32);
        let whole = bytes.len() + halves * (columns / 2);
        let planes = whole >> columns.trailing_zeros();
        assert!(whole & (columns - 1) == 0 && planes >= halves + 2);
        Self {
            bytes,
            columns,
            depth: planes - 1,
            halves,
        }
    }

    /// One vector of draws, whose byte `i` comes from `random(i)`. `columns`, `depth` and `halves`
    /// repeat the fields, as constants where the caller has them. If `SIGNED`, the first byte's top
    /// bit is no part of the draw.
    #[inline(always)]
    fn draw<S: Simd, const SIGNED: bool>(
        &self,
        simd: S,
        (columns, depth, halves): (usize, usize, usize),
        random: impl Fn(usize) -> S::Bytes,
    ) -> S::Bytes {
        let half = columns / 2;
        let bytes = &self.bytes[..(depth + 1) * columns - halves * half];
        let column = simd.and(random(0), simd.splat((columns - 1) as u8));
        let index = simd.index(column, columns);
        let plane = |i: usize| &bytes[i * columns - halves * half..][..columns];
        let mut aliased = simd.equal(column, column);
        for i in (halves + 1..depth).rev() {
            aliased = simd.above_or(random(i), simd.lookup(plane(i), &index), aliased);
        }
        let upper = simd.at_least(column, simd.splat(half as u8));
        for i in (1..halves + 1).rev() {
            let stored = simd.lookup(&bytes[(i + 1) * half..][..half], &index);
            let threshold = simd.select(upper, simd.splat(0), stored);
            aliased = simd.above_or(random(i), threshold, aliased);
        }
        let threshold = simd.lookup(&bytes[..columns], &index);
        aliased = if SIGNED {
            simd.above_or_small(simd.and(random(0), simd.splat(0x7f)), threshold, aliased)
        } else {
            simd.above_or(random(0), threshold, aliased)
        };
        simd.select(aliased, simd.lookup(plane(depth), &index), column)
    }
}

/// A two-tier table of ranks.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// Its draws give their top bit to the sign, and its last column is the escape.
    coarse: Planes<'a>,
    fine: Planes<'a>,
    fold: Fold,
}

impl<'a> Table<'a> {
    /// No rank in `fine` may be 255.
    ///
    /// # Panics
    ///
    /// If `coarse` has more than 128 columns, fewer than two threshold planes, or halves.
    #[inline]
    pub const fn new(coarse: Planes<'a>, fine: Planes<'a>, fold: Fold) -> Self {
        assert!(coarse.columns <= 128 && coarse.depth >= 2 && coarse.halves == 0);
        Self { coarse, fine, fold }
    }

    /// Random bytes for one batch: the fine draws as planes of [`POOL`] bytes, and then the coarse
    /// draws as planes of [`BATCH`] bytes.
    pub const fn batch_bytes(&self) -> usize {
        self.fine.depth * POOL + self.coarse.depth * BATCH
    }

    /// Draws a batch of offsets x, and sets each sum to `sum * k + x`, wrapping. It overwrites
    /// part of `random`.
    ///
    /// # Panics
    ///
    /// If `random` is shorter than [`Self::batch_bytes`].
    #[inline]
    pub fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        cpu.run(Batch {
            table: self,
            random,
            k,
            sums,
        });
    }

    /// Random bytes for [`Self::draw_one`]: a fine draw, and then a coarse one.
    pub const fn single_bytes(&self) -> usize {
        self.fine.depth + self.coarse.depth
    }

    /// Draws one offset with the same law, for callers that cannot keep a batch.
    ///
    /// # Panics
    ///
    /// If `random` is shorter than [`Self::single_bytes`].
    pub fn draw_one(&self, cpu: Cpu, random: &[u8]) -> i32 {
        cpu.run(Single {
            table: self,
            random,
        })
    }
}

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

struct Batch<'a> {
    table: &'a Table<'a>,
    random: &'a mut [u8],
    k: i16,
    sums: &'a mut [i16; BATCH],
}

impl Task for Batch<'_> {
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
                    (columns, fine.depth, fine.halves),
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

/// [`Fold::offset`] as a magnitude and a sign, for ranks below 255. The sign bit tops `first`.
#[inline(always)]
pub(crate) fn unfold<S: Simd>(
    simd: S,
    fold: Fold,
    rank: S::Bytes,
    first: S::Bytes,
) -> (S::Bytes, S::Mask) {
    match fold {
        Fold::Whole | Fold::Half => {
            let negative = simd.top_bit(first);
            let magnitude = if fold == Fold::Half {
                simd.increment(rank, negative)
            } else {
                rank
            };
            (magnitude, negative)
        }
        Fold::Below | Fold::Above => {
            let parity = simd.and(rank, simd.splat(1));
            let negative = simd.equal(parity, simd.splat(u8::from(fold == Fold::Below)));
            (simd.halve_up(rank), negative)
        }
    }
}

struct Single<'a> {
    table: &'a Table<'a>,
    random: &'a [u8],
}

impl Task for Single<'_> {
    type Output = i32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> i32 {
        let Table { coarse, fine, fold } = *self.table;
        let (fine_bytes, coarse_bytes) = self.random.split_at(fine.depth);
        let fine_rank = fine.draw::<S, false>(
            simd,
            (fine.columns, fine.depth, fine.halves),
            #[inline(always)]
            |i| simd.splat(fine_bytes[i]),
        );
        let rank = coarse.draw::<S, true>(
            simd,
            (coarse.columns, coarse.depth, 0),
            #[inline(always)]
            |i| simd.splat(coarse_bytes[i]),
        );
        let escaped = simd.equal(rank, simd.splat((coarse.columns - 1) as u8));
        let mut lanes = [0; ROW];
        simd.store(simd.select(escaped, fine_rank, rank), &mut lanes);
        fold.offset(lanes[0].into(), (coarse_bytes[0] >> 7).into())
    }
}
