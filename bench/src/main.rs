//! Runs the Python section `bench/python/NAME.py`, and tabulates its cases.

use anyhow::Context;
use isogauss_bench::{Bar, Race, Result, Table, Worker, chart, figure, publish, repository};

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    names.fold(vec![], |mut seen, name| {
        if !seen.contains(&name) {
            seen.push(name);
        }
        seen
    })
}

fn main() -> Result<()> {
    let section = std::env::args().nth(1).context("use bench/run")?;
    let module = format!("python/{section}.py");
    let mut race = Race::default();
    let cases = Worker::python(&module)?.enter(&mut race)?;
    let times = race.run(5.0)?;

    let columns = distinct(cases.iter().map(|case| case.column.as_str()));
    let mut table = Table::new("ns", &columns);
    for row in distinct(cases.iter().map(|case| case.row.as_str())) {
        let cells = columns.iter().map(|&column| {
            let case = cases.iter().find(|c| c.row == row && c.column == column);
            case.map_or_else(String::new, |c| figure(times[c.id]))
        });
        table.row(row, cells);
    }

    let source = std::fs::read_to_string(repository("bench").join(module))?;
    if let Some(title) = source.lines().find_map(|l| l.strip_prefix("# chart: ")) {
        let bars = cases.iter().map(|case| Bar {
            name: case.row.clone(),
            note: case.column.clone(),
            ns: times[case.id],
        });
        chart(&section, title, &bars.collect::<Vec<_>>())?;
    }
    publish(&section, &table.to_string(), &times)
}
