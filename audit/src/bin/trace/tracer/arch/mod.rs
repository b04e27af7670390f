//! What needs `unsafe`: stepping through machine code, and making two runs alike.
//!
//! A `Stepper` runs the program's own instructions out of line, as a debugger steps over a
//! breakpoint, and records before each one what [`Kind`] lists. It uses no
//! trap, which would cost microseconds a step, and so needs nothing of the kernel. The stepped
//! code is called the guest.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod arm;
mod heap;
mod runner;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

#[cfg(target_arch = "aarch64")]
use arm as processor;
use processor::Stepper;
pub use processor::{disassemble, has_vector_aes, planted};
pub use runner::Runner;
#[cfg(target_arch = "x86_64")]
use x86 as processor;

use super::record::Kind;

/// A name, what must be found, and the leak.
pub type Planted = (&'static str, Kind, fn(u8));

/// Where this program's own code lies, as opposed to that of shared libraries.
pub fn program() -> Range<usize> {
    unsafe extern "C" {
        static __ehdr_start: u8;
        static etext: u8;
    }
    (&raw const __ehdr_start).addr()..(&raw const etext).addr()
}

/// Room for the copies of the guest's instructions.
struct Code {
    bytes: &'static mut [u8],
    used: usize,
}

impl Code {
    /// An emulator forgets its own translations when anything within this distance is written.
    const SPACING: usize = 128;

    /// It is part of the program, so that its code can reach the program's statics.
    fn take() -> Self {
        #[repr(align(65536))]
        struct Pages([u8; 1 << 25]);
        static mut PAGES: Pages = Pages([0; _]);
        static TAKEN: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        let taken = TAKEN.swap(true, std::sync::atomic::Ordering::Relaxed);
        assert!(!taken, "a process has one stepper");
        let pages = &raw mut PAGES;
        // SAFETY: this line runs once, so the reference is the only one.
        let bytes = unsafe { &mut (*pages).0 };
        let all = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
        // SAFETY: these are whole pages, and they only gain a permission.
        let status = unsafe { libc::mprotect(bytes.as_mut_ptr().cast(), bytes.len(), all) };
        assert_eq!(status, 0, "the system forbids writable code");
        Self { bytes, used: 0 }
    }

    /// The address that the next piece will get.
    fn next(&self) -> usize {
        self.bytes.as_ptr().addr() + self.used
    }

    fn add(&mut self, piece: &[u8]) -> usize {
        let address = self.next();
        self.bytes[self.used..][..piece.len()].copy_from_slice(piece);
        self.used += piece.len().next_multiple_of(Self::SPACING);
        address
    }
}

/// The guest's first function.
extern "C" fn call(guest: &mut &mut dyn FnMut()) {
    guest();
}

/// The guest's stack. It is the same memory in every run.
fn stack() -> Box<[u128]> {
    vec![0; 1 << 18].into()
}

/// The return address of [`call`].
const END: usize = 8;
