//! The arithmetic and the bounds, against their definitions.

use std::array::from_fn;

use isogauss_core::arch::Cpu;

use super::bounds::{L, U, WEIGHT, high, key_margin, top, w_margin};
use super::ring::{self, HALF_Q, Multiplier, N, Poly, Q};
use super::{RingTesla, codec, hash};
use crate::algorithm::{Algorithm, Hedging};
use crate::options::Options;
use crate::{Generator, Keystream, RandomSource};

fn stream(number: u64) -> Keystream {
    Keystream::new(Generator::Aes256, &[3; 32], number)
}

fn centered(x: i64) -> i32 {
    (x + i64::from(HALF_Q)).rem_euclid(Q.into()) as i32 - HALF_Q
}

fn uniform(number: u64, bound: i32) -> Poly {
    let mut words = [[0; 4]; N];
    stream(number).fill_bytes(words.as_flattened_mut()).unwrap();
    words.map(|word| i32::from_le_bytes(word) % (bound + 1))
}

fn schoolbook(a: &Poly, b: &Poly) -> Poly {
    let term = |k: usize, i: usize| {
        let sign = if i <= k { 1 } else { -1 };
        sign * i64::from(a[i]) * i64::from(b[(N + k - i) % N])
    };
    from_fn(|k| centered((0..N).map(|i| term(k, i)).sum()))
}

#[test]
fn products_are_those_of_the_schoolbook() {
    // A constant has the same value at every root, which makes the inverse transform's sums largest.
    let constant = |x| from_fn(|i| if i == 0 { x } else { 0 });
    let mut inputs = vec![[Q - 1; N], [1 - Q; N], [HALF_Q; N], uniform(0, Q - 1)];
    inputs.extend([1, Q - 1, -HALF_Q].map(constant));
    for a in &inputs {
        for b in &inputs {
            let [values, scratch, product] = &mut [[0; N]; 3];
            ring::transform(b, values, scratch);
            Multiplier::new(a).times(values, product, scratch);
            assert!(values.iter().all(|x| x.abs() < 13 * Q));
            assert!(product.iter().all(|x| x.abs() < 11 * Q));
            ring::center(product);
            assert_eq!(*product, schoolbook(a, b));
        }
    }
}

#[test]
fn centring_is_right_on_each_side_of_every_wrap() {
    let edges = (-82..=82).flat_map(|k| [-1, 0, 1].map(|d| (k * i64::from(Q) / 2 + d) as i32));
    let mut p = [i32::MIN; N];
    for (x, edge) in p.iter_mut().zip(edges.chain([i32::MAX])) {
        *x = edge;
    }
    let expected = p.map(|x| centered(x.into()));
    ring::center(&mut p);
    assert_eq!(p, expected);
}

#[test]
fn a_factor_of_the_modulus_is_not_invertible() {
    let linear = |root: i32| from_fn(|i| *[-root, 1].get(i).unwrap_or(&0));
    assert!(!Multiplier::new(&linear(115_658)).is_invertible());
    assert!(Multiplier::new(&linear(2)).is_invertible());
}

#[test]
fn sparse_products_wrap_with_a_change_of_sign() {
    let (p, positions) = (uniform(1, Q - 1), [0, 1, 63, 64, 300, 511]);
    let (mut rotations, mut sum) = ([[0; N]; 2], [0; N]);
    ring::set_rotations(&mut rotations, &p);
    ring::add_sparse(&mut sum, -1, &rotations, &positions);
    ring::center(&mut sum);
    let c = from_fn(|i| -i32::from(positions.contains(&i)));
    assert_eq!(sum, schoolbook(&p, &c));
}

#[test]
fn top_is_the_sum_of_the_largest_magnitudes() {
    for (number, bound) in (0..).zip([0, 1, 2, 19, 160, 511, 512, 1023]) {
        for length in [1, WEIGHT - 1, WEIGHT, WEIGHT + 1, N] {
            let mut p = uniform(number, bound);
            p[length..].fill(0);
            let mut sorted = p.map(i32::abs);
            sorted.sort_unstable();
            assert_eq!(top(&p), sorted[N - WEIGHT..].iter().sum::<i32>());
        }
    }
    let lone = |x| key_margin(&from_fn(|i| if i == 77 { x } else { 0 }), U) >= 0;
    assert_eq!([-512, -511, 511, 512].map(lone), [false, true, true, false]);
}

/// Sweeps all q residues. Counts those that `accepts` although a shift of at most L changes their
/// high part, and those that it accepts in all.
fn sweep(accepts: impl Fn(i32) -> bool) -> (u32, u32) {
    let (mut unsafe_count, mut accepted) = (0, 0);
    for w in -HALF_Q..HALF_Q + 1 {
        if accepts(w) {
            // high() is monotonic until it wraps, so the two ends decide.
            let safe = w.abs() + L <= HALF_Q && high(w - L) == high(w + L);
            unsafe_count += u32::from(!safe);
            accepted += 1;
        }
    }
    (unsafe_count, accepted)
}

fn low(w: i32) -> i32 {
    let r = w & ((1 << 23) - 1);
    if r > 1 << 22 { r - (1 << 23) } else { r }
}

#[test]
fn no_accepted_residue_can_round_differently() {
    let (unsafe_count, accepted) = sweep(|w| {
        assert!(high(w) * (1 << 23) + low(w) == w);
        let accepts = w_margin(w) >= 0;
        assert!(accepts == (low(w).abs() < (1 << 22) - L && w.abs() <= HALF_Q - L));
        accepts
    });
    assert_eq!(unsafe_count, 0);
    // Six steps of high(), and the wrap.
    assert_eq!(accepted as i32, Q - 6 * (2 * L + 1) - 2 * L);
    for w in HALF_Q + 1..=HALF_Q + L {
        assert!(w_margin(w) < 0 && w_margin(-w) < 0 && w_margin(w - Q) < 0);
    }
}

#[test]
fn the_printed_bound_and_its_partial_mends_fail_the_sweep() {
    let edge = 2 * L as u32;
    assert_eq!(sweep(|w| low(w).abs() < (1 << 23) - L).0, 7 * edge);
    assert_eq!(sweep(|w| low(w).abs() < (1 << 22) - L).0, edge);
    let not_strict = |w: i32| low(w).abs() <= (1 << 22) - L && w.abs() <= HALF_Q - L;
    assert_eq!(sweep(not_strict).0, 6);
}

#[test]
fn the_challenge_has_distinct_positions() {
    assert_eq!(hash::challenge(&[0; 32])[..4], [471, 242, 360, 318]);
    for byte in 0..=255 {
        let c = hash::challenge(&[byte; 32]);
        assert!((0..WEIGHT).all(|i| c[i] < N && !c[..i].contains(&c[i])));
    }
}

/// The key is built by hand, since the sampler's set-up is too slow for the emulator.
#[test]
fn backends_sign_and_verify_alike() {
    let mut fields = Vec::new();
    for number in 0..3 {
        codec::pack(&mut fields, &uniform(number, 140), codec::SECRET_BITS);
    }
    let key = [&crate::checksum::of(codec::NAME, &fields)[..], &fields].concat();
    let results = Cpu::available().map(|cpu| {
        let options = Options {
            cpu,
            ..Options::default()
        };
        let (sign, public_key) = RingTesla.signer(&key, &options).unwrap();
        let signature = sign(&mut &b"text"[..], &mut stream(4), Hedging::UnlessFrozen).unwrap();
        let verify = RingTesla.verifier(&public_key, cpu).unwrap();
        verify(&mut &b"text"[..], &signature).unwrap();
        (public_key, signature)
    });
    let results: Vec<_> = results.collect();
    assert!(results.iter().all(|result| *result == results[0]));
}
