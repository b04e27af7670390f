//! Random bytes that repeat do not endanger a key.

use std::collections::HashSet;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use isogauss_core::arch::Cpu;
use isogauss_sign::internal::blzzrd::SETS;
use isogauss_sign::{Blinding, ErrorKind, Method, RandomSource, Scheme, SigningKey};

use crate::{assert_says, keys, stream};

fn key(scheme: Scheme) -> &'static SigningKey {
    keys().iter().find(|key| key.scheme() == scheme).unwrap()
}

/// A signature from the bytes that made the key.
fn sign(key: &SigningKey, message: &[u8]) -> Vec<u8> {
    let signature = key.sign_bytes(message, stream(0)).unwrap();
    let public = key.verifying_key();
    public.verify_bytes(message, &signature).unwrap();
    signature.into()
}

fn salt(key: &SigningKey) -> Vec<u8> {
    sign(key, b"text")[1..41].to_vec()
}

/// The part of a signature that its masks or its sampler decide.
fn response(scheme: Scheme, signature: &[u8]) -> Vec<f64> {
    if let Some(set) = SETS.iter().find(|set| set.name == scheme.name()) {
        let parts = set.decode(Cpu::best(), signature).unwrap();
        return parts.t.map(f64::from).to_vec();
    }
    if scheme == Scheme::RING_TESLA {
        let bit = |k: usize| i32::from(signature[k / 8] >> (k % 8) & 1);
        let field = |i: usize| (0..23).map(|j| bit(23 * i + j) << j).sum::<i32>() << 9 >> 9;
        return (0..512).map(|i| field(i).into()).collect();
    }
    let bits = |&byte: &u8| (0..8).rev().map(move |i| i32::from(byte >> i & 1));
    let mut bits = signature[41..].iter().flat_map(bits);
    let coefficient = |_| {
        let head = bits.by_ref().take(8).fold(0, |x, bit| 2 * x + bit);
        let high = bits.position(|bit| bit == 1).unwrap() as i32;
        f64::from((1 - 2 * (head >> 7)) * (high << 7 | head & 127))
    };
    (0..512).map(coefficient).collect()
}

/// The correlation between signatures of different messages from the same bytes, in standard errors.
fn dependence(key: &SigningKey) -> f64 {
    let response = |i: u8| response(key.scheme(), &sign(key, &[i]));
    let pairs = (0..20).flat_map(|i| response(2 * i).into_iter().zip(response(2 * i + 1)));
    let products: Vec<_> = pairs.map(|(x, y)| x * y).collect();
    products.iter().sum::<f64>() / products.iter().map(|x| x * x).sum::<f64>().sqrt()
}

#[test]
fn two_messages_from_the_same_bytes_get_independent_signatures() {
    for key in keys() {
        let score = dependence(&key.with_hedging());
        assert!(score.abs() < 4.5, "{key:?}: {score}");
        let frozen = key.scheme() == Scheme::RING_TESLA;
        assert_eq!(sign(key, b"") != sign(&key.with_hedging(), b""), frozen);
    }
    assert!(dependence(key(Scheme::RING_TESLA)) > 9.0);
}

#[test]
fn a_signature_does_not_reveal_the_bytes_that_made_the_key() {
    let mut bytes = [0; 4096];
    stream(0).fill_bytes(&mut bytes).unwrap();
    let pieces: HashSet<_> = bytes.windows(6).collect();
    for key in keys() {
        let signature = sign(&key.with_hedging(), b"text");
        assert!(!signature.windows(6).any(|piece| pieces.contains(piece)));
    }
    let key = key(Scheme::FALCON_512);
    let from = |seed: &[u8]| SigningKey::generate(key.scheme(), seed).unwrap();
    assert_eq!(from(&bytes[..32]).as_bytes(), key.as_bytes());
    assert_ne!(from(&salt(key)).as_bytes(), key.as_bytes());
}

#[test]
fn another_sampler_scheme_key_or_source_gives_another_salt() {
    let key = key(Scheme::FALCON_512);
    let salts = HashSet::from([
        salt(key),
        salt(&key.with_base_sampler(Method::KnuthYao).unwrap()),
        salt(&key.with_base_sampler(Method::Cdt).unwrap()),
        salt(&SigningKey::from_bytes(Scheme::FALCON_PADDED_512, key.as_bytes()).unwrap()),
        salt(&SigningKey::generate(key.scheme(), stream(1)).unwrap()),
        key.sign_bytes(b"text", stream(1)).unwrap().as_bytes()[1..41].to_vec(),
    ]);
    assert_eq!(salts.len(), 6);
}

#[test]
fn constant_bytes_sign_and_the_option_outlives_others() {
    for key in keys() {
        let hedged = key.with_hedging();
        let again = hedged.with_blinding(Blinding::Off).unwrap();
        let signature = again.sign_bytes(b"text", &[0; 32][..]).unwrap();
        let public = key.verifying_key();
        public.verify_bytes(b"text", &signature).unwrap();
        assert_eq!(hedged.sign_bytes(b"text", &[0; 32][..]), Ok(signature));
    }
}

#[test]
fn one_seed_makes_unrelated_keys_in_different_schemes() {
    let starts: HashSet<_> = keys().iter().map(|key| &key.as_bytes()[..64]).collect();
    assert_eq!(starts.len(), Scheme::ALL.len());
    for scheme in [Scheme::BLZZRD_1, Scheme::RING_TESLA] {
        assert_says(SigningKey::generate(scheme, &[7; 32][..]), "not random");
    }
}

/// A file that is rewritten each time it is read to its end.
struct Changing(Cursor<[u8; 1]>);

impl Read for Changing {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(out)?;
        self.0.get_mut()[0] += u8::from(length == 0);
        Ok(length)
    }
}

impl Seek for Changing {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn blzzrd_refuses_a_message_that_changes_under_its_masks() {
    let outcome = key(Scheme::BLZZRD_1).sign_reader(Changing(Cursor::new([0])), stream(0));
    let kind = outcome.unwrap_err().kind();
    assert_eq!(kind, ErrorKind::Io(io::ErrorKind::InvalidData));
}
