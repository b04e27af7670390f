//! The errors that every scheme gives.

use std::fmt::Display;

use crate::{Error, ErrorKind, SourceError};

/// The error for a key that no key generation gives. The caller adds which key, and the hint.
pub fn damaged(cause: impl Display) -> Error {
    Error::invalid(cause.to_string())
}

/// The error for bytes that are no signature's encoding.
pub fn malformed(cause: impl Display) -> Error {
    let message = format!("the signature is malformed: {cause}");
    Error::new(ErrorKind::BadSignature, message)
}

/// The error for a well-formed signature that fails.
pub fn mismatch() -> Error {
    let message = "the signature does not match this message and key";
    Error::new(ErrorKind::BadSignature, message)
}

/// The error for a signature of our own that does not verify.
pub fn faulty() -> Error {
    Error::unsupported(
        "the new signature does not verify, so it is withheld; the key in memory or the processor \
         is faulty, so load the key again",
    )
}

/// The error for more failed attempts in a row than uniform bytes ever cause.
pub fn stuck_source() -> Error {
    let message = "every attempt failed, so the source's bytes are not random; use another source";
    Error::new(ErrorKind::Source(SourceError::Failed), message)
}
