//! The key pair of each scheme that the signature crate's tests keep.

use std::fs;
use std::sync::LazyLock;

use isogauss_sign::{Backend, Scheme, Signature, SigningKey, VerifyingKey};

use super::keystream;

pub const MESSAGE: &[u8] = b"a message";

pub struct Pair {
    pub secret: SigningKey,
    pub public: VerifyingKey,
    /// The same public key, on the portable back end.
    pub portable: VerifyingKey,
    /// The only signature of [`MESSAGE`] that an input can know.
    pub signature: Signature,
}

pub static PAIRS: LazyLock<Vec<Pair>> = LazyLock::new(|| {
    let pair = |&scheme: &Scheme| {
        let crates = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates");
        let path = format!("{crates}/isogauss-sign/tests/stored/{scheme}/secret.bin");
        let secret = SigningKey::from_bytes(scheme, &fs::read(path).unwrap()).unwrap();
        Pair {
            public: secret.verifying_key(),
            portable: secret
                .with_backend(Backend::Portable)
                .unwrap()
                .verifying_key(),
            signature: secret.sign_bytes(MESSAGE, keystream(0)).unwrap(),
            secret,
        }
    };
    Scheme::ALL.iter().map(pair).collect()
});
