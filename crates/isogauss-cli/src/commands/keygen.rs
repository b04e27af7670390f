//! `isogauss keygen`.

use std::path::{Path, PathBuf, is_separator};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use isogauss::Keystream;
use isogauss_sign::{Pkcs8Layout, Scheme, SigningKey};
use zeroize::Zeroizing;

use crate::args::names;
use crate::error::{Error, Result, warn};
use crate::files::Output;

/// Make a pair of signing keys
#[derive(clap::Args)]
pub struct Args {
    /// The signature scheme
    #[arg(long, value_name = "S", value_parser = names::scheme())]
    scheme: Scheme,
    /// The form of the two files
    #[arg(long, value_name = "F", default_value = "pem")]
    format: Format,
    /// With --format pkcs8: the program that will read the secret key, as each reads only its own
    /// layout [default: bouncy-castle, or oqs-provider for a padded scheme]
    #[arg(long, value_name = "L", value_parser = layout())]
    layout: Option<Pkcs8Layout>,
    /// With --format pkcs8: write DER, and not PEM
    #[arg(long)]
    der: bool,
    /// The same as --format raw
    #[arg(long, conflicts_with = "format")]
    raw: bool,
    /// Write the secret key to PREFIX.key, and the public key to PREFIX.pub
    #[arg(short, long, value_name = "PREFIX")]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// PEM, under a label that names the scheme
    Pem,
    /// The scheme's bytes alone
    Raw,
    /// Falcon for other programs: PKCS #8 and SubjectPublicKeyInfo
    Pkcs8,
}

fn layout() -> impl TypedValueParser<Value = Pkcs8Layout> {
    PossibleValuesParser::new(Pkcs8Layout::ALL.iter().map(|layout| layout.name()))
        .try_map(|name| name.parse::<Pkcs8Layout>())
}

/// The contents of the secret file and of the public one.
fn encode(key: &SigningKey, args: &Args) -> Result<(Zeroizing<Vec<u8>>, Vec<u8>)> {
    let public = key.verifying_key();
    let secret = |bytes: &[u8]| Zeroizing::new(bytes.to_vec());
    Ok(match if args.raw { Format::Raw } else { args.format } {
        Format::Pem => (secret(key.to_pem().as_bytes()), public.to_pem().into()),
        Format::Raw => (secret(key.as_bytes()), public.as_bytes().into()),
        Format::Pkcs8 if args.der => (key.to_pkcs8_der(args.layout)?, public.to_spki_der()?),
        Format::Pkcs8 => (
            secret(key.to_pkcs8_pem(args.layout)?.as_bytes()),
            public.to_spki_pem()?.into(),
        ),
    })
}

pub fn run(args: &Args) -> Result<()> {
    if args.format != Format::Pkcs8 && (args.der || args.layout.is_some()) {
        return Err(Error::new(
            "--der and --layout are for PKCS #8; add --format pkcs8",
        ));
    }
    let prefix = &args.output;
    if prefix == Path::new("-")
        || prefix.file_name().is_none()
        || prefix.to_string_lossy().ends_with(is_separator)
    {
        return Err(Error::new(
            "-o must start the names of two files; give a prefix such as keys/alice",
        ));
    }
    let source = Keystream::from_os().map_err(isogauss::Error::from)?;
    let key = SigningKey::generate(args.scheme, source)?;
    let (secret, public) = encode(&key, args)?;

    let path = |suffix| {
        let mut path = prefix.clone();
        path.as_mut_os_string().push(suffix);
        path
    };
    let mut secret_file = Output::create_key(&path(".key"), 0o600)?;
    let mut public_file = Output::create_key(&path(".pub"), 0o666)?;
    secret_file.write(&secret)?;
    public_file.write(&public)?;
    // Until both are safely on disk, a failure removes both.
    public_file.sync()?;
    secret_file.finish()?;
    public_file.finish()?;
    if args.scheme.is_research() {
        let scheme = args.scheme;
        warn(format_args!(
            "{scheme} is for research only; use a Falcon scheme to protect anything"
        ));
    }
    Ok(())
}
