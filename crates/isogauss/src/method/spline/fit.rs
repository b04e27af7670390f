//! The weights that keep the spline under the Gaussian, and the heights that cover what is left.
//!
//! These rules fix the stream of `spline`, so they never change.

use std::ops::RangeInclusive;

use isogauss_core::ct::Signs;
use isogauss_core::spline::{CELLS, ESCAPE, MIDDLE, STEP_BITS, UNIT_BITS, carry_counts};
use num_traits::ToPrimitive;

use super::cells::{Cells, FIXED_BITS};
use crate::exact::{Real, floor_weights};

/// The weights of the coarse ranks add up to 2^this, with the escape's.
pub const COARSE_BITS: u32 = 15;
/// The heights add up to 2^this.
pub const HEIGHT_BITS: u32 = 16;
/// The spline's density is a whole number of 2^−this: a weight, its sign, and the terms.
pub const SPLINE_BITS: u32 = COARSE_BITS + 1 + 16;
/// The cells that a coarse draw and its carry can reach.
const REACHED: RangeInclusive<usize> = MIDDLE - ESCAPE..=MIDDLE + ESCAPE + 2;

/// The rank of the cell `x`, or [`ESCAPE`] if it has none.
fn rank(x: usize) -> usize {
    (if x < MIDDLE {
        MIDDLE - 1 - x
    } else {
        x - MIDDLE
    })
    .min(ESCAPE)
}

/// The law Q of the draws that do not escape.
#[derive(Debug)]
pub struct Coarse {
    /// Each rank's weight. That of [`ESCAPE`] is zero.
    pub weights: [u32; ESCAPE + 1],
    /// The carry's counts on each *piece* of a cell: a step, or an integer if that is wider.
    counts: Vec<[u32; 4]>,
}

impl Coarse {
    /// The density on this piece of this cell, in units of 2^−[`SPLINE_BITS`].
    pub fn density(&self, cell: usize, piece: usize) -> u32 {
        let part =
            |carry| self.weights[rank(cell.saturating_sub(carry))] * self.counts[piece][carry];
        (0..4).map(part).sum()
    }

    /// The weight that is left for the escape.
    pub fn escape(&self) -> u32 {
        (1 << COARSE_BITS) - self.weights.iter().sum::<u32>()
    }
}

/// A spline that is nowhere above the Gaussian, with a bound on the gap in each cell.
#[derive(Debug)]
pub struct Fit {
    /// The spline.
    pub coarse: Coarse,
    /// In units of 2^−[`FIXED_BITS`].
    gaps: [u64; CELLS],
}

impl Fit {
    /// Starts from the `ideal` weights of the ranks, rounded, and lowers a weight wherever the spline
    /// is too high. `enclose` is [`Cells::enclose`], or does as much for another density.
    ///
    /// The spline is constant on a piece. The Gaussian rises and then falls, so on a piece it is
    /// least at an end, and greatest at an end or at the centre. Lowering a weight raises nothing,
    /// so one pass leaves every piece in order. A second pass checks that, and measures the gaps.
    pub fn new(
        cells: &Cells,
        ideal: impl Iterator<Item = Real>,
        enclose: impl Fn(u32, RangeInclusive<usize>) -> Vec<[u64; 2]>,
    ) -> Self {
        let mut weights = [0; ESCAPE + 1];
        let (floors, _) = floor_weights(ideal.take(ESCAPE), COARSE_BITS);
        for (weight, floor) in weights.iter_mut().zip(floors) {
            *weight = floor.to_u32().expect("a weight is below 2^15");
        }
        let bits = cells.bits.min(STEP_BITS);
        let counts =
            |piece: u32| carry_counts(piece << (STEP_BITS - bits) | cells.phase, Signs::new());
        let counts = (0..1 << bits).map(counts).collect();
        let mut coarse = Coarse { weights, counts };

        let first = REACHED.start() << bits;
        let ends = enclose(bits, first..=(REACHED.end() + 1) << bits);
        // A piece of one integer has one end.
        let width = usize::from(cells.bits > STEP_BITS);
        let pieces = || {
            (0..ends.len() - 1).map(|i| {
                let (start, end) = (ends[i], ends[i + width]);
                let place = ((first + i) >> bits, i % (1 << bits));
                (place, start[0].min(end[0]), start[1].max(end[1]))
            })
        };
        let fixed = |coarse: &Coarse, (cell, piece)| {
            u64::from(coarse.density(cell, piece)) << (FIXED_BITS - SPLINE_BITS)
        };
        for (place @ (cell, piece), least, _) in pieces() {
            while fixed(&coarse, place) > least {
                // The weight that lowers it most here. A tie goes to the greatest carry.
                let lowered = (0..4).filter(|carry| coarse.weights[rank(cell - carry)] > 0);
                let carry = lowered.max_by_key(|&carry| coarse.counts[piece][carry]);
                coarse.weights[rank(cell - carry.expect("a positive density has a weight"))] -= 1;
            }
        }

        let edges = enclose(0, 0..=CELLS);
        let mut gaps = std::array::from_fn(|cell| match REACHED.contains(&cell) {
            true => 0,
            false => edges[cell][1].max(edges[cell + 1][1]),
        });
        let peak = (cells.peak.clone() << FIXED_BITS.into()).ceil();
        let peak = peak.to_u64().expect("the peak is below 1/8");
        let center = cells.center.clone() << bits.into();
        let top = center
            .floor()
            .to_usize()
            .expect("the centre is among the cells");
        for (place @ (cell, piece), least, greatest) in pieces() {
            let spline = fixed(&coarse, place);
            assert!(spline <= least, "the spline is under the Gaussian");
            // The interval of the centre may reach into the next piece.
            let central = width == 1 && (top..=top + 1).contains(&(cell << bits | piece));
            gaps[cell] = gaps[cell].max(if central { peak } else { greatest } - spline);
        }
        Self { coarse, gaps }
    }

    /// The unit, and for each cell of `support` a positive height that covers its gap. The heights
    /// add up to 2^[`HEIGHT_BITS`].
    pub fn heights(&self, support: RangeInclusive<usize>) -> (u32, [u32; CELLS]) {
        let shift = FIXED_BITS - UNIT_BITS;
        let gaps = &self.gaps[support.clone()];
        // Rounding up takes less than one unit in each cell.
        let units = (1 << HEIGHT_BITS) - gaps.len() as u64;
        let unit = gaps.iter().sum::<u64>().div_ceil(units << shift);
        let mut heights = [0; CELLS];
        for (height, gap) in heights[support].iter_mut().zip(gaps) {
            *height = gap.div_ceil(unit << shift).max(1) as u32;
        }
        heights[MIDDLE] += (1 << HEIGHT_BITS) - heights.iter().sum::<u32>();
        (unit as u32, heights)
    }
}
