//! Messages of any size, which schemes read in pieces.

use std::io::{self, Read, Seek, SeekFrom};

use crate::{Error, Result};

/// A message that a scheme can hash.
pub trait Message {
    /// Gives `sink` the whole message from its start, in pieces of any size.
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<()>;

    /// Whether every reading is sure to give the same bytes.
    fn is_fixed(&self) -> bool {
        false
    }
}

impl Message for &[u8] {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<()> {
        sink(self);
        Ok(())
    }

    fn is_fixed(&self) -> bool {
        true
    }
}

/// The rest of a reader, for a verifier, which reads it once.
pub struct Once<R>(pub R);

impl<R: Read> Message for Once<R> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<()> {
        let mut piece = [0; 1 << 14];
        loop {
            match self.0.read(&mut piece) {
                Ok(0) => return Ok(()),
                Ok(length) => sink(&piece[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
    }
}

/// The rest of a reader, for a signer, which reads it again on each attempt.
pub struct Rewinding<R> {
    reader: R,
    start: u64,
}

impl<R: Seek> Rewinding<R> {
    /// A reader that cannot seek fails here, and not just on the rare second attempt.
    pub fn new(mut reader: R) -> Result<Self> {
        let start = reader.stream_position().map_err(unreadable)?;
        Ok(Self { reader, start })
    }
}

impl<R: Read + Seek> Message for Rewinding<R> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<()> {
        let start = SeekFrom::Start(self.start);
        self.reader.seek(start).map_err(unreadable)?;
        Once(&mut self.reader).feed(sink)
    }
}

fn unreadable(error: io::Error) -> Error {
    let message = format!("cannot read the message: {error}");
    Error::io(error, message)
}
