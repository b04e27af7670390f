//! A file that a command reads.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use same_file::Handle;
use zeroize::Zeroizing;

use crate::error::{Error, Result};

/// An open file. `Display` gives its role and its path.
pub struct Input {
    pub file: File,
    name: String,
}

impl Input {
    /// `role` is the flag that gave the path, or words such as "the message".
    pub fn open(role: &str, path: &Path) -> Result<Self> {
        let name = format!("{role} {}", quote(path));
        let file = if path == Path::new("-") {
            unbuffered(io::stdin())
        } else {
            File::open(path)
        };
        let file = file.map_err(|error| Error::io(format_args!("read {name}"), &error))?;
        Ok(Self { file, name })
    }

    /// The length of a regular file. Nothing else can be read twice.
    pub fn length(&self) -> Option<u64> {
        let about = self.file.metadata().ok()?;
        about.is_file().then_some(about.len())
    }

    /// The next `limit` bytes, or all if there are fewer, in memory that is wiped.
    pub fn read_up_to(&self, limit: usize) -> Result<Zeroizing<Vec<u8>>> {
        // With room to spare the buffer never moves.
        let mut bytes = Zeroizing::new(Vec::with_capacity(limit + 1));
        let read = (&self.file).take(limit as u64).read_to_end(&mut bytes);
        read.map_err(|error| self.error(&error))?;
        Ok(bytes)
    }

    /// Words a failure to read.
    pub fn error(&self, error: &io::Error) -> Error {
        Error::io(format_args!("read {self}"), error)
    }

    /// Whether `other` is the same regular file, under any name.
    pub(super) fn is(&self, other: &File) -> bool {
        let identity = |file: &File| {
            file.metadata().ok().filter(|about| about.is_file())?;
            Handle::from_file(file.try_clone().ok()?).ok()
        };
        identity(&self.file).is_some_and(|own| Some(own) == identity(other))
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A standard stream as a file, without the standard library's buffer.
#[cfg(unix)]
pub fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// A standard stream as a file, without the standard library's buffer.
#[cfg(windows)]
pub fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// A path as messages give it, on one line.
pub fn quote(path: &Path) -> String {
    format!(
        "'{}'",
        path.to_string_lossy().replace(char::is_control, "?")
    )
}
