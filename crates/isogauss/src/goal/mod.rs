//! From a goal to a sampler: a privacy budget gives the width, and either kind of goal the precision.
//! It sits above the planner, which it only asks for a law at a precision.

mod decimal;
mod guarantee;
mod loss;
mod privacy;
mod security;
mod terms;

pub use guarantee::Privacy;
use isogauss_core::fold::Fold;
use privacy::Budget;
pub use privacy::Noise;
pub use security::Proof;
use security::{MAX_BITS, Security, Sum};
use serde_json::{Number, Value};
pub use terms::count as draws_text;
use terms::{Lines, count, shown};

use crate::error::{Error, Hint};
use crate::exact::Real;
use crate::method::auto;
use crate::method::gate::Admitted;
use crate::method::plan::{Consumption, Evidence, Request};
use crate::method::registry::Method;

/// The precision of a request that names neither one nor a security goal.
const DEFAULT_PRECISION: u32 = 128;

/// What a caller asks of the samples, beyond their law.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    pub precision: Option<u32>,
    pub security: Option<u32>,
    pub proof: Option<Proof>,
    pub draws: Option<u128>,
    pub budget: Budget,
}

/// What a plan achieves for a goal that counts draws.
#[derive(Clone, Debug)]
pub struct Outcome {
    goal: Goal,
    pub draws: u128,
    security: Option<Sum>,
    pub privacy: Option<Privacy>,
}

fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::invalid(message).with(Hint::Argument))
}

impl Goal {
    /// The width that the privacy budget needs, if there is one.
    pub fn noise(&self) -> Result<Option<Noise>, Error> {
        if self.draws == Some(0) {
            return refuse("draws 0 is out of range; give 1 to 2^128 - 1");
        }
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        self.budget.noise(self.draws, precision.clamp(8, 256))
    }

    /// Whether any argument of a security goal is given.
    pub fn has_security_argument(&self) -> bool {
        self.security.is_some() || self.proof.is_some() || self.draws.is_some()
    }

    /// The least precision that the arguments allow.
    pub fn least_precision(&self, noise: Option<&Noise>) -> Result<u32, Error> {
        let given = match self.precision {
            Some(bits @ 8..=256) => bits,
            Some(bits) => {
                let message = format!("precision {bits} is out of range; give 8 to 256 bits");
                return Err(Error::invalid(message));
            }
            None if self.security.is_some() => 8,
            None => DEFAULT_PRECISION,
        };
        Ok(noise.map_or(given, |noise| noise.precision))
    }

    fn security(&self, has_budget: bool) -> Result<Option<Security>, Error> {
        match (self.security, self.draws) {
            (None, _) if self.proof.is_some() => {
                refuse("proof needs a security goal; give security and draws, or leave it out")
            }
            (None, Some(_)) if !has_budget => {
                refuse("draws needs a goal; give security or a privacy budget, or leave it out")
            }
            (None, _) => Ok(None),
            (Some(_), _) if self.precision.is_some() => {
                refuse("security and precision both give the accuracy; give one")
            }
            (Some(_), None) => refuse(
                "security needs draws, the most samples that an attacker can see, such as 2^64",
            ),
            (Some(bits @ 1..=MAX_BITS), Some(draws)) => {
                let proof = self.proof.unwrap_or_default();
                Ok(Some(Security { bits, draws, proof }))
            }
            (Some(bits), _) => refuse(format!(
                "security {bits} is out of range; give 1 to {MAX_BITS} bits"
            )),
        }
    }

    /// A plan for `request` or a more precise one, with its precision and what it achieves.
    pub fn plan(
        &self,
        noise: Option<Noise>,
        named: Option<Method>,
        request: &Request,
    ) -> Result<(u32, Admitted, Option<Outcome>), Error> {
        let security = self.security(noise.is_some())?;
        if noise.is_some() {
            check_privacy(named, request)?;
        }
        let (precision, choice) = match security {
            Some(security) => security.plan(named, request)?,
            None => (request.precision, auto::choose(named, request)?),
        };
        let evidence = choice.plan.evidence();
        let draws = self.draws.or(noise.as_ref().map(|noise| noise.draws));
        let outcome = draws.map(|draws| Outcome {
            goal: self.clone(),
            draws,
            // Where values are drawn again, even one sample's law rests on a batch's independence.
            security: security
                .and_then(|goal| goal.sum(evidence, evidence.batches(draws.max(2)).min(draws))),
            privacy: noise.map(|noise| Privacy::new(noise, evidence)),
        });
        Ok((precision, choice, outcome))
    }
}

/// Refuses what would void a privacy guarantee.
fn check_privacy(named: Option<Method>, request: &Request) -> Result<(), Error> {
    let why = match named {
        _ if !request.bell.domain().is_all() => "on a range or a coset; leave out min, max and \
            step, and clamp the result after adding the noise"
            .to_owned(),
        _ if request.bell.fold() != Fold::Whole => {
            "around a centre that is not whole; leave the centre out".to_owned()
        }
        Some(method) if !method.timing().hides_samples() => {
            format!("with the method {method}, whose timing reveals the noise; use auto")
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(format!(
        "a privacy budget does not hold {why}"
    )))
}

impl Outcome {
    /// The bits of security that the plan keeps, for a security goal.
    pub fn security_bits(&self) -> Option<f64> {
        self.security.as_ref().map(Sum::kept)
    }

    /// The name and the text of each argument of the goal. A switch has no text.
    pub fn arguments(&self) -> Vec<(&'static str, Option<String>)> {
        let goal = &self.goal;
        let texts = [
            ("precision", goal.precision.map(|bits| bits.to_string())),
            ("security", goal.security.map(|bits| bits.to_string())),
            ("draws", goal.draws.map(count)),
            ("proof", goal.proof.map(|proof| proof.to_string())),
        ];
        let mut arguments = goal.budget.arguments();
        arguments.extend(texts.into_iter().filter(|(_, text)| text.is_some()));
        arguments
    }

    /// The error for a sample that the goal does not count.
    #[cold]
    pub fn exceeded(&self) -> Error {
        let draws = count(self.draws);
        let why =
            "is fewer than the samples asked for, and the goal counts no more; give more draws";
        Error::invalid(format!("draws {draws} {why}")).with(Hint::Argument)
    }

    /// The birthday term q²/2^129 of AES-256, if one key gives all of its q blocks to these draws.
    fn generator_term(evidence: &Evidence, draws: u128) -> Real {
        let bytes = match evidence.consumption {
            Consumption::Fixed { samples, bytes } => {
                Real::from(draws.div_ceil(samples as u128)) * Real::from(bytes)
            }
            Consumption::Mean(bytes) => Real::from(draws) * Real::from_f64(bytes),
        };
        (bytes >> 4).pow(2) >> 129
    }

    /// Whether the birthday term of this many draws would be the largest term.
    pub fn generator_dominates(&self, evidence: &Evidence, draws: u128) -> bool {
        let totals = self.security.iter().map(Sum::total);
        let mut totals = totals.chain(self.privacy.iter().map(Privacy::slack));
        totals.any(|total| !Self::generator_term(evidence, draws).surely_at_most(&total))
    }

    /// Adds the goal's keys to a JSON certificate.
    pub fn describe(&self, evidence: &Evidence, object: &mut Value) {
        let generator = Self::generator_term(evidence, self.draws).log2_ceil();
        object["draws"] = draws_json(self.draws);
        object["security_bits"] = self.security_bits().into();
        object["security"] = self.security.as_ref().map(Sum::json).into();
        object["privacy"] = self.privacy.as_ref().map(Privacy::json).into();
        object["log2_generator_term"] = generator.min(0.0).into();
    }

    /// The goal's lines in the report for people.
    pub fn lines(&self, evidence: &Evidence) -> Lines {
        let term = Self::generator_term(evidence, self.draws);
        let effect = match term.surely_at_most(&Real::pow2(-1)) {
            true => format!("adds {}", shown(&term)),
            false => "leaves no bound".to_owned(),
        };
        let advice = match self.generator_dominates(evidence, self.draws) {
            true => {
                "that is the largest term, so sample with chacha20 or shake256, which have none"
            }
            false => "chacha20 and shake256 have no such term",
        };
        let generator = format!("aes256 {effect} if one key gives all the draws;");
        let security = self.security.iter().flat_map(Sum::lines);
        security
            .chain(self.privacy.iter().flat_map(Privacy::lines))
            .chain([("Generator", generator), ("", advice.to_owned())])
            .collect()
    }
}

/// A number of draws in JSON, which is rounded to a double past 64 bits.
pub fn draws_json(draws: u128) -> Value {
    Number::from_u128(draws).map_or((draws as f64).into(), Value::from)
}
