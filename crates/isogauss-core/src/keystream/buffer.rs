//! Bytes that have been generated and not yet read.

use crate::lane::wipe;

/// Holds its unread bytes at its end. Wiped on drop.
#[derive(Clone)]
pub(super) struct Buffer<const N: usize> {
    bytes: [u8; N],
    /// The first unread byte; at most `N`.
    start: usize,
}

impl<const N: usize> Buffer<N> {
    pub(super) const fn empty() -> Self {
        Self {
            bytes: [0; N],
            start: N,
        }
    }

    /// Fills `out` if there are enough unread bytes, and otherwise does nothing.
    #[inline(always)]
    pub(super) fn take(&mut self, out: &mut [u8]) -> bool {
        let end = self.start.wrapping_add(out.len());
        let Some(bytes) = self.bytes.get(self.start..end) else {
            return false;
        };
        out.copy_from_slice(bytes);
        self.start = end;
        true
    }

    /// Moves every unread byte to the front of `out`, which must be at least as long, and returns
    /// the rest of `out`.
    #[inline(always)]
    pub(super) fn drain<'a>(&mut self, out: &'a mut [u8]) -> &'a mut [u8] {
        if self.unread() == 0 {
            return out;
        }
        let (front, rest) = out.split_at_mut(self.unread());
        self.take(front);
        rest
    }

    /// The whole space, to be written before [`Self::resume_at`].
    pub(super) fn space(&mut self) -> &mut [u8; N] {
        &mut self.bytes
    }

    /// Marks the bytes from `start` on as unread.
    pub(super) fn resume_at(&mut self, start: usize) {
        debug_assert!(start <= N);
        self.start = start;
    }

    #[inline(always)]
    pub(super) fn unread(&self) -> usize {
        N - self.start
    }
}

impl<const N: usize> Drop for Buffer<N> {
    fn drop(&mut self) {
        wipe(&mut self.bytes);
    }
}
