//! The signer's parts against plain models.

use isogauss::internal::Real;
use isogauss::{Generator, Keystream, RandomSource};
use isogauss_core::arch::Cpu;

use super::blinding::{self, blind, blind_transformed};
use super::rejection::Rejection;
use super::rounding::lift;
use super::set::{N, Poly, Q, SETS, SecretPoly, Set};
use super::signer::{Attempt, MASK_REACH, Signer};
use crate::Blinding;
use crate::residues::{Ntt, center, reduce};

fn stream(number: u64) -> Keystream {
    Keystream::new(Generator::Aes256, &[6; 32], number)
}

fn key(set: &Set, number: u64) -> Vec<u8> {
    let key = set.generate_on(Cpu::best(), &mut stream(number));
    key.unwrap().to_vec()
}

/// x^i·p, for i < 2n.
fn turned(p: &Poly, i: usize) -> Vec<i64> {
    let term = |j: usize| (2 * N + j - i) % (2 * N);
    let sign = |k: usize| if k < N { 1 } else { -1 };
    (0..N)
        .map(term)
        .map(|k| sign(k) * i64::from(p[k % N]))
        .collect()
}

fn schoolbook(a: &Poly, b: &Poly) -> Poly {
    let mut sum = [0; N];
    for (i, &a) in a.iter().enumerate() {
        sum.iter_mut()
            .zip(turned(b, i))
            .for_each(|(sum, x)| *sum += i64::from(a) * x);
    }
    sum.map(|x| x.rem_euclid(Q.into()) as i16)
}

fn product(cpu: Cpu, a: &Poly, b: &Poly, random: &[u8; 8]) -> Poly {
    let mut out = [0; N];
    blinding::product(cpu, &Ntt::new(cpu, a), b, random, &mut out);
    out
}

fn dot(a: &[i64], b: &[i64]) -> i64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn joined(pair: &[SecretPoly; 2]) -> Vec<i64> {
    pair.iter().flat_map(|poly| poly.0).map(i64::from).collect()
}

#[test]
fn keys_have_their_weights_evenly_spread_and_satisfy_their_equation() {
    for set in SETS {
        let pair = set.read_secret(Cpu::best(), &key(&set, 0)).unwrap();
        let minus_g = pair.g.0.map(|x| (-x).rem_euclid(Q));
        assert_eq!(schoolbook(&pair.a, &pair.f.0), minus_g);
        let count = |size| pair.f.0.iter().filter(|x| x.abs() == size).count();
        assert_eq!([count(1), count(2)], set.weights);
        let other = SETS[(set.index + 2) % 4];
        assert!(other.read_secret(Cpu::best(), &key(&set, 0)).is_err());
    }
    // Each place is +1 in 60 keys of 400, give or take 7, and −1 as often.
    let mut counts = [[0; 3]; N];
    for number in 0..400 {
        let pair = SETS[0].read_secret(Cpu::best(), &key(&SETS[0], number));
        for (count, x) in counts.iter_mut().zip(pair.unwrap().f.0) {
            count[(x + 1) as usize] += 1;
        }
    }
    assert!(
        counts
            .iter()
            .all(|c| (28..95).contains(&c[0]) && (28..95).contains(&c[2]))
    );
}

#[test]
fn rounding_is_right_at_every_value() {
    let q2 = 2 * i32::from(Q);
    assert!((0..Q).all(|x| lift(x) % 2 == 0 && lift(x) % Q == x));
    for set in SETS {
        let (p, d) = (set.rounded_modulus(), set.dropped);
        for v in -2 * Q..=i16::MAX {
            let nearest = (i32::from(v).rem_euclid(q2) + (1 << (d - 1))) >> d;
            assert_eq!(set.round(v), nearest as i16 % p);
        }
        // The verifier recovers w from any value that rounding can give.
        for (w, seen) in (0..p).flat_map(|w| (0..p).map(move |seen| (w, seen))) {
            let z = center(w - seen, p);
            assert!((-p / 2..p / 2).contains(&z) && reduce(seen + z, p) == w);
        }
    }
}

#[test]
fn the_bounds_are_exact() {
    for set in SETS {
        let short = |t: &[i16], z: &[i16]| {
            let padded = |v: &[i16]| std::array::from_fn(|i| *v.get(i).unwrap_or(&0));
            set.is_short(&padded(t), &padded(z))
        };
        let (t, z) = (set.coefficient_bound, set.coefficient_bound >> set.dropped);
        assert!(short(&[t, -t], &[z, -z]));
        for sign in [1, -1] {
            assert!(!short(&[sign * (t + 1)], &[]) && !short(&[], &[sign * (z + 1)]));
        }
        let (mut left, mut full) = (set.norm_bound.pow(2) - (1 << (2 * set.dropped)), vec![]);
        while left > 0 {
            let x = left.isqrt().min(t as u64);
            left -= x * x;
            full.push(x as i16);
        }
        assert!(short(&full, &[1]) && !short(&[&full[..], &[1]].concat(), &[1]));
        // Its squared norm passes 2^32.
        assert!(!short(&[t; N], &[z; N]));
    }
}

#[test]
fn the_shift_is_the_greedy_sum_and_within_its_bound() {
    for (set, bound) in SETS.into_iter().zip([44950, 44950, 115538, 201592]) {
        assert_eq!(set.max_shift_norm(), bound);
        let key = key(&set, 1);
        let pair = set.read_secret(Cpu::best(), &key).unwrap();
        let signer = Signer::new(set, &key, Cpu::best(), Blinding::Off).unwrap();
        for hash in (0..20).map(|byte| [byte; 48]) {
            let mut sum = vec![0; 2 * N];
            for place in set.challenge(&hash) {
                let term = [turned(&pair.f.0, place), turned(&pair.g.0, place)].concat();
                let sign = if dot(&sum, &term) >= 0 { -1 } else { 1 };
                sum.iter_mut()
                    .zip(term)
                    .for_each(|(sum, x)| *sum += sign * x);
            }
            let mut attempt = Attempt::default();
            signer.respond(&mut attempt, &hash);
            assert_eq!(joined(&attempt.shift), sum);
            assert!(dot(&sum, &sum) <= bound.into());
        }
    }
}

#[test]
fn the_chance_of_keeping_is_right_to_128_bits_and_never_above_1() {
    for set in SETS {
        let (rejection, max) = (Rejection::new(&set), set.max_shift_norm());
        let e = |j: u32| Real::ratio(-i64::from(j), 2 * set.sigma.pow(2)).exp();
        // By Cauchy and Schwarz no overlap is greater, and E is still defined there.
        let widest = 32 * (max.isqrt() + 1) * MASK_REACH * set.sigma + max;
        assert!(4 * widest < set.sigma.pow(2) << 13);
        for norm in [0, 1, max / 2, max - 1, max] {
            for s in [0, 1, 777, set.sigma.pow(2), 80 * set.sigma.pow(2), widest] {
                let chance = (e(max - norm + 2 * s) << 1) / (Real::from(1) + e(4 * s));
                assert!(chance.surely_at_most(&(Real::from(1) + Real::pow2(-400))));
                for (step, overlap) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
                    let coin = ((&chance + (Real::from(step) >> 130)) << 192).floor();
                    if coin.bits() <= 192 && coin >= 0.into() {
                        let mut limbs = coin.iter_u64_digits();
                        let coin = std::array::from_fn(|_| limbs.next().unwrap_or(0));
                        assert_eq!(rejection.keeps(norm, overlap * s as i32, &coin), step < 0);
                    }
                }
            }
        }
    }
}

/// Checks the variance of kept candidates along their shifts, and the attempts that they take. The
/// same candidates, kept by the paper's constant, must fail that check.
fn check_variance(set: Set, count: usize) {
    let signer = Signer::new(set, &key(&set, 2), Cpu::best(), Blinding::Off).unwrap();
    let (mut sampler, mut attempt, mut source) = (signer.sampler(), Attempt::default(), stream(3));
    let (variance, stale) = (
        f64::from(set.sigma.pow(2)),
        [1.21, 2.18, 1.40, 1.61][set.index],
    );
    let (mut ours, mut papers, mut attempts) = (vec![], vec![], 0.0);
    while ours.len() < count {
        let hash = signer.commit(&mut attempt, &mut *sampler, &mut &b""[..], &mut source);
        let kept = signer.respond(&mut attempt, &hash.unwrap());
        let (z, v) = (joined(&attempt.masks), joined(&attempt.shift));
        let (overlap, norm) = (dot(&z, &v) as f64 / variance, dot(&v, &v) as f64 / variance);
        attempts += 1.0;
        if kept {
            ours.push(overlap.powi(2) / norm);
        }
        let mut coin = [0; 4];
        source.fill_bytes(&mut coin).unwrap();
        let coin = f64::from(u32::from_le_bytes(coin)) / 2f64.powi(32);
        if coin * stale * (-norm / 2.0).exp() * overlap.cosh() < 1.0 {
            papers.push(overlap.powi(2) / norm);
        }
    }
    let mean = |squares: &[f64]| squares.iter().sum::<f64>() / squares.len() as f64;
    let error = 4.0 * (2.0 / count as f64).sqrt();
    assert!((mean(&ours) - 1.0).abs() < error, "{}", mean(&ours));
    assert!((mean(&papers) - 1.0).abs() > error, "{}", mean(&papers));
    let m = [1.626, 7.121, 2.520, 3.945][set.index];
    assert!((attempts / count as f64 / m - 1.0).abs() < error);
}

#[test]
fn the_variance_along_the_shift_is_sigma_squared() {
    check_variance(SETS[1], 2000);
}

#[test]
#[ignore = "long; `scripts/test blzzrd-long` runs it"]
fn long_variance_of_every_set() {
    SETS.into_iter()
        .for_each(|set| check_variance(set, 100_000));
}

#[test]
fn blinding_turns_and_scales_and_leaves_the_product_alone() {
    let mut bytes = [0; 4 * N];
    stream(4).fill_bytes(&mut bytes).unwrap();
    let word = |i: usize| i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]]) % Q;
    let (a, b): (Poly, Poly) = (
        std::array::from_fn(word),
        std::array::from_fn(|i| word(N + i)),
    );
    let mut scale = 1;
    for turn in 0..2 * N {
        let expected = turned(&a, (2 * N - turn) % (2 * N)).into_iter();
        let expected = expected.map(|x| (x * scale).rem_euclid(Q.into()) as i16);
        let room = &mut [0; _];
        let blinded = blind(Cpu::best(), &a, turn as u16, turn as u16, room);
        assert!(blinded.iter().all(|x| x.abs() < Q));
        assert!(expected.eq(blinded.iter().map(|x| x.rem_euclid(Q))));
        let expected = Ntt::new(Cpu::best(), blinded);
        let a = Ntt::new(Cpu::best(), &a);
        let direct = blind_transformed(Cpu::best(), &a, turn as u16, turn as u16, room);
        assert_eq!(direct.values(), expected.values());
        scale = scale * 49 % i64::from(Q);
    }
    let expected = schoolbook(&a, &b);
    for random in bytes.as_chunks().0.iter().chain(&[[0; 8], [0xff; 8]]) {
        assert_eq!(product(Cpu::best(), &a, &b, random), expected);
    }
}

#[test]
fn a_blinded_product_changes_no_signature_before_hedging() {
    let sign = |blinding| {
        let signer = Signer::new(SETS[0], &key(&SETS[0], 0), Cpu::best(), blinding).unwrap();
        signer.sign_from(&mut &b"text"[..], &mut stream(2)).unwrap()
    };
    assert_eq!(sign(Blinding::Product), sign(Blinding::Off));
}

#[test]
fn no_short_signature_passes_the_stated_length() {
    for set in SETS {
        let [t, z] = set.frequencies();
        let cost = |of: &[u64], x: i16| {
            (of.iter().sum::<u64>() as f64 / of[of.len() / 2 + x as usize] as f64).log2()
        };
        // The most bits that a unit of the squared norm can cost.
        let rate = |of: &[u64], d: u32| {
            let extra = |x: i16| (cost(of, x) - cost(of, 0) - 1e-6) / f64::from(x << d).powi(2);
            (1..=set.coefficient_bound >> d)
                .map(extra)
                .fold(0.0, f64::max)
        };
        let rate = rate(&t, 0).max(rate(&z, set.dropped));
        let bits = 512.0 * (cost(&t, 0) + cost(&z, 0)) + rate * set.norm_bound.pow(2) as f64;
        let bytes = set.hash_bytes + ((bits + 2.0) / 8.0).ceil() as usize;
        assert_eq!(set.max_signature_bytes, bytes);
    }
}

/// Set-up is too slow for the emulator, so this leaves out the sampler and the coder's tables.
#[test]
fn backends_give_equal_keys_shifts_and_products() {
    let results = Cpu::available().map(|cpu| {
        let key = SETS[3].generate_on(cpu, &mut stream(5)).unwrap();
        let signer = Signer::new(SETS[3], &key, cpu, Blinding::Off).unwrap();
        let mut attempt = Attempt::default();
        let kept = signer.respond(&mut attempt, &[7; 48]);
        let [t, u] = &attempt.masks;
        let blinded = product(cpu, &t.0, &u.0, &[0xa7; 8]);
        (signer.public_key(), kept, joined(&attempt.masks), blinded)
    });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
#[ignore = "needs outside vectors; `scripts/test blzzrd` runs it"]
fn reference_vectors() {
    let folder = std::env::var("ISOGAUSS_VECTORS").unwrap();
    let text = std::fs::read_to_string(format!("{folder}/blzzrd/vectors.json")).unwrap();
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    let vectors = json["vectors"].as_array().unwrap();
    assert_eq!(vectors.len(), 20);
    for vector in vectors {
        let numbers = |key: &str| serde_json::from_value::<Vec<i16>>(vector[key].clone()).unwrap();
        let poly = |key: &str| -> Poly { numbers(key).try_into().unwrap() };
        let hex = |key: &str| -> Vec<u8> {
            let text = vector[key].as_str().unwrap();
            let byte = |i| u8::from_str_radix(&text[i..i + 2], 16).unwrap();
            (0..text.len()).step_by(2).map(byte).collect()
        };
        let index = ["I", "II", "III", "IV"]
            .iter()
            .position(|&name| vector["set"] == name);
        let (set, encoded) = (SETS[index.unwrap()], hex("encoded"));

        let parts = set.decode(Cpu::best(), &encoded).unwrap();
        assert_eq!((parts.t, parts.z), (poly("t"), poly("z")));
        assert_eq!(parts.hash[..set.hash_bytes], hex("c_theta"));
        assert_eq!(set.encode(Cpu::best(), &parts), encoded);
        let places = set.challenge(&parts.hash).into_iter();
        assert!(places.map(|place| place as i16).eq(numbers("c_indices")));

        let public = super::keys::write_public(&poly("public_key"));
        let public = crate::VerifyingKey::from_bytes(set.name.parse().unwrap(), &public).unwrap();
        let (message, signature) = (hex("message"), encoded.into());
        public.verify_bytes(&message, &signature).unwrap();
        assert!(
            public
                .verify_bytes(&[&message[..], &[0]].concat(), &signature)
                .is_err()
        );
    }
}
