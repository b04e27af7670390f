//! Why there is no circuit.

use std::fmt;

/// Why there is no circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The weights do not add up to a power of two.
    Total,
    /// The tree is past one of the limits of [`Tree`](crate::Tree).
    TooLarge {
        /// The most ranks, levels and leaves.
        limits: [usize; 3],
    },
    /// The circuit is not shown to equal its tree on the paths that start with this many ones.
    Unproved {
        /// The number of leading ones.
        group: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Total => f.write_str("the weights must add up to a power of two"),
            Self::TooLarge {
                limits: [ranks, levels, leaves],
            } => write!(
                f,
                "the circuit would be too large: a tree has at most {ranks} ranks, {levels} levels and {leaves} leaves"
            ),
            Self::Unproved { group } => write!(
                f,
                "the circuit differs from its tree after {group} leading ones"
            ),
        }
    }
}

impl std::error::Error for Error {}
