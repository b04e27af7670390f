//! Whether a key is the secret or the public one, and what errors say of each.

use std::fmt;

use zeroize::Zeroizing;

use crate::lookalike::Spelling;
use crate::{Error, Result, Scheme};

/// Which key of a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Secret,
    Public,
}

impl Role {
    pub fn length(self, scheme: Scheme) -> usize {
        match self {
            Self::Secret => scheme.secret_key_bytes(),
            Self::Public => scheme.public_key_bytes(),
        }
    }

    /// The byte that a raw Falcon key starts with, and that Bouncy Castle leaves out.
    pub fn first_byte(self, scheme: Scheme) -> Option<u8> {
        let kind = match self {
            Self::Secret => 0x50,
            Self::Public => 0x00,
        };
        scheme.falcon_logn().map(|logn| kind + logn)
    }

    /// Whether a raw key can have this length.
    pub fn fits(self, scheme: Scheme, length: usize) -> bool {
        let most = self.length(scheme);
        length == most || (length + 1 == most && self.first_byte(scheme).is_some())
    }

    /// A raw key at its full length, with its first byte put back if it lacks it.
    pub fn complete(self, scheme: Scheme, bytes: &[u8]) -> Result<Zeroizing<Vec<u8>>> {
        match self.first_byte(scheme) {
            Some(first) if bytes.len() + 1 == self.length(scheme) => {
                Ok([&[first], bytes].concat().into())
            }
            _ => {
                self.check_length(scheme, bytes)?;
                Ok(bytes.to_vec().into())
            }
        }
    }

    /// The PEM label of PKCS #8 or SubjectPublicKeyInfo.
    pub fn standard_label(self) -> &'static str {
        match self {
            Self::Secret => "PRIVATE KEY",
            Self::Public => "PUBLIC KEY",
        }
    }

    /// Our own PEM label, for a raw key.
    pub fn label(self, scheme: Scheme) -> String {
        let name = scheme.name().to_uppercase();
        format!("ISOGAUSS {name} {}", self.standard_label())
    }

    /// Says which key is needed, to someone who gave the other.
    pub fn hint(self) -> &'static str {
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
        if let Some(spelling) = Spelling::of(bytes) {
            return Err(Error::invalid(format!("the key is {spelling}")));
        }
        let fits = kinds().filter(|&(other, role)| role.fits(other, length));
        // A key in a container has no excuse to lack its first byte.
        let fits = fits.filter(|&(other, role)| (role, role.length(other)) != (self, expected));
        let hint = match fits.min_by_key(|&(other, _)| other != scheme) {
            Some((other, role)) if role == self => format!("it may be for {other}"),
            Some((other, role)) => format!("it may be a {other} {role}, and {}", self.hint()),
            None => "check the scheme, or restore the key from a good copy".to_owned(),
        };
        Err(Error::invalid(format!(
            "a {scheme} {self} has {expected} bytes, but this one has {length}; {hint}"
        )))
    }

    /// Completes the error of a scheme that refused a key.
    pub fn damaged(self, scheme: Scheme, cause: &Error) -> Error {
        Error::invalid(format!(
            "the {scheme} {self} is damaged: {cause}; restore it from a good copy"
        ))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Secret => "secret key",
            Self::Public => "public key",
        })
    }
}

/// Each key of each scheme.
pub fn kinds() -> impl Iterator<Item = (Scheme, Role)> {
    let roles = |&scheme| [(scheme, Role::Secret), (scheme, Role::Public)];
    Scheme::ALL.iter().flat_map(roles)
}
