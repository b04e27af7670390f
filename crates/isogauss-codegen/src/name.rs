//! The one piece of a user's text that generated code holds outside its comments.

use isogauss::Error;

const MAX_LENGTH: usize = 48;

/// Keywords, and the names of standard headers, crates and classes.
const RESERVED: [(&str, &str); 4] = [
    ("in C", include_str!("../reserved/c.txt")),
    ("in Rust", include_str!("../reserved/rust.txt")),
    ("in Verilog", include_str!("../reserved/verilog.txt")),
    ("on Windows", include_str!("../reserved/windows.txt")),
];

/// The endings of the self-tests' files, and of the signals inside a Verilog module.
const ENDINGS: [&str; 6] = ["_test", "_tb", "_i", "_o", "_d", "_q"];

/// Accepts only a name that serves as an identifier and a file name in all three languages. Case is
/// ignored, as some file systems ignore it.
pub(crate) fn check(name: &str) -> Result<(), Error> {
    let lower = name.to_ascii_lowercase();
    let holds_it = |words: &str| words.split_whitespace().any(|word| word == lower);
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric());
    let why = if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.split('_').all(is_word)
    {
        "is not an identifier; start with a letter, and join ASCII letters and digits with single \
         underscores"
            .to_owned()
    } else if name.len() > MAX_LENGTH {
        format!("is too long; give at most {MAX_LENGTH} characters")
    } else if let Some((place, _)) = RESERVED.iter().find(|(_, words)| holds_it(words)) {
        format!("is reserved {place}; give another, such as {name}_noise")
    } else if let Some(ending) = ENDINGS.iter().find(|ending| lower.ends_with(*ending)) {
        format!("ends in {ending}, which is reserved for generated names; give another ending")
    } else {
        return Ok(());
    };
    Err(Error::argument("name", name, &why))
}
