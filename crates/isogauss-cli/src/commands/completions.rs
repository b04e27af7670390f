//! `isogauss completions`.

use clap_complete::Shell;

use crate::error::Result;
use crate::files::print;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Try: source <(isogauss completions bash)")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args, mut cli: clap::Command) -> Result<()> {
    // The generator panics if a write fails, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "isogauss", &mut script);
    print(String::from_utf8_lossy(&script))
}
