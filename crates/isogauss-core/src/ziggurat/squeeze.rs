//! More and Katti's squeeze: chords of the curve settle most slow trials without evaluating it.

use super::table::{Height, Levels, Table, Trial};
use crate::{RandomSource, SourceError};

/// A point of the curve, packed like a level, and then a word about the chord to the next knot:
/// how far the curve can stray from it, shifted left by two, with [`MAY_SAG`] and [`MAY_RISE`].
///
/// Knots ascend from column 0 to the first column past the support.
pub type Knot = [u64; 2];

/// The curve may pass below the chord.
pub const MAY_SAG: u64 = 1;
/// The curve may pass above the chord.
pub const MAY_RISE: u64 = 2;

impl<const N: usize> Table<'_, N> {
    /// Gives the output of [`Self::two_path`], whatever the knots. Its time and its addresses
    /// reveal much of it.
    ///
    /// # Errors
    ///
    /// If the source fails.
    #[inline]
    pub fn squeeze_vartime<R: RandomSource + ?Sized>(
        &self,
        knots: &[Knot],
        source: &mut R,
    ) -> Result<i32, SourceError> {
        self.draw_by_path(source, self.look_up(), |trial: &Trial, point: Height<N>| {
            trial.valid == 1
                && self
                    .levels
                    .settle_vartime(knots, trial.x, point.1)
                    .unwrap_or_else(|| self.accepts(trial, point) == 1)
        })
    }
}

impl Levels<'_> {
    /// Whether the points of column `x` from `height` to `height + 1` are under the curve, if the
    /// chord can tell.
    #[inline]
    pub fn settle_vartime(&self, knots: &[Knot], x: u32, height: u64) -> Option<bool> {
        let after = knots.partition_point(|knot| self.unpack(knot[0]).0 <= x);
        let ([left, slack], [right, _]) = (knots[after - 1], knots[after]);
        let ((a, at_a), (b, at_b)) = (self.unpack(left), self.unpack(right));
        // Both sides are scaled by the chord's length. A height times a width is below 2^56, and
        // the margin of 2 covers the rounding of the knots and of the point.
        let length = u64::from(b - a);
        let chord = at_a * u64::from(b - x) + at_b * u64::from(x - a);
        let margin = |side| (2 + if slack & side == 0 { 0 } else { slack >> 2 }) * length;
        if height * length + margin(MAY_SAG) <= chord {
            Some(true)
        } else if height * length >= chord + margin(MAY_RISE) {
            Some(false)
        } else {
            None
        }
    }
}
