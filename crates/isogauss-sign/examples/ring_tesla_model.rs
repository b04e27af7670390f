//! Ring-TESLA with its randomness laid open, as the model for the hardware's test benches.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use isogauss_sign::internal::{expand_ring_tesla_seed, generate_ring_tesla_key};
use isogauss_sign::{ErrorKind, Generator, Keystream, Scheme, SigningKey, VerifyingKey};

const USAGE: &str = "\
usage: ring_tesla_model keygen SEED
       ring_tesla_model sign SECRET_KEY MESSAGE RANDOM
       ring_tesla_model verify PUBLIC_KEY MESSAGE SIGNATURE

SEED is a number below 2^64, and the other arguments are files of raw bytes. Each command prints
one JSON object, with bytes in hexadecimal:

  keygen  secret_key, public_key, and the lists a1 and a2
  sign    signature, attempts, and random_bytes, the number read
  verify  valid; the exit status is 1 if that is false";

const SCHEME: Scheme = Scheme::RING_TESLA;

type Outcome = Result<ExitCode, Box<dyn Error>>;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read(path: &str) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))
}

fn keygen(number: &str) -> Outcome {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&number.parse::<u64>().map_err(|_| USAGE)?.to_le_bytes());
    let bytes = generate_ring_tesla_key(&mut Keystream::new(Generator::Aes256, &seed, 0))?;
    let key = SigningKey::from_bytes(SCHEME, &bytes)?;
    let [a1, a2] = expand_ring_tesla_seed(key.as_bytes()[..32].try_into()?);
    let (secret, public) = (hex(key.as_bytes()), hex(key.verifying_key().as_bytes()));
    println!(
        r#"{{"secret_key": "{secret}", "public_key": "{public}", "a1": {a1:?}, "a2": {a2:?}}}"#
    );
    Ok(ExitCode::SUCCESS)
}

fn sign(key: &str, message: &str, random: &str) -> Outcome {
    let (key, random) = (SigningKey::from_bytes(SCHEME, &read(key)?)?, read(random)?);
    let mut unread = &random[..];
    let signature = hex(key.sign_bytes(&read(message)?, &mut unread)?.as_bytes());
    let used = random.len() - unread.len();
    // Each attempt keeps 512 words: those whose low 23 bits are not all set.
    let words = random[..used].as_chunks().0.iter();
    let kept = words.filter(|&&word| u32::from_le_bytes(word).trailing_ones() < 23);
    let attempts = kept.count() / 512;
    println!(r#"{{"signature": "{signature}", "attempts": {attempts}, "random_bytes": {used}}}"#);
    Ok(ExitCode::SUCCESS)
}

fn verify(key: &str, message: &str, signature: &str) -> Outcome {
    let key = VerifyingKey::from_bytes(SCHEME, &read(key)?)?;
    let valid = match key.verify_bytes(&read(message)?, &read(signature)?.into()) {
        Ok(()) => true,
        Err(error) if error.kind() == ErrorKind::BadSignature => false,
        Err(error) => return Err(error.into()),
    };
    println!(r#"{{"valid": {valid}}}"#);
    Ok(u8::from(!valid).into())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["keygen", seed] => keygen(seed),
        ["sign", key, message, random] => sign(key, message, random),
        ["verify", key, message, signature] => verify(key, message, signature),
        _ => Err(USAGE.into()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::from(2)
    })
}
