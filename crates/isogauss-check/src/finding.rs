//! What one test finds.

/// A p-value, and what is wrong if it is small.
pub struct Finding {
    pub p: f64,
    pub fault: String,
}

impl Finding {
    pub fn new(p: f64, fault: impl Into<String>) -> Self {
        Self {
            p: p.min(1.0),
            fault: fault.into(),
        }
    }

    /// The first of the least likely findings, allowing for their number.
    pub fn worst(findings: Vec<Self>) -> Self {
        let number = findings.len() as f64;
        let worst = findings.into_iter().min_by(|a, b| a.p.total_cmp(&b.p));
        worst.map_or(Self::new(1.0, ""), |worst| {
            Self::new(worst.p * number, worst.fault)
        })
    }
}
