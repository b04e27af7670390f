//! A new centre on each call, beside the sampler of PQClean's AVX2 Falcon.

use std::hint::black_box;

use isogauss::{Keystream, PerCallGaussian};
use isogauss_bench::{Race, Result, Table, Targets, figure, publish};

const COUNT: usize = 4096;
const SIGMA: f64 = 1.5;
const SIGMA_MIN: f64 = 1.2778336969128337;
const SIGMA_MAX: f64 = 1.8205;

#[cfg(target_arch = "x86_64")]
mod pqclean {
    use pqcrypto_falcon as _;

    /// Its `sampler_context`: a ChaCha20 generator, and then σmin.
    #[repr(C)]
    struct Context {
        buffer: [u64; 64],
        position: usize,
        state: [u64; 32],
        kind: i32,
        sigma_min: f64,
    }

    unsafe extern "C" {
        fn PQCLEAN_FALCON512_AVX2_prng_refill(generator: *mut Context);
        fn PQCLEAN_FALCON512_AVX2_sampler(context: *mut Context, mu: f64, isigma: f64) -> i32;
    }

    /// A function of a centre and 1/σ.
    pub fn sampler(sigma_min: f64) -> Option<impl FnMut(f64, f64) -> i32> {
        is_x86_feature_detected!("avx2").then(|| {
            let mut context = Context {
                buffer: [0; 64],
                position: 0,
                state: [7; 32],
                kind: 0,
                sigma_min,
            };
            // SAFETY: the processor has AVX2, and the context has the C layout.
            unsafe { PQCLEAN_FALCON512_AVX2_prng_refill(&mut context) };
            // SAFETY: the same.
            move |mu, isigma| unsafe { PQCLEAN_FALCON512_AVX2_sampler(&mut context, mu, isigma) }
        })
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod pqclean {
    pub fn sampler(_: f64) -> Option<fn(f64, f64) -> i32> {
        None
    }
}

fn main() -> Result<()> {
    let gaussian = PerCallGaussian::builder(SIGMA_MIN, SIGMA_MAX)
        .precision(45)
        .build()?;
    let centers: Vec<f64> = (0..COUNT).map(|i| i as f64 * 0.377 - 700.0).collect();
    let (centers, sigmas) = (&centers, &vec![SIGMA; COUNT]);
    let mut race = Race::default();

    let mut sampler = gaussian.sampler(Keystream::from_os()?);
    let single = race.add(COUNT, move || {
        centers
            .iter()
            .map(|&c| sampler.sample(c, black_box(SIGMA)).unwrap())
            .sum::<i64>()
    });
    let mut array = |sigmas| {
        let (mut sampler, mut out) = (gaussian.sampler(Keystream::from_os()?), vec![0; COUNT]);
        Result::<_>::Ok(race.add(COUNT, move || {
            sampler.fill(black_box(&mut out), centers, sigmas).unwrap()
        }))
    };
    let (one_width, widths) = (array(&sigmas[..1])?, array(sigmas)?);
    let peer = pqclean::sampler(SIGMA_MIN).map(|mut sample| {
        race.add(COUNT, move || {
            centers.iter().map(|&c| sample(c, 1.0 / SIGMA)).sum::<i32>()
        })
    });
    let times = race.run(3.0)?;

    let speed = |id| peer.map(|peer| times[peer] / times[id]);
    let headings = ["ns a sample", "Speed over that of PQClean's AVX2 sampler"];
    let mut table = Table::new("σ = 1.5, in Falcon's range", headings);
    for (name, id) in [
        ("`sample`", single),
        ("`fill`, an array of centres", one_width),
        ("`fill`, arrays of centres and widths", widths),
    ] {
        let speed = speed(id).map_or("skipped".to_owned(), |ratio| figure(ratio) + "×");
        table.row(name, [figure(times[id]), speed]);
    }
    publish("per-call", &table.to_string(), &times)?;

    let mut targets = Targets::default();
    targets.at_least("Single calls against PQClean", 2.5, "×", speed(single));
    targets.at_least("Arrays against PQClean", 6.0, "×", speed(one_width));
    targets.enforce(&times)
}
