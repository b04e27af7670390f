//! The header matches the source. To write it anew:
//! `ISOGAUSS_UPDATE=1 cargo test -p isogauss-c --test header`.

use std::path::Path;

const VERSION: &str = concat!(
    "\n// The version of this header. isogauss_version() gives that of the library in use.",
    "\n#define ISOGAUSS_VERSION_MAJOR ",
    env!("CARGO_PKG_VERSION_MAJOR"),
    "\n#define ISOGAUSS_VERSION_MINOR ",
    env!("CARGO_PKG_VERSION_MINOR"),
    "\n#define ISOGAUSS_VERSION_PATCH ",
    env!("CARGO_PKG_VERSION_PATCH"),
    "\n#define ISOGAUSS_VERSION_STRING \"",
    env!("CARGO_PKG_VERSION"),
    "\"",
);

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    config.after_includes = Some(VERSION.to_owned());
    let builder = cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    let path = root.join("include/isogauss.h");
    if std::env::var_os("ISOGAUSS_UPDATE").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == header,
        "the header is out of date"
    );
}
