//! Every method at each width that it serves within 1 MB of tables.

use isogauss::Method;
use isogauss_bench::{Race, Result, Table, WIDTHS, figure, publish, sigma};

fn main() -> Result<()> {
    let mut race = Race::default();
    let mut rows = vec![];
    for &method in Method::ALL {
        let cases = WIDTHS.map(|width| {
            let builder = sigma(width).method(method).max_table_bytes(1_000_000);
            let gaussian = builder.build().ok()?;
            let bytes = gaussian.certificate().table_bytes();
            let auto = sigma(width).build().ok()?.method() == method;
            Some(((!auto).then(|| race.add_gaussian(&gaussian, 4096)), bytes))
        });
        rows.push((method, cases));
    }
    let times = race.run(5.0)?;

    let headings = ["Timing".into()].into_iter();
    let headings = headings.chain(WIDTHS.map(|width| format!("σ = {width}")));
    let mut table = Table::new("ns a sample (table size)", headings);
    for (method, cases) in rows {
        let cells = cases.map(|case| match case {
            Some((id, bytes)) => {
                let time = id.map_or("`auto`".into(), |id| figure(times[id]));
                format!("{time} ({} KB)", figure(bytes as f64 / 1e3))
            }
            None => "–".into(),
        });
        let timing = [method.timing().to_string()].into_iter();
        table.row(&format!("`{method}`"), timing.chain(cells));
    }
    publish("methods", &table.to_string(), &times)
}
