//! The rectangles, a trial, and the samplers that take one of two paths.

use crate::arch::Cpu;
use crate::ct::{self, Signs};
use crate::exp::Gaussian;
use crate::fold::Fold;
use crate::lane::from_fn;
use crate::limbs::{scale, subtract, subtract_limb, wide_product};
use crate::{RandomSource, SourceError};

/// The most rectangles.
pub const MAX_RECTANGLES: u32 = 1 << 15;
/// One trial in 20 or more is accepted, so uniform bytes fail this many in a row with a chance
/// below 2^−600. A source that does is stuck, and counts as failed.
pub const MAX_TRIALS: usize = 1 << 13;

/// The rectangles, as *levels* from the top down. A level is `height << width_bits | width`, where
/// the width counts the columns in which the curve is above that height.
///
/// Rectangle i, from 0, lies between levels i and i + 1 and has the width of the lower one. The
/// first level has width 0, and the last has height 0 and spans the support.
#[derive(Clone, Copy, Debug)]
pub struct Levels<'a> {
    pub(super) packed: &'a [u64],
    pub(super) width_bits: u32,
    index_mask: u32,
    pub(super) peak: u64,
}

impl<'a> Levels<'a> {
    /// # Panics
    ///
    /// Unless there are 1 to [`MAX_RECTANGLES`] rectangles, and `width_bits` is below 32.
    pub const fn new(packed: &'a [u64], width_bits: u32, peak: u64) -> Self {
        assert!(2 <= packed.len() && packed.len() - 1 <= MAX_RECTANGLES as usize);
        assert!(width_bits < 32);
        Self {
            packed,
            width_bits,
            index_mask: (packed.len() as u32 - 1).next_power_of_two() - 1,
            peak,
        }
    }

    /// A level's width and height.
    #[inline(always)]
    pub fn unpack(&self, level: u64) -> (u32, u64) {
        let width = level as u32 & !(u32::MAX << self.width_bits);
        (width, level >> self.width_bits)
    }

    #[inline(always)]
    pub(super) fn index(&self, word: u64) -> u32 {
        (word >> 33) as u32 & self.index_mask
    }

    /// The levels around a rectangle, or zeros if there is none such. It reads them all.
    #[inline(always)]
    pub(super) fn scan(&self, cpu: Cpu, index: u32) -> [u64; 2] {
        let packed = self.packed;
        cpu.vectorize(
            #[inline(always)]
            move || {
                let (signs, mut found) = (Signs::new(), [0; 2]);
                for (i, (upper, lower)) in packed.iter().zip(&packed[1..]).enumerate() {
                    let mask = signs.equal(i as u32, index) as i32 as u64;
                    found = [found[0] | upper & mask, found[1] | lower & mask];
                }
                found
            },
        )
    }

    #[inline(always)]
    pub(super) fn trial(&self, word: u64, [upper, lower]: [u64; 2]) -> Trial {
        let ((inner, top), (width, floor)) = (self.unpack(upper), self.unpack(lower));
        let height = top.wrapping_sub(floor);
        let place = wide_product(word as u32, width);
        let (x, sign) = ((place >> 32) as u32, (word >> 32) as u32 & 1);
        // The area is at most 2^32, and the height has a 33rd bit only if the width is 1.
        let area = wide_product(height as u32, width) | height & 1 << 32;
        let even = ct::top_bit(u64::from(place as u32).wrapping_sub(area));
        Trial {
            x,
            sign,
            valid: even & ct::top_bit(u64::from(x | sign).wrapping_neg()),
            inner,
            floor,
            height,
            first_bits: (word >> 48) as u16,
        }
    }
}

/// A point in a rectangle, whose height is known only in part.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    pub(super) x: u32,
    sign: u32,
    /// 0 for a word that would favour its column, and for the positive one of the two zeros.
    pub(super) valid: u32,
    /// In the columns before this, the whole rectangle is under the curve.
    inner: u32,
    floor: u64,
    height: u64,
    first_bits: u16,
}

impl Trial {
    #[inline(always)]
    pub(super) fn offset(&self) -> i32 {
        Fold::Whole.offset(self.x, self.sign)
    }
}

/// A height, as its fraction and its whole part.
pub(super) type Height<const N: usize> = ([u64; N], u64);

/// 1 if `point` is below `curve`, and otherwise 0.
#[inline(always)]
pub(super) fn below<const N: usize>(point: Height<N>, curve: Height<N>) -> u32 {
    let (_, borrow) = subtract(point.0, &curve.0);
    subtract_limb(point.1, curve.1, borrow).1 as u32
}

/// A Ziggurat whose Gaussian function has N limbs.
///
/// Each sampler fails if the source does, or is [stuck](MAX_TRIALS).
#[derive(Clone, Copy, Debug)]
pub struct Table<'a, const N: usize> {
    pub(super) levels: Levels<'a>,
    pub(super) gaussian: Gaussian<N>,
}

impl<'a, const N: usize> Table<'a, N> {
    /// The levels must be those of this function.
    pub const fn new(levels: Levels<'a>, gaussian: Gaussian<N>) -> Self {
        Self { levels, gaussian }
    }

    /// The height of the curve at `x`, as its fraction and its whole part.
    #[inline(never)]
    pub fn curve(&self, x: u32) -> Height<N> {
        scale(self.gaussian.at(x), self.levels.peak, 0)
    }

    /// The height of a trial's point, given the words of the full test.
    #[inline(always)]
    pub(super) fn point(&self, trial: &Trial, rest: &[[u8; 8]]) -> Height<N> {
        let (mut fraction, mut carried) = ([0; N], u64::from(trial.first_bits));
        for (limb, word) in fraction[1..].iter_mut().rev().zip(rest) {
            let word = u64::from_le_bytes(*word);
            (*limb, carried) = (carried << 48 | word >> 16, word);
        }
        fraction[0] = carried << 48;
        let (fraction, whole) = scale(self.gaussian.truncate(fraction), trial.height, 0);
        (fraction, whole.wrapping_add(trial.floor))
    }

    /// 1 if the trial is valid and `point` is under the curve, and otherwise 0.
    #[inline(always)]
    pub(super) fn accepts(&self, trial: &Trial, point: Height<N>) -> u32 {
        below(point, self.curve(trial.x)) & trial.valid
    }

    /// A whole trial in constant time: its offset, and 1 if it is accepted.
    #[inline(always)]
    pub(super) fn full_trial(&self, cpu: Cpu, word: u64, rest: &[[u8; 8]]) -> (i32, u32) {
        let around = self.levels.scan(cpu, self.levels.index(word));
        let trial = self.levels.trial(word, around);
        let accepted = self.accepts(&trial, self.point(&trial, rest));
        (trial.offset(), accepted)
    }

    /// Draws one offset, with the full test only where the rectangle is not wholly under the curve.
    /// Its time shows which path each trial took, and its addresses show the rectangle.
    ///
    /// # Errors
    ///
    /// If the source fails.
    #[inline]
    pub fn two_path<R: RandomSource + ?Sized>(&self, source: &mut R) -> Result<i32, SourceError> {
        self.draw_by_path(source, self.look_up(), |trial, point| {
            self.accepts(trial, point) == 1
        })
    }

    /// [`Self::two_path`], with the same output, but with addresses that show only the path.
    ///
    /// # Errors
    ///
    /// If the source fails.
    #[inline]
    pub fn two_path_masked<R: RandomSource + ?Sized>(
        &self,
        cpu: Cpu,
        source: &mut R,
    ) -> Result<i32, SourceError> {
        let scan = |index| self.levels.scan(cpu, index as u32);
        self.draw_by_path(source, scan, |trial, point| self.accepts(trial, point) == 1)
    }

    #[inline(always)]
    pub(super) fn look_up(&self) -> impl Fn(usize) -> [u64; 2] {
        |index| from_fn(|i| self.levels.packed[index + i])
    }

    #[inline(always)]
    pub(super) fn draw_by_path<R: RandomSource + ?Sized>(
        &self,
        source: &mut R,
        around: impl Fn(usize) -> [u64; 2],
        slow_path: impl Fn(&Trial, Height<N>) -> bool,
    ) -> Result<i32, SourceError> {
        for _ in 0..MAX_TRIALS {
            let mut word = [0; 8];
            source.fill_bytes(&mut word)?;
            let word = u64::from_le_bytes(word);
            let index = self.levels.index(word) as usize;
            if index + 1 >= self.levels.packed.len() {
                continue;
            }
            let trial = self.levels.trial(word, around(index));
            // One branch takes both conditions, so that it shows the path and no more.
            let fast = trial.valid & (trial.x.wrapping_sub(trial.inner) >> 31);
            if ct::opaque_word(fast as usize) == 0 {
                let rest = &mut [[0; 8]; N][1..];
                source.fill_bytes(rest.as_flattened_mut())?;
                if !slow_path(&trial, self.point(&trial, rest)) {
                    continue;
                }
            }
            return Ok(trial.offset());
        }
        Err(SourceError::Failed)
    }
}
