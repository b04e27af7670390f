//! Every mode gives the results of the default one, to the bit.

use std::fmt::Debug;
use std::hint::black_box;

use isogauss::PerCallGaussian;

use crate::arch::{MODES, Mode, under};
use crate::stream;

/// The modes go first, so that tables which a process builds once are built under one.
#[track_caller]
fn assert_alike<T: PartialEq + Debug>(work: impl Fn() -> T) {
    let results = MODES.map(|mode| (mode, under(mode, &work)));
    let expected = work();
    for (mode, result) in results {
        assert_eq!(result, expected, "{mode:?}");
    }
}

#[test]
fn the_modes_do_spoil_work_that_is_not_guarded() {
    let split = || isogauss_core::per_call::split(black_box(3_000_000.3));
    assert_ne!(under(Mode::Upward, &split), split());
    let tiny = || (black_box(1e-310f64) * 2.0).to_bits();
    assert_ne!(under(Mode::FlushToZero, &tiny), tiny());
}

#[test]
fn per_call_samples() {
    let near = [
        3_000_000.25,
        -0.3,
        0.5,
        1e-310,
        -1e-310,
        4e18,
        -7.0,
        1e9 + 0.1,
    ];
    let centers = near.repeat(100);
    for (least, most, sigma) in [(1.28, 1.82, 1.5), (1000.0, 3000.0, 1234.5)] {
        assert_alike(|| {
            let gaussian = PerCallGaussian::builder(least, most).build().unwrap();
            let (mut sampler, mut out) = (gaussian.sampler(stream(1)), vec![0; centers.len()]);
            sampler.fill(&mut out, &centers, &[sigma]).unwrap();
            out.extend(near.map(|center| sampler.sample(center, sigma).unwrap()));
            let refusals = (
                sampler.sample(f64::NAN, sigma).unwrap_err(),
                sampler.sample(0.0, f64::NAN).unwrap_err(),
                PerCallGaussian::builder(f64::NAN, most)
                    .build()
                    .unwrap_err(),
            );
            let certificate = gaussian.certificate();
            (out, refusals, certificate.to_json())
        });
    }
}
