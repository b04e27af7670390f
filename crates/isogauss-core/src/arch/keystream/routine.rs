//! What each architecture supplies, and the key that it reads.

use crate::lane::wipe;

/// Small targets have no kernel, and no room for a table that only kernels read.
pub(super) const TERMS: usize = if cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
    256
} else {
    0
};

/// A key as a kernel reads it. Wiped on drop.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Schedule {
    /// What the counter's low byte adds to AES's state after two rounds.
    pub(super) low_byte_terms: [u128; TERMS],
    /// AES-256's round keys, or ChaCha20's key in the first two rows.
    pub(super) rows: [[u8; 16]; 15],
    pub(super) stream: u64,
}

impl Drop for Schedule {
    fn drop(&mut self) {
        wipe(self.rows.as_flattened_mut());
        wipe(&mut self.low_byte_terms);
    }
}

/// A kernel that this processor is known to have: making one is the promise that its functions
/// may be called.
#[derive(Clone, Copy)]
pub(crate) struct Routine {
    /// Derives the rest of the schedule from the stream number and the key in its first two rows.
    pub(super) expand: unsafe fn(&mut Schedule),
    /// Writes whole granules, from the given block number on.
    pub(super) generate: unsafe fn(&Schedule, u64, &mut [u8]),
    pub(super) granule: usize,
}

/// Returns `value`, as a reference whose target the optimiser must read afresh.
///
/// Otherwise it lifts the reads out of a loop, runs out of registers, and copies the key to the
/// stack on every call.
#[inline(always)]
pub(super) fn reread<T>(value: &T) -> &T {
    #[allow(unused_mut)] // WebAssembly has no inline assembly, and no registers to run out of.
    let mut pointer = core::ptr::from_ref(value);
    // SAFETY: the template is a comment, so the pointer is still that of `value`.
    unsafe {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        core::arch::asm!("/* {0} */", inout(reg) pointer, options(readonly, nostack, preserves_flags));
        &*pointer
    }
}
