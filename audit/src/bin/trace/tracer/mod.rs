//! Chooses the cases, and judges each.

mod arch;
mod compare;
mod controls;
mod record;
mod symbols;

use std::fmt;

use isogauss::Backend;
use isogauss_audit::{Case, Expect, Needs, SECRET_BYTES, cases, first_secret, seeded_bytes};

use compare::{Outcome, Tracer};

const USAGE: &str = "usage: trace BACKEND [--quick] [--share I/N] [PART-OF-NAME]";

struct Options {
    backend: Backend,
    quick: bool,
    share: (usize, usize),
    filter: Option<String>,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let mut options = Self {
            backend: Backend::from_name(&arguments.next()?)?,
            quick: false,
            share: (1, 1),
            filter: None,
        };
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--quick" => options.quick = true,
                "--share" => {
                    let share = arguments.next()?;
                    let (i, n) = share.split_once('/')?;
                    options.share = (i.parse().ok()?, n.parse().ok()?);
                }
                _ if argument.starts_with('-') || options.filter.is_some() => return None,
                _ => options.filter = Some(argument),
            }
        }
        let (i, n) = options.share;
        (1..=n).contains(&i).then_some(options)
    }

    fn cases(&self) -> Vec<Case> {
        let mut cases = cases::all();
        let filter = self.filter.as_deref().unwrap_or_default();
        cases.retain(|case| case.name.contains(filter) && (case.quick || !self.quick));
        // Neighbours whose names differ only at the end share their set-up.
        let ((i, n), mut last, mut group) = (self.share, String::new(), 0);
        cases.retain(|case| {
            let stem = case.name.rsplit_once('/').map_or("", |parts| parts.0);
            group += usize::from(std::mem::replace(&mut last, stem.into()) != stem);
            group % n == i - 1
        });
        cases
    }

    /// The second differs from the first in every bit.
    fn secrets(&self) -> Vec<Vec<u8>> {
        let first = first_secret();
        let opposite = first.iter().map(|byte| !byte).collect();
        let mut secrets = vec![first, opposite];
        secrets.extend([0, 0xFF].map(|byte| vec![byte; SECRET_BYTES]));
        let more = if self.quick { 0 } else { 2 };
        secrets.extend((1..=more).map(|seed| seeded_bytes(seed, SECRET_BYTES)));
        secrets
    }
}

/// Why equal traces prove nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gap {
    Secret,
    Vectors,
    VectorAes,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Secret => "no two runs that were compared computed anything different",
            Self::Vectors => "none of the back end's vector instructions ran",
            Self::VectorAes => "none of the back end's AES instructions ran",
        })
    }
}

fn gap(outcome: &Outcome, needs: Needs, backend: Backend) -> Option<Gap> {
    let vectors = backend != Backend::Portable && needs != Needs::Nothing;
    if !outcome.secret_matters {
        Some(Gap::Secret)
    } else if vectors && needs == Needs::VectorAes {
        (arch::has_vector_aes(backend) && outcome.vector_aes_steps == 0).then_some(Gap::VectorAes)
    } else {
        (vectors && outcome.vector_steps == 0).then_some(Gap::Vectors)
    }
}

fn places(outcome: &Outcome) -> String {
    let leaks = outcome.leaks.iter().take(8);
    let line = |&(site, kind)| format!("\n    {kind}: {}", symbols::describe(site));
    leaks.map(line).collect()
}

fn judge(case: &Case, outcome: &Outcome, backend: Backend) -> Result<(), String> {
    let excepted = case.expect == Expect::FalconDivision;
    match (case.expect, outcome.leaks.len()) {
        (Expect::Leak, 0) => Err("its leak was not found".into()),
        (Expect::Leak, _) => Ok(()),
        (_, count @ 1..) => Err(format!(
            "the traces differ in {count} places{}",
            places(outcome)
        )),
        _ if excepted == outcome.excepted.is_empty() => {
            Err("Falcon's exception must be used by its own cases, and no others".into())
        }
        _ => gap(outcome, case.needs, backend).map_or(Ok(()), |gap| Err(gap.to_string())),
    }
}

pub fn run() -> Result<(), String> {
    let options = Options::parse(std::env::args().skip(1)).ok_or(USAGE)?;
    let backend = options.backend;
    if !backend.is_available() {
        return Err(format!(
            "this processor lacks {backend}; for avx512, put scripts/emulate-avx512 first"
        ));
    }
    let cases = options.cases();
    if cases.is_empty() {
        return Err("no case is chosen".into());
    }
    let mut tracer = Tracer::new(backend, options.secrets());
    if options.filter.is_none() {
        println!("{backend}: {}", controls::run(&mut tracer)?);
    }

    let (mut clean, mut leaks, mut total) = (0, 0, Outcome::default());
    for case in &cases {
        let name = &case.name;
        let outcome = tracer.examine(&(case.prepare)(backend));
        let outcome = outcome.map_err(|why| format!("{name}: {why}"))?;
        match judge(case, &outcome, backend) {
            Err(fault) => println!("FAILED {backend} {name}: {fault}"),
            Ok(()) if case.expect == Expect::Leak => leaks += 1,
            Ok(()) => clean += 1,
        }
        if options.filter.is_some() {
            println!("{name}: {}{}", counts(&outcome), places(&outcome));
        }
        if case.expect != Expect::Leak {
            total.add_counts(&outcome);
        }
    }
    if clean + leaks < cases.len() {
        let failed = cases.len() - clean - leaks;
        return Err(format!("{failed} of {} cases failed", cases.len()));
    }
    let counts = counts(&total);
    println!("{backend}: {leaks} known leaks found; {clean} cases clean, with {counts}");
    Ok(())
}

fn counts(outcome: &Outcome) -> String {
    format!(
        "{} pairs of traces and {} steps for each secret ({} on vectors, {} of them AES)",
        outcome.pairs, outcome.steps, outcome.vector_steps, outcome.vector_aes_steps
    )
}
