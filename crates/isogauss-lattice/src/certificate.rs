//! The one certificate of all samplers over lattices.

use std::fmt;
use std::sync::Arc;

use isogauss::Timing;
use isogauss::internal::{Real, line, power, with_defaults};
use serde_json::{Value, json};

/// What some draws over the integers add, for one vector. Terms add up with `+`.
#[derive(Clone, Debug)]
pub struct DrawTerm {
    /// The number of draws.
    pub count: u64,
    /// The sum of their statistical distances, for those that have a `divergence` too.
    pub distance: Real,
    /// The sum of their Kullback-Leibler divergences.
    pub divergence: Real,
    /// A distance that only adds up: that of fixed laws, and of pools.
    pub linear: Real,
}

impl Default for DrawTerm {
    fn default() -> Self {
        Self {
            count: 0,
            distance: Real::from(0),
            divergence: Real::from(0),
            linear: Real::from(0),
        }
    }
}

impl std::ops::Add for DrawTerm {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            distance: self.distance + other.distance,
            divergence: self.divergence + other.divergence,
            linear: self.linear + other.linear,
        }
    }
}

/// What rounding adds, for one vector.
#[derive(Clone, Debug)]
pub struct Arithmetic {
    /// The Kullback-Leibler divergence between ideal draws with exact and with rounded arguments.
    pub divergence: Real,
    /// Whether that is a bound, and not an estimate.
    pub proven: bool,
}

impl Arithmetic {
    /// The proven term for errors e_i in the centres and relative errors ρ_i ≤ 2^−19 in the widths, of
    /// draws whose widths σ_i are at least 1.2. `centers` bounds the mean of Σ e_i²/σ_i², and `widths`
    /// bounds Σ ρ_i². Lemma 2 of docs/internals/lattice-proofs.md.
    pub fn of_errors(centers: Real, widths: Real) -> Self {
        Self {
            divergence: ((centers >> 1) + widths) * Real::ratio(101, 100),
            proven: true,
        }
    }
}

/// All that a sampler tells its certificate. For a secret input, it follows from public bounds alone.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The sampler's name: "klein", "covariance", "gadget" or "trapdoor".
    pub method: &'static str,
    /// The ideal law, in words.
    pub law: String,
    /// What the time does not depend on, such as "the center or the sample".
    pub hides: &'static str,
    /// Δ: in exact arithmetic, ln P/Q stays within an interval of this length. It is a sum of
    /// [spreads](crate::smoothing::spread).
    pub smoothing: Real,
    /// The draws over the integers.
    pub draws: DrawTerm,
    /// The rounding.
    pub arithmetic: Arithmetic,
    /// What is assumed besides uniform random bytes, such as a lemma that is only cited.
    pub assumed: Vec<&'static str>,
    /// Further lines of the report, as labels and texts.
    pub lines: Vec<(&'static str, String)>,
    /// An object of further keys for the JSON.
    pub details: Value,
}

/// How far a sampler's vectors are from the ideal law, for every centre or target.
///
/// The distance has three terms. *Smoothing* is the algorithm's own error, in exact arithmetic and
/// with ideal draws. *Draws* is the error of its draws over the integers. *Arithmetic* is the effect
/// of rounding. Every `log2_` figure is an upper bound, given [what is assumed](Self::assumed).
/// `Display` gives a report for people, and [`to_json`](Self::to_json) one for programs.
///
/// A figure for many vectors holds even if each centre depends on the vectors before it, and however
/// many samplers share the work.
#[derive(Clone, Debug)]
pub struct LatticeCertificate(Arc<Facts>);

/// The distance that Pinsker's inequality gives for `vectors` times this divergence.
fn pinsker(divergence: &Real, vectors: u128) -> Real {
    ((divergence * Real::from(vectors)) >> 1).sqrt()
}

fn log2(distance: &Real) -> f64 {
    with_defaults(|| distance.log2_ceil().min(0.0))
}

impl LatticeCertificate {
    pub(crate) fn new(facts: Facts) -> Self {
        Self(Arc::new(facts))
    }

    /// The smoothing, draw and arithmetic terms. Theorem 1 of docs/internals/lattice-proofs.md.
    fn terms(&self, vectors: u128) -> [Real; 3] {
        if vectors == 0 {
            return [0, 0, 0].map(Real::from);
        }
        let (facts, times) = (&self.0, Real::from(vectors));
        let draws = &facts.draws;
        let in_sum = &draws.distance * &times;
        [
            pinsker(&(facts.smoothing.pow(2) >> 3), vectors),
            in_sum.min(&pinsker(&draws.divergence, vectors)) + &draws.linear * times,
            pinsker(&facts.arithmetic.divergence, vectors),
        ]
    }

    /// The algorithm: "klein", "covariance", "gadget" or "trapdoor".
    pub fn method(&self) -> &'static str {
        self.0.method
    }

    /// What the timing reveals: how many trials filled the pools, which no secret affects.
    pub fn timing(&self) -> Timing {
        Timing::Isochronous
    }

    /// The statistical distance of one vector from the ideal law: the sum of the three terms.
    pub fn log2_statistical_distance(&self) -> f64 {
        self.log2_statistical_distance_after(1)
    }

    /// The statistical distance of this many vectors from as many ideal ones.
    pub fn log2_statistical_distance_after(&self, draws: u128) -> f64 {
        log2(&self.terms(draws).into_iter().sum())
    }

    /// The smoothing term of this many vectors.
    pub fn log2_smoothing_error_after(&self, draws: u128) -> f64 {
        log2(&self.terms(draws)[0])
    }

    /// The draw term of this many vectors.
    pub fn log2_draw_error_after(&self, draws: u128) -> f64 {
        log2(&self.terms(draws)[1])
    }

    /// The arithmetic term of this many vectors.
    pub fn log2_arithmetic_error_after(&self, draws: u128) -> f64 {
        log2(&self.terms(draws)[2])
    }

    /// The number of draws over the integers that a vector takes.
    pub fn draws_per_vector(&self) -> u64 {
        self.0.draws.count
    }

    /// The terms that are proven, among "smoothing", "draws" and "arithmetic". Any other is an estimate.
    pub fn proven(&self) -> &'static [&'static str] {
        &["smoothing", "draws", "arithmetic"][..2 + usize::from(self.0.arithmetic.proven)]
    }

    /// What the figures rest on without proof, in words.
    pub fn assumed(&self) -> Vec<&'static str> {
        [&["uniform random bytes"], &self.0.assumed[..]].concat()
    }

    /// The certificate as one JSON object. Later releases may add keys.
    pub fn to_json(&self) -> String {
        format!("{:#}", self.json())
    }

    /// [`Self::to_json`], for callers that add to it.
    #[doc(hidden)]
    pub fn json(&self) -> Value {
        let mut object = json!({
            "method": self.method(),
            "timing": self.timing().name(),
            "log2_statistical_distance": self.log2_statistical_distance(),
            "log2_smoothing_error": self.log2_smoothing_error_after(1),
            "log2_draw_error": self.log2_draw_error_after(1),
            "log2_arithmetic_error": self.log2_arithmetic_error_after(1),
            "draws_per_vector": self.draws_per_vector(),
            "proven": self.proven(),
            "assumed": self.assumed(),
        });
        for (key, value) in self.0.details.as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        object
    }
}

impl fmt::Display for LatticeCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts = &self.0;
        let [smoothing, draws, arithmetic] = self.terms(1).map(|term| power(log2(&term)));
        let distance = power(self.log2_statistical_distance());
        let arithmetic = match facts.arithmetic.proven {
            true => format!("at most {arithmetic}, proven"),
            false => format!("about {arithmetic}, an estimate"),
        };
        let (timing, count) = (self.timing(), facts.draws.count);
        let mut lines = vec![
            line("Law", &facts.law),
            line("Method", facts.method),
            line(
                "Timing",
                format!("{timing}: the time does not depend on {}", facts.hides),
            ),
            line(
                "Distance",
                format!("at most {distance} from the ideal law, for one vector"),
            ),
            line("  Smoothing", format!("at most {smoothing}, proven")),
            line(
                "  Draws",
                format!("at most {draws} for {count} integers, proven"),
            ),
            line("  Arithmetic", arithmetic),
        ];
        lines.extend(facts.lines.iter().map(|(label, text)| line(label, text)));
        lines.push(line("Assumed", self.assumed().join("; ")));
        f.write_str(&lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_grow_as_a_root_but_for_the_linear_part() {
        let certificate = LatticeCertificate::new(Facts {
            method: "klein",
            law: String::new(),
            hides: "",
            smoothing: Real::pow2(-50),
            draws: DrawTerm {
                count: 2,
                distance: Real::pow2(-48),
                divergence: Real::pow2(-93),
                linear: Real::pow2(-100),
            },
            arithmetic: Arithmetic {
                divergence: Real::pow2(-79),
                proven: false,
            },
            assumed: vec![],
            lines: vec![],
            details: json!({"rank": 2}),
        });
        let terms = |vectors| certificate.terms(vectors).map(|term| log2(&term).round());
        assert_eq!(terms(1), [-52.0, -48.0, -40.0]);
        assert_eq!(terms(1 << 20), [-42.0, -37.0, -30.0]);
        assert_eq!(terms(1 << 120), [0.0; 3]);
        assert_eq!(terms(0), [f64::NEG_INFINITY; 3]);
        assert_eq!(certificate.json()["proven"], json!(["smoothing", "draws"]));
        assert_eq!(certificate.json()["rank"], 2);
    }
}
