//! The contract between kernels and back ends.

use crate::Backend;

/// Constant-time operations on vectors of unsigned bytes.
pub trait Simd: Copy {
    /// The back end that this token proves.
    const BACKEND: Backend;
    /// Bytes in a vector: 16, 32 or 64.
    const LANES: usize;

    /// A vector of bytes.
    type Bytes: Copy;
    /// One truth value for each lane.
    type Mask: Copy;
    /// Table indices, prepared once for any number of look-ups.
    type Index;

    /// Reads the first `LANES` bytes.
    fn load(self, bytes: &[u8]) -> Self::Bytes;
    /// Writes the first `LANES` bytes.
    fn store(self, v: Self::Bytes, bytes: &mut [u8]);
    /// `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Bytes;
    /// Bitwise and.
    fn and(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// Bitwise exclusive or.
    fn xor(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// `a - b`, wrapping.
    fn subtract(self, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// `v << bits` in each lane. `bits` is public, and at most 8.
    fn shift_left(self, v: Self::Bytes, bits: u32) -> Self::Bytes;
    /// `v >> bits` in each lane. `bits` is public, and at most 8.
    fn shift_right(self, v: Self::Bytes, bits: u32) -> Self::Bytes;
    /// Interleaves each group of 16 lanes, whatever the vector's length: a0, b0, … a7, b7 in that
    /// group of the first result, and a8, b8, … a15, b15 in the second.
    fn zip(self, a: Self::Bytes, b: Self::Bytes) -> [Self::Bytes; 2];
    /// `a == b`.
    fn equal(self, a: Self::Bytes, b: Self::Bytes) -> Self::Mask;
    /// `v >= 128`.
    fn top_bit(self, v: Self::Bytes) -> Self::Mask;
    /// `a >= b`.
    fn at_least(self, a: Self::Bytes, b: Self::Bytes) -> Self::Mask;
    /// `a > b`, or `tie` where they are equal: one more byte of a long comparison.
    fn above_or(self, a: Self::Bytes, b: Self::Bytes, tie: Self::Mask) -> Self::Mask;
    /// [`Self::above_or`] for lanes below 128.
    #[inline(always)]
    fn above_or_small(self, a: Self::Bytes, b: Self::Bytes, tie: Self::Mask) -> Self::Mask {
        self.above_or(a, b, tie)
    }
    /// `a` where `mask` holds, and `b` elsewhere.
    fn select(self, mask: Self::Mask, a: Self::Bytes, b: Self::Bytes) -> Self::Bytes;
    /// `v + 1` where `mask` holds, and `v` elsewhere. Lanes must be below 255.
    fn increment(self, v: Self::Bytes, mask: Self::Mask) -> Self::Bytes;
    /// `(v + 1) / 2`, without overflow.
    fn halve_up(self, v: Self::Bytes) -> Self::Bytes;
    /// Sets each of the first `LANES` sums to `sum * k + magnitude`, or to `sum * k - magnitude`
    /// where `negative` holds, wrapping.
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: Self::Bytes, negative: Self::Mask);
    /// [`Self::scale_add`] for terms from −128 to 127.
    #[inline(always)]
    fn scale_add_small(
        self,
        sums: &mut [i16],
        k: i16,
        magnitude: Self::Bytes,
        negative: Self::Mask,
    ) {
        self.scale_add(sums, k, magnitude, negative);
    }
    /// The sign bits of four doubles, the first lowest.
    #[inline(always)]
    fn signs(self, doubles: [f64; 4]) -> u32 {
        let sign = |i: usize| ((doubles[i].to_bits() >> 63) as u32) << i;
        sign(0) | sign(1) | sign(2) | sign(3)
    }
    /// Prepares look-ups in tables of `columns` bytes, a power of two from 16 to 256. Lanes must
    /// be below `columns`.
    fn index(self, v: Self::Bytes, columns: usize) -> Self::Index;
    /// `table[index]` in each lane, with no secret address. `table` may be just the lower half of
    /// the columns, if that is 16 or more. The other lanes then get any byte.
    fn lookup(self, table: &[u8], index: &Self::Index) -> Self::Bytes;
    /// `ring[v % 32]` in each lane, with no secret address. Lanes must be below 128.
    #[inline(always)]
    fn lookup_ring(self, ring: &[u8; 32], v: Self::Bytes) -> Self::Bytes {
        self.lookup(ring, &self.index(self.and(v, self.splat(31)), 32))
    }
}

/// Work that can run on any back end.
pub trait Task {
    /// What the work returns.
    type Output;

    /// Whether the work ignores the token, and leaves its loops for the compiler to vectorise. A
    /// back end that would compile those no better then shares the portable copy.
    const PLAIN: bool = false;

    /// Does the work. Mark this and all that it calls `#[inline(always)]`: code that is not
    /// inlined is compiled without the token's features.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}
