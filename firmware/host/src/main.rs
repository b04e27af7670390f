//! Generates the firmware's samplers, builds it, and holds it to the library. `firmware/run` starts this.

mod device;
mod error;
mod kernels;
mod leaks;
mod programs;
mod report;
mod riscv;
mod shell;
mod taint;
mod thumb;

use std::fs;
use std::process::{Command, ExitCode};

use device::{Board, Build, M0, M4, RV32, Source};
use error::Result;
use programs::Program;

/// Replaces the text between the two marks of this name in a page of the docs.
fn update_docs(page: &str, name: &str, table: &str) -> Result<()> {
    let path = shell::repository(page);
    let page = fs::read_to_string(&path)?;
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let parts = page.split_once(&open).zip(page.split_once(&close));
    let ((before, _), (_, after)) = parts.ok_or("a page of the docs has lost its marks")?;
    Ok(fs::write(
        path,
        format!("{before}{open}\n{table}\n{close}{after}"),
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

fn lint(programs: &[Program], random: &[u8]) -> Result<()> {
    let texts = [programs::rust(programs, false)?, kernels::all(random)?.1];
    for (source, text) in [Source::Rust, Source::Core].into_iter().zip(texts) {
        let mut rustfmt = Command::new("cargo");
        shell::output(
            rustfmt
                .args(["fmt", "--check"])
                .current_dir(source.package().0),
        )?;
        Build::new(&M0, "s", false).cargo("clippy", source, &text)?;
    }
    Ok(())
}

fn board(name: &str) -> Result<&'static Board> {
    match name {
        "m0" => Ok(&M0),
        "m4" => Ok(&M4),
        "rv32" => Ok(&RV32),
        _ => Err(format!("there is no core '{name}'; give m0, m4 or rv32").into()),
    }
}

fn run(arguments: &[String]) -> Result<()> {
    if let [step, path] = arguments
        && step == "image"
    {
        return check_image(path);
    }
    let (mut boards, mut level) = (vec![&M0, &M4, &RV32], "s");
    let (mut list, mut steps) = (shell::repository("firmware/samplers.txt"), Vec::new());
    for argument in arguments {
        match argument.split_once('=') {
            Some(("--cores", names)) => {
                boards = names.split(',').map(board).collect::<Result<_>>()?
            }
            Some(("--level", name @ ("s" | "2" | "3"))) => level = name,
            Some(("--samplers", path)) => list = path.into(),
            None if ["report", "docs", "leaks", "kernels", "lint"].contains(&&**argument) => {
                steps.push(argument.as_str());
            }
            _ => return Err(format!("'{argument}' is unknown; see firmware/run --help").into()),
        }
    }
    if steps.is_empty() {
        steps.push("report");
    }
    let random = &programs::random()?;
    let programs = programs::all(&list)?;
    let mut checked = boards.clone();
    checked.retain(|board| board.interpreter.is_some());
    let check = |board| leaks::Check {
        build: Build::new(board, level, true),
        random,
    };
    for step in steps {
        match step {
            "lint" => lint(&programs, random)?,
            "leaks" | "kernels" if checked.is_empty() => {
                return Err("the leak check needs the core m0 or rv32".into());
            }
            "leaks" => (checked.iter()).try_for_each(|board| check(board).generated(&programs))?,
            "kernels" => checked
                .iter()
                .try_for_each(|board| check(board).kernels())?,
            _ => {
                let [samplers, factors] = report::tables(&boards, level, &programs)?;
                println!("{samplers}\n{factors}");
                if step == "docs" {
                    update_docs("docs/internals/performance.md", "firmware", &samplers)?;
                    update_docs("docs/internals/performance.md", "factors", &factors)?;
                }
            }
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
