//! Single-steps the cases on several secrets, and compares their traces.
//!
//! ```text
//! trace BACKEND [--quick] [--share I/N] [PART-OF-NAME]
//! ```
//!
//! `--quick` takes fewer cases and secrets, for the emulator. `--share` takes the I-th of N shares
//! of the cases, counting from 1. With part of a name, each case's counts are shown.

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod tracer;

use std::process::ExitCode;

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
mod tracer {
    pub fn run() -> Result<(), String> {
        Err("the tracer needs Linux, on x86-64 or 64-bit Arm".into())
    }
}

fn main() -> ExitCode {
    match tracer::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            println!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
