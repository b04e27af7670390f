//! `isogauss sample` to the null device, beside the library.

use std::cell::Cell;
use std::process::{Command, Stdio};
use std::time::Instant;

use isogauss_bench::{
    BULK, Race, Result, Table, Targets, figure, prepare, publish, repository, sigma,
};
use wait4::Wait4;

/// The nanoseconds a sample of one whole process. `peak` keeps the most memory seen, in bytes.
fn sample(
    (width, format): (&str, &str),
    count: u64,
    threads: u32,
    peak: &Cell<u64>,
) -> Result<f64> {
    let arguments =
        format!("sample --sigma {width} -n {count} --format {format} --threads {threads}");
    let mut command = Command::new(repository("target/release/isogauss"));
    command.args(arguments.split(' '));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let used = command.spawn()?.wait4()?;
    let ns = start.elapsed().as_nanos() as f64;
    anyhow::ensure!(used.status.success(), "`isogauss {arguments}` failed");
    peak.set(peak.get().max(used.rusage.maxrss));
    Ok(ns / count as f64)
}

fn main() -> Result<()> {
    let mut cargo = Command::new("cargo");
    cargo.args("build --release -p isogauss-cli --target-dir target".split(' '));
    prepare(cargo.current_dir(repository("")))?;

    let peak = &Cell::new(0);
    let mut race = Race::default();
    let gaussian = sigma("3.2").build()?;
    // A round is long, so the library gets many runs in each.
    let library = [(); 16].map(|()| race.add_gaussian(&gaussian, BULK));
    let one = race.add_timed(|| sample(("3.2", "i32"), 400_000_000, 1, peak));
    let two = race.add_timed(|| sample(("3.2", "i32"), 400_000_000, 2, peak));
    let text = race.add_timed(|| sample(("3.2", "text"), 10_000_000, 1, peak));
    let wide = [1, 2]
        .map(|threads| race.add_timed(move || sample(("2^40", "i64"), 200_000_000, threads, peak)));
    let times = race.run(12.0)?;
    sample(("3.2", "i32"), 1_000_000_000, 2, peak)?;

    let library = library.iter().fold(f64::MAX, |t, &id| t.min(times[id]));
    let mut table = Table::new("σ = 3.2", ["Time over the library's"]);
    for (options, id) in [("i32", one), ("i32 --threads 2", two), ("text", text)] {
        let ratio = figure(times[id] / library) + "×";
        table.row(&format!("`--format {options}`"), [ratio]);
    }
    let megabytes = peak.get() as f64 / 1e6;
    let memory = format!(
        "No run, up to 10^9 samples, used more than {} MB.",
        figure(megabytes)
    );
    publish("command", &format!("{table}\n{memory}"), &times)?;

    let mut targets = Targets::default();
    let case = "Time of `--format i32` against the library";
    targets.at_most(case, 1.25, "×", times[one] / library);
    let cores = std::thread::available_parallelism()?.get();
    let speedup = (cores > 1).then(|| times[one] / times[two]);
    targets.at_least("Speed of two threads against one", 1.8, "×", speedup);
    let speedup = (cores > 1).then(|| times[wide[0]] / times[wide[1]]);
    targets.at_least("The same at σ = 2^40", 1.8, "×", speedup);
    targets.at_most("Peak memory", 32.0, " MB", megabytes);
    targets.enforce(&times)
}
