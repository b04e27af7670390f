//! Secret centres and widths, with secret random bytes.

use isogauss::{Fixed, Generator, Keystream, PerCallGaussian, PerCallMethod};

use crate::{Case, Expect};

/// A secret double in [0, 1).
fn unit(bytes: &[u8; 8]) -> f64 {
    f64::from_bits(1f64.to_bits() | u64::from_le_bytes(*bytes) >> 12) - 1.0
}

fn case(method: PerCallMethod, least: f64, most: f64, precision: u32) -> Case {
    // The long form's roots are slow to trace.
    let count = if precision > 64 { 5 } else { 70 };
    Case::new(
        format!("per-call/{method}/{least}-{most}"),
        Expect::Clean,
        move |backend| {
            let gaussian = PerCallGaussian::builder(least, most)
                .method(method)
                .precision(precision)
                .backend(backend)
                .build()
                .unwrap();
            move |secret: &[u8]| {
                let (key, rest) = secret.split_first_chunk().unwrap();
                let source = Keystream::new(Generator::Aes256, key, 0)
                    .with_backend(backend)
                    .unwrap();
                let mut units = rest.as_chunks().0.iter().map(unit);
                let mut scaled = |low: f64, high: f64| -> Vec<f64> {
                    units
                        .by_ref()
                        .take(count)
                        .map(|u| low + (high - low) * u)
                        .collect()
                };
                let (centers, sigmas) = (scaled(-1e6, 1e6), scaled(least, most));
                let (mut sampler, mut out) = (gaussian.sampler(source), vec![0; count]);
                sampler.fill(&mut out, &centers, &sigmas[..1]).unwrap();
                sampler.fill(&mut out, &centers, &sigmas).unwrap();
                let widths = gaussian.prepare(&sigmas).unwrap();
                sampler.fill_prepared(&mut out, &centers, &widths).unwrap();
                if method == PerCallMethod::Shift {
                    // The width varies by less than 2^−20, to stay in the range.
                    let fractions = rest
                        .as_rchunks()
                        .1
                        .iter()
                        .map(|&bytes| u128::from_le_bytes(bytes));
                    let centers = Vec::from_iter(
                        fractions
                            .clone()
                            .take(count)
                            .map(|f| Fixed::new((f as i64) >> 9, f)),
                    );
                    let exact = fractions.take(1).map(|f| {
                        Fixed::new(
                            most as i64,
                            ((3 * u128::from(most < 2.0)) << 126) | (f >> 20),
                        )
                    });
                    let exact = (least < most)
                        .then(|| gaussian.prepare_fixed(&Vec::from_iter(exact)).unwrap());
                    sampler
                        .fill_fixed(&mut out, &centers, exact.as_ref().unwrap_or(&widths))
                        .unwrap();
                }
                out.push(sampler.sample_prepared(centers[1], &widths, 2).unwrap());
                out.push(sampler.sample(centers[0], sigmas[1]).unwrap());
                out.into_iter().map(i128::from).collect()
            }
        },
    )
}

pub(super) fn cases() -> Vec<Case> {
    use PerCallMethod::{Rejection, Shift};
    vec![
        case(Rejection, 1.2778, 1.8205, 40),
        case(Rejection, 1000.0, 3000.0, 40),
        case(Shift, 1.2778, 1.8205, 40),
        case(Shift, 1.28, 1.28, 40).quick(false),
        case(Shift, 1.5, 5000.5, 40).quick(false),
        case(Shift, 2.2, 2.2, 128).quick(false),
        case(Shift, 2.2, 1e12 + 0.5, 128).quick(false),
    ]
}
