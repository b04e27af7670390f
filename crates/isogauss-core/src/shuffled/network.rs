//! Batcher's bitonic network. An item's rank is its row, plus its lane times the number of rows.

use crate::arch::rows::Rows;
use crate::arch::{Cpu, Portable, Simd, Task};

pub const LANES: usize = 8;
type Words = [i32; LANES];

/// Sorts by the bits of the mask `key`. The number of rows is a power of two, and at least 8.
pub fn sort(cpu: Cpu, rows: &mut [Words], key: i32) {
    match cpu {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Cpu::Ssse3(unit) => unit.run(Sort(Network { unit, key }, rows)),
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Cpu::Avx2(unit) => unit.run(Sort(Network { unit, key }, rows)),
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        Cpu::Avx512(unit) => sort(Cpu::Avx2(unit.avx2()), rows, key),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
        Cpu::Neon(unit) => unit.run(Sort(Network { unit, key }, rows)),
        #[cfg(all(
            target_arch = "wasm32",
            any(feature = "simd128", target_feature = "simd128")
        ))]
        Cpu::Simd128(unit) => unit.run(Sort(Network { unit, key }, rows)),
        _ => Network {
            unit: Portable,
            key,
        }
        .sort(rows),
    }
}

#[cfg_attr(
    not(all(target_arch = "x86_64", target_feature = "sse2")),
    allow(dead_code)
)]
struct Sort<'a, U>(Network<U>, &'a mut [Words]);

impl<U: Rows> Task for Sort<'_, U> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        self.0.sort(self.1);
    }
}

#[derive(Clone, Copy)]
struct Network<U> {
    unit: U,
    key: i32,
}

impl<U: Rows> Network<U> {
    #[inline(always)]
    fn sort(self, rows: &mut [Words]) {
        let layers = rows.len().ilog2();
        self.in_blocks(rows, [1, 3, 1]);
        self.in_blocks(rows, [7, 2, 1]);
        for stage in 4..=layers + LANES.ilog2() {
            match stage.saturating_sub(layers) {
                0 => self.mirror_rows(rows, stage),
                1 => self.merge_lanes::<2>(rows),
                2 => self.merge_lanes::<4>(rows),
                _ => self.merge_lanes::<8>(rows),
            }
            self.clean(rows, layers.min(stage - 1));
        }
    }

    /// Three layers within each eight rows, in registers. Each orders row i with row i ^ flip.
    #[inline(always)]
    fn in_blocks(self, rows: &mut [Words], flips: [usize; 3]) {
        for block in rows.as_chunks_mut::<8>().0 {
            let mut held = [self.unit.read(&block[0]); 8];
            for (row, words) in held.iter_mut().zip(&*block) {
                *row = self.unit.read(words);
            }
            self.layer(&mut held, flips[0]);
            self.layer(&mut held, flips[1]);
            self.layer(&mut held, flips[2]);
            for (row, words) in held.iter().zip(block) {
                *words = self.unit.write(*row);
            }
        }
    }

    #[inline(always)]
    fn layer(self, rows: &mut [U::Row; 8], flip: usize) {
        for n in 0..4 {
            let i = n + (n & usize::MAX << flip.ilog2());
            (rows[i], rows[i ^ flip]) = self.order(rows[i], rows[i ^ flip]);
        }
    }

    /// The layer that orders the mirrored rows of each block of 2^`stage`.
    #[inline(always)]
    fn mirror_rows(self, rows: &mut [Words], stage: u32) {
        for block in rows.chunks_exact_mut(1 << stage) {
            let (lower, upper) = block.split_at_mut(1 << (stage - 1));
            for (a, b) in lower.iter_mut().zip(upper.iter_mut().rev()) {
                (*a, *b) = self.write(self.order(self.unit.read(a), self.unit.read(b)));
            }
        }
    }

    /// The layers that cross lanes, in the stage that leaves each run of `SPAN` lanes sorted.
    #[inline(always)]
    fn merge_lanes<const SPAN: usize>(self, rows: &mut [Words]) {
        let (lower, upper) = rows.split_at_mut(rows.len() / 2);
        for (a, b) in lower.iter_mut().zip(upper.iter_mut().rev()) {
            let mut pair = self.across((self.unit.read(a), self.unit.read(b)), SPAN - 1, true);
            if SPAN > 4 {
                pair = self.across(pair, 2, false);
            }
            if SPAN > 2 {
                pair = self.across(pair, 1, false);
            }
            (*a, *b) = self.write(pair);
        }
    }

    /// Orders each lane i with the lane i ^ `flip` of the `other` row, or else of its own. The rows
    /// first trade lanes, so that one holds the lower place of every comparator.
    #[inline(always)]
    fn across(self, (a, b): (U::Row, U::Row), flip: usize, other: bool) -> (U::Row, U::Row) {
        let (unit, bit) = (self.unit, 1 << flip.ilog2());
        // The lower places are a's lower lanes and, flipped, b's.
        let (lower, upper) = unit.trade(a, unit.flip(b, flip), bit);
        let turn = if other { 0 } else { flip };
        let (lower, upper) = self.order(lower, unit.flip(upper, turn));
        let (a, b) = unit.trade(lower, unit.flip(upper, turn), bit);
        (a, unit.flip(b, flip))
    }

    /// The layers that order rows 2^(`layers` − 1), …, 2, 1 apart. There are at least three.
    #[inline(always)]
    fn clean(self, rows: &mut [Words], mut layers: u32) {
        let unit = self.unit;
        while layers >= 5 {
            layers -= 2;
            for block in rows.chunks_exact_mut(4 << layers) {
                let (lower, upper) = block.split_at_mut(2 << layers);
                let (a, b) = lower.split_at_mut(1 << layers);
                let (c, d) = upper.split_at_mut(1 << layers);
                for (((a, b), c), d) in a.iter_mut().zip(b).zip(c).zip(d) {
                    let (p, r) = self.order(unit.read(a), unit.read(c));
                    let (q, s) = self.order(unit.read(b), unit.read(d));
                    (*a, *b) = self.write(self.order(p, q));
                    (*c, *d) = self.write(self.order(r, s));
                }
            }
        }
        if layers == 4 {
            for [lower, upper] in rows.as_chunks_mut::<8>().0.as_chunks_mut().0 {
                for (a, b) in lower.iter_mut().zip(upper) {
                    (*a, *b) = self.write(self.order(unit.read(a), unit.read(b)));
                }
            }
        }
        self.in_blocks(rows, [4, 2, 1]);
    }

    #[inline(always)]
    fn order(self, a: U::Row, b: U::Row) -> (U::Row, U::Row) {
        self.unit.order(a, b, self.key)
    }

    #[inline(always)]
    fn write(self, (a, b): (U::Row, U::Row)) -> (Words, Words) {
        (self.unit.write(a), self.unit.write(b))
    }
}
