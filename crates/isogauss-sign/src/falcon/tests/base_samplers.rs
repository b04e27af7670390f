//! The base samplers' exact laws, and their draws.

use isogauss::internal::Weights;
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::fold::Fold;

use super::reference::RCDT;
use super::{KEY_512, stream};
use crate::falcon::base::{self, alias_table, ideal, weights};
use crate::{Method, RandomSource, Scheme, SigningKey};

const METHODS: [Method; 3] = [Method::Alias, Method::KnuthYao, Method::Cdt];

/// log2(R − 1), for the Rényi divergence R of order 513 from the ideal half-Gaussian.
fn renyi(weights: &Weights) -> f64 {
    let ideal = &ideal()[..weights.ranks().len()];
    let halves = ideal.iter().rev().chain(ideal).map(|p| p.clone() >> 1);
    weights.unfold().renyi_excess(halves, 513).log2_ceil()
}

#[test]
fn the_72_bit_table_is_falcons_own() {
    let mut above = 1 << 72;
    let tails = |weight| {
        above -= u128::try_from(weight).unwrap();
        above
    };
    let tails: Vec<_> = weights().ranks().iter().map(tails).collect();
    assert_eq!(tails, [&RCDT[..], &[0]].concat());
}

#[test]
fn the_default_diverges_less_than_falcons_table() {
    let falcon = renyi(&weights());
    assert!((-77.94..-77.92).contains(&falcon), "{falcon}");
    for table in [9, 10].map(alias_table) {
        assert!(renyi(&table.weights) < -128.0, "{}", renyi(&table.weights));
    }
    // A table that is one bit short is seen to be worse.
    assert!(renyi(&Weights::round(ideal().into_iter(), 71, Fold::Half)) > falcon + 6.0);
}

#[test]
fn each_base_draws_the_table_on_both_sides() {
    const BATCHES: usize = 200;
    for (method, logn) in METHODS
        .map(|method| (method, 9))
        .into_iter()
        .chain([(Method::Alias, 10)])
    {
        let base = base::of(method, logn).unwrap();
        let (mut source, mut random) = (stream(2), vec![0; base.scratch_bytes()]);
        let (mut counts, mut offsets) = ([0.0; 64], [0; BATCH]);
        for _ in 0..BATCHES {
            source
                .fill_bytes(&mut random[..base.batch_bytes()])
                .unwrap();
            base.scale_add(Cpu::best(), &mut random, 0, &mut offsets);
            offsets
                .iter()
                .for_each(|&x| counts[(x + 32) as usize] += 1.0);
        }
        for (rank, p) in ideal().iter().enumerate() {
            let expected = p.to_f64() * (BATCHES * BATCH / 2) as f64;
            for count in [counts[32 + rank], counts[31 - rank]] {
                let close = (count - expected).abs() < 5.0 * expected.sqrt() + 1.5;
                assert!(close, "{method} gave rank {rank} {count} times");
            }
        }
    }
}

#[test]
fn a_key_signs_with_the_base_that_it_is_given() {
    let key = SigningKey::from_bytes(Scheme::FALCON_512, KEY_512).unwrap();
    let [alias, knuth_yao, cdt] = METHODS.map(|method| {
        let key = key.with_base_sampler(method).unwrap();
        let signature = key.sign_bytes(b"text", stream(3)).unwrap();
        key.verifying_key()
            .verify_bytes(b"text", &signature)
            .unwrap();
        signature
    });
    assert_eq!(alias, key.sign_bytes(b"text", stream(3)).unwrap());
    assert!(alias != knuth_yao && knuth_yao != cdt && cdt != alias);
    assert!(key.with_base_sampler(Method::CdtVartime).is_err());
}
