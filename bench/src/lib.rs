//! What the benchmark's sections share: timing, workers in other languages, tables and charts.

mod chart;
mod flat;
mod ours;
mod page;
mod race;
mod scatter;
#[cfg(any(feature = "blzzrd", feature = "falcon"))]
mod seeds;
mod table;
mod targets;
mod worker;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use anyhow::Result;
pub use chart::{Bar, chart};
pub use flat::flat_circuit;
pub use ours::{BULK, WIDTHS, sigma};
pub use page::{machine, publish};
pub use race::{Id, KEY, Race, Times, keystream};
pub use scatter::{Across, Panel, Series, scatter};
#[cfg(any(feature = "blzzrd", feature = "falcon"))]
pub use seeds::Seeds;
pub use table::{Table, figure};
pub use targets::Targets;
pub use worker::{Case, Worker};

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Runs a preparatory command, whose output goes to standard error.
pub fn prepare(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let status = command.stdout(std::io::stderr()).status();
    let status = status.map_err(|error| anyhow::anyhow!("cannot run {name}: {error}"))?;
    anyhow::ensure!(status.success(), "{name} failed");
    Ok(())
}
