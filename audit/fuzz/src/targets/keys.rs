//! Secret and public keys of every scheme, as PEM, DER and raw.
//!
//! An input is a scheme, a byte of flags, and the file.

use std::collections::HashSet;
use std::sync::LazyLock;

use base64ct::{Base64, Encoding};
use isogauss_sign::internal::{is_key, public_key_of};
use isogauss_sign::{Error, ErrorKind, Pkcs8Layout, Scheme, SigningKey, VerifyingKey};
use pem_rfc7468::{LineEnding, encode_string};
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
        "CERTIFICATE-----\n",
        "ENCRYPTED ",
        "\x02\x01\0",
        "\x05\0",
        "\x30\0",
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
    let own = (0..).zip(&*PAIRS).flat_map(seeds);
    own.chain((0..).zip(&*PAIRS).flat_map(falcon_seeds))
        .collect()
}

/// The forms that other programs write.
fn falcon_seeds((scheme, Pair { secret, public, .. }): (u8, &Pair)) -> Vec<Vec<u8>> {
    let Ok(spki) = public.to_spki_der() else {
        return Vec::new();
    };
    let leaf = certificate(b"root", b"leaf", &spki);
    let chain = [certificate(b"root", b"root", &spki), leaf.clone()]
        .map(|der| encode_string("CERTIFICATE", LineEnding::CRLF, &der).unwrap())
        .concat();
    let both = chain + &secret.to_pkcs8_pem(None).unwrap();
    let joined = secret.to_pkcs8_der(Some(Pkcs8Layout::OqsProvider)).unwrap();
    [
        (0, &spki[..]),
        (NAMED, &leaf),
        (0, public.to_spki_pem().unwrap().as_bytes()),
        (0, both.as_bytes()),
        (NAMED, &public.as_bytes()[1..]),
        (SECRET, &secret.to_pkcs8_der(None).unwrap()),
        (SECRET | NAMED, &joined),
        (SECRET, both.as_bytes()),
        (SECRET | NAMED, &secret.as_bytes()[1..]),
    ]
    .map(|(flags, file)| [&[scheme, flags], file].concat())
    .into()
}

/// The shape of a certificate, with nothing in the fields that are not read.
fn certificate(issuer: &[u8], subject: &[u8], spki: &[u8]) -> Vec<u8> {
    let short = |body: &[u8]| [&[0x30, body.len() as u8], body].concat();
    let long = |body: &[u8]| [&[0x30, 0x82], &(body.len() as u16).to_be_bytes(), body].concat();
    let (version_and_serial, empty) = (b"\xA0\x03\x02\x01\x02\x02\x01\x01", &short(b"")[..]);
    let signed = [
        version_and_serial,
        empty,
        &short(issuer),
        empty,
        &short(subject),
        spki,
    ];
    long(&[&long(&signed.concat()), empty, b"\x03\x01\0"].concat())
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
    assert_eq!(public_key_of(named, file).unwrap(), key.verifying_key());
    if let Ok(der) = key.to_pkcs8_der(None) {
        assert_eq!(
            SigningKey::from_der(&der).unwrap().as_bytes(),
            key.as_bytes()
        );
    }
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
    if let Ok(der) = key.to_spki_der() {
        assert_eq!(VerifyingKey::from_der(&der).unwrap(), key);
    }
    let pair = PAIRS
        .iter()
        .find(|pair| pair.public.scheme() == key.scheme());
    let signature = &pair.unwrap().signature;
    assert!(key.verify_bytes(b"another", signature).is_err());
    Ok(())
}

/// The file is the key's raw bytes, or holds the very PEM that the key writes, but for spacing. A
/// Falcon key may also lack its first byte, or be in a container, where its last polynomial shows.
fn check_form(named: Option<Scheme>, file: &[u8], scheme: Scheme, raw: &[u8], pem: &str) {
    let letters = |text: &[u8]| -> String {
        let graphic = text.iter().filter(|byte| byte.is_ascii_graphic());
        graphic.map(|&byte| char::from(byte)).collect()
    };
    assert!(named.is_none_or(|named| named == scheme));
    let text = letters(file);
    let contained = || {
        let tail = &raw[raw.len() - 512..];
        // Base64 spells the same bytes in three ways, by where they start.
        let spelt = (0..3).map(|start| Base64::encode_string(&tail[start..start + 510]));
        file.windows(tail.len()).any(|window| window == tail)
            || spelt.into_iter().any(|spelt| text.contains(&spelt))
    };
    let own = file == raw || text.contains(&letters(pem.as_bytes()));
    assert!(own || (!scheme.is_research() && contained()));
    assert!(is_key(file));
}

/// A refusal quotes none of a secret key.
fn check_error(error: Error) {
    static PIECES: LazyLock<HashSet<Vec<u8>>> = LazyLock::new(|| {
        let forms = |pair: &Pair| [Ok(pair.secret.to_pem()), pair.secret.to_pkcs8_pem(None)];
        let pems: Vec<_> = PAIRS.iter().flat_map(forms).flatten().collect();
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
