//! The library as a guest: in a program that changes the floating-point modes, that forks, or whose
//! stack is read afterwards.

#![cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]

mod arch;
mod floats;
mod forks;
mod stack;

use isogauss::{Generator, Keystream};

fn stream(number: u64) -> Keystream {
    Keystream::new(Generator::Aes256, &[3; 32], number)
}
