//! isogauss beside other samplers, and the chart.

use std::convert::Infallible;
use std::hint::black_box;

use frodo_kem::hazmat::{Frodo640, FrodoCdfSample, Sample};
use isogauss::{Backend, Generator, Keystream, RandomSource};
use isogauss_bench::{
    Across, BULK, Id, Panel, Race, Result, Series, Table, Targets, Times, WIDTHS, Worker, figure,
    keystream, publish, scatter, sigma,
};
use prio::dp::{Rational, distributions::DiscreteGaussian};
use rand::{distr::Distribution, rngs::StdRng};
use rand_distr::Normal;

const CONSTANT: &str = "constant time";
const VARIABLE: &str = "variable time";
const FRODO_WIDTH: &str = "2.8";
/// [`WIDTHS`] as fractions.
const RATIOS: [(u128, u128); 5] = [(16, 5), (215, 1), (19600, 1), (1 << 40, 1), (1 << 80, 1)];

struct Row {
    name: &'static str,
    precision: String,
    timing: &'static str,
    /// Each entrant with its width, or why the peer is missing.
    cases: Result<Vec<(String, Id)>>,
}

impl Row {
    /// The time of the fastest entrant at a width.
    fn time(&self, width: &str, times: &Times) -> Option<f64> {
        let cases = self.cases.iter().flatten().filter(|case| case.0 == width);
        cases.map(|case| times[case.1]).reduce(f64::min)
    }
}

fn ours(race: &mut Race, precision: u32, widths: &[&str]) -> Result<Row> {
    let (mut cases, mut timing) = (vec![], CONSTANT);
    for &width in widths {
        let gaussian = sigma(width).precision(precision).build()?;
        if gaussian.method().timing() != isogauss::Timing::Constant {
            assert!(gaussian.method().timing().hides_samples());
            timing = "constant time, or isochronous";
        }
        let id = match width {
            FRODO_WIDTH => race.add_gaussian_as::<i16>(&gaussian, BULK),
            _ => race.add_gaussian(&gaussian, BULK),
        };
        cases.push((width.to_owned(), id));
    }
    Ok(Row {
        name: "isogauss",
        precision: format!("proven 2^−{precision}"),
        timing,
        cases: Ok(cases),
    })
}

/// The sampler maps random words in place. It gets the fastest generator at hand, which is ours.
fn frodo(race: &mut Race) -> Result<Vec<(String, Id)>> {
    const COUNT: usize = 640 * 8;
    let mut aes = keystream(Generator::Aes256, Backend::best());
    let mut words = vec![0u16; COUNT];
    let id = race.add(COUNT, move || {
        aes.fill_bytes(bytemuck::cast_slice_mut(&mut words))
            .unwrap();
        FrodoCdfSample::<Frodo640>::default().sample(&mut words);
        black_box(&mut words);
    });
    Ok(vec![(FRODO_WIDTH.to_owned(), id)])
}

fn prio(race: &mut Race) -> Result<Vec<(String, Id)>> {
    // Enough that the least run is not merely the one with the fewest rejections.
    const COUNT: usize = 256;
    let mut cases = vec![];
    for (width, (n, d)) in WIDTHS.iter().zip(RATIOS) {
        let gaussian = DiscreteGaussian::new(Rational::from_unsigned(n, d)?)?;
        let mut rng: StdRng = rand::make_rng();
        let draw = move || (0..COUNT).for_each(|_| drop(black_box(gaussian.sample(&mut rng))));
        cases.push((width.to_string(), race.add(COUNT, draw)));
    }
    Ok(cases)
}

/// Our generator for peers that take words, which it makes in bulk.
struct Words {
    aes: Keystream,
    words: [u64; 512],
    next: usize,
}

impl Words {
    fn new() -> Self {
        let (aes, words) = (keystream(Generator::Aes256, Backend::best()), [0; 512]);
        Self {
            aes,
            words,
            next: words.len(),
        }
    }

    #[inline]
    fn word(&mut self) -> u64 {
        if self.next >= self.words.len() {
            self.aes
                .fill_bytes(bytemuck::cast_slice_mut(&mut self.words))
                .unwrap();
            self.next = 0;
        }
        self.next += 1;
        self.words[self.next - 1]
    }
}

impl rand_core_0_9::CryptoRng for Words {}

impl rand_core_0_9::RngCore for Words {
    fn next_u32(&mut self) -> u32 {
        self.word() as u32
    }

    fn next_u64(&mut self) -> u64 {
        self.word()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.aes.fill_bytes(bytes).unwrap();
    }
}

impl rand::TryRng for Words {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word() as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.word())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core_0_9::RngCore::fill_bytes(self, bytes);
        Ok(())
    }
}

/// The variance 10 is the nearest to 3.2².
fn binomial(race: &mut Race) -> Result<Vec<(String, Id)>> {
    const COUNT: usize = 4096;
    let mut aes = Words::new();
    let id = race.add(COUNT, move || fhe_util::sample_vec_cbd(COUNT, 10, &mut aes));
    Ok(vec![(WIDTHS[0].to_owned(), id)])
}

/// With our generator and with rand's. A double has too few bits for σ = 2^80.
fn rounded_normal(race: &mut Race) -> Result<Vec<(String, Id)>> {
    fn enter(race: &mut Race, normal: Normal<f64>, mut rng: impl rand::Rng + 'static) -> Id {
        let mut out = vec![0; 4096];
        race.add(out.len(), move || {
            out.fill_with(|| normal.sample(&mut rng).round() as i64);
            black_box(&mut out);
        })
    }
    let mut cases = vec![];
    for (width, (n, d)) in WIDTHS.iter().zip(RATIOS).filter(|(_, (n, _))| *n < 1 << 53) {
        let normal = Normal::new(0.0, n as f64 / d as f64)?;
        let ids = [
            enter(race, normal, Words::new()),
            enter(race, normal, rand::make_rng::<StdRng>()),
        ];
        cases.extend(ids.map(|id| (width.to_string(), id)));
    }
    Ok(cases)
}

fn outside(race: &mut Race, worker: Result<Worker>) -> Result<Vec<(String, Id)>> {
    let cases = worker?.enter(race)?;
    Ok(cases.into_iter().map(|c| (c.column, c.id)).collect())
}

fn main() -> Result<()> {
    let mut race = Race::default();
    let r = &mut race;
    let peer = |name, precision: &str, timing, cases| Row {
        name,
        precision: precision.to_owned(),
        timing,
        cases,
    };
    let lattigo = outside(r, Worker::go("lattigo"));
    let sage = outside(r, Worker::python("peers/sage_peer.py"));
    let opendp = outside(r, Worker::python("peers/opendp_peer.py"));
    let rows = [
        ours(r, 128, &WIDTHS)?,
        ours(r, 64, &WIDTHS)?,
        peer("Lattigo 6.2", "rounded float", VARIABLE, lattigo),
        peer("Sage (passagemath 10.8)", "53-bit floats", VARIABLE, sage),
        peer("prio 0.18", "exact", VARIABLE, prio(r)),
        peer("OpenDP 0.16", "exact", VARIABLE, opendp),
        ours(r, 16, &[FRODO_WIDTH])?,
        peer("frodo-kem 0.1", "16-bit table", CONSTANT, frodo(r)),
        peer("fhe-util 0.1", "binomial", CONSTANT, binomial(r)),
        peer(
            "rand_distr 0.6",
            "rounded float",
            VARIABLE,
            rounded_normal(r),
        ),
    ];
    let times = race.run(12.0)?;

    let widths = [&[FRODO_WIDTH][..], &WIDTHS].concat();
    let headings = ["Precision", "Timing"].map(String::from).into_iter();
    let headings = headings.chain(widths.iter().map(|width| format!("σ = {width}")));
    let mut table = Table::new("ns a sample", headings);
    let mut skipped = String::new();
    for row in &rows {
        if let Err(error) = &row.cases {
            skipped += &format!("Skipped {}: {error}.\n\n", row.name);
            continue;
        }
        let cells = widths.iter().map(|&width| {
            let ours = &rows[if width == FRODO_WIDTH { 6 } else { 0 }];
            match row.time(width, &times).zip(ours.time(width, &times)) {
                Some((ns, _)) if row.name == ours.name => figure(ns),
                Some((ns, ours)) => format!("{} ({}×)", figure(ns), figure(ns / ours)),
                None => String::new(),
            }
        });
        let claims = [row.precision.clone(), row.timing.to_owned()];
        table.row(row.name, claims.into_iter().chain(cells));
    }

    // Our default setting, and every peer.
    let series = |row: &Row| {
        let sigmas = RATIOS.map(|(n, d)| n as f64 / d as f64);
        let points = [2.8].into_iter().chain(sigmas).zip(&widths);
        let points = points.filter_map(|(sigma, width)| Some((sigma, row.time(width, &times)?)));
        Series {
            name: row.name.split(' ').next().unwrap_or_default().to_owned(),
            solid: row.timing != VARIABLE,
            points: points.collect(),
        }
    };
    let peers = rows.iter().filter(|row| row.name != "isogauss");
    let panel = Panel {
        title: "Time a sample, generator included".to_owned(),
        across: Across::Width,
        series: [&rows[0]].into_iter().chain(peers).map(series).collect(),
    };
    let key = "Hollow marks take a time that depends on the sample. isogauss is at 128 bits.";
    scatter("performance", "Time against width", key, &[panel])?;
    publish("peers", &format!("{table}\n{skipped}"), &times)?;

    let first = |row: &Row| row.time("3.2", &times);
    let ratio = first(&rows[2]).zip(first(&rows[0])).map(|(a, b)| a / b);
    let mut targets = Targets::default();
    let case = "Speed against Lattigo, σ = 3.2, precision 128";
    targets.at_least(case, 25.0, "×", ratio);
    targets.enforce(&times)
}
