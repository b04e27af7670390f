//! Every engine that this processor has, against RustCrypto's ciphers driven one block at a time.

use std::{format, println, vec, vec::Vec};

use aes::cipher::{BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipherCore};
use shake::{ExtendableOutput, Update, XofReader};

use super::*;
use crate::arch::keystream::{Cipher, Routine};

const KEY: [u8; 32] = *b"thirty-two bytes, no two rows eq";
const STREAM: u64 = 0xfedc_ba98_7654_3210;
/// Each generator that can seek, with its block's length.
const SEEKABLE: [(Generator, u128); 2] = [(Generator::Aes256, 16), (Generator::ChaCha20, 64)];

fn expected(generator: Generator, position: u128, length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    let Some(&(_, size)) = SEEKABLE.iter().find(|(g, _)| *g == generator) else {
        bytes.resize(position as usize + length, 0);
        let shake = shake::Shake256::default()
            .chain(KEY)
            .chain(STREAM.to_le_bytes());
        shake.finalize_xof().read(&mut bytes);
        return bytes.split_off(position as usize);
    };
    let aes = aes::Aes256::new(&KEY.into());
    let mut chacha = chacha20::ChaCha20LegacyCore::new(&KEY.into(), &STREAM.to_le_bytes().into());
    for i in position / size..(position + length as u128).div_ceil(size) {
        if generator == Generator::Aes256 {
            let mut block = (i | u128::from(STREAM) << 64).to_le_bytes().into();
            aes.encrypt_block(&mut block);
            bytes.extend(block);
        } else {
            let mut block = [0; 64].into();
            chacha.set_block_pos(i.try_into().unwrap());
            chacha.write_keystream_block(&mut block);
            bytes.extend(block);
        }
    }
    bytes[(position % size) as usize..][..length].to_vec()
}

/// A fresh stream on RustCrypto's code, and one on each kernel, even those that are never chosen.
fn engines_keyed(generator: Generator, key: &[u8; 32], stream: u64) -> Vec<Keystream> {
    let new = || Keystream::new(generator, key, stream);
    let mut all = vec![new().with_backend(Backend::Portable).unwrap()];
    for routine in Routine::all(generator, Cpu::best()) {
        let mut keystream = new();
        keystream.engine = Engine::Cipher(Cipher::new(routine, key, stream));
        all.push(keystream);
    }
    all
}

fn engines(generator: Generator) -> impl Iterator<Item = (usize, Keystream)> {
    engines_keyed(generator, &KEY, STREAM)
        .into_iter()
        .enumerate()
}

/// Reads to an odd address, and checks that the bytes on either side are left alone.
fn read(stream: &mut Keystream, length: usize) -> Vec<u8> {
    let mut bytes = vec![0xa5; 1 + length + 64];
    stream.fill_bytes(&mut bytes[1..][..length]).unwrap();
    assert!(bytes[0] == 0xa5 && bytes[1 + length..] == [0xa5; 64]);
    bytes[1..][..length].to_vec()
}

#[test]
fn backends_give_the_known_answers() {
    // From OpenSSL, for the key 00 01 … 1f: sixteen bytes at position 64.
    let answers: [u128; 3] = [
        0xc7564ba8_d3d5a9cb_0e3246d4_ef10f550,
        0x792a707f_81204a95_c393759a_be42c7fa,
        0x2f6df00b_44a6d0c6_edb4c3c9_9b1d090d,
    ];
    let key = core::array::from_fn(|i| i as u8);
    for (&generator, answer) in Generator::ALL.iter().zip(answers) {
        for mut stream in engines_keyed(generator, &key, STREAM) {
            assert_eq!(
                read(&mut stream, 80)[64..],
                answer.to_be_bytes(),
                "{generator}"
            );
        }
    }
}

#[test]
fn backends_match_at_every_length() {
    for &generator in Generator::ALL {
        let bytes = expected(generator, 0, 2700);
        for (engine, start) in engines(generator) {
            for length in (0..=1100).chain((1104..=2640).step_by(16)) {
                let mut stream = start.duplicate();
                let mut got = read(&mut stream, length);
                got.extend(read(&mut stream, 33));
                assert!(got == bytes[..length + 33], "{generator} {engine} {length}");
            }
        }
    }
}

#[test]
fn backends_ignore_how_reads_are_split() {
    let scattered: Vec<usize> = (0..300).map(|i| (i * i * 37 % 2999) >> (i % 7)).collect();
    for &generator in Generator::ALL {
        for splits in [
            &[1000][..],
            &[1, 136, 863],
            &[8; 300],
            &[2592; 9],
            &scattered,
        ] {
            let bytes = expected(generator, 0, splits.iter().sum());
            for (engine, mut stream) in engines(generator) {
                let got: Vec<u8> = splits.iter().flat_map(|&n| read(&mut stream, n)).collect();
                assert!(got == bytes, "{generator} {engine} {splits:?}");
                assert_eq!(stream.position(), bytes.len() as u128);
            }
        }
    }
}

#[test]
fn backends_seek_and_carry_in_every_lane() {
    // A carry into each byte of the counter, and out of each top bit.
    let edges = (1..8).map(|byte| 1 << (8 * byte));
    let edges = edges.chain([70, 1 << 31, 3 << 40, 1 << 63, (1 << 64) - (1 << 32)]);
    for (generator, size) in SEEKABLE {
        for start in edges.clone().map(|edge| (edge - 70) * size) {
            let bytes = expected(generator, start, 71 * 64 + 2288);
            for (engine, mut stream) in engines(generator) {
                for skip in (0..=70).flat_map(|i| [i * size, i * size + 1 + i % (size - 1)]) {
                    stream.seek(start + skip).unwrap();
                    assert_eq!(stream.position(), start + skip);
                    let same = read(&mut stream, 2288) == bytes[skip as usize..][..2288];
                    assert!(same, "{generator} {engine} {start} + {skip}");
                }
            }
        }
    }
}

#[test]
fn backends_stop_at_the_end_of_the_counter() {
    let exhausted = Err(SourceError::Exhausted);
    for (generator, size) in SEEKABLE {
        let end = size << 64;
        let last = expected(generator, end - 2200, 2200);
        for (engine, mut stream) in engines(generator) {
            for left in (0..130).chain((136..=2200).step_by(8)) {
                for first in [0, left.min(1), left / 2] {
                    stream.seek(end - left as u128).unwrap();
                    assert_eq!(stream.fill_bytes(&mut vec![0; left + 1]), exhausted);
                    let mut got = read(&mut stream, first);
                    got.extend(read(&mut stream, left - first));
                    assert!(got == last[2200 - left..], "{generator} {engine} {left}");
                    assert_eq!(stream.fill_bytes(&mut [0]), exhausted);
                }
            }
            assert_eq!(stream.seek(end + 1), exhausted);
            assert_eq!(stream.seek(u128::MAX), exhausted);
            assert_eq!(stream.position(), end);
        }
    }
}

#[test]
fn only_counter_modes_seek() {
    for &generator in Generator::ALL {
        let mut stream = Keystream::new(generator, &KEY, STREAM);
        read(&mut stream, 5);
        let (result, position) = match generator.can_seek() {
            true => (Ok(()), 0),
            false => (Err(SourceError::CannotSeek), 5),
        };
        assert_eq!(stream.seek(0), result);
        assert_eq!(read(&mut stream, 9), expected(generator, position, 9));
    }
}

#[test]
fn duplicates_keep_the_position_across_backends() {
    for &generator in Generator::ALL {
        let mut stream = Keystream::new(generator, &KEY, STREAM);
        assert_eq!(
            (stream.generator(), stream.backend()),
            (generator, Backend::best())
        );
        read(&mut stream, 77);
        for &backend in Backend::ALL {
            let moved = stream.duplicate().with_backend(backend);
            assert_eq!(moved.is_some(), backend.is_available());
            let Some(mut moved) = moved else {
                println!("skipped {generator} on {backend}: this processor lacks it");
                continue;
            };
            assert_eq!(moved.backend(), backend);
            let has_kernel = Routine::all(generator, Cpu::new(backend).unwrap()).count() > 0;
            assert_eq!(matches!(moved.engine, Engine::Cipher(_)), has_kernel);
            assert!(read(&mut moved, 3000) == expected(generator, 77, 3000));
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[test]
fn backends_offer_all_their_kernels() {
    #[cfg(target_arch = "x86_64")]
    let optional = usize::from(std::is_x86_feature_detected!("vaes"));
    #[cfg(target_arch = "aarch64")]
    let optional = usize::from(std::arch::is_aarch64_feature_detected!("aes"));
    for cpu in Cpu::available() {
        let count = |generator| Routine::all(generator, cpu).count();
        let kernels = match cpu.backend() {
            Backend::Avx512 => (3, 2),
            Backend::Avx2 => (1 + optional, 1),
            #[cfg(target_arch = "x86_64")]
            Backend::Ssse3 => (std::is_x86_feature_detected!("aes").into(), 1),
            Backend::Neon => (optional, 1),
            _ => (0, 0),
        };
        assert_eq!(
            (count(Generator::Aes256), count(Generator::ChaCha20)),
            kernels
        );
    }
}

#[test]
fn failing_entropy_is_an_error() {
    for &generator in Generator::ALL {
        let half_done = |key: &mut [u8]| {
            key[..16].fill(1);
            Err(SourceError::Failed)
        };
        assert_eq!(
            Keystream::keyed_by(generator, half_done).err(),
            Some(SourceError::Failed)
        );
        let mut keyed = Keystream::keyed_by(generator, |key| (&KEY[..]).fill_bytes(key)).unwrap();
        assert_eq!(
            read(&mut keyed, 32),
            read(&mut Keystream::new(generator, &KEY, 0), 32)
        );
    }
}

#[cfg(feature = "getrandom")]
#[test]
fn the_system_gives_a_new_key_each_time() {
    let [mut a, mut b] = [(); 2].map(|()| Keystream::from_os().unwrap());
    assert_eq!(a.generator(), Generator::Aes256);
    assert_ne!(read(&mut a, 32), read(&mut b, 32));
}

#[test]
fn debug_shows_no_secret() {
    let stream = Keystream::new(Generator::Aes256, &KEY, STREAM).with_backend(Backend::Portable);
    let shown = format!("{:?}", stream.unwrap());
    assert_eq!(
        shown,
        "Keystream { generator: Aes256, backend: Portable, .. }"
    );
}

#[test]
fn generators_are_found_by_name() {
    for (&generator, name) in Generator::ALL
        .iter()
        .zip(["aes256", "chacha20", "shake256"])
    {
        assert_eq!(format!("{generator}"), name);
        assert_eq!(Generator::from_name(name), Some(generator));
    }
    assert_eq!(Generator::from_name("aes"), None);
}
