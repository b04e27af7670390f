//! The carries of `spline`, its trials, its curve and its pool.

use std::collections::BTreeSet;

use isogauss::internal::Real;
use isogauss::{DiscreteGaussian, ErrorKind, Method, SourceError};
use isogauss_audit::seeded_bytes;
use isogauss_core::spline::Curve;
use num_bigint::BigUint;

use crate::mixtures::{GROUP, Mixture, Spline, Trial, planes_of};
use crate::model::{BATCH, certified, same_law};
use crate::pool::{Rig, Turn};
use crate::{emulated, law, on_backends};

fn model(gaussians: &[DiscreteGaussian]) -> Spline {
    Spline::new(&gaussians[0].certificate().json()["plan"])
}

/// Every probe is tried, or under emulation one in `sparse`.
fn stride(sparse: usize) -> usize {
    if emulated() { sparse } else { 1 }
}

/// The number of steps that a cell's values take.
fn pieces(model: &Spline) -> usize {
    1 << model.bits.min(10)
}

/// The first or the last u of one of those.
fn end_of(model: &Spline, piece: usize, last: bool) -> u128 {
    let width = 1 << model.bits.saturating_sub(10);
    (piece % pieces(model)) as u128 * width + u128::from(last) * (width - 1)
}

/// For each step and each pair of short terms, the long terms on either side of a carry.
fn carry_probes(model: &Spline) -> impl Iterator<Item = (u128, [usize; 3])> {
    (0..pieces(model) * 128).step_by(stride(67)).map(|n| {
        let (beyond, sixteenths, quarters) = (n % 2, n / 2 % 16, n / 32 % 4);
        let u = end_of(model, n / 128, n % 3 == 0);
        let long = (model.step(u) + beyond + 2048 - 64 * sixteenths - 256 * quarters) % 1024;
        (u, [long, sixteenths, quarters])
    })
}

/// A batch's bytes for one sample. The bits above u are ones.
fn draw(model: &Spline, coarse: &[u8], (u, terms): (u128, [usize; 3])) -> Vec<u8> {
    let terms = [terms[0] / 4, terms[0] % 4 + 4 * terms[1] + 64 * terms[2]].map(|byte| byte as u8);
    let u = (u | u128::MAX << model.bits).to_le_bytes();
    [coarse, &terms, &u[..model.planes() - 4]].concat()
}

fn carries_agree(rig: &Rig, model: &Spline) -> bool {
    let coarse = seeded_bytes(1, 2 * 1021);
    let probes = carry_probes(model).zip(coarse.chunks(2).cycle());
    let draws = Vec::from_iter(probes.map(|(probe, coarse)| draw(model, coarse, probe)));
    let batch = |batch: usize| {
        let draw = |at: usize| draws[(batch * BATCH + at) % draws.len()].clone();
        planes_of(&Vec::from_iter((0..BATCH).map(draw)))
    };
    let batches = draws.len().div_ceil(BATCH);
    rig.agrees(&rig.record(batches, |turn| rig.sparing(turn), batch))
}

/// Runs the trials in groups that hold the given numbers of them in turn, in varying lanes.
fn trials_agree(rig: &Rig, model: &Spline, mut trials: &[Trial], sizes: &[usize]) -> bool {
    let dud = model.dud();
    for (i, &size) in sizes.iter().cycle().enumerate() {
        let mut group = trials.split_off(..size.min(trials.len())).unwrap().to_vec();
        if group.is_empty() {
            break;
        }
        group.resize(GROUP, dud.clone());
        group.rotate_right(i * 27 % GROUP);
        if !rig.group_agrees(&model.encode(&group)) {
            return false;
        }
    }
    true
}

/// With V = 0 nearly every trial is accepted, and so shows its cell.
fn cells_agree(rig: &Rig, model: &Spline) -> bool {
    let probes = model.cells.probes().into_iter().step_by(stride(37));
    let trial = |(i, draw)| Trial(draw, end_of(model, i, true), BigUint::ZERO);
    let trials = Vec::from_iter(probes.enumerate().map(trial));
    trials_agree(rig, model, &trials, &[31])
}

/// V on either side of its threshold, in every cell. The estimate decides none of these. For one
/// cell in 32, V also moves away by each power of two, across the estimate's margin.
fn test_probes(model: &Spline) -> Vec<Trial> {
    let (mut trials, last) = (Vec::new(), model.fractions() - 1u8);
    for cell in model.support().step_by(stride(31)) {
        let draw = model.cells.draw_for(cell).unwrap();
        let u = [
            end_of(model, 0, false),
            end_of(model, 1023, true),
            end_of(model, cell * 389, false),
            end_of(model, cell * 389, true),
        ][cell % 4];
        let threshold = model.threshold(cell, u);
        let far = (20..64).filter(|_| cell % 32 == 2 && !emulated());
        let far = far.map(|bit| model.fractions() >> 64 << bit);
        for gap in [0u8, 1].map(BigUint::from).into_iter().chain(far) {
            let below = threshold.clone().max(&gap + 1u8) - &gap - 1u8;
            let above = (&threshold + gap).min(last.clone());
            trials.extend([below, above].map(|fraction| Trial(draw.clone(), u, fraction)));
        }
    }
    trials
}

fn tests_agree(rig: &Rig, model: &Spline) -> bool {
    let slots = rig.gaussians[0].certificate().json()["slots"].as_u64();
    let slots = slots.unwrap() as usize;
    let sizes = [1, slots, slots + 1, GROUP, 2 * slots + 1, GROUP - 6];
    trials_agree(rig, model, &test_probes(model), &sizes)
}

/// `draw_one` takes a sample's bytes in another order, and then pairs of trials. It must give what a
/// batch does, with the first accepted trial as the entry.
fn single_draws_agree(gaussian: &DiscreteGaussian, model: &Spline) -> bool {
    let agrees = |coarse: &[u8], (u, terms): (u128, [usize; 3]), trials: &[Trial]| {
        let word = (terms[0] + 1024 * terms[1] + 16384 * terms[2]) as u16;
        let top = u << (128 - model.bits) | u128::MAX >> model.bits;
        let mut bytes = [coarse, &word.to_le_bytes(), &top.to_le_bytes()].concat();
        bytes.extend(trials.chunks(2).flat_map(|pair| model.encode(pair)));
        let entry = trials.iter().find_map(|trial| model.verdict(trial));
        let sample: i128 = gaussian.draw_one(&mut &bytes[..]).unwrap();
        let expected = model.offset(&draw(model, coarse, (u, terms)), entry.unwrap());
        sample - gaussian.law().origin() == expected
    };
    let (escape, dud) = (model.coarse.draw_for(31).unwrap(), model.dud());
    let fillers = [model.filler(0), model.filler(1)];
    let signed = |draw: Vec<u8>| [0, 0x80].map(|sign| [draw[0] | sign, draw[1]]);
    let coarse = Vec::from_iter(model.coarse.probes().into_iter().flat_map(signed));
    let carries = Vec::from_iter(carry_probes(model).step_by(251));
    let mut direct = (0..coarse.len()).step_by(stride(61));
    let mut escaping = test_probes(model).into_iter().step_by(5).enumerate();
    direct.all(|i| agrees(&coarse[i], carries[i % carries.len()], &fillers))
        && escaping.all(|(i, probe)| {
            let mut trials = vec![dud.clone(); 4];
            trials[i % 4] = probe;
            agrees(&escape, carries[0], &[&trials[..], &fillers].concat())
        })
}

/// Whether the curve is the model's and within 2^44 ulps of the truth, and its estimate within
/// 2,730 units of 2^−64.
fn errors_are_bounded(gaussian: &DiscreteGaussian, model: &Spline) -> bool {
    fn at<const N: usize>(curve: &Curve, point: [u64; 2]) -> BigUint {
        let [limbs] = curve.at::<N, 1>([point]);
        BigUint::from_bytes_le(limbs.map(u64::to_le_bytes).as_flattened())
    }
    let limbs = |n: &BigUint| Vec::from_iter(n.iter_u64_digits().chain([0; 5]).take(model.limbs));
    let [center, rate, peak] = &model.curve.each_ref().map(limbs);
    let curve = Curve { center, rate, peak };
    let support = Vec::from_iter(model.support());
    let inner = support.iter().map(|&cell| (cell, cell * 389));
    let ends = [(support[0], 0), (support[support.len() - 1], 1023)];
    inner.chain(ends).all(|(cell, piece)| {
        let value = model.value(cell, end_of(model, piece, piece != 0));
        let point = value << (120 - model.bits);
        let point = [point as u64, (point >> 64) as u64];
        let mut ideal = (gaussian.law().bell()).ascending(value as i128 - model.constant);
        let truth = ideal.next().unwrap() << model.bits.into();
        let within = |got: Real, limbs: usize, bound: u64| {
            let error = got - (truth.clone() << (64 * limbs as i64));
            error.abs().surely_at_most(&Real::from(bound))
        };
        let full = [at::<2>, at::<3>, at::<4>, at::<5>][model.limbs - 2](&curve, point);
        full == model.density(value)
            && within(Real::from(full), model.limbs, 1 << 44)
            && within(Real::from(curve.estimate(&[point[1]])[0]), 1, 2730)
    })
}

/// `shape` is the bits of a cell, and the limbs of the curve.
fn check(sigma: &str, center: &str, precision: u32, shape: (u32, usize)) {
    let gaussians = on_backends(&law(Method::Spline, sigma, center, precision));
    let model = model(&gaussians);
    let rig = Rig::new(&gaussians, &model);
    assert_eq!((model.bits, model.limbs), shape);
    rig.check();
    assert!(carries_agree(&rig, &model));
    assert!(cells_agree(&rig, &model));
    assert!(tests_agree(&rig, &model));
    for gaussian in &gaussians {
        assert!(single_draws_agree(gaussian, &model), "{gaussian:?}");
    }
    if !emulated() {
        assert!(errors_are_bounded(&gaussians[0], &model));
        assert!(model.bits > 4 || same_law(&model.weights(), &certified(&gaussians[0])));
    }
}

macro_rules! laws {
    ($($name:ident: $sigma:literal, $center:literal, $precision:literal, $shape:expr;)*) => {$(
        #[test]
        fn $name() {
            check($sigma, $center, $precision, $shape);
        }
    )*};
}

// Both sides of each size at which the code changes. Those with `backends` in their names have one
// size of value each, and only they are emulated.
laws! {
    narrowest: "6.6333", "1/2", 256, (1, 5);
    least_precise: "13", "0", 8, (1, 2);
    two_bytes_on_all_backends: "30", "-1/3", 32, (3, 2);
    cells_of_7_bits: "849", "1/2", 72, (7, 2);
    cells_of_8_bits: "850", "0", 73, (8, 3);
    four_bytes_on_all_backends: "3000", "0.3", 16, (9, 2);
    cells_of_10_bits: "6700", "-1/2", 136, (10, 3);
    cells_of_11_bits: "7000", "2^100", 137, (11, 4);
    cells_of_23_bits: "2^25.7", "1/3", 200, (23, 4);
    cells_of_24_bits: "2^26", "0", 201, (24, 5);
    eight_bytes_on_all_backends: "2^40", "0", 16, (38, 2);
    cells_of_55_bits: "2^57.7", "0", 128, (55, 3);
    cells_of_56_bits: "2^58", "1/2", 128, (56, 3);
    sixteen_bytes_on_all_backends: "2^59", "-0.1", 16, (57, 2);
    widest: "2^120", "1/3", 256, (118, 5);
}

/// The law of the tests below, on each back end.
fn plain() -> (Vec<DiscreteGaussian>, Spline) {
    let gaussians = on_backends(&law(Method::Spline, "19600", "0", 128));
    let model = model(&gaussians);
    (gaussians, model)
}

#[test]
fn no_entry_is_taken_twice_until_the_schedule_is_outrun() {
    let (gaussians, model) = plain();
    let rig = Rig::new(&gaussians, &model);
    for greedy in [None, Some(0), Some(1), Some(2)] {
        let tape = rig.to_the_edge(greedy);
        let taken = &tape.taken[..rig.stages[2].entries + usize::from(greedy == Some(2))];
        let repeats = taken.len() - BTreeSet::from_iter(taken).len();
        assert!(rig.agrees(&tape) && repeats == usize::from(greedy.is_some()));
    }
}

#[test]
fn a_short_stage_reads_up_to_128_more_groups() {
    let (gaussians, model) = plain();
    let rig = Rig::new(&gaussians, &model);
    // Each stage gets its last entry from the group that is `extra` past its plan.
    let tape = |extra: usize| {
        let group = |turn: Turn| {
            let (stage, done) = (turn.stage, turn.read + 1 == turn.stage.groups + extra);
            model.group(turn.filled..stage.entries - usize::from(!done))
        };
        rig.record(10, group, |_| rig.escaping(|n| n % 61 == 0))
    };
    for extra in [0, 1, 128] {
        assert!(rig.agrees(&tape(extra)));
    }
    let (stuck, failed) = (tape(129).bytes, ErrorKind::Source(SourceError::Failed));
    let duds = model.encode(&[model.dud(), model.dud()]).repeat(4096);
    for gaussian in &gaussians {
        let error = gaussian.sampler(&stuck[..]).sample::<i64>().unwrap_err();
        assert_eq!(error.kind(), failed);
        let error = gaussian.draw_one::<i64>(&mut &[&[0; 20], &duds[..]].concat()[..]);
        assert_eq!(error.unwrap_err().kind(), failed);
    }
}

#[test]
fn planted_faults_are_caught() {
    let gaussians = [law(Method::Spline, "30", "0", 128).build().unwrap()];
    let honest = model(&gaussians);
    Rig::new(&gaussians, &honest).catches_planted_faults();

    type Check = fn(&Rig, &Spline) -> bool;
    type Plant = fn(&mut Spline);
    let plants: [(Plant, Check); 7] = [
        (
            |m| m.coarse.thresholds[20][1] ^= 1,
            |rig, _| rig.coarse_agrees(),
        ),
        (|m| m.cells.thresholds[150][1] ^= 1, cells_agree),
        (|m| m.phase ^= 1, carries_agree),
        (
            |m| m.phase ^= 1,
            |rig, m| single_draws_agree(&rig.gaussians[0], m),
        ),
        (|m| m.heights[140] += 1, tests_agree),
        // The first moves a threshold by a few units of V, and the second is twice the margin.
        (|m| m.curve[2] += 1u64 << 48, tests_agree),
        (
            |m| m.curve[2] += 1u64 << 45,
            |rig, m| errors_are_bounded(&rig.gaussians[0], m),
        ),
    ];
    for (i, (plant, check)) in plants.into_iter().enumerate() {
        let mut faulty = honest.clone();
        plant(&mut faulty);
        assert!(!check(&Rig::new(&gaussians, &faulty), &faulty), "fault {i}");
    }
}
