//! ChaCha20 on WebAssembly's SIMD, 4 blocks at once.

use core::arch::wasm32::*;

use super::chacha::kernel;
use super::routine::{Routine, Schedule, reread};
use crate::arch::Cpu;

pub(super) fn routines(cpu: Cpu) -> [Option<Routine>; 1] {
    let routine = Routine {
        expand: |_| {},
        generate,
        granule: BATCH,
    };
    [matches!(cpu, Cpu::Simd128(_)).then_some(routine)]
}

kernel! {
    "simd128", v128, i32x4_splat, i32x4_add, v128_xor,
    i32x4_shuffle::<0, 4, 1, 5>, i32x4_shuffle::<2, 6, 3, 7>, i64x2_shuffle::<0, 2>, i64x2_shuffle::<1, 3>
}

/// The swizzles that rotate each word left by one byte and by two. Reads of them are volatile,
/// because in Node a constant `i8x16.shuffle` in their place halves the cipher's speed.
static ROTATIONS: [v128; 2] = [
    u8x16(3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14),
    u8x16(2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13),
];

#[target_feature(enable = "simd128")]
#[inline]
fn rotate<const BITS: i32>(v: v128) -> v128 {
    if BITS % 8 == 0 {
        // SAFETY: the pointer comes from a reference.
        let order = unsafe { core::ptr::read_volatile(&ROTATIONS[BITS as usize / 16]) };
        return u8x16_swizzle(v, order);
    }
    v128_or(u32x4_shl(v, BITS as u32), u32x4_shr(v, 32 - BITS as u32))
}

/// Adds each lane's number to the 64-bit counter whose halves are given.
#[target_feature(enable = "simd128")]
#[inline]
fn counters(low: v128, high: v128) -> (v128, v128) {
    let sum = i32x4_add(low, i32x4(0, 1, 2, 3));
    // A lane that carries compares as −1.
    (sum, i32x4_sub(high, u32x4_lt(sum, low)))
}

/// Writes the four rows as block `j`.
#[inline(always)]
fn store(rows: [v128; 4], j: usize, out: &mut [u8; BATCH]) {
    // SAFETY: the chunk has room for four vectors.
    unsafe {
        out[64 * j..][..64]
            .as_mut_ptr()
            .cast::<[v128; 4]>()
            .write_unaligned(rows)
    }
}
