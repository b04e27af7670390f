//! Sampling with a secret centre and width on each call.

mod center;
mod draws;
mod log;
mod rejection;
pub mod shift;

pub use center::{bad_center, round, split};
pub use draws::{Draws, State};
pub use log::{LOG_BIAS, LOG_SERIES, ln, log_factor};
pub use rejection::{BLOCK, BLOCK_BYTES, MOST_REFILLS, QUEUES, Range, Supply, Width};
