//! Falcon from the bytes of a secret key to a signature, on secret random bytes.

use std::hint::black_box;
use std::sync::Arc;

use isogauss::Method;
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::convolution::Narrow;
use isogauss_sign::internal::falcon_base_sampler;
use isogauss_sign::{Scheme, SigningKey};

use crate::{Case, Cycle, Expect, exception, first_secret, seeded_bytes};

/// The base sampler of a case, which set-up makes.
type Base = Arc<dyn Narrow + Send + Sync>;

/// The verifier branches on the signature, so that must be public.
fn signing(name: &str, scheme: Scheme, expect: Expect, base: impl Fn() -> Base + 'static) -> Case {
    Case::new(format!("{scheme}/{name}"), expect, move |backend| {
        let original = SigningKey::generate(scheme, &seeded_bytes(1, 1024)[..]).unwrap();
        // The first secret turns these back into the key, and any other into other coefficients.
        let (masked, base) = (xor(original.as_bytes(), &first_secret()), base());
        move |secret: &[u8]| {
            let key = exception::falcon_expansion(|| {
                let key = SigningKey::from_bytes(scheme, &xor(&masked, secret)).unwrap();
                let key = key.with_backend(backend).unwrap();
                key.with_base(base.clone()).unwrap()
            });
            let mut source = Cycle::new(secret);
            for _ in 0..3 {
                let signature = key.sign_bytes(b"text", &mut source).unwrap();
                original
                    .verifying_key()
                    .verify_bytes(b"text", &signature)
                    .unwrap();
            }
            key.as_bytes().iter().map(|&byte| byte.into()).collect()
        }
    })
}

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// A base sampler that reads a table at a secret address.
struct Leaky;

impl Narrow for Leaky {
    fn batch_bytes(&self) -> usize {
        BATCH
    }

    fn scale_add(&self, _: Cpu, random: &mut [u8], _: i16, sums: &mut [i16; BATCH]) {
        let table = black_box([0, -1, 0, -1, 1, -2, 2, -3]);
        for (sum, &byte) in sums.iter_mut().zip(&*random) {
            *sum = table[usize::from(byte) % table.len()];
        }
    }
}

pub(super) fn cases() -> Vec<Case> {
    let based = |scheme, method: Method| {
        let logn = 9 + u8::from(scheme == Scheme::FALCON_PADDED_1024);
        let base = move || falcon_base_sampler(method, logn).unwrap();
        signing(method.name(), scheme, Expect::FalconDivision, base)
    };
    let leaky = || Arc::new(Leaky) as Base;
    vec![
        based(Scheme::FALCON_512, Method::Alias),
        based(Scheme::FALCON_PADDED_1024, Method::Alias).quick(false),
        based(Scheme::FALCON_PADDED_512, Method::KnuthYao).quick(false),
        based(Scheme::FALCON_512, Method::Cdt).quick(false),
        signing("planted-leak", Scheme::FALCON_512, Expect::Leak, leaky),
    ]
}
