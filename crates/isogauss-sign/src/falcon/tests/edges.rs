//! Values that are forced onto the edges of the norm, the encodings and the keys' checks.

use std::io::Cursor;

use isogauss_core::arch::Cpu;

use super::reference::Plain;
use super::{KEY_512, centred, first_half, stream};
use crate::algorithm::{Algorithm, Hedging};
use crate::bits::Writer;
use crate::falcon::{Basis, COMPRESSED_512, COMPRESSED_1024, Falcon, PADDED_512};
use crate::hedge::Hedge;
use crate::message::Rewinding;
use crate::options::Options;
use crate::residues::Ntt;
use crate::{Result, Scheme, SigningKey};

const SALT: [u8; 40] = [3; 40];

fn norm(s: &[i16]) -> u32 {
    s.iter().map(|&x| i32::from(x).pow(2) as u32).sum()
}

/// Verifies a signature with the halves s1 and 1, under the key h = c − s1 that makes it so.
fn verify_forced(falcon: &Falcon, cpu: Cpu, s1: &[i16]) -> Result<()> {
    let point = falcon.hash_to_point(&SALT, &mut &b""[..])?;
    let h: Vec<_> = point
        .iter()
        .zip(s1)
        .map(|(c, s1)| centred((c - s1).into()))
        .collect();
    let h = Ntt::new(cpu, &h).into_coefficients();
    let mut s2 = vec![0; s1.len()];
    s2[0] = 1;
    let verify = falcon.verifier(&falcon.encode_public_key(h.iter().copied()), cpu)?;
    verify(&mut &b""[..], &falcon.encode_signature(&SALT, &s2).unwrap())
}

#[test]
fn the_verifier_includes_the_bound_and_never_wraps() {
    for falcon in [COMPRESSED_512, COMPRESSED_1024] {
        for cpu in Cpu::available() {
            for (total, valid) in [(falcon.bound, true), (falcon.bound + 1, false)] {
                let mut s1 = vec![0; falcon.degree()];
                for i in 0..s1.len() {
                    let size = (total - 1 - norm(&s1)).isqrt().min(6144) as i16;
                    s1[i] = if i % 2 == 0 { -size } else { size };
                }
                assert_eq!(verify_forced(&falcon, cpu, &s1).is_ok(), valid);
            }
            // Its squared norm is a multiple of 2^32.
            assert!(verify_forced(&falcon, cpu, &vec![4096; falcon.degree()]).is_err());
            assert!(verify_forced(&falcon, cpu, &vec![-6144; falcon.degree()]).is_err());
        }
    }
}

#[test]
fn the_signer_knows_the_norm_to_the_unit() {
    for falcon in [COMPRESSED_512, COMPRESSED_1024] {
        let key = falcon.generate(&mut stream(6)).unwrap();
        let hashed = falcon.hash_to_point(&SALT, &mut &b""[..]).unwrap();
        // The second point has the largest transform, and so the largest rounding errors.
        for point in [
            hashed,
            vec![12288; falcon.degree()],
            vec![0; falcon.degree()],
        ] {
            let attempt = |bound| {
                let falcon = Falcon { bound, ..falcon };
                let (basis, sigmas, public) = Basis::expand(&falcon, Cpu::best(), &key).unwrap();
                let mut sampler = Plain(|centre: f64, _| (centre + 2.25).floor());
                (
                    basis.attempt(&point, &sigmas, &mut sampler).unwrap(),
                    public,
                )
            };
            let (s2, public) = attempt(u32::MAX);
            let s2: Vec<_> = s2.unwrap().into_iter().map(|x| x as i16).collect();
            let exact = norm(&first_half(&falcon, &public, &point, &s2)) + norm(&s2);
            assert!(attempt(exact).0.is_some() && attempt(exact - 1).0.is_none());
        }
    }
}

#[test]
fn every_coefficient_has_one_code() {
    let falcon = COMPRESSED_512;
    for value in -2047..=2047 {
        let mut s2 = [0; 512];
        (s2[0], s2[1], s2[511]) = (value, -value, value);
        let bytes = falcon.encode_signature(&SALT, &s2).unwrap();
        let (_, decoded) = falcon.decode_signature(&bytes).unwrap();
        assert!(decoded.into_iter().map(i32::from).eq(s2));
    }
    for s2 in [vec![2048], vec![-2048], vec![1000; 512]] {
        assert_eq!(falcon.encode_signature(&SALT, &s2), None);
    }
    // Zero, then −0, 2048 and a run of zeros that is longer still, each first or second in a word.
    for (code, width, valid) in [
        (1, 9, true),
        (0x101, 9, false),
        (1, 25, false),
        (1, 32, false),
    ] {
        for place in [0, 1, 511] {
            let mut bytes = [&[0x39], &SALT[..]].concat();
            let mut writer = Writer::new(&mut bytes);
            for i in 0..512 {
                let (code, width) = if i == place { (code, width) } else { (1, 9) };
                writer.put(code, width);
            }
            writer.finish();
            assert_eq!(falcon.decode_signature(&bytes).is_ok(), valid);
        }
    }
}

#[test]
fn padding_is_all_or_nothing() {
    let bytes = COMPRESSED_512.encode_signature(&SALT, &[5; 512]).unwrap();
    for length in bytes.len()..=666 {
        let mut filled = bytes.clone();
        filled.resize(length, 0);
        assert_eq!(
            COMPRESSED_512.decode_signature(&filled).is_ok(),
            length == bytes.len()
        );
        assert_eq!(PADDED_512.decode_signature(&filled).is_ok(), length == 666);
    }
}

#[test]
fn a_failed_attempt_rewinds_and_takes_a_new_salt() {
    let short = Falcon {
        max_signature_bytes: 655,
        ..PADDED_512
    };
    let strict = Falcon {
        bound: 28_100_000,
        ..PADDED_512
    };
    for falcon in [short, strict] {
        let (sign, public) = falcon.signer(KEY_512, &Options::default()).unwrap();
        let verify = falcon.verifier(&public, Cpu::best()).unwrap();
        let mut retried = 0;
        for seed in 0..20 {
            let mut message = Rewinding::new(Cursor::new(b"text")).unwrap();
            let signature = sign(&mut message, &mut stream(seed), Hedging::Always).unwrap();
            verify(&mut &b"text"[..], &signature).unwrap();
            let mixed = Hedge::new(falcon.name, "alias", KEY_512).mix(&mut stream(seed));
            let first_salt: [u8; 40] = mixed.unwrap().finish().bytes();
            retried += usize::from(signature[1..41] != first_salt);
        }
        assert!((3..18).contains(&retried), "{retried}");
    }
}

#[test]
fn each_check_of_a_secret_key_has_its_message() {
    let refusal = |change: fn(&mut [u8])| {
        let mut key = KEY_512.to_vec();
        change(&mut key);
        SigningKey::from_bytes(Scheme::FALCON_512, &key)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(|key| key[0] = 0x5A).contains("0x5a, where falcon-512 has 0x59"));
    assert!(refusal(|key| key[1] = 0x80).contains("out of range"));
    assert!(refusal(|key| key[1280] = 0x80).contains("out of range"));
    assert!(refusal(|key| key[1..385].fill(0)).contains("no inverse"));
    assert!(refusal(|key| key[1280] ^= 1).contains("NTRU equation"));
    // With −F the equation still holds modulo q, but gives −q.
    let negate = |key: &mut [u8]| key[769..].iter_mut().for_each(|x| *x = x.wrapping_neg());
    assert!(refusal(negate).contains("NTRU equation"));
}

#[test]
fn every_leaf_must_be_in_the_range() {
    let expand = |falcon| Basis::expand(&falcon, Cpu::best(), KEY_512).map(|(_, sigmas, _)| sigmas);
    let sigmas = expand(COMPRESSED_512).unwrap();
    let least = sigmas.iter().copied().fold(f64::MAX, f64::min);
    let most = sigmas.iter().copied().fold(0.0, f64::max);
    for (sigma_min, valid) in [(least, true), (least.next_up(), false)] {
        assert_eq!(
            expand(Falcon {
                sigma_min,
                ..COMPRESSED_512
            })
            .is_ok(),
            valid
        );
    }
    for (widest, valid) in [(1.820_499, true), (1.820_501, false)] {
        let sigma = COMPRESSED_512.sigma * widest / most;
        assert_eq!(
            expand(Falcon {
                sigma,
                ..COMPRESSED_512
            })
            .is_ok(),
            valid
        );
    }
}

#[test]
fn a_public_coefficient_is_below_q() {
    for (last, valid) in [(12288, true), (12289, false)] {
        let key = COMPRESSED_512.encode_public_key([0; 511].into_iter().chain([last]));
        assert_eq!(COMPRESSED_512.decode_public_key(&key).is_ok(), valid);
    }
}
