//! The target that `ISOGAUSS_FUZZ_TARGET` names, as a program.
//!
//! Built with `--cfg fuzzing`, this is libFuzzer. It first writes `corpus/` and `dictionary` in the
//! working directory. Built plainly, it runs the target on the files that it is given.
#![allow(unexpected_cfgs)] // Cargo does not know `fuzzing`.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;
use std::{env, fs, io};

use isogauss_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
    let name = env::var("ISOGAUSS_FUZZ_TARGET").unwrap_or_default();
    Target::named(&name).unwrap_or_else(|| panic!("set ISOGAUSS_FUZZ_TARGET to one of {names:?}"))
});

libfuzzer_sys::fuzz_target!(
    init: write_seeds().expect("cannot write the corpus"),
    |input: &[u8]| {
        TARGET.run(input);
    }
);

fn write_seeds() -> io::Result<()> {
    fs::create_dir_all("corpus")?;
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        // This also builds the target's tables before anything is timed.
        TARGET.run(seed);
        fs::write(format!("corpus/seed-{number}"), seed)?;
    }
    let entry = |word: &&str| {
        let bytes: String = word.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
        format!("\"{bytes}\"\n")
    };
    let entries: String = TARGET.words.iter().map(entry).collect();
    fs::write("dictionary", entries)
}

#[cfg(not(fuzzing))]
fn main() -> io::Result<()> {
    for path in env::args_os().skip(1) {
        let accepted = TARGET.run(&fs::read(&path)?);
        let outcome = if accepted { "accepted" } else { "refused" };
        println!("{}: {outcome}", path.display());
    }
    Ok(())
}
