//! The plan of a law with a domain, where no one table gives it: another plan's values, drawn again
//! while they lie outside a range, and then spaced out. docs/internals/proofs.md proves the bounds.

use std::fmt::Debug;
use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use isogauss_core::{RandomSource, SourceError};
use serde_json::json;

use super::plan::{Consumption, Detail, Evidence, Kernel, MethodOption, Plan, Refusal, Request};
use super::sieve::{Range, Rule};
use crate::exact::{Bell, ExactLaw, Real};
use crate::text::power;

/// A range must hold 2^−this of the mass, so that a sample takes at most 1,024 draws on average.
const LEAST_MASS_BITS: u32 = 10;
/// 600·ln 2, rounded up. This many draws over the chance of one all fail with a chance below 2^−600.
const PATIENCE: u32 = 416;
/// The inner plan's further precision, which fixes seeded streams. Its errors are divided by the mass,
/// and its dependence counts six times.
const SPARE_BITS: u32 = LEAST_MASS_BITS + 3;
/// The most values of an inner exact law.
const MAX_EXACT_SUPPORT: u128 = 1 << 20;

/// The law on all the integers from which a law on a range is drawn.
#[derive(Debug)]
pub struct Proposal<'a> {
    /// The request for the inner plan.
    pub request: Request<'a>,
    /// The mass of the range in it.
    pub mass: Real,
    /// The offset there of the origin of the law on the range.
    origin: i128,
}

impl<'a> Proposal<'a> {
    /// The proposal for the `request`, whose law has a range and the step 1.
    ///
    /// # Errors
    ///
    /// If the range holds too little of the mass.
    pub fn new(request: &Request<'a>) -> Result<Self, Refusal> {
        let (bell, origin) = request.bell.uncut().expect("the law has a range");
        let mass = request.bell.mass_in(bell, origin);
        if !Real::pow2(-i64::from(LEAST_MASS_BITS)).surely_at_most(&mass) {
            // Far in a tail the bound is only the least that intervals tell apart from zero.
            let mass = power(mass.log2_ceil().max(-1000.0));
            return Err(format!(
                "cannot use rejection where the range holds too little of the mass (at most {mass}, \
                 and 2^-{LEAST_MASS_BITS} is needed)"
            ));
        }
        let precision = request.precision + SPARE_BITS;
        let request = Request {
            bell,
            precision,
            ..*request
        };
        Ok(Self {
            request,
            mass,
            origin,
        })
    }
}

/// What a plan has when it is drawn from a [`Proposal`].
#[derive(Debug)]
struct Redraw {
    precision: u32,
    mass: Real,
    origin: i128,
}

/// A plan for the indices of a law, and the rule that turns its values into offsets.
#[derive(Debug)]
pub struct Conditioned<T> {
    /// The tables of the inner plan.
    pub tables: T,
    /// What becomes of its values.
    pub rule: Rule,
    inner: Arc<dyn Plan>,
    redraw: Option<Redraw>,
    evidence: Evidence,
}

impl<T> Conditioned<T> {
    /// The plan for `bell`. The `inner` one, with its `tables`, is for the `proposal`, or else for the
    /// bell's indices.
    ///
    /// # Errors
    ///
    /// If the offsets are too large.
    pub fn new(
        bell: &Bell,
        proposal: Option<Proposal>,
        tables: T,
        inner: Arc<dyn Plan>,
    ) -> Result<Self, Refusal> {
        let (mut evidence, step) = (inner.evidence().clone(), bell.domain().step);
        let origin = proposal.as_ref().map_or(0, |proposal| proposal.origin);
        let all = (evidence.support.0 - origin, evidence.support.1 - origin);
        let (low, high) = bell.indices().domain().clip(all);
        let mut rule = Rule {
            range: None,
            bias: inner.bias() - origin,
            step,
        };
        if let Some(Proposal { mass, .. }) = &proposal {
            // The inner law keeps at least this much. The precision leaves it near the ideal mass.
            let chance = mass - &evidence.distance;
            let lacked = &evidence.distance;
            evidence.excess = (evidence.excess).map(|excess| (excess * mass + lacked) / &chance);
            evidence.distance = lacked / mass;
            evidence.smoothing = evidence.smoothing.map(|smoothing| smoothing / mass);
            evidence.relative_error = None;
            if (low, high) != all {
                let patience = (Real::from(PATIENCE) / &chance).ceil().try_into();
                let patience = patience.expect("the chance is above 2^-11");
                rule.range = Some(Range {
                    low: low - rule.bias,
                    span: high - low,
                    patience,
                });
                evidence.dependence =
                    (evidence.dependence).map(|each| each * Real::from(3) / &chance);
                evidence.distance = evidence
                    .dependence
                    .iter()
                    .fold(evidence.distance, |a, b| a + b);
                evidence.consumption =
                    Consumption::Mean(evidence.consumption.mean() / mass.to_f64());
            }
        }
        let support = low.checked_mul(step).zip(high.checked_mul(step));
        evidence.support = support.ok_or("has a support that does not fit in 128 signed bits")?;
        let redraw = proposal.map(
            |Proposal {
                 request,
                 mass,
                 origin,
             }| Redraw {
                precision: request.precision,
                mass,
                origin,
            },
        );
        Ok(Self {
            tables,
            rule,
            inner,
            redraw,
            evidence,
        })
    }

    /// The inner plan's own figures, for a checker that shares nothing with this crate.
    fn proposal(&self, redraw: &Redraw) -> Detail {
        let inner = self.inner.evidence();
        let log2 = |bound: &Option<Real>| bound.as_ref().map(Real::log2_ceil);
        let (samples, bytes) = inner.consumption.batch().unzip();
        let value = json!({
            "precision": redraw.precision,
            "acceptance": redraw.mass.to_f64(),
            "offsets": [inner.support.0.to_string(), inner.support.1.to_string()],
            "log2_statistical_distance": inner.distance.log2_ceil(),
            "log2_smoothing_error": log2(&inner.smoothing),
            "log2_batch_dependence": log2(&inner.dependence),
            "random_bytes_per_sample": inner.consumption.mean(),
            "batch_samples": samples,
            "batch_random_bytes": bytes,
        });
        let text = self.rule.range.map(|_| {
            let (draws, bits) = (redraw.mass.to_f64().recip(), redraw.precision);
            format!("{draws:.3} draws a sample on average, from the uncut law at {bits} bits")
        });
        Detail::new("proposal", value).shown("Redrawing", text)
    }
}

impl<T: Debug + Send + Sync> Plan for Conditioned<T> {
    fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    fn details(&self) -> Vec<Detail> {
        let own = self.redraw.iter().map(|redraw| self.proposal(redraw));
        own.chain(self.inner.details()).collect()
    }

    fn options(&self) -> Vec<(MethodOption, u32)> {
        self.inner.options()
    }

    fn exact_law(&self) -> Option<ExactLaw> {
        let (first, last) = self.inner.evidence().support;
        let small = last.abs_diff(first) < MAX_EXACT_SUPPORT;
        let law = small.then(|| self.inner.exact_law())??;
        let first = law.first - self.redraw.as_ref().map_or(0, |redraw| redraw.origin);
        let (support, step) = (self.evidence.support, self.rule.step);
        let (low, high) = (support.0 / step, support.1 / step);
        let weights = law.weights[(low - first) as usize..=(high - first) as usize].to_vec();
        Some(ExactLaw {
            first: low,
            total: weights.iter().sum(),
            weights,
        })
    }

    fn exact_law_work(&self) -> f64 {
        let (first, last) = self.inner.evidence().support;
        match last.abs_diff(first) < 1 << 16 {
            true => self.inner.exact_law_work(),
            false => f64::INFINITY,
        }
    }

    fn bytes_for(&self, count: u64) -> Option<u128> {
        self.inner
            .bytes_for(count)
            .filter(|_| self.rule.range.is_none())
    }

    fn kernel(self: Arc<Self>, cpu: Cpu) -> Box<dyn Kernel> {
        let inner = self.inner.clone().kernel(cpu);
        self.rule.kernel(inner, cpu, self.evidence.signed_bits())
    }

    fn draw_one(
        self: Arc<Self>,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<i128, SourceError> {
        let Rule { range, bias, step } = self.rule;
        for _ in 0..range.map_or(1, |range| range.patience) {
            let value = self
                .inner
                .clone()
                .draw_one(cpu, source)?
                .wrapping_sub(self.inner.bias());
            // Whether a draw falls outside is independent of the value that is kept.
            if range.is_none_or(|range| declassify(range.keeps(value)) == 1) {
                return Ok(value.wrapping_add(bias).wrapping_mul(step));
            }
        }
        Err(SourceError::Failed)
    }
}
