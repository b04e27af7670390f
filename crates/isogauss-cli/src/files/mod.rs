//! Input and output files. The path `-` means a standard stream.

#[cfg(unix)]
mod arch;
mod input;
mod output;
mod pending;
mod signals;
mod watched;

pub use input::{Input, quote};
pub use output::{Output, print};
pub use pending::uninterrupted;
pub use watched::Watched;
