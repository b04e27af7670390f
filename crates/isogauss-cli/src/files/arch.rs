//! The system calls on signals that no safe library offers.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::{io, mem, ptr};

/// Whether the process ignores `signal`, as one started by `nohup` ignores a hangup.
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and a null action changes nothing.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes `abort` wait, so that another thread can answer its signal. It otherwise ends the process
/// as soon as the handlers return.
pub fn delay_abort(seconds: u32) -> io::Result<()> {
    // SAFETY: a signal's handler may call `sleep`.
    unsafe { signal_hook::low_level::register(libc::SIGABRT, move || _ = libc::sleep(seconds)) }?;
    Ok(())
}
