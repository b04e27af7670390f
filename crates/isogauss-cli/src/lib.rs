//! The `isogauss` command as a function, for the binary and for other packages that ship it.
//!
//! ```
//! assert_eq!(isogauss_cli::run(["isogauss", "certify", "--sigma", "3.2"]), 0);
//! assert_eq!(isogauss_cli::run(["isogauss", "certify"]), 2);
//! ```

mod args;
mod commands;
mod error;
mod files;
mod progress;

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use error::{Error, Result};

/// Constant-time, certified discrete Gaussian sampling for lattice cryptography
#[derive(Parser)]
#[command(name = "isogauss", bin_name = "isogauss", version)]
#[command(after_help = "Try: isogauss sample --sigma 3.2 -n 10")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command line `args`, whose first item is the program's name, and gives its exit status:
/// 0 for success, 1 for a failed check, and 2 for anything else.
///
/// It acts as the process's main program. It writes to the standard streams, and once it has written
/// a file it keeps handlers for the signals that end a process, to remove unfinished files first.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    error::report(parse_and_run(args))
}

fn parse_and_run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> Result<()> {
    match Cli::try_parse_from(args) {
        Ok(cli) => cli.command.run(Cli::command),
        Err(help) if !help.use_stderr() => files::print(help.render()),
        Err(help) if help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let help = help.render().to_string();
            Err(Error::new(format!("give a command\n\n{}", help.trim_end())))
        }
        Err(error) => Err(error.into()),
    }
}
