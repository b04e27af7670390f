//! The back end for WebAssembly's SIMD: 16 lanes, and tables read sixteen bytes at a time by
//! `i8x16.swizzle`.
//!
//! An engine without SIMD refuses a whole module that holds any, so nothing can be detected at run
//! time. This file is built only on request: by the feature `simd128`, or the target's own.

use core::arch::wasm32::*;

use super::rows::Rows;
use super::{Simd, Task};
use crate::Backend;
use crate::lane::from_fn;

/// The token for WebAssembly's SIMD.
#[derive(Clone, Copy, Debug)]
pub struct Simd128(());

impl Simd128 {
    /// The token. That the module was loaded proves the feature.
    pub fn detect() -> Option<Self> {
        Some(Self(()))
    }

    /// Runs `task` with the feature enabled.
    #[target_feature(enable = "simd128")]
    #[inline(never)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }
}

/// Sets each of the first sixteen sums to `sum * k + term`.
#[inline(always)]
fn add_terms(sums: &mut [i16], k: i16, terms: [v128; 2]) {
    let sums = sums[..16].as_mut_ptr().cast::<v128>();
    for (i, terms) in terms.into_iter().enumerate() {
        // SAFETY: the slice has two vectors.
        unsafe {
            let scaled = i16x8_mul(sums.add(i).read_unaligned(), i16x8_splat(k));
            sums.add(i).write_unaligned(i16x8_add(scaled, terms));
        }
    }
}

impl Simd for Simd128 {
    const BACKEND: Backend = Backend::Simd128;
    const LANES: usize = 16;

    type Bytes = v128;
    type Mask = v128;
    /// For each group of sixteen columns, indices that are below 16 inside that group alone. The
    /// others give zero.
    type Index = [v128; 16];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> v128 {
        // SAFETY: the slice has 16 bytes.
        unsafe { v128_load(bytes[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, v: v128, bytes: &mut [u8]) {
        // SAFETY: the slice has 16 bytes.
        unsafe { v128_store(bytes[..16].as_mut_ptr().cast(), v) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> v128 {
        u8x16_splat(byte)
    }

    #[inline(always)]
    fn and(self, a: v128, b: v128) -> v128 {
        v128_and(a, b)
    }

    #[inline(always)]
    fn xor(self, a: v128, b: v128) -> v128 {
        v128_xor(a, b)
    }

    #[inline(always)]
    fn subtract(self, a: v128, b: v128) -> v128 {
        u8x16_sub(a, b)
    }

    #[inline(always)]
    fn shift_left(self, v: v128, bits: u32) -> v128 {
        // A shift of bytes would take its distance modulo 8.
        self.and(u16x8_shl(v, bits), self.splat((0xff_u32 << bits) as u8))
    }

    #[inline(always)]
    fn shift_right(self, v: v128, bits: u32) -> v128 {
        self.and(u16x8_shr(v, bits), self.splat((0xff_u32 >> bits) as u8))
    }

    #[inline(always)]
    fn zip(self, a: v128, b: v128) -> [v128; 2] {
        [
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(a, b),
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(a, b),
        ]
    }

    #[inline(always)]
    fn equal(self, a: v128, b: v128) -> v128 {
        u8x16_eq(a, b)
    }

    #[inline(always)]
    fn top_bit(self, v: v128) -> v128 {
        i8x16_lt(v, self.splat(0))
    }

    #[inline(always)]
    fn at_least(self, a: v128, b: v128) -> v128 {
        u8x16_ge(a, b)
    }

    #[inline(always)]
    fn above_or(self, a: v128, b: v128, tie: v128) -> v128 {
        self.select(self.equal(a, b), tie, self.at_least(a, b))
    }

    #[inline(always)]
    fn above_or_small(self, a: v128, b: v128, tie: v128) -> v128 {
        i8x16_gt(a, i8x16_add(b, tie))
    }

    #[inline(always)]
    fn select(self, mask: v128, a: v128, b: v128) -> v128 {
        v128_bitselect(a, b, mask)
    }

    #[inline(always)]
    fn increment(self, v: v128, mask: v128) -> v128 {
        u8x16_sub(v, mask)
    }

    #[inline(always)]
    fn halve_up(self, v: v128) -> v128 {
        u8x16_avgr(v, self.splat(0))
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: v128, negative: v128) {
        // Under the mask this is (255 − magnitude) − 255.
        let flipped = v128_xor(magnitude, negative);
        let terms = [
            i16x8_sub(
                u16x8_extend_low_u8x16(flipped),
                u16x8_extend_low_u8x16(negative),
            ),
            i16x8_sub(
                u16x8_extend_high_u8x16(flipped),
                u16x8_extend_high_u8x16(negative),
            ),
        ];
        add_terms(sums, k, terms);
    }

    #[inline(always)]
    fn scale_add_small(self, sums: &mut [i16], k: i16, magnitude: v128, negative: v128) {
        let terms = i8x16_sub(v128_xor(magnitude, negative), negative);
        add_terms(
            sums,
            k,
            [
                i16x8_extend_low_i8x16(terms),
                i16x8_extend_high_i8x16(terms),
            ],
        );
    }

    #[inline(always)]
    fn index(self, v: v128, columns: usize) -> [v128; 16] {
        let mut groups = [v; 16];
        for (group, number) in groups.iter_mut().zip(0u8..).take(columns / 16) {
            *group = v128_xor(v, self.splat(number << 4));
        }
        groups
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], index: &[v128; 16]) -> v128 {
        let mut found = self.splat(0);
        for (group, &index) in table.as_chunks::<16>().0.iter().zip(index) {
            found = v128_or(found, u8x16_swizzle(self.load(group), index));
        }
        found
    }
}

type Row = [v128; 2];

/// Swaps the lanes of `a` and `b` where `mask` is set.
#[inline(always)]
fn swap(a: Row, b: Row, mask: Row) -> (Row, Row) {
    let [m, n] = mask;
    (
        [v128_bitselect(b[0], a[0], m), v128_bitselect(b[1], a[1], n)],
        [v128_bitselect(a[0], b[0], m), v128_bitselect(a[1], b[1], n)],
    )
}

impl Rows for Simd128 {
    type Row = Row;

    #[inline(always)]
    fn read(self, words: &[i32; 8]) -> Row {
        // SAFETY: the types have one size, and any bits are valid in both.
        unsafe { core::mem::transmute(*words) }
    }

    #[inline(always)]
    fn write(self, row: Row) -> [i32; 8] {
        // SAFETY: the types have one size, and any bits are valid in both.
        unsafe { core::mem::transmute(row) }
    }

    #[inline(always)]
    fn flip(self, [mut a, mut b]: Row, flip: usize) -> Row {
        if flip & 1 != 0 {
            (a, b) = (
                i32x4_shuffle::<1, 0, 3, 2>(a, a),
                i32x4_shuffle::<1, 0, 3, 2>(b, b),
            );
        }
        if flip & 2 != 0 {
            (a, b) = (
                i32x4_shuffle::<2, 3, 0, 1>(a, a),
                i32x4_shuffle::<2, 3, 0, 1>(b, b),
            );
        }
        if flip & 4 != 0 { [b, a] } else { [a, b] }
    }

    #[inline(always)]
    fn trade(self, a: Row, b: Row, bit: usize) -> (Row, Row) {
        swap(a, b, self.read(&from_fn(|i| -i32::from(i & bit != 0))))
    }

    #[inline(always)]
    fn order(self, a: Row, b: Row, key: i32) -> (Row, Row) {
        let key = i32x4_splat(key);
        swap(
            a,
            b,
            [
                i32x4_gt(v128_and(a[0], key), b[0]),
                i32x4_gt(v128_and(a[1], key), b[1]),
            ],
        )
    }
}
