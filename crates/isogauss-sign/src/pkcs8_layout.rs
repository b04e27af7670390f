//! The choice of layout for a secret key in PKCS #8.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// How a Falcon key lies inside PKCS #8. No standard says, and each of these programs reads only
/// its own layout. isogauss reads both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pkcs8Layout {
    /// Bouncy Castle's: a sequence of version 0, f, g, F and the public key.
    BouncyCastle,
    /// That of OpenSSL's oqs-provider: an octet string of the secret key and then the public key.
    OqsProvider,
}

impl Pkcs8Layout {
    /// Every layout. Later releases may add more.
    pub const ALL: &[Self] = &[Self::BouncyCastle, Self::OqsProvider];

    /// The name that the command line uses, which `str::parse` reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::BouncyCastle => "bouncy-castle",
            Self::OqsProvider => "oqs-provider",
        }
    }
}

impl FromStr for Pkcs8Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        isogauss::internal::by_name("layout", name, Self::ALL)
    }
}

impl fmt::Display for Pkcs8Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
