//! Centres and widths given per call.

use isogauss::PerCallMethod::Rejection;
use isogauss::internal::Real;
use isogauss::{Backend, ErrorKind, PerCallGaussian, RandomSource, SourceError};
use isogauss_core::arch::Cpu;
use isogauss_core::per_call::{BLOCK, ln};
use serde_json::Value;

use crate::{keystream, moments};

const RANGES: [(f64, f64); 5] = [
    (1.2, 1.2),
    (1.2778, 1.8205),
    (1.2, 19.2),
    (100.0, 300.0),
    (67108864.0, 1073741824.0),
];

/// Whole, half, nearly whole, negative and large.
const CENTERS: [f64; 9] = [
    0.0,
    -0.0,
    0.5,
    1.0 - f64::EPSILON,
    -1e-300,
    5e-324,
    -7.3,
    1e15 + 0.25,
    -4e18,
];

fn gaussian((least, most): (f64, f64)) -> PerCallGaussian {
    PerCallGaussian::builder(least, most).build().unwrap()
}

#[test]
fn the_logarithm_keeps_its_bound() {
    let mut source = keystream(3);
    for i in 0..3000u64 {
        let mut bytes = [0; 8];
        source.fill_bytes(&mut bytes).unwrap();
        // The first few lie on both sides of each step of the reduction.
        let edge = ((i / 2 % 4 + 1) << 50) - (0.168 * 2f64.powi(52)) as u64 - i % 2;
        let mantissa = if i < 560 {
            edge
        } else {
            u64::from_le_bytes(bytes) >> 12
        };
        let x = f64::from_bits((1023 - 65 + i / 8 % 70) << 52 | mantissa);
        let error = Real::from_f64(ln(x)).exp() / Real::from_f64(x) - Real::from(1);
        let bound = Real::from_f64(7.0 + 3.0 * x.ln().abs()) >> 53;
        assert!(error.abs().surely_at_most(&bound), "{x}");
    }
}

/// Random bytes whose first trial has the base draw `offset` and the low bits `low`. The second
/// trial lies on the other side of the centre and has the least U, so it shows a rejection.
fn first_trial(gaussian: &PerCallGaussian, offset: i32, low: u32, uniform: u64) -> Vec<u8> {
    let (range, base) = gaussian.parts();
    let (table, start) = (base.table(), base.table().batch_bytes());
    let (coarse, mut bytes) = (start % 1024, vec![0; start + range.block_bytes()]);
    for (trial, offset) in [offset, if offset < 0 { 0 } else { -1 }]
        .into_iter()
        .enumerate()
    {
        let gives = |&first: &u8| {
            let mut draw = vec![0; table.single_bytes()];
            draw[coarse / 32] = first;
            table.draw_one(Cpu::best(), &draw) == offset
        };
        let rank = offset.max(-1 - offset) as u8 | u8::from(offset < 0) << 7;
        bytes[coarse + trial] = [rank].into_iter().chain(0..=255).find(gives).unwrap();
    }
    bytes[start..][..8].copy_from_slice(&uniform.to_le_bytes());
    if let Some(word) = bytes.get_mut(start + 8 * BLOCK..start + 8 * BLOCK + 4) {
        word.copy_from_slice(&low.to_le_bytes());
    }
    bytes
}

/// Whether a trial's chance of acceptance is the ideal one, times `fault`, to the certified error.
fn threshold_holds(
    gaussian: &PerCallGaussian,
    (center, sigma): (f64, f64),
    (offset, low): (i32, u32),
    fault: f64,
) -> bool {
    let (least, most) = (
        gaussian.certificate().sigma_min(),
        gaussian.certificate().sigma_max(),
    );
    let k = (0..)
        .map(|bits| 1i64 << bits)
        .find(|&k| most / k as f64 <= 7.5)
        .unwrap();
    let z = -(k * i64::from(offset) + i64::from(low) % k);
    let expected = center.floor() as i64 + z;

    let real = Real::from_f64;
    let half_square = |x: Real, width: f64| (x / real(width)).abs().pow(2) >> 1;
    let t = half_square(Real::from(expected) - real(center), sigma);
    let y = half_square(Real::from(k * i64::from(offset.max(-1 - offset))), most);
    let report: Value = serde_json::from_str(&gaussian.certificate().to_json()).unwrap();
    let share = |key: &str| report["plan"][key].as_f64().unwrap().exp2();
    let error = real(
        share("log2_rounding")
            + share("log2_rounding_per_l") * (sigma / least).ln()
            + share("log2_rounding_per_t") * t.to_f64(),
    );
    let chance = ((y - t).exp() * real(least) / real(sigma) * real(fault)) << 64;
    let below = u64::try_from((&chance - &chance * &error).floor() - 1).ok();
    // The word w stands for U = (w + 1)/2^64, so no chance is rounded up.
    let above = u64::try_from((&chance + &chance * &error).floor()).ok();

    let accepts = |uniform| {
        let bytes = first_trial(gaussian, offset, low, uniform);
        gaussian.sampler(&bytes[..]).sample(center, sigma).unwrap() == expected
    };
    below.is_none_or(accepts) && !above.is_some_and(accepts)
}

#[test]
fn every_trial_is_accepted_with_its_ideal_chance() {
    for range in RANGES {
        let gaussian = gaussian(range);
        let reach = if range.1 < 2.0 { 4 } else { 14 };
        for sigma in [range.0, (range.0 + range.1) / 2.0, range.1] {
            for (center, low) in CENTERS
                .into_iter()
                .zip([0, u32::MAX, 0x1234_5678].repeat(3))
            {
                for trial in (-reach - 1..=reach).map(|offset| (offset, low)) {
                    let holds = threshold_holds(&gaussian, (center, sigma), trial, 1.0);
                    assert!(holds, "{range:?}: {center}, {sigma}, {trial:?}");
                }
            }
        }
    }
}

/// Here a trial's chance falls from about 2^−50 to 2^−70, past the last steps of U's grid.
#[test]
fn the_rarest_chances_are_rounded_down() {
    let gaussian = gaussian(RANGES[2]);
    for step in 0..200 {
        let law = (0.3, 1.2 + 0.002 * f64::from(step));
        assert!(threshold_holds(&gaussian, law, (3, 0), 1.0), "{law:?}");
    }
}

#[test]
fn a_chance_that_is_off_by_2_to_the_minus_44_is_caught() {
    for fault in [1.0 - 2f64.powi(-44), 1.0 + 2f64.powi(-44)] {
        assert!(!threshold_holds(
            &gaussian(RANGES[1]),
            (0.3, 1.5),
            (1, 0),
            fault
        ));
    }
}

#[test]
fn the_base_is_a_half_gaussian_with_zero_at_full_weight() {
    for (range, width) in [(RANGES[1], 1.8205), (RANGES[2], 4.8), (RANGES[4], 4.0)] {
        let gaussian = gaussian(range);
        let weights = &gaussian.parts().1.weights;
        let rho = |x: usize| (-((x * x) as f64) / (2.0 * width * width)).exp();
        for (x, weight) in weights
            .ranks()
            .iter()
            .enumerate()
            .take((10.0 * width) as usize)
        {
            let probability = Real::ratio(weight.clone(), weights.total().clone()).to_f64();
            let ideal = rho(x) / (0..200).map(rho).sum::<f64>();
            assert!((probability / ideal - 1.0).abs() < 1e-12, "{range:?}: {x}");
        }
    }
}

#[test]
fn samples_have_their_moments_and_take_the_certified_trials() {
    for range in RANGES {
        let gaussian = gaussian(range);
        for (center, sigma) in CENTERS.into_iter().zip([range.0, range.1].repeat(5)) {
            let (mut sampler, mut out) = (gaussian.sampler(keystream(2)), vec![0; 20_000]);
            sampler.fill(&mut out, &[center], &[sigma]).unwrap();
            let offsets: Vec<_> = out.iter().map(|x| i128::from(x - center as i64)).collect();
            let (mean, variance) = moments(&offsets);
            // Five standard errors each. Unused trials add up to 5% to the bytes.
            assert!(
                (mean - center.fract()).abs() < 0.036 * sigma,
                "{center}, {sigma}: {mean}"
            );
            assert!(
                (variance / (sigma * sigma) - 1.0).abs() < 0.05,
                "{center}, {sigma}"
            );
            let bytes = sampler.source().position() as f64 / 2e4;
            let share = bytes / gaussian.certificate().random_bytes_per_sample();
            assert!((0.965..1.06).contains(&share), "{center}, {sigma}: {share}");
        }
    }
}

#[test]
fn backends_and_split_calls_give_equal_streams() {
    for (least, most) in [RANGES[1], RANGES[3]] {
        let centers: Vec<_> = (0..700).map(|i| f64::from(i - 300) * 0.77).collect();
        let sigmas: Vec<_> = (0..700)
            .map(|i| least + (most - least) * f64::from(i) / 700.0)
            .collect();
        let mut streams = Vec::new();
        for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            let gaussian = PerCallGaussian::builder(least, most)
                .backend(backend)
                .build()
                .unwrap();
            let (mut sampler, mut out) = (gaussian.sampler(keystream(1)), vec![0; 700]);
            let cut = 137 * streams.len();
            for i in 0..cut {
                out[i] = sampler.sample(centers[i], sigmas[i]).unwrap();
            }
            sampler
                .fill(&mut out[cut..], &centers[cut..], &sigmas[cut..])
                .unwrap();
            streams.push(out);
        }
        assert!(streams.iter().all(|stream| *stream == streams[0]));
    }
}

#[test]
fn bad_arguments_are_refused_before_any_output() {
    let mut sampler = gaussian(RANGES[1]).sampler(keystream(1));
    let mut out = [7; 2];
    for center in [
        f64::NAN,
        f64::INFINITY,
        f64::NEG_INFINITY,
        2f64.powi(62),
        -1e300,
    ] {
        assert!(
            sampler
                .sample(center, 1.5)
                .unwrap_err()
                .to_string()
                .starts_with("center")
        );
        assert!(sampler.fill(&mut out, &[0.0, center], &[1.5]).is_err());
    }
    for sigma in [
        f64::NAN,
        -f64::NAN,
        0.0,
        -1.5,
        1.2778f64.next_down(),
        1.8205f64.next_up(),
    ] {
        assert!(
            sampler
                .sample(0.0, sigma)
                .unwrap_err()
                .to_string()
                .starts_with("sigma")
        );
        assert!(sampler.fill(&mut out, &[0.0], &[1.5, sigma]).is_err());
    }
    assert!(sampler.fill(&mut out, &[0.0; 3], &[1.5]).is_err());
    assert!(sampler.fill(&mut out, &[0.0], &[]).is_err());
    assert_eq!((out, sampler.source().position()), ([7; 2], 0));
    sampler.fill(&mut [], &[], &[]).unwrap();

    for (least, most) in [
        (1.19, 2.0),
        (3.0, 2.0),
        (2.0, 32.1),
        (1e9, 2e9),
        (f64::NAN, 2.0),
    ] {
        let builder = PerCallGaussian::builder(least, most);
        let error = builder.method(Rejection).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
    }
    let with = |least: f64, bits| {
        PerCallGaussian::builder(least, 16.0 * least)
            .method(Rejection)
            .precision(bits)
            .build()
    };
    assert!(
        with(1.2, 41)
            .unwrap_err()
            .to_string()
            .contains("8 to 40 bits")
    );
    assert!(with(1.3, 47).is_ok() && with(100.0, 48).is_err());
}

#[test]
fn constant_bytes_end_in_a_sample_or_an_error() {
    struct Constant(u8);
    impl RandomSource for Constant {
        fn fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), SourceError> {
            bytes.fill(self.0);
            Ok(())
        }
    }
    let gaussian = gaussian(RANGES[1]);
    assert_eq!(gaussian.sampler(Constant(0)).sample(5.3, 1.5).unwrap(), 5);
    let error = gaussian
        .sampler(Constant(0xff))
        .sample(5.3, 1.5)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Source(SourceError::Failed));
}
