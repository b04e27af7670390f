//! Whole planes of draws from either tier, and the numbering of their escapes.

use core::ops::Range;

use super::planes::Planes;
use super::table::{BATCH, POOL, ROW};
use crate::arch::Simd;
use crate::ct::opaque;
use crate::lane::from_fn;

/// Evaluates `$body` with `$name` bound to `$value`. On vector back ends each listed value gets
/// its own copy of the code, in which loops unroll and tables stay in registers.
macro_rules! specialise {
    ($simd:ty, $name:ident = $value:expr, [$($constant:expr),*], $body:expr) => {{
        let $name = $value;
        let vector = const { !matches!(<$simd>::BACKEND, $crate::Backend::Portable) };
        $(if vector && $name == $constant {
            let $name = $constant;
            $body
        } else)* {
            $body
        }
    }};
}

pub(crate) use specialise;

/// Rows in a batch.
pub const ROWS: usize = BATCH / ROW;

/// One byte of each draw of a batch.
pub(crate) type Plane = [[u8; ROW]; ROWS];

/// The whole planes at the start of `bytes`.
#[inline(always)]
pub(crate) fn planes(bytes: &mut [u8]) -> &mut [Plane] {
    bytes.as_chunks_mut().0.as_chunks_mut().0
}

/// [`POOL`] ranks from the fine tier, whose planes start `random`. A vector wider than those reads
/// on into the next plane, so more bytes must follow. Those lanes are never used.
#[inline(always)]
pub(crate) fn draw_fine<S: Simd>(simd: S, fine: &Planes, random: &[u8]) -> [u8; POOL] {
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
    *pool.first_chunk().expect("a row is longer than the pool")
}

/// Replaces these rows of the second plane by the coarse ranks, and returns each column's count of
/// escapes.
#[inline(always)]
pub(crate) fn draw_coarse<S: Simd>(
    simd: S,
    table: &Planes,
    (columns, depth): (usize, usize),
    planes: &mut [Plane],
    rows: Range<usize>,
) -> [u8; ROW] {
    let planes = &mut planes[..depth];
    let escape = simd.splat((columns - 1) as u8);
    let mut counts = [0; ROW];
    for lane in (0..ROW).step_by(S::LANES) {
        let mut count = simd.splat(0);
        #[allow(clippy::needless_range_loop)] // The row indexes each plane.
        for row in rows.start..rows.end.min(ROWS) {
            let rank = table.draw::<S, true>(
                simd,
                (columns, depth, 0),
                #[inline(always)]
                |i| simd.load(&planes[i][row][lane..]),
            );
            count = simd.increment(count, simd.equal(rank, escape));
            simd.store(rank, &mut planes[1][row][lane..]);
        }
        simd.store(count, &mut counts[lane..]);
    }
    counts
}

/// Replaces each count by a byte that equals the sum of those before it, modulo [`POOL`]. Returns
/// the sum of all, modulo 256.
#[inline(always)]
pub(crate) fn sum_prefixes(counts: &mut [u8; ROW]) -> u8 {
    // The barriers keep these from becoming multiplications, which may be library calls.
    let running = |mut sums: u64| {
        for shift in [8, 16, 32] {
            sums = sums.wrapping_add(opaque(sums << shift));
        }
        sums
    };
    let mut total = 0u8;
    for bytes in counts.as_chunks_mut::<8>().0 {
        // Counts are at most 16, so no byte passes 31 + 8·16 and none carries.
        const { assert!(POOL - 1 + 8 * ROWS < 256) };
        let counts = u64::from_le_bytes(*bytes);
        let sums = running(counts);
        let before = u64::from_le_bytes(from_fn(|_| total % POOL as u8));
        *bytes = (sums - counts + before).to_le_bytes();
        total = total.wrapping_add((sums >> 56) as u8);
    }
    total
}
