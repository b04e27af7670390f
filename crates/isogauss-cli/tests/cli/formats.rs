//! Counts, formats and the modulus.

use crate::support::{Folder, bytes, json, refuses, samples, text};

#[test]
fn counts_have_many_spellings() {
    for (flag, count) in [
        ("", 1),
        ("-n 0", 0),
        ("-n 1e3", 1000),
        ("-n 1_024", 1024),
        ("-n 2^4", 16),
        ("--count 2.5e1", 25),
    ] {
        assert_eq!(samples(&format!("--sigma 3.2 {flag}")).len(), count);
    }
}

#[test]
fn every_format_holds_the_same_samples() {
    // The second centre gives the longest lines that the text's table holds; the third has no table.
    for center in ["0", "-99000", "-2e9"] {
        let args = format!("--sigma 30 --center {center} --seed 4 -n 70001");
        let drawn = samples(&args);
        let as_format = |format| bytes(&format!("sample {args} --format {format}"));
        let narrow: Vec<_> = drawn
            .iter()
            .flat_map(|&x| (x as i32).to_le_bytes())
            .collect();
        let wide: Vec<_> = drawn
            .iter()
            .flat_map(|&x| (x as i64).to_le_bytes())
            .collect();
        let lines: String = drawn.iter().map(|x| format!("{x}\n")).collect();
        assert!(as_format("text") == lines.as_bytes());
        assert!(as_format("i32") == narrow);
        assert!(as_format("i64") == wide);
        assert!(as_format("npy")[128..] == wide);
    }
}

#[test]
fn npy_has_numpys_header_and_follows_the_extension() {
    let folder = Folder::new();
    for count in [0, 12] {
        folder.bytes(&format!("sample --sigma 3.2 -n {count} -o noise.npy"));
        let file = folder.read("noise.npy");
        assert_eq!(file.len(), 128 + 8 * count);
        assert_eq!(file[..10], *b"\x93NUMPY\x01\x00\x76\x00");
        let fields = format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({count},), }}");
        assert_eq!(file[10..127].trim_ascii_end(), fields.as_bytes());
        assert_eq!(file[127], b'\n');
    }
}

#[test]
fn text_reaches_both_ends_of_128_bits() {
    let offsets = samples("--sigma 3 --seed 4 -n 500");
    for center in [i128::MAX - 100, i128::MIN + 100, i64::MAX.into()] {
        let expected: String = offsets
            .iter()
            .map(|x| format!("{}\n", x + center))
            .collect();
        assert_eq!(
            text(&format!(
                "sample --sigma 3 --seed 4 -n 500 --center {center}"
            )),
            expected
        );
    }
}

#[test]
fn a_narrow_format_is_refused_exactly_when_the_support_passes_it() {
    let facts = json("certify --sigma 3 --json");
    let edge: i128 = facts["support"][1].as_str().unwrap().parse().unwrap();
    for (format, bits, wider) in [("i32", 31, "i64"), ("i64", 63, "text"), ("npy", 63, "text")] {
        for (last, step) in [((1 << bits) - 1 - edge, 1), (edge - (1 << bits), -1)] {
            let args =
                |center: i128| format!("sample --sigma 3 --format {format} --center {center}");
            assert!(!bytes(&args(last)).is_empty());
            refuses(&args(last + step), &[&format!("use --format {wider}")]);
        }
    }
    refuses(
        "sample --sigma 3 --center 9223372036854775807 --format i64",
        &["--format text"],
    );
}

#[test]
fn the_modulus_reduces_the_same_stream_and_sets_the_range() {
    for law in ["--sigma 3.2", "--sigma 2^80 --center -7"] {
        let args = format!("{law} --seed 4 -n 2000");
        let plain = samples(&args);
        for modulus in [1, 7, 12289, 1 << 31, 1 << 64, i128::MAX] {
            let expected: Vec<_> = plain.iter().map(|x| x.rem_euclid(modulus)).collect();
            assert_eq!(samples(&format!("{args} --modulus {modulus}")), expected);
        }
        let goldilocks = plain.iter().map(|x| x.rem_euclid(0xffff_ffff_0000_0001));
        assert!(goldilocks.eq(samples(&format!("{args} --modulus 2^64-2^32+1"))));
    }
    assert_eq!(
        bytes("sample --sigma 2^80 --modulus 2^31 --format i32").len(),
        4
    );
    refuses(
        "sample --sigma 3 --modulus 2^32 --format i32",
        &["--format i64"],
    );
}
