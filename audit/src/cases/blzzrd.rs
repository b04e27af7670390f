//! BLZZRD from secret random bytes to a key, and from that key to signatures.

use std::hint::black_box;

use isogauss::Backend;
use isogauss_core::arch::Cpu;
use isogauss_sign::internal::blzzrd::{SETS, Set};
use isogauss_sign::{Blinding, SigningKey};

use crate::{Case, Cycle, Expect};

/// The encoder and the verifier branch on the signature, so that must have become public.
fn whole(set: Set, blinding: Blinding) -> Case {
    let name = format!("{}/{blinding:?}", set.name);
    Case::new(name, Expect::Clean, move |backend: Backend| {
        move |secret: &[u8]| {
            let mut source = Cycle::new(secret);
            let bytes = set.generate_on(Cpu::new(backend).unwrap(), &mut source);
            let key = SigningKey::from_bytes(set.name.parse().unwrap(), &bytes.unwrap()).unwrap();
            let key = key.with_backend(backend).unwrap();
            let key = key.with_blinding(blinding).unwrap();
            for _ in 0..3 {
                let signature = key.sign_bytes(b"text", &mut source).unwrap();
                key.verifying_key()
                    .verify_bytes(b"text", &signature)
                    .unwrap();
            }
            key.as_bytes().iter().map(|&byte| byte.into()).collect()
        }
    })
}

/// The decoder serves public bytes, and must be found to leak secret ones.
fn planted(set: Set) -> Case {
    let name = format!("{}/planted-leak", set.name);
    Case::new(name, Expect::Leak, move |backend: Backend| {
        move |secret: &[u8]| {
            let _ = black_box(set.decode(Cpu::new(backend).unwrap(), &secret[..40]));
            Vec::new()
        }
    })
}

pub(super) fn cases() -> Vec<Case> {
    let mut cases =
        Vec::from(SETS.map(|set| whole(set, Blinding::Off).quick(set.name == SETS[0].name)));
    cases.extend([
        whole(SETS[0], Blinding::Split),
        whole(SETS[2], Blinding::Product).quick(false),
        whole(SETS[3], Blinding::Rounds(2)).quick(false),
        planted(SETS[0]),
    ]);
    cases
}
