//! Keys and signatures in forms that are refused, with a message that names the form.

use base64ct::{Base64, Encoding};
use isogauss_sign::internal::is_key;
use isogauss_sign::{ErrorKind, SigningKey, VerifyingKey};

use crate::{assert_says, keys, stream};

fn spellings(bytes: &[u8]) -> [(String, &'static str); 5] {
    let each = |spell: fn(&u8) -> String| bytes.iter().map(spell).collect::<String>();
    [
        (each(|byte| format!("{byte:02x}")) + "\n", "hexadecimal"),
        (
            format!("\u{FEFF}0x{}\r\n", each(|byte| format!("{byte:02X}"))),
            "hexadecimal",
        ),
        (each(|byte| format!("{byte:02x}:")), "hexadecimal"),
        (each(|byte| format!("0x{byte:02x}, ")), "hexadecimal"),
        (Base64::encode_string(bytes) + "\n", "Base64"),
    ]
}

fn signature(key: &SigningKey, message: &[u8]) -> Vec<u8> {
    key.sign_bytes(message, stream(1)).unwrap().into()
}

#[track_caller]
fn assert_refused(key: &SigningKey, bytes: &[u8], words: &str) {
    let outcome = key.verifying_key().verify_bytes(b"text", &bytes.into());
    assert_eq!(
        outcome.as_ref().unwrap_err().kind(),
        ErrorKind::BadSignature
    );
    assert_says(outcome, words);
}

#[test]
fn bytes_spelt_as_text_are_named() {
    for key in keys() {
        for named in [None, Some(key.scheme())] {
            for (text, name) in spellings(key.as_bytes()) {
                assert_says(SigningKey::from_pem_or_bytes(named, text.as_bytes()), name);
                assert!(is_key(text.as_bytes()));
            }
            for (text, name) in spellings(key.verifying_key().as_bytes()) {
                assert_says(
                    VerifyingKey::from_pem_or_bytes(named, text.as_bytes()),
                    name,
                );
            }
        }
        for (text, name) in spellings(&signature(key, b"text")) {
            assert_refused(key, text.as_bytes(), name);
        }
        assert_refused(key, key.verifying_key().to_pem().as_bytes(), "PEM text");
    }
}

#[test]
fn wrong_padding_names_what_would_be_right() {
    for (plain, padded) in keys()[..2].iter().zip(&keys()[2..]) {
        let whole = signature(padded, b"text");
        let used = whole.iter().rposition(|&byte| byte != 0).unwrap() + 1;
        let trim = format!("trim it to its first {used} bytes");
        let as_plain = SigningKey::from_bytes(plain.scheme(), padded.as_bytes()).unwrap();
        let trimmed = &whole[..used];
        let public = as_plain.verifying_key();
        public.verify_bytes(b"text", &trimmed.into()).unwrap();
        let either = format!("{trim}, or verify it as {}", padded.scheme());
        assert_refused(&as_plain, &whole, &either);
        assert_refused(padded, trimmed, &format!("verify it as {}", plain.scheme()));
        for extra in [1, 1000] {
            let longer = [&whole[..], &vec![0; extra]].concat();
            assert_refused(&as_plain, &longer, &trim);
            assert_refused(padded, &longer, &format!("its first {} bytes", whole.len()));
        }
    }
}

/// PQClean cannot be seeded, but the layout does not depend on its bytes.
#[test]
fn a_signed_message_is_named() {
    macro_rules! check {
        ($($peer:ident = $index:expr),*) => {$(
            let key = &keys()[$index];
            let secret = pqcrypto_traits::sign::SecretKey::from_bytes(key.as_bytes()).unwrap();
            for length in [4, 3000, 100_000] {
                let signed = pqcrypto_falcon::$peer::sign(&vec![7; length], &secret);
                let bytes = pqcrypto_traits::sign::SignedMessage::as_bytes(&signed);
                assert_refused(key, bytes, "NIST's `sm` form");
            }
        )*};
    }
    check!(
        falcon512 = 0,
        falcon1024 = 1,
        falconpadded512 = 2,
        falconpadded1024 = 3
    );
}
