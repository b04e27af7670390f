//! Sampling by inversion of a cumulative distribution table.

use crate::arch::{Cpu, Simd, Task};
use crate::convolution::Narrow;
use crate::fold::Fold;
use crate::lane::{Secret, from_fn};
use crate::{Backend, alias, ct};

/// Samples in a batch.
pub const BATCH: usize = 32;
/// Bits in a limb. The spare bit of each word catches the borrow of a subtraction.
pub const LIMB_BITS: u32 = 31;
/// The most limbs in an entry.
pub const MAX_LIMBS: usize = 10;

const LIMB_MASK: u32 = u32::MAX >> 1;

/// Entry j is the total weight of ranks 0 to j, least significant limb first. The last rank has no
/// entry.
///
/// A draw is one little-endian 32-bit word for each limb. The low 31 bits of the words form an
/// integer, and its rank is the number of entries that do not exceed it. The top bit of the first
/// word is the sign.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    entries: &'a [u32],
    limbs: usize,
    count: u32,
    fold: Fold,
}

impl<'a> Table<'a> {
    /// # Panics
    ///
    /// Unless `entries` is `count` entries of 1 to [`MAX_LIMBS`] limbs.
    pub const fn new(entries: &'a [u32], limbs: usize, count: u32, fold: Fold) -> Self {
        assert!(1 <= limbs && limbs <= MAX_LIMBS && entries.len() == limbs * count as usize);
        Self {
            entries,
            limbs,
            count,
            fold,
        }
    }

    /// Random bytes for one sample.
    pub const fn sample_bytes(&self) -> usize {
        4 * self.limbs
    }

    /// Draws a batch of offsets in constant time, by comparing each draw with every entry.
    ///
    /// # Panics
    ///
    /// If `random` is shorter than [`BATCH`] draws.
    pub fn scan(&self, cpu: Cpu, random: &[u8], out: &mut [i32; BATCH]) {
        cpu.run(Scan {
            table: self,
            random,
            out,
        });
    }

    /// Gives the same offsets as [`Self::scan`] by binary search. Its time and its addresses
    /// reveal them.
    ///
    /// # Panics
    ///
    /// If `random` is shorter than [`BATCH`] draws.
    pub fn search_vartime(&self, random: &[u8], out: &mut [i32; BATCH]) {
        const TOGETHER: usize = 8;
        let (words, limbs, count) = (self.words(random), self.limbs, self.count as usize);
        for (group, out) in out.as_chunks_mut::<TOGETHER>().0.iter_mut().enumerate() {
            let draw = |lane: usize| &words[(group * TOGETHER + lane) * limbs..][..limbs];
            // Several searches run in step, on the top limbs alone, to overlap their loads.
            let tops: [u32; TOGETHER] = from_fn(|lane| limb(draw(lane)[limbs - 1]));
            let (mut ranks, mut length) = ([0; TOGETHER], count);
            while length > 0 {
                let half = length / 2;
                for (rank, top) in ranks.iter_mut().zip(tops) {
                    let passed = self.entries[(*rank + half + 1) * limbs - 1] < top;
                    *rank += core::hint::select_unpredictable(passed, length - half, 0);
                }
                length = half;
            }
            for (lane, (out, mut rank)) in out.iter_mut().zip(ranks).enumerate() {
                // Entries whose top limb ties with the draw's are rare.
                let entry = |j: usize| self.entries[j * limbs..][..limbs].iter().rev().copied();
                while rank < count && entry(rank).le(draw(lane).iter().rev().copied().map(limb)) {
                    rank += 1;
                }
                *out = self.fold.offset(rank as u32, sign(draw(lane)[0]));
            }
        }
    }

    #[inline(always)]
    fn words<'r>(&self, random: &'r [u8]) -> &'r [[u8; 4]] {
        random[..BATCH * self.sample_bytes()].as_chunks().0
    }
}

/// For a table whose offsets fit in 16 bits. Draws follow one another, as in [`Table::scan`].
impl Narrow for Table<'_> {
    fn batch_bytes(&self) -> usize {
        alias::BATCH * self.sample_bytes()
    }

    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; alias::BATCH]) {
        debug_assert!(self.count < 1 << 15);
        let mut offsets = Secret::default();
        let draws = random.chunks_exact(BATCH * self.sample_bytes());
        for (sums, draws) in sums.chunks_exact_mut(BATCH).zip(draws) {
            self.scan(cpu, draws, &mut offsets.0);
            for (sum, &offset) in sums.iter_mut().zip(&offsets.0) {
                *sum = sum.wrapping_mul(k).wrapping_add(offset as i16);
            }
        }
    }
}

#[inline(always)]
fn limb(word: [u8; 4]) -> u32 {
    u32::from_le_bytes(word) & LIMB_MASK
}

#[inline(always)]
fn sign(word: [u8; 4]) -> u32 {
    u32::from_le_bytes(word) >> LIMB_BITS
}

struct Scan<'a> {
    table: &'a Table<'a>,
    random: &'a [u8],
    out: &'a mut [i32; BATCH],
}

impl Task for Scan<'_> {
    type Output = ();
    const PLAIN: bool = true;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        // As many lanes as stay in registers.
        match S::BACKEND {
            Backend::Portable if cfg!(target_pointer_width = "32") => self.in_lanes::<1>(),
            Backend::Portable | Backend::Neon | Backend::Simd128 => self.in_lanes::<16>(),
            _ => self.in_lanes::<32>(),
        }
    }
}

impl Scan<'_> {
    #[inline(always)]
    fn in_lanes<const LANES: usize>(self) {
        let Table {
            entries,
            limbs,
            count,
            fold,
        } = *self.table;
        let words = self.table.words(self.random);
        let mut planes = [[0; LANES]; MAX_LIMBS];
        let planes = &mut planes[..limbs];
        for (group, out) in self.out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let words = &words[group * LANES * limbs..][..LANES * limbs];
            for (i, plane) in planes.iter_mut().enumerate() {
                *plane = from_fn(|lane| limb(words[lane * limbs + i]) as i32);
            }
            let mut ranks = [count as i32; LANES];
            for j in 0..count as usize {
                // −1 where the draw is below the entry so far.
                let mut borrows = [0i32; LANES];
                for (plane, &limb) in planes.iter().zip(&entries[j * limbs..]) {
                    for (borrow, &draw) in borrows.iter_mut().zip(plane) {
                        *borrow = draw.wrapping_sub(limb as i32).wrapping_add(*borrow) >> LIMB_BITS;
                    }
                }
                if LANES == 1 {
                    borrows[0] = ct::opaque_word(borrows[0] as usize) as i32;
                }
                for (rank, borrow) in ranks.iter_mut().zip(borrows) {
                    *rank = rank.wrapping_add(borrow);
                }
            }
            for (lane, out) in out.iter_mut().enumerate() {
                *out = fold.offset(ranks[lane] as u32, sign(words[lane * limbs]));
            }
        }
    }
}
