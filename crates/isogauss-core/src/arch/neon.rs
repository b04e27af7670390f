//! The NEON back end: 32 lanes in two registers, and tables read 64 bytes at a time by `TBL`.
//!
//! The second register shares the first's table reads and loop counting, and gives the processor
//! two independent chains of work.

use core::arch::aarch64::*;

use super::{Simd, Task};
use crate::Backend;

/// Proof that the processor has NEON, and is little-endian.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    /// The token. This module is built only for targets that promise NEON. The kernels see one
    /// register as lanes of several widths, and number them as a little-endian processor does.
    pub fn detect() -> Option<Self> {
        cfg!(target_endian = "little").then_some(Self(()))
    }

    /// Runs `task` as a function of its own, as on the other back ends.
    #[inline(never)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }
}

type Pair = [uint8x16_t; 2];

/// The most bytes that one `TBL` reads.
const GROUP: usize = 64;

/// Evaluates `$body`, which calls only intrinsics that touch no memory, on each half of the named
/// pairs.
macro_rules! halves {
    (|$($pair:ident),+| $body:expr) => {
        // SAFETY: the target has NEON.
        unsafe {
            [
                { $(let $pair = $pair[0];)+ $body },
                { $(let $pair = $pair[1];)+ $body },
            ]
        }
    };
}
pub(super) use halves;

impl Simd for Neon {
    const BACKEND: Backend = Backend::Neon;
    const LANES: usize = 32;

    type Bytes = Pair;
    type Mask = Pair;
    /// For each group of 64 columns, the indices less its first column. Those outside the group
    /// wrap to 64 or more, for which `TBL` gives zero.
    type Index = [Pair; 256 / GROUP];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Pair {
        let bytes = bytes[..32].as_ptr();
        // SAFETY: the target has NEON, and the slice has 32 bytes.
        unsafe { [vld1q_u8(bytes), vld1q_u8(bytes.add(16))] }
    }

    #[inline(always)]
    fn store(self, v: Pair, bytes: &mut [u8]) {
        let bytes = bytes[..32].as_mut_ptr();
        // SAFETY: the target has NEON, and the slice has 32 bytes.
        unsafe {
            vst1q_u8(bytes, v[0]);
            vst1q_u8(bytes.add(16), v[1]);
        }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Pair {
        // SAFETY: the target has NEON.
        [unsafe { vdupq_n_u8(byte) }; 2]
    }

    #[inline(always)]
    fn and(self, a: Pair, b: Pair) -> Pair {
        halves!(|a, b| vandq_u8(a, b))
    }

    #[inline(always)]
    fn xor(self, a: Pair, b: Pair) -> Pair {
        halves!(|a, b| veorq_u8(a, b))
    }

    #[inline(always)]
    fn subtract(self, a: Pair, b: Pair) -> Pair {
        halves!(|a, b| vsubq_u8(a, b))
    }

    #[inline(always)]
    fn shift_left(self, v: Pair, bits: u32) -> Pair {
        halves!(|v| vshlq_u8(v, vdupq_n_s8(bits as i8)))
    }

    #[inline(always)]
    fn shift_right(self, v: Pair, bits: u32) -> Pair {
        halves!(|v| vshlq_u8(v, vdupq_n_s8(-(bits as i8))))
    }

    #[inline(always)]
    fn zip(self, a: Pair, b: Pair) -> [Pair; 2] {
        [
            halves!(|a, b| vzip1q_u8(a, b)),
            halves!(|a, b| vzip2q_u8(a, b)),
        ]
    }

    #[inline(always)]
    fn equal(self, a: Pair, b: Pair) -> Pair {
        halves!(|a, b| vceqq_u8(a, b))
    }

    #[inline(always)]
    fn top_bit(self, v: Pair) -> Pair {
        halves!(|v| vcltzq_s8(vreinterpretq_s8_u8(v)))
    }

    #[inline(always)]
    fn at_least(self, a: Pair, b: Pair) -> Pair {
        halves!(|a, b| vcgeq_u8(a, b))
    }

    #[inline(always)]
    fn above_or(self, a: Pair, b: Pair, tie: Pair) -> Pair {
        halves!(|a, b, tie| vbslq_u8(tie, vcgeq_u8(a, b), vcgtq_u8(a, b)))
    }

    #[inline(always)]
    fn above_or_small(self, a: Pair, b: Pair, tie: Pair) -> Pair {
        let raised = self.increment(a, tie);
        halves!(|raised, b| vcgtq_u8(raised, b))
    }

    #[inline(always)]
    fn select(self, mask: Pair, a: Pair, b: Pair) -> Pair {
        halves!(|mask, a, b| vbslq_u8(mask, a, b))
    }

    #[inline(always)]
    fn increment(self, v: Pair, mask: Pair) -> Pair {
        halves!(|v, mask| vsubq_u8(v, mask))
    }

    #[inline(always)]
    fn halve_up(self, v: Pair) -> Pair {
        halves!(|v| vrhaddq_u8(v, vdupq_n_u8(0)))
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: Pair, negative: Pair) {
        for (half, sums) in sums[..32].as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (sums, negative) = (sums.as_mut_ptr().cast::<u16>(), negative[half]);
            // SAFETY: the target has NEON, and the chunk has two vectors.
            unsafe {
                // Under the mask this is (255 − magnitude) − 255, widened as it is subtracted.
                let flipped = veorq_u8(magnitude[half], negative);
                let low = vsubl_u8(vget_low_u8(flipped), vget_low_u8(negative));
                let high = vsubl_high_u8(flipped, negative);
                for (sums, term) in [(sums, low), (sums.add(8), high)] {
                    vst1q_u16(sums, vmlaq_n_u16(term, vld1q_u16(sums), k as u16));
                }
            }
        }
    }

    #[inline(always)]
    fn signs(self, doubles: [f64; 4]) -> u32 {
        // SAFETY: the target has NEON, and each array has as many values as are read from it.
        unsafe {
            let words = |at| vreinterpretq_s32_f64(vld1q_f64(doubles.as_ptr().add(at)));
            let negative = vcltzq_s32(vuzp2q_s32(words(0), words(2)));
            vaddvq_u32(vandq_u32(negative, vld1q_u32([1, 2, 4, 8].as_ptr())))
        }
    }

    #[inline(always)]
    fn index(self, v: Pair, _: usize) -> [Pair; 4] {
        let less = |first| halves!(|v| vsubq_u8(v, vdupq_n_u8(first)));
        [v, less(64), less(128), less(192)]
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], index: &[Pair; 4]) -> Pair {
        let (bytes, first) = (table.as_ptr(), index[0]);
        match table.len() {
            16 => {
                // SAFETY: the target has NEON, and the table has 16 bytes.
                let table = unsafe { vld1q_u8(bytes) };
                halves!(|first| vqtbl1q_u8(table, first))
            }
            32 => {
                // SAFETY: the target has NEON, and the table has 32 bytes.
                let table = unsafe { vld1q_u8_x2(bytes) };
                halves!(|first| vqtbl2q_u8(table, first))
            }
            _ => {
                // `TBX` would spare the `ORR`, but it chains the groups and is slower itself.
                let mut found = self.splat(0);
                for (group, index) in table.as_chunks::<GROUP>().0.iter().zip(index) {
                    // SAFETY: the target has NEON, and the group has 64 bytes.
                    let group = unsafe { vld1q_u8_x4(group.as_ptr()) };
                    found = halves!(|found, index| vorrq_u8(found, vqtbl4q_u8(group, index)));
                }
                found
            }
        }
    }
}
