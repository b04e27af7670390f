//! The per-call method `shift`. [`isogauss_core::per_call::shift`] explains it.

mod engine;
mod plan;
mod proof;

pub use engine::{Shift, ShiftMemory};
