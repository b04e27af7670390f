//! Runs the cases with their secrets marked, and counts what Memcheck finds in each.
//!
//! ```text
//! valgrind -q --error-limit=no target/release/taint BACKEND [--quick | PART-OF-NAME]
//! ```
//!
//! Verdicts go to standard output, and Memcheck's reports to standard error.

use std::process::ExitCode;

use isogauss::Backend;
use isogauss_audit::arch::valgrind;
use isogauss_audit::{Case, Expect, cases, first_secret};
use isogauss_core::arch::{Cpu, Simd, Task};

/// Set-up allocates millions of times, and Memcheck's own `malloc` makes that very slow.
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// Names the back end that a kernel is dispatched to.
struct Dispatched;

impl Task for Dispatched {
    type Output = Backend;

    fn run<S: Simd>(self, _: S) -> Backend {
        S::BACKEND
    }
}

/// What is wrong with `case`, if anything.
fn fault(case: &Case, backend: Backend, secret: &[u8]) -> Option<&'static str> {
    let work = (case.prepare)(backend);
    let before = valgrind::errors();
    let results = work(secret);
    drop(work);
    match (case.expect == Expect::Leak, valgrind::errors() > before) {
        (false, true) => Some("a branch or an address depends on the secret"),
        (true, false) => Some("its leak was not found"),
        (false, false) if !results.is_empty() && !valgrind::is_tainted(&results) => {
            Some("its results are not secret, so it tests nothing")
        }
        _ => None,
    }
}

fn run() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let backend = arguments.next().and_then(|name| Backend::from_name(&name));
    let backend = backend.ok_or("usage: taint BACKEND [--quick | PART-OF-NAME]")?;
    let filter = arguments.next().unwrap_or_default();
    // Valgrind hides from the program each feature that it cannot run.
    if Cpu::new(backend).map(|cpu| cpu.run(Dispatched)) != Some(backend) {
        return Err(format!("the back end {backend} does not run here"));
    }
    let mut secret = first_secret();
    valgrind::taint(&mut secret);
    if !valgrind::is_tainted(&secret) {
        return Err("nothing is watching; run this under valgrind, on x86-64".into());
    }
    isogauss_core::ct::set_declassify_hook(valgrind::untaint);

    let mut cases = cases::all();
    cases.retain(|case| match filter.as_str() {
        "--quick" => case.quick,
        part => case.name.contains(part),
    });
    if cases.is_empty() {
        return Err(format!("no case has '{filter}' in its name"));
    }
    let mut failed = 0;
    for case in &cases {
        if let Some(fault) = fault(case, backend, &secret) {
            println!("FAILED {backend} {}: {fault}", case.name);
            failed += 1;
        }
    }
    if failed > 0 {
        return Err(format!(
            "{failed} of {} cases failed; for the places, run \
             valgrind -q target/release/taint {backend} NAME",
            cases.len()
        ));
    }
    let leaks = cases
        .iter()
        .filter(|case| case.expect == Expect::Leak)
        .count();
    println!(
        "{backend}: {} cases clean, {leaks} known leaks found",
        cases.len() - leaks
    );
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            println!("error: {message}");
            ExitCode::FAILURE
        }
    }
}
