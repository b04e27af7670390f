//! A message that cannot change between two readings.
//!
//! The masks come from the message's digest, and each attempt then reads the message again. If a
//! file changed in between, repeated bytes would give one mask two challenges, and so the key.

use std::io;

use crate::message::Message;
use crate::xof::Shake;
use crate::{Error, ErrorKind, Result};

pub struct Pinned<'a> {
    message: &'a mut dyn Message,
    pub digest: [u8; 64],
}

impl<'a> Pinned<'a> {
    pub fn new(message: &'a mut dyn Message) -> Result<Self> {
        let digest = Shake::default().absorb_message(message)?.finish().bytes();
        Ok(Self { message, digest })
    }
}

impl Message for Pinned<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<()> {
        if self.message.is_fixed() {
            return self.message.feed(sink);
        }
        let mut again = Shake::default();
        self.message.feed(&mut |piece| {
            again.update(piece);
            sink(piece);
        })?;
        if again.finish().bytes() != self.digest {
            let message = "the message changed while it was being signed; sign a copy of it";
            return Err(Error::new(
                ErrorKind::Io(io::ErrorKind::InvalidData),
                message,
            ));
        }
        Ok(())
    }
}
