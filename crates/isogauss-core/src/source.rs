//! Where random bytes come from.

use core::fmt;

/// A stream of uniform, secret bytes.
///
/// The bytes must not depend on how reads are split. A byte slice is a source too: it yields its
/// own bytes and then runs out.
pub trait RandomSource {
    /// Fills all of `bytes` with the next bytes of the stream.
    ///
    /// # Errors
    ///
    /// If the stream has ended or its generator has failed. `bytes` is then unspecified.
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError>;
}

impl<R: RandomSource + ?Sized> RandomSource for &mut R {
    #[inline]
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        (**self).fill_bytes(bytes)
    }
}

#[cfg(feature = "alloc")]
impl<R: RandomSource + ?Sized> RandomSource for alloc::boxed::Box<R> {
    #[inline]
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        (**self).fill_bytes(bytes)
    }
}

impl RandomSource for &[u8] {
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        let next = self.split_off(..bytes.len());
        bytes.copy_from_slice(next.ok_or(SourceError::Exhausted)?);
        Ok(())
    }
}

/// Why a [`RandomSource`] gave no bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceError {
    /// The stream has no more bytes.
    Exhausted,
    /// The generator, or the operating system's entropy, failed.
    Failed,
    /// The generator can only be read in order.
    CannotSeek,
    /// The target, such as `wasm32-unknown-unknown`, has no operating system to ask for a key.
    NoSystemEntropy,
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhausted => "the source of random bytes ran out",
            Self::Failed => "the source of random bytes failed",
            Self::CannotSeek => "this generator cannot seek; use aes256 or chacha20",
            Self::NoSystemEntropy => {
                "this target has no operating system to give a key; pass Keystream::new 32 random \
                 bytes from the host, such as those of crypto.getRandomValues"
            }
        })
    }
}

impl core::error::Error for SourceError {}
