//! The layout that all reports share.

use std::fmt;

use isogauss_core::arch::floats::with_defaults;

/// A bound as a power of two, rounded upwards to two decimal places.
pub fn power(log2: f64) -> String {
    with_defaults(|| {
        if log2 == f64::NEG_INFINITY {
            return "0".to_owned();
        }
        format!("2^{}", (log2 * 100.0).ceil() / 100.0 + 0.0)
    })
}

/// One line of a report, without its line break.
pub fn line(label: &str, text: impl fmt::Display) -> String {
    format!("{label:<16}{text}")
}
