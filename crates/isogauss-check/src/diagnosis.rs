//! The likely cause of a failure.
//!
//! Each known fault is a law of its own. It is named only if the samples pass the same tests
//! against that law, and are clearly likelier under it than under the ideal one.

use std::f64::consts::TAU;
use std::fmt;

use crate::battery::{Battery, TESTS, first_moment};
use crate::cells::Cell;
use crate::grid::Grid;
use crate::probability::{bisect, deviance};
use crate::shape::{Bell, Model, Rounding, Shape, density};
use crate::tally::{Tally, moments};
use crate::words::{figure, position};

/// A fault does not explain samples that give a smaller p-value in any test against its law.
const LEVEL: f64 = 0.001 / TESTS;
/// What a parameter fitted to the samples must gain, in twice the log-likelihood.
const FITTED: f64 = 8.0;
/// Faults this near to the best one, on the same scale, are named with it.
const TIE: f64 = 5.0;

/// A fault that explains the samples. `Display` describes it, with its figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    kind: CauseKind,
    text: String,
}

impl Cause {
    fn new(kind: CauseKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
        }
    }

    /// The kind of fault, for programs. The description's wording may change.
    pub fn kind(&self) -> CauseKind {
        self.kind
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

macro_rules! kinds {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// The faults that a check can name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum CauseKind {
            $(#[doc = $doc] $variant,)*
        }

        impl CauseKind {
            /// The name that JSON gives it, such as `zero-doubled`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

kinds! {
    Rounded "rounded" "A continuous Gaussian, rounded to the nearest integer.",
    Truncated "truncated" "A continuous Gaussian, rounded towards zero, down or up.",
    SForSigma "s-for-sigma" "σ and s = σ√(2π) confused, either way round.",
    VarianceForSigma "variance-for-sigma" "σ and σ² confused, either way round.",
    Width "width" "Another width.",
    Center "center" "Another centre.",
    WidthAndCenter "width-and-center" "Another width and another centre.",
    ZeroDoubled "zero-doubled" "The value at the centre has twice its weight.",
    ZeroHalved "zero-halved" "The value at the centre has half its weight.",
    CutTail "cut-tail" "Values beyond some bound are drawn again or clamped.",
    Binomial "binomial" "A centred binomial.",
    EmptyLowBits "empty-low-bits" "Low bits never vary, as when samples pass through a float.",
    Constant "constant" "Every sample is the same.",
    Sorted "sorted" "The samples are in sorted order.",
    Dependent "dependent" "Samples depend on earlier ones.",
}

/// Which groups of tests failed.
pub struct Failures {
    pub shape: bool,
    pub low_bits: bool,
    /// What the test of serial dependence found, if it failed.
    pub serial: Option<String>,
}

/// The causes, likeliest first.
pub fn diagnose(tally: &Tally, cells: &[Cell], failed: &Failures) -> Vec<Cause> {
    if tally.least == tally.most {
        let text = format!("every sample is {}", tally.value(tally.least));
        return vec![Cause::new(CauseKind::Constant, text)];
    }
    let inquiry = Inquiry::new(tally, cells);
    let mut causes = Vec::new();
    if failed.low_bits {
        causes.extend(inquiry.empty_low_bits(failed.shape));
    }
    // Cells too coarse for the samples would let any law pass.
    let resolved = cells.len() as u128 > tally.most.abs_diff(tally.least).min(16) / 2;
    // Dependence, unlike mere order, can make the counts of the right law look wrong.
    let sorted = !(tally.rose && tally.fell);
    let trusted = sorted || failed.serial.is_none();
    if failed.shape && resolved && trusted && causes.is_empty() {
        causes = inquiry.shapes();
    }
    if let Some(fault) = &failed.serial {
        causes.push(if !sorted {
            Cause::new(
                CauseKind::Dependent,
                format!("the samples are not independent: {fault}"),
            )
        } else {
            Cause::new(
                CauseKind::Sorted,
                "the samples are sorted; check them in the order drawn",
            )
        });
    }
    causes
}

/// The ideal law, with its width changed to suit the samples.
pub fn with_fitted_width(tally: &Tally, cells: &[Cell]) -> Model {
    let inquiry = Inquiry::new(tally, cells);
    inquiry.discrete(inquiry.fit_width(tally.ideal.bell))
}

struct Suspect {
    cause: Cause,
    model: Model,
    /// The price of the parameters that were fitted.
    penalty: f64,
}

struct Inquiry<'a> {
    tally: &'a Tally,
    /// The samples' own mean and standard deviation.
    seen: Bell,
    grid: Grid,
}

impl<'a> Inquiry<'a> {
    fn new(tally: &'a Tally, cells: &[Cell]) -> Self {
        let seen = moments(cells);
        let frame = Bell {
            sigma: seen.sigma.max(0.25),
            ..seen
        };
        let grid = Grid::around(frame, cells, tally.ideal.domain);
        Self { tally, seen, grid }
    }

    fn battery(&'a self, model: &'a Model) -> Battery<'a> {
        Battery::new(self.tally, &self.grid, model)
    }

    fn fits(&self, model: &Model) -> bool {
        self.battery(model)
            .all()
            .iter()
            .all(|(_, finding)| finding.p >= LEVEL)
    }

    /// Twice the negative log-likelihood, up to a constant.
    fn misfit(&self, model: &Model) -> f64 {
        let bins = self.grid.counts.iter().zip(self.grid.chances(model));
        bins.map(|(&count, chance)| deviance(count, self.grid.total * chance))
            .sum()
    }

    fn discrete(&self, bell: Bell) -> Model {
        Model::discrete(bell, self.tally.ideal.domain)
    }

    fn shapes(&self) -> Vec<Cause> {
        let bar = self.misfit(&self.tally.ideal) - TIE;
        let suspects = self.mistakes().into_iter().chain(self.other_gaussians());
        let mut ranked: Vec<_> = suspects
            .chain(self.cuts())
            .chain(self.binomial())
            .map(|suspect| (self.misfit(&suspect.model) + suspect.penalty, suspect))
            .filter(|(cost, suspect)| *cost < bar && self.fits(&suspect.model))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best = ranked.first().map_or(0.0, |first| first.0);
        let mut causes: Vec<Cause> = Vec::new();
        for (cost, Suspect { cause, .. }) in ranked {
            if cost <= best + TIE && causes.iter().all(|named| named.kind != cause.kind) {
                causes.push(cause);
            }
        }
        causes
    }

    /// A suspect with about the ideal law's width and centre.
    fn suspect(
        &self,
        kind: CauseKind,
        text: impl Into<String>,
        shape: Shape,
        penalty: f64,
    ) -> Suspect {
        let model = Model {
            shape,
            ..self.tally.ideal.clone()
        };
        Suspect {
            cause: Cause::new(kind, text),
            model,
            penalty,
        }
    }

    fn gaussian(&self, kind: CauseKind, text: String, bell: Bell, penalty: f64) -> Suspect {
        Suspect {
            cause: Cause::new(kind, text),
            model: self.discrete(bell),
            penalty,
        }
    }

    /// The faults that have no free parameter.
    fn mistakes(&self) -> Vec<Suspect> {
        use CauseKind::*;
        let Model { bell, shape, .. } = &self.tally.ideal;
        let zero = -(self.tally.anchor as f64);
        let continuous = [
            (
                Rounded,
                Rounding::Nearest,
                "rounded to the nearest integer, which adds about 1/12 to the variance",
            ),
            (
                Truncated,
                Rounding::Towards(zero),
                "truncated towards zero, as by a cast",
            ),
            (
                Truncated,
                Rounding::Down,
                "truncated downwards, as by floor",
            ),
            (Truncated, Rounding::Up, "truncated upwards, as by ceil"),
        ]
        .map(|(kind, rounding, how)| {
            let text = format!("a continuous Gaussian, {how}");
            self.suspect(kind, text, Shape::Continuous(*bell, rounding), 0.0)
        });
        let at = (bell.center + 0.5).floor();
        let name = match self.tally.value(at as i128) {
            0 => "zero".to_owned(),
            value => format!("the zero offset from {value}"),
        };
        let zeros = [
            (
                ZeroDoubled,
                2.0,
                "doubled, as when a random sign is put on a one-sided sample",
            ),
            (
                ZeroHalved,
                0.5,
                "halved, as when the correction for a random sign is made twice",
            ),
        ]
        .map(|(kind, factor, how)| {
            let shape = Shape::Reweighted {
                law: Box::new(shape.clone()),
                at,
                factor,
            };
            self.suspect(kind, format!("{name} is {how}"), shape, 0.0)
        });
        let widths = [
            (
                SForSigma,
                bell.sigma * TAU.sqrt(),
                "s taken for sigma, where s = sigma*sqrt(2*pi)",
            ),
            (
                SForSigma,
                bell.sigma / TAU.sqrt(),
                "sigma taken for s, where s = sigma*sqrt(2*pi)",
            ),
            (
                VarianceForSigma,
                bell.sigma.powi(2),
                "the variance taken for sigma",
            ),
            (
                VarianceForSigma,
                bell.sigma.sqrt(),
                "sigma taken for the variance",
            ),
        ]
        .map(|(kind, sigma, how)| {
            let text = format!("{how}: the samples fit sigma = {}", figure(sigma));
            self.gaussian(kind, text, Bell { sigma, ..*bell }, 0.0)
        });
        continuous.into_iter().chain(zeros).chain(widths).collect()
    }

    /// `bell`, with the width that gives the samples' mean square distance from its centre.
    fn fit_width(&self, bell: Bell) -> Bell {
        let scale = self.seen.sigma.max(0.25);
        let center = (bell.center - self.seen.center) / scale;
        let score = |z: f64| (z - center).powi(2);
        let with = |doublings: f64| Bell {
            sigma: scale * doublings.exp2(),
            ..bell
        };
        let target = self.grid.mean(score);
        with(bisect(-3.0, 3.0, 24, |x| {
            self.grid
                .sum(&self.grid.chances(&self.discrete(with(x))), score)
                > target
        }))
    }

    /// `bell`, with the centre that gives the samples' mean.
    fn fit_center(&self, bell: Bell) -> Bell {
        let scale = self.seen.sigma.max(0.5);
        let with = |shift: f64| Bell {
            center: self.seen.center + shift * scale,
            ..bell
        };
        let target = self.grid.mean(first_moment);
        with(bisect(-1.0, 1.0, 24, |x| {
            self.grid
                .sum(&self.grid.chances(&self.discrete(with(x))), first_moment)
                > target
        }))
    }

    fn other_gaussians(&self) -> [Suspect; 3] {
        let ideal = self.tally.ideal.bell;
        let (wider, moved) = (self.fit_width(ideal), self.fit_center(ideal));
        let both = (0..3).fold(self.seen, |bell, _| self.fit_center(self.fit_width(bell)));
        let width = |bell: Bell| {
            let ratio = figure(bell.sigma / ideal.sigma);
            format!("sigma = {} ({ratio} times the law's)", figure(bell.sigma))
        };
        let center = |bell: Bell| {
            format!(
                "center = {}",
                position(self.tally.anchor, bell.center, bell.sigma)
            )
        };
        [
            (CauseKind::Width, "width", width(wider), wider, 1.0),
            (CauseKind::Center, "centre", center(moved), moved, 1.0),
            (
                CauseKind::WidthAndCenter,
                "width and centre",
                format!("{}, {}", width(both), center(both)),
                both,
                2.0,
            ),
        ]
        .map(|(kind, what, fit, bell, fitted)| {
            let text = format!("another {what}: the samples fit {fit}");
            self.gaussian(kind, text, bell, fitted * FITTED)
        })
    }

    fn cuts(&self) -> Vec<Suspect> {
        let (ideal, (low, high)) = (&self.tally.ideal, self.tally.range());
        if self.battery(ideal).missing_tails(low, high).p >= LEVEL {
            return Vec::new();
        }
        let [least, most] = [self.tally.least, self.tally.most].map(|offset| {
            let z = (offset as f64 - ideal.bell.center) / ideal.bell.sigma;
            format!("{} ({z:+.2} sigma)", self.tally.value(offset))
        });
        // A cut lies beyond the last sample by about the gap between samples there.
        let gap = |edge: f64| {
            let z = (edge - ideal.bell.center) / ideal.bell.sigma;
            (ideal.bell.sigma / (self.grid.total * density(z)).max(1.0)).floor()
        };
        let cut = |(clamped, how)| {
            let (low, high) = if clamped {
                (low, high)
            } else {
                (low - gap(low), high + gap(high))
            };
            let shape = Shape::Cut {
                law: Box::new(ideal.shape.clone()),
                low,
                high,
                clamped,
            };
            let text = format!("a cut tail: the samples {how} {least} and {most}");
            self.suspect(CauseKind::CutTail, text, shape, FITTED)
        };
        [(false, "stop at"), (true, "are clamped to")]
            .map(cut)
            .into()
    }

    fn binomial(&self) -> Option<Suspect> {
        let ideal = self.tally.ideal.bell;
        // The mean is whole for an even number of tosses, and half way for an odd one.
        let twice_mean = (2.0 * ideal.center).round();
        let odd = twice_mean.rem_euclid(2.0);
        let tosses = 2.0 * (2.0 * self.seen.sigma.powi(2) - odd / 2.0).round() + odd;
        // With more tosses no feasible count could tell it from a Gaussian.
        (1.0..=512.0).contains(&tosses).then(|| {
            let variance = tosses / 4.0;
            let eta = if odd == 0.0 {
                format!("eta = {}, ", tosses / 2.0)
            } else {
                String::new()
            };
            let text =
                format!("a centred binomial of {tosses} coin tosses ({eta}variance {variance})");
            let shape = Shape::binomial((twice_mean - tosses) / 2.0, tosses as u32);
            let stands_in = (variance - ideal.sigma.powi(2)).abs() <= 0.5;
            let penalty = if stands_in {
                FITTED / 2.0
            } else {
                FITTED * 2.0
            };
            self.suspect(CauseKind::Binomial, text, shape, penalty)
        })
    }

    fn empty_low_bits(&self, shape_failed: bool) -> Option<Cause> {
        let tally = self.tally;
        let fixed = tally.varying.trailing_zeros();
        let significant = u128::BITS - tally.significands.leading_zeros();
        let largest = [tally.least, tally.most].map(|x| tally.value(x).unsigned_abs());
        let float = [(24, "single"), (53, "double")]
            .into_iter()
            .find(|&(bits, _)| significant == bits && largest.iter().any(|size| size >> bits > 0));
        let step = f64::from(fixed).exp2();
        let phase = (tally.last & ((1u128 << fixed) - 1) as i128) as f64;
        let coarse = Bell {
            sigma: self.seen.sigma / step,
            center: (self.seen.center - phase) / step,
        };
        let shape = Shape::Spaced {
            law: Box::new(Shape::discrete(coarse)),
            step,
            phase,
        };
        let spaced = Model {
            shape,
            bell: self.seen,
            domain: tally.ideal.domain,
        };
        let text = match (float, fixed) {
            _ if shape_failed && (fixed == 0 || !self.fits(&spaced)) => return None,
            (Some((bits, name)), _) => format!(
                "no sample has more than {bits} significant bits, as from a {name}-precision float"
            ),
            (None, 0) => return None,
            (None, 1) => "the lowest bit is the same in every sample".to_owned(),
            (None, _) => format!("the lowest {fixed} bits are the same in every sample"),
        };
        Some(Cause::new(
            CauseKind::EmptyLowBits,
            format!("empty low bits: {text}"),
        ))
    }
}
