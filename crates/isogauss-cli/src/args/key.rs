//! The arguments that name a key.

use std::path::{Path, PathBuf};

use isogauss_sign::Scheme;
use isogauss_sign::internal::MAX_KEY_FILE_BYTES;

use super::names;
use crate::error::{Error, Result};
use crate::files::Input;

type Parse<K> = fn(Option<Scheme>, &[u8]) -> std::result::Result<K, isogauss::Error>;

#[derive(clap::Args)]
pub struct KeyArgs {
    /// The key file: the secret key to sign, and the public key or a certificate to verify
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The scheme of a raw key. A key in PEM or DER names its own
    #[arg(long, value_name = "S", value_parser = names::scheme())]
    scheme: Option<Scheme>,
    /// The message file, or - for standard input
    #[arg(value_name = "MESSAGE")]
    message: PathBuf,
}

impl KeyArgs {
    /// Reads the key with `parse`. Returns it with its file and the message's. `other` is any
    /// further file that the command reads.
    pub fn open<K>(&self, other: Option<&Path>, parse: Parse<K>) -> Result<(K, [Input; 2])> {
        let paths = [&*self.key, &*self.message].into_iter().chain(other);
        if paths.filter(|path| *path == Path::new("-")).count() > 1 {
            return Err(Error::new(
                "only one input can be standard input; give the others as files",
            ));
        }
        let (key, file) = read_key(&self.key, self.scheme, parse)?;
        Ok((key, [file, Input::open("the message", &self.message)?]))
    }
}

/// Reads the file of `--key` with `parse`, and returns the key with its file.
pub fn read_key<K>(path: &Path, scheme: Option<Scheme>, parse: Parse<K>) -> Result<(K, Input)> {
    let file = Input::open("--key", path)?;
    let contents = file.read_up_to(MAX_KEY_FILE_BYTES + 1)?;
    if contents.len() > MAX_KEY_FILE_BYTES {
        return Err(Error::new(format!(
            "{file} is too long to be a key; give a file with one key or certificate"
        )));
    }
    let key = parse(scheme, &contents).map_err(|error| {
        let message = error
            .to_string()
            .replace("name its scheme", "give --scheme")
            .replace("name no scheme", "leave out --scheme")
            .replace(
                "needs the public key",
                "needs the public key, which pubkey writes",
            );
        Error::new(format!("{file}: {message}"))
    })?;
    Ok((key, file))
}
