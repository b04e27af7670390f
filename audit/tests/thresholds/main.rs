//! Ties certificates to the running kernels.
//!
//! No statistical test sees an error of 2^−128. These tests feed each kernel the random bytes on
//! either side of every threshold, compare its samples with a plain model, and check that the
//! model's thresholds add up to the certified law.

mod alias;
mod alias2;
mod arithmetic;
mod cdt;
mod chain;
mod knuth_yao;
mod mixtures;
mod model;
mod pool;
mod shift;
mod shuffled;
mod sources;
mod spline;
mod worked;
mod ziggurat;

use isogauss::{Backend, Builder, DiscreteGaussian, Method};

/// Whether the processor is emulated, and so hundreds of times slower.
fn emulated() -> bool {
    std::env::var_os("ISOGAUSS_EMULATED").is_some()
}

fn law(method: Method, sigma: &str, center: &str, precision: u32) -> Builder {
    let builder = DiscreteGaussian::builder().sigma(sigma).center(center);
    builder.precision(precision).method(method)
}

/// The law on each back end. An emulator runs only the one that it is there for.
fn on_backends(law: &Builder) -> Vec<DiscreteGaussian> {
    let wanted = |backend: &&Backend| {
        backend.is_available() && (!emulated() || **backend == Backend::best())
    };
    let build = |&backend| law.clone().backend(backend).build().unwrap();
    Backend::ALL.iter().filter(wanted).map(build).collect()
}

/// The first `count` samples that `bytes` give, as offsets from the origin.
fn offsets(gaussian: &DiscreteGaussian, bytes: &[u8], count: usize) -> Vec<i128> {
    let mut samples = vec![0; count];
    gaussian.sampler(bytes).fill(&mut samples).unwrap();
    let origin = gaussian.law().origin();
    samples.iter_mut().for_each(|x| *x -= origin);
    samples
}
