//! Signatures must be spherical Gaussians, or they leak the basis. A wrong sampler's signatures
//! still verify, so this looks along the directions in which it would show.

use isogauss::internal::Engine;
use isogauss_core::arch::Cpu;
use isogauss_core::per_call::Range;

use super::reference::Plain;
use super::{KEY_512, first_half, stream};
use crate::Method;
use crate::algorithm::{Algorithm, Hedging};
use crate::falcon::complex::{Four, Quad};
use crate::falcon::set::{COMPRESSED_512, COMPRESSED_1024, Falcon, Q, SIGMA_MAX};
use crate::falcon::tree::{self, Tree};
use crate::falcon::{Basis, base, fft, leaf};
use crate::options::Options;

/// A point c and its s2.
type Signed = (Vec<i16>, Vec<i16>);

/// Values that should be independent standard normals, the same number from each signature.
#[derive(Default)]
struct Normals {
    /// For each direction, the sums of the first, second and fourth powers.
    sums: Vec<[f64; 3]>,
    /// The sum of the products of neighbouring directions.
    neighbours: f64,
    count: f64,
}

impl Normals {
    fn add(&mut self, values: &[f64]) {
        self.sums.resize(values.len(), [0.0; 3]);
        for (sums, x) in self.sums.iter_mut().zip(values) {
            *sums = [sums[0] + x, sums[1] + x * x, sums[2] + x * x * x * x];
        }
        self.neighbours += values.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>();
        self.count += 1.0;
    }

    /// The largest departure of any statistic, in standard deviations.
    fn worst(&self) -> f64 {
        let directions = self.sums.len() as f64;
        let mut scores = vec![self.neighbours / (self.count * directions).sqrt()];
        for (power, mean, variance) in [(0, 0.0, 1.0), (1, 1.0, 2.0), (2, 3.0, 96.0)] {
            let score = |sums: &[f64; 3]| {
                (sums[power] - mean * self.count) / (variance * self.count).sqrt()
            };
            let each: Vec<_> = self.sums.iter().map(score).collect();
            scores.push(each.iter().sum::<f64>() / directions.sqrt());
            // One direction's fourth powers are too skewed to be scored alone.
            if power < 2 {
                let scatter = each.iter().map(|z| z * z - 1.0).sum::<f64>();
                scores.push(scatter / (2.0 * directions).sqrt());
                scores.extend(each);
            }
        }
        assert!(scores.iter().all(|score| score.is_finite()));
        scores.into_iter().map(f64::abs).fold(0.0, f64::max)
    }
}

/// Of some 25,000 scores of correct signatures, one passes this with a chance near 1 in 1,000.
const LIMIT: f64 = 6.0;

/// The worst scores along the coefficients, along the two orthogonal rows at each root, and along
/// every Gram-Schmidt vector of the secret basis.
fn scores(falcon: &Falcon, key: &[u8], signatures: impl Iterator<Item = Signed>) -> [f64; 3] {
    let cpu = Cpu::best();
    let (_, sigmas, public_key) = Basis::expand(falcon, cpu, key).unwrap();
    let [f, g, _] = falcon
        .decode_secret_key(key)
        .unwrap()
        .map(|p| fft::forward(cpu, &p));
    let (q, quads) = (Four::from(f64::from(Q)), f.len());
    let d: Vec<_> = (0..quads).map(|j| f[j].norm() + g[j].norm()).collect();
    let lengths = [d.clone(), d.iter().map(|&d| q * q / d).collect()];
    let ratios = lengths
        .clone()
        .map(|mut lengths| tree::factor(&mut lengths));

    let mut normals: [Normals; 3] = Default::default();
    for (point, s2) in signatures {
        let s1 = first_half(falcon, &public_key, &point, &s2);
        let plain = s1.iter().chain(&s2).map(|&x| f64::from(x) / falcon.sigma);
        let (s1, s2) = (fft::forward(cpu, &s1), fft::forward(cpu, &s2));
        let coordinate = |row: usize, j: usize| -> Quad {
            match row {
                0 => (s1[j].mul_conj(g[j]) - s2[j].mul_conj(f[j])).scale(Four::from(1.0) / d[j]),
                _ => (s1[j] * f[j] + s2[j] * g[j]).scale(Four::from(1.0) / q),
            }
        };
        let (mut at_roots, mut at_leaves) = (Vec::new(), Vec::new());
        for row in 0..2 {
            let mut target: Vec<_> = (0..quads).map(|j| coordinate(row, j)).collect();
            for (values, lengths) in target.iter().zip(&lengths[row]) {
                for (value, length) in values.lanes().into_iter().zip(lengths.0) {
                    let scale = (length / (4 * quads) as f64).sqrt() / falcon.sigma;
                    at_roots.extend([value.re * scale, value.im * scale]);
                }
            }
            // If every draw is zero, each centre is the coordinate along a Gram-Schmidt vector.
            let mut record = Plain(|centre, sigma| {
                at_leaves.push(centre / sigma);
                0.0
            });
            let (ratios, leaves) = (&ratios[row], &sigmas[4 * quads * row..][..4 * quads]);
            Tree { ratios, leaves }
                .sample(cpu, &mut target, &mut record)
                .unwrap();
        }
        for (normals, values) in normals
            .iter_mut()
            .zip([plain.collect(), at_roots, at_leaves])
        {
            normals.add(&values);
        }
    }
    normals.map(|normals| normals.worst())
}

#[test]
fn signatures_are_spherical_along_the_secret_basis() {
    for (falcon, method, count) in [
        (COMPRESSED_512, Method::Alias, 4000),
        (COMPRESSED_1024, Method::Alias, 2000),
        (COMPRESSED_512, Method::KnuthYao, 1000),
        (COMPRESSED_512, Method::Cdt, 1000),
    ] {
        let mut source = stream(4);
        let key = falcon.generate(&mut source).unwrap();
        let options = Options {
            base: Some((method.name(), base::of(method, falcon.logn).unwrap())),
            ..Options::default()
        };
        let (sign, _) = falcon.signer(&key, &options).unwrap();
        let signatures = (0..count).map(|_| {
            let signature = sign(&mut &b"text"[..], &mut source, Hedging::Always).unwrap();
            let (salt, s2) = falcon.decode_signature(&signature).unwrap();
            (falcon.hash_to_point(salt, &mut &b"text"[..]).unwrap(), s2)
        });
        let scores = scores(&falcon, &key, signatures);
        assert!(
            scores.iter().all(|&score| score < LIMIT),
            "{} with {method}: {scores:?}",
            falcon.name
        );
    }
}

/// The scores of valid signatures from leaves whose widths `spoil` has changed.
fn planted(spoil: impl Fn(&mut [f64])) -> [f64; 3] {
    let (falcon, cpu, mut source) = (COMPRESSED_512, Cpu::best(), stream(5));
    let (basis, mut sigmas, _) = Basis::expand(&falcon, cpu, KEY_512).unwrap();
    spoil(&mut sigmas);
    let engine = Engine::new(cpu, Range::new(1.2, SIGMA_MAX, 0), base::alias(9));
    let leaves = leaf::widths(&engine, &sigmas);
    let signatures = (0..600u16).map(|i| {
        let point = falcon
            .hash_to_point(&[0; 40], &mut &i.to_le_bytes()[..])
            .unwrap();
        let s2 = engine.lend(&mut engine.memory(), &mut source, |sampler| {
            basis.attempt(&point, &leaves, sampler)
        });
        (
            point,
            s2.unwrap().unwrap().into_iter().map(|x| x as i16).collect(),
        )
    });
    scores(&falcon, KEY_512, signatures)
}

#[test]
fn planted_faults_are_seen() {
    assert!(planted(|_| {}).iter().all(|&score| score < LIMIT));
    let narrow = planted(|sigmas| sigmas.iter_mut().for_each(|sigma| *sigma *= 0.99));
    assert!(narrow.iter().all(|&score| score > LIMIT), "{narrow:?}");
    let one_leaf = planted(|sigmas| sigmas[0] *= 1.3);
    assert!(one_leaf[0] < LIMIT && one_leaf[2] > LIMIT, "{one_leaf:?}");
    let misplaced = planted(|sigmas| sigmas[..256].reverse());
    assert!(
        misplaced[1] > LIMIT && misplaced[2] > LIMIT,
        "{misplaced:?}"
    );
}
