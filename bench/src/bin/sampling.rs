//! `auto` on each back end, in bulk and in short calls.

use isogauss::Backend;
use isogauss_bench::{BULK, Goal, Race, Result, Table, Targets, figure, publish, sigma};

/// A name, the width, the precision and the target in blocks.
const LAWS: [(&str, &str, u32, f64); 5] = [
    ("σ = 3.2", "3.2", 128, 1.5),
    ("σ = 3.2 at precision 64", "3.2", 64, 1.2),
    ("σ = 215", "215", 128, 5.0),
    ("σ = 19600", "19600", 128, 8.0),
    ("σ = 2^40", "2^40", 128, 45.0),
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
    let times = race.run(6.0)?;

    let headings = ["Method", "Random bytes"].map(String::from).into_iter();
    let headings = headings.chain(backends.iter().map(|b| format!("`{b}`, ns")));
    let mut table = Table::new("Law", headings.chain(["1,024 a call, ns".into()]));
    let mut targets = Targets::default();
    let (mut worst_short, mut worst_avx2) = (0f64, None::<f64>);
    for ((name, _, _, goal), (bulk, short, gaussian)) in LAWS.iter().zip(&entries) {
        let bytes = gaussian.certificate().random_bytes_per_sample();
        let mut cells = vec![format!("`{}`", gaussian.method()), figure(bytes)];
        cells.extend(bulk.iter().map(|&(_, id)| figure(times[id])));
        cells.push(figure(times[*short]));
        table.row(name, cells);

        let on = |backend| bulk.iter().find(|e| e.0 == backend).map(|e| times[e.1]);
        let best = on(Backend::best()).expect("the best back end is available");
        targets.row(
            name,
            Goal::AtMost(*goal),
            " blocks",
            Ok(best / times.block()),
        );
        worst_short = worst_short.max(times[*short] / best);
        if let (Some(narrow), Some(wide)) = (on(Backend::Avx2), on(Backend::Avx512)) {
            worst_avx2 = Some(worst_avx2.unwrap_or(0.0).max(narrow / wide));
        }
    }
    let case = "Time on AVX2 against AVX-512, worst law";
    targets.row(case, Goal::AtMost(3.0), "×", worst_avx2.ok_or("no AVX-512"));
    let case = "Time at 1,024 a call against bulk, worst law";
    targets.row(case, Goal::AtMost(1.15), "×", Ok(worst_short));
    publish("sampling", &format!("{table}\n{targets}"), &times)
}
