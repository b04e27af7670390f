//! `isogauss bench`.

mod table;
mod timer;

use isogauss::{Backend, DiscreteGaussian, Generator, Keystream, Method};

use crate::args::names::{self, Generators};
use crate::args::{LawArgs, MethodArgs};
use crate::error::{Error, Result, note};
use crate::files::print;
use table::Case;
use timer::Timer;

/// The laws measured when none is given: σ, the precision, and whether to try every method.
const STANDARD: [(&str, u32, bool); 5] = [
    ("3.2", 128, true),
    ("3.2", 64, false),
    ("215", 128, true),
    ("19600", 128, false),
    ("2^40", 128, false),
];

/// The cases take turns, so that a busy moment spoils no case's every run.
const ROUNDS: usize = 6;

/// Measure each method on each back end, for one law or a standard set
#[derive(clap::Args)]
pub struct Args {
    /// The generator
    #[arg(long, value_name = "R", default_value = "aes256", value_parser = names::generators())]
    rng: Generators,
    /// Measure only this back end
    #[arg(long, value_name = "B", value_parser = names::backend())]
    backend: Option<Backend>,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    law: LawArgs,
    #[command(flatten)]
    method: MethodArgs,
}

#[derive(Default)]
struct Agenda {
    cases: Vec<Case>,
    skipped: Vec<String>,
    /// Why the first law could not be served.
    refusal: Option<Error>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut agenda = Agenda::default();
    let backends = agenda.backends(args.backend);
    for (law, every_method) in laws(&args.law) {
        agenda.add_law(args, &law, every_method, &backends)?;
    }
    let Agenda {
        mut cases,
        skipped,
        refusal,
    } = agenda;
    if let Some(refusal) = refusal.filter(|_| cases.is_empty()) {
        return Err(refusal);
    }

    let mut block = Timer::blocks(keystream(Generator::Aes256, Backend::best()));
    for _ in 0..ROUNDS {
        block.take_turn()?;
        cases
            .iter_mut()
            .try_for_each(|case| case.timer.take_turn())?;
    }
    if args.json {
        print(format_args!(
            "{:#}\n",
            table::json(&cases, block.nanoseconds())
        ))?;
        skipped
            .iter()
            .for_each(|what| note(format_args!("skipped {what}")));
        Ok(())
    } else {
        print(table::text(&cases, block.nanoseconds(), &skipped))
    }
}

/// Each law to measure, and whether to try every method on it.
fn laws(given: &LawArgs) -> Vec<(LawArgs, bool)> {
    if !given.widths().is_empty() {
        return vec![(given.clone(), true)];
    }
    STANDARD
        .into_iter()
        .filter(|&(_, precision, _)| given.precision.is_none() || precision == 128)
        .map(|(sigma, precision, every_method)| {
            let mut law = given.clone();
            law.sigma = Some(sigma.to_owned());
            law.precision.get_or_insert(precision);
            (law, every_method)
        })
        .collect()
}

fn keystream(generator: Generator, backend: Backend) -> Keystream {
    let keystream = Keystream::new(generator, &[0; 32], 0).with_backend(backend);
    keystream.expect("only available back ends are measured")
}

impl Agenda {
    /// The back ends to measure, fastest first.
    fn backends(&mut self, named: Option<Backend>) -> Vec<Backend> {
        if let Some(backend) = named {
            return vec![backend];
        }
        let (mut present, absent): (Vec<Backend>, Vec<_>) = Backend::ALL
            .iter()
            .partition(|backend| backend.is_available());
        let why = |backend| format!("the back end {backend}: this processor lacks it");
        self.skipped.extend(absent.iter().map(why));
        present.reverse();
        present
    }

    /// Adds the named method, or else the choice of `auto` and then perhaps all the others.
    fn add_law(
        &mut self,
        args: &Args,
        law: &LawArgs,
        every_method: bool,
        backends: &[Backend],
    ) -> Result<()> {
        let builder = law.builder()?;
        let name = builder.law()?.to_string();
        let mut methods = vec![args.method.method.flatten()];
        if every_method && args.method.method.is_none() {
            methods.extend(Method::ALL.iter().copied().map(Some));
        }
        let mut chosen = None;
        for method in methods {
            if method.is_some() && method == chosen {
                continue;
            }
            let mut options = args.method.clone();
            options.method = Some(method);
            let built = backends
                .iter()
                .map(|&backend| options.build(builder.clone().backend(backend)));
            match built.collect::<Result<Vec<_>>>() {
                Ok(gaussians) => {
                    if method.is_none() {
                        chosen = gaussians.first().map(DiscreteGaussian::method);
                    }
                    for gaussian in gaussians {
                        self.add_cases(&gaussian, method.is_none(), &args.rng);
                    }
                }
                Err(error) => {
                    let message = error.message.as_deref().unwrap_or_default();
                    let cause = message.split("; use ").next().unwrap_or_default();
                    self.skipped.push(format!("for {name}: {cause}"));
                    self.refusal.get_or_insert(error);
                }
            }
        }
        Ok(())
    }

    fn add_cases(&mut self, gaussian: &DiscreteGaussian, auto: bool, generators: &[Generator]) {
        self.cases.extend(generators.iter().map(|&generator| Case {
            timer: Timer::samples(gaussian, keystream(generator, gaussian.backend())),
            gaussian: gaussian.clone(),
            generator,
            auto,
        }));
    }
}
