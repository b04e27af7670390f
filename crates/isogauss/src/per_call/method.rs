//! The names of the per-call methods.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A way to sample with a centre and width on each call. A named method gives the same stream in
/// every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PerCallMethod {
    /// The fastest method that serves the range and the precision. A later release may choose another.
    Auto,
    /// Falcon's rejection sampler: widths from 1.2 to 2^30 within a factor of 16, to 47 bits.
    Rejection,
    /// A random shift and a rounding: any widths from 1.1 to 2^40, to 128 bits from a width of 2.2.
    Shift,
}

impl PerCallMethod {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Auto, Self::Rejection, Self::Shift];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Rejection => "rejection",
            Self::Shift => "shift",
        }
    }
}

impl fmt::Display for PerCallMethod {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for PerCallMethod {
    type Err = Error;

    /// Reads a [name](Self::name).
    fn from_str(name: &str) -> Result<Self, Error> {
        crate::error::by_name("per-call method", name, Self::ALL)
    }
}
