//! A certificate in words and in JSON.

use std::fmt;

use serde_json::{Value, json};

use crate::exact::Real;
use crate::text::{line, power};
use crate::{Certificate, Timing};

impl Certificate {
    /// The certificate as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.json())
    }

    /// [`Self::to_json`], for callers that add to it.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        let evidence = self.plan().evidence();
        let log2 = |bound: &Option<Real>| bound.as_ref().map(Real::log2_ceil);
        let mut object = json!({
            "sigma": self.law().sigma(),
            "center": self.law().center(),
            "precision": self.precision(),
            "method": self.method().name(),
            "timing": self.timing().name(),
            "support": [self.support().start().to_string(), self.support().end().to_string()],
            "log2_statistical_distance": self.log2_statistical_distance(),
            "log2_tail_mass": self.log2_tail_mass(),
            "log2_smoothing_error": log2(&evidence.smoothing),
            "log2_batch_dependence": log2(&evidence.dependence),
            "log2_max_relative_error": self.log2_max_relative_error(),
            "table_bytes": self.table_bytes(),
            "shared_constant_bytes": evidence.shared_bytes,
            "random_bytes_per_sample": self.random_bytes_per_sample(),
            "batch_samples": self.batch().map(|(samples, _)| samples),
            "batch_random_bytes": self.batch().map(|(_, bytes)| bytes),
        });
        for detail in self.plan().details() {
            object[detail.key] = detail.value;
        }
        object
    }
}

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
        let mut lines = vec![
            line("Law", self.law()),
            line("Method", self.method()),
            line("Timing", format_args!("{}: {timing}", self.timing())),
            line("Support", format_args!("{low} to {high}")),
            line(
                "Distance",
                format_args!("at most {distance} from the uncut law, for one sample"),
            ),
            line("", format_args!("({basis})")),
            line(
                "Tail mass",
                format_args!("at most {}, counted above", power(self.log2_tail_mass())),
            ),
        ];
        if let (Some(dependence), Some((samples, _))) = (&evidence.dependence, self.batch()) {
            let bound = power(dependence.log2_ceil());
            let text = format!("a batch of {samples} is within {bound} of independent samples");
            lines.push(line("Independence", text));
        }
        if let Some(error) = self.log2_max_relative_error() {
            lines.push(line(
                "Relative error",
                format_args!("at most {} on the support", power(error)),
            ));
        }
        let details = self
            .plan()
            .details()
            .into_iter()
            .filter_map(|detail| detail.line);
        lines.extend(details.map(|(label, text)| line(label, text)));
        let mut tables = format!("{} bytes", self.table_bytes());
        if evidence.shared_bytes > 0 {
            tables += &format!(
                ", and {} of constants that all laws share",
                evidence.shared_bytes
            );
        }
        lines.push(line("Tables", tables));
        let bytes = self.random_bytes_per_sample();
        lines.push(line(
            "Random bytes",
            format_args!("{bytes:.2} a sample, assumed uniform"),
        ));
        f.write_str(&lines.join("\n"))
    }
}
