//! How a table's rows map to integers.

use crate::ct::opaque_word;

/// Tables list integers by *rank*: their order of distance from the centre. A sample is an offset
/// from the *origin*, ⌊centre + ½⌋, and the fold turns a rank and a random sign into that offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// The centre is the origin. Rank r stands for r and −r.
    Whole,
    /// The centre is ½ below the origin. Rank r stands for r and −1 − r.
    Half,
    /// The centre is less than ½ below the origin. The ranks are 0, −1, 1, −2, … with no sign.
    Below,
    /// The centre is above the origin. The ranks are 0, 1, −1, 2, … with no sign.
    Above,
}

impl Fold {
    /// The offset of `rank`, which is below 2^31. `sign` is a bit, 1 for negative. Both are secret.
    #[inline(always)]
    pub fn offset(self, rank: u32, sign: u32) -> i32 {
        let mask = |bit: u32| opaque_word((bit as usize).wrapping_neg()) as i32;
        let rank = rank as i32;
        match self {
            Self::Whole => (rank ^ mask(sign)).wrapping_sub(mask(sign)),
            Self::Half => rank ^ mask(sign),
            Self::Below => (rank >> 1) ^ mask(rank as u32 & 1),
            Self::Above => ((rank >> 1) ^ mask(rank as u32 & 1)).wrapping_neg(),
        }
    }

    /// The least and the greatest offset among the first `ranks` ranks.
    pub fn support(self, ranks: u32) -> (i32, i32) {
        debug_assert!((1..1 << 31).contains(&ranks));
        let last = ranks as i32 - 1;
        match self {
            Self::Whole => (-last, last),
            Self::Half => (-1 - last, last),
            Self::Below => (-((last + 1) >> 1), last >> 1),
            Self::Above => (-(last >> 1), (last + 1) >> 1),
        }
    }
}
