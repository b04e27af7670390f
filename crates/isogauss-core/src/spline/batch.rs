//! The kernel that draws a whole batch. It works on planes of bytes, and transposes them last.

use super::shape::{ESCAPE, MIDDLE, Table};
use crate::alias::{Plane, ROW, ROWS};
use crate::arch::{Simd, Task};
use crate::epoch::{Pool, Schedule};

pub(super) struct DrawBatch<'a, const W: usize> {
    pub table: &'a Table<'a>,
    pub schedule: &'a Schedule,
    /// Two of coarse draws, two of terms, and those of u, least significant first.
    pub planes: &'a mut [Plane],
    pub pool: &'a mut Pool<W>,
    /// The values, as little-endian integers of W bytes.
    pub out: &'a mut [u8],
}

impl<const W: usize> Task for DrawBatch<'_, W> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self {
            table,
            schedule,
            planes,
            pool,
            out,
        } = self;
        // u has `whole` bytes, and above them 1 to 8 more bits. A value has two more bytes.
        let whole = ((table.bits as usize - 1) / 8).clamp((W / 2).saturating_sub(2), W - 2);
        let spare = table.bits.wrapping_neg() % 8;
        let planes = &mut planes[..5 + whole];
        let out = &mut out.as_chunks_mut::<ROW>().0.as_chunks_mut::<W>().0[..ROWS];
        let phase = table.phase.to_be_bytes().map(|byte| simd.splat(byte));
        let (mut bytes, escape) = ([simd.splat(0); W], simd.splat(ESCAPE as u8));

        for rows in schedule.rounds() {
            let (sizes, coarse) = ((schedule.capacity(), whole + 2), (&table.coarse, (32, 2)));
            let round = pool.round(simd, sizes, coarse, planes, rows.clone());
            for lane in (0..ROW).step_by(S::LANES) {
                let mut places = round.places(simd, lane);
                for row in rows.start..rows.end.min(ROWS) {
                    macro_rules! plane {
                        ($i:expr) => {
                            simd.load(&planes[$i][row][lane..])
                        };
                    }
                    let (rank, top) = (plane!(1), plane!(4 + whole));
                    let (second, third) = match whole {
                        0 => (phase[0], phase[1]),
                        1 => (plane!(4), phase[0]),
                        _ => (plane!(3 + whole), plane!(2 + whole)),
                    };
                    let step = [
                        shift_pair(simd, top, second, spare),
                        shift_pair(simd, second, third, spare),
                    ];
                    // Loading these keeps AVX-512 from reading a constant under a secret mask.
                    let above = simd.load(&[MIDDLE as u8; ROW]);
                    let below = simd.load(&[MIDDLE as u8 - 1; ROW]);
                    let x = simd.xor(rank, simd.select(simd.top_bit(plane!(0)), below, above));
                    let cell = add_carry(simd, x, step, [plane!(2), plane!(3)]);

                    // `top` has no use for its spare bits, so the cell's low bits take their place.
                    let highest = simd.shift_right(cell, spare);
                    let top = simd.and(top, simd.splat(0xff >> spare));
                    let joined = simd.xor(simd.shift_left(cell, 8 - spare), top);
                    let escaped = simd.equal(rank, escape);
                    macro_rules! settle {
                        ($i:expr, $drawn:expr) => {
                            simd.select(escaped, round.entry(simd, $i, places), $drawn)
                        };
                    }
                    if W <= 8 {
                        // These fit in registers, if every index is a constant.
                        for (i, byte) in bytes.iter_mut().enumerate() {
                            *byte = match i.checked_sub(whole) {
                                None => settle!(i, plane!(4 + i)),
                                Some(0) => settle!(i, joined),
                                Some(1) => settle!(i, highest),
                                Some(_) => simd.splat(0),
                            };
                        }
                    } else {
                        for (i, byte) in bytes[..whole].iter_mut().enumerate() {
                            *byte = settle!(i, plane!(4 + i));
                        }
                        bytes[whole] = settle!(whole, joined);
                        bytes[whole + 1] = settle!(whole + 1, highest);
                    }
                    places = simd.increment(places, escaped);

                    for (part, values) in out[row].iter_mut().zip(transpose(simd, bytes)) {
                        simd.store(values, &mut part[lane..]);
                    }
                }
            }
        }
    }
}

/// The top byte of the 16-bit number `high`:`low`, after a shift to the left by `bits`, below 8.
#[inline(always)]
fn shift_pair<S: Simd>(simd: S, high: S::Bytes, low: S::Bytes, bits: u32) -> S::Bytes {
    simd.xor(simd.shift_left(high, bits), simd.shift_right(low, 8 - bits))
}

/// Adds to `x` the borrows of subtracting the three terms from the step, modulo one cell. The step
/// is the first ten bits of its two bytes.
///
/// The long term is `terms[0]` and then the low two bits of `terms[1]`. The top two bits of
/// `terms[1]` are the shortest term, and the four between are the other.
#[inline(always)]
fn add_carry<S: Simd>(
    simd: S,
    mut x: S::Bytes,
    [mut step, step_low]: [S::Bytes; 2],
    terms: [S::Bytes; 2],
) -> S::Bytes {
    let never = simd.top_bit(simd.splat(0));
    let quarters = simd.and(terms[1], simd.splat(0xc0));
    let sixteenths = simd.and(simd.shift_left(terms[1], 2), simd.splat(0xf0));
    for term in [quarters, sixteenths] {
        x = simd.increment(x, simd.above_or(term, step, never));
        step = simd.subtract(step, term);
    }
    let low = [
        simd.and(terms[1], simd.splat(3)),
        simd.shift_right(step_low, 6),
    ];
    let tie = simd.above_or_small(low[0], low[1], never);
    simd.increment(x, simd.above_or(terms[0], step, tie))
}

/// Turns W planes into W vectors of little-endian integers. In each group of 16 lanes, vector p gets
/// the integers of lanes p·16/W and on.
#[inline(always)]
fn transpose<S: Simd, const W: usize>(simd: S, mut vectors: [S::Bytes; W]) -> [S::Bytes; W] {
    for _ in 0..W.ilog2() {
        let before = vectors;
        for i in 0..W / 2 {
            [vectors[2 * i], vectors[2 * i + 1]] = simd.zip(before[i], before[i + W / 2]);
        }
    }
    vectors
}
