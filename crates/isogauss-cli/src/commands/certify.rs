//! `isogauss certify`.

use isogauss::PerCallCertificate;
use isogauss::internal::{draws_json, draws_text, line, power};
use serde_json::Value;

use crate::args::{LawArgs, MethodOrRange, TableArgs, VectorArgs, count};
use crate::error::{Error, Result};
use crate::files::print;
use crate::progress::busy;

/// Print the proven bounds on a sampler's distance from the ideal law
#[derive(clap::Args)]
pub struct Args {
    /// Also bound the Renyi divergence of this order
    #[arg(long, value_name = "ORDER", allow_hyphen_values = true)]
    #[arg(value_parser = count::within::<u32>(2, 1 << 20))]
    renyi: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the sampler's exact law, as lines of `x numerator/denominator`
    #[arg(long, conflicts_with_all = ["json", "renyi"])]
    pmf: bool,
    #[command(flatten)]
    law: LawArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    method: MethodOrRange,
    #[command(flatten)]
    vectors: VectorArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(law) = args.vectors.build(&args.law, None)? {
        let certificate = law.certificate();
        let mut report = Report {
            object: certificate.json(),
            lines: vec![certificate.to_string()],
        };
        if let Some(draws) = args.law.goal.draws {
            let bound = certificate.log2_statistical_distance_after(draws);
            report.add_draws(
                draws,
                "vectors",
                bound,
                "give fewer draws, or reduce the largest term above",
            );
        }
        return report.print(args.json);
    }
    if let Some(gaussian) = args.method.per_call(args.law.precision)? {
        return per_call(args, gaussian.certificate());
    }
    // With no goal to count them, the draws only add a line.
    let mut law = args.law.clone();
    let draws = match law.goal.counts_draws() {
        true => None,
        false => law.goal.draws.take(),
    };
    let gaussian = args.method.fixed.build(args.table.builder(&law)?.0)?;
    let certificate = gaussian.certificate();
    if args.pmf {
        let pmf = busy("computing the exact law", || certificate.pmf())
            .map_err(|error| no_exact_law("--pmf", &error))?;
        if draws.is_some() {
            crate::error::note("--pmf gives the law of one sample, whatever --draws is");
        }
        return print(pmf);
    }
    let mut report = Report {
        object: certificate.json(),
        lines: vec![certificate.to_string()],
    };
    if let Some(draws) = draws {
        let enough = 128 + (u128::BITS - (draws - 1).leading_zeros());
        let advice = format!("--precision {enough}, or --security 128, gives 2^-128");
        let bound = certificate.log2_statistical_distance_after(draws);
        report.add_draws(draws, "samples", bound, &advice);
    }
    if let Some(order) = args.renyi {
        let bound = busy("summing the exact law", || {
            certificate.log2_renyi_excess(order)
        });
        report.add_renyi(
            order,
            bound.map_err(|error| no_exact_law("--renyi", &error))?,
        );
    }
    report.print(args.json)
}

fn per_call(args: &Args, certificate: &PerCallCertificate) -> Result<()> {
    let mut report = Report {
        object: serde_json::from_str(&certificate.to_json()).expect("the library writes JSON"),
        lines: vec![certificate.to_string()],
    };
    if let Some(draws) = args.law.goal.draws {
        let half = (u128::BITS - (draws - 1).leading_zeros()) + 1;
        let advice = format!("--precision {half} gives 2^-1, and each further bit halves that");
        let bound = certificate.log2_statistical_distance_after(draws);
        report.add_draws(draws, "samples", bound, &advice);
    }
    if let Some(order) = args.renyi {
        report.add_renyi(order, certificate.log2_renyi_excess(order)?);
    }
    if let Some((order, draws)) = args.renyi.zip(args.law.goal.draws) {
        let bound = certificate.log2_renyi_excess_after(order, draws)?;
        let overflow = certificate.log2_overflow_after(draws);
        report.object["log2_renyi_excess_after_draws"] = bound.into();
        report.object["log2_overflow_after_draws"] = overflow.into();
        let text = match bound == f64::INFINITY {
            true => "no useful bound for all draws".to_owned(),
            false => format!(
                "at most 1 + {} for all draws, except with probability {}",
                power(bound),
                power(overflow)
            ),
        };
        report.lines.push(line("", text));
    }
    report.print(args.json)
}

/// The certificate in both of its forms.
struct Report {
    object: Value,
    lines: Vec<String>,
}

impl Report {
    /// `advice` says what to do if the bound is empty.
    fn add_draws(&mut self, draws: u128, noun: &str, bound: f64, advice: &str) {
        self.object["draws"] = draws_json(draws);
        self.object["log2_statistical_distance_after_draws"] = bound.into();
        let draws = draws_text(draws);
        let text = match power(bound) {
            _ if bound > -0.01 => format!("the bound is empty for {draws} {noun}; {advice}"),
            bound => format!("at most {bound} from the ideal law, for {draws} {noun}"),
        };
        self.lines.push(line("All draws", text));
    }

    fn add_renyi(&mut self, order: u32, bound: f64) {
        self.object["renyi_order"] = order.into();
        self.object["log2_renyi_excess"] = bound.into();
        let text = format!(
            "divergence of order {order} at most 1 + {}, for one sample",
            power(bound)
        );
        self.lines.push(line("Renyi", text));
    }

    fn print(&self, json: bool) -> Result<()> {
        if json {
            print(format_args!("{:#}\n", self.object))
        } else {
            print(format_args!("{}\n", self.lines.join("\n")))
        }
    }
}

fn no_exact_law(flag: &str, error: &isogauss::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(';').next().unwrap_or_default();
    Error::new(format!(
        "{cause}; leave out {flag}, and use --json for the bounds and the plan"
    ))
}
