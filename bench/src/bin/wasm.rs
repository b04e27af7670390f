//! WebAssembly in Node, built without and with SIMD.

use std::process::Command;

use isogauss_bench::{Race, Result, Table, Targets, Worker, figure, publish, repository};

/// The status by which the build script says that a tool is missing.
const SKIPPED: i32 = 77;

fn main() -> Result<()> {
    let built = Command::new(repository("bench/wasm/build")).status()?;
    if built.code() == Some(SKIPPED) {
        eprintln!("skipped wasm");
        return Ok(());
    }
    anyhow::ensure!(built.success(), "bench/wasm/build failed");
    let mut node = Command::new("node");
    node.current_dir(repository("bench"));
    node.args([
        "wasm/worker.mjs",
        "target/portable.wasm",
        "target/simd128.wasm",
    ]);
    let mut race = Race::default();
    let cases = Worker::start(&mut node)?.enter(&mut race)?;
    let times = race.run(6.0)?;

    let (portable, simd) = cases.split_at(cases.len() / 2);
    let mut table = Table::new("ns a sample", ["`portable`", "`simd128`"]);
    for (portable, simd) in portable.iter().zip(simd) {
        table.row(
            &simd.row,
            [portable, simd].map(|case| figure(times[case.id])),
        );
    }
    let version = Command::new("node").arg("--version").output()?.stdout;
    let body = format!("{table}\nIn Node {}", String::from_utf8(version)?.trim());
    publish("wasm", &(body + "."), &times)?;

    let mut targets = Targets::default();
    let speed = times[portable[0].id] / times[simd[0].id];
    targets.at_least("σ = 3.2, speed with SIMD against without", 4.0, "×", speed);
    targets.enforce(&times)
}
