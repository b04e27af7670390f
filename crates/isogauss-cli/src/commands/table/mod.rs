//! `isogauss table`.

mod source;

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isogauss::internal::{line, power};
use isogauss::{Method, Rounding, Table, TableForm};
use serde_json::json;

use crate::args::{GOAL_HEADING, LawArgs, count};
use crate::error::{Result, note};
use crate::files::print;
use source::{Dialect, source};

/// Print a law as a table of whole numbers, for a specification
#[derive(clap::Args)]
#[command(mut_args = hide_goal)]
pub struct Args {
    /// The weights add up to 2^N, for N from 1 to 256
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    #[arg(value_parser = count::within::<u32>(1, 256))]
    bits: u32,
    /// How to round each probability; the likeliest value takes the difference
    #[arg(long, value_name = "R", default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(Rounding::ALL.iter().map(|r| r.name()))
        .try_map(|name| name.parse::<Rounding>()))]
    rounding: Rounding,
    /// For each x: its weight, the sum of the weights up to it, or the sum of those above it
    #[arg(long, value_name = "F", default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(TableForm::ALL.iter().map(|f| f.name()))
        .try_map(|name| name.parse::<TableForm>()))]
    form: TableForm,
    /// Lines of `x value`, one JSON object, or an array in C or Rust
    #[arg(long, value_name = "F", default_value = "text")]
    format: Format,
    /// The order of the Renyi divergence that is reported
    #[arg(
        long,
        value_name = "ORDER",
        default_value = "513",
        allow_hyphen_values = true
    )]
    #[arg(value_parser = count::within::<u32>(2, 1 << 20))]
    renyi: u32,
    #[command(flatten)]
    law: LawArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    C,
    Rust,
}

/// A table meets no goal. The flags stay, so that `run` can say why.
fn hide_goal(arg: clap::Arg) -> clap::Arg {
    let hidden = arg.get_help_heading() == Some(GOAL_HEADING);
    arg.hide(hidden)
}

pub fn run(args: &Args) -> Result<()> {
    if args.law.goal.counts_draws() {
        return Err(crate::error::Error::new(
            "--bits sets a table's accuracy, so it cannot meet a goal; give a width and no goal",
        ));
    }
    let (builder, bits, order) = (args.law.builder()?, args.bits, args.renyi);
    let law = builder.law()?;
    let table = Table::round(&law, bits, args.rounding)?;
    // Every method has the same figures, and this one takes no time to plan.
    let gaussian = builder.table(&table).method(Method::Cdt).build()?;
    let distance = gaussian.certificate().log2_statistical_distance();
    let renyi = gaussian.certificate().log2_renyi_excess(order)?;
    let (low, high) = gaussian.certificate().support().into_inner();
    let rounded = match args.rounding {
        Rounding::Down => "down",
        _ => "to nearest",
    };
    let report = [
        line("Law", &law),
        line(
            "Table",
            format_args!("{low} to {high}, rounded {rounded} to {bits} bits"),
        ),
        line(
            "Distance",
            format_args!("at most {} from the law, for one sample", power(distance)),
        ),
        line(
            "Renyi",
            format_args!("divergence of order {order} at most 1 + {}", power(renyi)),
        ),
    ];
    let entries = table.entries(args.form).into_iter();
    print(match args.format {
        Format::Text => entries.map(|(x, value)| format!("{x} {value}\n")).collect(),
        Format::Json => {
            let (xs, values): (Vec<_>, Vec<_>) = entries.map(|(x, v)| (x.to_string(), v)).unzip();
            let object = json!({
                "sigma": law.sigma(),
                "center": law.center(),
                "bits": bits,
                "rounding": args.rounding.name(),
                "form": args.form.name(),
                "log2_statistical_distance": distance,
                "renyi_order": order,
                "log2_renyi_excess": renyi,
                "x": xs,
                "values": values,
            });
            format!("{object:#}\n")
        }
        Format::C => source(Dialect::C, &table, args.form, law.step(), &report),
        Format::Rust => source(Dialect::Rust, &table, args.form, law.step(), &report),
    })?;
    // There is nowhere to report a failure of standard error itself.
    let _ = writeln!(io::stderr(), "{}", report.join("\n"));
    if args.law.precision.is_some() {
        note("--precision has no effect on a table, whose distance follows from --bits");
    }
    Ok(())
}
