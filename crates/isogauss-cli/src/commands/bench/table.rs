//! Measurements, for people and for programs. `block` is the time of a keystream block.

use isogauss::{Backend, DiscreteGaussian, Generator};
use serde_json::{Value, json};

use super::timer::Timer;

/// One measurement.
pub struct Case {
    pub gaussian: DiscreteGaussian,
    pub generator: Generator,
    /// Whether `auto` chose the method.
    pub auto: bool,
    pub timer: Timer,
}

pub(super) fn json(cases: &[Case], block: f64) -> Value {
    let object = |case: &Case| {
        let certificate = case.gaussian.certificate();
        json!({
            "sigma": certificate.law().sigma(),
            "center": certificate.law().center(),
            "precision": certificate.precision(),
            "method": certificate.method().name(),
            "auto": case.auto,
            "timing": certificate.timing().name(),
            "backend": case.gaussian.backend().name(),
            "rng": case.generator.name(),
            "ns_per_sample": case.timer.nanoseconds(),
            "ns_per_block": block,
            "table_bytes": certificate.table_bytes(),
        })
    };
    cases.iter().map(object).collect()
}

pub(super) fn text(cases: &[Case], block: f64, skipped: &[String]) -> String {
    let row = |[method, timing, backend, rng, time]: [&str; 5]| {
        format!("  {method:<20}{timing:<13}{backend:<10}{rng:<9}{time:>11}\n")
    };
    let title = |case: &Case| {
        let certificate = case.gaussian.certificate();
        format!(
            "{}, precision {}\n",
            certificate.law(),
            certificate.precision()
        )
    };
    let mut text = String::new();
    for group in cases.chunk_by(|a, b| title(a) == title(b)) {
        text += &title(&group[0]);
        text += &row(["method", "timing", "back end", "rng", "ns/sample"]);
        for case in group {
            let (method, time) = (case.gaussian.method(), case.timer.nanoseconds());
            text += &row([
                &format!("{method}{}", if case.auto { " (auto)" } else { "" }),
                method.timing().name(),
                case.gaussian.backend().name(),
                case.generator.name(),
                &format!("{time:.2}"),
            ]);
        }
        text += "\n";
    }
    let best = Backend::best();
    text += "Times are for one thread, and include the generator.\n";
    text += &format!("For scale, 16 bytes of AES-256 keystream take {block:.3} ns on {best}.\n");
    for what in skipped {
        text += &format!("Skipped {what}\n");
    }
    text
}
