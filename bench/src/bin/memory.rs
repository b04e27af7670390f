//! Time against table size for every method, with the Ziggurats at several sizes.

use isogauss::Method;
use isogauss_bench::{Across, Panel, Race, Result, Series, publish, scatter, sigma};

const WIDTHS: [&str; 2] = ["3.2", "215"];
const RECTANGLES: [u32; 5] = [4, 16, 64, 256, 1024];

fn main() -> Result<()> {
    let mut race = Race::default();
    let cases = WIDTHS.map(|width| {
        let enter = |&method: &Method| {
            let builder = sigma(width).method(method);
            let sized = RECTANGLES.map(|count| builder.clone().rectangles(count).build());
            let mut gaussians: Vec<_> = sized.into_iter().flatten().collect();
            if gaussians.is_empty() {
                gaussians.extend(builder.build());
            }
            let point = |g| (race.add_gaussian(g, 2048), g.certificate().table_bytes());
            (method, gaussians.iter().map(point).collect::<Vec<_>>())
        };
        Method::ALL.iter().map(enter).collect::<Vec<_>>()
    });
    let times = race.run(10.0)?;

    let panel = |(width, methods): (&str, &Vec<(Method, Vec<_>)>)| Panel {
        title: format!("σ = {width}"),
        across: Across::Bytes,
        series: (methods.iter())
            .map(|(method, points)| Series {
                name: method.to_string(),
                solid: method.timing().hides_samples(),
                points: points
                    .iter()
                    .map(|&(id, bytes)| (bytes as f64, times[id]))
                    .collect(),
            })
            .collect(),
    };
    let panels: Vec<_> = WIDTHS.into_iter().zip(&cases).map(panel).collect();
    let title = "Time against table size, at 128 bits";
    let key = "Hollow marks leak their samples. Lines join Ziggurats of 4, 16, 64, 256 and 1,024 \
               rectangles.";
    scatter("memory", title, key, &panels)?;
    publish(
        "memory",
        &format!("![{title}](../images/memory.svg)"),
        &times,
    )
}
