//! Input and output files. The path `-` means a standard stream.

mod input;
mod output;
mod pending;
mod signals;
mod watched;

use std::fs::File;
use std::io;
use std::path::Path;

pub use input::Input;
pub use output::{Output, print};
pub use pending::uninterrupted;
pub use watched::Watched;

/// A standard stream as a file, without the standard library's buffer.
#[cfg(unix)]
fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// A standard stream as a file, without the standard library's buffer.
#[cfg(windows)]
fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// A path as messages give it, on one line.
pub fn quote(path: &Path) -> String {
    format!(
        "'{}'",
        path.to_string_lossy().replace(char::is_control, "?")
    )
}
