//! The law that the coder follows.

/// The most bits that one symbol of an encoder or a stream may cost.
pub const MAX_SYMBOL_BITS: u32 = 56;

/// The split that halves a 64-bit range.
pub(super) const EVEN: u64 = 1 << 63;

/// A law on the symbols below a power of two, for a range of `N` 64-bit limbs.
///
/// The root is node 1, node j has the children 2j and 2j + 1, and symbol y is the leaf 2^depth + y.
/// Entry j is the share of node j's weight that its first child has, in units of 2^(−64·N), least
/// significant limb first. Entry 0 is unused.
#[derive(Clone, Copy, Debug)]
pub struct Tree<'a, const N: usize = 1> {
    pub(super) splits: &'a [[u64; N]],
}

impl<'a, const N: usize> Tree<'a, N> {
    /// # Panics
    ///
    /// Unless `limbs` is 2^depth entries, for a depth of at least 1.
    #[inline(always)]
    pub fn new(limbs: &'a [u64]) -> Self {
        let (splits, rest) = limbs.as_chunks();
        assert!(rest.is_empty() && splits.len() >= 2 && splits.len().is_power_of_two());
        Self { splits }
    }

    /// The bits in a symbol.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.splits.len().trailing_zeros()
    }
}
