//! The SSSE3 back end: 16 lanes, and tables read sixteen bytes at a time by `pshufb`.

use core::arch::x86_64::*;

use super::rows::Rows;
use super::{Portable, Simd, Task};
use crate::Backend;

cpufeatures::new!(features, "ssse3");

/// Proof that the processor has SSSE3.
#[derive(Clone, Copy, Debug)]
pub struct Ssse3(());

impl Ssse3 {
    /// The token, if the processor has the feature.
    pub fn detect() -> Option<Self> {
        features::get().then_some(Self(()))
    }

    /// Runs `task` with the feature enabled.
    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "ssse3")]
        fn enabled<T: Task>(token: Ssse3, task: T) -> T::Output {
            task.run(token)
        }
        // The portable copy of a plain loop already has SSE2, and another would be no faster.
        if const { T::PLAIN } {
            return Portable.run(task);
        }
        // SAFETY: the token proves the feature.
        unsafe { enabled(self, task) }
    }

    /// Sets each of the first sixteen sums to `sum * k + term`.
    #[inline(always)]
    fn add_terms(self, sums: &mut [i16], k: i16, terms: [__m128i; 2]) {
        let sums = sums[..16].as_mut_ptr().cast::<__m128i>();
        for (i, terms) in terms.into_iter().enumerate() {
            // SAFETY: the token proves SSSE3, and the slice has two vectors.
            unsafe {
                let scaled = _mm_mullo_epi16(sums.add(i).read_unaligned(), _mm_set1_epi16(k));
                sums.add(i).write_unaligned(_mm_add_epi16(scaled, terms));
            }
        }
    }
}

/// Calls intrinsics that touch no memory, within a method of the token.
macro_rules! ssse3 {
    ($body:expr) => {
        // SAFETY: the token proves SSSE3.
        unsafe { $body }
    };
}

impl Simd for Ssse3 {
    const BACKEND: Backend = Backend::Ssse3;
    const LANES: usize = 16;

    type Bytes = __m128i;
    type Mask = __m128i;
    /// For each group of sixteen columns, the indices with the top bit set outside that group.
    type Index = [__m128i; 16];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m128i {
        // SAFETY: the token proves SSSE3, and the slice has 16 bytes.
        unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, v: __m128i, bytes: &mut [u8]) {
        // SAFETY: the token proves SSSE3, and the slice has 16 bytes.
        unsafe { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), v) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m128i {
        ssse3!(_mm_set1_epi8(byte as i8))
    }

    #[inline(always)]
    fn and(self, a: __m128i, b: __m128i) -> __m128i {
        ssse3!(_mm_and_si128(a, b))
    }

    #[inline(always)]
    fn xor(self, a: __m128i, b: __m128i) -> __m128i {
        ssse3!(_mm_xor_si128(a, b))
    }

    #[inline(always)]
    fn subtract(self, a: __m128i, b: __m128i) -> __m128i {
        ssse3!(_mm_sub_epi8(a, b))
    }

    #[inline(always)]
    fn shift_left(self, v: __m128i, bits: u32) -> __m128i {
        let pairs = ssse3!(_mm_sll_epi16(v, _mm_cvtsi32_si128(bits as i32)));
        self.and(pairs, self.splat((0xff_u32 << bits) as u8))
    }

    #[inline(always)]
    fn shift_right(self, v: __m128i, bits: u32) -> __m128i {
        let pairs = ssse3!(_mm_srl_epi16(v, _mm_cvtsi32_si128(bits as i32)));
        self.and(pairs, self.splat((0xff_u32 >> bits) as u8))
    }

    #[inline(always)]
    fn zip(self, a: __m128i, b: __m128i) -> [__m128i; 2] {
        ssse3!([_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)])
    }

    #[inline(always)]
    fn equal(self, a: __m128i, b: __m128i) -> __m128i {
        ssse3!(_mm_cmpeq_epi8(a, b))
    }

    #[inline(always)]
    fn top_bit(self, v: __m128i) -> __m128i {
        ssse3!(_mm_cmpgt_epi8(self.splat(0), v))
    }

    #[inline(always)]
    fn at_least(self, a: __m128i, b: __m128i) -> __m128i {
        self.equal(ssse3!(_mm_max_epu8(a, b)), a)
    }

    #[inline(always)]
    fn above_or(self, a: __m128i, b: __m128i, tie: __m128i) -> __m128i {
        let lost_tie = ssse3!(_mm_andnot_si128(tie, self.equal(a, b)));
        self.xor(self.at_least(a, b), lost_tie)
    }

    #[inline(always)]
    fn above_or_small(self, a: __m128i, b: __m128i, tie: __m128i) -> __m128i {
        ssse3!(_mm_cmpgt_epi8(a, _mm_add_epi8(b, tie)))
    }

    #[inline(always)]
    fn select(self, mask: __m128i, a: __m128i, b: __m128i) -> __m128i {
        ssse3!(_mm_or_si128(self.and(mask, a), _mm_andnot_si128(mask, b)))
    }

    #[inline(always)]
    fn increment(self, v: __m128i, mask: __m128i) -> __m128i {
        self.subtract(v, mask)
    }

    #[inline(always)]
    fn halve_up(self, v: __m128i) -> __m128i {
        ssse3!(_mm_avg_epu8(v, self.splat(0)))
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: __m128i, negative: __m128i) {
        // One multiply-add of the byte pairs (magnitude, 0) and (±1, ±1) widens and signs at once.
        let (zero, sign) = (self.splat(0), ssse3!(_mm_or_si128(negative, self.splat(1))));
        let ([a, b], [c, d]) = (self.zip(magnitude, zero), self.zip(sign, sign));
        let terms = ssse3!([_mm_maddubs_epi16(a, c), _mm_maddubs_epi16(b, d)]);
        self.add_terms(sums, k, terms);
    }

    #[inline(always)]
    fn scale_add_small(self, sums: &mut [i16], k: i16, magnitude: __m128i, negative: __m128i) {
        let low = self.subtract(self.xor(magnitude, negative), negative);
        self.add_terms(sums, k, self.zip(low, self.top_bit(low)));
    }

    #[inline(always)]
    fn signs(self, [a, b, c, d]: [f64; 4]) -> u32 {
        ssse3!(_mm_movemask_pd(_mm_setr_pd(a, b)) | _mm_movemask_pd(_mm_setr_pd(c, d)) << 2) as u32
    }

    #[inline(always)]
    fn index(self, v: __m128i, columns: usize) -> [__m128i; 16] {
        let mut groups = [v; 16];
        if columns > 16 {
            for (group, number) in groups.iter_mut().zip(0u8..).take(columns / 16) {
                let inside = self.xor(v, self.splat(number << 4));
                *group = ssse3!(_mm_adds_epu8(inside, self.splat(0x70)));
            }
            if columns <= 128 {
                groups[columns / 16 - 1] = self.subtract(v, self.splat(columns as u8 - 16));
            }
        }
        groups
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], index: &[__m128i; 16]) -> __m128i {
        let mut found = self.splat(0);
        for (group, &index) in table.as_chunks::<16>().0.iter().zip(index) {
            found = ssse3!(_mm_or_si128(
                found,
                _mm_shuffle_epi8(self.load(group), index)
            ));
        }
        found
    }
}

impl Rows for Ssse3 {
    type Row = [__m128i; 2];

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
    fn flip(self, [mut a, mut b]: Self::Row, flip: usize) -> Self::Row {
        if flip & 1 != 0 {
            (a, b) = ssse3!((_mm_shuffle_epi32::<0xb1>(a), _mm_shuffle_epi32::<0xb1>(b)));
        }
        if flip & 2 != 0 {
            (a, b) = ssse3!((_mm_shuffle_epi32::<0x4e>(a), _mm_shuffle_epi32::<0x4e>(b)));
        }
        if flip & 4 != 0 { [b, a] } else { [a, b] }
    }

    #[inline(always)]
    fn trade(self, a: Self::Row, b: Self::Row, bit: usize) -> (Self::Row, Self::Row) {
        swap(
            self,
            a,
            b,
            self.read(&crate::lane::from_fn(|i| -i32::from(i & bit != 0))),
        )
    }

    #[inline(always)]
    fn order(self, a: Self::Row, b: Self::Row, key: i32) -> (Self::Row, Self::Row) {
        let greater = |i: usize| ssse3!(_mm_cmpgt_epi32(self.and(a[i], _mm_set1_epi32(key)), b[i]));
        swap(self, a, b, [greater(0), greater(1)])
    }
}

type Row = [__m128i; 2];

/// Swaps the lanes of `a` and `b` where `mask` is set.
#[inline(always)]
fn swap(token: Ssse3, mut a: Row, mut b: Row, mask: Row) -> (Row, Row) {
    for i in 0..2 {
        let change = token.and(mask[i], token.xor(a[i], b[i]));
        (a[i], b[i]) = (token.xor(a[i], change), token.xor(b[i], change));
    }
    (a, b)
}
