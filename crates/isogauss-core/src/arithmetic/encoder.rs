//! The encoder, for a 64-bit range.

use super::tree::{EVEN, Tree};

/// The start of the range, written out as it grows. No symbol may cost more than
/// [`MAX_SYMBOL_BITS`](super::MAX_SYMBOL_BITS).
#[derive(Debug)]
pub struct Encoder<'a> {
    range: u64,
    /// The start's last 64 bits, which line up with the range.
    low: u64,
    /// Its `count` bits before those, which do not yet fill a byte.
    pending: u64,
    count: u32,
    /// Its earlier bytes are the first `length` of these.
    bytes: &'a mut [u8],
    length: usize,
}

/// Within a symbol the start is not shifted. It is held times 2^this, and each later term is
/// scaled down instead, which takes one product in place of a double-word shift.
const HEADROOM: u32 = 62;

impl<'a> Encoder<'a> {
    /// The size of a buffer that suffices for symbols that cost `bits` bits in all.
    pub const fn capacity(bits: usize) -> usize {
        bits / 8 + 9
    }

    /// An encoder that writes to `bytes`. Later calls panic if that is below
    /// [`capacity`](Self::capacity).
    #[inline(always)]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self {
            range: u64::MAX,
            low: 0,
            pending: 0,
            count: 0,
            bytes,
            length: 0,
        }
    }

    /// Appends `symbol`, which must be one of the tree's.
    #[inline(always)]
    pub fn symbol(&mut self, tree: Tree, symbol: u32) {
        let leaf = tree.splits.len() + symbol as usize;
        self.path(
            leaf as u64,
            tree.depth(),
            #[inline(always)]
            |node| tree.splits[node as usize][0],
        );
    }

    /// Appends the last `count` of `bits`, each as likely as not. `count` is at most 32.
    #[inline(always)]
    pub fn bits(&mut self, count: u32, bits: u32) {
        self.path(bits.into(), count, |_| EVEN);
    }

    #[inline(always)]
    fn path(&mut self, leaf: u64, depth: u32, split: impl Fn(u64) -> u64) {
        let (mut start, mut scale) = (u128::from(self.low) << HEADROOM, 1u64 << HEADROOM);
        for level in (0..depth).rev() {
            let child = leaf >> level;
            let second = (child & 1).wrapping_neg();
            // The second child's part, l − ⌊l·s/2^64⌋, is ⌈l·(2^64 − s)/2^64⌉.
            let share = (split(child >> 1) ^ second).wrapping_sub(second);
            let product = u128::from(self.range) * u128::from(share) + u128::from(second);
            let part = (product >> 64) as u64;
            start += u128::from((self.range - part) & second) * u128::from(scale);
            let shift = part.leading_zeros();
            self.range = part << shift;
            scale >>= shift;
        }
        let spare = scale.trailing_zeros();
        let start = start >> spare;
        self.low = start as u64;
        self.push(HEADROOM - spare, (start >> 64) as u64);
    }

    /// Appends `count` bits. `bits` may have one more, which is a carry into the earlier ones.
    #[inline(always)]
    fn push(&mut self, count: u32, bits: u64) {
        self.pending = (self.pending << count) + bits;
        self.count += count;
        if self.pending >> self.count != 0 {
            carry(&mut self.bytes[..self.length]);
        }
        let aligned = self.pending << 1 << (63 - self.count);
        self.bytes[self.length..][..8].copy_from_slice(&aligned.to_be_bytes());
        self.length += self.count as usize / 8;
        self.count %= 8;
        self.pending &= (1 << self.count) - 1;
    }

    /// Ends the stream at the least multiple of 2^63 in the range, and returns its length without
    /// any last bytes that are zero.
    #[inline(always)]
    pub fn finish(mut self) -> usize {
        self.push(1, self.low.div_ceil(EVEN));
        let written = &self.bytes[..=self.length];
        written.iter().rposition(|&b| b != 0).map_or(0, |i| i + 1)
    }
}

/// Adds one to a big-endian number. The range never passes 1, so no carry leaves it.
#[inline(always)]
fn carry(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().rev() {
        *byte = byte.wrapping_add(1);
        if *byte != 0 {
            break;
        }
    }
}
