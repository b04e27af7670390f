//! ChaCha20 on NEON, 8 blocks at once. Four would leave a core with four vector units half idle,
//! since each step of a quarter round waits for the last.

use core::arch::aarch64::*;

use super::chacha::kernel;
use super::routine::{Routine, Schedule, reread};
use crate::arch::Cpu;
use crate::arch::neon::halves;

pub(super) fn routines(cpu: Cpu) -> [Option<Routine>; 1] {
    let routine = Routine {
        expand: |_| {},
        generate,
        granule: BATCH,
    };
    [matches!(cpu, Cpu::Neon(_)).then_some(routine)]
}

type Pair = [uint32x4_t; 2];

kernel! { "neon", Pair, splat, add, xor, low32, high32, low64, high64 }

#[inline(always)]
fn splat(word: i32) -> Pair {
    // SAFETY: the target has NEON.
    [unsafe { vdupq_n_u32(word as u32) }; 2]
}

macro_rules! operations {
    ($($name:ident = |$a:ident, $b:ident| $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($a: Pair, $b: Pair) -> Pair {
            halves!(|$a, $b| $body)
        }
    )*};
}

operations! {
    add = |a, b| vaddq_u32(a, b);
    xor = |a, b| veorq_u32(a, b);
    low32 = |a, b| vzip1q_u32(a, b);
    high32 = |a, b| vzip2q_u32(a, b);
    low64 = |a, b| vcombine_u32(vget_low_u32(a), vget_low_u32(b));
    high64 = |a, b| vcombine_u32(vget_high_u32(a), vget_high_u32(b));
}

#[inline(always)]
fn rotate<const BITS: i32>(v: Pair) -> Pair {
    // SAFETY: any 16 bytes are a vector.
    const BY_A_BYTE: uint8x16_t =
        unsafe { core::mem::transmute([3u8, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14]) };
    halves!(|v| match BITS {
        8 => vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(v), BY_A_BYTE)),
        16 => vreinterpretq_u32_u16(vrev32q_u16(vreinterpretq_u16_u32(v))),
        _ => vsliq_n_u32::<BITS>(vshlq_u32(v, vdupq_n_s32(BITS - 32)), v),
    })
}

/// Adds each lane's number to the 64-bit counter whose halves are given.
#[inline(always)]
fn counters(low: Pair, high: Pair) -> (Pair, Pair) {
    // SAFETY: any eight words are a pair of vectors.
    const LANES: Pair = unsafe { core::mem::transmute([0u32, 1, 2, 3, 4, 5, 6, 7]) };
    let sum = add(low, LANES);
    // A lane that carries compares as −1.
    (
        sum,
        halves!(|sum, low, high| vsubq_u32(high, vcltq_u32(sum, low))),
    )
}

/// Writes half `l` of the four rows as block `4l + j`.
#[inline(always)]
fn store(rows: [Pair; 4], j: usize, out: &mut [u8; BATCH]) {
    let out = out.as_chunks_mut::<16>().0;
    for half in 0..2 {
        for (out, row) in out[4 * (4 * half + j)..].iter_mut().zip(rows) {
            // SAFETY: the target has NEON, and the chunk has 16 bytes.
            unsafe { vst1q_u8(out.as_mut_ptr(), vreinterpretq_u8_u32(row[half])) };
        }
    }
}
