//! The four Ziggurats. They share a table and a law, which [`isogauss_core::ziggurat`] explains.

mod details;
mod kernel;
mod knots;
mod options;
mod partition;
mod profile;

use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::exp::degree;
use isogauss_core::fold::Fold;
use isogauss_core::ziggurat::{Filter, Knot, MAX_SLOTS, TRIALS};
use isogauss_core::{RandomSource, SourceError};
pub use options::Options;
pub use partition::{Curve, Partition, Rectangle};
use profile::slow_trials;

use super::plan::{Appetite, Detail, Estimate, Evidence, Kernel, Plan, Refusal, Request};
use crate::exact::{ExactLaw, Real};

const DEFAULT_RECTANGLES: u32 = 64;
const DEFAULT_FACTOR: u32 = 1;
/// The size of a [`Form::Batched`]'s constants.
const FILTER_BYTES: usize = 16;

/// The way that a [`Ziggurat`] is read, with what that way needs.
#[derive(Clone, Debug)]
pub enum Form {
    /// `ziggurat`. The fields are the arguments of [`Filter::new`].
    Batched {
        /// 2^64/8σ.
        root: u64,
        /// ⌊(2^64 − 1)/`root`⌋.
        reach: u32,
        /// Full tests in a batch.
        slots: u32,
    },
    /// `ziggurat-simple`.
    Simple,
    /// `ziggurat-two-path`.
    TwoPath {
        /// Whether it reads every level.
        masked: bool,
    },
    /// `ziggurat-vartime`.
    Vartime {
        /// The extra knots in each rectangle.
        factor: u32,
        /// The knots.
        knots: Vec<Knot>,
    },
}

/// A certified Ziggurat.
#[derive(Clone, Debug)]
pub struct Ziggurat {
    /// The rectangles and the Gaussian function.
    pub partition: Arc<Partition>,
    /// The way that they are read.
    pub form: Form,
    sigma: f64,
    /// The share of trials that give a sample.
    acceptance: f64,
    /// The budget, which a later factor must keep too.
    budget: usize,
    evidence: Evidence,
}

/// Rounding adds up to 11 to 16 units of distance, so eight more bits leave it a small part.
fn bits(request: &Request) -> u32 {
    (request.precision + 8).max(64)
}

/// The number of rectangles, when `extra` bytes go with them.
fn rectangles(request: &Request, extra: usize) -> u32 {
    let fits = |&count: &u32| Partition::bytes(count, bits(request)) + extra <= request.budget;
    let mut halves = (0..=DEFAULT_RECTANGLES.ilog2()).map(|shift| DEFAULT_RECTANGLES >> shift);
    match request.ziggurat.rectangles {
        Some(count) => count,
        None if request.may_shrink => halves.find(fits).unwrap_or(1),
        None => DEFAULT_RECTANGLES,
    }
}

/// A trial costs `fixed`, and `per_row` for each rectangle, in the units of [`Estimate::cost`].
fn estimate(
    request: &Request,
    extra: usize,
    (fixed, per_row): (u64, u64),
) -> Result<Estimate, Refusal> {
    if request.bell.fold() != Fold::Whole {
        return Err("takes whole centres only".to_owned());
    }
    if !(0.5..=f64::from(1 << 20)).contains(&request.bell.sigma()) {
        return Err("takes sigma from 1/2 to 2^20 only".to_owned());
    }
    let count = rectangles(request, extra);
    let rows = u64::from(count);
    let trial = fixed * u64::from(bits(request) / 64).pow(2) + per_row * rows;
    Ok(Estimate {
        // A sample takes about 1 + 2.5/m + 7/m² trials.
        cost: trial + trial * 5 / (2 * rows) + trial * 7 / (rows * rows),
        least_bytes: Partition::bytes(count, bits(request)) + extra,
    })
}

pub(super) fn estimate_batched(request: &Request) -> Result<Estimate, Refusal> {
    // The constant keeps it behind the methods with larger tables at low precisions too.
    let estimate = estimate(request, FILTER_BYTES, (600, 40))?;
    Ok(Estimate {
        cost: estimate.cost + 2000,
        ..estimate
    })
}

pub(super) fn estimate_one_by_one(request: &Request) -> Result<Estimate, Refusal> {
    estimate(request, 0, (8000, 100))
}

pub(super) fn build_batched(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    build(request, FILTER_BYTES, |partition| {
        let root = (request.bell.variance().sqrt().recip() << 61).floor_unsigned();
        let root = root.iter_u64_digits().next().unwrap_or(1);
        let reach = (u64::MAX / root) as u32;
        let band = Filter::new(&partition.levels(), root, reach, 1).band();
        let enough = |&slots: &u32| {
            let allowed = Real::pow2(-i64::from(partition.curve.bits));
            overflow(partition, band, slots).surely_at_most(&allowed)
        };
        let slots = (1..MAX_SLOTS).find(enough).unwrap_or(MAX_SLOTS);
        Ok(Form::Batched { root, reach, slots })
    })
}

pub(super) fn build_simple(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    build(request, 0, |_| Ok(Form::Simple))
}

pub(super) fn build_two_path(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    let masked = request.ziggurat.masked_scan;
    build(request, 0, |_| Ok(Form::TwoPath { masked }))
}

pub(super) fn build_vartime(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    let factor = request.ziggurat.factor.unwrap_or(DEFAULT_FACTOR);
    build(request, 0, |partition| {
        let knots = knots::knots(partition, request.bell.sigma(), factor, request.budget)?;
        Ok(Form::Vartime { factor, knots })
    })
}

/// The tail takes half of the allowed distance.
fn build(
    request: &Request,
    extra: usize,
    form: impl FnOnce(&Partition) -> Result<Form, Refusal>,
) -> Result<Arc<dyn Plan>, Refusal> {
    let (bell, count) = (request.bell, rectangles(request, extra));
    let refusal = || format!("cannot cut this law into exactly {count} rectangles");
    let ranks = bell.ranks_for(request.precision + 1, u32::MAX);
    let partition = ranks
        .and_then(|ranks| Partition::new(bell, bits(request), ranks - 1, count))
        .ok_or_else(refusal)?;
    let errors = partition.errors(bell).ok_or_else(refusal)?;
    let form = form(&partition)?;
    let plan = Ziggurat::new(request, partition, form, errors);
    Ok(Arc::new(plan))
}

/// A bound on the chance that more than `slots` trials of a batch are undecided.
fn overflow(partition: &Partition, band: u64, slots: u32) -> Real {
    // In each rectangle, two of a column's 2^16 spans of height may straddle the band's edges.
    let in_band = 2 * u128::from(partition.last() + 1) * u128::from(band);
    let undecided = Real::ratio(in_band, partition.outcomes()) + Real::pow2(-15);
    let choices = (0..=slots).fold(num_bigint::BigUint::from(1u8), |choices, i| {
        choices * (TRIALS as u32 - i) / (i + 1)
    });
    undecided.pow(slots + 1) * Real::from(choices)
}

impl Ziggurat {
    fn new(request: &Request, partition: Partition, form: Form, errors: (Real, Real)) -> Self {
        let (bell, limbs) = (request.bell, partition.curve.limbs());
        let at_zero = bell.ascending(0).next().map_or(1.0, |p| p.to_f64());
        let acceptance = partition.peak as f64 / at_zero / partition.outcomes() as f64;
        let full_tests = match form {
            Form::Batched { slots, .. } => f64::from(slots) / TRIALS as f64,
            Form::Simple => 1.0,
            Form::TwoPath { .. } | Form::Vartime { .. } => slow_trials(&partition),
        };
        let last = i128::from(partition.last());
        let evidence = Evidence {
            support: (-last, last),
            distance: errors.0,
            smoothing: None,
            dependence: None,
            relative_error: Some(errors.1),
            table_bytes: table_bytes(&partition, &form),
            shared_bytes: 8 * limbs * (degree(limbs) - 1),
            appetite: Appetite::Mean(8.0 * (1.0 + full_tests * (limbs - 1) as f64) / acceptance),
        };
        Self {
            partition: Arc::new(partition),
            form,
            sigma: bell.sigma(),
            acceptance,
            budget: request.budget,
            evidence,
        }
    }

    /// The same partition with other knots.
    fn with_factor(&self, factor: u32) -> Result<Self, Refusal> {
        let knots = knots::knots(&self.partition, self.sigma, factor, self.budget)?;
        let form = Form::Vartime { factor, knots };
        let table_bytes = table_bytes(&self.partition, &form);
        Ok(Self {
            partition: self.partition.clone(),
            form,
            evidence: Evidence {
                table_bytes,
                ..self.evidence.clone()
            },
            ..*self
        })
    }

    /// The batched form's filter.
    pub fn filter(&self) -> Option<Filter> {
        let Form::Batched { root, reach, slots } = self.form else {
            return None;
        };
        Some(Filter::new(&self.partition.levels(), root, reach, slots))
    }
}

fn table_bytes(partition: &Partition, form: &Form) -> usize {
    let extra = match form {
        Form::Batched { .. } => FILTER_BYTES,
        Form::Simple | Form::TwoPath { .. } => 0,
        Form::Vartime { knots, .. } => size_of_val(knots.as_slice()),
    };
    Partition::bytes(partition.rectangles().len() as u32, partition.curve.bits) + extra
}

impl Plan for Ziggurat {
    fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    fn details(&self) -> Vec<Detail> {
        self.describe()
    }

    fn rectangles(&self) -> Option<usize> {
        Some(self.partition.rectangles().len())
    }

    fn exact_law(&self) -> Option<ExactLaw> {
        Some(self.partition.exact_law())
    }

    fn kernel(self: Arc<Self>, cpu: Cpu) -> Box<dyn Kernel> {
        match self.filter() {
            Some(filter) => Box::new(kernel::Batched {
                plan: self,
                cpu,
                filter,
                scratch: Default::default(),
                out: Default::default(),
            }),
            None => Box::new(kernel::OneByOne {
                plan: self,
                cpu,
                ahead: Default::default(),
                out: Default::default(),
            }),
        }
    }

    fn draw_one(
        self: Arc<Self>,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<i128, SourceError> {
        let mut out = [0];
        kernel::draw(&self, cpu, &[], source, &mut out)?;
        Ok(out[0].into())
    }
}
