//! The arithmetic decoder against a model in big integers.

use isogauss::{DiscreteGaussian, Method};
use isogauss_audit::seeded_bytes;
use num_bigint::BigUint;

use crate::{emulated, law, offsets, on_backends};

const BATCH: usize = 32;

/// The certificate's tree.
struct Model {
    bits: usize,
    first: i128,
    splits: Vec<BigUint>,
}

impl Model {
    fn new(gaussian: &DiscreteGaussian) -> Self {
        let plan = &gaussian.certificate().json()["plan"];
        let splits = plan["splits"].as_array().unwrap().iter();
        Self {
            bits: plan["range_bits"].as_u64().unwrap() as usize,
            first: plan["first"].as_i64().unwrap().into(),
            splits: splits
                .map(|s| s.as_str().unwrap().parse().unwrap())
                .collect(),
        }
    }

    fn full_range(&self) -> BigUint {
        (BigUint::from(1u8) << self.bits) - 1u8
    }

    fn offsets(&self, bytes: &[u8], count: usize) -> Vec<i128> {
        let (head, rest) = bytes.split_at(self.bits / 8);
        let mut bits = rest
            .iter()
            .flat_map(|byte| (0..8).rev().map(move |i| byte >> i & 1));
        let mut range = self.full_range();
        let mut offset = BigUint::from_bytes_be(head).min(&range - 1u8);
        let mut next = || {
            let mut node = 1;
            while node < self.splits.len() {
                let cut = (&range * &self.splits[node]) >> self.bits;
                node *= 2;
                if offset < cut {
                    range = cut;
                } else {
                    (offset, range, node) = (&offset - &cut, &range - &cut, node + 1);
                }
                while range.bits() < self.bits as u64 {
                    (range, offset) = (&range << 1, (&offset << 1) + bits.next().unwrap());
                }
            }
            self.first + (node - self.splits.len()) as i128
        };
        (0..count).map(|_| next()).collect()
    }

    /// The input that starts at the least one whose first symbol is at least `symbol`, less `back`.
    fn threshold(&self, symbol: usize, back: u8) -> Vec<u8> {
        let (mut start, mut range, mut width) = (BigUint::ZERO, self.full_range(), self.bits);
        let leaf = self.splits.len() + symbol;
        for child in (0..self.splits.len().ilog2())
            .rev()
            .map(|level| leaf >> level)
        {
            let cut = (&range * &self.splits[child / 2]) >> self.bits;
            if child % 2 == 1 {
                (start, range) = (start + &cut, range - cut);
            } else {
                range = cut;
            }
            let shift = self.bits - range.bits() as usize;
            (start, range, width) = (start << shift, range << shift, width + shift);
        }
        // Room for a batch of the dearest symbols.
        let length = width / 8 + BATCH * self.bits / 4;
        let input = (start << (8 * length - width)) - back;
        let mut bytes = input.to_bytes_le();
        bytes.resize(length, 0);
        bytes.reverse();
        bytes
    }
}

#[test]
fn each_threshold_parts_two_neighbours_at_every_width_of_range() {
    for (center, precision) in [
        ("0", 57),
        ("1/3", 100),
        ("1/2", 128),
        ("0", 200),
        ("-0.2", 256),
    ] {
        for gaussian in on_backends(&law(Method::ArithmeticVartime, "2.5", center, precision)) {
            let model = Model::new(&gaussian);
            let (low, high) = gaussian.certificate().tables().plan().evidence().support;
            for x in low + 1..=high {
                for back in [0, 1] {
                    let bytes = model.threshold((x - model.first) as usize, back);
                    let got = offsets(&gaussian, &bytes, 2);
                    assert_eq!(got[0], x - i128::from(back), "{gaussian:?}");
                    assert_eq!(got, model.offsets(&bytes, 2));
                }
            }
        }
    }
}

#[test]
fn backends_follow_the_model_and_a_moved_split_shows() {
    let laws = [("3.2", 40), ("40", 128), ("215", 256)];
    for (sigma, precision) in &laws[..if emulated() { 1 } else { 3 }] {
        for gaussian in on_backends(&law(Method::ArithmeticVartime, sigma, "0", *precision)) {
            let (mut model, random) = (Model::new(&gaussian), seeded_bytes(1, 8192));
            for bytes in [&vec![0; 8192], &vec![0xff; 8192], &random] {
                assert_eq!(offsets(&gaussian, bytes, 96), model.offsets(bytes, 96));
            }
            model.splits[3] += 4u8;
            assert_ne!(offsets(&gaussian, &random, 96), model.offsets(&random, 96));
        }
    }
}
