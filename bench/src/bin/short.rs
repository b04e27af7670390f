//! A new keystream and sampler for each short draw, and the memory that they hold.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

use isogauss::{DiscreteGaussian, Generator, Keystream, Method, Sample};
use isogauss_bench::{Id, KEY, Race, Result, Table, Targets, figure, publish, sigma};

const WIDTHS: [&str; 7] = ["3.2", "215", "19600", "2^27", "2^40", "2^80", "2^120"];

/// Counts the bytes that are asked for.
struct Counting;
static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let before = ALLOCATED.load(Ordering::Relaxed);
        ALLOCATED.store(before + layout.size(), Ordering::Relaxed);
        // SAFETY: the caller keeps the contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn keystream() -> Keystream {
    Keystream::new(Generator::Aes256, black_box(&KEY), 0)
}

fn enter(race: &mut Race, gaussian: DiscreteGaussian) -> Id {
    fn with<T: Sample>(race: &mut Race, gaussian: DiscreteGaussian) -> Id {
        let mut out = [T::default(); 1024];
        race.add(1, move || {
            gaussian.sampler(keystream()).fill(black_box(&mut out))
        })
    }
    if gaussian.fits::<i32>() {
        with::<i32>(race, gaussian)
    } else if gaussian.fits::<i64>() {
        with::<i64>(race, gaussian)
    } else {
        with::<i128>(race, gaussian)
    }
}

fn memory(gaussian: &DiscreteGaussian) -> f64 {
    let before = ALLOCATED.load(Ordering::Relaxed);
    let sampler = black_box(gaussian.sampler(keystream()));
    (ALLOCATED.load(Ordering::Relaxed) - before + size_of_val(&sampler)) as f64 / 1e3
}

fn main() -> Result<()> {
    let mut race = Race::default();
    let mut rows = vec![];
    for width in WIDTHS {
        let auto = sigma(width).build()?;
        let chain = sigma(width).method(Method::Convolution).build()?;
        rows.push((
            width,
            memory(&auto),
            [auto, chain].map(|law| enter(&mut race, law)),
        ));
    }
    let times = race.run(4.0)?;

    let mut table = Table::new(
        "Law",
        ["`auto`, µs", "`convolution`, µs", "Memory of `auto`, KB"],
    );
    for &(width, kb, [auto, chain]) in &rows {
        let cells = [times[auto] / 1e3, times[chain] / 1e3, kb];
        table.row(&format!("σ = {width}"), cells.map(figure));
    }
    publish("short", &table.to_string(), &times)?;

    let mut targets = Targets::default();
    // At this width a chain is one draw of `alias`.
    let [auto, alias] = rows[0].2;
    targets.at_most(
        "σ = 3.2, against `alias`",
        1.0,
        "×",
        times[auto] / times[alias],
    );
    for (width, _, [auto, _]) in &rows[1..5] {
        targets.at_most(
            &format!("σ = {width}"),
            5000.0,
            " blocks",
            times.blocks(*auto),
        );
    }
    let most = rows.iter().map(|row| row.1).reduce(f64::max);
    targets.at_most("A sampler's memory", 64.0, " KB", most);
    targets.enforce(&times)
}
