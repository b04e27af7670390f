//! One seed gives one stream, however it is read.

use isogauss::{Backend, Generator, Keystream, Method};

use crate::{backends, by_each_method, draw, keystream, sigma};

#[test]
fn backends_give_equal_streams() {
    // Set-up is slow under emulation, where a low precision exercises the same kernels.
    let bits = if std::env::var_os("ISOGAUSS_EMULATED").is_some() {
        24
    } else {
        128
    };
    for (width, center) in [("3.2", "0"), ("15", "1/2"), ("40", "0.3")] {
        for gaussian in by_each_method(&sigma(width).center(center).precision(bits)) {
            let builder = sigma(width)
                .center(center)
                .precision(bits)
                .method(gaussian.method());
            let best = draw(&gaussian, 1100);
            for backend in backends().into_iter().filter(|&b| b != Backend::best()) {
                let other = builder.clone().backend(backend).build().unwrap();
                assert_eq!(draw(&other, 1100), best, "{other:?}");
            }
        }
    }
}

#[test]
fn split_reads_drop_nothing() {
    for backend in Backend::ALL
        .iter()
        .copied()
        .filter(|backend| backend.is_available())
    {
        for gaussian in by_each_method(&sigma(3.2).backend(backend)) {
            for &generator in Generator::ALL {
                let source = || {
                    Keystream::new(generator, &[9; 32], 5)
                        .with_backend(backend)
                        .unwrap()
                };
                let (mut whole, mut parts) = ([0i32; 3000], [0i32; 3000]);
                gaussian.sampler(source()).fill(&mut whole).unwrap();
                let mut sampler = gaussian.sampler(source());
                parts[0] = sampler.sample().unwrap();
                for range in [1..137, 137..137, 137..1000, 1000..3000] {
                    sampler.fill(&mut parts[range]).unwrap();
                }
                assert_eq!(whole, parts, "{gaussian:?} on {generator}");
            }
        }
    }
}

#[test]
fn every_type_gives_the_same_samples() {
    let gaussian = sigma(3.2).center(70).build().unwrap();
    macro_rules! check {
        ($($int:ty)*) => {$(
            let mut out = [0 as $int; 1500];
            gaussian.sampler(keystream(1)).fill(&mut out).unwrap();
            assert_eq!(out.map(|x| i128::try_from(x).unwrap()).to_vec(), draw(&gaussian, 1500));
        )*};
    }
    check!(i8 i16 i32 i64 u8 u16 u32 u64 u128);
}

#[test]
fn seeking_lands_on_the_same_samples() {
    let gaussians = by_each_method(&sigma(25));
    for gaussian in gaussians
        .iter()
        .filter(|g| g.sampler(keystream(1)).can_seek())
    {
        let (expected, mut sampler) = (draw(gaussian, 5000), gaussian.sampler(keystream(1)));
        for index in [4096, 0, 1023, 1024, 1025, 31, 3333] {
            let mut out = [0i128; 40];
            sampler.seek(index as u64).unwrap();
            sampler.fill(&mut out).unwrap();
            assert_eq!(out, expected[index..][..40], "{gaussian:?} at {index}");
        }
    }
    let mut shake = gaussians[0].sampler(Keystream::new(Generator::Shake256, &[0; 32], 0));
    assert!(!shake.can_seek() && shake.seek(1).is_err());
}

#[test]
fn residues_are_those_of_the_samples() {
    for (width, center) in [
        ("3.2", "0"),
        ("3.2", "-2^100"),
        ("2^40", "0"),
        ("2^100", "0"),
    ] {
        let gaussian = sigma(width).center(center).build().unwrap();
        for modulus in [
            1,
            2,
            44,
            45,
            46,
            12289,
            (1 << 63) - 1,
            1 << 63,
            1 << 64,
            i128::MAX,
        ] {
            let mut out = [0i128; 1100];
            gaussian
                .sampler(keystream(1))
                .fill_modulo(&mut out, modulus as u128)
                .unwrap();
            let expected = draw(&gaussian, 1100)
                .into_iter()
                .map(|x| x.rem_euclid(modulus));
            assert!(expected.eq(out), "{gaussian:?} modulo {modulus}");
        }
    }
}

#[test]
fn binary_search_gives_the_stream_of_the_scan() {
    for (width, center) in [("0.01", "0"), ("3.2", "0.7"), ("215", "0")] {
        let stream = |method| {
            draw(
                &sigma(width).center(center).method(method).build().unwrap(),
                999,
            )
        };
        assert_eq!(stream(Method::Cdt), stream(Method::CdtVartime));
    }
}
