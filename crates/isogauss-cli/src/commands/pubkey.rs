//! `isogauss pubkey`.

use std::path::PathBuf;

use isogauss_sign::Scheme;
use isogauss_sign::internal::public_key_of;

use crate::args::{names, read_key};
use crate::error::{Error, Result};
use crate::files::Output;

/// Write the public key of a secret key or a certificate, or change a public key's form
#[derive(clap::Args)]
pub struct Args {
    /// A secret key, a public key or a certificate, or - for standard input
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The scheme of a raw key. A key in PEM or DER names its own
    #[arg(long, value_name = "S", value_parser = names::scheme())]
    scheme: Option<Scheme>,
    /// The form to write
    #[arg(long, value_name = "F", default_value = "pem")]
    format: Format,
    /// With --format spki: write DER, and not PEM
    #[arg(long)]
    der: bool,
    /// Where to write the public key, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// PEM, under a label that names the scheme
    Pem,
    /// The scheme's bytes alone
    Raw,
    /// Falcon for other programs: SubjectPublicKeyInfo
    Spki,
}

pub fn run(args: &Args) -> Result<()> {
    if args.der && args.format != Format::Spki {
        return Err(Error::new(
            "--der is for SubjectPublicKeyInfo; add --format spki",
        ));
    }
    let (key, file) = read_key(&args.key, args.scheme, public_key_of)?;
    let bytes = match args.format {
        Format::Pem => key.to_pem().into(),
        Format::Raw => key.as_bytes().into(),
        Format::Spki if args.der => key.to_spki_der()?,
        Format::Spki => key.to_spki_pem()?.into(),
    };
    let mut output = Output::open(Some(&args.output), [&file])?;
    if output.is_terminal() && !bytes.is_ascii() {
        return Err(Error::new(
            "this form of key is binary; write it to a file or a pipe",
        ));
    }
    output.write(&bytes)?;
    output.finish()
}
