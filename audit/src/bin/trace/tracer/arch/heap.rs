//! An allocator that gives the guest the same addresses in every run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

const SIZE: usize = 1 << 24;

#[repr(align(4096))]
struct Arena([u8; SIZE]);

static mut ARENA: Arena = Arena([0; SIZE]);
static USED: AtomicUsize = AtomicUsize::new(0);
static GUEST: AtomicBool = AtomicBool::new(false);

fn arena() -> *mut u8 {
    // SAFETY: this only takes an address.
    unsafe { (&raw mut ARENA.0).cast() }
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: the program has one thread, and no byte of the arena is given twice between resets.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !GUEST.load(Relaxed) {
            // SAFETY: the caller's promise.
            return unsafe { System.alloc(layout) };
        }
        let start = USED.load(Relaxed).next_multiple_of(layout.align());
        if layout.align() > align_of::<Arena>() || start + layout.size() > SIZE {
            return std::ptr::null_mut();
        }
        USED.store(start + layout.size(), Relaxed);
        arena().wrapping_add(start)
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if pointer.addr().wrapping_sub(arena().addr()) >= SIZE {
            // SAFETY: what is not in the arena came from the system.
            unsafe { System.dealloc(pointer, layout) }
        }
    }
}

/// Runs `work` with its allocations in the arena.
pub fn as_guest(work: impl FnOnce()) {
    GUEST.store(true, Relaxed);
    work();
    GUEST.store(false, Relaxed);
}

/// Empties the arena.
///
/// # Safety
///
/// Nothing that an earlier guest allocated may be read or written again.
pub unsafe fn reset() {
    USED.store(0, Relaxed);
}
