//! One tier of an alias table, and a vector of draws from it.

use crate::arch::Simd;

/// One alias table, as planes of one byte for each column: the thresholds' bytes, most significant
/// first, and then the aliases.
///
/// A draw is a big-endian integer with one byte for each threshold plane. The low bits of its
/// first byte name the column, and the first plane repeats them, so they compare equal. A draw
/// below the column's threshold gives the column, and any other gives the alias.
///
/// Far ranks have tiny thresholds, so the planes after the first may start with some *short* ones,
/// whose upper half is zero and is not stored. With 32 columns, a depth of 4 and one short plane:
///
/// ```text
///             column 0 … 15   16 … 31      offset in `bytes`   compared with
///           ┌───────────────┬───────────┐
/// plane 0   │ top 3 bits, then column   │    0                 byte 0 of the draw
///           ├───────────────┬───────────┘
/// plane 1   │ next 8 bits   │ (zeros)       32                 byte 1
///           ├───────────────┴───────────┐
/// plane 2   │ next 8 bits               │   48                 byte 2
/// plane 3   │ last 8 bits               │   80                 byte 3
///           ├───────────────────────────┤
/// plane 4   │ alias                     │  112
///           └───────────────────────────┘
///
/// byte 0:  7 6 5   4 3 2 1 0      In a coarse tier, bit 7 of the draw is the sign
///          height  column         and that of plane 0 is zero.
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Planes<'a> {
    bytes: &'a [u8],
    pub(crate) columns: usize,
    pub(crate) depth: usize,
    pub(crate) short: usize,
}

impl<'a> Planes<'a> {
    /// # Panics
    ///
    /// Unless `columns` is a power of two from 16 to 256, a short plane has 16 or more, and `bytes`
    /// is the short planes and two or more whole planes.
    #[inline]
    pub const fn new(bytes: &'a [u8], columns: usize, short: usize) -> Self {
        assert!(columns.is_power_of_two() && 16 <= columns && columns <= 256);
        assert!(short == 0 || columns >= 32);
        let whole = bytes.len() + short * (columns / 2);
        let planes = whole >> columns.trailing_zeros();
        assert!(whole & (columns - 1) == 0 && planes >= short + 2);
        Self {
            bytes,
            columns,
            depth: planes - 1,
            short,
        }
    }

    /// One vector of draws, whose byte `i` comes from `random(i)`. `columns`, `depth` and `short`
    /// repeat the fields, as constants where the caller has them. If `SIGNED`, the first byte's top
    /// bit is no part of the draw.
    #[inline(always)]
    pub(crate) fn draw<S: Simd, const SIGNED: bool>(
        &self,
        simd: S,
        (columns, depth, short): (usize, usize, usize),
        random: impl Fn(usize) -> S::Bytes,
    ) -> S::Bytes {
        let half = columns / 2;
        let bytes = &self.bytes[..(depth + 1) * columns - short * half];
        let column = simd.and(random(0), simd.splat((columns - 1) as u8));
        let index = simd.index(column, columns);
        let plane = |i: usize| &bytes[i * columns - short * half..][..columns];
        let mut aliased = simd.equal(column, column);
        for i in (short + 1..depth).rev() {
            aliased = simd.above_or(random(i), simd.lookup(plane(i), &index), aliased);
        }
        let upper = simd.at_least(column, simd.splat(half as u8));
        for i in (1..short + 1).rev() {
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
