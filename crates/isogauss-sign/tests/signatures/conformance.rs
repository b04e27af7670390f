//! What every scheme must do.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use isogauss_sign::signature::{SignatureEncoding, Signer, Verifier};
use isogauss_sign::{
    Backend, ErrorKind, RandomSource, Scheme, Signature, SigningKey, SourceError, VerifyingKey,
};

use crate::{assert_says, keys, stream};

#[track_caller]
fn assert_bad(key: &VerifyingKey, message: &[u8], signature: &[u8]) {
    let outcome = key.verify_bytes(message, &signature.into());
    let kind = outcome.map_err(|error| error.kind());
    assert_eq!(kind, Err(ErrorKind::BadSignature), "{key:?}");
}

#[test]
fn names_are_distinct_and_parse() {
    for (i, scheme) in Scheme::ALL.iter().enumerate() {
        assert_eq!(scheme.name().parse(), Ok(*scheme));
        assert!(!Scheme::ALL[..i].contains(scheme));
    }
    assert_says("falcon".parse::<Scheme>(), "use one of falcon-512, ");
}

#[test]
fn signatures_bind_their_message_and_key() {
    for key in keys() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        assert_eq!(key.as_bytes().len(), scheme.secret_key_bytes());
        assert_eq!(public.as_bytes().len(), scheme.public_key_bytes());
        let other = SigningKey::generate(scheme, stream(1)).unwrap();
        let mut source = stream(2);
        for length in [0, 1, 95, 96, 97, 136, 40_000] {
            let message = vec![7; length];
            let signature = key.sign_bytes(&message, &mut source).unwrap();
            assert!(signature.as_bytes().len() <= scheme.max_signature_bytes());
            public.verify_bytes(&message, &signature).unwrap();
            assert_bad(&public, &vec![7; length + 1], signature.as_bytes());
            assert_bad(&other.verifying_key(), &message, signature.as_bytes());
        }
    }
}

#[test]
fn the_traits_sign_afresh_each_time() {
    for key in keys() {
        let (first, second) = (key.sign(b"text"), key.sign(b"text"));
        assert_ne!(first, second);
        let copy = Signature::from(first.to_bytes());
        assert!(key.verifying_key().verify(b"text", &copy).is_ok());
        assert!(key.verifying_key().verify(b"next", &copy).is_err());
    }
}

#[test]
fn a_changed_signature_fails() {
    for key in keys() {
        let public = key.verifying_key();
        let signature = Vec::from(key.sign_bytes(b"text", stream(3)).unwrap());
        let bits = 8 * signature.len();
        for bit in (0..16).chain((16..bits).step_by(13)).chain(bits - 24..bits) {
            let mut changed = signature.clone();
            changed[bit / 8] ^= 0x80 >> (bit % 8);
            assert_bad(&public, b"text", &changed);
        }
        for length in 0..signature.len() {
            assert_bad(&public, b"text", &signature[..length]);
        }
        for byte in [0, 0x80, 0xFF] {
            assert_bad(&public, b"text", &[&signature[..], &[byte]].concat());
            assert_bad(&public, b"text", &vec![byte; signature.len()]);
        }
    }
}

#[test]
fn a_changed_secret_key_is_refused_and_a_changed_public_key_fails() {
    for key in keys() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        let signature = key.sign_bytes(b"text", stream(4)).unwrap();
        let changes = |bytes: &[u8]| -> Vec<Vec<u8>> {
            let flip = |bit: usize| {
                let mut bytes = bytes.to_vec();
                bytes[bit / 8] ^= 0x80 >> (bit % 8);
                bytes
            };
            let flips = (0..8 * bytes.len()).step_by(bytes.len() / 5 + 1).map(flip);
            let constants = [0, 0xFF].map(|byte| vec![byte; bytes.len()]);
            flips.chain(constants).collect()
        };
        for bytes in changes(key.as_bytes()) {
            let refused = SigningKey::from_bytes(scheme, &bytes);
            assert_says(refused, "secret key is damaged: ");
        }
        // Swapping two bytes often keeps every range and weight.
        for at in (0..scheme.secret_key_bytes() - 3).step_by(29) {
            let mut bytes = key.as_bytes().to_vec();
            bytes.swap(at, at + 3);
            let same = bytes == key.as_bytes();
            assert_eq!(SigningKey::from_bytes(scheme, &bytes).is_ok(), same);
        }
        let zeros = VerifyingKey::from_bytes(scheme, &vec![0; scheme.public_key_bytes()]);
        assert_says(zeros, "public key is damaged: ");
        for bytes in changes(public.as_bytes()) {
            match VerifyingKey::from_bytes(scheme, &bytes) {
                // Its rounding hides small changes, so it has a test of its own.
                Ok(other) if scheme == Scheme::RING_TESLA => assert_ne!(other, public),
                Ok(other) => assert_bad(&other, b"text", signature.as_bytes()),
                refused => assert_says(refused, "public key is damaged: "),
            }
        }
    }
}

/// Gives a few bytes at a time, between interruptions, and fails at the end if `broken`.
struct Trickle {
    bytes: Cursor<Vec<u8>>,
    calls: usize,
    broken: bool,
}

impl Read for Trickle {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.calls += 1;
        if self.calls.is_multiple_of(3) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let length = out.len().min(100);
        match self.bytes.read(&mut out[..length])? {
            0 if self.broken => Err(io::ErrorKind::TimedOut.into()),
            length => Ok(length),
        }
    }
}

impl Seek for Trickle {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

#[test]
fn a_reader_is_signed_from_where_it_stands() {
    let bytes: Vec<u8> = (0..1000).map(|i| i as u8).collect();
    let reader = |broken| {
        let mut bytes = Cursor::new(bytes.clone());
        bytes.set_position(10);
        Trickle {
            bytes,
            calls: 0,
            broken,
        }
    };
    for key in keys() {
        let public = key.verifying_key();
        for seed in 0..8 {
            let signature = key.sign_reader(reader(false), stream(seed)).unwrap();
            assert_eq!(
                Ok(&signature),
                key.sign_bytes(&bytes[10..], stream(seed)).as_ref()
            );
            public.verify_reader(reader(false), &signature).unwrap();
            let error = public.verify_reader(reader(true), &signature).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::TimedOut));
        }
        assert_says(
            key.sign_reader(reader(true), stream(0)),
            "cannot read the message",
        );
    }
}

struct Constant(u8);

impl RandomSource for Constant {
    fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
        bytes.fill(self.0);
        Ok(())
    }
}

#[test]
fn a_poor_source_gives_an_error_or_a_valid_result() {
    let exhausted = ErrorKind::Source(SourceError::Exhausted);
    for key in keys() {
        let few = &[1u8; 20][..];
        assert_eq!(key.sign_bytes(b"", few).unwrap_err().kind(), exhausted);
        let error = SigningKey::generate(key.scheme(), few).unwrap_err();
        assert_eq!(error.kind(), exhausted);
        for byte in [0, 0xFF] {
            match key.sign_bytes(b"", Constant(byte)) {
                Ok(signature) => key.verifying_key().verify_bytes(b"", &signature).unwrap(),
                Err(error) => assert_eq!(error.kind(), ErrorKind::Source(SourceError::Failed)),
            }
            if let Err(error) = SigningKey::generate(key.scheme(), Constant(byte)) {
                assert_eq!(error.kind(), ErrorKind::Source(SourceError::Failed));
            }
        }
    }
}

/// Key generation is too slow for the AVX-512 emulator, so each scheme has its own test there.
#[test]
fn every_back_end_gives_the_same_signature() {
    for key in keys() {
        let expected = key.sign_bytes(b"text", stream(5)).unwrap();
        for &backend in Backend::ALL {
            if !backend.is_available() {
                assert_says(key.with_backend(backend), "this processor lacks");
                continue;
            }
            let key = key.with_backend(backend).unwrap();
            assert_eq!(key.sign_bytes(b"text", stream(5)).unwrap(), expected);
            key.verifying_key()
                .verify_bytes(b"text", &expected)
                .unwrap();
        }
    }
}

#[test]
fn debug_shows_no_secret() {
    fn shareable(_: &(impl Send + Sync + Clone)) {}
    for key in keys() {
        shareable(key);
        let expected = format!("SigningKey {{ scheme: {}, .. }}", key.scheme());
        assert_eq!(format!("{key:?}"), expected);
    }
}
