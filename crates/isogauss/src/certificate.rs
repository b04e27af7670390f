//! Proven bounds, computed from the tables that the kernel reads.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use isogauss_core::arch::floats::with_defaults;

use crate::error::Hint;
use crate::exact::{ExactLaw, Real};
use crate::floats::strictly;
use crate::goal::{Outcome, Privacy};
use crate::method::gate::Admitted;
use crate::method::plan::Plan;
use crate::method::tables::Tables;
use crate::method::working::working_bytes;
use crate::{Error, Law, Method, Pmf, Table, Timing};

/// The largest support whose exact law is written out.
const MAX_EXACT_SUPPORT: u128 = 1 << 20;
/// An exact law is quick to sum for the Rényi divergence if that takes at most this many squarings, or
/// about half a second. Each value costs as much as eight, and one more for each bit of the order.
const QUICK_RENYI_WORK: u128 = 1 << 19;
/// About the products of an exact law that takes half a second, and of one that takes five minutes.
const QUICK_LAW_WORK: f64 = 8e6;
const MAX_LAW_WORK: f64 = 3e10;

/// What is proved about a [`DiscreteGaussian`](crate::DiscreteGaussian), given uniform random bytes.
///
/// Every `log2_` figure is an upper bound, from interval arithmetic. `Display` gives a report for
/// people, and [`to_json`](Self::to_json) one for programs.
#[derive(Clone)]
pub struct Certificate {
    law: Law,
    precision: u32,
    support: RangeInclusive<i128>,
    tail: Real,
    /// A caller's own table, with the origin of the plan's offsets.
    table: Option<(Table, i128)>,
    choice: Admitted,
    outcome: Option<Outcome>,
}

impl Certificate {
    pub(crate) fn new(law: Law, precision: u32, choice: Admitted) -> Result<Self, Error> {
        let (low, high) = law.bell().domain().clip(choice.plan.evidence().support);
        let [first, last] = [low, high].map(|offset| law.origin().checked_add(offset));
        let too_large = "center is too large for this width: samples must fit in 128 signed bits";
        let too_large = || Error::invalid(too_large).with(Hint::Argument);
        let (first, last) = first.zip(last).ok_or_else(too_large)?;
        let tail = law.bell().tail_outside(low, high);
        Ok(Self {
            law,
            precision,
            support: first..=last,
            tail,
            table: None,
            choice,
            outcome: None,
        })
    }

    /// The certificate of the plan for a caller's `table`, whose offsets are from `origin`.
    pub(crate) fn of_table(
        law: Law,
        precision: u32,
        choice: Admitted,
        (table, origin): (Table, i128),
        tail: Real,
    ) -> Self {
        Self {
            law,
            precision,
            support: table.support(),
            tail,
            table: Some((table, origin)),
            outcome: None,
            choice,
        }
    }

    /// The [table](crate::Builder::table) that the samples follow exactly, if one was given.
    pub fn table(&self) -> Option<&Table> {
        self.table.as_ref().map(|(table, _)| table)
    }

    /// The origin of the plan's offsets, and the step between them.
    #[doc(hidden)]
    pub fn grid(&self) -> (i128, i128) {
        let own = self.table.as_ref().map(|&(_, origin)| (origin, 1));
        own.unwrap_or((self.law.origin(), self.law.step()))
    }

    /// The ideal law.
    #[inline]
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The precision that was asked for, in bits. For a caller's table it is what that reaches.
    pub fn precision(&self) -> u32 {
        self.precision
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.choice.method
    }

    /// What the sampler's timing reveals. It is the method's, except that drawing again for a range
    /// makes a constant-time method isochronous.
    pub fn timing(&self) -> Timing {
        match (self.method().timing(), self.batch()) {
            (Timing::Constant, None) => Timing::Isochronous,
            (timing, _) => timing,
        }
    }

    /// A range that holds every possible sample. For `spline` its outermost values may never occur.
    #[inline]
    pub fn support(&self) -> RangeInclusive<i128> {
        self.support.clone()
    }

    /// The statistical distance of one sample from the uncut ideal law.
    pub fn log2_statistical_distance(&self) -> f64 {
        self.log2_statistical_distance_after(1)
    }

    /// The statistical distance of `draws` consecutive samples from as many independent ideal ones.
    /// It counts any dependence within a batch, and is at most `draws`·2^−precision.
    pub fn log2_statistical_distance_after(&self, draws: u128) -> f64 {
        with_defaults(|| {
            let evidence = self.plan().evidence();
            let total = evidence.distance_after(draws, evidence.batches(draws));
            // The bound was checked against the precision exactly, so rounding need not pass it.
            let cap = if draws == 1 { self.precision } else { 0 };
            total.log2_ceil().min(0.0 - f64::from(cap))
        })
    }

    /// The ideal law's mass outside the support. The distance includes it.
    pub fn log2_tail_mass(&self) -> f64 {
        self.tail.log2_ceil().min(self.log2_statistical_distance())
    }

    /// The mass that the law's domain removes from the Gaussian on all the integers, if it has a
    /// domain. No other figure includes it: they are against the conditioned law.
    pub fn log2_removed_mass(&self) -> Option<f64> {
        with_defaults(|| Some(self.law.removed()?.log2_ceil().min(0.0)))
    }

    /// The greatest relative error of any probability in the support, for a single table.
    pub fn log2_max_relative_error(&self) -> Option<f64> {
        let error = &self.plan().evidence().relative_error;
        error.as_ref().map(Real::log2_ceil)
    }

    /// R − 1, where R = (Σ P^a/Q^(a−1))^(1/(a−1)) is the Rényi divergence of order a of one
    /// sample's law P from the ideal law Q. It is summed over the exact law if the support has at
    /// most 2^20 values and the sum takes no more than minutes; for `spline` or on a domain, only if
    /// it is quick. Otherwise it follows from the distance and a bound on P/Q, at any width.
    ///
    /// This describes one sample. Where samples of a batch can depend on each other, an argument
    /// over many must first replace them by independent ones, at the cost that the certificate
    /// states for a batch.
    ///
    /// # Errors
    ///
    /// If the order is not from 2 to 2^20, or the method has neither an exact law nor such a bound.
    pub fn log2_renyi_excess(&self, order: u32) -> Result<f64, Error> {
        strictly(|| {
            if !(2..=1 << 20).contains(&order) {
                let message = format!("the Renyi order {order} is out of range; give 2 to 2^20");
                return Err(Error::invalid(message));
            }
            if let Some(table) = self.table() {
                return Ok(table.renyi_excess(&self.law, order)?.log2_ceil());
            }
            let span = self.support.end().abs_diff(*self.support.start());
            let values = span / self.law.step() as u128;
            let work = self.plan().exact_law_work();
            let quick = values <= QUICK_RENYI_WORK / u128::from(8 + order.ilog2())
                && work <= QUICK_LAW_WORK;
            // Release 0.1.0 summed every exact law, and its bounds may only tighten. A spline's
            // distance is nearly all tail, so the sum would gain next to nothing there.
            let released = self.method() != Method::Spline && self.law.removed().is_none();
            let exact = || {
                let law = self.exact_law()?;
                Ok(law.renyi_excess(self.law.bell().indices().ascending(law.first), order))
            };
            match self.plan().evidence().renyi_excess(order) {
                Some(bound) if quick || (released && work <= MAX_LAW_WORK) => {
                    Ok(exact().map_or(bound.clone(), |own| own.min(&bound)))
                }
                Some(bound) => Ok(bound),
                None => exact(),
            }
            .map(|bound| bound.log2_ceil())
        })
    }

    /// The bits of security that the plan keeps over all the draws of a
    /// [security goal](crate::Builder::security), if it has one. It is a lower bound. By distance it is
    /// at least the goal, and by Rényi divergence at least the goal less one.
    pub fn security_bits(&self) -> Option<f64> {
        with_defaults(|| self.outcome()?.security_bits())
    }

    /// The privacy that the samples give, if a [budget](crate::Builder::rho) chose the width.
    pub fn privacy(&self) -> Option<&Privacy> {
        self.outcome()?.privacy.as_ref()
    }

    /// The samples that a security goal or a privacy budget counts. No sampler gives more.
    pub fn draws(&self) -> Option<u128> {
        Some(self.outcome()?.draws)
    }

    /// Refuses more samples than the goal counts.
    #[doc(hidden)]
    pub fn check_draws(&self, count: u128) -> Result<(), Error> {
        let exceeded = self.outcome().filter(|outcome| count > outcome.draws);
        exceeded.map_or(Ok(()), |outcome| Err(outcome.exceeded()))
    }

    /// Whether AES-256's own term for this many samples would be the largest in a goal's sum.
    #[doc(hidden)]
    pub fn generator_dominates(&self, count: u128) -> bool {
        let dominates = |goal: &Outcome| goal.generator_dominates(self.plan().evidence(), count);
        self.outcome().is_some_and(dominates)
    }

    /// The names and texts of the arguments that give this law and accuracy. A switch has no text.
    #[doc(hidden)]
    pub fn arguments(&self) -> Vec<(&'static str, Option<String>)> {
        // The width comes first, and a privacy budget takes its place.
        let law = self.law.arguments().into_iter();
        let law = law.skip(self.privacy().is_some().into());
        let precision = || vec![("precision", Some(self.precision.to_string()))];
        law.map(|(name, text)| (name, Some(text.to_string())))
            .chain(self.outcome().map_or_else(precision, Outcome::arguments))
            .filter(|(name, _)| self.table.is_none() || *name != "precision")
            .collect()
    }

    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The same, with what the plan achieves for a goal.
    pub(crate) fn with(self, outcome: Option<Outcome>) -> Self {
        Self { outcome, ..self }
    }

    /// The exact law that one sample has.
    ///
    /// # Errors
    ///
    /// If the support has more than 2^20 values, or the method has no exact law.
    pub fn pmf(&self) -> Result<Pmf, Error> {
        let (origin, step) = self.grid();
        Ok(Pmf::new(self.exact_law()?, origin, step))
    }

    fn exact_law(&self) -> Result<ExactLaw, Error> {
        strictly(|| {
            let span = self.support.end().abs_diff(*self.support.start());
            if span / self.law.step() as u128 >= MAX_EXACT_SUPPORT {
                return Err(Error::unsupported(
                    "the support has more than 2^20 values, too many for the exact law; \
                 check the JSON certificate instead",
                ));
            }
            let method = self.method();
            let refusal = || format!("the method {method} has no exact law of one sample");
            (self.plan().exact_law()).ok_or_else(|| Error::unsupported(refusal()))
        })
    }

    /// The size of the tables, which depend on the law.
    pub fn table_bytes(&self) -> usize {
        self.plan().evidence().table_bytes
    }

    /// The RAM of this sampler as generated C or Rust, if its method can be generated. The share of
    /// the stack is a measured allowance, and not proved.
    pub fn working_bytes(&self) -> Option<usize> {
        working_bytes(self.method(), self.tables(), self.grid().0)
    }

    /// The mean number of random bytes that a sample takes.
    pub fn random_bytes_per_sample(&self) -> f64 {
        with_defaults(|| self.plan().evidence().consumption.mean())
    }

    /// The samples and the random bytes of a batch, if all batches are alike.
    #[doc(hidden)]
    pub fn batch(&self) -> Option<(usize, usize)> {
        self.plan().evidence().consumption.batch()
    }

    /// The tables.
    #[doc(hidden)]
    pub fn tables(&self) -> &Tables {
        &self.choice.tables
    }

    pub(crate) fn plan(&self) -> &Arc<dyn Plan> {
        &self.choice.plan
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certificate")
            .field("law", &self.law)
            .field("method", &self.method())
            .field(
                "log2_statistical_distance",
                &self.log2_statistical_distance(),
            )
            .finish_non_exhaustive()
    }
}
