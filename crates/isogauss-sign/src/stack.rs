//! Wiping the stack that work on a secret key used.

use isogauss_core::arch::dit::Dit;
use zeroize::zeroize_stack;

/// An optimised build for x86-64 uses up to 36 KiB to sign with Falcon or Ring-TESLA.
pub const SHALLOW: usize = bytes(48);
/// It uses up to 63 KiB for BLZZRD, and for keys. `scripts/test host-release` checks both depths.
pub const DEEP: usize = bytes(80);

/// Unoptimised code keeps every temporary value in its frames, and uses up to 467 KiB.
const fn bytes(kib: usize) -> usize {
    1024 * if cfg!(debug_assertions) { 512 } else { kib }
}

/// Runs `work` with data-independent timing, and then zeroes `BYTES` of the stack below this frame,
/// even after a panic. That covers the compiler's copies and spills, which no destructor reaches.
/// The result must keep its secrets on the heap.
#[inline(always)]
pub fn wiping<const BYTES: usize, T>(work: impl FnOnce() -> T) -> T {
    struct Wipe<const BYTES: usize>;
    impl<const BYTES: usize> Drop for Wipe<BYTES> {
        #[inline(always)]
        fn drop(&mut self) {
            zeroize_stack::<BYTES>();
        }
    }
    #[inline(never)]
    fn below<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let _guards = (Wipe::<BYTES>, Dit::set());
    below(work)
}
