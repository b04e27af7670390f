//! The tables of a spline, and the law that its terms give to the carry.

use super::curve::Curve;
use crate::alias::{BATCH, Planes};
use crate::ct::Signs;

/// The number of cells.
pub const CELLS: usize = 256;
/// Coarse rank r stands for the cells x = `MIDDLE` + r and `MIDDLE` − 1 − r.
pub const MIDDLE: usize = CELLS / 2;
/// The coarse rank that escapes. It is the last.
pub const ESCAPE: usize = 31;
/// A cell has 2^this *steps*, and the carry depends only on the step that holds u.
pub const STEP_BITS: u32 = 10;
/// The terms. One of n bits is uniform on the 2^n multiples of 2^−n cells that are below one cell.
/// Only the lowest harmonics of the staircase need all three, so two of them can be short.
pub const TERM_BITS: [u32; 3] = [STEP_BITS, 4, 2];
/// Trials in a group.
pub const GROUP: usize = 64;
/// A height times the table's `unit` is a density, in units of 2^−this.
pub const UNIT_BITS: u32 = 40;

/// All that the kernel reads. A *density* is a probability times k.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// b, from 1 to 118.
    pub bits: u32,
    /// Where a cell has fewer integers than steps, the 16 bits that stand after the point of u when
    /// its step is found. They move the spline to the law's centre. Otherwise zero.
    pub phase: u16,
    /// The coarse ranks: 32 columns and two bytes, of which one bit is the sign.
    pub coarse: Planes<'a>,
    /// The low and the high byte of each rank's weight, out of 2^15. That of [`ESCAPE`] is zero.
    pub weights: &'a [[u8; ESCAPE + 1]; 2],
    /// The cell of a trial: [`CELLS`] columns and two bytes.
    pub cells: Planes<'a>,
    /// The low and the high byte of each cell's height: its weight in `cells`, out of 2^16.
    pub heights: &'a [[u8; CELLS]; 2],
    /// The density of a height of 1. It is below 2^16.
    pub unit: u32,
    /// The Gaussian's density.
    pub curve: Curve<'a>,
    /// The full tests that every group of trials runs, in pairs: at least one pair. It does not change the stream.
    pub slots: usize,
}

impl Table<'_> {
    /// Random bytes for a group of trials.
    pub const fn group_bytes(&self) -> usize {
        GROUP * (2 + 8 * (self.value_words() + self.curve.limbs() - 1))
    }

    /// Random bytes for a batch: two planes each for the coarse draws and the terms, and then u.
    pub const fn batch_bytes(&self) -> usize {
        (4 + self.bits.div_ceil(8) as usize) * BATCH
    }

    /// The size of a signed integer that holds any value.
    pub const fn value_bytes(&self) -> usize {
        (self.bits as usize + 9).div_ceil(8).next_power_of_two()
    }

    /// The 64-bit words of a trial that hold u, after a byte that is not used.
    pub(super) const fn value_words(&self) -> usize {
        (self.bits as usize + 8).div_ceil(64)
    }
}

/// How many of the 2^16 settings of the terms give each carry, from 0 to 3, at this `step`.
///
/// The terms add up to A = a + 64·a′ + 256·a″ steps, and the carry is ⌈(A − step)/1024⌉. So it is
/// at most d just when A ≤ step + 1024·d. Without upper ends, the pairs (a, a′) with
/// a + 64·a′ ≤ y = 64·n + e number S(y) = (n + 1)(e + 1 + 32·n), or none if y < 0. Each has the
/// upper end 1024 steps, so by inclusion and exclusion the pairs in range number
/// S(y) − 2·S(y − 1024) + S(y − 2048).
#[inline(always)]
pub fn carry_counts(step: u32, signs: Signs) -> [u32; 4] {
    let mut sums = [0u32; 3];
    for (cells, sum) in (0..).zip(&mut sums) {
        for quarters in 0..4 {
            let y = step.wrapping_add(1024 * cells).wrapping_sub(256 * quarters);
            let (n, e) = (y >> 6, y & 63);
            let pairs = n.wrapping_add(1).wrapping_mul((n << 5).wrapping_add(e + 1));
            *sum = sum.wrapping_add(pairs & if cells == 0 { !signs.negative(y) } else { !0 });
        }
    }
    let [s0, s1, s2] = sums;
    let at_most = [
        s0,
        s1.wrapping_sub(s0 << 1),
        s2.wrapping_sub(s1 << 1).wrapping_add(s0),
    ];
    [
        at_most[0],
        at_most[1].wrapping_sub(at_most[0]),
        at_most[2].wrapping_sub(at_most[1]),
        (1u32 << 16).wrapping_sub(at_most[2]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_counts_the_terms() {
        let mut settings = [0; 3 << STEP_BITS];
        for terms in 0..1 << 16 {
            settings[terms % 1024 + terms / 1024 % 16 * 64 + terms / 16384 * 256] += 1;
        }
        for step in 0..1 << STEP_BITS {
            let mut counts = [0; 4];
            for (sum, settings) in settings.iter().enumerate() {
                counts[(sum + 1023 - step) / 1024] += settings;
            }
            assert_eq!(carry_counts(step as u32, Signs::new()), counts, "{step}");
        }
    }
}
