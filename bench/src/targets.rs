//! Targets. They are printed and enforced, and stay out of the docs.

use crate::{Result, Table, Times, figure};

/// A section's targets beside their figures.
///
/// A figure of `None` drops its target, which needs another processor or a peer that is missing.
#[derive(Default)]
#[must_use]
pub struct Targets(Vec<Target>);

struct Target {
    case: String,
    bound: String,
    measured: String,
    met: bool,
}

impl Targets {
    /// Adds an upper bound.
    pub fn at_most(&mut self, case: &str, bound: f64, unit: &str, x: impl Into<Option<f64>>) {
        let x = x.into().map(|x| (x, x <= bound));
        self.add(case, format!("≤ {bound}{unit}"), unit, x);
    }

    /// Adds a lower bound.
    pub fn at_least(&mut self, case: &str, bound: f64, unit: &str, x: impl Into<Option<f64>>) {
        let x = x.into().map(|x| (x, x >= bound));
        self.add(case, format!("≥ {bound}{unit}"), unit, x);
    }

    fn add(&mut self, case: &str, bound: String, unit: &str, outcome: Option<(f64, bool)>) {
        self.0.extend(outcome.map(|(x, met)| Target {
            case: case.to_owned(),
            bound,
            measured: figure(x) + unit,
            met,
        }));
    }

    /// Prints the targets. It is an error if any is missed.
    pub fn enforce(self, times: &Times) -> Result<()> {
        let mut table = Table::new("Case", ["Target", "Measured", "Met"]);
        for target in &self.0 {
            let met = if target.met { "yes" } else { "NO" };
            table.row(&target.case, [&target.bound, &target.measured, met]);
        }
        if !self.0.is_empty() {
            println!("{table}\nA block took {} ns.\n", figure(times.block()));
        }
        let missed = self.0.iter().filter(|target| !target.met);
        let missed: Vec<_> = missed.map(|target| target.case.as_str()).collect();
        anyhow::ensure!(missed.is_empty(), "missed: {}", missed.join("; "));
        Ok(())
    }
}
