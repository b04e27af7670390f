//! Generated samplers: the time to generate them, and the speed of their C.

use std::ffi::{c_int, c_void};
use std::process::Command;
use std::time::Instant;

use isogauss::{Backend, Generator, Keystream, Method, RandomSource};
use isogauss_bench::{
    Id, Race, Result, Table, Targets, figure, keystream, prepare, publish, repository, sigma,
};
use isogauss_codegen::{Generated, Language, generate};
use libloading::Library;

const WIDTHS: [&str; 5] = ["1", "2", "3.2", "6.15543", "215"];
/// Only the methods in [`WIDE_METHODS`] are timed here.
const WIDE: &str = "19600";
const WIDE_METHODS: [Method; 3] = [Method::Spline, Method::Convolution, Method::Ziggurat];
const METHODS: [Method; 5] = [
    Method::KnuthYao,
    Method::Spline,
    Method::Convolution,
    Method::Cdt,
    Method::Ziggurat,
];

type Source = extern "C" fn(*mut c_void, *mut u8, usize) -> c_int;

extern "C" fn source(context: *mut c_void, bytes: *mut u8, length: usize) -> c_int {
    // SAFETY: the context is the keystream that `enter` leaked, and the sampler lends its buffer.
    let (stream, bytes) = unsafe {
        let stream = &mut *context.cast::<Keystream>();
        (stream, std::slice::from_raw_parts_mut(bytes, length))
    };
    stream.fill_bytes(bytes).is_err().into()
}

/// Compiles the sampler, and enters it with our AES-256 as its source.
fn enter(race: &mut Race, generated: &Generated, label: &str) -> Result<Id> {
    let folder = repository("bench/target/generated").join(label);
    generated.write_to(&folder)?;
    let mut cc = Command::new("cc");
    cc.args([
        "-O2",
        "-march=native",
        "-shared",
        "-fPIC",
        "-I.",
        "noise.c",
        "-o",
        "noise.so",
    ]);
    prepare(
        cc.arg(repository("bench/peers/generated.c"))
            .current_dir(&folder),
    )?;
    let stream = Box::new(keystream(Generator::Aes256, Backend::best()));
    // SAFETY: these are the signatures in generated.c, and the library is never unloaded.
    let (start, draw) = unsafe {
        let library = Box::leak(Box::new(Library::new(folder.join("noise.so"))?));
        let start = *library.get::<extern "C" fn(Source, *mut c_void)>(b"start")?;
        (start, *library.get::<extern "C" fn() -> usize>(b"draw")?)
    };
    start(source, Box::into_raw(stream).cast());
    Ok(race.add(draw(), move || draw()))
}

fn main() -> Result<()> {
    let (mut race, mut rows) = (Race::default(), vec![]);
    for width in WIDTHS {
        let (mut ids, mut seconds) = (vec![], f64::INFINITY);
        for method in METHODS {
            let timed = || {
                let start = Instant::now();
                let generated = generate(&sigma(width).method(method), Language::C, "noise");
                generated.map(|generated| (generated, start.elapsed().as_secs_f64()))
            };
            let (generated, first) = timed()?;
            if method == Method::KnuthYao {
                seconds = first.min(timed()?.1);
            }
            ids.push(enter(&mut race, &generated, &format!("{method}-{width}"))?);
        }
        rows.push((width, ids, seconds));
    }
    let mut wide = vec![];
    for method in METHODS {
        let entered = WIDE_METHODS.contains(&method).then(|| {
            let generated = generate(&sigma(WIDE).method(method), Language::C, "noise")?;
            enter(&mut race, &generated, &format!("{method}-{WIDE}"))
        });
        wide.push(entered.transpose()?);
    }
    let times = race.run(4.0)?;

    let mut table = Table::new("ns a sample", METHODS.map(|method| format!("`{method}`")));
    for (width, ids, _) in &rows {
        table.row(
            &format!("σ = {width}"),
            ids.iter().map(|&id| figure(times[id])),
        );
    }
    let cell = |id: &Option<Id>| id.map(|id| figure(times[id])).unwrap_or_default();
    table.row(&format!("σ = {WIDE}"), wide.iter().map(cell));
    let slowest = figure(rows.iter().fold(0.0, |most, row| row.2.max(most)));
    let body =
        format!("{table}\nGenerating `knuth-yao` takes at most {slowest} s at these widths.");
    publish("generator", &body, &times)?;

    let mut targets = Targets::default();
    if Backend::best() == Backend::Avx512 {
        let blocks = times.blocks(rows[1].1[0]);
        targets.at_most("`knuth-yao` in C at σ = 2", 4.0, " blocks", blocks);
    }
    for ((width, _, seconds), most) in rows[3..].iter().zip([2.0, 10.0]) {
        let case = format!("Generating `knuth-yao` at σ = {width}");
        targets.at_most(&case, most, " s", *seconds);
    }
    targets.enforce(&times)
}
