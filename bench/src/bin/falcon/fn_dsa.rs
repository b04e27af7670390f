//! Two releases of fn-dsa. Neither keeps a tree, so its expanded key is a decoded one.

use std::hint::black_box;

use isogauss::Backend;
use isogauss_bench::{Race, Seeds};

use crate::{Entries, MESSAGE, source};

macro_rules! release {
    ($name:ident, $peer:ident, $hash:ident) => {
        pub fn $name(race: &mut Race, logn: u32) -> Entries {
            use $peer::*;

            fn add<S: SigningKey + 'static, V: VerifyingKey + 'static>(
                race: &mut Race,
                logn: u32,
            ) -> Entries {
                let seeds = || Seeds(source(Backend::best()));
                let mut secret = vec![0; sign_key_size(logn)];
                let mut public = vec![0; vrfy_key_size(logn)];
                KeyPairGeneratorStandard::default().keygen(
                    logn,
                    &mut seeds(),
                    &mut secret,
                    &mut public,
                );
                let signer = || {
                    let mut seeds = seeds();
                    move |key: &mut S| {
                        let mut signature = vec![0; signature_size(logn)];
                        let _ = key.sign(&mut seeds, &DOMAIN_NONE, &$hash, MESSAGE, &mut signature);
                        signature
                    }
                };
                let (mut key, public) = (S::decode(&secret).unwrap(), V::decode(&public).unwrap());
                let (mut sign, mut sign_again) = (signer(), signer());
                let signature = sign(&mut key);
                Entries {
                    expanded: race.add(1, move || sign(&mut key)),
                    from_bytes: race.add(1, move || {
                        sign_again(&mut S::decode(black_box(&secret)).unwrap())
                    }),
                    verify: race.add(1, move || {
                        assert!(public.verify(
                            black_box(&signature),
                            &DOMAIN_NONE,
                            &$hash,
                            MESSAGE
                        ));
                    }),
                }
            }

            match logn {
                9 => add::<SigningKey512, VerifyingKey512>(race, logn),
                _ => add::<SigningKey1024, VerifyingKey1024>(race, logn),
            }
        }
    };
}

release!(add_0_3, fn_dsa_0_3, HASH_ID_ORIGINAL_FALCON);
release!(add_0_4, fn_dsa_0_4, HASH_ID_RAW);
