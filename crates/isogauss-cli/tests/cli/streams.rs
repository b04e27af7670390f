//! What fixes a stream, and what must not change it.

use isogauss::{Backend, DiscreteGaussian, Generator, Keystream, Method, RandomSource};

use crate::support::{Folder, bytes, json, samples};

fn key(seed: u16) -> [u8; 32] {
    let mut key = [0; 32];
    key[..2].copy_from_slice(&seed.to_le_bytes());
    key
}

#[test]
fn the_command_gives_the_librarys_stream_however_that_is_split() {
    for &method in Method::ALL {
        let gaussian = DiscreteGaussian::builder()
            .sigma("3.19")
            .method(method)
            .build()
            .unwrap();
        for &rng in Generator::ALL {
            let mut sampler = gaussian.sampler(Keystream::new(rng, &key(258), 5));
            let mut expected = vec![0i128; 1000];
            for part in [0..1, 1..137, 137..1000] {
                sampler.fill(&mut expected[part]).unwrap();
            }
            for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
                let args =
                    format!("--sigma 3.19 --method {method} --rng {rng} --backend {backend}");
                assert_eq!(
                    samples(&format!("{args} --seed 258 --stream 5 -n 1000")),
                    expected,
                    "{args}"
                );
            }
        }
    }
}

#[test]
fn threads_do_not_change_a_stream() {
    let methods = Method::ALL
        .iter()
        .map(|method| format!("--sigma 3.2 --method {method} -n 140_001"));
    let others = [
        "--sigma 3.2 -n 3_000_001 --format i32",
        "--sigma 215 -n 200_001 --format npy --rng chacha20 --modulus 12289",
        "--sigma 2^80 -n 20_001",
        "--sigma 2^40 --center 0.3 -n 270_001 --format i64",
        "--sigma 3.2 -n 3",
    ];
    let folder = Folder::new();
    for args in methods.chain(others.map(String::from)) {
        let one = folder.bytes(&format!("sample {args} --seed 9 --threads 1"));
        for threads in [2, 7, 1024] {
            let many = folder.run(&format!("sample {args} --seed 9 --threads {threads}"));
            assert!(
                many.status.success() && many.stdout == one,
                "{args} on {threads} threads"
            );
        }
    }
}

#[test]
fn a_generator_that_cannot_seek_gets_one_thread_and_a_note() {
    let args = "sample --sigma 3.2 --seed 9 --rng shake256 -n 1e5";
    let output = Folder::new().run(&format!("{args} --threads 7"));
    assert!(output.status.success() && output.stdout == bytes(args));
    assert!(
        output
            .stderr
            .starts_with(b"note: --rng shake256 cannot seek")
    );
}

#[test]
fn without_a_seed_runs_and_chunks_differ() {
    let run = || bytes("sample --sigma 3.2 -n 2^18 --format i32 --threads 2");
    let both = [run(), run()].concat();
    let pieces: std::collections::HashSet<_> = both.chunks(4096).collect();
    assert_eq!(pieces.len(), both.len() / 4096);
}

#[test]
fn a_seed_file_is_a_seed() {
    let folder = Folder::new();
    let greatest = "115792089237316195423570985008687907853269984665640564039457584007913129639935";
    for (key, seed) in [(key(258), "258"), ([0xff; 32], greatest)] {
        folder.write("key", key);
        let stream = |source: &str| folder.bytes(&format!("sample --sigma 3.2 -n 100 {source}"));
        assert_eq!(stream("--seed-file key"), stream(&format!("--seed {seed}")));
    }
    for size in [0, 31, 33] {
        folder.write("key", vec![1; size]);
        folder.refuses("sample --sigma 3.2 --seed-file key", &["--seed-file", "32"]);
    }
}

#[test]
fn entropy_takes_the_place_of_the_keystream() {
    let folder = Folder::new();
    let mut entropy = vec![0; 1 << 20];
    Keystream::new(Generator::Aes256, &key(3), 0)
        .fill_bytes(&mut entropy)
        .unwrap();
    folder.write("bytes", entropy);
    let expected = bytes("sample --sigma 3.2 -n 1e5 --seed 3");
    assert!(folder.bytes("sample --sigma 3.2 -n 1e5 --entropy bytes") == expected);
    let file = std::fs::File::open(folder.path("bytes")).unwrap();
    let output = folder
        .command("sample --sigma 3.2 -n 1e5 --entropy -")
        .stdin(file)
        .output();
    assert!(output.unwrap().stdout == expected);
}

#[test]
fn extreme_entropy_gives_samples_and_too_little_an_error() {
    let folder = Folder::new();
    for method in ["alias", "convolution", "cdt", "cdt-vartime"] {
        let law = format!("--sigma 3.2 --method {method}");
        let facts = json(&format!("certify {law} --json"));
        let batch = facts["batch_random_bytes"].as_u64().unwrap() as usize;
        let edge: i128 = facts["support"][1].as_str().unwrap().parse().unwrap();
        for byte in [0, 0xff] {
            folder.write("bytes", vec![byte; batch]);
            let line = folder.bytes(&format!("sample {law} --entropy bytes"));
            let sample: i128 = str::from_utf8(&line).unwrap().trim().parse().unwrap();
            assert!(sample.abs() <= edge);
        }
        for size in [0, batch - 1] {
            folder.write("bytes", vec![0; size]);
            let args = format!("sample {law} --entropy bytes --format npy");
            folder.refuses(
                &args,
                &["--entropy", "ran out", &format!("takes {batch} bytes")],
            );
        }
    }
}

#[test]
fn too_little_entropy_for_an_epoch_names_what_is_enough() {
    let folder = Folder::new();
    let mut entropy = vec![0; 1 << 20];
    let mut keystream = Keystream::new(Generator::Aes256, &key(3), 0);
    keystream.fill_bytes(&mut entropy).unwrap();
    for (sigma, count) in [("3.2", 1), ("215", 1025), ("19600", 74_000)] {
        let gaussian = DiscreteGaussian::builder().sigma(sigma).build().unwrap();
        let mut sampler = gaussian.sampler(Keystream::new(Generator::Aes256, &key(3), 0));
        sampler.fill(&mut vec![0i32; count]).unwrap();
        let enough = sampler.source().position() as usize;
        let args = format!("sample --sigma {sigma} -n {count} --entropy bytes -o out");
        folder.write("bytes", &entropy[..enough - 1]);
        folder.refuses(&args, &[&format!("takes {enough} bytes")]);
        folder.write("bytes", &entropy[..enough]);
        assert!(folder.run(&args).status.success());
    }
}

#[test]
fn the_arithmetic_decoder_reports_its_bits() {
    let (folder, law) = (Folder::new(), "sample --sigma 215 -n 500 --seed 1");
    let output = folder.run(&format!("{law} --method arithmetic-vartime --count-bits"));
    let builder = DiscreteGaussian::builder().sigma(215);
    let gaussian = builder.method(Method::ArithmeticVartime).build().unwrap();
    let mut sampler = gaussian.sampler(Keystream::new(Generator::Aes256, &key(1), 0));
    sampler.fill(&mut [0i16; 500]).unwrap();
    let expected = format!("used {} random bits", sampler.random_bits_used().unwrap());
    assert!(String::from_utf8_lossy(&output.stderr).contains(&expected));
    folder.refuses(&format!("{law} --count-bits"), &["arithmetic-vartime"]);
}
