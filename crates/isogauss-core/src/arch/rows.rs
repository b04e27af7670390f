//! Rows of eight 32-bit words, for the sorting network. Compilers vectorise its moves between
//! lanes poorly, and may turn its swaps into stores under a secret mask.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use core::arch::aarch64::*;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use core::arch::x86_64::*;

use super::Portable;
use super::barrier::opaque_word;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use super::neon::halves;
use crate::lane::from_fn;

/// Constant-time operations on rows.
pub trait Rows: Copy {
    /// A row in registers.
    type Row: Copy;

    fn read(self, words: &[i32; 8]) -> Self::Row;
    fn write(self, row: Self::Row) -> [i32; 8];
    /// Lane i of the result is lane i ^ `flip` of `row`. `flip` is public.
    fn flip(self, row: Self::Row, flip: usize) -> Self::Row;
    /// Swaps the lanes of `a` and `b` whose number has the public `bit`.
    fn trade(self, a: Self::Row, b: Self::Row, bit: usize) -> (Self::Row, Self::Row);
    /// Swaps the lanes where `a` has the greater signed key. `key` masks the top bits.
    fn order(self, a: Self::Row, b: Self::Row, key: i32) -> (Self::Row, Self::Row);
}

impl Rows for Portable {
    type Row = [i32; 8];

    #[inline(always)]
    fn read(self, words: &[i32; 8]) -> [i32; 8] {
        *words
    }

    #[inline(always)]
    fn write(self, row: [i32; 8]) -> [i32; 8] {
        row
    }

    #[inline(always)]
    fn flip(self, row: [i32; 8], flip: usize) -> [i32; 8] {
        from_fn(|i| row[i ^ flip])
    }

    #[inline(always)]
    fn trade(self, a: [i32; 8], b: [i32; 8], bit: usize) -> ([i32; 8], [i32; 8]) {
        let mix = |a: [i32; 8], b: [i32; 8]| from_fn(|i| if i & bit == 0 { a[i] } else { b[i] });
        (mix(a, b), mix(b, a))
    }

    #[inline(always)]
    fn order(self, mut a: [i32; 8], mut b: [i32; 8], key: i32) -> ([i32; 8], [i32; 8]) {
        // The compiler cannot tell that a shift by this makes a mask, so it cannot branch on it.
        let top = opaque_word(31) as u32;
        for (a, b) in a.iter_mut().zip(&mut b) {
            let swap = (*b >> 1).wrapping_sub((*a & key) >> 1).wrapping_shr(top);
            let change = (*a ^ *b) & swap;
            (*a, *b) = (*a ^ change, *b ^ change);
        }
        (a, b)
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
impl Rows for super::Avx2 {
    type Row = __m256i;

    #[inline(always)]
    fn read(self, words: &[i32; 8]) -> __m256i {
        // SAFETY: the token proves AVX2, and the array has 32 bytes.
        unsafe { _mm256_loadu_si256(words.as_ptr().cast()) }
    }

    #[inline(always)]
    fn write(self, row: __m256i) -> [i32; 8] {
        // SAFETY: the types have one size, and any bits are valid in both.
        unsafe { core::mem::transmute(row) }
    }

    #[inline(always)]
    fn flip(self, row: __m256i, flip: usize) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_permutevar8x32_epi32(row, self.read(&from_fn(|i| (i ^ flip) as i32))) }
    }

    #[inline(always)]
    fn trade(self, a: __m256i, b: __m256i, bit: usize) -> (__m256i, __m256i) {
        let mask = self.read(&from_fn(|i| -i32::from(i & bit != 0)));
        // SAFETY: the token proves AVX2.
        unsafe {
            (
                _mm256_blendv_epi8(a, b, mask),
                _mm256_blendv_epi8(b, a, mask),
            )
        }
    }

    #[inline(always)]
    fn order(self, a: __m256i, b: __m256i, key: i32) -> (__m256i, __m256i) {
        // SAFETY: the token proves AVX2.
        unsafe {
            let swap = _mm256_cmpgt_epi32(_mm256_and_si256(a, _mm256_set1_epi32(key)), b);
            (
                _mm256_blendv_epi8(a, b, swap),
                _mm256_blendv_epi8(b, a, swap),
            )
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
impl Rows for super::Neon {
    type Row = [int32x4_t; 2];

    #[inline(always)]
    fn read(self, words: &[i32; 8]) -> Self::Row {
        // SAFETY: the types have one size, and any bits are valid in both.
        unsafe { core::mem::transmute(*words) }
    }

    #[inline(always)]
    fn write(self, row: Self::Row) -> [i32; 8] {
        // SAFETY: the types have one size, and any bits are valid in both.
        unsafe { core::mem::transmute(row) }
    }

    #[inline(always)]
    fn flip(self, mut row: Self::Row, flip: usize) -> Self::Row {
        if flip & 1 != 0 {
            row = halves!(|row| vrev64q_s32(row));
        }
        if flip & 2 != 0 {
            row = halves!(|row| vextq_s32::<2>(row, row));
        }
        if flip & 4 != 0 { [row[1], row[0]] } else { row }
    }

    #[inline(always)]
    fn trade(self, a: Self::Row, b: Self::Row, bit: usize) -> (Self::Row, Self::Row) {
        let mask = self.read(&from_fn(|i| -i32::from(i & bit != 0)));
        let mask = halves!(|mask| vreinterpretq_u32_s32(mask));
        (
            halves!(|mask, a, b| vbslq_s32(mask, b, a)),
            halves!(|mask, a, b| vbslq_s32(mask, a, b)),
        )
    }

    #[inline(always)]
    fn order(self, a: Self::Row, b: Self::Row, key: i32) -> (Self::Row, Self::Row) {
        let swap = halves!(|a, b| vcgtq_s32(vandq_s32(a, vdupq_n_s32(key)), b));
        (
            halves!(|swap, a, b| vbslq_s32(swap, b, a)),
            halves!(|swap, a, b| vbslq_s32(swap, a, b)),
        )
    }
}
