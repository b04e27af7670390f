//! Secret and public keys of every scheme, as PEM and raw.
//!
//! An input is a scheme, a byte of flags, and the file.

use std::collections::HashSet;
use std::sync::LazyLock;

use isogauss_sign::internal::is_key;
use isogauss_sign::{Error, ErrorKind, Scheme, SigningKey, VerifyingKey};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::stored::{MESSAGE, PAIRS, Pair};
use super::{assert_printable, keystream, pick, utf16};
use crate::Target;

pub const TARGET: Target = Target {
    name: "keys",
    check,
    seeds,
    words: &[
        "-----BEGIN ",
        "-----END ",
        "-----",
        "ISOGAUSS FALCON-512 ",
        "PRIVATE KEY-----\n",
        "PUBLIC KEY-----\n",
        "=",
        "\r\n",
        "\u{feff}",
        "\u{a0}",
    ],
};

/// The key is read as a secret one.
const SECRET: u8 = 1;
/// The reader is told the scheme.
const NAMED: u8 = 2;
/// A raw secret key's checksum is made right, so that the checks behind it are reached.
const SEALED: u8 = 4;

fn seeds() -> Vec<Vec<u8>> {
    let seeds = |(scheme, Pair { secret, public, .. }): (u8, &Pair)| {
        let both = format!("\u{feff}A pair\n{}{}", public.to_pem(), *secret.to_pem());
        let wide = utf16(&both, u16::to_le_bytes);
        [
            (NAMED, public.as_bytes()),
            (SECRET | NAMED | SEALED, secret.as_bytes()),
            (0, public.to_pem().as_bytes()),
            (SECRET, secret.to_pem().as_bytes()),
            match scheme {
                4 => (SECRET, &wide[..]),
                5 => (NAMED, both.as_bytes()),
                _ => (SECRET | NAMED, secret.as_bytes()),
            },
        ]
        .map(|(flags, file)| [&[scheme, flags], file].concat())
    };
    (0..).zip(&*PAIRS).flat_map(seeds).collect()
}

fn check(input: &[u8]) -> bool {
    let &[scheme, flags, ref file @ ..] = input else {
        return false;
    };
    let scheme = *pick(Scheme::ALL, scheme);
    let named = (flags & NAMED != 0).then_some(scheme);
    let outcome = match (flags & SECRET != 0, flags & SEALED != 0) {
        (false, _) => public(named, file),
        (true, true) => secret(named, &seal(scheme, file)).map(drop),
        // Damage never makes another key pair.
        (true, false) => secret(named, file).map(|key| {
            let public = key.verifying_key();
            let same = |pair: &Pair| pair.public.as_bytes() == public.as_bytes();
            assert!(PAIRS.iter().any(same));
        }),
    };
    outcome.map_err(check_error).is_ok()
}

fn seal(scheme: Scheme, file: &[u8]) -> Vec<u8> {
    let mut key = file.to_vec();
    if scheme.is_research() && key.len() == scheme.secret_key_bytes() {
        let (sum, coefficients) = if scheme == Scheme::RING_TESLA {
            key.split_at_mut(32)
        } else {
            let (coefficients, sum) = key.split_at_mut(file.len() - 32);
            (sum, coefficients)
        };
        let hash = Shake256::default().chain(scheme.name()).chain(coefficients);
        hash.finalize_xof().read(sum);
    }
    key
}

/// A secret key that is accepted makes signatures that verify.
fn secret(named: Option<Scheme>, file: &[u8]) -> Result<SigningKey, Error> {
    let key = SigningKey::from_pem_or_bytes(named, file)?;
    check_form(named, file, key.scheme(), key.as_bytes(), &key.to_pem());
    let again = SigningKey::from_pem(&*key.to_pem()).unwrap();
    assert_eq!(again.as_bytes(), key.as_bytes());
    let public = VerifyingKey::from_bytes(key.scheme(), key.verifying_key().as_bytes()).unwrap();
    let signature = key.sign_bytes(MESSAGE, keystream(1)).unwrap();
    public.verify_bytes(MESSAGE, &signature).unwrap();
    Ok(key)
}

fn public(named: Option<Scheme>, file: &[u8]) -> Result<(), Error> {
    let key = VerifyingKey::from_pem_or_bytes(named, file)?;
    check_form(named, file, key.scheme(), key.as_bytes(), &key.to_pem());
    assert_eq!(VerifyingKey::from_pem(key.to_pem()).unwrap(), key);
    let pair = PAIRS
        .iter()
        .find(|pair| pair.public.scheme() == key.scheme());
    let signature = &pair.unwrap().signature;
    assert!(key.verify_bytes(b"another", signature).is_err());
    Ok(())
}

/// The file is the key's raw bytes, or holds the very PEM that the key writes, but for spacing.
fn check_form(named: Option<Scheme>, file: &[u8], scheme: Scheme, raw: &[u8], pem: &str) {
    let letters = |text: &[u8]| -> String {
        let graphic = text.iter().filter(|byte| byte.is_ascii_graphic());
        graphic.map(|&byte| char::from(byte)).collect()
    };
    assert!(named.is_none_or(|named| named == scheme));
    assert!(file == raw || letters(file).contains(&letters(pem.as_bytes())));
    assert!(is_key(file));
}

/// A refusal quotes none of a secret key.
fn check_error(error: Error) {
    static PIECES: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
        let pems: Vec<_> = PAIRS.iter().map(|pair| pair.secret.to_pem()).collect();
        let lines = pems.iter().flat_map(|pem| pem.lines());
        let lines = lines.filter(|line| !line.starts_with('-'));
        let pieces = lines.flat_map(|line| line.as_bytes().windows(8));
        // Capitals alone could be a label.
        let pieces = pieces.filter(|piece| piece.iter().any(u8::is_ascii_lowercase));
        pieces.map(<[u8]>::to_vec).collect()
    });
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert_printable(&error);
    let message = error.to_string();
    let quoted = |piece: &[u8]| PIECES.contains(piece);
    assert!(!message.as_bytes().windows(8).any(quoted), "{message}");
}
