//! What BLZZRD adds to `conformance`.

use isogauss_core::arch::Cpu;
use isogauss_sign::internal::blzzrd::SETS;
use isogauss_sign::{Backend, Blinding, Scheme, SigningKey};

use crate::{assert_says, stream};

fn keys() -> [SigningKey; 4] {
    SETS.map(|set| SigningKey::generate(set.name.parse().unwrap(), stream(0)).unwrap())
}

#[test]
fn each_changed_bit_truncation_and_extension_is_rejected() {
    for (key, set) in keys().into_iter().zip(SETS) {
        let public = key.verifying_key();
        let good = Vec::from(key.sign_bytes(b"text", stream(1)).unwrap());
        let flips = (0..8 * good.len()).map(|bit| {
            let mut changed = good.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            changed
        });
        let cuts = (0..good.len()).map(|length| good[..length].to_vec());
        let longer = (0..=255).map(|byte| [&good[..], &[byte]].concat());
        let padded = (1..300)
            .flat_map(|zeros| [0, 1].map(|last| [&good[..], &vec![0; zeros], &[last]].concat()));
        for (i, bad) in flips.chain(cuts).chain(longer).chain(padded).enumerate() {
            assert!(public.verify_bytes(b"text", &bad[..].into()).is_err());
            // Whatever the decoder's quick test accepts, encoding gives back.
            if i % 4 == 0
                && bad.len() < good.len() + 9
                && let Ok(parts) = set.decode(Cpu::best(), &bad)
            {
                assert_eq!(set.encode(Cpu::best(), &parts), bad);
            }
        }
    }
}

#[test]
fn a_raw_secret_key_serves_one_set_even_where_weights_agree() {
    let [key, ..] = keys();
    let other = SigningKey::from_bytes(Scheme::BLZZRD_2, key.as_bytes());
    assert_says(other, "checksum is wrong, or is another scheme's");
}

#[test]
fn the_frequencies_of_t_are_those_that_doubles_give() {
    let totals = [9041669322, 4499811630, 10513567660, 11396706684];
    for (set, total) in SETS.into_iter().zip(totals) {
        let [frequencies, _] = set.frequencies();
        let bell = |t: i32| (-0.5 * (f64::from(t) / f64::from(set.sigma)).powi(2)).exp();
        let expected = (-4096..4096).map(|t| 1 + (16777216.0 * bell(t)) as u64);
        assert!(expected.eq(frequencies.iter().copied()));
        assert_eq!(frequencies.iter().sum::<u64>(), total);
    }
}

#[test]
fn every_blinding_signs_alike_on_every_back_end() {
    for key in keys() {
        let plain = key.sign_bytes(b"text", stream(2)).unwrap();
        let rounds = [2, 3, 16].map(Blinding::Rounds);
        for blinding in [Blinding::Product, Blinding::Split]
            .into_iter()
            .chain(rounds)
        {
            let blind = key.with_blinding(blinding).unwrap();
            let signature = blind.sign_bytes(b"text", stream(2)).unwrap();
            key.verifying_key()
                .verify_bytes(b"text", &signature)
                .unwrap();
            assert_ne!(signature, plain);
            let portable = blind.with_backend(Backend::Portable).unwrap();
            assert_eq!(portable.sign_bytes(b"text", stream(2)), Ok(signature));
        }
    }
}

#[test]
fn blinding_that_cannot_serve_is_refused() {
    let [key, ..] = keys();
    for count in [0, 1, 17] {
        assert_says(key.with_blinding(Blinding::Rounds(count)), "give 2 to 16");
    }
    let falcon = crate::keys()
        .iter()
        .find(|key| key.scheme() == Scheme::FALCON_512);
    assert_says(
        falcon.unwrap().with_blinding(Blinding::Split),
        "only BLZZRD",
    );
}

#[test]
#[ignore = "long; `scripts/test blzzrd-long` runs it"]
fn long_round_trips() {
    let mut source = stream(3);
    for (set, most_bits) in SETS.into_iter().zip([5700, 5020, 6235, 6725]) {
        let mut bits = 0;
        for blinding in [Blinding::Off, Blinding::Split].repeat(50) {
            let key = SigningKey::generate(set.name.parse().unwrap(), &mut source).unwrap();
            let (key, public) = (key.with_blinding(blinding).unwrap(), key.verifying_key());
            for message in (0..1000u32).map(u32::to_le_bytes) {
                let signature = key.sign_bytes(&message, &mut source).unwrap();
                public.verify_bytes(&message, &signature).unwrap();
                bits += 8 * signature.as_bytes().len();
            }
        }
        assert!(bits <= most_bits * 100_000, "{}: {bits}", set.name);
    }
}
