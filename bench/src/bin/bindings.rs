//! The Python and C interfaces, beside the Rust library, NumPy and Sage.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{c_char, c_int, c_void};
use std::process::Command;

use anyhow::{Context, ensure};
use isogauss_bench::{Id, Race, Result, Table, Targets, Worker};
use isogauss_bench::{figure, prepare, publish, repository, sigma};
use libloading::Library;

type Handle = *mut c_void;

/// Enters `isogauss_sampler_fill_i32`, called through the shared library as C would call it.
fn enter_c(race: &mut Race, count: usize) -> Result<Id> {
    let build = [
        "build",
        "--release",
        "-p",
        "isogauss-c",
        "--target-dir",
        "target",
    ];
    prepare(
        Command::new("cargo")
            .args(build)
            .current_dir(repository("")),
    )?;
    let path = repository("target/release").join(format!("{DLL_PREFIX}isogauss_c{DLL_SUFFIX}"));
    let (mut gaussian, mut sampler) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: the types are those of the header, and the library stays loaded.
    unsafe {
        let library = Box::leak(Box::new(Library::new(path)?));
        type New<T> = unsafe extern "C" fn(T, *mut Handle) -> c_int;
        type Fill = unsafe extern "C" fn(Handle, *mut i32, usize) -> c_int;
        let new_gaussian = *library.get::<New<*const c_char>>(b"isogauss_gaussian_new")?;
        let new_sampler = *library.get::<New<Handle>>(b"isogauss_sampler_new")?;
        let fill = *library.get::<Fill>(b"isogauss_sampler_fill_i32")?;
        ensure!(new_gaussian(c"sigma=3.2".as_ptr(), &mut gaussian) == 0);
        ensure!(new_sampler(gaussian, &mut sampler) == 0);
        let mut out = vec![0; count];
        Ok(race.add(count, move || {
            assert_eq!(fill(sampler, out.as_mut_ptr(), count), 0)
        }))
    }
}

fn main() -> Result<()> {
    let gaussian = sigma("3.2").build()?;
    let mut race = Race::default();
    let rust_bulk = race.add_gaussian_as::<i64>(&gaussian, 1_000_000);
    let rust_small = race.add_gaussian_as::<i32>(&gaussian, 1024);
    let c = enter_c(&mut race, 1024)?;
    let python = Worker::python("peers/python_interface.py")?.enter(&mut race)?;
    let case = |row| {
        python
            .iter()
            .find(|case| case.row == row)
            .map(|case| case.id)
            .context(row)
    };
    let (out, one, numpy) = (case("out")?, case("one")?, case("numpy")?);
    let (short, numpy_short) = (case("short")?, case("numpy short")?);
    let (floats, wholes, four) = (case("floats")?, case("wholes")?, case("four")?);
    let sage = Worker::python("peers/sage_peer.py").and_then(|sage| sage.enter(&mut race));
    let sage = sage
        .ok()
        .and_then(|cases| Some(cases.iter().find(|case| case.column == "3.2")?.id));
    let times = race.run(5.0)?;

    let ratio = |a: Id, b: Id| times[a] / times[b];
    let mut table = Table::new(
        "σ = 3.2",
        ["ns a sample", "Beside it", "Its time over ours"],
    );
    let mut row = |name, id, other: &str, theirs: Option<Id>| {
        let theirs = theirs.map_or("skipped".to_owned(), |x| figure(ratio(x, id)) + "×");
        table.row(name, [&figure(times[id]), other, &theirs]);
    };
    let normal = "NumPy's `standard_normal`";
    row("Python, 10^6 `int64` into `out=`", out, normal, Some(numpy));
    row("Python, 16 a call", short, normal, Some(numpy_short));
    row("Python, one a call", one, "Sage", sage);
    row(
        "Python, a whole centre and σ = 2 on each call",
        wholes,
        "The same as floats",
        Some(floats),
    );
    row(
        "Python, four centres and σ = 2 on each call",
        four,
        "One a call",
        Some(floats),
    );
    row("C, 1,024 `int32_t` a call", c, "Rust", Some(rust_small));
    publish("bindings", &table.to_string(), &times)?;

    let mut targets = Targets::default();
    let case = "Python arrays, time against Rust";
    targets.at_most(case, 1.3, "×", ratio(out, rust_bulk));
    let case = "Python arrays, speed against NumPy";
    targets.at_least(case, 5.0, "×", ratio(numpy, out));
    let case = "Python, 16 a call, time against NumPy";
    targets.at_most(case, 1.5, "×", ratio(short, numpy_short));
    let case = "Python single calls, speed against Sage";
    targets.at_least(case, 1.0, "×", sage.map(|sage| ratio(sage, one)));
    let case = "Python per call, whole numbers against floats";
    targets.at_most(case, 1.2, "×", ratio(wholes, floats));
    let case = "Python per call, an array of four";
    targets.at_most(case, 3000.0, " blocks", 4.0 * times.blocks(four));
    targets.at_most("C, time against Rust", 1.1, "×", ratio(c, rust_small));
    targets.enforce(&times)
}
