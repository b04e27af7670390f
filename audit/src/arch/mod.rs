//! What the detectors share that needs `unsafe`.

#![allow(unsafe_code)]

pub mod tape;
pub mod valgrind;
