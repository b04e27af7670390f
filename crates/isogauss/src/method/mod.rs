//! The sampling methods, and the one place where they are registered.

pub mod alias;
pub mod arithmetic;
mod auto;
pub mod cdt;
pub mod chain;
pub mod convolution;
pub mod knuth_yao;
pub mod plan;
pub mod shuffled;
pub mod ziggurat;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use auto::choose;
use plan::{Estimate, Plan, Refusal, Request};

use crate::Error;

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

struct Entry {
    name: &'static str,
    timing: Timing,
    estimate: fn(&Request) -> Result<Estimate, Refusal>,
    build: fn(&Request) -> Result<Arc<dyn Plan>, Refusal>,
}

/// Each line gives a variant, its name, its timing, and its `estimate` and `build` functions.
macro_rules! registry {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $timing:ident, $estimate:path, $build:path;)*) => {
        /// A way to sample. A named method gives the same stream in every release.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$doc])* $variant,)*
        }

        impl Method {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn entry(self) -> Entry {
                match self {
                    $(Self::$variant => Entry {
                        name: $name,
                        timing: Timing::$timing,
                        estimate: $estimate,
                        build: $build,
                    },)*
                }
            }
        }
    };
}

registry! {
    /// Walker's alias method on tables held in vector registers. It reaches σ ≈ 19 at 128 bits.
    Alias = "alias", Constant, alias::estimate, convolution::build_single;
    /// A chain of alias draws, for any width.
    Convolution = "convolution", Constant, convolution::estimate, convolution::build;
    /// A full scan of a cumulative table.
    Cdt = "cdt", Constant, cdt::estimate, cdt::build_scan;
    /// Binary search in a cumulative table. It gives the stream of [`Cdt`](Self::Cdt), and leaks it.
    CdtVartime = "cdt-vartime", Variable, cdt::estimate, cdt::build_search;
    /// A bitsliced Knuth-Yao circuit, or a chain of them for a wide law.
    KnuthYao = "knuth-yao", Constant, knuth_yao::estimate, knuth_yao::build;
    /// A Ziggurat that sifts 256 trials at a time in vector lanes: σ up to 2^20 in about 600 bytes.
    Ziggurat = "ziggurat", Isochronous, ziggurat::estimate_batched, ziggurat::build_batched;
    /// A Ziggurat that gives every trial the full test, and needs almost no working memory.
    ZigguratSimple = "ziggurat-simple", Isochronous, ziggurat::estimate_one_by_one, ziggurat::build_simple;
    /// The Ziggurat of Brannigan et al. Most trials skip the full test, and timing shows which.
    ZigguratTwoPath = "ziggurat-two-path", TwoPath, ziggurat::estimate_one_by_one, ziggurat::build_two_path;
    /// The Ziggurat of More and Katti, which trades memory for time by a
    /// [factor](crate::Builder::factor). It gives the stream of
    /// [`ZigguratTwoPath`](Self::ZigguratTwoPath), and leaks it.
    ZigguratVartime = "ziggurat-vartime", Variable, ziggurat::estimate_one_by_one, ziggurat::build_vartime;
    /// Saarinen's split and shuffle: a sum of narrower draws, each batch of which is shuffled. See
    /// [`rounds`](crate::Builder::rounds) for its two forms.
    Shuffled = "shuffled", Constant, shuffled::estimate, shuffled::build;
    /// An arithmetic decoder fed random bits. It takes little more than the law's entropy, and
    /// [counts](crate::Sampler::random_bits_used) what it takes.
    ArithmeticVartime = "arithmetic-vartime", Variable, arithmetic::estimate, arithmetic::build;
}

impl Method {
    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The method with this [name](Self::name). `str::parse` gives an error that lists them.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|m| m.name() == name)
    }

    /// What the method's timing reveals.
    pub fn timing(self) -> Timing {
        self.entry().timing
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    /// Reads a [name](Self::name). `auto` is not a method: it is the absence of a choice.
    fn from_str(name: &str) -> Result<Self, Error> {
        Self::from_name(name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|method| method.name()).collect();
            let (name, names) = (name.escape_debug(), names.join(", "));
            Error::invalid(format!(
                "there is no method '{name}'; the methods are {names}"
            ))
        })
    }
}
