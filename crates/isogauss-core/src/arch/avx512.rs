//! The AVX-512 back end: 64 lanes, and tables of up to 128 bytes read by one permutation.

use core::arch::x86_64::*;

use super::{Simd, Task};
use crate::Backend;

cpufeatures::new!(
    features,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx512vbmi",
    "avx512vbmi2",
    "vaes"
);

/// Proof that the processor has AVX-512 (F, BW, DQ, VL, VBMI, VBMI2), VAES, and all that
/// [`Avx2`](super::Avx2) proves.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(super::Avx2);

impl Avx512 {
    /// The token, if the processor has the features.
    pub fn detect() -> Option<Self> {
        super::Avx2::detect().filter(|_| features::get()).map(Self)
    }

    /// The weaker proof, for kernels that have no 512-bit form.
    #[inline(always)]
    pub fn avx2(self) -> super::Avx2 {
        self.0
    }

    /// Runs `task` with the features enabled.
    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,aes,vaes")]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2")]
        fn enabled<T: Task>(token: Avx512, task: T) -> T::Output {
            task.run(token)
        }
        // SAFETY: the token proves the features.
        unsafe { enabled(self, task) }
    }
}

/// Keeps the compiler from merging a load into an instruction that has a secret mask, which would
/// then choose the bytes that are read.
#[inline]
#[target_feature(enable = "avx512f")]
fn in_register(mut v: __m512i) -> __m512i {
    // SAFETY: the template is a comment, so nothing runs.
    unsafe {
        core::arch::asm!("/* {0} */", inout(zmm_reg) v, options(pure, nomem, nostack, preserves_flags));
    }
    v
}

impl Simd for Avx512 {
    const BACKEND: Backend = Backend::Avx512;
    const LANES: usize = 64;

    type Bytes = __m512i;
    type Mask = __mmask64;
    type Index = __m512i;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m512i {
        // SAFETY: the token proves AVX-512, and the slice has 64 bytes.
        unsafe { in_register(_mm512_loadu_si512(bytes[..64].as_ptr().cast())) }
    }

    #[inline(always)]
    fn store(self, v: __m512i, bytes: &mut [u8]) {
        // SAFETY: the token proves AVX-512, and the slice has 64 bytes.
        unsafe { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), v) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn xor(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_xor_si512(a, b) }
    }

    #[inline(always)]
    fn subtract(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_sub_epi8(a, b) }
    }

    #[inline(always)]
    fn shift_left(self, v: __m512i, bits: u32) -> __m512i {
        // SAFETY: the token proves AVX-512.
        let pairs = unsafe { _mm512_sll_epi16(v, _mm_cvtsi32_si128(bits as i32)) };
        self.and(pairs, self.splat((0xff_u32 << bits) as u8))
    }

    #[inline(always)]
    fn shift_right(self, v: __m512i, bits: u32) -> __m512i {
        // SAFETY: the token proves AVX-512.
        let pairs = unsafe { _mm512_srl_epi16(v, _mm_cvtsi32_si128(bits as i32)) };
        self.and(pairs, self.splat((0xff_u32 >> bits) as u8))
    }

    #[inline(always)]
    fn zip(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        // SAFETY: the token proves AVX-512.
        unsafe { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
    }

    #[inline(always)]
    fn equal(self, a: __m512i, b: __m512i) -> __mmask64 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_cmpeq_epi8_mask(a, b) }
    }

    #[inline(always)]
    fn top_bit(self, v: __m512i) -> __mmask64 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_movepi8_mask(v) }
    }

    #[inline(always)]
    fn at_least(self, a: __m512i, b: __m512i) -> __mmask64 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_cmpge_epu8_mask(a, b) }
    }

    #[inline(always)]
    fn above_or(self, a: __m512i, b: __m512i, tie: __mmask64) -> __mmask64 {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_cmpgt_epu8_mask(a, b) | _mm512_mask_cmpeq_epi8_mask(tie, a, b) }
    }

    #[inline(always)]
    fn select(self, mask: __mmask64, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_mask_blend_epi8(mask, b, a) }
    }

    #[inline(always)]
    fn increment(self, v: __m512i, mask: __mmask64) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_mask_add_epi8(v, mask, v, self.splat(1)) }
    }

    #[inline(always)]
    fn halve_up(self, v: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe { _mm512_avg_epu8(v, self.splat(0)) }
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: __m512i, negative: __mmask64) {
        let sums = sums[..64].as_mut_ptr().cast::<__m512i>();
        // SAFETY: the token proves AVX-512, and the slice has two vectors.
        unsafe {
            let halves = [
                (_mm512_castsi512_si256(magnitude), negative as u32),
                (
                    _mm512_extracti64x4_epi64::<1>(magnitude),
                    (negative >> 32) as u32,
                ),
            ];
            for (i, (magnitude, negative)) in halves.into_iter().enumerate() {
                let scaled = _mm512_mullo_epi16(sums.add(i).read_unaligned(), _mm512_set1_epi16(k));
                let term = _mm512_cvtepu8_epi16(magnitude);
                let added = _mm512_add_epi16(scaled, term);
                sums.add(i)
                    .write_unaligned(_mm512_mask_sub_epi16(added, negative, scaled, term));
            }
        }
    }

    #[inline(always)]
    fn signs(self, doubles: [f64; 4]) -> u32 {
        self.avx2().signs(doubles)
    }

    #[inline(always)]
    fn index(self, v: __m512i, _columns: usize) -> __m512i {
        v
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], &index: &__m512i) -> __m512i {
        let start = table.as_ptr();
        // SAFETY: the token proves AVX-512, and each raw load has the length that its arm matched.
        unsafe {
            // Nor may a selection mask the permutation, whose table the compiler can leave in memory.
            in_register(match table.len() {
                16 => {
                    let table = _mm512_broadcast_i32x4(_mm_loadu_si128(start.cast()));
                    _mm512_shuffle_epi8(table, index)
                }
                32 => {
                    let table = _mm512_broadcast_i64x4(_mm256_loadu_si256(start.cast()));
                    _mm512_permutexvar_epi8(index, table)
                }
                64 => _mm512_permutexvar_epi8(index, self.load(table)),
                128 => self.lookup_128(table, index),
                _ => self.select(
                    self.top_bit(index),
                    self.lookup_128(&table[128..], index),
                    self.lookup_128(table, index),
                ),
            })
        }
    }
}

impl Avx512 {
    /// `table[index % 128]` in each lane.
    #[inline(always)]
    fn lookup_128(self, table: &[u8], index: __m512i) -> __m512i {
        // SAFETY: the token proves AVX-512.
        unsafe {
            in_register(_mm512_permutex2var_epi8(
                self.load(table),
                index,
                self.load(&table[64..]),
            ))
        }
    }
}
