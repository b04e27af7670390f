//! `isogauss check` on large files, and on a rounded Gaussian.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use isogauss::{Generator, Keystream};
use isogauss_bench::{Race, Result, Table, Targets, figure, prepare, publish, repository, sigma};
use wait4::Wait4;

/// σ, the format and the count.
const FILES: [(&str, &str, u64); 4] = [
    ("3.2", "i32", 10_000_000),
    ("3.2", "i32", 100_000_000),
    ("2^40", "i64", 100_000_000),
    ("3.2", "text", 10_000_000),
];

fn isogauss(arguments: &str, file: &Path) -> Command {
    let mut command = Command::new(repository("target/release/isogauss"));
    command.args(arguments.split(' ')).arg(file);
    command
}

/// The seconds of one whole process. `peak` keeps the most memory seen, in bytes.
fn check(options: &str, file: &Path, peak: &Cell<u64>) -> Result<f64> {
    let mut command = isogauss(&format!("check {options}"), file);
    let start = Instant::now();
    let used = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?
        .wait4()?;
    anyhow::ensure!(used.status.success(), "`isogauss check {options}` failed");
    peak.set(peak.get().max(used.rusage.maxrss));
    Ok(start.elapsed().as_secs_f64())
}

/// Whether 10^7 draws of a rounded continuous Gaussian are named as such.
fn names_rounding(file: &Path) -> Result<bool> {
    // Steps of 2^-20 stand in for the real numbers.
    let mut fine = vec![0i32; 10_000_000];
    let keystream = Keystream::new(Generator::Aes256, &[1; 32], 0);
    sigma("3.2*2^20")
        .build()?
        .sampler(keystream)
        .fill(&mut fine)?;
    let rounded = fine
        .iter()
        .flat_map(|x| ((x + (1 << 19)) >> 20).to_le_bytes());
    fs::write(file, rounded.collect::<Vec<_>>())?;
    let report = isogauss("check --sigma 3.2 --format i32", file)
        .output()?
        .stdout;
    Ok(String::from_utf8(report)?.contains("Likely cause    a continuous Gaussian, rounded"))
}

fn main() -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args("build --release -p isogauss-cli --target-dir target".split(' '));
    prepare(cargo.current_dir(repository("")))?;

    let folder = tempfile::tempdir_in(repository("bench/target"))?;
    let peak = &Cell::new(0);
    let mut race = Race::default();
    let mut ids = Vec::new();
    for (width, format, count) in FILES {
        let options = format!("--sigma {width} --format {format}");
        let file = folder.path().join(ids.len().to_string());
        prepare(&mut isogauss(
            &format!("sample {options} --seed 1 -n {count} -o"),
            &file,
        ))?;
        ids.push(race.add_timed(move || check(&options, &file, peak)));
    }
    let times = race.run(10.0)?;

    let mut table = Table::new("File", ["Samples", "Seconds", "ns a sample"]);
    for ((width, format, count), &id) in FILES.iter().zip(&ids) {
        let cells = [*count as f64, times[id], 1e9 * times[id] / *count as f64];
        table.row(&format!("σ = {width}, `{format}`"), cells.map(figure));
    }
    let megabytes = peak.get() as f64 / 1e6;
    let body = format!("{table}\nNo run used more than {} MB.", figure(megabytes));
    publish("check", &body, &times)?;

    let mut targets = Targets::default();
    let (slowest, growth) = (
        times[ids[1]].max(times[ids[2]]),
        times[ids[1]] / times[ids[0]],
    );
    targets.at_most("Time for 10^8 raw samples", 5.0, " s", slowest);
    targets.at_most("Peak memory", 200.0, " MB", megabytes);
    targets.at_most("Time for ten times the samples", 12.0, "×", growth);
    targets.enforce(&times)?;
    let named = names_rounding(&folder.path().join("rounded"))?;
    anyhow::ensure!(named, "a rounded Gaussian was not named in 10^7 samples");
    Ok(())
}
