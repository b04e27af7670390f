//! One tier of an alias table, and a vector of draws from it.

use crate::arch::Simd;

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
    pub(super) columns: usize,
    pub(super) depth: usize,
    pub(super) halves: usize,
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
    pub(super) fn draw<S: Simd, const SIGNED: bool>(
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
