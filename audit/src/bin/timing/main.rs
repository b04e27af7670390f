//! Times the release build on two classes of secrets, and tests whether the times differ. The
//! method is that of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?".
//!
//! ```text
//! timing [--seconds N] [--backend NAME] [PART-OF-NAME]
//! ```
//!
//! Each test runs for N seconds, by default 5, on each back end of this processor. A known leak
//! stops as soon as it is found, and may take ten times as long.

mod experiments;
mod welch;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use isogauss::{Backend, Generator, Keystream};

use experiments::Experiment;
use welch::Measurement;

const USAGE: &str = "usage: timing [--seconds N] [--backend NAME] [PART-OF-NAME]";
/// Equal laws reach this with a chance below 10^−6 in each of an experiment's tests.
const THRESHOLD: f64 = 5.0;
/// The first measurements find the caches cold.
const WARM_UP: usize = 100;

struct Options {
    time: Duration,
    backends: Vec<Backend>,
    filter: String,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let available = Backend::ALL.iter().filter(|backend| backend.is_available());
        let mut options = Self {
            time: Duration::from_secs(5),
            backends: available.copied().collect(),
            filter: String::new(),
        };
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--seconds" => {
                    options.time =
                        Duration::from_secs(arguments.next()?.parse::<u16>().ok()?.into())
                }
                "--backend" => options.backends = vec![Backend::from_name(&arguments.next()?)?],
                _ if argument.starts_with('-') || !options.filter.is_empty() => return None,
                _ => options.filter = argument,
            }
        }
        Some(options)
    }
}

fn measure(experiment: &Experiment, backend: Backend, time: Duration) -> Vec<Measurement> {
    let mut trial = (experiment.prepare)(backend);
    let mut random = Keystream::new(Generator::Aes256, &[0x7e; 32], 0);
    (0..WARM_UP).for_each(|_| _ = trial(&mut random));
    let end = Instant::now() + time * if experiment.leaks { 10 } else { 1 };
    let mut all: Vec<Measurement> = Vec::new();
    while Instant::now() < end || all.len() < 4 * welch::LEAST {
        all.extend((0..256).map(|_| trial(&mut random)));
        let plain = |t| t > 2.0 * THRESHOLD;
        if experiment.leaks && all.len().is_power_of_two() && welch::worst(&all).is_some_and(plain)
        {
            break;
        }
    }
    all
}

fn run() -> Result<(), String> {
    let options = Options::parse(std::env::args().skip(1)).ok_or(USAGE)?;
    if let Some(backend) = options.backends.iter().find(|b| !b.is_available()) {
        return Err(format!("this processor lacks {backend}"));
    }
    let mut experiments = experiments::all();
    experiments.retain(|experiment| experiment.name.contains(&options.filter));
    if experiments.is_empty() {
        return Err(format!("no test has '{}' in its name", options.filter));
    }
    let mut failed = 0;
    for &backend in &options.backends {
        for experiment in &experiments {
            let all = measure(experiment, backend, options.time);
            let (count, t, (gap, median)) = (all.len(), welch::worst(&all), welch::gap(&all));
            let verdict = match (t.map(|t| t > THRESHOLD), experiment.leaks) {
                (Some(false), false) => Ok("no difference"),
                (Some(true), true) => Ok("known leak found"),
                (Some(true), false) => Err("FAILED: the times differ"),
                (Some(false), true) => Err("FAILED: its leak was not found"),
                (None, _) => Err("FAILED: a class has too few measurements"),
            };
            failed += usize::from(verdict.is_err());
            let (name, t, Ok(verdict) | Err(verdict)) =
                (&experiment.name, t.unwrap_or(0.0), verdict);
            println!(
                "{backend:8} {name:28} {count:9} times  |t| = {t:6.1}  \
                 gap {gap:8.2} in {median:6} ns  {verdict}"
            );
        }
    }
    match failed {
        0 => Ok(()),
        _ => Err(format!("{failed} tests failed")),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            println!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
