//! The two halves of a key pair, and what errors say of them.

use std::fmt;

use crate::{Error, Result, Scheme};

/// Which half of a key pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    Secret,
    Public,
}

impl Half {
    pub fn length(self, scheme: Scheme) -> usize {
        match self {
            Self::Secret => scheme.secret_key_bytes(),
            Self::Public => scheme.public_key_bytes(),
        }
    }

    /// What PEM calls it.
    pub fn label(self, scheme: Scheme) -> String {
        let word = match self {
            Self::Secret => "PRIVATE",
            Self::Public => "PUBLIC",
        };
        format!("ISOGAUSS {} {word} KEY", scheme.name().to_uppercase())
    }

    /// Says which half is needed, to someone who gave the other.
    pub fn mend(self) -> &'static str {
        match self {
            Self::Secret => "signing needs the secret key",
            Self::Public => "verifying needs the public key",
        }
    }

    /// Refuses raw bytes of the wrong length, and says what they may be instead.
    pub fn check_length(self, scheme: Scheme, bytes: &[u8]) -> Result<()> {
        let (length, expected) = (bytes.len(), self.length(scheme));
        if length == expected {
            return Ok(());
        }
        let fits = kinds().filter(|&(other, half)| half.length(other) == length);
        let mend = match fits.min_by_key(|&(other, _)| other != scheme) {
            Some((other, half)) if half == self => format!("it may be for {other}"),
            Some((other, half)) => format!("it may be a {other} {half}, and {}", self.mend()),
            None => "check the scheme, or restore the key from a good copy".to_owned(),
        };
        Err(Error::invalid(format!(
            "a {scheme} {self} has {expected} bytes, but this one has {length}; {mend}"
        )))
    }

    /// Completes the error of a scheme that refused a key.
    pub fn damaged(self, scheme: Scheme, cause: &Error) -> Error {
        Error::invalid(format!(
            "the {scheme} {self} is damaged: {cause}; restore it from a good copy"
        ))
    }
}

impl fmt::Display for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Secret => "secret key",
            Self::Public => "public key",
        })
    }
}

/// Each half of each scheme.
pub fn kinds() -> impl Iterator<Item = (Scheme, Half)> {
    let halves = |&scheme| [(scheme, Half::Secret), (scheme, Half::Public)];
    Scheme::ALL.iter().flat_map(halves)
}
