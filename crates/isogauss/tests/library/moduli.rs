//! Residues for many moduli, against big integers.

use isogauss::{ErrorKind, Moduli, RandomSource, Sample};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::{backends, draw, keystream, sigma};

/// Both sides of each size at which a kernel changes, and of each word.
fn edge_moduli() -> Vec<u128> {
    let near = |bits: u32| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1];
    let edges = [1, 7, 15, 28, 31, 32, 56, 63].into_iter().flat_map(near);
    edges
        .chain([(1 << 64) - 59, (1 << 64) - 1, 1 << 64])
        .collect()
}

fn residue(x: impl Into<BigInt>, q: u128) -> u64 {
    x.into().mod_floor(&q.into()).try_into().unwrap()
}

fn random_words(count: usize) -> Vec<u128> {
    let mut bytes = vec![0; 16 * count];
    keystream(2).fill_bytes(&mut bytes).unwrap();
    Vec::from_iter(bytes.as_chunks().0.iter().map(|&x| u128::from_le_bytes(x)))
}

/// Writes and then adds `values` on every back end.
fn agrees<T: Sample + Into<BigInt>>(values: &[T], qs: &[u128]) {
    let times = |k: u8| -> Vec<Vec<u64>> {
        let row = |&q| values.iter().map(|&x| residue(x.into() * k, q)).collect();
        qs.iter().map(row).collect()
    };
    let (once, twice) = (times(1), times(2));
    for backend in backends() {
        let moduli = Moduli::new(qs).unwrap().with_backend(backend).unwrap();
        let mut rows = vec![vec![u64::MAX; values.len()]; qs.len()];
        moduli.reduce(&mut rows, values).unwrap();
        assert_eq!(rows, once, "{backend} {qs:?}");
        moduli.add_to(&mut rows, values).unwrap();
        assert_eq!(rows, twice, "{backend} {qs:?}");
    }
}

#[test]
fn backends_reduce_every_type_at_the_edges() {
    let emulated = std::env::var_os("ISOGAUSS_EMULATED").is_some();
    let words = random_words(if emulated { 2 } else { 40 });
    let mut qs = edge_moduli();
    qs.extend(words.iter().zip(64..).map(|(x, shift)| (x >> shift) + 1));
    for &q in qs.iter().rev().step_by(if emulated { 7 } else { 1 }) {
        macro_rules! each {
            ($($int:ident)*) => {$({
                // A quotient is rounded at the half-way points, and corrected at the multiples.
                let ends = [0, $int::MAX, $int::MIN];
                let starts = ends.into_iter().chain(words.iter().map(|&x| x as $int));
                let values = starts.flat_map(|x| {
                    let multiple = x.wrapping_sub(residue(x, q) as $int);
                    [x, multiple, multiple.wrapping_add((q / 2) as $int)]
                });
                let values = values.flat_map(|x| [x.wrapping_sub(1), x, x.wrapping_add(1)]);
                agrees(&Vec::from_iter(values), &[q]);
            })*};
        }
        each!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);
    }
}

#[test]
fn sums_carry_at_the_modulus() {
    for q in edge_moduli() {
        let edges = [0, 1, q / 2, q - 1, 2 * q - 2].map(|x| (x % q) as u64);
        for old in edges {
            let mut row = [old; 5];
            let moduli = Moduli::new(&[q]).unwrap();
            moduli.add_to([&mut row], &edges).unwrap();
            assert_eq!(row, edges.map(|x| residue(BigInt::from(x) + old, q)));
        }
    }
}

#[test]
fn every_row_has_the_same_stream_at_any_width() {
    // The centres put the support across the end of each number of digits, and of each sign.
    let mut laws = vec![sigma(3.2), sigma("2^40"), sigma("2^80"), sigma("2^120")];
    for bits in [27, 28, 31, 55, 56, 63, 83, 84, 111, 112, 126] {
        for center in [
            1i128 << bits,
            -1 << bits,
            (1 << bits) - 100,
            100 - (1 << bits),
        ] {
            laws.push(sigma(1).precision(16).center(center));
        }
    }
    let qs = edge_moduli();
    let moduli = Moduli::new(&qs).unwrap();
    for (index, law) in laws.iter().enumerate() {
        let count = if index < 4 { 2100 } else { 37 };
        let samples = draw(&law.build().unwrap(), 2 * count + 1);
        for backend in backends() {
            let gaussian = law.clone().backend(backend).build().unwrap();
            let mut sampler = gaussian.sampler(keystream(1));
            let mut flat = vec![7; qs.len() * (count + 1)];
            let rows = flat.chunks_mut(count + 1).map(|row| &mut row[..count]);
            sampler.fill_residues(rows, &moduli).unwrap();
            let rows = flat.chunks_mut(count + 1).map(|row| &mut row[..count]);
            sampler.add_to(rows, &moduli).unwrap();
            assert_eq!(sampler.sample::<i128>(), Ok(samples[2 * count]));

            let sums = samples.iter().zip(&samples[count..2 * count]);
            for (row, &q) in flat.chunks(count + 1).zip(&qs) {
                let (q, reduced) = (q as i128, |x: &i128| x.rem_euclid(q as i128));
                let sums = sums.clone().map(|(a, b)| (reduced(a) + reduced(b)) % q);
                let row = row.iter().map(|&x| i128::from(x));
                assert!(row.eq(sums.chain([7])), "{gaussian:?} modulo {q}");
            }
        }
    }
}

#[test]
fn one_modulus_reaches_the_end_of_u128() {
    for law in [sigma(3.2), sigma("2^61"), sigma("2^120")] {
        let gaussian = law.build().unwrap();
        let samples = draw(&gaussian, 100);
        for q in [1 << 64, (1 << 64) + 1, 1 << 127, (1 << 127) + 1, u128::MAX] {
            let (mut sampler, mut out) = (gaussian.sampler(keystream(1)), [0u128; 100]);
            sampler.fill_modulo(&mut out, q).unwrap();
            let expected = |&x| BigInt::from(x).mod_floor(&q.into());
            assert!(samples.iter().map(expected).eq(out.map(BigInt::from)));
            assert_eq!(sampler.fill_modulo(&mut [0i128], q).is_ok(), q <= 1 << 127);
        }
    }
}

#[test]
fn bad_moduli_and_rows_are_refused_with_nothing_changed() {
    for qs in [&[][..], &[0], &[5, -5], &[(1i128 << 64) + 1]] {
        assert_eq!(Moduli::new(qs).unwrap_err().kind(), ErrorKind::Invalid);
    }
    assert!(Moduli::new(&[u128::MAX]).is_err());

    let moduli = Moduli::new(&[97, u64::MAX]).unwrap();
    let gaussian = sigma(3.2).build().unwrap();
    let mut sampler = gaussian.sampler(keystream(1));
    let last = |value| [vec![0; 2999], vec![value]].concat();
    for (before, words) in [
        (vec![], "number of rows is 0; give 2"),
        (vec![last(0); 3], "number of rows is 3; give 2"),
        (vec![last(0), vec![0]], "row 1 has length 1"),
        (vec![last(97), last(0)], "row 0 is not reduced modulo 97"),
        (vec![last(1 << 63), last(0)], "row 0 is not reduced"),
        (vec![last(96), last(u64::MAX)], "row 1 is not reduced"),
    ] {
        let mut rows = before.clone();
        let own = moduli.add_to(&mut rows, &[1; 3000]);
        for error in [own, sampler.add_to(&mut rows, &moduli)].map(Result::unwrap_err) {
            assert!(error.to_string().contains(words), "{error}");
        }
        assert!(rows == before);
    }
    assert!(moduli.reduce(&mut [[0; 3]; 2], &[1, 2]).is_err());
    sampler.add_to(&mut [[]; 2], &moduli).unwrap();
    assert_eq!(sampler.sample::<i128>(), Ok(draw(&gaussian, 1)[0]));
}

#[test]
fn a_source_that_fails_half_way_adds_nothing() {
    let gaussian = sigma(3.2).method(isogauss::Method::Alias).build().unwrap();
    let (bytes, moduli) = (vec![0x5a; 100_000], Moduli::new(&[97, 101]).unwrap());
    let mut rows = vec![vec![96; 100_000]; 2];
    let error = gaussian.sampler(&bytes[..]).add_to(&mut rows, &moduli);
    assert!(matches!(error.unwrap_err().kind(), ErrorKind::Source(_)));
    assert!(rows.concat().iter().all(|&x| x == 96));

    // The same bytes do last for the first columns.
    rows[1].fill(u64::MAX);
    let written = gaussian
        .sampler(&bytes[..])
        .fill_residues(&mut rows, &moduli);
    assert!(written.is_err() && rows[1][0] < 101 && rows[1][99_999] == u64::MAX);
}
