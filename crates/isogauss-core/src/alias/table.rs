//! The two tiers, and one draw from them.

use super::planes::Planes;
use crate::arch::{Cpu, Simd, Task};
use crate::fold::Fold;

/// Samples in a batch.
pub const BATCH: usize = 1024;
/// Fine draws in a batch.
pub const POOL: usize = 32;
/// A batch is a matrix with rows of this length. Escapes are numbered down each column in turn.
pub const ROW: usize = 64;

/// A two-tier table of ranks.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// Its draws give their top bit to the sign, and its last column is the escape.
    pub(crate) coarse: Planes<'a>,
    pub(crate) fine: Planes<'a>,
    pub(crate) fold: Fold,
}

impl<'a> Table<'a> {
    /// No rank in `fine` may be 255.
    ///
    /// # Panics
    ///
    /// If `coarse` has more than 128 columns, fewer than two threshold planes, or short planes.
    #[inline]
    pub const fn new(coarse: Planes<'a>, fine: Planes<'a>, fold: Fold) -> Self {
        assert!(coarse.columns <= 128 && coarse.depth >= 2 && coarse.short == 0);
        Self { coarse, fine, fold }
    }

    /// Random bytes for one batch: the fine draws as planes of [`POOL`] bytes, and then the coarse
    /// draws as planes of [`BATCH`] bytes.
    pub const fn batch_bytes(&self) -> usize {
        self.fine.depth * POOL + self.coarse.depth * BATCH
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
            (fine.columns, fine.depth, fine.short),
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
