//! A certificate in words and in JSON.

use std::fmt;

use isogauss_core::arch::floats::with_defaults;
use serde_json::{Value, json};

use crate::exact::Real;
use crate::method::plan::Detail;
use crate::text::{line, power};
use crate::{Certificate, Timing};

/// JSON has no −∞, so a bound of zero becomes the least positive double.
fn finite(log2: f64) -> f64 {
    if log2 == f64::NEG_INFINITY {
        -1074.0
    } else {
        log2
    }
}

impl Certificate {
    /// A plan's details describe draws for the law, so a caller's table takes their place.
    fn details(&self) -> Vec<Detail> {
        let Some(table) = self.table() else {
            return self.plan().details();
        };
        let text = format!("exactly those given, which add up to 2^{}", table.bits());
        vec![Detail::new("table_bits", table.bits()).shown("Weights", text)]
    }

    /// The certificate as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.json())
    }

    /// [`Self::to_json`], for callers that add to it.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        with_defaults(|| {
            let evidence = self.plan().evidence();
            let log2 = |bound: &Option<Real>| bound.as_ref().map(Real::log2_ceil);
            let mut object = json!({
                "sigma": self.law().sigma(),
                "center": self.law().center(),
                "min": self.law().min().map(|min| min.to_string()),
                "max": self.law().max().map(|max| max.to_string()),
                "step": self.law().step().to_string(),
                "residue": self.law().residue().to_string(),
                "precision": self.precision(),
                "method": self.method().name(),
                "timing": self.timing().name(),
                "support": [self.support().start().to_string(), self.support().end().to_string()],
                "log2_statistical_distance": finite(self.log2_statistical_distance()),
                "log2_tail_mass": finite(self.log2_tail_mass()),
                "log2_removed_mass": self.log2_removed_mass(),
                "log2_smoothing_error": log2(&evidence.smoothing),
                "log2_batch_dependence": log2(&evidence.dependence),
                "log2_max_relative_error": self.log2_max_relative_error().map(finite),
                "log2_pointwise_excess": log2(&evidence.excess),
                "security_bits": null,
                "security": null,
                "privacy": null,
                "table_bytes": self.table_bytes(),
                "working_bytes": self.working_bytes(),
                "shared_constant_bytes": evidence.shared_bytes,
                "random_bytes_per_sample": self.random_bytes_per_sample(),
                "batch_samples": self.batch().map(|(samples, _)| samples),
                "batch_random_bytes": self.batch().map(|(_, bytes)| bytes),
            });
            for detail in self.details() {
                object[detail.key] = detail.value;
            }
            if let Some(outcome) = self.outcome() {
                outcome.describe(evidence, &mut object);
                let all = self.log2_statistical_distance_after(outcome.draws);
                object["log2_statistical_distance_after_draws"] = all.into();
            }
            object
        })
    }

    /// The greatest relative error is that of the rarest values, so a bound for all others comes first.
    fn relative_error_lines(&self) -> Vec<(&'static str, String)> {
        let Some(worst) = self.log2_max_relative_error() else {
            return Vec::new();
        };
        // No probability is off by more than the distance.
        let rare = self.precision() / 2;
        let common = self.log2_statistical_distance() + f64::from(rare);
        let texts = match (power(common), power(worst)) {
            (_, worst_text) if worst <= common => {
                vec![format!(
                    "at most {worst_text} for each value of the support"
                )]
            }
            (common, worst) => vec![
                format!("at most {common} for each value of probability 2^-{rare} or more"),
                format!(
                    "(only rarer ones, in the far tail, may be off by up to {worst} of theirs)"
                ),
            ],
        };
        ["Relative error", ""].into_iter().zip(texts).collect()
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_defaults(|| {
            let evidence = self.plan().evidence();
            let timing = match self.timing() {
                Timing::Constant => "the same instructions and addresses every time",
                Timing::Isochronous => "the number of trials varies, independently of the samples",
                Timing::TwoPath => "NOT constant time; which path a sample took can be seen",
                Timing::Variable => "NOT constant time; time and addresses reveal the samples",
            };
            let basis = match &evidence.smoothing {
                None => "computed from the table".to_owned(),
                Some(smoothing) => format!(
                    "the tables' own distances, plus {} by the convolution theorem",
                    power(smoothing.log2_ceil())
                ),
            };
            let (low, high) = self.support().into_inner();
            let distance = power(self.log2_statistical_distance());
            let tail = power(self.log2_tail_mass());
            let removed = self.log2_removed_mass().map(power);
            let ideal = removed.as_ref().map_or("uncut", |_| "conditioned");
            let distance = format!("at most {distance} from the {ideal} law, for one sample");
            let mut lines = vec![
                ("Law", self.law().to_string()),
                ("Method", self.method().to_string()),
                ("Timing", format!("{}: {timing}", self.timing())),
                ("Support", format!("{low} to {high}")),
                ("Distance", distance),
                ("", format!("({basis})")),
                ("Tail mass", format!("at most {tail}, counted above")),
            ];
            if let Some(removed) = removed {
                let text =
                    format!("at most {removed} lies outside the domain, and is not counted above");
                lines.push(("Removed mass", text));
            }
            if let (Some(dependence), None) = (&evidence.dependence, self.batch()) {
                let bound = power(dependence.log2_ceil());
                lines.push((
                    "Independence",
                    format!("dependence adds at most {bound} for each sample"),
                ));
            }
            if let (Some(dependence), Some((samples, _))) = (&evidence.dependence, self.batch()) {
                let bound = power(dependence.log2_ceil());
                let text = format!("a batch of {samples} is within {bound} of independent samples");
                lines.push(("Independence", text));
            }
            lines.extend(self.relative_error_lines());
            let details = self.details().into_iter();
            lines.extend(details.filter_map(|detail| detail.line));
            let mut tables = format!("{} bytes", self.table_bytes());
            if let shared @ 1.. = evidence.shared_bytes {
                tables += &format!(", and {shared} of constants that all laws share");
            }
            let bytes = self.random_bytes_per_sample();
            let bytes = format!("{bytes:.2} a sample, assumed uniform");
            lines.extend([("Tables", tables), ("Random bytes", bytes)]);
            if let Some(outcome) = self.outcome() {
                lines.push(("Precision", format!("{} bits", self.precision())));
                lines.extend(outcome.lines(evidence));
            }
            let lines = lines.iter().map(|(label, text)| line(label, text));
            f.write_str(&Vec::from_iter(lines).join("\n"))
        })
    }
}
