//! Falcon keys as other programs write them. The DER here is built by hand.

use base64ct::{Base64, Encoding};
use isogauss_sign::internal::is_key;
use isogauss_sign::{Pkcs8Layout, Scheme, SigningKey, VerifyingKey};

use crate::key_files::oddities;
use crate::{assert_says, keys};

/// Each Falcon key, with the last number of its OID.
fn falcon() -> impl Iterator<Item = (&'static SigningKey, u8)> {
    keys().iter().zip([11, 14, 16, 19])
}

fn field(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let header = match (body.len() as u16).to_be_bytes() {
        [0, low @ ..128] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, body].concat()
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    field(0x30, parts)
}

fn octets(bytes: &[u8]) -> Vec<u8> {
    field(4, &[bytes])
}

const ZERO: &[u8] = &[2, 1, 0];

fn algorithm(arc: u8) -> Vec<u8> {
    sequence(&[&[6, 5, 0x2B, 0xCE, 0x0F, 3, arc]])
}

fn spki(key: &SigningKey, arc: u8) -> Vec<u8> {
    let bits = field(3, &[&[0], key.verifying_key().as_bytes()]);
    sequence(&[&algorithm(arc), &bits])
}

fn pkcs8(arc: u8, contents: &[u8]) -> Vec<u8> {
    sequence(&[ZERO, &algorithm(arc), &octets(contents)])
}

fn oqs_provider(key: &SigningKey, public: &[u8]) -> Vec<u8> {
    field(4, &[key.as_bytes(), public])
}

fn bouncy_castle(key: &SigningKey, public: &[u8]) -> Vec<u8> {
    let short = if key.as_bytes().len() == 1281 {
        384
    } else {
        640
    };
    let (f, rest) = key.as_bytes()[1..].split_at(short);
    let (g, big_f) = rest.split_at(short);
    let h = public.get(1..).map(|h| sequence(&[&octets(h)]));
    let h = h.unwrap_or_default();
    sequence(&[ZERO, &octets(f), &octets(g), &octets(big_f), &h])
}

/// Every form of PKCS #8 that has `public` beside the secret key.
fn with_public(key: &SigningKey, arc: u8, public: &[u8]) -> [Vec<u8>; 4] {
    let (alone, bits) = (
        octets(&octets(key.as_bytes())),
        field(0x81, &[&[0], public]),
    );
    [
        pkcs8(arc, &oqs_provider(key, public)),
        pkcs8(arc, &bouncy_castle(key, public)),
        pkcs8(arc, &[key.as_bytes(), public].concat()),
        sequence(&[&[2, 1, 1], &algorithm(arc), &alone, &[0xA0, 0], &bits]),
    ]
}

fn certificate(version: &[u8], issuer: &str, subject: &str, spki: &[u8]) -> Vec<u8> {
    let name = |name: &str| {
        let common_name = sequence(&[&[6, 3, 0x55, 4, 3], &field(12, &[name.as_bytes()])]);
        sequence(&[&field(0x31, &[&common_name])])
    };
    let (time, signer) = (field(23, &[b"260101000000Z"]), algorithm(11));
    let (issuer, validity, subject) = (name(issuer), sequence(&[&time, &time]), name(subject));
    let signed = sequence(&[version, ZERO, &signer, &issuer, &validity, &subject, spki]);
    sequence(&[&signed, &signer, &[3, 2, 0, 7]])
}

const VERSION_3: &[u8] = &[0xA0, 3, 2, 1, 2];

fn pem(label: &str, der: &[u8]) -> String {
    let lines = der
        .chunks(48)
        .map(|line| Base64::encode_string(line) + "\n");
    let lines: String = lines.collect();
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// DER, and PEM in every way that it is saved.
fn files(label: &str, der: &[u8]) -> Vec<Vec<u8>> {
    let mut files = oddities(&pem(label, der));
    files.extend([der.to_vec(), [der, b"\r\n"].concat()]);
    files
}

#[test]
fn both_layouts_of_pkcs8_are_read() {
    for (key, arc) in falcon() {
        let alone = [oqs_provider(key, &[]), bouncy_castle(key, &[])].map(|it| pkcs8(arc, &it));
        let paired = with_public(key, arc, key.verifying_key().as_bytes());
        for der in paired.iter().chain(&alone) {
            let read = SigningKey::from_der(der).unwrap();
            assert_eq!(read.scheme(), key.scheme());
            assert_eq!(read.as_bytes(), key.as_bytes());
        }
        for file in files("PRIVATE KEY", &paired[usize::from(arc % 2)]) {
            let read = SigningKey::from_pem_or_bytes(None, &file).unwrap();
            assert!(read.as_bytes() == key.as_bytes() && is_key(&file));
        }
    }
}

#[test]
fn public_keys_and_certificates_are_read() {
    for (key, arc) in falcon() {
        let (public, spki) = (key.verifying_key(), spki(key, arc));
        for (label, der) in [
            ("CERTIFICATE", certificate(VERSION_3, "root", "a", &spki)),
            ("CERTIFICATE", certificate(&[], "a", "a", &spki)),
            ("PUBLIC KEY", spki),
        ] {
            assert_eq!(VerifyingKey::from_der(&der).unwrap(), public);
            for file in files(label, &der) {
                for named in [None, Some(key.scheme())] {
                    let read = VerifyingKey::from_pem_or_bytes(named, &file);
                    assert_eq!(read.unwrap(), public);
                }
                assert!(is_key(&file));
                assert_says(SigningKey::from_pem(&file), "signing needs the secret");
            }
            let other = VerifyingKey::from_pem_or_bytes(Some(Scheme::BLZZRD_1), &der);
            assert_says(other, &format!("is for {}, not", key.scheme()));
        }
    }
}

#[test]
fn containers_are_written_as_their_programs_write_them() {
    for (key, arc) in falcon() {
        let public = key.verifying_key();
        assert_eq!(public.to_spki_der().unwrap(), spki(key, arc));
        assert_eq!(
            public.to_spki_pem().unwrap(),
            pem("PUBLIC KEY", &spki(key, arc))
        );
        let [oqs, bouncy, ..] = with_public(key, arc, public.as_bytes());
        let named = |layout| key.to_pkcs8_der(Some(layout));
        assert_eq!(*named(Pkcs8Layout::OqsProvider).unwrap(), oqs);
        let default = if arc < 16 {
            assert_eq!(*named(Pkcs8Layout::BouncyCastle).unwrap(), bouncy);
            bouncy
        } else {
            assert_says(
                named(Pkcs8Layout::BouncyCastle),
                "Bouncy Castle does not read",
            );
            oqs
        };
        assert_eq!(
            *key.to_pkcs8_pem(None).unwrap(),
            pem("PRIVATE KEY", &default)
        );
    }
    for key in &keys()[4..] {
        assert_says(key.to_pkcs8_der(None), "has no OID");
        assert_says(key.verifying_key().to_spki_pem(), "has no OID");
    }
}

#[test]
fn an_embedded_public_key_must_match() {
    for (key, arc) in falcon() {
        let mut public = key.verifying_key().as_bytes().to_vec();
        *public.last_mut().unwrap() ^= 1;
        for der in with_public(key, arc, &public) {
            assert_says(SigningKey::from_der(&der), "does not match it");
            assert_says(
                SigningKey::from_pem(pem("PRIVATE KEY", &der)),
                "does not match it",
            );
        }
    }
}

#[test]
fn a_chain_gives_its_leaf_in_any_order() {
    let [key, other, ..] = keys() else { panic!() };
    let block = |issuer, subject, spki: &[u8]| {
        pem(
            "CERTIFICATE",
            &certificate(VERSION_3, issuer, subject, spki),
        )
    };
    let (own, others) = (spki(key, 11), spki(other, 14));
    let leaf = block("middle", "leaf", &own);
    let (middle, root) = (
        block("root", "middle", &others),
        block("root", "root", &others),
    );
    let (secret, public) = (key.to_pkcs8_pem(None).unwrap(), pem("PUBLIC KEY", &own));
    let combined = format!("{}{leaf}{middle}", *secret);
    assert_eq!(
        SigningKey::from_pem(&combined).unwrap().as_bytes(),
        key.as_bytes()
    );
    for text in [
        format!("{leaf}{middle}{root}"),
        format!("{root}{middle}{leaf}"),
        format!("{public}{leaf}{leaf}"),
        combined,
    ] {
        assert_eq!(VerifyingKey::from_pem(text).unwrap(), key.verifying_key());
    }
    for (text, words) in [
        (format!("{leaf}{root}"), "not one chain"),
        (
            block("a", "b", &own) + &block("b", "a", &own),
            "not one chain",
        ),
        (format!("{public}{root}"), "holds 2 public keys"),
        (
            block("root", "leaf", &spki(key, 12)) + &root,
            "is 1.3.9999.3.12;",
        ),
        (leaf[..900].to_owned() + &middle, "cannot be read"),
    ] {
        assert_says(VerifyingKey::from_pem(text), words);
    }
}

#[test]
fn a_secret_key_that_cannot_be_read_says_why_and_is_still_a_key() {
    let key = &keys()[0];
    let good = pkcs8(11, &octets(key.as_bytes()));
    let encrypted = sequence(&[&algorithm(1), &octets(&[7; 2208])]);
    let header = "KEY-----\nProc-Type: 4,ENCRYPTED\n";
    let older = pem("PRIVATE KEY", &good).replacen("KEY-----\n", header, 1);
    for (file, words) in [
        (
            pem("ENCRYPTED PRIVATE KEY", &encrypted).into(),
            "openssl pkcs8 -in",
        ),
        (encrypted, "is encrypted; decrypt it"),
        (older.into(), "is encrypted; decrypt it"),
        (sequence(&[&[2, 1, 3], &algorithm(1)]), "PKCS #12"),
        (pkcs8(12, &octets(key.as_bytes())), "is 1.3.9999.3.12;"),
        (
            pkcs8(14, &bouncy_castle(key, &[])),
            "neither oqs-provider's layout",
        ),
        (pem("PRIVATE KEY", &good[..1000]).into(), "cut short"),
        (
            pem("PRIVATE KEY", &good).repeat(2).into(),
            "holds 2 secret keys",
        ),
        (
            pem("EC PRIVATE KEY", &good).into(),
            "'EC PRIVATE KEY' is unknown",
        ),
        ([spki(key, 12), good.clone()].concat(), "more bytes follow"),
    ] {
        assert_says(SigningKey::from_pem_or_bytes(None, &file), words);
        assert!(is_key(&file), "{words}");
    }
    assert_says(
        SigningKey::from_pem_or_bytes(None, &good[..1000]),
        "cut short",
    );
    assert_says(SigningKey::from_der(key.to_pem().as_bytes()), "is not DER");
    assert_says(VerifyingKey::from_der(&good), "verifying needs the public");
    assert!(!is_key(&spki(key, 12)) && !is_key("12\n".repeat(416).as_bytes()));
}

#[test]
fn a_raw_key_may_lack_its_first_byte() {
    for (key, _) in falcon() {
        let (scheme, public) = (key.scheme(), key.verifying_key());
        let (secret, h) = (&key.as_bytes()[1..], &public.as_bytes()[1..]);
        let read = SigningKey::from_pem_or_bytes(Some(scheme), secret).unwrap();
        assert!(read.as_bytes() == key.as_bytes() && is_key(secret));
        assert_eq!(VerifyingKey::from_bytes(scheme, h).unwrap(), public);
        assert_says(VerifyingKey::from_pem(h), "such as falcon-");
        // A key that has lost its last byte is not taken for one.
        assert_says(
            SigningKey::from_bytes(scheme, &key.as_bytes()[..secret.len()]),
            "damaged",
        );
        assert_says(
            VerifyingKey::from_bytes(scheme, &public.as_bytes()[..h.len()]),
            "damaged",
        );
    }
}
