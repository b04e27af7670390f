//! The choice of random bytes.

use std::sync::Arc;

use isogauss::{Backend, Error, Generator, Keystream, RandomSource, SourceError};

use crate::Result;

/// A caller's own generator. It returns whether it filled the bytes.
pub type Callback = Arc<dyn Fn(&mut [u8]) -> bool + Send + Sync>;

/// Where a sampler's random bytes come from.
#[allow(missing_debug_implementations)] // It may hold a key.
pub enum Origin {
    /// A keystream keyed by the operating system.
    System(Generator),
    /// A keystream with the caller's key.
    Seeded(Box<Keystream>),
    /// The caller's own generator.
    Callback(Callback),
}

impl Origin {
    /// Stream number `stream` of `key`, which must have 32 bytes.
    pub fn seeded(generator: Generator, key: &[u8], stream: u64) -> Result<Self> {
        let wrong = || Error::invalid(format!("the seed has {} bytes; give 32", key.len()));
        let key = key.try_into().map_err(|_| wrong())?;
        Ok(Self::Seeded(Box::new(Keystream::new(
            generator, key, stream,
        ))))
    }

    /// Opens the source on `backend`, which this processor has. A seeded one starts at its
    /// beginning each time.
    pub fn open(&self, backend: Backend) -> Result<Source> {
        let keystream = match self {
            Self::System(generator) => Keystream::from_os_with(*generator)?,
            Self::Seeded(keystream) => keystream.duplicate(),
            Self::Callback(callback) => return Ok(Source::Callback(callback.clone())),
        };
        let lacking = || isogauss::internal::lacking(backend);
        Ok(Source::Keystream(Box::new(
            keystream.with_backend(backend).ok_or_else(lacking)?,
        )))
    }
}

/// An open [`Origin`].
#[allow(missing_docs, missing_debug_implementations)]
pub enum Source {
    Keystream(Box<Keystream>),
    Callback(Callback),
}

impl RandomSource for Source {
    #[inline]
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> std::result::Result<(), SourceError> {
        match self {
            Self::Keystream(keystream) => keystream.fill_bytes(bytes),
            Self::Callback(callback) => callback(bytes).then_some(()).ok_or(SourceError::Failed),
        }
    }
}
