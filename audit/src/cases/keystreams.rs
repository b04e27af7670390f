//! Each generator under a secret key.

use isogauss::{Backend, DiscreteGaussian, Generator, Keystream, RandomSource};

use crate::{Case, Expect, Needs};

fn keyed(generator: Generator, backend: Backend, secret: &[u8]) -> Keystream {
    let stream = Keystream::new(generator, secret.first_chunk().unwrap(), 7);
    let stream = stream.with_backend(backend).unwrap();
    assert_eq!(stream.backend(), backend);
    stream
}

/// Reads that go through the buffer and round it, and then a seek.
fn reads(generator: Generator) -> Case {
    Case::new(
        format!("keystream/{generator}/read"),
        Expect::Clean,
        move |backend| {
            move |secret: &[u8]| {
                let mut stream = keyed(generator, backend, secret);
                let mut bytes = [0; 9000];
                for length in [1, 136, 863, bytes.len()] {
                    stream.fill_bytes(&mut bytes[..length]).unwrap();
                }
                let mut twin = stream.duplicate();
                if generator.can_seek() {
                    // The block counter is about to carry into its upper half.
                    twin.seek((1 << 38) - 100).unwrap();
                }
                twin.fill_bytes(&mut bytes[..1500]).unwrap();
                bytes[..16].iter().map(|&byte| byte.into()).collect()
            }
        },
    )
    .needs(match generator {
        Generator::Aes256 => Needs::VectorAes,
        Generator::Shake256 => Needs::Nothing,
        _ => Needs::Vectors,
    })
}

/// The whole path from a key to samples.
fn samples(generator: Generator) -> Case {
    Case::new(
        format!("keystream/{generator}/sample"),
        Expect::Clean,
        move |backend| {
            let builder = DiscreteGaussian::builder().sigma("3.2").backend(backend);
            let gaussian = builder.build().unwrap();
            move |secret: &[u8]| {
                let mut sampler = gaussian.sampler(keyed(generator, backend, secret));
                if sampler.can_seek() {
                    sampler.seek(5000).unwrap();
                }
                let mut samples = vec![0; 200];
                sampler.fill(&mut samples).unwrap();
                samples
            }
        },
    )
}

pub(super) fn cases() -> Vec<Case> {
    Generator::ALL
        .iter()
        .flat_map(|&generator| [reads(generator), samples(generator)])
        .collect()
}
