//! The Knuth-Yao tree. Its layout fixes seeded streams, so it never changes.

use num_bigint::BigUint;

use crate::Error;

/// The generating tree of a table of weights.
///
/// Level j, from 1, has a leaf for each rank whose probability has the bit 2^−j. A walk keeps a
/// distance d, at first 0, and at each level sets d ← 2d + the next input. If the level has more
/// than d leaves, the walk ends on leaf d, counting from the highest rank. Otherwise d loses the
/// number of leaves.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The leaves of each level. Level 0 has one only if a single rank has all the weight.
    levels: Vec<Vec<u16>>,
    window: usize,
}

/// Where a walk stands.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Node { level: usize, distance: usize },
    Leaf(u16),
}

impl Tree {
    /// The most weights.
    pub const MAX_RANKS: usize = 1024;
    /// The most levels.
    pub const MAX_DEPTH: usize = 512;
    /// The most leaves. A circuit has one or two gates for each.
    pub const MAX_LEAVES: usize = 40_000;

    /// The tree in which rank r has the share `weights[r]` of the total.
    ///
    /// # Errors
    ///
    /// If the total is not a power of two, or the tree is past a limit.
    pub fn new(weights: &[BigUint]) -> Result<Self, Error> {
        let total: BigUint = weights.iter().sum();
        if total.count_ones() != 1 {
            return Err(Error::Total);
        }
        let bits = total.bits() - 1;
        let zeros = weights.iter().filter_map(BigUint::trailing_zeros).min();
        let depth = bits - zeros.unwrap_or(0);
        let leaves: u64 = weights.iter().map(BigUint::count_ones).sum();
        if weights.len() > Self::MAX_RANKS
            || depth > Self::MAX_DEPTH as u64
            || leaves > Self::MAX_LEAVES as u64
        {
            let limits = [Self::MAX_RANKS, Self::MAX_DEPTH, Self::MAX_LEAVES];
            return Err(Error::TooLarge { limits });
        }
        let level = |j| {
            let ranks = (0..weights.len() as u16).rev();
            ranks
                .filter(|&rank| weights[usize::from(rank)].bit(bits - j))
                .collect()
        };
        let levels: Vec<Vec<_>> = (0..=depth).map(level).collect();

        // A level's nodes are the last paths of that length, so the one that is t from the end has
        // ⌊log2 t⌋ bits after its first zero.
        let (mut nodes, mut window) = (1usize, 0);
        for leaves in &levels {
            window = window.max((nodes - 1).checked_ilog2().unwrap_or(0) as usize);
            nodes = 2 * (nodes - leaves.len());
        }
        Ok(Self { levels, window })
    }

    /// The length of the longest walk, which is a circuit's number of inputs.
    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// The most inputs that a walk reads after its first zero.
    pub fn window(&self) -> usize {
        self.window
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// The bits of the highest rank, which is a circuit's number of outputs.
    pub fn rank_bits(&self) -> usize {
        let highest = self.levels.iter().filter_map(|leaves| leaves.first()).max();
        (u16::BITS - highest.map_or(u16::BITS, |rank| rank.leading_zeros())) as usize
    }

    /// The rank that a walk reaches if input i is `input(i)`. This is not constant time.
    pub fn walk_vartime(&self, mut input: impl FnMut(usize) -> bool) -> u16 {
        let mut place = self.enter(0, 0);
        loop {
            match place {
                Place::Leaf(rank) => return rank,
                Place::Node { level, .. } => place = self.step(place, input(level)),
            }
        }
    }

    fn enter(&self, level: usize, distance: usize) -> Place {
        let leaves = &self.levels[level];
        match distance.checked_sub(leaves.len()) {
            Some(distance) => Place::Node { level, distance },
            None => Place::Leaf(leaves[distance]),
        }
    }

    fn step(&self, place: Place, bit: bool) -> Place {
        match place {
            Place::Node { level, distance } => {
                self.enter(level + 1, 2 * distance + usize::from(bit))
            }
            leaf => leaf,
        }
    }

    /// Group k is the paths that start with k ones and a zero. This is its rank for each value of
    /// the next `window` inputs, read as a big-endian integer. The last group, [`Self::depth`], is
    /// the path of ones alone.
    ///
    /// # Panics
    ///
    /// If some walk needs a wider window.
    pub fn group(&self, k: usize, window: usize) -> Vec<u16> {
        let start = (0..=k).fold(self.enter(0, 0), |place, i| self.step(place, i < k));
        let mut places = vec![start];
        for _ in 0..window {
            let children = |&place| [false, true].map(|bit| self.step(place, bit));
            places = places.iter().flat_map(children).collect();
        }
        let rank = |place| match place {
            Place::Leaf(rank) => rank,
            Place::Node { .. } => panic!("a walk outlasts the window"),
        };
        places.into_iter().map(rank).collect()
    }
}
