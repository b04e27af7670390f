//! Every leaf of a Knuth-Yao tree. The paths come from the certified weights alone.
//!
//! The model does not walk. Read as a big-endian integer, the inputs that reach a leaf are an
//! interval, and the intervals follow one another level by level.

use isogauss::{DiscreteGaussian, Method};
use isogauss_audit::seeded_bytes;
use num_bigint::BigUint;
use serde_json::Value;

use crate::model::{BATCH, Weights, certified, offset, stated};
use crate::{emulated, law, offsets, on_backends};

const PLANE: usize = BATCH / 8;

struct Tree {
    inputs: u64,
    shift: f64,
    /// Each leaf's first path, its last path and its rank.
    leaves: Vec<(BigUint, BigUint, usize)>,
}

impl Tree {
    fn new(draw: &Value, weights: &Weights) -> Self {
        let inputs = draw["circuit"]["inputs"].as_u64().unwrap();
        let shift = draw["center"].as_str().unwrap().parse().unwrap();
        let (mut left, total) = (weights.clone(), weights.values().sum::<BigUint>());
        let mut paths = Vec::new();
        while !left.is_empty() {
            let pair = [false, true].map(|negative| offset(shift, paths.len(), negative));
            assert_eq!(weights.get(&pair[0]), weights.get(&pair[1]));
            let weight: BigUint = pair.iter().filter_map(|x| left.remove(x)).sum();
            paths.push((weight << inputs) / &total);
        }
        let (mut next, mut leaves) = (BigUint::ZERO, Vec::new());
        for bit in (0..=inputs).rev() {
            for rank in (0..paths.len()).rev().filter(|&rank| paths[rank].bit(bit)) {
                let first = next.clone();
                next += BigUint::from(1u8) << bit;
                leaves.push((first, &next - 1u8, rank));
            }
        }
        assert_eq!(next, BigUint::from(1u8) << inputs);
        Self {
            inputs,
            shift,
            leaves,
        }
    }

    fn batch_bytes(&self) -> usize {
        (1 + self.inputs as usize) * PLANE
    }

    /// The planes of sample `at`, as a byte's place and a mask. The sign comes first.
    fn places(&self, at: usize) -> impl Iterator<Item = (usize, u8)> {
        (0..=self.inputs as usize).map(move |plane| (plane * PLANE + at % PLANE, 1 << (at / PLANE)))
    }

    fn write(&self, batch: &mut [u8], at: usize, path: &BigUint, negative: bool) {
        let inputs = (0..self.inputs).rev().map(|bit| path.bit(bit));
        for ((byte, mask), bit) in self.places(at).zip([negative].into_iter().chain(inputs)) {
            batch[byte] = batch[byte] & !mask | if bit { mask } else { 0 };
        }
    }

    fn read(&self, batch: &[u8], at: usize) -> i128 {
        let mut bits = self.places(at).map(|(byte, mask)| batch[byte] & mask != 0);
        let negative = bits.next().unwrap();
        let path = bits.fold(BigUint::ZERO, |path, bit| (path << 1) + u8::from(bit));
        let leaf = self.leaves.partition_point(|(_, last, _)| *last < path);
        offset(self.shift, self.leaves[leaf].2, negative)
    }
}

/// Whether both ends of every leaf of `weights`, with both signs, give that leaf's sample.
fn realises(gaussian: &DiscreteGaussian, weights: &Weights) -> bool {
    let plan = &gaussian.certificate().json()["plan"];
    assert_eq!(plan["multipliers"].as_array().unwrap().len(), 0);
    let tree = Tree::new(&plan["last"], weights);
    let mut probes = Vec::new();
    for (first, last, rank) in &tree.leaves {
        for negative in [false, true] {
            probes.extend([first, last].map(|path| (path, negative, *rank)));
        }
    }
    // The probes repeat until each lane has had one.
    let count = probes.len().next_multiple_of(BATCH);
    let mut bytes = vec![0; count / BATCH * tree.batch_bytes()];
    let mut expected = Vec::new();
    for (n, &(path, negative, rank)) in probes.iter().cycle().take(count).enumerate() {
        let batch = &mut bytes[n / BATCH * tree.batch_bytes()..];
        tree.write(batch, n % BATCH, path, negative);
        expected.push(offset(tree.shift, rank, negative));
    }
    offsets(gaussian, &bytes, count) == expected
}

#[test]
fn every_leaf_gives_its_certified_sample_on_all_backends() {
    let small = [
        ("0.01", "0", 16),
        ("1.2", "0", 16),
        ("1.55", "-1/2", 24),
        ("1", "-0.25", 8),
        ("0.6", "0.25", 16),
    ];
    let large = [
        ("0.01", "1/2", 128),
        ("2", "0", 128),
        ("3.33", "7", 128),
        ("6.15543", "0", 128),
        ("2", "0.125", 256),
        ("13", "0", 128),
    ];
    for &(sigma, center, bits) in small
        .iter()
        .chain(if emulated() { &[] } else { &large[..] })
    {
        for gaussian in on_backends(&law(Method::KnuthYao, sigma, center, bits)) {
            assert!(realises(&gaussian, &certified(&gaussian)), "{gaussian:?}");
        }
    }
}

#[test]
fn the_least_weight_moved_between_ranks_is_caught() {
    let gaussian = law(Method::KnuthYao, "2", "1/4", 128).build().unwrap();
    for (from, to) in [(1, -1), (-1, 1)] {
        let mut weights = certified(&gaussian);
        *weights.get_mut(&from).unwrap() -= 2u8;
        *weights.get_mut(&to).unwrap() += 2u8;
        assert!(!realises(&gaussian, &weights));
    }
}

#[test]
fn chains_follow_their_trees_to_the_ends_of_their_supports() {
    for (sigma, center, bits) in [
        ("215", "0", 128),
        ("19600", "1/2", 32),
        ("2^32", "-1/3", 16),
        ("2^120", "0.3", 8),
    ] {
        let gaussians = on_backends(&law(Method::KnuthYao, sigma, center, bits));
        let plan = &gaussians[0].certificate().json()["plan"];
        let [base, last] = ["base", "last"].map(|key| Tree::new(&plan[key], &stated(&plan[key])));
        let multipliers = plan["multipliers"].as_array().unwrap();
        let trees = std::iter::repeat_n(&base, multipliers.len()).chain([&last]);
        let multipliers = multipliers.iter().map(|k| k.as_i64().unwrap().into());

        // Samples 0 and 1 are the least and the greatest, and the others are seeded.
        let (mut bytes, mut expected) = (Vec::new(), vec![0i128; 256]);
        for (tree, k) in trees.zip([0].into_iter().chain(multipliers)) {
            let mut batch = seeded_bytes(bytes.len() as u64, tree.batch_bytes());
            let ways = tree
                .leaves
                .iter()
                .flat_map(|leaf| [(leaf, false), (leaf, true)]);
            for (at, sign) in [(0, 1), (1, -1)] {
                let (leaf, negative) = ways
                    .clone()
                    .min_by_key(|&(leaf, negative)| sign * offset(tree.shift, leaf.2, negative))
                    .unwrap();
                tree.write(&mut batch, at, &leaf.0, negative);
            }
            for (at, sum) in expected.iter_mut().enumerate() {
                *sum = *sum * k + tree.read(&batch, at);
            }
            bytes.extend(batch);
        }
        for gaussian in &gaussians {
            assert_eq!(offsets(gaussian, &bytes, expected.len()), expected);
            let [low, high] = [0, 1].map(|at| expected[at] + gaussian.law().origin());
            assert_eq!(gaussian.certificate().support(), low..=high);
        }
    }
}
