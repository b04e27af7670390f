//! The Ziggurats' options, and their targets.

use isogauss::{Backend, Generator, Method};
use isogauss_bench::{Race, Result, Table, Targets, figure, keystream, publish, sigma};

fn main() -> Result<()> {
    let mut race = Race::default();
    let (mut rows, mut targets) = (vec![], Targets::default());
    let wide = |method| sigma("19600").method(method);
    for (name, builder, blocks) in [
        ("`ziggurat-two-path`", wide(Method::ZigguratTwoPath), 40.0),
        (
            "With the masked scan",
            wide(Method::ZigguratTwoPath).masked_scan(true),
            40.0,
        ),
        ("`ziggurat`", wide(Method::Ziggurat), 80.0),
        ("`ziggurat-simple`", wide(Method::ZigguratSimple), 80.0),
    ] {
        rows.push((name, race.add_gaussian(&builder.build()?, 4096), blocks));
    }
    let partitions = ["10", "32", "1000", "160000"].map(|width| {
        let builder = sigma(width)
            .method(Method::ZigguratTwoPath)
            .rectangles(7999);
        race.add(1, move || builder.build().unwrap())
    });
    let squeeze = sigma("1000").method(Method::ZigguratVartime).rectangles(63);
    let squeeze = squeeze.factor(1).build()?;
    let mut sampler = squeeze.sampler(keystream(Generator::Aes256, Backend::best()));
    let change = race.add(1, move || sampler.set_factor(7).unwrap());
    let times = race.run(10.0)?;

    let (scan, change) = (times[rows[1].1], times[change] / 1e6);
    let mut table = Table::new("Case", ["Time"]);
    let case = "A sample of `ziggurat-two-path` with the masked scan, σ = 19600";
    table.row(case, [figure(scan) + " ns"]);
    let case = "Changing the factor from 1 to 7, 63 rectangles, σ = 1000";
    table.row(case, [figure(change) + " ms"]);
    publish("ziggurat", &table.to_string(), &times)?;

    targets.at_most(case, 2.0, " ms", change);
    let saved = squeeze.certificate().json()["evaluations_saved"].as_f64();
    let saved = 100.0 * saved.unwrap_or(0.0);
    targets.at_least("Evaluations saved there at factor 1", 90.0, "%", saved);
    for (name, id, blocks) in rows {
        let case = format!("{name}, a sample at σ = 19600");
        targets.at_most(&case, blocks, " blocks", times.blocks(id));
    }
    let slowest = partitions.iter().fold(0.0, |most, &id| times[id].max(most));
    let case = "Set-up with 7,999 rectangles, slowest of σ = 10 to 160000";
    targets.at_most(case, 100.0, " ms", slowest / 1e6);
    targets.enforce(&times)
}
