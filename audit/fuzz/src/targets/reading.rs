//! What holds for a file of samples in any format.

use std::io::{self, Read};

use isogauss_check::Reader;

use super::assert_printable;

/// The samples and the notes, or the error's message.
pub type Outcome = Result<(Vec<i128>, Vec<String>), String>;

pub fn read(reader: &Reader, file: impl Read) -> Outcome {
    let mut samples = Vec::new();
    let notes = reader.read(file, |batch| {
        samples.extend_from_slice(batch);
        Ok(())
    });
    match &notes {
        Ok(notes) => notes.iter().for_each(assert_printable),
        Err(error) => assert_printable(error),
    }
    assert!(notes.is_err() || !samples.is_empty());
    notes
        .map(|notes| (samples, notes))
        .map_err(|error| error.to_string())
}

pub fn samples(reader: &Reader, file: &[u8]) -> Option<Vec<i128>> {
    read(reader, file).ok().map(|(samples, _)| samples)
}

/// Reads `file`, which gives the same from a pipe that delivers `step` bytes at a time.
pub fn read_both_ways(reader: &Reader, file: &[u8], step: usize) -> Outcome {
    let whole = read(reader, file);
    let pipe = Pipe {
        rest: file,
        step,
        interrupt: false,
    };
    assert_eq!(read(reader, pipe), whole);
    whole
}

/// Every other read is interrupted, as by a signal.
struct Pipe<'a> {
    rest: &'a [u8],
    step: usize,
    interrupt: bool,
}

impl Read for Pipe<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.interrupt = !self.interrupt;
        if self.interrupt {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let length = out.len().min(self.step);
        self.rest.read(&mut out[..length])
    }
}
