//! `isogauss verify`.

use std::path::PathBuf;

use isogauss_sign::internal::MAX_SIGNATURE_FILE_BYTES;
use isogauss_sign::{ErrorKind, Signature, VerifyingKey};

use crate::args::KeyArgs;
use crate::error::{Error, Result};
use crate::files::{Input, Watched, print};

/// Check a signature. The exit status is 0 if it is valid, and 1 if it is not
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: KeyArgs,
    /// The signature file
    #[arg(long, value_name = "SIGNATURE")]
    signature: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let parse = VerifyingKey::from_pem_or_bytes;
    let (key, [_, message]) = args.inputs.open(Some(&args.signature), parse)?;
    let file = Input::open("--signature", &args.signature)?;
    let bytes = file.read_up_to(MAX_SIGNATURE_FILE_BYTES)?;
    let signature = Signature::from(&bytes[..]);
    match Watched::lend(&message, |reader| key.verify_reader(reader, &signature))? {
        Ok(()) => print(format_args!("valid {} signature\n", key.scheme())),
        Err(error) if error.kind() == ErrorKind::BadSignature => Err(Error {
            status: 1,
            ..error.into()
        }),
        Err(error) => Err(error.into()),
    }
}
