//! The per-call method `shift`, and the choice of a per-call method.

use isogauss::{ErrorKind, Fixed, PerCallBuilder, PerCallGaussian, PerCallMethod, SourceError};

use crate::keystream;

/// Each form, with and without counts, and every size of count.
const CASES: [(f64, f64, u32); 10] = [
    (1.1, 1.1, 33),
    (1.28, 1.82, 46),
    (3.2, 3.2, 48),
    (1.5, 5000.0, 40),
    (1e6, 3e7, 40),
    (1.5, 1.5, 63),
    (2.2, 2.2, 128),
    (2.2, 3.2, 128),
    (1.1, (1u64 << 40) as f64, 33),
    (2.2, (1u64 << 40) as f64, 128),
];

fn shift((least, most, bits): (f64, f64, u32)) -> PerCallBuilder {
    let builder = PerCallGaussian::builder(least, most);
    builder.precision(bits).method(PerCallMethod::Shift)
}

/// Pearson's statistic over bins of about σ/2, in standard deviations above its mean.
fn surprise(samples: &[i64], center: f64, sigma: f64) -> f64 {
    let (origin, bin) = (center.floor(), (sigma / 2.0).ceil() as i64);
    let weight = |x: f64| (-((x - (center - origin)) / sigma).powi(2) / 2.0).exp();
    // A wide bin's weight is the mean at 256 points of it.
    let parts = bin.min(256);
    let mass = |i: i64| {
        let point = |j| (i * bin) as f64 - 0.5 + (j as f64 + 0.5) * bin as f64 / parts as f64;
        (0..parts).map(|j| weight(point(j))).sum::<f64>()
    };
    let edge = (3.5 * sigma / bin as f64) as i64;
    let place = |i: i64| (i.clamp(-edge, edge) + edge) as usize;
    let mut bins = vec![(0.0, 0.0); place(edge) + 1];
    (-40..40).for_each(|i| bins[place(i)].0 += mass(i));
    for z in samples {
        bins[place((z - origin as i64).div_euclid(bin))].1 += 1.0;
    }
    let scale = samples.len() as f64 / bins.iter().map(|bin| bin.0).sum::<f64>();
    let term = |(mass, seen): &(f64, f64)| (seen - mass * scale).powi(2) / (mass * scale);
    let freedom = bins.len() as f64 - 1.0;
    (bins.iter().map(term).sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn samples_fit_the_law_at_both_ends_of_each_range() {
    for case @ (least, most, bits) in CASES {
        let gaussian = shift(case).build().unwrap();
        assert!(gaussian.certificate().log2_statistical_distance() <= -f64::from(bits));
        let (mut sampler, mut out) = (gaussian.sampler(keystream(7)), vec![0; 150_000]);
        for (center, sigma) in [
            (0.0, least),
            (-7.3, most),
            (1e15 + 0.25, least.midpoint(most)),
        ] {
            sampler.fill(&mut out, &[center], &[sigma]).unwrap();
            let fit = surprise(&out, center, sigma);
            assert!(fit < 5.0, "{case:?} at {center}, {sigma}: {fit}");
            assert!(surprise(&out, center, 1.03 * sigma) > 8.0);
        }
    }
}

#[test]
fn every_way_to_draw_gives_one_stream_on_all_backends() {
    const COUNT: usize = 2100;
    let cases = match std::env::var_os("ISOGAUSS_EMULATED") {
        Some(_) => &CASES[1..2],
        None => &CASES[..],
    };
    for &case @ (least, most, _) in cases {
        let centers = Vec::from_iter((0..COUNT).map(|i| (i as f64 - 900.0) * 0.377));
        let width = |i| (least + (most - least) * (i % 17) as f64 / 16.0).min(most);
        let sigmas = Vec::from_iter((0..COUNT).map(width));
        let fixed = |x: &f64| {
            let scaled = (x * 2f64.powi(64)) as i128;
            Fixed::new((scaled >> 64) as i64, (scaled as u128) << 64)
        };
        let mut expected = None;
        for backend in crate::backends() {
            let gaussian = shift(case).backend(backend).build().unwrap();
            let (fresh, mut out) = (|| gaussian.sampler(keystream(8)), vec![0; COUNT]);
            fresh().fill(&mut out, &centers, &sigmas).unwrap();
            let expected = expected.get_or_insert(out.clone());
            assert_eq!(&out, expected, "{case:?} on {backend:?}");

            let prepared = gaussian.prepare(&sigmas).unwrap();
            fresh()
                .fill_prepared(&mut out, &centers, &prepared)
                .unwrap();
            assert_eq!(&out, expected);

            let mut sampler = fresh();
            for (i, out) in out.iter_mut().enumerate() {
                *out = match i % 3 {
                    0 => sampler.sample(centers[i], sigmas[i]).unwrap(),
                    1 => sampler.sample_prepared(centers[i], &prepared, i).unwrap(),
                    _ => {
                        let mut one = [0];
                        sampler
                            .fill(&mut one, &centers[i..=i], &sigmas[i..=i])
                            .unwrap();
                        one[0]
                    }
                };
            }
            assert_eq!(&out, expected);

            let exact = gaussian.prepare_fixed(&Vec::from_iter(sigmas.iter().map(fixed)));
            let centers = Vec::from_iter(centers.iter().map(fixed));
            fresh()
                .fill_fixed(&mut out, &centers, &exact.unwrap())
                .unwrap();
            assert_eq!(&out, expected);
        }
    }
}

#[test]
fn the_default_keeps_rejection_where_it_serves() {
    use PerCallMethod::{Auto, Rejection, Shift};
    let chosen = |builder: PerCallBuilder| builder.build().unwrap().certificate().method();
    let range = PerCallGaussian::builder;
    assert_eq!(chosen(range(1.28, 1.82)), Rejection);
    assert_eq!(chosen(range(1.28, 1.82).method(Auto)), Shift);
    assert_eq!(chosen(range(1.5, 5000.0)), Shift);
    assert_eq!(chosen(range(2.2, 3.0).precision(48)), Shift);
    assert_eq!(chosen(range(1e8, 1e9).method(Auto)), Rejection);
    assert!(range(1.5, 5000.0).method(Rejection).build().is_err());
    assert_eq!(
        range(1.1, 2.0).build().unwrap().certificate().precision(),
        33
    );
    for &method in PerCallMethod::ALL {
        assert_eq!(method.to_string().parse(), Ok(method));
    }
    assert!("spline".parse::<PerCallMethod>().is_err());
}

#[test]
fn a_refusal_says_what_smoothing_allows() {
    for (least, bits) in [(1.1, 33), (1.2, 40), (1.28, 46), (1.5, 63), (2.2, 128)] {
        assert!(shift((least, 40.0, bits)).build().is_ok(), "{least}");
        let error = shift((least, 40.0, bits + 1)).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            error.to_string().contains(&format!("8 to {bits} bits")),
            "{error}"
        );
    }
    let error = shift((3.0, 4.0, 7)).build().unwrap_err();
    assert!(error.to_string().contains("8 to 128 bits"), "{error}");
    for (least, most) in [(1.09, 2.0), (3.0, 2.0), (2.0, 1.1e12), (f64::NAN, 2.0)] {
        let error = PerCallGaussian::builder(least, most).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
    }
}

#[test]
fn every_single_width_has_a_plan() {
    for step in 0..=43 {
        let sigma = f64::from(22 + step) / 20.0;
        for bits in [33, (28.0 * sigma * sigma).min(128.0) as u32 - 1] {
            assert!(
                shift((sigma, sigma, bits)).build().is_ok(),
                "{sigma}, {bits}"
            );
        }
    }
}

#[test]
fn falcons_range_has_a_proof_for_all_its_draws() {
    let gaussian = shift((1.2778336969128337, 1.8205, 45)).build().unwrap();
    let certificate = gaussian.certificate();
    assert!(certificate.log2_renyi_excess_after(513, 1 << 75).unwrap() < -5.0);
    assert!(certificate.log2_overflow_after(1 << 75) < -260.0);
    assert!(certificate.log2_statistical_distance_after(1 << 74) < -7.0);
    assert_eq!(
        certificate.log2_renyi_excess_after(1 << 20, u128::MAX),
        Ok(f64::INFINITY)
    );
    assert!(certificate.log2_renyi_excess(1).is_err());
}

#[test]
fn bad_arguments_are_refused_before_any_output() {
    let gaussian = shift(CASES[1]).build().unwrap();
    let (mut sampler, mut out) = (gaussian.sampler(keystream(1)), [7; 2]);
    let widths = gaussian.prepare(&[1.5]).unwrap();
    assert!(gaussian.prepare(&[1.5, f64::NAN]).is_err() && gaussian.prepare(&[1.83]).is_err());
    for sigma in [Fixed::new(1, 0), Fixed::new(2, 0), Fixed::new(-1, 1 << 127)] {
        assert!(gaussian.prepare_fixed(&[sigma]).is_err());
    }
    assert!(sampler.sample(f64::NAN, 1.5).is_err() && sampler.sample(0.0, 1.27).is_err());
    assert!(sampler.sample_prepared(0.0, &widths, 1).is_err());
    assert!(
        sampler
            .fill_prepared(&mut out, &[0.0, f64::INFINITY], &widths)
            .is_err()
    );
    assert!(sampler.fill_prepared(&mut out, &[0.0; 3], &widths).is_err());
    assert!(
        sampler
            .fill_fixed(&mut out, &[Fixed::new(1 << 62, 0)], &widths)
            .is_err()
    );

    let rejection = PerCallGaussian::builder(1.28, 1.82).build().unwrap();
    assert!(rejection.prepare_fixed(&[Fixed::new(1, 1 << 127)]).is_err());
    for other in [rejection, shift(CASES[3]).build().unwrap()] {
        let foreign = other.prepare(&[1.5]).unwrap();
        assert!(sampler.fill_prepared(&mut out, &[0.0], &foreign).is_err());
        assert!(
            other
                .sampler(keystream(1))
                .sample_prepared(0.0, &foreign, 0)
                .is_ok()
        );
    }
    sampler.fill(&mut [], &[], &[]).unwrap();
    assert_eq!((out, sampler.source().position()), ([7; 2], 0));
}

#[test]
fn a_stuck_or_short_source_is_an_error() {
    let gaussian = shift(CASES[7]).build().unwrap();
    let draw = |bytes: &[u8]| gaussian.sampler(bytes).sample(0.0, 3.0).unwrap_err().kind();
    assert_eq!(draw(&[0; 100]), ErrorKind::Source(SourceError::Exhausted));
    assert_eq!(
        draw(&vec![0xff; 1 << 20]),
        ErrorKind::Source(SourceError::Failed)
    );
}
