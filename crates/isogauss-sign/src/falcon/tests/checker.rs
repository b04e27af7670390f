//! `isogauss-check` on the real signer, along the secret basis.

use isogauss::internal::Engine;
use isogauss_check::{CauseKind, VectorChecker, Verdict};
use isogauss_core::arch::Cpu;
use isogauss_core::per_call::Range;

use super::{KEY_512, first_half, stream};
use crate::falcon::set::{COMPRESSED_512, SIGMA_MAX};
use crate::falcon::{Basis, base, leaf};

/// The rows (g, −f) and (G, −F) times the powers of x, in the bit-reversed order of the tree.
fn basis(public_key: &[u8]) -> Vec<f64> {
    let [f, _, big_f] = COMPRESSED_512.decode_secret_key(KEY_512).unwrap();
    let mut entries = Vec::new();
    for second in [f, big_f] {
        let second: Vec<_> = second.iter().map(|x| -x).collect();
        let first = first_half(&COMPRESSED_512, public_key, &[0; 512], &second);
        for power in (0..512u16).map(|i| usize::from(i.reverse_bits() >> 7)) {
            for half in [&first, &second] {
                let (kept, wrapped) = half.split_at(512 - power);
                entries.extend(
                    wrapped
                        .iter()
                        .map(|x| -x)
                        .chain(kept.iter().copied())
                        .map(f64::from),
                );
            }
        }
    }
    entries
}

/// For each `run`, the reports after each of `counts` signatures whose leaf 100 is multiplied by
/// `ratio`.
fn reports(ratio: f64, runs: u64, counts: &[u64]) -> Vec<Vec<isogauss_check::Report>> {
    let (falcon, cpu) = (COMPRESSED_512, Cpu::best());
    let (key, mut sigmas, public_key) = Basis::expand(&falcon, cpu, KEY_512).unwrap();
    sigmas[100] *= ratio;
    let engine = Engine::new(cpu, Range::new(1.1, SIGMA_MAX, 0), base::alias(9));
    let leaves = leaf::widths(&engine, &sigmas);
    let settings = VectorChecker::builder(1024).sigma(falcon.sigma);
    let empty = settings
        .basis(basis(&public_key).as_chunks::<1024>().0)
        .build()
        .unwrap();
    let run = |run: u64| {
        let (mut checker, mut source) = (empty.clone(), stream(100 + run));
        let reach = |&count: &u64| {
            while checker.count() < count {
                let message = (run << 32 | checker.count()).to_le_bytes();
                let point = falcon.hash_to_point(&[0; 40], &mut &message[..]).unwrap();
                let s2 = engine.lend(&mut engine.memory(), &mut source, |sampler| {
                    key.attempt(&point, &leaves, sampler)
                });
                let Some(s2) = s2.unwrap() else { continue };
                let s2: Vec<_> = s2.into_iter().map(|x| x as i16).collect();
                let s1 = first_half(&falcon, &public_key, &point, &s2);
                checker.push(&[s1, s2].concat()).unwrap();
            }
            checker.report()
        };
        counts.iter().map(reach).collect()
    };
    (0..runs).map(run).collect()
}

#[test]
fn the_checker_names_a_leaf_that_is_a_tenth_too_narrow() {
    let report = &reports(0.9, 1, &[3_000])[0][0];
    assert_eq!(report.verdict(), Verdict::Fail, "{report}");
    let cause = &report.causes()[0];
    assert_eq!(cause.kind(), CauseKind::DirectionWidth, "{report}");
    // A leaf draws two integers.
    assert!(
        ["direction 201", "direction 202"]
            .iter()
            .all(|words| cause.to_string().contains(words)),
        "{report}"
    );
}

#[test]
#[ignore = "long: run by scripts/test calibration"]
fn the_checker_parts_good_signers_from_bad_over_many_seeds() {
    const COUNTS: [u64; 4] = [500, 1_000, 1_500, 2_000];
    let caught = |ratio, runs, counts: &[u64]| {
        let runs = reports(ratio, runs, counts);
        let failed = |at: usize| {
            runs.iter()
                .filter(|run| run[at].verdict() != Verdict::Pass)
                .count()
        };
        let failed = Vec::from_iter((0..counts.len()).map(failed));
        println!(
            "a leaf times {ratio}: {failed:?} of {} fail, at {counts:?}",
            runs.len()
        );
        failed
    };
    assert!(caught(0.9, 20, &COUNTS)[3] >= 18);
    assert_eq!(caught(1.0, 10, &[100, 2_000]), [0, 0]);
    assert_eq!(caught(1.0, 1, &[30_000]), [0]);
}
