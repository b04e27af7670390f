//! The pool, its public schedule, and the routing of its entries to a round's escapes.

use core::ops::Range;

use crate::alias::{POOL, Plane, Planes, ROW, ROWS, draw_coarse, sum_prefixes};
use crate::arch::Simd;
use crate::lane::wipe;
use crate::{RandomSource, SourceError};

/// The most batches in an epoch.
pub const MAX_BATCHES: usize = 64;
/// The first batch of each stage of an epoch.
pub const STAGES: [usize; 3] = [0, 1, 8];
/// The entries that one round can take.
pub const WINDOW: usize = POOL;
/// The most entries in a pool. An index is one byte.
pub const MAX_ENTRIES: usize = 256;
/// A source is stuck if a stage is still short after this many groups more than it planned.
pub const PATIENCE: usize = 128;

/// What is read, and what the pool then holds, before the first batch of a stage.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// The least number of entries, those of earlier stages included.
    pub entries: usize,
    /// The groups of random bytes that are read, needed or not. So every epoch reads as many bytes
    /// as any other, and a sampler can seek. A stage that is still short reads more.
    pub groups: usize,
}

/// How a pool is filled and emptied. It is public.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The batches of an epoch: a power of two past the last of [`STAGES`].
    pub batches: usize,
    /// The rows of a round: a power of two, at most [`ROWS`].
    pub rows: usize,
    /// One for each of [`STAGES`]. The last has at most [`MAX_ENTRIES`].
    pub stages: [Stage; STAGES.len()],
}

impl Schedule {
    /// The length of the pool: a power of two.
    pub const fn capacity(&self) -> usize {
        let entries = self.stages[STAGES.len() - 1].entries;
        if entries > WINDOW {
            entries.next_power_of_two()
        } else {
            WINDOW
        }
    }

    /// The rows of each round of a batch.
    #[inline(always)]
    pub(crate) fn rounds(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let rows = self.rows;
        debug_assert!(rows.is_power_of_two() && rows <= ROWS);
        (0..ROWS >> rows.trailing_zeros()).map(move |round| round * rows..(round + 1) * rows)
    }
}

/// The secret state of an epoch, with entries of `W` bytes. It is wiped on drop.
#[repr(C, align(64))]
pub struct Pool<const W: usize> {
    /// Byte i of entry n is `planes[i][n]`. Those that are not filled yet repeat entry 0, so even
    /// an escape that outruns the schedule gets a draw from the remainder.
    planes: [[u8; MAX_ENTRIES]; W],
    /// The secret number of escapes in this epoch, modulo 256.
    used: [u8; 1],
    /// The entries that are filled. It depends on rejected trials alone.
    filled: usize,
    /// The number of the next batch in its epoch.
    batch: usize,
}

impl<const W: usize> Default for Pool<W> {
    fn default() -> Self {
        Self {
            planes: [[0; MAX_ENTRIES]; W],
            used: [0],
            filled: 0,
            batch: 0,
        }
    }
}

impl<const W: usize> Drop for Pool<W> {
    fn drop(&mut self) {
        wipe(self.planes.as_flattened_mut());
        wipe(&mut self.used);
    }
}

impl<const W: usize> core::fmt::Debug for Pool<W> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Pool(..)")
    }
}

impl<const W: usize> Pool<W> {
    /// Makes the next batch the first of an epoch.
    pub fn restart(&mut self) {
        (self.used, self.filled, self.batch) = ([0], 0, 0);
    }

    /// The secret number of escapes in this epoch, modulo 256.
    #[inline(always)]
    pub(crate) fn used(&self) -> u8 {
        self.used[0]
    }

    /// Adds entries, until the pool is full.
    #[inline(always)]
    pub(crate) fn extend(&mut self, entries: impl Iterator<Item = [u8; W]>) {
        let mut filled = self.filled;
        for (place, entry) in (filled..MAX_ENTRIES).zip(entries) {
            if place == 0 {
                for (plane, byte) in self.planes.iter_mut().zip(entry) {
                    *plane = [byte; MAX_ENTRIES];
                }
            }
            for (plane, byte) in self.planes.iter_mut().zip(entry) {
                plane[place] = byte;
            }
            filled = place + 1;
        }
        self.filled = filled;
    }

    /// Reads all that the next batch needs, and leaves its own `batch_bytes` at the start of
    /// `random`. If it starts a stage, `draw` first turns groups of `group_bytes` into entries.
    ///
    /// After an error no entry is lost or repeated, and the call can be made again.
    #[inline(always)]
    pub(crate) fn read_batch<R: RandomSource + ?Sized>(
        &mut self,
        schedule: &Schedule,
        source: &mut R,
        random: &mut [u8],
        (group_bytes, batch_bytes): (usize, usize),
        mut draw: impl FnMut(&mut Self, &[u8]),
    ) -> Result<(), SourceError> {
        if self.batch == schedule.batches {
            self.restart();
        }
        if let Some(stage) = STAGES.iter().position(|&first| first == self.batch) {
            let Stage { entries, groups } = schedule.stages[stage];
            debug_assert!(entries <= MAX_ENTRIES);
            let mut read = 0;
            while read < groups || self.filled < entries {
                if read == groups + PATIENCE {
                    return Err(SourceError::Failed);
                }
                source.fill_bytes(&mut random[..group_bytes])?;
                read += 1;
                if self.filled < entries {
                    draw(self, random);
                }
            }
        }
        source.fill_bytes(&mut random[..batch_bytes])?;
        self.batch += 1;
        Ok(())
    }

    /// Starts a round: replaces its `rows` of the second plane by their coarse ranks, and takes an
    /// entry for each escape. `shape` repeats the table's columns and depth, as constants where
    /// the caller has them. Only the first `bytes` bytes of the entries are copied.
    #[inline(always)]
    pub(crate) fn round<S: Simd>(
        &mut self,
        simd: S,
        (capacity, bytes): (usize, usize),
        (coarse, shape): (&Planes, (usize, usize)),
        planes: &mut [Plane],
        rows: Range<usize>,
    ) -> Round<W> {
        let mut round = Round {
            places: draw_coarse(simd, coarse, shape, planes, rows),
            window: [[0; ROW]; W],
        };
        // A vector wider than the window copies entries that are never used.
        let negated: [u8; ROW] = const { negated_lanes() };
        for lane in (0..WINDOW).step_by(S::LANES) {
            let entry = simd.subtract(simd.splat(self.used[0]), simd.load(&negated[lane..]));
            let entry = simd.and(entry, simd.splat((capacity - 1) as u8));
            // A constant length keeps the indices in registers.
            if capacity <= MAX_ENTRIES / 2 {
                self.copy::<S, { MAX_ENTRIES / 2 }>(simd, entry, &mut round.window[..bytes], lane);
            } else {
                self.copy::<S, MAX_ENTRIES>(simd, entry, &mut round.window[..bytes], lane);
            }
        }
        self.used[0] = self.used[0].wrapping_add(sum_prefixes(&mut round.places));
        round
    }

    #[inline(always)]
    fn copy<S: Simd, const LENGTH: usize>(
        &self,
        simd: S,
        entry: S::Bytes,
        window: &mut [[u8; ROW]],
        lane: usize,
    ) {
        let index = simd.index(entry, LENGTH);
        for (window, plane) in window.iter_mut().zip(&self.planes) {
            simd.store(simd.lookup(&plane[..LENGTH], &index), &mut window[lane..]);
        }
    }
}

const fn negated_lanes() -> [u8; ROW] {
    let (mut lanes, mut lane) = ([0; ROW], 0);
    while lane < ROW {
        lanes[lane] = (lane as u8).wrapping_neg();
        lane += 1;
    }
    lanes
}

/// What settles the escapes of a round.
pub(crate) struct Round<const W: usize> {
    /// For each column, the number of its first escape, modulo [`WINDOW`].
    places: [u8; ROW],
    window: [[u8; ROW]; W],
}

impl<const W: usize> Round<W> {
    /// The places of the first escapes of a vector of columns. Add one after each escape.
    #[inline(always)]
    pub fn places<S: Simd>(&self, simd: S, lane: usize) -> S::Bytes {
        let places = simd.load(&self.places[lane..]);
        simd.and(places, simd.splat(WINDOW as u8 - 1))
    }

    /// Byte `i` of the entries at `places`.
    #[inline(always)]
    pub fn entry<S: Simd>(&self, simd: S, i: usize, places: S::Bytes) -> S::Bytes {
        let window = self.window[i].first_chunk().expect("a row holds a window");
        simd.lookup_ring(window, places)
    }
}
