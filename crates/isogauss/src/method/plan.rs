//! What a method provides: an estimate, then a plan, then kernels.

use std::fmt::Debug;
use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::{RandomSource, SourceError};

use crate::exact::{Bell, ExactLaw, Real};

/// What a plan is made for. All of it is public.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The ideal law of the offsets.
    pub bell: &'a Bell,
    /// The distance must be at most 2^−this.
    pub precision: u32,
    /// A batch's dependence should be at most 2^−this too. Only a Rényi goal asks for more than the
    /// precision gives; otherwise it is zero.
    pub dependence_bits: u32,
    /// The most table bytes.
    pub budget: usize,
    /// The most working memory.
    pub working: Option<Working>,
    /// Whether the plan may depend on the budget. A named method's stream must not.
    pub may_shrink: bool,
    /// The options that were given. The gate has checked them against the registry.
    pub options: &'a Options,
    /// Where the plan will run.
    pub target: Target,
}

/// A budget for working memory.
#[derive(Clone, Copy, Debug)]
pub struct Working {
    /// The most bytes.
    pub bytes: usize,
    /// What is added to each offset, which may widen the type of a sample.
    pub origin: i128,
}

impl Request<'_> {
    /// The cause of an error when no method meets the budgets.
    pub fn nothing_fits(&self) -> String {
        let tables = (self.budget < usize::MAX || self.working.is_none())
            .then(|| format!("{} table bytes", self.budget));
        let working = self.working.map(|w| format!("{} working bytes", w.bytes));
        let budgets = Vec::from_iter(tables.into_iter().chain(working)).join(" and ");
        format!("no method that hides its timing fits in {budgets}")
    }

    /// The value of an option, if it was given.
    pub fn option(&self, option: MethodOption) -> Option<u32> {
        let given = self.options.iter().find(|given| given.0 == option);
        given.map(|given| given.1)
    }
}

/// Where a plan runs: in this library, or as generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Target {
    Library,
    C,
    Rust,
    Verilog,
    VerilogSerial,
}

impl Target {
    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Library => "the library",
            Self::C => "c",
            Self::Rust => "rust",
            Self::Verilog => "verilog",
            Self::VerilogSerial => "verilog-serial",
        }
    }

    /// Whether it is a form of Verilog.
    pub fn is_hardware(self) -> bool {
        matches!(self, Self::Verilog | Self::VerilogSerial)
    }
}

/// An argument that only some methods take. The method defines it, and the registry lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodOption {
    /// Its flag, without the dashes.
    pub name: &'static str,
    /// Its least and greatest value. A switch has the one value 1.
    pub range: (u32, u32),
}

/// Options with their values.
pub type Options = [(MethodOption, u32)];

/// The command line's spelling of a method and its options.
pub fn flags(method: &str, options: &Options) -> String {
    let flag = |flags, (option, value): &(MethodOption, u32)| match option.range {
        (1, 1) => format!("{flags} --{}", option.name),
        _ => format!("{flags} --{} {value}", option.name),
    };
    options.iter().fold(format!("--method {method}"), flag)
}

/// A quick forecast, from which `auto` chooses what to build.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// Roughly the 256-bit vector operations for 32 samples, AES-256 included. It is a fixed
    /// model, and never looks at the processor.
    pub cost: u64,
    /// A lower bound on the table's size.
    pub least_bytes: usize,
}

/// Why a method does not serve a request: the end of a sentence whose subject is the method.
pub type Refusal = String;

/// What is proved about a plan's tables.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The least and the greatest offset.
    pub support: (i128, i128),
    /// A bound on one sample's statistical distance from the uncut ideal law.
    pub distance: Real,
    /// The part of `distance` that rests on the convolution theorem and not on the tables.
    pub smoothing: Option<Real>,
    /// A bound on the distance of one batch from independent samples, if that is not zero.
    pub dependence: Option<Real>,
    /// A bound on the relative error of each probability in the support, where it is known.
    pub relative_error: Option<Real>,
    /// A δ with P ≤ (1 + δ)·Q at every point, for one sample's law P and the ideal law Q, where one is
    /// proved. With `distance` it bounds the Rényi divergence of every order.
    pub excess: Option<Real>,
    /// The size of all that the kernel reads and that depends on the law.
    pub table_bytes: usize,
    /// The size of the constants that all laws share.
    pub shared_bytes: usize,
    /// How random bytes are spent.
    pub consumption: Consumption,
}

impl Evidence {
    /// The most batches whose dependence touches this many consecutive draws.
    pub fn batches(&self, draws: u128) -> u128 {
        match (self.consumption, draws) {
            (_, ..2) => 0,
            // The draws may start anywhere in a batch.
            (Consumption::Fixed { samples, .. }, _) => (draws - 1).div_ceil(samples as u128) + 1,
            (Consumption::Mean(_), _) => draws,
        }
    }

    /// A bound on the distance of this many batches from independent samples.
    pub fn dependence_of(&self, batches: u128) -> Real {
        let each = self.dependence.iter();
        each.map(|each| each * Real::from(batches)).sum()
    }

    /// A bound on the distance from ideal samples of `draws` that meet this many batches.
    pub fn distance_after(&self, draws: u128, batches: u128) -> Real {
        &self.distance * Real::from(draws) + self.dependence_of(batches)
    }

    /// A bound on R − 1, for one sample's Rényi divergence R of an order from 2 on, which needs no
    /// exact law. docs/internals/proofs.md derives it.
    pub fn renyi_excess(&self, order: u32) -> Option<Real> {
        let excess = self.excess.as_ref()?;
        let growth = (Real::from(1) + excess).pow(order - 1);
        Some((&self.distance * growth).min(excess))
    }

    /// The bits that any offset needs, with its sign.
    pub fn signed_bits(&self) -> u32 {
        signed_bits([self.support.0, self.support.1])
    }
}

/// The fewest bits that hold each of these values, in two's complement.
pub fn signed_bits(values: impl IntoIterator<Item = i128>) -> u32 {
    let reach = values.into_iter().fold(0, |all, x| all | (x ^ x >> 127));
    129 - reach.leading_zeros()
}

/// How a kernel spends random bytes.
#[derive(Clone, Copy, Debug)]
pub enum Consumption {
    /// Every batch is alike, so a sampler can seek. A kernel may give one in several parts.
    Fixed {
        /// Samples in a batch.
        samples: usize,
        /// Random bytes for a batch.
        bytes: usize,
    },
    /// The mean number of bytes for a sample.
    Mean(f64),
}

impl Consumption {
    /// The samples and the random bytes of a batch, if all batches are alike.
    pub fn batch(self) -> Option<(usize, usize)> {
        match self {
            Self::Fixed { samples, bytes } => Some((samples, bytes)),
            Self::Mean(_) => None,
        }
    }

    /// The mean number of bytes for a sample.
    pub fn mean(self) -> f64 {
        match self {
            Self::Fixed { samples, bytes } => bytes as f64 / samples as f64,
            Self::Mean(bytes) => bytes,
        }
    }
}

/// A fact about a plan that only some methods have.
#[derive(Clone, Debug)]
pub struct Detail {
    /// Its key in the JSON certificate.
    pub key: &'static str,
    /// Its value there.
    pub value: serde_json::Value,
    /// Its label and its text in the report for people.
    pub line: Option<(&'static str, String)>,
}

impl Detail {
    /// A fact that has no line of its own in the report for people.
    pub fn new(key: &'static str, value: impl Into<serde_json::Value>) -> Self {
        let (value, line) = (value.into(), None);
        Self { key, value, line }
    }

    /// The same fact, with a line.
    pub fn shown(mut self, label: &'static str, text: impl Into<Option<String>>) -> Self {
        self.line = text.into().map(|text| (label, text));
        self
    }
}

/// A method's tables for one law.
pub trait Plan: Debug + Send + Sync {
    /// What is proved about the tables.
    fn evidence(&self) -> &Evidence;

    /// Further facts for the certificate.
    fn details(&self) -> Vec<Detail> {
        Vec::new()
    }

    /// The options that select these tables when the method is named. `auto` may have chosen them.
    fn options(&self) -> Vec<(MethodOption, u32)> {
        Vec::new()
    }

    /// The law that the kernel realises from uniform bits, if it has one that can be written down.
    /// It is asked for only when the support is small. On a coset it is the law of the
    /// [indices](Bell::indices).
    fn exact_law(&self) -> Option<ExactLaw>;

    /// Roughly the products that [`Self::exact_law`] takes, beyond a few for each value of the support.
    fn exact_law_work(&self) -> f64 {
        0.0
    }

    /// What must be added to a kernel's output to give an offset from the origin.
    fn bias(&self) -> i128 {
        0
    }

    /// The random bytes of a stream's first `count` samples, if that is fixed.
    fn bytes_for(&self, count: u64) -> Option<u128> {
        let Consumption::Fixed { samples, bytes } = self.evidence().consumption else {
            return None;
        };
        Some(u128::from(count.div_ceil(samples as u64)) * bytes as u128)
    }

    /// A fresh kernel.
    fn kernel(self: Arc<Self>, cpu: Cpu) -> Box<dyn Kernel>;

    /// One offset, for callers that cannot keep a batch.
    ///
    /// # Errors
    ///
    /// If the source fails.
    fn draw_one(
        self: Arc<Self>,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<i128, SourceError> {
        let mut kernel = self.kernel(cpu);
        while kernel.refill(source)? == 0 {}
        Ok(kernel.batch().get(0))
    }
}

/// A plan at work. It owns its secret buffers, and wipes them on drop.
pub trait Kernel: Send + Sync {
    /// Draws a new batch, and returns its length, which may be zero.
    ///
    /// # Errors
    ///
    /// If the source fails.
    fn refill(&mut self, source: &mut dyn RandomSource) -> Result<usize, SourceError>;

    /// A slice that starts with the current batch.
    fn batch(&self) -> Batch<'_>;

    /// Forgets what later batches would share with earlier ones, as a seek must.
    fn restart(&mut self) {}

    /// The random bits taken up to the end of the first `given` samples of this batch, if the
    /// method counts them. `given` is zero only before the first batch.
    fn bits_used(&self, _given: usize) -> Option<u64> {
        None
    }
}

/// Offsets from the origin, less the plan's [bias](Plan::bias), in whichever type suits the kernel.
#[allow(missing_docs, missing_debug_implementations)] // The samples are secret.
pub enum Batch<'a> {
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    I128(&'a [i128]),
}

impl Batch<'_> {
    /// The offset at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> i128 {
        match self {
            Self::I8(offsets) => offsets[index].into(),
            Self::I16(offsets) => offsets[index].into(),
            Self::I32(offsets) => offsets[index].into(),
            Self::I64(offsets) => offsets[index].into(),
            Self::I128(offsets) => offsets[index],
        }
    }
}
