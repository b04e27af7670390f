//! How arguments are read, and how bad ones are refused.

use isogauss::{Backend, Builder, DiscreteGaussian, ErrorKind, Method, SourceError};

use crate::{by_each_method, draw, keystream, sigma};

fn refusal(builder: Builder, kind: ErrorKind) -> String {
    let error = builder.build().unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    error.to_string()
}

#[test]
fn there_is_no_default_width_and_no_second_one() {
    assert!(refusal(DiscreteGaussian::builder(), ErrorKind::Invalid).contains("no width"));
    assert!(refusal(sigma(3).variance(9), ErrorKind::Invalid).contains("sigma and variance"));
}

#[test]
fn spellings_of_one_law_give_one_stream() {
    let stream = |builder: Builder| draw(&builder.build().unwrap(), 2000);
    let variance = |v| DiscreteGaussian::builder().variance(v);
    assert_eq!(stream(sigma(3)), stream(variance("9")));
    assert_eq!(stream(sigma("2^27.5")), stream(variance("2^55")));
    assert_eq!(stream(sigma(3.2)), stream(sigma("16/5")));
    assert_eq!(stream(sigma(3.2f32)), stream(sigma("16/5")));
    assert_eq!(stream(sigma(2f64.powi(80))), stream(sigma("2^80")));
    for text in ["6/4", "1.5"] {
        assert_eq!(stream(sigma("3/2")), stream(sigma(text)));
    }
    assert_ne!(stream(sigma(3)), stream(variance("3")));
    let law = DiscreteGaussian::builder().s(8).law().unwrap();
    assert!(law.to_string().contains("sigma = 3.19153824"), "{law}");
}

#[test]
fn bad_numbers_are_refused_by_name() {
    for text in [
        "nan",
        "inf",
        "-1",
        "0",
        "1e999999999",
        "0.00999",
        "2^120.001",
        "",
        "3,2",
    ] {
        assert!(
            refusal(sigma(text), ErrorKind::Invalid).starts_with("sigma '"),
            "{text}"
        );
    }
    assert!(refusal(sigma(f64::NAN), ErrorKind::Invalid).starts_with("sigma"));
    for text in [
        "nan",
        "2^127",
        "-1e39",
        "170141183460469231731687303715884105727",
    ] {
        assert!(
            refusal(sigma(3).center(text), ErrorKind::Invalid).starts_with("center"),
            "{text}"
        );
    }
    for bits in [0, 7, 257] {
        assert!(refusal(sigma(3).precision(bits), ErrorKind::Invalid).starts_with("precision"));
    }
    assert!(refusal(sigma("9".repeat(1 << 20)), ErrorKind::Invalid).len() < 200);
    assert!(
        "gauss"
            .parse::<Method>()
            .unwrap_err()
            .to_string()
            .contains("alias, convolution")
    );
}

#[test]
fn a_refusal_names_what_works() {
    for method in [Method::Alias, Method::Cdt] {
        let message = refusal(sigma("2^40").method(method), ErrorKind::Unsupported);
        assert!(message.ends_with("use spline"), "{message}");
    }
    for &backend in Backend::ALL
        .iter()
        .filter(|backend| !backend.is_available())
    {
        let message = refusal(sigma(3).backend(backend), ErrorKind::Unsupported);
        assert!(message.ends_with(Backend::best().name()), "{message}");
    }
}

#[test]
fn the_least_budget_is_the_least() {
    for width in ["1", "3.2", "215", "2^40"] {
        let message = refusal(sigma(width).max_table_bytes(0), ErrorKind::Unsupported);
        let after = message.split("works is ").nth(1).unwrap();
        let least: usize = after.split(',').next().unwrap().parse().unwrap();
        let gaussian = sigma(width).max_table_bytes(least).build().unwrap();
        assert_eq!(gaussian.certificate().table_bytes(), least);
        assert!(sigma(width).max_table_bytes(least - 1).build().is_err());
    }
}

#[test]
fn a_narrow_type_is_refused_before_any_output() {
    let gaussian = sigma(3).center(i64::MAX).build().unwrap();
    let mut out = [7i64; 4];
    let mut sampler = gaussian.sampler(keystream(1));
    let error = sampler.fill(&mut out).unwrap_err();
    assert!(error.to_string().ends_with("use i128"), "{error}");
    assert_eq!(out, [7; 4]);
    assert_eq!(sampler.sample::<i128>().unwrap(), draw(&gaussian, 1)[0]);
    assert!(gaussian.fits::<u64>() && !sigma(3).build().unwrap().fits::<u64>());
    assert!(sampler.fill_modulo(&mut [0i8], 129).is_err());
    assert!(sampler.fill_modulo(&mut [0u8], 0).is_err());
}

#[test]
fn too_few_random_bytes_are_an_error() {
    for gaussian in by_each_method(&sigma(3.2)) {
        let error = gaussian
            .sampler(&[0x55; 3][..])
            .fill(&mut [0i32; 100])
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Source(SourceError::Exhausted));
    }
}

#[test]
fn debug_prints_no_secret() {
    fn shareable<T: Clone + Send + Sync>(value: T) -> T {
        value
    }
    let gaussian = shareable(sigma(3.2).build().unwrap());
    let mut used = gaussian.sampler(keystream(1));
    used.sample::<i8>().unwrap();
    assert_eq!(
        format!("{used:?}"),
        format!("{:?}", gaussian.sampler(keystream(2)))
    );
}

#[test]
fn a_law_is_quoted_on_one_line() {
    let builder = sigma("16\n/\u{2028}5").center("1\r\n*2\n");
    let law = builder.law().unwrap();
    assert_eq!(law.to_string(), "sigma = 16 / 5, center = 1 *2");
}

#[test]
fn a_boxed_source_is_a_source() {
    let gaussian = sigma(3u8).build().unwrap();
    let stream = || isogauss::Keystream::new(Default::default(), &[1; 32], 0);
    let boxed: Box<dyn isogauss::RandomSource> = Box::new(stream());
    let (mut direct, mut through) = ([0i8; 50], [1i8; 50]);
    gaussian.sampler(stream()).fill(&mut direct).unwrap();
    gaussian.sampler(boxed).fill(&mut through).unwrap();
    assert_eq!(direct, through);
}
