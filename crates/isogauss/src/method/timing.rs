//! The classes of timing behaviour.

use std::fmt;

/// What a method's running time and memory addresses reveal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Timing {
    /// The same instructions and addresses every time.
    Constant,
    /// The number of trials varies, but is independent of the output.
    Isochronous,
    /// Each sample takes a fast or a slow path, and the choice depends on the sample.
    TwoPath,
    /// Time and addresses depend on the output.
    Variable,
}

impl Timing {
    /// The name that certificates use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Isochronous => "isochronous",
            Self::TwoPath => "two-path",
            Self::Variable => "variable",
        }
    }

    /// Whether time and addresses are independent of the samples.
    pub const fn hides_samples(self) -> bool {
        matches!(self, Self::Constant | Self::Isochronous)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
