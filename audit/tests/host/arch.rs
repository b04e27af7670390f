//! What a host program may do, by means that share no code with the library.

#![allow(unsafe_code)]

use std::arch::asm;
use std::hint::black_box;
use std::io::{Read, Write, pipe};

unsafe extern "C" {
    fn fesetround(mode: i32) -> i32;
    fn feenableexcept(exceptions: i32) -> i32;
    fn fesetenv(environment: isize) -> i32;
}

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Downward = 0x400,
    Upward = 0x800,
    TowardZero = 0xC00,
    /// What `-ffast-math` sets at start-up.
    FlushToZero,
    /// Every exception, even an inexact result.
    Traps,
    /// Every other exception.
    UsualTraps,
}

pub const MODES: [Mode; 5] = {
    use Mode::*;
    [Downward, Upward, TowardZero, FlushToZero, Traps]
};

/// MXCSR, without its flags.
fn control() -> u32 {
    let mut word = 0u32;
    // SAFETY: it stores four bytes in a live local.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word) };
    word & !0x3F
}

/// Runs `work` in `mode`, which it must leave as it was.
pub fn under<T>(mode: Mode, work: &dyn Fn() -> T) -> T {
    const DEFAULT: isize = -1;
    let normal = control();
    // SAFETY: these change only this thread's modes, which are put back below.
    unsafe {
        fesetenv(DEFAULT);
        match mode {
            Mode::FlushToZero => asm!("ldmxcsr [{}]", in(reg) &(normal | 0x8040)),
            Mode::Traps => _ = feenableexcept(0x3F),
            Mode::UsualTraps => _ = feenableexcept(0x1F),
            rounding => _ = fesetround(rounding as i32),
        }
    }
    let (before, result, after) = (control(), black_box(work)(), control());
    // SAFETY: as above.
    unsafe { fesetenv(DEFAULT) };
    assert!(before != normal && after == before, "{mode:?}");
    result
}

/// What `work` gives in a child. A `raw` one comes from the system call, and runs no fork handlers.
pub fn in_child(raw: bool, work: impl FnOnce() -> Vec<u8>) -> Vec<u8> {
    let (mut reader, mut writer) = pipe().unwrap();
    // SAFETY: the child runs `work` and ends. A raw child allocates, so its caller has one thread.
    let child = unsafe {
        match raw {
            true => libc::syscall(libc::SYS_clone, libc::SIGCHLD, 0, 0, 0, 0) as i32,
            false => libc::fork(),
        }
    };
    if child == 0 {
        let failed = writer.write_all(&work()).is_err();
        // SAFETY: it has no precondition.
        unsafe { libc::_exit(failed.into()) };
    }
    drop(writer);
    let (mut bytes, mut status) = (Vec::new(), -1);
    reader.read_to_end(&mut bytes).unwrap();
    // SAFETY: it stores in a live local.
    unsafe { libc::waitpid(child, &mut status, 0) };
    assert!(status == 0 && !bytes.is_empty());
    bytes
}
