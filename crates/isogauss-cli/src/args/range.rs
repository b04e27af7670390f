//! The arguments that name a range of widths, for centres and widths given per call.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Command};
use isogauss::internal::Exact;
use isogauss::{Method, PerCallGaussian, PerCallMethod};

use super::method::MethodArgs;
use crate::error::{Error, Result};

/// The other arguments that mean something for a range.
const COMPATIBLE: [&str; 5] = ["method", "precision", "draws", "renyi", "json"];

#[derive(clap::Args)]
#[command(next_help_heading = "A centre and width on each call (in place of a law)")]
struct Range {
    /// The least width. The methods are rejection, shift and auto, and the default precision is 40
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    #[arg(value_parser = width, requires = "sigma_max")]
    sigma_min: Option<f64>,
    /// The greatest width
    #[arg(long, value_name = "B", allow_hyphen_values = true)]
    #[arg(value_parser = width, requires = "sigma_min")]
    sigma_max: Option<f64>,
}

/// A decimal gives the double that a program would get from it.
fn width(text: &str) -> std::result::Result<f64, &'static str> {
    let exact = Exact::parse(text)?;
    Ok(text.parse().unwrap_or_else(|_| exact.to_real().to_f64()))
}

/// A method for a fixed law, or a range and its method. They share `--method`. It must be a command's
/// last field, so that it can refuse the others beside a range.
pub struct MethodOrRange {
    /// The method, if there is no range.
    pub fixed: MethodArgs,
    range: Range,
    name: Option<String>,
}

impl MethodOrRange {
    /// The tables for the range, if one is given.
    pub fn per_call(&self, precision: Option<u32>) -> Result<Option<PerCallGaussian>> {
        let method = self.name.as_deref().map(str::parse::<PerCallMethod>);
        let Some((least, most)) = self.range.sigma_min.zip(self.range.sigma_max) else {
            return match method {
                Some(Ok(method)) if method != PerCallMethod::Auto => Err(Error::new(format!(
                    "the method {method} is for a range of widths; give --sigma-min and --sigma-max"
                ))),
                _ => Ok(None),
            };
        };
        let mut builder = PerCallGaussian::builder(least, most).method(method.transpose()?);
        if let Some(bits) = precision {
            builder = builder.precision(bits);
        }
        Ok(Some(builder.build()?))
    }
}

impl clap::FromArgMatches for MethodOrRange {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let name = matches.get_raw("method").and_then(Iterator::last);
        Ok(Self {
            fixed: MethodArgs::from_arg_matches(matches)?,
            range: Range::from_arg_matches(matches)?,
            name: name.map(|name| name.to_string_lossy().into_owned()),
        })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for MethodOrRange {
    fn augment_args(command: Command) -> Command {
        let command = MethodArgs::augment_args(command).mut_arg("method", |arg| {
            let named =
                (PerCallMethod::ALL.iter()).filter(|&&method| method != PerCallMethod::Auto);
            let mut names = arg.get_possible_values();
            names.extend(named.map(|method| PossibleValue::new(method.name()).hide(true)));
            arg.value_parser(
                PossibleValuesParser::new(names).map(|name| name.parse::<Method>().ok()),
            )
        });
        let ids = command.get_arguments().map(|arg| arg.get_id().clone());
        let others = Vec::from_iter(ids.filter(|id| !COMPATIBLE.contains(&id.as_str())));
        let command = Range::augment_args(command);
        ["sigma_min", "sigma_max"]
            .into_iter()
            .fold(command, |command, id| {
                command.mut_arg(id, |arg| arg.conflicts_with_all(&others))
            })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
