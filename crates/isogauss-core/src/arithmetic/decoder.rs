//! The decoder, for a range of any number of limbs.

use core::hint::select_unpredictable as select;

use zeroize::Zeroize;

use super::feed::{Feed, Stream};
use super::tree::{EVEN, Tree};
use crate::ct::opaque;
use crate::lane::from_fn;

/// A range, and the input's offset within it. Between decisions the offset is below the range, and
/// the range's top bit is set.
///
/// If the input is uniform then so is the offset, whatever has been decoded.
#[derive(Clone)]
#[allow(missing_debug_implementations)] // A sampler's state is secret.
pub struct Decoder<const N: usize = 1> {
    range: [u64; N],
    offset: [u64; N],
}

impl<const N: usize> Decoder<N> {
    /// Reads the first 64·`N` bits. All ones would lie outside the range, and count as one less.
    #[inline(always)]
    pub fn new(feed: &mut impl Feed) -> Self {
        let (range, mut offset) = ([u64::MAX; N], [0; N]);
        for half in (0..2 * N).rev() {
            feed.prepare();
            offset[half / 2] |= feed.take(32) << (half % 2 * 32);
        }
        offset[0] -= u64::from(offset == range);
        Self { range, offset }
    }

    /// The next symbol. One whose share of the range rounds to nothing is never chosen.
    #[inline(always)]
    pub fn symbol(&mut self, tree: Tree<N>, feed: &mut impl Feed) -> u32 {
        feed.prepare();
        let (mut node, mut split) = (1, tree.splits[1]);
        // Both children are loaded before the decision, which keeps the load out of the chain.
        // Without the barrier the compiler would choose an address instead.
        let load = |split: [u64; N]| if N == 1 { [opaque(split[0]); N] } else { split };
        while let Some(&[first, second]) = tree.splits.as_chunks().0.get(node) {
            let (first, second) = (load(first), load(second));
            let bit = self.decide(split, feed);
            split = choose(bit, second, first);
            node = 2 * node + usize::from(bit);
        }
        (2 * node + usize::from(self.decide(split, feed)) - tree.splits.len()) as u32
    }

    #[inline(always)]
    fn decide(&mut self, split: [u64; N], feed: &mut impl Feed) -> bool {
        let cut = high_product(self.range, split);
        let (beyond, below) = subtract(self.offset, cut);
        self.offset = choose(below, self.offset, beyond);
        self.range = choose(below, cut, subtract(self.range, cut).0);
        loop {
            // The range exceeds the offset, so a lone limb is never zero.
            let shift = (self.range[N - 1] | u64::from(N > 1)).leading_zeros();
            self.range = shift_in(self.range, shift, 0);
            self.offset = shift_in(self.offset, shift, feed.take(shift));
            if N == 1 || self.range[N - 1] >= EVEN {
                return !below;
            }
        }
    }
}

impl Decoder {
    /// The next `count` equally likely bits, the first highest. `count` is at most 32.
    #[inline(always)]
    pub fn bits(&mut self, count: u32, stream: &mut Stream) -> u32 {
        stream.prepare();
        let mut bits = 0;
        for _ in 0..count {
            bits = bits << 1 | u32::from(self.decide([EVEN], stream));
        }
        bits
    }

    /// Whether the stream is the very one that an [`Encoder`](super::Encoder) makes of the symbols
    /// so far: the least multiple of 2^63 in the final range, with no zero byte at its end.
    #[inline(always)]
    pub fn is_canonical(&self, stream: &Stream) -> bool {
        self.offset[0] < EVEN && stream.is_tight()
    }
}

impl<const N: usize> Zeroize for Decoder<N> {
    fn zeroize(&mut self) {
        self.range.zeroize();
        self.offset.zeroize();
    }
}

#[inline(always)]
fn choose<const N: usize>(first: bool, a: [u64; N], b: [u64; N]) -> [u64; N] {
    let mut chosen = a;
    for (limb, b) in chosen.iter_mut().zip(b) {
        *limb = select(first, *limb, b);
    }
    chosen
}

/// ⌊a·b/2^(64·N)⌋.
#[inline(always)]
fn high_product<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    let mut high = [0; N];
    for a in a {
        let mut carry = 0;
        for j in 0..N {
            let sum = u128::from(a) * u128::from(b[j]) + u128::from(high[j]) + carry;
            high[j.saturating_sub(1)] = sum as u64;
            carry = sum >> 64;
        }
        high[N - 1] = carry as u64;
    }
    high
}

/// a − b, wrapping, and whether a < b.
#[inline(always)]
fn subtract<const N: usize>(mut a: [u64; N], b: [u64; N]) -> ([u64; N], bool) {
    let mut borrow = false;
    for (a, b) in a.iter_mut().zip(b) {
        let (partial, first) = a.overflowing_sub(b);
        let (difference, second) = partial.overflowing_sub(borrow.into());
        (*a, borrow) = (difference, first | second);
    }
    (a, borrow)
}

/// a·2^`shift` + `bits`, for a shift below 64.
#[inline(always)]
fn shift_in<const N: usize>(a: [u64; N], shift: u32, bits: u64) -> [u64; N] {
    from_fn(
        #[inline(always)]
        |i| match i {
            0 => a[0] << shift | bits,
            _ => a[i] << shift | a[i - 1] >> 1 >> (63 - shift),
        },
    )
}
