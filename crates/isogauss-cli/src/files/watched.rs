//! An input that is lent to a library.

use std::io::{self, Read, Seek, SeekFrom};

use super::input::Input;
use crate::error::{Error, Result};
use crate::progress::Progress;

/// A reader that shows its progress through a regular file, and words its own failure.
pub struct Watched<'a> {
    input: &'a Input,
    progress: Progress,
    failure: Option<Error>,
}

impl<'a> Watched<'a> {
    /// What `work` returns, unless a read failed.
    pub fn lend<T>(input: &'a Input, work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut reader = Self {
            input,
            progress: progress(input),
            failure: None,
        };
        let outcome = work(&mut reader);
        reader.failure.map_or(Ok(outcome), Err)
    }
}

fn progress(input: &Input) -> Progress {
    let length = input.length();
    Progress::new(length.unwrap_or(0), length.is_some())
}

impl Read for Watched<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let outcome = (&self.input.file).read(bytes);
        match &outcome {
            Ok(length) => self.progress.advance(*length as u64),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.failure = Some(self.input.error(error)),
        }
        outcome
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.progress = progress(self.input);
        (&self.input.file).seek(to)
    }
}
