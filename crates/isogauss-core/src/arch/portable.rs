//! The back end for any processor: bytes packed in machine words. It defines the output.

use super::barrier::opaque_word;
use super::{Simd, Task};
use crate::Backend;
use crate::lane::from_fn;

const WORD: usize = size_of::<usize>();
const WORDS: usize = if WORD == 8 { 4 } else { 16 / WORD };
const ONES: usize = usize::MAX / 255;
const TOPS: usize = ONES << 7;

type Words = [usize; WORDS];

/// The token that needs no feature.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Portable {
    /// Keeps each kernel a function of its own, as it is on the other back ends.
    #[inline(never)]
    pub(super) fn run<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }
}

/// One-hot masks of each lane's low and high four bits.
#[derive(Debug)]
pub struct Nibbles {
    low: [Words; 16],
    high: [Words; 16],
}

/// Widens the top bit of each byte to the whole byte.
#[inline(always)]
fn spread(word: usize) -> usize {
    let tops = word & TOPS;
    // Without the barrier the compiler rewrites this as a multiplication by 255, which takes
    // operand-dependent time on some small cores.
    let ones = if WORD == 8 {
        tops >> 7
    } else {
        opaque_word(tops >> 7)
    };
    tops | (tops - ones)
}

impl Simd for Portable {
    const BACKEND: Backend = Backend::Portable;
    const LANES: usize = WORDS * WORD;

    type Bytes = Words;
    type Mask = Words;
    type Index = Nibbles;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Words {
        let (words, _) = bytes[..Self::LANES].as_chunks();
        from_fn(|i| usize::from_le_bytes(words[i]))
    }

    #[inline(always)]
    fn store(self, v: Words, bytes: &mut [u8]) {
        let (words, _) = bytes[..Self::LANES].as_chunks_mut();
        for (bytes, word) in words.iter_mut().zip(v) {
            *bytes = word.to_le_bytes();
        }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Words {
        [usize::from(byte) * ONES; WORDS]
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        from_fn(|i| a[i] ^ b[i])
    }

    #[inline(always)]
    fn subtract(self, a: Words, b: Words) -> Words {
        // With its top bit set, a byte has nothing to borrow from the next.
        from_fn(|i| (a[i] | TOPS).wrapping_sub(b[i] & !TOPS) ^ (!(a[i] ^ b[i]) & TOPS))
    }

    #[inline(always)]
    fn shift_left(self, v: Words, bits: u32) -> Words {
        self.and(
            from_fn(|i| v[i] << bits),
            self.splat((0xff_u32 << bits) as u8),
        )
    }

    #[inline(always)]
    fn shift_right(self, v: Words, bits: u32) -> Words {
        let kept = self.splat((0xff_u32 >> bits) as u8);
        self.and(from_fn(|i| v[i] >> bits), kept)
    }

    #[inline(always)]
    fn zip(self, a: Words, b: Words) -> [Words; 2] {
        let mut bytes = [[0; Self::LANES]; 2];
        self.store(a, &mut bytes[0]);
        self.store(b, &mut bytes[1]);
        from_fn(|half| {
            let source = |i: usize| i / 16 * 16 + half * 8 + i % 16 / 2;
            self.load(&from_fn::<_, { Self::LANES }>(|i| bytes[i % 2][source(i)]))
        })
    }

    #[inline(always)]
    fn equal(self, a: Words, b: Words) -> Words {
        from_fn(|i| {
            let differ = a[i] ^ b[i];
            !spread(((differ & !TOPS) + !TOPS) | differ)
        })
    }

    #[inline(always)]
    fn top_bit(self, v: Words) -> Words {
        from_fn(|i| spread(v[i]))
    }

    #[inline(always)]
    fn at_least(self, a: Words, b: Words) -> Words {
        self.above_or(a, b, [usize::MAX; WORDS])
    }

    #[inline(always)]
    fn above_or(self, a: Words, b: Words, tie: Words) -> Words {
        // The carry out of a + !b + tie. The low seven bits add up without leaving their byte.
        from_fn(|i| {
            let (a, b) = (a[i], !b[i]);
            let low = (a & !TOPS) + (b & !TOPS) + (tie[i] & ONES);
            spread((a & b) | ((a | b) & low))
        })
    }

    #[inline(always)]
    fn select(self, mask: Words, a: Words, b: Words) -> Words {
        from_fn(|i| b[i] ^ (mask[i] & (a[i] ^ b[i])))
    }

    #[inline(always)]
    fn increment(self, v: Words, mask: Words) -> Words {
        from_fn(|i| v[i] + (mask[i] & ONES))
    }

    #[inline(always)]
    fn halve_up(self, v: Words) -> Words {
        from_fn(|i| ((v[i] >> 1) & !TOPS) + (v[i] & ONES))
    }

    #[inline(always)]
    fn scale_add(self, sums: &mut [i16], k: i16, magnitude: Words, negative: Words) {
        let zero = self.equal(magnitude, self.splat(0));
        let high: Words = from_fn(|i| negative[i] & !zero[i]);
        let low = self.increment(from_fn(|i| magnitude[i] ^ high[i]), high);
        let mut bytes = [[0; Self::LANES]; 2];
        self.store(low, &mut bytes[0]);
        self.store(high, &mut bytes[1]);
        for (i, sum) in sums[..Self::LANES].iter_mut().enumerate() {
            let term = i16::from_le_bytes([bytes[0][i], bytes[1][i]]);
            *sum = sum.wrapping_mul(k).wrapping_add(term);
        }
    }

    #[inline(always)]
    fn index(self, v: Words, columns: usize) -> Nibbles {
        let mut index = Nibbles {
            low: [[0; WORDS]; 16],
            high: [[0; WORDS]; 16],
        };
        let (low, high) = (self.and(v, self.splat(0x0f)), self.and(v, self.splat(0xf0)));
        for (mask, nibble) in index.low.iter_mut().zip(0..) {
            *mask = self.equal(low, self.splat(nibble));
        }
        for (mask, nibble) in index.high.iter_mut().zip(0u8..).take(columns / 16) {
            *mask = self.equal(high, self.splat(nibble << 4));
        }
        index
    }

    #[inline(always)]
    fn lookup(self, table: &[u8], index: &Nibbles) -> Words {
        let mut found = [0; WORDS];
        for (group, high) in table.as_chunks::<16>().0.iter().zip(&index.high) {
            let mut in_group = [0; WORDS];
            for (&byte, low) in group.iter().zip(&index.low) {
                let byte = self.splat(byte);
                in_group = from_fn(|i| in_group[i] | (byte[i] & low[i]));
            }
            found = from_fn(|i| found[i] | (in_group[i] & high[i]));
        }
        found
    }
}
