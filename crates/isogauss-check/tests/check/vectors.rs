//! Vectors, from a plain Klein sampler and with planted faults.

use isogauss_check::CauseKind::*;
use isogauss_check::{Report, VectorChecker, VectorCheckerBuilder, Verdict};

use crate::support::{Dice, assert_first, continuous, draw, failures, keystream, law};

/// Correct vectors, and the settings that they must pass.
pub struct Lattice {
    pub name: &'static str,
    settings: VectorCheckerBuilder,
    draw: Box<dyn Fn(u64, usize) -> Vec<i64>>,
}

pub type Case = fn() -> Lattice;

const SKEW: [&[f64]; 3] = [&[3.0, 1.0, 0.0], &[1.0, 2.0, -1.0], &[2.0, -2.0, 3.0]];
const FLAT: [&[f64]; 2] = [&[1.0, 2.0, 0.0, -1.0], &[0.0, 1.0, 3.0, 1.0]];
const CENTER: [f64; 4] = [0.5, -7.25, 100.0, 0.1];

pub const SMALL: [Case; 8] = [
    || integers("one coordinate at sigma 1", 1, "1"),
    || integers("two coordinates at sigma 1", 2, "1"),
    || integers("sigma 0.4", 6, "0.4"),
    || integers("sigma 3.2", 16, "3.2"),
    || klein("just wide enough", &SKEW, 3.8, |_| 1.0),
    || klein("rank 2 of 4", &FLAT, 5.0, |_| 1.0),
    || {
        klein(
            "narrow and orthogonal",
            &[&[3.0, 4.0], &[-8.0, 6.0]],
            4.0,
            |_| 1.0,
        )
    },
    || sheared(6.0),
];
pub const LARGE: [Case; 2] = [
    || integers("256 coordinates at sigma 1", 256, "1"),
    || integers("512 coordinates", 512, "165"),
];

fn integers(name: &'static str, dimension: usize, sigma: &'static str) -> Lattice {
    let gaussian = law(sigma, "0.25").build().unwrap();
    Lattice {
        name,
        settings: VectorChecker::builder(dimension)
            .sigma(sigma.parse().unwrap())
            .center(&[0.25]),
        draw: Box::new(move |seed, count| {
            let mut values = vec![0; count * dimension];
            gaussian.sampler(keystream(seed)).fill(&mut values).unwrap();
            values
        }),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn subtract(from: &mut [f64], times: f64, row: &[f64]) {
    from.iter_mut().zip(row).for_each(|(x, y)| *x -= times * y);
}

/// Klein's sampler around [`CENTER`], with each level's width multiplied by `spoil`.
fn klein(
    name: &'static str,
    rows: &'static [&[f64]],
    sigma: f64,
    spoil: fn(usize) -> f64,
) -> Lattice {
    let center = &CENTER[..rows[0].len()];
    let mut stars: Vec<Vec<f64>> = Vec::new();
    for row in rows {
        let mut star = row.to_vec();
        stars
            .iter()
            .for_each(|s| subtract(&mut star, dot(row, s) / dot(s, s), s));
        stars.push(star);
    }
    let one = move |dice: &mut Dice| {
        let mut rest = center.to_vec();
        for (at, star) in stars.iter().enumerate().rev() {
            let square = dot(star, star);
            let z = dice.draw(dot(&rest, star) / square, spoil(at) * sigma / square.sqrt());
            subtract(&mut rest, z as f64, rows[at]);
        }
        center
            .iter()
            .zip(rest)
            .map(|(c, rest)| (c - rest).round() as i64)
    };
    Lattice {
        name,
        settings: VectorChecker::builder(center.len())
            .sigma(sigma)
            .center(center)
            .basis(rows),
        draw: Box::new(move |seed, count| {
            let mut dice = Dice::new(seed);
            (0..count).flat_map(|_| one(&mut dice)).collect()
        }),
    }
}

/// The covariance [[20, 6], [6, 5]], drawn as if it had `cross` for 6.
fn sheared(cross: f64) -> Lattice {
    Lattice {
        name: "a covariance",
        settings: VectorChecker::builder(2)
            .covariance(&[[20.0, 6.0], [6.0, 5.0]])
            .center(&[0.5, 0.0]),
        draw: Box::new(move |seed, count| {
            let mut dice = Dice::new(seed);
            let one = |_| {
                let x = dice.draw(0.5, 20f64.sqrt());
                [
                    x,
                    dice.draw(
                        (x as f64 - 0.5) * cross / 20.0,
                        (5.0 - cross * cross / 20.0).sqrt(),
                    ),
                ]
            };
            (0..count).flat_map(one).collect()
        }),
    }
}

fn check<T: isogauss::Sample>(settings: &VectorCheckerBuilder, vectors: &[T]) -> Report {
    let mut checker = settings.build().unwrap();
    checker.push(vectors).unwrap();
    let report = checker.report();
    assert_eq!(report.count(), checker.count());
    report
}

impl Lattice {
    pub fn run(&self, seed: u64, count: usize) -> Report {
        check(&self.settings, &(self.draw)(seed, count))
    }
}

#[test]
fn correct_vectors_pass_however_few_beside_the_dimension() {
    for (case, count) in SMALL
        .map(|case| (case, 20_000))
        .into_iter()
        .chain(LARGE.map(|case| (case, 100)))
    {
        for count in [0, 1, 2, 99, count] {
            let report = case().run(1, count);
            let verdict = if count < 100 {
                Verdict::TooFewSamples
            } else {
                Verdict::Pass
            };
            assert_eq!(report.verdict(), verdict, "{report}");
            let all = format!("{report}{}{}", report.histogram(), report.to_svg());
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
    let long = integers("too long for pairs", 5_000, "3.2").run(1, 100);
    assert_eq!((long.verdict(), long.tests().len()), (Verdict::Pass, 4));
    let sheared = sheared(6.0);
    let along = sheared.settings.basis(&[[1.0, 0.0], [1.0, 1.0]]);
    assert_eq!(
        check(&along, &(sheared.draw)(1, 20_000)).verdict(),
        Verdict::Pass
    );
}

#[test]
fn faults_are_named() {
    let skew = |spoil| klein("", &SKEW, 9.0, spoil).run(1, 3_000);
    assert_first(
        &skew(|at| [1.0, 0.9, 1.0][at]),
        DirectionWidth,
        "along direction 2",
    );
    assert_first(&skew(|_| 2.5066), SForSigma, "2.");
    let wide = skew(|_| 1.5);
    assert_first(&wide, Width, "times the law's width");
    assert_eq!(failures(&wide), ["norm", "variance"]);
    assert_first(&sheared(-6.0).run(1, 200), Covariance, "correlation");
    let marked = |cross| {
        let svg = sheared(cross).run(1, 200).to_svg();
        svg.split_once("Largest correlation")
            .unwrap()
            .1
            .matches("s4")
            .count()
    };
    assert_eq!([6.0, -6.0].map(marked), [0, 2]);

    let spherical = VectorChecker::builder(8).sigma(3.2);
    let moved = check(&spherical, &draw(&law("3.2", "0.3"), 8_000));
    assert_first(&moved, Center, "another centre");
    let rounded = continuous(16_000, |z| z.round());
    let rounded = check(&VectorChecker::builder(8).sigma(1.0), &rounded);
    assert_first(&rounded, Rounded, "rounded");
    assert_eq!(rounded.causes()[1].kind(), Width);
    assert!(rounded.causes()[1].samples_to_tell_apart() > Some(2_000));
    let twice: Vec<_> = draw(&law("3.2", "0"), 2_000)
        .chunks(8)
        .flat_map(|x| x.repeat(2))
        .collect();
    assert_first(&check(&spherical, &twice), Dependent, "before it");
    for stray in [100, i128::MAX] {
        let mut samples = draw(&law("3.2", "0"), 8_000);
        samples[77] = stray;
        for count in [80, 8_000] {
            assert!(failures(&check(&spherical, &samples[..count])).contains(&"norm"));
        }
    }
    assert_eq!(check(&spherical, &[0; 8_000]).verdict(), Verdict::Fail);
}

#[test]
fn a_lattice_of_low_rank_needs_its_basis_and_must_keep_to_it() {
    let flat = klein("", &FLAT, 5.0, |_| 1.0);
    let mut vectors = (flat.draw)(1, 500);
    let bare = VectorChecker::builder(4).sigma(5.0);
    assert_first(&check(&bare, &vectors), LowRank, "2 of 4 dimensions");
    vectors.iter_mut().step_by(4).for_each(|x| *x += 1);
    assert!(!failures(&check(&flat.settings, &vectors)).contains(&"span"));
    vectors[42] += 1;
    assert!(failures(&check(&flat.settings, &vectors)).contains(&"span"));
}

#[test]
fn errors_of_the_stated_size_show() {
    let good = integers("", 16, "165");
    let least = good.run(1, 400).sensitivity().unwrap();
    let errors = [
        (1, 1.0 + least.sigma.unwrap(), 0.0),
        (16, 1.0 + least.direction.unwrap(), 0.0),
        (16, 1.0 - least.direction.unwrap(), 0.0),
        (16, 1.0, least.center.unwrap()),
    ];
    for (step, ratio, shift) in errors {
        let fails = |&seed: &u64| {
            let mut vectors = (good.draw)(seed, 400);
            let spoil = |x: &mut i64| *x = (*x as f64 * ratio + shift).round() as i64;
            vectors.iter_mut().step_by(step).for_each(spoil);
            check(&good.settings, &vectors).verdict() == Verdict::Fail
        };
        assert!(
            (0..40).filter(fails).count() >= 31,
            "{step} {ratio} {shift}"
        );
    }
}

#[test]
fn settings_that_cannot_be_checked_are_refused() {
    let two = || VectorChecker::builder(2);
    for (settings, words) in [
        (two(), "either a width or a covariance"),
        (two().sigma(f64::NAN), "sigma is NaN"),
        (VectorChecker::builder(0).sigma(1.0), "dimension is 0"),
        (two().sigma(3.0).center(&[0.0; 3]), "3 coordinates"),
        (two().sigma(3.0).center(&[1e18]), "whole part"),
        (two().sigma(3.0).basis(&[[1.0; 3]]), "1 to 2 rows"),
        (
            two().sigma(30.0).basis(&[&[1.0, 0.0, 0.0][..], &[1.0]]),
            "each of 2",
        ),
        (two().sigma(30.0).basis(&[[1.0, 2.0], [2.0, 4.0]]), "row 2"),
        (
            two().sigma(1.0).basis(&[[3.0, 1.0], [1.0, 2.0]]),
            "too narrow",
        ),
        (two().covariance(&[[4.0, 1.0]]), "2 rows of 2"),
        (two().covariance(&[[4.0, 1.0], [2.0, 4.0]]), "not symmetric"),
        (
            two().covariance(&[[4.0, 5.0], [5.0, 4.0]]),
            "positive definite",
        ),
        (two().covariance(&[[4.0, 3.9], [3.9, 4.0]]), "too narrow"),
    ] {
        let error = settings.build().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(two().sigma(3.0).build().unwrap().push(&[1, 2, 3]).is_err());
}
