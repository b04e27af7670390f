//! Where a command writes.

use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use isogauss_codegen::draft::{Draft, folder};
use isogauss_sign::internal::{MAX_KEY_FILE_BYTES, is_key};

use super::input::{Input, quote, unbuffered};
use super::pending::Pending;
use super::signals;
use crate::error::{Error, Result};

/// An unbuffered output. A regular file stays as it was unless [`finish`](Self::finish) succeeds.
pub struct Output {
    file: File,
    draft: Option<Pending>,
    name: String,
}

impl Output {
    /// Opens `path`, or else standard output. It refuses a key, and any of the command's `inputs`.
    pub fn open<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> Result<Self> {
        signals::survive_size_limit();
        let path = path.filter(|path| *path != Path::new("-"));
        let name = path.map_or("standard output".to_owned(), quote);
        let fail = |error| failure(&name, &error);
        let refuse = |what: &dyn fmt::Display| {
            Err(Error::new(format!(
                "{name} is {what}, which would be lost; write to another file"
            )))
        };
        // This changes nothing in a file, but proves that the user may write to it.
        let existing = match path {
            None => unbuffered(io::stdout()),
            Some(path) => OpenOptions::new().append(true).open(path),
        };
        let (existing, path) = match (existing, path) {
            (Err(error), Some(path)) if error.kind() == io::ErrorKind::NotFound => {
                let target = follow(path).map_err(fail)?.ok_or(error).map_err(fail)?;
                return Self::start(&name, || Draft::beside(target, None)).map_err(fail);
            }
            (existing, path) => (existing.map_err(fail)?, path),
        };
        if let Some(input) = inputs.into_iter().find(|input| input.is(&existing)) {
            return refuse(&format_args!("the same file as {input}"));
        }
        if let Some(path) = path
            && let Some(old) = existing.metadata().ok().filter(|old| old.is_file())
            && let Some(target) = follow(path).map_err(fail)?
        {
            if holds_key(&target) {
                return refuse(&"a key");
            }
            return Self::start(&name, || Draft::beside(target, Some(&old))).map_err(fail);
        }
        Ok(Self {
            file: existing,
            draft: None,
            name,
        })
    }

    /// Opens a file that must be new, with the Unix permissions `mode`.
    pub fn create_key(path: &Path, mode: u32) -> Result<Self> {
        let name = quote(path);
        Self::start(&name, || Draft::claim(path, mode)).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::new(format!(
                "{name} exists, and no key is overwritten; choose another prefix, or move it away"
            )),
            _ => failure(&name, &error),
        })
    }

    fn start(name: &str, make: impl FnOnce() -> io::Result<Draft>) -> io::Result<Self> {
        let (file, draft) = Pending::start(make)?;
        let (draft, name) = (Some(draft), name.to_owned());
        Ok(Self { file, draft, name })
    }

    /// Waits until a regular file's bytes are on the disk.
    pub fn sync(&self) -> Result<()> {
        let synced = self.file.sync_all();
        synced.map_err(|error| failure(&self.name, &error))
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all(bytes)
            .map_err(|error| failure(&self.name, &error))
    }

    /// Declares the output whole.
    pub fn finish(self) -> Result<()> {
        let published = self.draft.map_or(Ok(()), Pending::publish);
        published.map_err(|error| failure(&self.name, &error))
    }
}

/// Writes `text` to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: impl fmt::Display) -> Result<()> {
    let output = Output::open(None, None)?;
    let mut buffer = BufWriter::with_capacity(1 << 16, &output.file);
    write!(buffer, "{text}")
        .and_then(|()| buffer.flush())
        .map_err(|error| failure(&output.name, &error))
}

fn failure(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Error::CLOSED_PIPE,
        _ => Error::io(format_args!("write to {name}"), error),
    }
}

/// Where the symbolic links from `path` end, though nothing may be there yet. `None` if they lead
/// to an open descriptor, as `/dev/stdout` does, since its owner would not see a new file.
fn follow(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    // The system has followed these links already, so the bound matters only if they change.
    for _ in 0..64 {
        if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = fs::canonicalize(folder(&path))?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
        {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many symbolic links"))
}

/// Whether the start of a file holds a key. An editor may have ended a raw one with a line break.
fn holds_key(path: &Path) -> bool {
    let start = Input::open("", path).and_then(|file| file.read_up_to(MAX_KEY_FILE_BYTES));
    start.is_ok_and(|start| {
        let ends = ["", "\n", "\r\n"].map(|end| start.strip_suffix(end.as_bytes()));
        ends.into_iter().flatten().any(is_key)
    })
}
