//! Makes the firmware's tables, builds it, and holds it to the library. `firmware/run` starts this.

mod device;
mod error;
mod programs;
mod thumb;

use std::fs;
use std::process::ExitCode;

use device::{Board, M0, M4, RANDOM_BYTES, Report};
use error::Result;
use isogauss::{Generator, Keystream, Method, RandomSource, Timing};
use programs::{Program, Role};
use thumb::Leak;

/// The two-path sampler's limits on Cortex-M4: its table and memory, and its code and constants.
const MAX_MEMORY: usize = 1200;
const MAX_CODE: usize = 8000;
/// The marks around the measurements in docs/firmware.md.
const MARKS: [&str; 2] = ["<!-- firmware -->\n", "<!-- /firmware -->"];

fn check_samples(program: &Program, report: &Report, random: &[u8]) -> Result<()> {
    if report.samples != program.samples(random)? {
        return Err(format!("{} does not give the host's samples", program.name).into());
    }
    Ok(())
}

/// Runs each example under QEMU, and returns its measurements as a table.
fn measure(board: &Board, programs: &[Program], random: &[u8]) -> Result<String> {
    let mut table = format!(
        "| {} | σ | Code and constants, B | Table, B | Stack, B | Instructions a sample |\n\
         |---|---|---|---|---|---|\n",
        board.core
    );
    for program in programs.iter().filter(|p| p.role == Role::Example) {
        let report = board.run(program.name)?;
        check_samples(program, &report, random)?;
        let (method, sigma, memory) = (program.gaussian.method(), program.sigma, report.memory);
        let bytes = program.gaussian.certificate().table_bytes();
        let code = board.image(program.name)?.len() - bytes;
        let each = report.instructions(board) / report.samples.len() as f64;
        let option = if program.masked_scan {
            ", masked scan"
        } else {
            ""
        };
        table += &format!(
            "| `{method}`{option} | {sigma} | {code} | {bytes} | {memory} | {each:.0} |\n"
        );
        let limited = board.core == M4.core && method == Method::ZigguratTwoPath;
        if limited && (bytes + memory > MAX_MEMORY || code > MAX_CODE) {
            let limits = format!("{MAX_MEMORY} B of table and stack, or {MAX_CODE} B of code");
            return Err(format!("{method} takes more than {limits}:\n{table}").into());
        }
    }
    Ok(table)
}

/// Follows the secrets through each Cortex-M0 program, compiled at this optimisation level.
fn check_leaks(level: &str, programs: &[Program], random: &[u8]) -> Result<()> {
    let [core, firmware] = ["core", "firmware"]
        .map(|name| format!("--config=profile.release.package.isogauss-{name}.opt-level={level}"));
    let build = [
        "build",
        "--release",
        "--features=audit",
        "--target",
        M0.target,
    ];
    device::cargo(&[&build[..], &[&core, &firmware]].concat())?;
    let mut faults = String::new();
    for program in programs {
        let name = program.name;
        let outcome = thumb::run(&M0.image(name)?, random).map_err(|e| format!("{name}: {e}"))?;
        let report = Report::parse(&outcome.output)?;
        // These two checks test the interpreter as well.
        check_samples(program, &report, random)?;
        let timing = program.gaussian.method().timing();
        if timing.hides_samples() && outcome.secret_bytes != 4 * report.samples.len() {
            return Err(format!("the secret does not reach the samples of {name}").into());
        }

        let mut found = String::new();
        for &(leak, address) in &outcome.leaks {
            found += &format!("{leak:?} in {}", M0.source_of(name, address)?);
        }
        let count = |kind| outcome.leaks.iter().filter(|leak| leak.0 == kind).count();
        let (branches, addresses) = (count(Leak::Branch), count(Leak::Address));
        let as_expected = match timing {
            _ if program.role == Role::Planted => {
                let places = [
                    "planted_branch",
                    "planted_address",
                    "__ashldi3|__aeabi_llsl",
                ];
                let seen = |names: &str| names.split('|').any(|name| found.contains(name));
                places.into_iter().all(seen)
            }
            Timing::Constant | Timing::Isochronous => outcome.leaks.is_empty(),
            Timing::TwoPath => branches > 0 && (addresses == 0) == program.masked_scan,
            _ => branches > 0,
        };
        println!("opt-level {level}, {name}: {branches} secret branches, {addresses} addresses");
        if !as_expected {
            faults += &format!("\n{name} at opt-level {level}:\n{found}");
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    Err(format!("these are not the leaks that were expected:{faults}").into())
}

fn update_docs(tables: &str) -> Result<()> {
    let path = device::repository("docs/firmware.md");
    let (page, [open, close]) = (fs::read_to_string(&path)?, MARKS);
    let parts = page.split_once(open).zip(page.split_once(close));
    let ((before, _), (_, after)) = parts.ok_or("docs/firmware.md has lost its marks")?;
    Ok(fs::write(
        path,
        format!("{before}{open}\n{tables}\n{close}{after}"),
    )?)
}

/// Follows the secrets through any Cortex-M0 image, whose random bytes are one secret zero.
fn check_image(path: &str) -> Result<()> {
    let leaks = thumb::run(&fs::read(path)?, &[0])?.leaks;
    if leaks.is_empty() {
        return Ok(());
    }
    Err(format!("{path} leaks: {leaks:x?}").into())
}

fn run(steps: &[String]) -> Result<()> {
    if let [step, path] = steps
        && step == "image"
    {
        return check_image(path);
    }
    let programs = programs::all()?;
    let has_program = |method: &&Method| programs.iter().any(|p| p.gaussian.method() == **method);
    if let Some(method) = Method::ALL.iter().find(|method| !has_program(method)) {
        return Err(format!("{method} has no program; add one to firmware/device/src/bin").into());
    }
    let mut random = vec![0; RANDOM_BYTES];
    Keystream::new(Generator::Aes256, &[0; 32], 0).fill_bytes(&mut random)?;
    device::provide(&programs::tables(&programs), &random)?;
    for step in steps {
        match step.as_str() {
            "report" | "docs" => {
                let [m0, m4] = [M0.target, M4.target];
                device::cargo(&["build", "--release", "--target", m0, "--target", m4])?;
                let [m0, m4] = [M0, M4].map(|board| measure(&board, &programs, &random));
                let tables = format!("{}\n{}", m0?, m4?);
                println!("{tables}");
                if step == "docs" {
                    update_docs(&tables)?;
                }
            }
            "leaks" => {
                check_leaks("'s'", &programs, &random)?;
                check_leaks("3", &programs, &random)?;
            }
            "lint" => {
                device::cargo(&["fmt", "--check"])?;
                let clippy = [
                    "clippy",
                    "--release",
                    "--all-features",
                    "--target",
                    M0.target,
                ];
                device::cargo(&[&clippy[..], &["--", "-Dwarnings"]].concat())?;
            }
            _ => return Err(format!("there is no step '{step}'; see firmware/run --help").into()),
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
