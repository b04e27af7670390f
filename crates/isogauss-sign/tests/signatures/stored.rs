//! Keys and signatures from the first release, which every later one must read.
//!
//! Never change a file in `tests/stored`. A new scheme adds a folder, which `write_missing` makes.
//! These secret keys are public, so use them for nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use isogauss_sign::{ErrorKind, Keystream, Scheme, Signature, SigningKey, VerifyingKey};

use crate::stream;

const MESSAGE: &[u8] = b"What isogauss has signed, isogauss will verify.\n";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")
}

fn read(scheme: Scheme, name: &str) -> Vec<u8> {
    let path = root().join(scheme.name()).join(name);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[test]
fn keys_open_and_write_back_byte_for_byte() {
    for &scheme in Scheme::ALL {
        let [secret_pem, secret_raw, public_pem, public_raw] =
            ["secret.pem", "secret.bin", "public.pem", "public.bin"].map(|name| read(scheme, name));
        let secrets = [
            SigningKey::from_pem(&secret_pem).unwrap(),
            SigningKey::from_bytes(scheme, &secret_raw).unwrap(),
        ];
        for key in &secrets {
            assert_eq!((key.scheme(), key.as_bytes()), (scheme, &secret_raw[..]));
            assert_eq!(key.to_pem().as_bytes(), secret_pem);
        }
        for key in [
            VerifyingKey::from_pem(&public_pem).unwrap(),
            VerifyingKey::from_bytes(scheme, &public_raw).unwrap(),
            secrets[0].verifying_key(),
        ] {
            assert_eq!((key.scheme(), key.as_bytes()), (scheme, &public_raw[..]));
            assert_eq!(key.to_pem().as_bytes(), public_pem);
        }
    }
}

#[test]
fn old_and_new_signatures_verify_for_their_message_alone() {
    for &scheme in Scheme::ALL {
        let key = SigningKey::from_pem(read(scheme, "secret.pem")).unwrap();
        let public = VerifyingKey::from_pem(read(scheme, "public.pem")).unwrap();
        let old = Signature::from(read(scheme, "signature.bin"));
        for signature in [old, key.sign_bytes(MESSAGE, stream(1)).unwrap()] {
            assert_eq!(public.verify_bytes(MESSAGE, &signature), Ok(()), "{scheme}");
            let error = public.verify_bytes(&MESSAGE[1..], &signature).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::BadSignature);
        }
    }
}

/// The hardware reads its random words as the software does, so this one scheme promises it.
#[test]
fn random_bytes_fix_a_ring_tesla_signature() {
    let key = SigningKey::from_pem(read(Scheme::RING_TESLA, "secret.pem")).unwrap();
    let signature = key.sign_bytes(MESSAGE, stream(0)).unwrap();
    let stored = read(Scheme::RING_TESLA, "signature.bin");
    assert_eq!(signature.as_bytes(), stored);
}

#[test]
fn no_scheme_is_dropped_or_renamed() {
    for folder in fs::read_dir(root()).unwrap() {
        let name = folder.unwrap().file_name();
        name.to_str().unwrap().parse::<Scheme>().unwrap();
    }
}

#[test]
#[ignore = "writes files; run it once for a new scheme"]
fn write_missing() {
    for &scheme in Scheme::ALL {
        let folder = root().join(scheme.name());
        if folder.exists() {
            continue;
        }
        let key = SigningKey::generate(scheme, Keystream::from_os().unwrap()).unwrap();
        let public = key.verifying_key();
        let signature = key.sign_bytes(MESSAGE, stream(0)).unwrap();
        fs::create_dir_all(&folder).unwrap();
        for (name, bytes) in [
            ("secret.pem", key.to_pem().as_bytes()),
            ("secret.bin", key.as_bytes()),
            ("public.pem", public.to_pem().as_bytes()),
            ("public.bin", public.as_bytes()),
            ("signature.bin", signature.as_bytes()),
        ] {
            fs::write(folder.join(name), bytes).unwrap();
        }
    }
}
