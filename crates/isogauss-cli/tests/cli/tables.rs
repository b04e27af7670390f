//! `table`, and `--table`.

use crate::support::{Folder, text};

const FALCON: &str = "table --sigma 1.8205 --min 0 --bits 72";
/// Table 3.1 of the Falcon specification.
const RCDT: &str = "3024686241123004913666 1564742784480091954050 636254429462080897535 \
    199560484645026482916 47667343854657281903 8595902006365044063 1163297957344668388 \
    117656387352093658 8867391802663976 496969357462633 20680885154299 638331848991 14602316184 \
    247426747 3104126 28824 198 1";

/// Standard output and standard error.
fn both(args: &str) -> [String; 2] {
    let output = Folder::new().run(args);
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn it_gives_falcons_table_and_its_divergence() {
    let [table, report] = both(&format!("{FALCON} --form reverse-cdf"));
    let lines = RCDT
        .split(' ')
        .enumerate()
        .map(|(x, sum)| format!("{x} {sum}\n"));
    assert_eq!(table, lines.collect::<String>());
    assert!(report.contains("order 513 at most 1 + 2^-77.9"), "{report}");
    let [sums, _] = both(&format!("{FALCON} --form cdf"));
    assert!(sums.ends_with(&format!("17 {}\n18 {}\n", (1u128 << 72) - 1, 1u128 << 72)));
    let [rust, _] = both(&format!("{FALCON} --form reverse-cdf --format rust"));
    assert!(rust.contains("[u128; 18] = [\n    3024686241123004913666, // 0\n"));
    let [c, _] = both(&format!("{FALCON} --form reverse-cdf --format c"));
    assert!(c.contains("[18][2] = {\n    {0xf7f42ed3ac391802, 0x00000000000000a3}, // 0\n"));
}

#[test]
fn its_text_is_a_table_in_any_encoding() {
    let (folder, [text, _]) = (Folder::new(), both(FALCON));
    let [object, _] = both(&format!("{FALCON} --format json"));
    let object: serde_json::Value = serde_json::from_str(&object).unwrap();
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write("utf8", &text);
    folder.write(
        "le",
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    folder.write(
        "be",
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_be_bytes)),
    );
    folder.write("latin", [b"# R\xe9nyi\n", text.as_bytes()].concat());
    let samples = folder.bytes("sample --table utf8 --seed 1 -n 99");
    for name in ["utf8", "le", "be", "latin"] {
        assert_eq!(
            folder.bytes(&format!("sample --table {name} --sigma 9 --seed 1 -n 99")),
            samples
        );
        let pmf = folder.bytes(&format!(
            "certify --table {name} --sigma 2 --pmf --method cdt"
        ));
        let pmf = String::from_utf8(pmf).unwrap();
        // A sign bit doubles every weight.
        assert!(
            pmf.ends_with(&format!("17 394/{0}\n18 2/{0}\n", 1u128 << 73)),
            "{pmf}"
        );
    }
    let json = folder.bytes("certify --table le --sigma 1.8205 --min 0 --json --renyi 513");
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    for key in ["log2_statistical_distance", "log2_renyi_excess"] {
        assert_eq!(json[key], object[key]);
    }
    folder.write("binary", [0, 1, 2]);
    folder.refuses(
        "sample --table binary",
        &["--table 'binary'", "not plain text"],
    );
    folder.refuses("sample --table none", &["--table 'none'", "check the path"]);
    folder.refuses("sample --table utf8 -o utf8", &["would be lost"]);
    folder.refuses("sample --table utf8 --method spline", &["exactly", "cdt"]);
    assert_eq!(folder.read("utf8"), text.as_bytes());
}

#[test]
fn frodokems_table_is_far_from_the_discrete_gaussian() {
    let half = [
        9288, 8720, 7216, 5264, 3384, 1918, 958, 422, 164, 56, 17, 4, 1,
    ];
    let rows = half
        .iter()
        .enumerate()
        .map(|(x, weight)| format!("+-{x} {weight}\n"));
    let folder = Folder::new();
    folder.write("t", rows.collect::<String>());
    let json = folder.bytes("certify --table t --sigma 2.8 --draws 2 --json");
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    for (key, expected) in [("", -8.59), ("_after_draws", -7.59)] {
        let bound = json[format!("log2_statistical_distance{key}")]
            .as_f64()
            .unwrap();
        assert!((bound - expected).abs() < 0.01, "{bound}");
    }
}

#[test]
fn a_table_is_never_ignored() {
    let folder = Folder::new();
    folder.write("t", "0 1\n1 1");
    folder.write("m", "100 0\n0 100");
    let others = [
        "--basis m --sigma 900",
        "--covariance m",
        "--sigma 2 --security 128 --draws 9",
        "--proof renyi",
        "--rho 1",
        "--epsilon 1 --delta 1e-9",
        "--sensitivity 2",
    ];
    for other in others {
        for command in ["sample", "certify"] {
            folder.refuses(&format!("{command} --table t {other}"), &["--table"]);
        }
    }
    for args in [
        "certify --sigma-min 2 --sigma-max 3",
        "check t --sigma 2",
        "bench",
        "table --bits 8",
    ] {
        folder.refuses(&format!("{args} --table t"), &["--table"]);
    }
    folder.refuses("sample --table t --draws 9", &["draws"]);
}

#[test]
#[cfg(unix)]
fn a_generated_file_holds_the_command_and_the_table_that_give_it() {
    for language in ["c", "rust", "verilog"] {
        let (first, second) = (Folder::new(), Folder::new());
        first.write("~", "3 1\n4 5\n6 2");
        first.bytes(&format!("generate --table ~ --lang {language} -o ."));
        let text = String::from_utf8(first.read(&first.names()[0])).unwrap();
        let lines = text
            .lines()
            .skip(2)
            .map_while(|line| line.strip_prefix("//     "));
        let script = Vec::from_iter(lines)
            .join("\n")
            .replacen("isogauss", "\"$0\"", 1);
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, crate::support::BINARY])
            .current_dir(second.path(""));
        assert!(shell.output().unwrap().status.success(), "{script}");
        assert_eq!(second.names().len() + 1, first.names().len());
        for name in second.names() {
            assert!(first.read(&name) == second.read(&name), "{name}");
        }
    }
}

#[test]
fn its_help_offers_no_goal() {
    let help = text("table --help");
    assert!(help.contains("--sigma") && !help.contains("--security"));
}
