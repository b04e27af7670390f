//! `keygen --format` and `pubkey`.

use crate::support::Folder;

/// The options of `keygen`, those of `pubkey` for the same public file, and how the secret one starts.
const FORMS: [(&str, &str, &[u8]); 6] = [
    ("pem", "pem", b"-----BEGIN ISOGAUSS FALCON-512 PRIVATE"),
    ("raw", "raw --scheme falcon-512", b"\x59"),
    ("pkcs8", "spki", b"-----BEGIN PRIVATE KEY-----\n"),
    ("pkcs8 --der", "spki --der", b"\x30\x82\x08\xAB"),
    ("pkcs8 --layout oqs-provider", "spki", b"-----BEGIN PRIVATE"),
    (
        "pkcs8 --layout oqs-provider --der",
        "spki --der",
        b"\x30\x82\x08\x96",
    ),
];

#[test]
fn every_form_signs_converts_and_is_never_replaced() {
    for (made, public, start) in FORMS {
        let folder = Folder::new();
        folder.write("text", "hello");
        folder.bytes(&format!("keygen --scheme falcon-512 --format {made} -o a"));
        let secret = folder.read("a.key");
        assert!(secret.starts_with(start), "{made}");
        folder.bytes("sign --key a.key --scheme falcon-512 text -o sig");
        folder.bytes("verify --key a.pub --scheme falcon-512 --signature sig text");
        for key in ["a.key", "a.pub"] {
            let written = folder.bytes(&format!("pubkey --key {key} --format {public} -o -"));
            assert_eq!(written, folder.read("a.pub"));
        }
        folder.bytes("pubkey --key a.key --scheme falcon-512 -o b.pub");
        folder.bytes("verify --key b.pub --signature sig text");
        for command in ["pubkey --key b.pub", "sample --sigma 3.2 -n 1"] {
            for key in ["a.key", "a.pub"] {
                folder.refuses(&format!("{command} -o {key}"), &["would be lost"]);
            }
        }
        assert_eq!(folder.read("a.key"), secret);
    }
}

#[test]
fn a_form_that_cannot_be_written_leaves_no_file() {
    let folder = Folder::new();
    for (options, words) in [
        ("blzzrd-1 --format pkcs8", "has no OID"),
        ("falcon-512 --der", "add --format pkcs8"),
        ("falcon-512 --layout oqs-provider", "add --format pkcs8"),
        ("falcon-512 --raw --format pem", "cannot be used with"),
        (
            "falcon-padded-512 --format pkcs8 --layout bouncy-castle",
            "does not read",
        ),
    ] {
        folder.refuses(&format!("keygen --scheme {options} -o a"), &[words]);
    }
    assert!(folder.run("keygen --scheme blzzrd-1 -o b").status.success());
    folder.refuses("pubkey --key b.key --format spki -o c", &["has no OID"]);
    folder.refuses("pubkey --key b.key --der -o c", &["add --format spki"]);
    folder.bytes("keygen --scheme falcon-512 --raw -o r");
    let wrong = "pubkey --key r.key --scheme falcon-1024 -o c";
    folder.refuses(wrong, &["it may be for falcon-512"]);
    assert_eq!(folder.names(), ["b.key", "b.pub", "r.key", "r.pub"]);
}

#[test]
fn a_long_file_in_place_of_a_signature_is_named() {
    let folder = Folder::new();
    folder.write("text", "hello");
    folder.bytes("keygen --scheme falcon-512 -o a");
    let signature = folder.bytes("sign --key a.key text -o -");
    let hexadecimal: String = signature.iter().map(|byte| format!("{byte:02x}")).collect();
    let (salt, body) = signature[1..].split_at(40);
    let length = (body.len() as u16 + 1).to_be_bytes();
    let signed = [&length, salt, &vec![7; 1 << 20], &[0x29], body].concat();
    for (bytes, words) in [(hexadecimal.into(), "hexadecimal"), (signed, "`sm` form")] {
        folder.write("sig", bytes);
        let output = folder.run("verify --key a.pub --signature sig text");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(words));
    }
}
