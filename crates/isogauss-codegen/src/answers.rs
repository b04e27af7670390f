//! The known answers of the C and Rust self-tests, which the library computes.

use std::iter::{Chain, Copied};
use std::slice::Iter;

use isogauss::{DiscreteGaussian, Error, RandomSource, SourceError};
use serde_json::{Value, json};

use crate::listing::Listing;
use crate::render::{array, hex};
use crate::test_bytes::{SEED, TestBytes};

const DIGEST_FACTOR: u32 = 0x2c1b_3c6d;
/// The samples of a case that are written out.
const FIRST: usize = 8;

struct Source<'a>(Chain<Copied<Iter<'a, u8>>, TestBytes>);

impl RandomSource for Source<'_> {
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        bytes
            .iter_mut()
            .zip(&mut self.0)
            .for_each(|(byte, next)| *byte = next);
        Ok(())
    }
}

/// The library's first `count` samples from `prefix`, and then from [`TestBytes`].
pub(crate) fn samples(
    gaussian: &DiscreteGaussian,
    prefix: &[u8],
    density: u32,
    count: usize,
) -> Result<Vec<i128>, Error> {
    let source = Source(prefix.iter().copied().chain(TestBytes::new(density)));
    let mut samples = vec![0; count];
    gaussian.sampler(source).fill(&mut samples)?;
    Ok(samples)
}

/// The fields of a self-test for samples of `bits` bits, which `literal` spells.
pub(crate) fn describe(
    gaussian: &DiscreteGaussian,
    listing: &Listing,
    bits: u32,
    literal: impl Fn(i128) -> String,
) -> Result<Value, Error> {
    let count = listing.batch.max(64) + 37;
    let shifts: Vec<_> = (0..bits).step_by(32).collect();
    let case = |(prefix, density): (usize, u32)| {
        let samples = samples(gaussian, &listing.edges[..prefix], density, count)?;
        let words = samples
            .iter()
            .flat_map(|sample| shifts.iter().map(move |shift| (sample >> shift) as u32));
        let digest = words.fold(0u32, |digest, word| {
            (digest ^ digest >> 15 ^ word).wrapping_mul(DIGEST_FACTOR)
        });
        let first: Vec<_> = samples[..FIRST].iter().copied().map(&literal).collect();
        Ok(json!({"prefix": prefix, "density": density, "digest": hex(digest), "first": first}))
    };
    let skewed = listing.densities.iter().map(|&density| (0, density));
    let cases = [(0, 1), (listing.edges.len(), 1)].into_iter().chain(skewed);
    Ok(json!({
        "cases": cases.map(case).collect::<Result<Vec<_>, Error>>()?,
        "count": count,
        "shifts": shifts,
        "seed": hex(SEED),
        "digest_factor": hex(DIGEST_FACTOR),
        "edges": array(&listing.edges, 16),
        "edge_count": listing.edges.len(),
    }))
}
