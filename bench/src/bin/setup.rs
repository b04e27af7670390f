//! The time and table size of `auto`'s set-up, certificate included, over a grid of laws.

use std::hint::black_box;
use std::time::Instant;

use isogauss_bench::{Race, Result, Table, Targets, figure, publish, sigma};

const WIDTHS: [&str; 16] = [
    "0.01", "0.3", "1", "3.2", "8", "13", "19", "30", "100", "215", "1000", "19600", "2^27.29",
    "2^40", "2^80", "2^120",
];
const CENTERS: [&str; 3] = ["0", "1/2", "-1000/7"];
const PRECISIONS: [u32; 5] = [8, 64, 128, 192, 256];

fn main() -> Result<()> {
    let mut race = Race::default();
    let mut laws = vec![];
    for precision in PRECISIONS {
        for (width, center) in WIDTHS.iter().flat_map(|w| CENTERS.map(|c| (w, c))) {
            let builder = sigma(width).center(center).precision(precision);
            let bytes = builder.build()?.certificate().table_bytes();
            let id = race.add_timed(move || {
                let start = Instant::now();
                black_box(builder.build()?.certificate().log2_statistical_distance());
                Ok(start.elapsed().as_nanos() as f64)
            });
            laws.push((precision, format!("σ = {width}, c = {center}"), bytes, id));
        }
    }
    let times = race.run(6.0)?;

    let headings = ["Median, ms", "Slowest, ms", "Largest tables, KB"];
    let mut table = Table::new("Precision", headings);
    let (mut most_ms, mut most_kb) = (0f64, 0f64);
    for group in laws.chunk_by_mut(|a, b| a.0 == b.0) {
        group.sort_by(|a, b| times[a.3].total_cmp(&times[b.3]));
        let (median, slowest) = (&group[group.len() / 2], &group[group.len() - 1]);
        let largest = group.iter().max_by_key(|law| (law.2, &law.1)).unwrap();
        let (ms, kb) = (times[slowest.3] / 1e6, largest.2 as f64 / 1e3);
        let cells = [
            figure(times[median.3] / 1e6),
            format!("{} ({})", figure(ms), slowest.1),
            format!("{} ({})", figure(kb), largest.1),
        ];
        table.row(&median.0.to_string(), cells);
        (most_ms, most_kb) = (most_ms.max(ms), most_kb.max(kb));
    }
    publish("setup", &table.to_string(), &times)?;

    let mut targets = Targets::default();
    targets.at_most("Slowest set-up", 30.0, " ms", most_ms);
    targets.at_most("Largest tables", 16.0, " KB", most_kb);
    targets.enforce(&times)
}
