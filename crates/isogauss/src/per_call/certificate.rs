//! The certificate of a range of widths.

use std::fmt;
use std::ops::RangeInclusive;

use serde_json::json;

use super::bounds::Facts;
use super::method::PerCallMethod;
use crate::exact::Real;
use crate::text::{line, power};
use crate::{Error, Timing};

/// What is proved about a [`PerCallGaussian`](crate::PerCallGaussian), for every centre and every
/// width in its range, given uniform random bytes.
///
/// Every `log2_` figure is an upper bound. `Display` gives a report for people, and
/// [`to_json`](Self::to_json) one for programs.
#[derive(Clone, Debug)]
pub struct PerCallCertificate {
    sigmas: RangeInclusive<f64>,
    precision: u32,
    method: PerCallMethod,
    facts: Facts,
}

impl PerCallCertificate {
    pub(super) fn new(
        [least, most]: [f64; 2],
        precision: u32,
        method: PerCallMethod,
        facts: Facts,
    ) -> Self {
        Self {
            sigmas: least..=most,
            precision,
            method,
            facts,
        }
    }

    /// The least width that a call may give.
    #[inline]
    pub fn sigma_min(&self) -> f64 {
        *self.sigmas.start()
    }

    /// The greatest width that a call may give.
    #[inline]
    pub fn sigma_max(&self) -> f64 {
        *self.sigmas.end()
    }

    pub(super) fn sigmas(&self) -> RangeInclusive<f64> {
        self.sigmas.clone()
    }

    /// The precision that was asked for, in bits.
    pub fn precision(&self) -> u32 {
        self.precision
    }

    /// The method. It is never [`Auto`](PerCallMethod::Auto).
    pub fn method(&self) -> PerCallMethod {
        self.method
    }

    /// What the timing reveals: the number of trials, which is independent of the centre, the width
    /// and the sample, to within [`log2_timing_dependence`](Self::log2_timing_dependence).
    pub fn timing(&self) -> Timing {
        Timing::Isochronous
    }

    /// The statistical distance of one sample from the uncut ideal law.
    pub fn log2_statistical_distance(&self) -> f64 {
        self.log2_statistical_distance_after(1)
    }

    /// The statistical distance of `draws` samples from as many ideal ones. Each one's centre and
    /// width may depend on the samples before it, and any number of samplers may share the draws.
    pub fn log2_statistical_distance_after(&self, draws: u128) -> f64 {
        // The bound was checked against the precision exactly, so rounding need not pass it.
        let cap = if draws == 1 { self.precision } else { 0 };
        let distance = self.facts.bounds.distance_after(draws);
        distance.log2_ceil().min(0.0 - f64::from(cap))
    }

    /// R − 1, where R = (Σ P^a/Q^(a−1))^(1/(a−1)) is the Rényi divergence of order a of one
    /// sample's law P from the ideal law Q.
    ///
    /// # Errors
    ///
    /// If the order is not from 2 to 2^20.
    pub fn log2_renyi_excess(&self, order: u32) -> Result<f64, Error> {
        self.log2_renyi_excess_after(order, 1)
    }

    /// R − 1 for `draws` samples together, chosen as for
    /// [`log2_statistical_distance_after`](Self::log2_statistical_distance_after). It is infinite if
    /// the bound is too great to compute.
    ///
    /// An event that has the chance p with ideal samples has at most (R·p)^(1 − 1/a) with these, plus
    /// the chance of [an overflow](Self::log2_overflow_after).
    ///
    /// # Errors
    ///
    /// If the order is not from 2 to 2^20.
    pub fn log2_renyi_excess_after(&self, order: u32, draws: u128) -> Result<f64, Error> {
        if !(2..=1 << 20).contains(&order) {
            let message = format!("the Renyi order {order} is out of range; give 2 to 2^20");
            return Err(Error::invalid(message));
        }
        let excess = self.facts.bounds.renyi_excess(order, draws);
        Ok(excess.map_or(f64::INFINITY, |excess| excess.log2_ceil()))
    }

    /// The chance that `draws` samples exhaust a pool of full-precision draws. The distance includes
    /// it, and a Rényi argument must add it.
    pub fn log2_overflow_after(&self, draws: u128) -> f64 {
        (&self.facts.bounds.overflow * Real::from(draws))
            .log2_ceil()
            .min(0.0)
    }

    /// How far, relatively, the secret arguments can move a trial's chance of acceptance. For `shift`
    /// they cannot, so it is −∞.
    pub fn log2_timing_dependence(&self) -> f64 {
        self.facts.leak.log2_ceil()
    }

    /// The mean number of trials for a sample. For `shift` it is 1.
    pub fn trials_per_sample(&self) -> f64 {
        self.facts.trials
    }

    /// The size of the tables.
    pub fn table_bytes(&self) -> usize {
        self.facts.table_bytes
    }

    /// The mean number of random bytes that a sample takes.
    pub fn random_bytes_per_sample(&self) -> f64 {
        self.facts.random_bytes
    }

    /// The certificate as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        let bounds = &self.facts.bounds;
        let object = json!({
            "sigma_min": self.sigmas.start(),
            "sigma_max": self.sigmas.end(),
            "precision": self.precision,
            "method": self.method.name(),
            "timing": self.timing().name(),
            "log2_statistical_distance": self.log2_statistical_distance(),
            "log2_pointwise_excess": bounds.ratio.log2_ceil(),
            "log2_chi_square": bounds.chi_square.log2_ceil(),
            "log2_drift": bounds.drift.log2_ceil(),
            "log2_overflow": bounds.overflow.log2_ceil(),
            "log2_timing_dependence": self.log2_timing_dependence(),
            "trials_per_sample": self.facts.trials,
            "table_bytes": self.facts.table_bytes,
            "random_bytes_per_sample": self.facts.random_bytes,
            "plan": self.facts.plan,
        });
        format!("{object:#}")
    }
}

impl fmt::Display for PerCallCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most, facts) = (self.sigmas.start(), self.sigmas.end(), &self.facts);
        let timing = match self.method {
            PerCallMethod::Shift => "isochronous: the time depends on no argument".to_owned(),
            _ => format!(
                "isochronous: {:.3} trials a sample\n{}",
                facts.trials,
                line(
                    "",
                    format_args!(
                        "(the arguments move a trial's chance by at most {} of itself)",
                        power(self.log2_timing_dependence())
                    )
                ),
            ),
        };
        let distance = power(self.log2_statistical_distance());
        let chi_square = power(facts.bounds.chi_square.log2_ceil());
        let lines = [
            line(
                "Law",
                format_args!("sigma = {least} to {most} and any center, given per call"),
            ),
            line("Method", self.method),
            line("Timing", timing),
            line(
                "Distance",
                format_args!("at most {distance} from the uncut law, for one sample"),
            ),
            line(
                "Chi-square",
                format_args!("at most {chi_square}, which bounds each Renyi divergence"),
            ),
            line("Tables", format_args!("{} bytes", facts.table_bytes)),
            line(
                "Random bytes",
                format_args!("{:.2} a sample, assumed uniform", facts.random_bytes),
            ),
        ];
        f.write_str(&lines.join("\n"))
    }
}
