//! The AVX2 back end: 32 lanes, and tables read sixteen bytes at a time by `vpshufb`.

use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering};

use super::{Simd, Task};
use crate::Backend;

cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt", "aes");

/// `cpufeatures` does not know this one. The answer is kept, since asking is slow.
fn has_lzcnt() -> bool {
    const UNKNOWN: u8 = 2;
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    if ANSWER.load(Ordering::Relaxed) == UNKNOWN {
        #[allow(unused_unsafe)] // Newer compilers call it safe.
        // SAFETY: every x86-64 processor has this leaf of CPUID.
        let flags = unsafe { __cpuid(0x8000_0001) }.ecx;
        ANSWER.store((flags >> 5 & 1) as u8, Ordering::Relaxed);
    }
    ANSWER.load(Ordering::Relaxed) == 1
}

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT, POPCNT and AES-NI.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// The token, if the processor has the features.
    pub fn detect() -> Option<Self> {
        (features::get() && has_lzcnt()).then_some(Self(()))
    }

    /// Runs `task` with the features enabled.
    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,aes")]
        fn enabled<T: Task>(token: Avx2, task: T) -> T::Output {
            task.run(token)
        }
        // SAFETY: the token proves the features.
        unsafe { enabled(self, task) }
    }
}

impl Simd for Avx2 {
    const BACKEND: Backend = Backend::Avx2;
    const LANES: usize = 32;

    type Bytes = __m256i;
    type Mask = __m256i;
    /// For each group of sixteen columns, the indices with the top bit set outside that group.
    type Index = [__m256i; 16];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        // SAFETY: the token proves AVX2, and the slice has 32 bytes.
        unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, v: __m256i, bytes: &mut [u8]) {
        // SAFETY: the token proves AVX2, and the slice has 32 bytes.
        unsafe { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), v) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_and_si256(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_xor_si256(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, v: __m256i, bits: u32) -> __m256i {
        // SAFETY: the token proves AVX2.
        let pairs = unsafe { _mm256_sll_epi16(v, _mm_cvtsi32_si128(bits as i32)) };
        self.and(pairs, self.splat((0xff_u32 << bits) as u8))
    }

    #[inline(always)]
    fn shift_right(self, v: __m256i, bits: u32) -> __m256i {
        // SAFETY: the token proves AVX2.
        let pairs = unsafe { _mm256_srl_epi16(v, _mm_cvtsi32_si128(bits as i32)) };
        self.and(pairs, self.splat((0xff_u32 >> bits) as u8))
    }

    #[inline(always)]
    fn zip(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: the token proves AVX2.
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn equal(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cmpeq_epi8(a, b) }
    }

    #[inline(always)]
    fn top_bit(self, v: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cmpgt_epi8(self.splat(0), v) }
    }

    #[inline(always)]
    fn at_least(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        self.equal(unsafe { _mm256_max_epu8(a, b) }, a)
    }

    #[inline(always)]
    fn above_or(self, a: __m256i, b: __m256i, tie: __m256i) -> __m256i {
        self.select(self.equal(a, b), tie, self.at_least(a, b))
    }

    #[inline(always)]
    fn above_or_small(self, a: __m256i, b: __m256i, tie: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cmpgt_epi8(a, _mm256_add_epi8(b, tie)) }
    }

    #[inline(always)]
    fn select(self, mask: __m256i, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_blendv_epi8(b, a, mask) }
    }

    #[inline(always)]
    fn increment(self, v: __m256i, mask: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_sub_epi8(v, mask) }
    }

    #[inline(always)]
    fn halve_up(self, v: __m256i) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_avg_epu8(v, self.splat(0)) }
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: __m256i, negative: __m256i) {
        let sums = sums[..32].as_mut_ptr().cast::<__m256i>();
        // SAFETY: the token proves AVX2, and the slice has two vectors.
        unsafe {
            // One multiply-add of the byte pairs (magnitude, 0) and (±1, 0) widens and
            // signs at once. Unpacking works within halves, so the quarters are reordered first.
            let sign = _mm256_permute4x64_epi64::<0xd8>(_mm256_or_si256(negative, self.splat(1)));
            let magnitude = _mm256_permute4x64_epi64::<0xd8>(magnitude);
            let zero = self.splat(0);
            let halves = [
                (
                    _mm256_unpacklo_epi8(magnitude, zero),
                    _mm256_unpacklo_epi8(sign, zero),
                ),
                (
                    _mm256_unpackhi_epi8(magnitude, zero),
                    _mm256_unpackhi_epi8(sign, zero),
                ),
            ];
            for (i, (magnitude, sign)) in halves.into_iter().enumerate() {
                let scaled = _mm256_mullo_epi16(sums.add(i).read_unaligned(), _mm256_set1_epi16(k));
                let term = _mm256_maddubs_epi16(magnitude, sign);
                sums.add(i).write_unaligned(_mm256_add_epi16(scaled, term));
            }
        }
    }

    #[inline(always)]
    fn scale_add_small(self, sums: &mut [i16], k: i16, magnitude: __m256i, negative: __m256i) {
        let sums = sums[..32].as_mut_ptr().cast::<__m256i>();
        // SAFETY: the token proves AVX2, and the slice has two vectors.
        unsafe {
            let terms = _mm256_sub_epi8(_mm256_xor_si256(magnitude, negative), negative);
            let halves = [
                _mm256_castsi256_si128(terms),
                _mm256_extracti128_si256::<1>(terms),
            ];
            for (i, terms) in halves.into_iter().enumerate() {
                let scaled = _mm256_mullo_epi16(sums.add(i).read_unaligned(), _mm256_set1_epi16(k));
                let terms = _mm256_cvtepi8_epi16(terms);
                sums.add(i).write_unaligned(_mm256_add_epi16(scaled, terms));
            }
        }
    }

    #[inline(always)]
    fn signs(self, doubles: [f64; 4]) -> u32 {
        // SAFETY: the token proves AVX2, and the array has four doubles.
        unsafe { _mm256_movemask_pd(_mm256_loadu_pd(doubles.as_ptr())) as u32 }
    }

    #[inline(always)]
    fn index(self, v: __m256i, columns: usize) -> [__m256i; 16] {
        let mut groups = [v; 16];
        if columns > 16 {
            for (group, number) in groups.iter_mut().zip(0u8..).take(columns / 16) {
                // SAFETY: the token proves AVX2.
                *group = unsafe {
                    let inside = _mm256_xor_si256(v, self.splat(number << 4));
                    _mm256_adds_epu8(inside, self.splat(0x70))
                };
            }
            if columns <= 128 {
                // SAFETY: the token proves AVX2.
                groups[columns / 16 - 1] =
                    unsafe { _mm256_sub_epi8(v, self.splat(columns as u8 - 16)) };
            }
        }
        groups
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], index: &[__m256i; 16]) -> __m256i {
        let mut found = self.splat(0);
        for (group, &index) in table.as_chunks::<16>().0.iter().zip(index) {
            // SAFETY: the token proves AVX2, and the group has 16 bytes.
            found = unsafe {
                let group = _mm256_broadcastsi128_si256(_mm_loadu_si128(group.as_ptr().cast()));
                _mm256_or_si256(found, _mm256_shuffle_epi8(group, index))
            };
        }
        found
    }

    #[inline(always)]
    fn lookup_ring(self, ring: &[u8; 32], v: __m256i) -> __m256i {
        // A shuffle ignores bits 4 to 6, and a blend reads the top bit alone.
        let index = [v; 16];
        let (low, high) = (
            self.lookup(&ring[..16], &index),
            self.lookup(&ring[16..], &index),
        );
        // SAFETY: the token proves AVX2.
        self.select(unsafe { _mm256_slli_epi16::<3>(v) }, high, low)
    }
}
