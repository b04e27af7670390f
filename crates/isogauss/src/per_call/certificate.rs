//! The error analysis of the per-call sampler.
//!
//! Write u = 2^−53, t = (z − r)²/2σ², l = ln(σ/σmin), y = z0²/2σmax² ≤ t and e = −ln U. A trial is
//! accepted if t + l < e + y, so at the threshold e ≤ t + l. In units of u, rounding moves that
//! threshold by at most:
//!
//! | Step | Error |
//! |---|---|
//! | e: rounding U, and the logarithm | 8 + 3e |
//! | y: the rate's two roundings, the product, and its share of a sum | 4y |
//! | l: the ratio's two roundings, and the logarithm | 9 + 3l |
//! | the budget's sum, and the subtraction of l | 2(t + l) |
//! | 2σ², and the product with it | 2t |
//! | r, which is off by at most 3u; its effect is \|z − r\|/σ² ≤ ½ + t times that | 2 + 3t |
//! | z − r, and its square | 3t |
//!
//! That is at most 19 + 8l + 17t, and it bounds the relative error of z's weight. The mean of t is
//! within 10^−9 of ½. The 64 bits of U, and the base table, add absolute errors to each trial.

use std::fmt;
use std::ops::RangeInclusive;

use isogauss_core::alias::BATCH;
use isogauss_core::per_call::{BLOCK, Range};
use serde_json::json;

use crate::exact::{Bell, Real};
use crate::method::alias::AliasTable;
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
    distance: f64,
    leak: f64,
    trials: f64,
    table_bytes: usize,
    bytes: f64,
}

impl PerCallCertificate {
    pub(super) fn new(
        sigmas: RangeInclusive<f64>,
        asked: u32,
        range: &Range,
        low_bits: u32,
        ideal: &[Real],
        base: &AliasTable,
    ) -> Result<Self, Error> {
        let least = Real::from_f64(*sigmas.start());
        // A trial gives z with probability P(0)/2k · (σmin/σ) · exp(−t), where P is the base's law.
        // The last factor sums to σ√(2π), within the ripple.
        let rate =
            (&least * (Real::pi().clone() << 1).sqrt() * &ideal[0]) >> i64::from(low_bits + 1);
        let ripple = Bell::ripple(&least.pow(2));

        let unit = Real::from(base.weights.total().clone()).recip();
        let excess = |(weight, ideal): (&num_bigint::BigUint, &Real)| {
            (Real::from(weight.clone()) * &unit - ideal).max(&Real::from(0))
        };
        let base_distance: Real = base.weights.ranks().iter().zip(ideal).map(excess).sum();
        let absolute = Real::pow2(-64) + ((base_distance + &base.overflow) << 1);
        // l is below ln 2 for each doubling that the range starts.
        let octaves = (0..4).take_while(|&i| *sigmas.end() > sigmas.start() * f64::from(1 << i));
        let relative = (Real::from(28) + Real::from(8 * octaves.count()) * Real::ln2()) >> 53;
        // The hundredth covers every second-order term.
        let distance = (relative + absolute / &rate) * Real::ratio(101, 100);

        let allowed = |bits: &u32| {
            distance
                .max(&ripple)
                .surely_at_most(&Real::pow2(-i64::from(*bits)))
        };
        let reached = (8..).take_while(allowed).last().unwrap_or(8);
        if !(8..=reached).contains(&asked) {
            let message = format!(
                "precision {asked} is out of reach for centres given per call; \
                 give 8 to {reached} bits for this range of widths"
            );
            return Err(if asked < 8 {
                Error::invalid(message)
            } else {
                Error::unsupported(message)
            });
        }
        let per_trial = |bytes: usize, trials: usize| bytes as f64 / trials as f64;
        let trials = rate.recip().to_f64();
        Ok(Self {
            sigmas,
            precision: asked,
            distance: distance.log2_ceil(),
            leak: (ripple + &distance).log2_ceil(),
            trials,
            table_bytes: base.bytes(),
            bytes: trials
                * (per_trial(base.table().batch_bytes(), BATCH)
                    + per_trial(range.block_bytes(), BLOCK)),
        })
    }

    /// The least width that a call may give.
    pub fn sigma_min(&self) -> f64 {
        *self.sigmas.start()
    }

    /// The greatest width that a call may give.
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

    /// What the timing reveals: the number of trials, which is independent of the centre, the width
    /// and the sample, to within [`log2_timing_dependence`](Self::log2_timing_dependence).
    pub fn timing(&self) -> Timing {
        Timing::Isochronous
    }

    /// The statistical distance of one sample from the uncut ideal law.
    pub fn log2_statistical_distance(&self) -> f64 {
        self.distance
    }

    /// How far, relatively, the secret arguments can move a trial's chance of acceptance.
    pub fn log2_timing_dependence(&self) -> f64 {
        self.leak
    }

    /// The mean number of trials for a sample.
    pub fn trials_per_sample(&self) -> f64 {
        self.trials
    }

    /// The size of the base table.
    pub fn table_bytes(&self) -> usize {
        self.table_bytes
    }

    /// The mean number of random bytes that a sample takes.
    pub fn random_bytes_per_sample(&self) -> f64 {
        self.bytes
    }

    /// The certificate as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        let object = json!({
            "sigma_min": self.sigmas.start(),
            "sigma_max": self.sigmas.end(),
            "precision": self.precision,
            "timing": self.timing().name(),
            "log2_statistical_distance": self.distance,
            "log2_timing_dependence": self.leak,
            "trials_per_sample": self.trials,
            "table_bytes": self.table_bytes,
            "random_bytes_per_sample": self.random_bytes_per_sample(),
        });
        format!("{object:#}")
    }
}

impl fmt::Display for PerCallCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = (self.sigmas.start(), self.sigmas.end());
        let (distance, leak) = (power(self.distance), power(self.leak));
        let lines = [
            line(
                "Law",
                format_args!("sigma = {least} to {most} and any center, given per call"),
            ),
            line(
                "Timing",
                format_args!("isochronous: {:.3} trials a sample", self.trials),
            ),
            line(
                "",
                format_args!("(the arguments move a trial's chance by at most {leak} of itself)"),
            ),
            line(
                "Distance",
                format_args!("at most {distance} from the uncut law, for one sample"),
            ),
            line(
                "",
                "(the table's own distance, plus an analysis of binary64 rounding)",
            ),
            line("Tables", format_args!("{} bytes", self.table_bytes)),
            line(
                "Random bytes",
                format_args!(
                    "{:.2} a sample, assumed uniform",
                    self.random_bytes_per_sample()
                ),
            ),
        ];
        f.write_str(&lines.join("\n"))
    }
}
