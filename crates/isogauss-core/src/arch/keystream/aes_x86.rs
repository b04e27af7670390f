//! AES-256 in counter mode, on 128-bit AES-NI and on 256-bit and 512-bit VAES.
//!
//! Two of the fourteen rounds are shared by each run of 256 blocks. The counter's low byte, byte
//! 0, reaches one column in the first round, and meets there only bytes 5, 10 and 15. The second
//! round is a sum of terms of single bytes. So while those three bytes stay fixed, the state after
//! two rounds is that of the run's first block plus a term that depends on the low byte alone.
//! The terms are tabulated for byte 5 equal to zero; bytes 10 and 15 belong to the stream number.
//! The table's index is the counter, which is public.

use core::arch::x86_64::*;
use core::convert::identity;

use super::routine::{Routine, Schedule, reread};
use crate::arch::Cpu;

cpufeatures::new!(aes, "aes");
cpufeatures::new!(vaes, "vaes");

pub(super) fn routines(cpu: Cpu) -> [Option<Routine>; 3] {
    let routine = |expand, generate| Routine {
        expand,
        generate,
        granule: 16,
    };
    let avx512 = matches!(cpu, Cpu::Avx512(_));
    let avx2 = avx512 || matches!(cpu, Cpu::Avx2(_));
    let aesni = avx2 || matches!(cpu, Cpu::Ssse3(_)) && aes::get();
    [
        avx512.then(|| routine(vaes512::expand, vaes512::generate)),
        (avx2 && vaes::get()).then(|| routine(vaes256::expand, vaes256::generate)),
        aesni.then(|| routine(aesni::expand, aesni::generate)),
    ]
}

#[inline(always)]
fn load(row: &[u8; 16]) -> __m128i {
    // SAFETY: the row has 16 bytes, and x86-64 always has SSE2.
    unsafe { _mm_loadu_si128(row.as_ptr().cast()) }
}

/// The key expansion of FIPS 197, four words at a time.
#[target_feature(enable = "ssse3,aes")]
fn round_keys(schedule: &mut Schedule) {
    let rows = &mut schedule.rows;
    for i in 2..rows.len() {
        // The last word of the row before, in all four columns; rotated for an even row. With
        // equal columns ShiftRows does nothing, so a last round is SubWord plus a constant.
        let (pick, constant) = match i % 2 {
            0 => (0x0c0f_0e0d, 1 << (i / 2 - 1)),
            _ => (0x0f0e_0d0c, 0),
        };
        let word = _mm_shuffle_epi8(load(&rows[i - 1]), _mm_set1_epi32(pick));
        let word = _mm_aesenclast_si128(word, _mm_set1_epi32(constant));
        // Running exclusive-ors of the words two rows back.
        let mut row = load(&rows[i - 2]);
        row = _mm_xor_si128(row, _mm_slli_si128::<4>(row));
        row = _mm_xor_si128(row, _mm_slli_si128::<8>(row));
        // SAFETY: the row has 16 bytes.
        unsafe { _mm_storeu_si128(rows[i].as_mut_ptr().cast(), _mm_xor_si128(row, word)) };
    }
}

/// One kernel for each vector width. Blocks that do not fill a vector go to the `narrower` one.
macro_rules! kernel {
    (
        $name:ident, $features:literal, $vector:ty, $(narrower: $narrower:ident,)?
        lane_numbers: $lane_numbers:expr,
        $broadcast:ident, $add:ident, $xor:ident, $round:ident, $last_round:ident, $load:ident, $store:ident
    ) => {
        mod $name {
            use super::*;

            const BYTES: usize = size_of::<$vector>();
            const LANES: usize = BYTES / 16;

            /// The next block's number, and the two-round state of the first block of its run.
            struct Cursor {
                next: u64,
                run: $vector,
            }

            /// The round keys, and then the low byte's terms.
            #[target_feature(enable = $features)]
            pub(super) fn expand(schedule: &mut Schedule) {
                round_keys(schedule);
                let origin = two_rounds(schedule, block(schedule, 0));
                let step = $broadcast(_mm_set_epi64x(0, LANES as i64));
                let mut blocks = $add(block(schedule, 0), $lane_numbers);
                for vector in 0..256 / LANES {
                    let terms = $xor(two_rounds(schedule, blocks), origin);
                    let place = &mut schedule.low_byte_terms.as_chunks_mut::<LANES>().0[vector];
                    // SAFETY: the chunk is as long as the vector.
                    unsafe { $store(place.as_mut_ptr().cast(), terms) };
                    blocks = $add(blocks, step);
                }
            }

            #[target_feature(enable = $features)]
            #[inline]
            pub(super) fn generate(schedule: &Schedule, first: u64, mut out: &mut [u8]) {
                $(
                    let whole = out.len() / BYTES * BYTES;
                    let rest;
                    (out, rest) = out.split_at_mut(whole);
                    if !rest.is_empty() {
                        $narrower::generate(schedule, first + whole as u64 / 16, rest);
                    }
                )?
                let mut cursor = Cursor { next: first, run: run_state(schedule, first) };
                // Eight vectors in flight hide the latency of a round. The short batches go
                // first, so that the long ones overlap them.
                if !out.len().is_multiple_of(8 * BYTES) {
                    if out.len() & BYTES != 0 {
                        out = batch::<1>(schedule, &mut cursor, out);
                    }
                    if out.len() & (2 * BYTES) != 0 {
                        out = batch::<2>(schedule, &mut cursor, out);
                    }
                    if out.len() & (4 * BYTES) != 0 {
                        out = batch::<4>(schedule, &mut cursor, out);
                    }
                }
                while out.len() >= 8 * BYTES {
                    out = batch::<8>(schedule, &mut cursor, out);
                }
            }

            /// The plaintext of block `number`, in every lane.
            #[target_feature(enable = $features)]
            #[inline]
            fn block(schedule: &Schedule, number: u64) -> $vector {
                $broadcast(_mm_set_epi64x(schedule.stream as i64, number as i64))
            }

            #[target_feature(enable = $features)]
            #[inline]
            fn two_rounds(schedule: &Schedule, blocks: $vector) -> $vector {
                let key = |i: usize| $broadcast(load(&schedule.rows[i]));
                $round($round($xor(blocks, key(0)), key(1)), key(2))
            }

            #[target_feature(enable = $features)]
            #[inline]
            fn run_state(schedule: &Schedule, number: u64) -> $vector {
                two_rounds(schedule, block(schedule, number & !0xff))
            }

            /// Writes `N` vectors to the front of `out`, and returns the rest.
            #[target_feature(enable = $features)]
            #[inline]
            fn batch<'a, const N: usize>(
                schedule: &Schedule,
                cursor: &mut Cursor,
                out: &'a mut [u8],
            ) -> &'a mut [u8] {
                let (out, rest) = out.split_at_mut(N * BYTES);
                let schedule = reread(schedule);
                let low = cursor.next as u8 as usize;
                let mut state = [cursor.run; N];
                match schedule.low_byte_terms.get(low..low + N * LANES) {
                    Some(terms) if cursor.next.to_le_bytes()[5] == 0 => {
                        for (vector, terms) in state.iter_mut().zip(terms.as_chunks::<LANES>().0) {
                            // SAFETY: the chunk is as long as the vector.
                            *vector = $xor(*vector, unsafe { $load(terms.as_ptr().cast()) });
                        }
                    }
                    // The batch spans two runs, or the table does not hold for this one.
                    _ => {
                        let step = $broadcast(_mm_set_epi64x(0, LANES as i64));
                        let mut blocks = $add(block(schedule, cursor.next), $lane_numbers);
                        for vector in &mut state {
                            *vector = two_rounds(schedule, blocks);
                            blocks = $add(blocks, step);
                        }
                    }
                }
                cursor.next = cursor.next.wrapping_add((N * LANES) as u64);
                if low + N * LANES >= 256 {
                    cursor.run = run_state(schedule, cursor.next);
                }
                let [_, _, _, middle @ .., last] = &reread(schedule).rows;
                for key in middle {
                    let key = $broadcast(load(key));
                    for vector in &mut state {
                        *vector = $round(*vector, key);
                    }
                }
                let key = $broadcast(load(last));
                for (out, vector) in out.as_chunks_mut::<BYTES>().0.iter_mut().zip(state) {
                    // SAFETY: the chunk is as long as the vector.
                    unsafe { $store(out.as_mut_ptr().cast(), $last_round(vector, key)) };
                }
                rest
            }
        }
    };
}

/// A round that keeps its place among the others. With two-operand instructions the compiler would
/// finish a few blocks before it starts the rest, and copy the keys to the stack.
#[target_feature(enable = "aes")]
#[inline]
fn ordered_round(state: __m128i, key: __m128i) -> __m128i {
    let mut state = _mm_aesenc_si128(state, key);
    // SAFETY: the template is a comment, so nothing runs.
    unsafe {
        core::arch::asm!("/* {0} */", inout(xmm_reg) state, options(nomem, nostack, preserves_flags))
    };
    state
}

kernel! {
    aesni, "ssse3,aes", __m128i,
    lane_numbers: _mm_setzero_si128(),
    identity, _mm_add_epi64, _mm_xor_si128,
    ordered_round, _mm_aesenclast_si128, _mm_loadu_si128, _mm_storeu_si128
}

kernel! {
    vaes256, "avx2,aes,vaes", __m256i, narrower: aesni,
    lane_numbers: _mm256_setr_epi64x(0, 0, 1, 0),
    _mm256_broadcastsi128_si256, _mm256_add_epi64, _mm256_xor_si256,
    _mm256_aesenc_epi128, _mm256_aesenclast_epi128, _mm256_loadu_si256, _mm256_storeu_si256
}

kernel! {
    vaes512, "avx2,aes,vaes,avx512f", __m512i, narrower: vaes256,
    lane_numbers: _mm512_setr_epi64(0, 0, 1, 0, 2, 0, 3, 0),
    _mm512_broadcast_i32x4, _mm512_add_epi64, _mm512_xor_si512,
    _mm512_aesenc_epi128, _mm512_aesenclast_epi128, _mm512_loadu_si512, _mm512_storeu_si512
}
