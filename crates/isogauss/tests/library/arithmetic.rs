//! The arithmetic coder, as a codec and as a sampler.

use isogauss::{Codec, ErrorKind, Method, RandomSource, SourceError};

use crate::{draw, keystream, sigma};

#[test]
fn the_codec_comes_close_to_the_entropy_at_any_width_and_centre() {
    let laws = [
        ("1.55", "0.5"),
        ("3.2", "-2^100"),
        ("215", "0"),
        ("256", "1/3"),
        ("19600", "7"),
        ("2^41.5", "0"),
        ("2^120", "-1/2"),
    ];
    for (width, center) in laws {
        let gaussian = sigma(width).center(center).build().unwrap();
        let (codec, law) = (Codec::new(gaussian.law()), gaussian.law());
        let values = draw(&gaussian, 2000);
        let bytes = codec.encode_vartime(&values).unwrap();
        let mut decoded = vec![0i128; values.len()];
        codec.decode_vartime(&bytes, &mut decoded).unwrap();
        assert_eq!(decoded, values, "{law}");

        let shift = law.bell().shift().to_f64();
        let bits = |&x: &i128| {
            let deviations = ((x - law.origin()) as f64 - shift) / law.sigma();
            (law.sigma() * std::f64::consts::TAU.sqrt()).log2() + deviations.powi(2) / 4f64.ln()
        };
        let excess = 8.0 * bytes.len() as f64 - values.iter().map(bits).sum::<f64>();
        assert!(excess.abs() < 10.0, "{law}: {excess}");
    }
}

#[test]
fn any_integers_can_be_encoded() {
    for (width, center) in [("0.01", "0.5"), ("215", "2^126"), ("2^120", "0")] {
        let codec = Codec::new(&sigma(width).center(center).law().unwrap());
        let origin = codec.law().origin();
        let near = |power: u32| [-1, 0, 1].map(|step| origin.wrapping_add((1 << power) + step));
        let mut values: Vec<i128> = (0..127).flat_map(near).collect();
        values.extend(
            values
                .clone()
                .iter()
                .map(|x| origin.wrapping_sub(x.wrapping_sub(origin))),
        );
        values.extend([i128::MIN, i128::MAX, 0]);
        for values in [&values[..], &[]] {
            let mut decoded = vec![0i128; values.len()];
            let bytes = codec.encode_vartime(values).unwrap();
            codec.decode_vartime(&bytes, &mut decoded).unwrap();
            assert_eq!(decoded, values);
        }
    }
}

#[test]
fn a_type_that_is_too_narrow_is_an_error() {
    let codec = Codec::new(&sigma(100).law().unwrap());
    assert!(codec.encode_vartime(&[u128::MAX]).is_err());
    let bytes = codec.encode_vartime(&[1, 200]).unwrap();
    let error = codec.decode_vartime(&bytes, &mut [0i8; 2]).unwrap_err();
    assert!(error.to_string().ends_with("use i16"), "{error}");
}

/// Each short string is accepted exactly if it is the encoding of what it decodes to.
#[test]
fn a_vector_has_one_encoding() {
    let codec = Codec::new(&sigma(3.2).law().unwrap());
    let pairs = (0..=u16::MAX).map(|word| word.to_be_bytes().to_vec());
    let strings = pairs.chain((0..=255).map(|byte| vec![byte]));
    let constant = (0..40).flat_map(|length| [vec![0; length], vec![0xff; length]]);
    let mut accepted = std::collections::HashSet::new();
    for bytes in strings.chain(constant) {
        let mut values = [0i128; 2];
        if codec.decode_vartime(&bytes, &mut values).is_ok() {
            assert_eq!(codec.encode_vartime(&values).unwrap(), bytes);
            accepted.insert(values);
        }
    }
    for values in (-30..30).flat_map(|x| (-30..30).map(move |y| [x, y])) {
        let short = codec.encode_vartime(&values).unwrap().len() <= 2;
        assert!(!short || accepted.contains(&values), "{values:?}");
    }
    assert!(accepted.len() > 400);
}

#[test]
fn the_sampler_takes_little_more_than_the_entropy_and_counts_it() {
    let builder = sigma(215).method(Method::ArithmeticVartime);
    for (precision, range) in [(57, 64.0), (58, 128.0), (128, 192.0), (256, 320.0)] {
        let gaussian = builder.clone().precision(precision).build().unwrap();
        let entropy = 8.0 * gaussian.certificate().random_bytes_per_sample();
        assert!((entropy - 9.7953).abs() < 2e-4);

        let (mut sampler, mut samples) = (gaussian.sampler(keystream(3)), [0i16; 512]);
        assert_eq!(sampler.random_bits_used(), Some(0));
        sampler.fill(&mut samples).unwrap();
        let used = sampler.random_bits_used().unwrap();
        assert_eq!(sampler.source().position(), used.div_ceil(8).into());
        let bits = |&x: &i16| 9.07394 + (f64::from(x) / 215.0).powi(2) / 4f64.ln();
        let excess = used as f64 - samples.iter().map(bits).sum::<f64>() - range;
        assert!((-1.01..0.01).contains(&excess), "{excess}");

        let mut bytes = vec![0; used.div_ceil(8) as usize];
        keystream(3).fill_bytes(&mut bytes).unwrap();
        gaussian.sampler(&bytes[..]).fill(&mut samples).unwrap();
        let short = gaussian.sampler(&bytes[1..600]).fill(&mut samples);
        let exhausted = ErrorKind::Source(SourceError::Exhausted);
        assert_eq!(short.unwrap_err().kind(), exhausted);
    }
    let other = sigma(215).build().unwrap();
    assert_eq!(other.sampler(keystream(3)).random_bits_used(), None);
}
