//! Key files, as editors, shells and mistakes leave them.

use isogauss_sign::{Scheme, SigningKey, VerifyingKey};

use crate::{assert_says, keys};

pub fn oddities(pem: &str) -> Vec<Vec<u8>> {
    let wide = |unit: fn(u16) -> [u8; 2]| {
        let text = format!("\u{FEFF}{pem}");
        text.encode_utf16().flat_map(unit).collect()
    };
    let texts = [
        pem.to_owned(),
        pem.trim_end().to_owned(),
        pem.replace('\n', "\r\n"),
        pem.replace('\n', "\r"),
        pem.replace('\n', " "),
        pem.replace('\n', " \t\n\n    "),
        format!("\u{FEFF}{pem}"),
        format!("\n\r\n{pem}\n\n"),
        format!("The build server's key\n{pem}Made in May\n"),
        format!("-----BEGIN DH PARAMETERS-----\nAAAA\n-----END DH PARAMETERS-----\n{pem}"),
    ];
    let unmarked = pem.bytes().flat_map(|byte| [byte, 0]).collect();
    let wide = [wide(u16::to_le_bytes), wide(u16::to_be_bytes), unmarked];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain(wide)
        .collect()
}

#[test]
fn pem_is_read_however_it_was_saved() {
    for key in keys() {
        let public = key.verifying_key();
        let both = format!("{}{}", *key.to_pem(), public.to_pem());
        for text in oddities(&key.to_pem())
            .into_iter()
            .chain([both.clone().into()])
        {
            let read = SigningKey::from_pem(text).unwrap();
            assert_eq!(
                (read.as_bytes(), read.scheme()),
                (key.as_bytes(), key.scheme())
            );
        }
        for text in oddities(&public.to_pem()).into_iter().chain([both.into()]) {
            assert_eq!(VerifyingKey::from_pem(text).unwrap(), public);
        }
    }
}

#[test]
fn beside_our_own_label_no_other_block_counts() {
    let key = &keys()[0];
    let other = &keys()[1];
    let others = format!(
        "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n{}{}",
        *other.to_pkcs8_pem(None).unwrap(),
        other.verifying_key().to_spki_pem().unwrap(),
    );
    let text = others + &key.to_pem() + &key.verifying_key().to_pem();
    assert_eq!(
        SigningKey::from_pem(&text).unwrap().as_bytes(),
        key.as_bytes()
    );
    assert_eq!(VerifyingKey::from_pem(&text).unwrap(), key.verifying_key());
}

#[test]
fn pem_is_written_strictly() {
    let key = &keys()[0];
    let (public, secret) = (key.verifying_key().to_pem(), key.to_pem());
    assert!(public.starts_with("-----BEGIN ISOGAUSS FALCON-512 PUBLIC KEY-----\nC"));
    assert!(secret.ends_with("\n-----END ISOGAUSS FALCON-512 PRIVATE KEY-----\n"));
    let lengths: Vec<_> = public.lines().map(str::len).collect();
    assert_eq!(lengths[1..20], [&[64; 18][..], &[44]].concat());
}

#[test]
fn damaged_pem_says_what_is_wrong() {
    for key in keys() {
        let pem = key.to_pem();
        let lines: Vec<_> = pem.lines().collect();
        let cases = [
            (String::new(), "the key is empty"),
            (lines[1..].join("\n"), "no PEM BEGIN line"),
            (lines[..4].join("\n"), "cut short"),
            (pem.replacen(lines[2], "", 1), "bytes, but this one has"),
            (pem.replacen(&lines[2][..9], "????????!", 1), "Base64"),
            (pem.replace("END ISOGAUSS", "END OTHER"), "does not match"),
            (pem.replace("ISOGAUSS", "OPENSSH"), "label 'OPENSSH "),
            (pem.replacen("KEY-----", "KEY", 1), "label is damaged"),
            (pem.replacen("KEY-----\n", "", 1), "label is damaged"),
            (pem.repeat(2), "holds 2 secret keys"),
            (key.verifying_key().to_pem(), "public key; signing needs"),
        ];
        for (text, words) in cases {
            assert_says(SigningKey::from_pem(text), words);
        }
        assert_says(VerifyingKey::from_pem(&*pem), "secret key; verifying needs");
    }
}

#[test]
fn a_key_serves_its_own_scheme_alone() {
    for key in keys() {
        let (own, pem) = (key.scheme(), key.to_pem());
        for contents in [pem.as_bytes(), key.as_bytes()] {
            let read = SigningKey::from_pem_or_bytes(Some(own), contents).unwrap();
            assert_eq!(read.verifying_key(), key.verifying_key());
        }
        assert_says(
            SigningKey::from_pem_or_bytes(None, key.as_bytes()),
            "name its scheme, such as",
        );
        for &other in Scheme::ALL.iter().filter(|&&other| other != own) {
            let words = format!("is for {own}, not {other}");
            assert_says(
                SigningKey::from_pem_or_bytes(Some(other), pem.as_bytes()),
                &words,
            );
            if other.secret_key_bytes() != own.secret_key_bytes() {
                assert_says(SigningKey::from_bytes(other, key.as_bytes()), "it may be ");
            }
        }
    }
    let (scheme, public) = (Scheme::FALCON_512, keys()[0].verifying_key());
    assert_says(
        SigningKey::from_bytes(scheme, public.as_bytes()),
        "has 1281 bytes, but this one has 897; it may be a falcon-512 public key",
    );
}
