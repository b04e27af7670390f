//! AES-256 in counter mode, on the AES instructions of Armv8.
//!
//! As in the x86 kernels, the state after two rounds is that of the first block of a run of 256,
//! plus a tabulated term for the counter's low byte, which is public. `AESE` adds its key before
//! the round, so the run's share joins the third round key and costs nothing for each block.

use core::arch::aarch64::*;

use super::routine::{Routine, Schedule, reread};
use crate::arch::Cpu;

cpufeatures::new!(features, "aes");

pub(super) fn routines(cpu: Cpu) -> [Option<Routine>; 1] {
    let routine = Routine {
        expand,
        generate,
        granule: 16,
    };
    [(matches!(cpu, Cpu::Neon(_)) && features::get()).then_some(routine)]
}

#[inline(always)]
fn load(row: &[u8; 16]) -> uint8x16_t {
    // SAFETY: the target has NEON, and the row has 16 bytes.
    unsafe { vld1q_u8(row.as_ptr()) }
}

#[inline(always)]
fn store(row: &mut [u8; 16], value: uint8x16_t) {
    // SAFETY: the target has NEON, and the row has 16 bytes.
    unsafe { vst1q_u8(row.as_mut_ptr(), value) }
}

/// The key expansion of FIPS 197, four words at a time, and then the low byte's terms.
#[target_feature(enable = "neon,aes")]
fn expand(schedule: &mut Schedule) {
    let (rows, zero) = (&mut schedule.rows, vdupq_n_u8(0));
    let columns = |word| vreinterpretq_u8_u32(vdupq_n_u32(word));
    for i in 2..rows.len() {
        // The last word of the row before, in all four columns; rotated for an even row. With
        // equal columns ShiftRows does nothing, so `AESE` with a zero key is SubWord.
        let (pick, constant) = match i % 2 {
            0 => (0x0c0f_0e0d, 1 << (i / 2 - 1)),
            _ => (0x0f0e_0d0c, 0),
        };
        let word = vqtbl1q_u8(load(&rows[i - 1]), columns(pick));
        let word = veorq_u8(vaeseq_u8(word, zero), columns(constant));
        // Running exclusive-ors of the words two rows back.
        let mut row = load(&rows[i - 2]);
        row = veorq_u8(row, vextq_u8::<12>(zero, row));
        row = veorq_u8(row, vextq_u8::<8>(zero, row));
        store(&mut rows[i], veorq_u8(row, word));
    }
    let origin = two_rounds(schedule, 0);
    for low in 0..256 {
        let term = veorq_u8(two_rounds(schedule, low as u64), origin);
        schedule.low_byte_terms[low] = vreinterpretq_p128_u8(term);
    }
}

/// Processors fuse these two instructions.
#[target_feature(enable = "neon,aes")]
#[inline]
fn round(state: uint8x16_t, key: uint8x16_t) -> uint8x16_t {
    vaesmcq_u8(vaeseq_u8(state, key))
}

/// Block `number` after two rounds, before the third round key is added.
#[target_feature(enable = "neon,aes")]
#[inline]
fn two_rounds(schedule: &Schedule, number: u64) -> uint8x16_t {
    let block = vcombine_u8(vcreate_u8(number), vcreate_u8(schedule.stream));
    let [first, second, ..] = &schedule.rows;
    round(round(block, load(first)), load(second))
}

#[target_feature(enable = "neon,aes")]
fn generate(schedule: &Schedule, mut next: u64, out: &mut [u8]) {
    let mut blocks = out.as_chunks_mut::<16>().0;
    while !blocks.is_empty() {
        let run;
        (run, blocks) = blocks.split_at_mut(blocks.len().min(256 - usize::from(next as u8)));
        let shared = two_rounds(schedule, next & !0xff);
        // The widest cores start four rounds a cycle, each of which takes three. Sixteen blocks
        // cover that, and still leave registers for the round keys.
        let run = batches::<16>(schedule, shared, &mut next, run);
        let run = batches::<4>(schedule, shared, &mut next, run);
        batches::<1>(schedule, shared, &mut next, run);
    }
}

/// Writes `N` blocks at a time, and returns the room that is left. All lie in one run, whose first
/// block is `shared` after two rounds.
#[target_feature(enable = "neon,aes")]
#[inline]
fn batches<'a, const N: usize>(
    schedule: &Schedule,
    shared: uint8x16_t,
    next: &mut u64,
    out: &'a mut [[u8; 16]],
) -> &'a mut [[u8; 16]] {
    let (whole, rest) = out.as_chunks_mut::<N>();
    for out in whole {
        let schedule = reread(schedule);
        let [_, _, third, middle @ .., last, closing] = &schedule.rows;
        let (mut state, mut key) = ([shared; N], load(third));
        // The terms hold while the counter's sixth byte is zero.
        if next.to_le_bytes()[5] == 0 {
            let terms = &schedule.low_byte_terms[usize::from(*next as u8)..][..N];
            for (block, term) in state.iter_mut().zip(terms) {
                // SAFETY: the term has 16 bytes.
                *block = unsafe { vld1q_u8(core::ptr::from_ref(term).cast()) };
            }
            key = veorq_u8(key, shared);
        } else {
            for (i, block) in state.iter_mut().enumerate() {
                *block = two_rounds(schedule, *next + i as u64);
            }
        }
        for block in &mut state {
            *block = round(*block, key);
        }
        for key in middle {
            for block in &mut state {
                *block = round(*block, load(key));
            }
        }
        let (last, closing) = (load(last), load(closing));
        for (out, block) in out.iter_mut().zip(state) {
            store(out, veorq_u8(vaeseq_u8(block, last), closing));
        }
        *next = next.wrapping_add(N as u64);
    }
    rest
}
