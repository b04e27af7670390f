//! Holds the identifier of the signing algorithms to what they compute.
//!
//! Signatures alone would hide a change in the last bit of a centre or a threshold, so this hashes
//! those too. The expected hash is itself a part of the identifier.

use isogauss::PerCallGaussian;
use isogauss_core::arch::Cpu;

use crate::blzzrd::SETS;
use crate::blzzrd::signer::Signer;
use crate::falcon::tests::{behaviour, stream};
use crate::falcon::{COMPRESSED_512, COMPRESSED_1024};
use crate::hedge::FINGERPRINT;
use crate::xof::Shake;
use crate::{Backend, Blinding, RandomSource};

const SEEDS: (u64, usize) = (200, 21);

fn stored(scheme: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");
    std::fs::read(format!("{folder}/{scheme}/secret.bin")).unwrap()
}

/// The exact widths at which the per-call kernel's first draw changes, on uniform bytes and on
/// bytes that make U tiny. At least `least` of the seeds must have one.
fn thresholds(backend: Backend, (seeds, least): (u64, usize)) -> Vec<u64> {
    let builder = PerCallGaussian::builder(1.2778, 1.8205).backend(backend);
    let gaussian = builder.build().unwrap();
    let threshold = |seed: u64| {
        let mut bytes = vec![0; 1 << 14];
        stream(seed).fill_bytes(&mut bytes).unwrap();
        if seed % 2 == 1 {
            bytes.chunks_mut(8).for_each(|word| word[4..].fill(0));
        }
        let draw = |bits| {
            gaussian
                .sampler(&bytes[..])
                .sample(0.3, f64::from_bits(bits))
        };
        let (mut low, mut high) = (1.2778f64.to_bits(), 1.8205f64.to_bits());
        let first = draw(low);
        (draw(high) != first).then(|| {
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if draw(middle) == first {
                    &mut low
                } else {
                    &mut high
                }) = middle;
            }
            low
        })
    };
    let found: Vec<_> = (0..seeds).filter_map(threshold).collect();
    assert!(found.len() >= least, "{}", found.len());
    found
}

/// `nudge` is added to Falcon's σ.
fn fingerprint(nudge: f64) -> String {
    let mut parts = vec![
        behaviour(&stored("falcon-512"), COMPRESSED_512, nudge),
        behaviour(&stored("falcon-1024"), COMPRESSED_1024, nudge),
        format!("{:?}", thresholds(Backend::best(), SEEDS)),
    ];
    // BLZZRD is all integers, and its masks are frozen streams. Ring-TESLA's signer is frozen whole.
    for set in SETS {
        for blinding in [Blinding::Off, Blinding::Split, Blinding::Rounds(2)] {
            let signer = Signer::new(set, &stored(set.name), Cpu::best(), blinding).unwrap();
            let signature = signer.sign_from(&mut &b"text"[..], &mut stream(0));
            parts.push(format!("{:?}", signature.unwrap()));
        }
    }
    let mut hash = Shake::default().absorb(parts.concat().as_bytes()).finish();
    format!("{:032x}", u128::from_be_bytes(hash.bytes()))
}

#[test]
fn the_identifier_changes_with_the_last_bit_that_a_signer_computes() {
    let found = fingerprint(0.0);
    assert_eq!(
        found, FINGERPRINT,
        "a signer has changed, so set FINGERPRINT"
    );
    // One unit in σ's last place changes no signature that a test would meet.
    assert_ne!(fingerprint(128.0 * f64::EPSILON), found);
}

/// The identifier does not name the back end, so all of them share each salt.
#[test]
fn backends_accept_trials_at_the_same_last_bit() {
    let emulated = std::env::var_os("ISOGAUSS_EMULATED").is_some();
    let seeds = if emulated { (50, 2) } else { SEEDS };
    let expected = thresholds(Backend::Portable, seeds);
    for backend in Cpu::available().skip(1).map(|cpu| cpu.backend()) {
        assert_eq!(thresholds(backend, seeds), expected, "{backend:?}");
    }
}
