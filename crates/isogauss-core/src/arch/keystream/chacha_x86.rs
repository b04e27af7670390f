//! ChaCha20 on SSSE3, AVX2 and AVX-512: 4, 8 or 16 blocks at once.

use core::arch::x86_64::*;

use super::chacha::kernel;
use super::routine::{Routine, Schedule, reread};
use crate::arch::Cpu;

pub(super) fn routines(cpu: Cpu) -> [Option<Routine>; 3] {
    let routine = |generate, granule| Routine {
        expand: |_| {},
        generate,
        granule,
    };
    let avx512 = matches!(cpu, Cpu::Avx512(_));
    let avx2 = avx512 || matches!(cpu, Cpu::Avx2(_));
    let ssse3 = matches!(cpu, Cpu::Ssse3(_));
    [
        avx512.then(|| routine(avx512::generate, avx512::BATCH)),
        avx2.then(|| routine(avx2::generate, avx2::BATCH)),
        ssse3.then(|| routine(ssse3::generate, ssse3::BATCH)),
    ]
}

/// The byte shuffle that rotates each word left by `bytes`.
const fn byte_rotation(bytes: u8) -> __m256i {
    let mut order = [0u8; 32];
    let mut i = 0;
    while i < 32 {
        order[i as usize] = (i & 12) + (i + 4 - bytes) % 4;
        i += 1;
    }
    // SAFETY: any 32 bytes are a vector.
    unsafe { core::mem::transmute(order) }
}

/// Reads of these are volatile, because the compiler turns a shuffle that it can see into several.
static ROTATIONS: [__m256i; 2] = [byte_rotation(1), byte_rotation(2)];

mod ssse3 {
    use super::*;

    kernel! {
        "ssse3", __m128i, _mm_set1_epi32, _mm_add_epi32, _mm_xor_si128,
        _mm_unpacklo_epi32, _mm_unpackhi_epi32, _mm_unpacklo_epi64, _mm_unpackhi_epi64
    }

    #[target_feature(enable = "ssse3")]
    #[inline]
    fn rotate<const BITS: i32>(v: __m128i) -> __m128i {
        if BITS % 8 == 0 {
            let order = &raw const ROTATIONS[BITS as usize / 16];
            // SAFETY: this is the lower half of a static.
            return _mm_shuffle_epi8(v, unsafe { order.cast::<__m128i>().read_volatile() });
        }
        let right = _mm_srl_epi32(v, _mm_cvtsi32_si128(32 - BITS));
        _mm_or_si128(_mm_slli_epi32::<BITS>(v), right)
    }

    /// Adds each lane's number to the 64-bit counter whose halves are given.
    #[target_feature(enable = "ssse3")]
    #[inline]
    fn counters(low: __m128i, high: __m128i) -> (__m128i, __m128i) {
        let sum = _mm_add_epi32(low, _mm_setr_epi32(0, 1, 2, 3));
        // So small a step carries just when it clears the top bit.
        let carry = _mm_srli_epi32::<31>(_mm_andnot_si128(sum, low));
        (sum, _mm_add_epi32(high, carry))
    }

    /// Writes the four rows as block `j`.
    #[inline(always)]
    fn store(rows: [__m128i; 4], j: usize, out: &mut [u8; BATCH]) {
        let block = out[64 * j..][..64].as_mut_ptr().cast::<[__m128i; 4]>();
        // SAFETY: the slice has room for four vectors.
        unsafe { block.write_unaligned(rows) }
    }
}

mod avx2 {
    use super::*;

    kernel! {
        "avx2", __m256i, _mm256_set1_epi32, _mm256_add_epi32, _mm256_xor_si256,
        _mm256_unpacklo_epi32, _mm256_unpackhi_epi32, _mm256_unpacklo_epi64, _mm256_unpackhi_epi64
    }

    #[target_feature(enable = "avx2")]
    #[inline]
    fn rotate<const BITS: i32>(v: __m256i) -> __m256i {
        if BITS % 8 == 0 {
            // SAFETY: the pointer comes from a reference.
            let order = unsafe { core::ptr::read_volatile(&ROTATIONS[BITS as usize / 16]) };
            return _mm256_shuffle_epi8(v, order);
        }
        let right = _mm256_srl_epi32(v, _mm_cvtsi32_si128(32 - BITS));
        _mm256_or_si256(_mm256_slli_epi32::<BITS>(v), right)
    }

    /// Adds each lane's number to the 64-bit counter whose halves are given.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn counters(low: __m256i, high: __m256i) -> (__m256i, __m256i) {
        let sum = _mm256_add_epi32(low, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        // So small a step carries just when it clears the top bit.
        let carry = _mm256_srli_epi32::<31>(_mm256_andnot_si256(sum, low));
        (sum, _mm256_add_epi32(high, carry))
    }

    /// Writes lane `l` of the four rows as block `4l + j`.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn store([a, b, c, d]: [__m256i; 4], j: usize, out: &mut [u8; BATCH]) {
        let halves = out.as_chunks_mut::<32>().0;
        for (at, half) in [
            (0, _mm256_permute2x128_si256::<0x20>(a, b)),
            (1, _mm256_permute2x128_si256::<0x20>(c, d)),
            (8, _mm256_permute2x128_si256::<0x31>(a, b)),
            (9, _mm256_permute2x128_si256::<0x31>(c, d)),
        ] {
            // SAFETY: the chunk has 32 bytes.
            unsafe { _mm256_storeu_si256(halves[2 * j + at].as_mut_ptr().cast(), half) };
        }
    }
}

mod avx512 {
    use super::*;

    kernel! {
        "avx512f", __m512i, _mm512_set1_epi32, _mm512_add_epi32, _mm512_xor_si512,
        _mm512_unpacklo_epi32, _mm512_unpackhi_epi32, _mm512_unpacklo_epi64, _mm512_unpackhi_epi64
    }

    #[target_feature(enable = "avx512f")]
    #[inline]
    fn rotate<const BITS: i32>(v: __m512i) -> __m512i {
        _mm512_rol_epi32::<BITS>(v)
    }

    /// Adds each lane's number to the 64-bit counter whose halves are given.
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn counters(low: __m512i, high: __m512i) -> (__m512i, __m512i) {
        let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        let sum = _mm512_add_epi32(low, lanes);
        // So small a step carries just when it clears the top bit.
        let carry = _mm512_srli_epi32::<31>(_mm512_andnot_si512(sum, low));
        (sum, _mm512_add_epi32(high, carry))
    }

    /// Writes lane `l` of the four rows as block `4l + j`.
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn store([a, b, c, d]: [__m512i; 4], j: usize, out: &mut [u8; BATCH]) {
        // Lanes 0 and 1 of each pair of rows, then lanes 2 and 3.
        let (ab0, cd0) = (
            _mm512_shuffle_i32x4::<0x44>(a, b),
            _mm512_shuffle_i32x4::<0x44>(c, d),
        );
        let (ab1, cd1) = (
            _mm512_shuffle_i32x4::<0xee>(a, b),
            _mm512_shuffle_i32x4::<0xee>(c, d),
        );
        let blocks = out.as_chunks_mut::<64>().0;
        for (at, block) in [
            (0, _mm512_shuffle_i32x4::<0x88>(ab0, cd0)),
            (4, _mm512_shuffle_i32x4::<0xdd>(ab0, cd0)),
            (8, _mm512_shuffle_i32x4::<0x88>(ab1, cd1)),
            (12, _mm512_shuffle_i32x4::<0xdd>(ab1, cd1)),
        ] {
            // SAFETY: the chunk has 64 bytes.
            unsafe { _mm512_storeu_si512(blocks[j + at].as_mut_ptr().cast(), block) };
        }
    }
}
