//! Ring-TESLA's key generation and signing.

use isogauss_sign::{Generator, Keystream, Scheme, SigningKey};

use crate::{Case, Cycle, Expect};

fn generate(source: Cycle) -> SigningKey {
    SigningKey::generate(Scheme::RING_TESLA, source).unwrap()
}

pub(super) fn cases() -> Vec<Case> {
    let keygen = Case::new("ring-tesla/keygen", Expect::Clean, |backend| {
        move |secret: &[u8]| {
            let key = generate(Cycle::new(secret)).with_backend(backend).unwrap();
            // The seed before these bytes is public.
            key.as_bytes()[32..].iter().map(|&x| x.into()).collect()
        }
    });
    let sign = Case::new("ring-tesla/sign", Expect::Clean, |backend| {
        move |secret: &[u8]| {
            let key = generate(Cycle::new(secret)).with_backend(backend).unwrap();
            let mut source = Keystream::new(Generator::ChaCha20, secret.last_chunk().unwrap(), 0);
            // One word is skipped, which uniform bytes would hardly ever show.
            let mut skipping = secret.to_vec();
            skipping[40..43].fill(0xFF);
            let mut signatures = vec![key.sign_bytes(b"text", &skipping[..]).unwrap()];
            signatures.extend((0..4).map(|_| key.sign_bytes(b"text", &mut source).unwrap()));
            signatures.push(key.with_hedging().sign_bytes(b"text", source).unwrap());
            // Verifying branches freely, so no secret may be left in what it is given.
            for signature in &signatures {
                key.verifying_key()
                    .verify_bytes(b"text", signature)
                    .unwrap();
            }
            Vec::new()
        }
    });
    vec![keygen, sign]
}
