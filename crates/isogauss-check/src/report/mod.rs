//! The outcome of a check.

mod text;

use std::fmt;

use isogauss::Law;
use isogauss::internal::with_defaults;

use crate::battery::{Battery, TESTS};
use crate::cells::Cell;
use crate::diagnosis::{Failures, diagnose, with_fitted_width};
use crate::finding::Finding;
use crate::grid::Grid;
use crate::shape::{Bell, Model};
use crate::tally::Tally;
use crate::{Cause, Sensitivity, plot};

/// A verdict needs this many samples,
const LEAST_SAMPLES: f64 = 200.0;
/// and this many expected away from the likeliest value.
const LEAST_VARIED: f64 = 50.0;

/// The answer of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// No test found a fault. [`Report::sensitivity`] says what that rules out.
    Pass,
    /// The samples do not follow the law, unless this is a false alarm.
    Fail,
    /// There are too few samples to tell, which is not a pass.
    TooFewSamples,
}

impl Verdict {
    /// `pass`, `fail` or `too-few-samples`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::TooFewSamples => "too-few-samples",
        }
    }
}

/// One of the statistical tests.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// Such as `fit`, `variance` or `low-bits`.
    pub name: &'static str,
    /// About the chance that a correct sampler does as badly, or more.
    pub p_value: f64,
    /// What is wrong, if the test failed.
    pub fault: Option<String>,
}

/// What the samples are held to.
#[derive(Clone, Debug)]
pub struct Settings {
    pub law: Law,
    pub modulus: Option<u128>,
    pub false_alarm_rate: f64,
}

/// What a [`Checker`](crate::Checker) found. `Display` gives it in words.
#[derive(Clone)]
pub struct Report {
    settings: Settings,
    count: u64,
    needed: u64,
    tests: Vec<Test>,
    causes: Vec<Cause>,
    /// The least and the greatest sample.
    range: Option<[i128; 2]>,
    anchor: i128,
    ideal: Model,
    cells: Vec<Cell>,
}

fn grid(ideal: &Model, cells: &[Cell]) -> Grid {
    let frame = Bell {
        sigma: ideal.scale(),
        ..ideal.bell
    };
    Grid::around(frame, cells, ideal.domain)
}

/// A wrong width alone upsets the test of symmetry, so that is then made at the samples' own width.
/// The verdict is a failure either way, and so the false-alarm rate is untouched.
fn retest_symmetry(findings: &mut [(&str, Finding)], level: f64, tally: &Tally, cells: &[Cell]) {
    let failure = |test| {
        let mut findings = findings.iter();
        findings.position(|(name, finding)| *name == test && finding.p < level)
    };
    if let (Some(_), Some(symmetry)) = (failure("variance"), failure("symmetry")) {
        let fitted = with_fitted_width(tally, cells);
        let again = Battery::new(tally, &grid(&fitted, cells), &fitted).symmetry();
        if again.p >= level {
            findings[symmetry].1 = again;
        }
    }
}

impl Report {
    pub(crate) fn new(settings: &Settings, tally: &Tally) -> Self {
        let (ideal, cells) = (&tally.ideal, tally.cells());
        let grid = grid(ideal, &cells);
        let battery = Battery::new(tally, &grid, ideal);
        let centred = Tally::ideal(&settings.law, settings.modulus, settings.law.origin());
        let varied = centred.mass(f64::NEG_INFINITY, 0.0) + centred.mass(1.0, f64::INFINITY);
        let needed = (LEAST_VARIED / varied).max(LEAST_SAMPLES).ceil() as u64;
        let level = settings.false_alarm_rate / TESTS;
        let findings = match tally.count {
            0 => Vec::new(),
            count if count < needed => battery.exact(),
            _ => {
                let mut findings = battery.all();
                retest_symmetry(&mut findings, level, tally, &cells);
                findings.push(("low-bits", tally.bytes.test(ideal, settings.modulus)));
                findings.push(("serial", tally.serial.test()));
                findings
            }
        };
        let mut failed = Failures {
            shape: false,
            low_bits: false,
            serial: None,
        };
        let mut tests = Vec::new();
        for (name, finding) in findings {
            let fault = (finding.p < level).then_some(finding.fault);
            match name {
                "low-bits" => failed.low_bits = fault.is_some(),
                "serial" => failed.serial.clone_from(&fault),
                _ => failed.shape |= fault.is_some(),
            }
            tests.push(Test {
                name,
                p_value: finding.p,
                fault,
            });
        }
        // With a handful of samples, many a wrong explanation would fit.
        let explain =
            tally.count as f64 >= LEAST_SAMPLES && tests.iter().any(|test| test.fault.is_some());
        Self {
            settings: settings.clone(),
            count: tally.count,
            needed,
            tests,
            causes: if explain {
                diagnose(tally, &cells, &failed)
            } else {
                Vec::new()
            },
            range: (tally.count > 0).then(|| [tally.least, tally.most].map(|x| tally.value(x))),
            anchor: tally.anchor,
            ideal: ideal.clone(),
            cells,
        }
    }

    /// Whether the samples follow the law.
    pub fn verdict(&self) -> Verdict {
        if self.tests.iter().any(|test| test.fault.is_some()) {
            Verdict::Fail
        } else if self.count < self.needed {
            Verdict::TooFewSamples
        } else {
            Verdict::Pass
        }
    }

    /// The number of samples.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The fewest samples that can pass: 200, or more if the law has nearly all its mass on one
    /// value. It is `u64::MAX` if no count would do.
    pub fn samples_needed(&self) -> u64 {
        self.needed
    }

    /// The tests that were run. Later releases may add more.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The known faults that explain a failure, likeliest first. It is empty if none does.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// For a pass, how small an error this many samples could have shown.
    pub fn sensitivity(&self) -> Option<Sensitivity> {
        with_defaults(|| {
            (self.verdict() == Verdict::Pass).then(|| {
                let level = self.settings.false_alarm_rate / TESTS;
                Sensitivity::new(&grid(&self.ideal, &self.cells), &self.ideal, level)
            })
        })
    }

    /// The counts beside the ideal ones, as lines of ASCII for a terminal.
    pub fn histogram(&self) -> String {
        with_defaults(|| plot::terminal(&self.chart(plot::ROWS)))
    }

    /// An SVG picture of the counts against the ideal ones, with their residuals.
    pub fn to_svg(&self) -> String {
        with_defaults(|| {
            let title = format!(
                "{}: {} samples against {}",
                self.headline(),
                self.count,
                self.law()
            );
            plot::svg(&self.chart(plot::COLUMNS), &title, &self.remark())
        })
    }

    fn chart(&self, bins: u32) -> plot::Chart {
        plot::Chart::new(&self.cells, &self.ideal, self.anchor, bins)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report")
            .field("verdict", &self.verdict())
            .field("count", &self.count)
            .field("causes", &self.causes)
            .finish_non_exhaustive()
    }
}
