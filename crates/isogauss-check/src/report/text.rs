//! A report in words and in JSON.

use std::fmt;

use isogauss::internal::line;
use isogauss::internal::with_defaults;
use serde_json::{Value, json};

use super::{Report, Verdict};
use crate::tally::moments;
use crate::words::{digits, figure, position};
use crate::{Cause, Test};

impl Report {
    /// The report as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.json())
    }

    /// [`Self::to_json`], for callers that add to it.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        with_defaults(|| {
            let seen = moments(&self.cells);
            let cause = |cause: &Cause| json!({"kind": cause.kind().name(), "description": cause.to_string()});
            let test = |test: &Test| json!({"name": test.name, "p_value": test.p_value, "fault": test.fault});
            json!({
                "verdict": self.verdict().name(),
                "passed": self.verdict() == Verdict::Pass,
                "count": self.count,
                "samples_needed": self.needed,
                "false_alarm_rate": self.settings.false_alarm_rate,
                "sigma": self.settings.law.sigma(),
                "center": self.settings.law.center(),
                "modulus": self.settings.modulus.map(|q| q.to_string()),
                "mean": self.anchor as f64 + seen.center,
                "standard_deviation": seen.sigma,
                "range": self.range.map(|range| range.map(|x| x.to_string())),
                "tests": self.tests.iter().map(test).collect::<Value>(),
                "causes": self.causes.iter().map(cause).collect::<Value>(),
                "sensitivity": self.sensitivity().map(|least| {
                    json!({"sigma": least.sigma, "center": least.center, "tail_cut": least.tail_cut})
                }),
            })
        })
    }

    pub(super) fn law(&self) -> String {
        let modulus = self.settings.modulus.map(|q| format!(", modulo {q}"));
        format!("{}{}", self.settings.law, modulus.unwrap_or_default())
    }

    pub(super) fn headline(&self) -> &'static str {
        match self.verdict() {
            Verdict::Pass => "PASS",
            Verdict::Fail => "FAIL",
            Verdict::TooFewSamples => "TOO FEW SAMPLES",
        }
    }

    /// What matters most after the verdict, in one line.
    pub(super) fn remark(&self) -> String {
        let lines = self.conclusions();
        lines
            .first()
            .map_or(String::new(), |(label, text)| format!("{label}: {text}"))
    }

    fn conclusions(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        if let Some(least) = self.sensitivity() {
            let errors = [
                least
                    .sigma
                    .map(|x| format!("an error of {}% in sigma", digits(100.0 * x, 2))),
                least
                    .center
                    .map(|x| format!("an error of {} in the centre", digits(x, 2))),
                least.tail_cut.map(|x| format!("tails cut at {x:.1} sigma")),
            ];
            for text in errors.into_iter().flatten() {
                lines.push((if lines.is_empty() { "Could show" } else { "" }, text));
            }
            if !lines.is_empty() {
                lines.push((
                    "",
                    "(each 9 times in 10; smaller errors need more samples)".into(),
                ));
            }
            if least.sigma.is_none() {
                lines.push(("Could not show", "even an error of 50% in sigma".into()));
            }
        } else if self.verdict() == Verdict::TooFewSamples {
            lines.push((
                "Needed",
                match self.needed {
                    u64::MAX => "a wider law; this one all but never leaves one value".into(),
                    needed => {
                        format!("at least {needed} samples, and far more to show a small error")
                    }
                },
            ));
        } else if self.causes.is_empty() {
            lines.push((
                "Likely cause",
                "none of the known faults explains these samples".into(),
            ));
        }
        let unsigned = self
            .range
            .is_some_and(|[least, most]| 0 <= least && least < most);
        let signed = self.settings.law.center() < self.settings.law.sigma();
        let unexplained = self.verdict() == Verdict::Fail && self.causes.is_empty();
        if unexplained && unsigned && signed && self.settings.modulus.is_none() {
            lines.push((
                "Hint",
                "no sample is negative; if they are residues, give the modulus".into(),
            ));
        }
        for cause in &self.causes {
            let label = match cause.kind() {
                _ if lines.is_empty() => "Likely cause",
                crate::CauseKind::Sorted | crate::CauseKind::Dependent => "And",
                _ => "Or",
            };
            lines.push((label, cause.to_string()));
        }
        lines
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_defaults(|| {
            let mut lines = vec![line("Law", self.law())];
            if let Some([least, most]) = self.range {
                let seen = moments(&self.cells);
                let mean = position(self.anchor, seen.center, seen.sigma);
                lines.push(line(
                    "Samples",
                    format_args!("{}, from {least} to {most}", self.count),
                ));
                lines.push(line(
                    "",
                    format_args!("mean {mean}, standard deviation {}", figure(seen.sigma)),
                ));
            } else {
                lines.push(line("Samples", 0));
            }
            for (at, test) in self.tests.iter().enumerate() {
                let p = match test.p_value {
                    ..1e-12 => "p < 1e-12".to_owned(),
                    p => format!("p = {}", digits(p, 2)),
                };
                let outcome = test
                    .fault
                    .as_ref()
                    .map_or("ok".to_owned(), |fault| format!("FAILED: {fault}"));
                let label = if at == 0 { "Tests" } else { "" };
                lines.push(line(
                    label,
                    format_args!("{:<10}{p:<13}{outcome}", test.name),
                ));
            }
            let rate = self.settings.false_alarm_rate;
            lines.push(line(
                "False alarms",
                format_args!("at most {rate}, over all the tests"),
            ));
            lines.push(line("Verdict", self.headline()));
            lines.extend(
                self.conclusions()
                    .into_iter()
                    .map(|(label, text)| line(label, text)),
            );
            f.write_str(&lines.join("\n"))
        })
    }
}
