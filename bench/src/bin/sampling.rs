//! `auto` on each back end, in bulk and in short calls.

use isogauss::Backend;
use isogauss_bench::{BULK, Race, Result, Table, Targets, figure, publish, sigma};

/// A name, the width, the precision and the target in blocks.
const LAWS: [(&str, &str, u32, f64); 6] = [
    ("σ = 3.2", "3.2", 128, 0.3),
    ("σ = 3.2 at precision 64", "3.2", 64, 1.2),
    ("σ = 215", "215", 128, 0.7),
    ("σ = 19600", "19600", 128, 1.0),
    ("σ = 2^40", "2^40", 128, 1.5),
    ("σ = 2^80", "2^80", 128, 2.5),
];
/// The widths between those, as log2 σ: the first and the last, and the target in blocks.
const RANGES: [(f64, f64, f64); 4] = [
    (4.33, 7.74, 1.05),
    (7.75, 14.25, 1.5),
    (14.26, 40.0, 2.25),
    (40.01, 60.0, 3.0),
];

/// Two back ends, and the most that the first one's time may be over the second's.
const BACKEND_RATIOS: [(Backend, Backend, f64); 2] = [
    (Backend::Ssse3, Backend::Avx2, 2.3),
    (Backend::Avx2, Backend::Avx512, 3.0),
];

fn main() -> Result<()> {
    let backends: Vec<_> = Backend::ALL.iter().filter(|b| b.is_available()).collect();
    let mut race = Race::default();
    let mut entries = vec![];
    for (_, width, precision, _) in LAWS {
        let builder = sigma(width).precision(precision);
        let mut bulk = vec![];
        for &&backend in &backends {
            let gaussian = builder.clone().backend(backend).build()?;
            bulk.push((backend, race.add_gaussian(&gaussian, BULK)));
        }
        let gaussian = builder.build()?;
        entries.push((bulk, race.add_gaussian(&gaussian, 1024), gaussian));
    }
    let mut between = vec![];
    for (first, last, goal) in RANGES {
        let mut ids = vec![];
        for i in 0..12 {
            let power = first + (last - first) * (i / 2) as f64 / 5.0;
            let law = sigma(&format!("2^{power:.2}")).center(["1/2", "-1000/7"][i % 2]);
            ids.push(race.add_gaussian(&law.build()?, BULK));
        }
        between.push((
            format!("Slowest of σ = 2^{first} to 2^{last}, off centre"),
            goal,
            ids,
        ));
    }
    let times = race.run(10.0)?;

    let others = || backends.iter().filter(|b| ***b != Backend::best());
    let headings = ["Method", "Random bytes"].map(String::from).into_iter();
    let headings = headings.chain(others().map(|b| format!("`{b}`")));
    let mut table = Table::new("Law", headings.chain(["1,024 a call".into()]));
    let mut targets = Targets::default();
    for ((name, _, _, goal), (bulk, short, gaussian)) in LAWS.iter().zip(&entries) {
        let on = |backend| bulk.iter().find(|e| e.0 == backend).map(|e| times[e.1]);
        let best = on(Backend::best()).expect("the best back end is available");
        let bytes = gaussian.certificate().random_bytes_per_sample();
        let mut cells = vec![format!("`{}`", gaussian.method()), figure(bytes)];
        let slower = others().filter_map(|b| on(**b)).chain([times[*short]]);
        cells.extend(slower.map(|ns| figure(ns / best) + "×"));
        table.row(name, cells);

        targets.at_most(name, *goal, " blocks", best / times.block());
        let case = format!("{name}, 1,024 a call against bulk");
        targets.at_most(&case, 1.15, "×", times[*short] / best);
        for (narrow, wide, most) in BACKEND_RATIOS {
            let ratio = on(narrow).zip(on(wide)).map(|(a, b)| a / b);
            targets.at_most(
                &format!("{name}, {narrow} against {wide}"),
                most,
                "×",
                ratio,
            );
        }
    }
    for (case, goal, ids) in between {
        let slowest = ids.iter().map(|&id| times.blocks(id)).reduce(f64::max);
        targets.at_most(&case, goal, " blocks", slowest);
    }
    publish("sampling", &table.to_string(), &times)?;
    targets.enforce(&times)
}
