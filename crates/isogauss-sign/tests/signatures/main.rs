//! Tests through the public interface. `conformance`, `key_files` and `stored` cover every
//! registered scheme.

mod blzzrd;
mod conformance;
mod containers;
mod falcon;
mod hedging;
mod key_files;
mod lookalikes;
mod ring_tesla;
mod stored;

use std::sync::OnceLock;

use isogauss_sign::{Generator, Keystream, Scheme, SigningKey};

fn stream(number: u64) -> Keystream {
    Keystream::new(Generator::Aes256, &[5; 32], number)
}

/// One key of each scheme.
fn keys() -> &'static [SigningKey] {
    static KEYS: OnceLock<Vec<SigningKey>> = OnceLock::new();
    let generate = |&scheme| SigningKey::generate(scheme, stream(0)).unwrap();
    KEYS.get_or_init(|| Scheme::ALL.iter().map(generate).collect())
}

#[track_caller]
fn assert_says<T: std::fmt::Debug>(outcome: Result<T, isogauss_sign::Error>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
