//! Finds the key in a file, which is raw bytes, DER or PEM.

use std::collections::HashSet;

use crate::container::{self, Container, Key};
use crate::lookalike::Spelling;
use crate::pem::{self, Block};
use crate::role::{Role, kinds};
use crate::{Error, Result, Scheme};

/// No key file is longer, even as UTF-16 with text around it.
pub const MAX_KEY_FILE_BYTES: usize = 1 << 18;

/// A raw key in PEM, under our label.
pub fn to_pem(scheme: Scheme, role: Role, bytes: &[u8]) -> String {
    pem::encode(&role.label(scheme), bytes)
}

/// The key in a file of any form. A raw one is of the `named` scheme, and any other must be.
pub fn read(file: &[u8], role: Role, named: Option<Scheme>) -> Result<Key> {
    let raw = |scheme| Ok(Key::new(scheme, file.to_vec().into()));
    // Every other form is longer than the raw key, whose bytes the search for text must not see.
    if let Some(scheme) = named.filter(|&scheme| role.fits(scheme, file.len())) {
        return raw(scheme);
    }
    let key = if let Ok(container) = Container::parse(file) {
        container.key(role)?
    } else if let Some(key) = from_pem(&pem::narrow(file), role) {
        key?
    } else if file.starts_with(&LONG_SEQUENCE) {
        from_der(file, role)?
    } else {
        return match named {
            Some(scheme) if !file.is_empty() => raw(scheme),
            _ => Err(formless(file)),
        };
    };
    match named {
        Some(named) if named != key.scheme => Err(Error::invalid(format!(
            "the key is for {}, not {named}; name no scheme, or use another key",
            key.scheme
        ))),
        _ => Ok(key),
    }
}

/// How the DER of every Falcon key and certificate starts.
const LONG_SEQUENCE: [u8; 2] = [0x30, 0x82];

/// The key in one DER document.
pub fn from_der(der: &[u8], role: Role) -> Result<Key> {
    let container = Container::parse(der).map_err(|cause| match der.first() {
        Some(0x30) => damaged(cause),
        _ => Error::invalid("the key is not DER; read it as PEM, or as raw bytes of its scheme"),
    })?;
    container.key(role)
}

/// Whether a file holds a key of this role under a label or in whole DER. A secret key may be
/// damaged, encrypted or of any algorithm.
pub fn declares(file: &[u8], role: Role) -> bool {
    let holds = |container: Container| {
        container.role() == role && (role == Role::Secret || !container.is_foreign())
    };
    let block_holds = |block: Block| match role {
        Role::Secret => block.label.ends_with(b"PRIVATE KEY"),
        Role::Public if is_standard(&block, role) => {
            let der = block.decode();
            der.is_ok_and(|der| Container::parse(&der).is_ok_and(holds))
        }
        Role::Public => own(&block).is_some_and(|(_, other)| other == role),
    };
    // `cat` may have joined several documents.
    let mut rest = file;
    while let Ok((container, after)) = Container::first(rest) {
        if holds(container) {
            return true;
        }
        rest = after;
    }
    // PKCS #8 opens with its length, its version and its algorithm. If cut short it still holds f and g.
    let cut_short = matches!(rest, [0x30, 0x82, _, _, 2, 1, 0 | 1, 0x30, ..]);
    (role == Role::Secret && cut_short) || pem::blocks(&pem::narrow(rest)).any(block_holds)
}

/// Whether a file has a PEM label of ours, even a broken one.
pub fn has_our_label(file: &[u8]) -> bool {
    pem::blocks(&pem::narrow(file)).any(|block| block.label.starts_with(b"ISOGAUSS "))
}

/// Whether a file is hexadecimal or Base64 text that looks like a secret key, raw or in PKCS #8.
pub fn spells_secret_key(file: &[u8]) -> bool {
    Spelling::of(file).is_some_and(|spelling| {
        let fits = |&scheme: &Scheme| Role::Secret.fits(scheme, spelling.bytes.len());
        let der = Container::first(&spelling.bytes);
        // A column of numbers is hexadecimal too.
        let has_letters = file.iter().any(u8::is_ascii_alphabetic);
        der.is_ok_and(|(container, _)| container.role() == Role::Secret)
            || (has_letters && Scheme::ALL.iter().any(fits))
    })
}

/// Refuses a file that is neither PEM nor DER, and has no scheme to be raw in.
fn formless(file: &[u8]) -> Error {
    if file.is_empty() {
        return Error::invalid("the key is empty; restore it from a good copy");
    }
    if let Some(spelling) = Spelling::of(file) {
        return Error::invalid(format!("the key has no PEM BEGIN line, and is {spelling}"));
    }
    let fits = kinds().filter(|&(scheme, role)| role.fits(scheme, file.len()));
    // A raw Falcon key that lacks its first byte has the length of BLZZRD's public key.
    let mut examples: Vec<_> = fits.map(|(scheme, _)| scheme).collect();
    examples.dedup_by_key(|scheme| scheme.is_research());
    let examples: Vec<_> = examples.iter().map(|scheme| scheme.name()).collect();
    let examples = match examples.is_empty() {
        true => String::new(),
        false => format!(", such as {}", examples.join(" or ")),
    };
    Error::invalid(format!(
        "the key has no PEM BEGIN line and is not DER; if it is raw, name its scheme{examples}"
    ))
}

fn damaged(cause: &str) -> Error {
    Error::invalid(format!(
        "the key file cannot be read: {cause}; use a good copy of one key or certificate"
    ))
}

/// What a block under our own label holds.
fn own(block: &Block) -> Option<(Scheme, Role)> {
    let rest = block.label.strip_prefix(b"ISOGAUSS ");
    rest.and_then(|_| kinds().find(|&(scheme, role)| role.label(scheme).as_bytes() == block.label))
}

/// Whether a block has a standard label for this role.
fn is_standard(block: &Block, role: Role) -> bool {
    let certificate = matches!(block.label, b"CERTIFICATE" | b"X509 CERTIFICATE");
    block.label == role.standard_label().as_bytes() || (role == Role::Public && certificate)
}

/// Reads the key among the blocks of a text, or gives `None` if it has no block. A key under our own
/// label comes first, and then all other blocks are ignored.
fn from_pem(text: &[u8], role: Role) -> Option<Result<Key>> {
    let blocks: Vec<_> = pem::blocks(text).collect();
    let first = blocks.first()?;
    let ours = |block| own(block).and_then(|(scheme, of)| (of == role).then_some((scheme, block)));
    let ours: Vec<_> = blocks.iter().filter_map(ours).collect();
    let standard = blocks.iter().filter(|block| is_standard(block, role));
    let standard: Vec<_> = standard.filter(|block| !block.is_encrypted()).collect();
    Some(match ours[..] {
        [(scheme, block)] => from_own_block(scheme, block, role),
        [_, _, ..] => Err(several(ours.len(), role)),
        [] if !standard.is_empty() => from_standard_blocks(&standard, role),
        [] if role == Role::Secret && blocks.iter().any(Block::is_encrypted) => {
            Err(container::encrypted())
        }
        [] => {
            let other_half = blocks.iter().find_map(|block| other_half(block, role));
            let refusal = other_half.unwrap_or_else(|| foreign(first.label, role));
            Err(Error::invalid(refusal))
        }
    })
}

fn from_own_block(scheme: Scheme, block: &Block, role: Role) -> Result<Key> {
    let bytes = block.decode();
    let bytes = bytes.map_err(|cause| role.damaged(scheme, &Error::invalid(cause)))?;
    role.check_length(scheme, &bytes)?;
    Ok(Key::new(scheme, bytes))
}

/// The one Falcon key among these blocks. Of a chain of certificates only the leaf counts, wherever
/// it stands, so that an issuer's key is never taken for its subject's.
fn from_standard_blocks(blocks: &[&Block], role: Role) -> Result<Key> {
    let documents: Result<Vec<_>, _> = blocks.iter().map(|block| block.decode()).collect();
    let documents = documents.map_err(damaged)?;
    let containers: Result<Vec<_>, _> = documents.iter().map(|der| Container::parse(der)).collect();
    let mut containers = containers.map_err(damaged)?;

    let names = |container: &Container<'_>| match container {
        Container::Certificate(it) => Some((it.issuer.to_vec(), it.subject.to_vec())),
        _ => None,
    };
    let issued = containers.iter().filter_map(names);
    let issuers = issued.filter_map(|(issuer, subject)| (issuer != subject).then_some(issuer));
    let issuers: HashSet<_> = issuers.collect();
    containers.retain(|it| names(it).is_none_or(|(_, subject)| !issuers.contains(&subject)));
    let leaves: HashSet<_> = containers.iter().filter_map(names).collect();
    if leaves.len() > 1 || containers.is_empty() {
        return Err(Error::invalid(
            "the PEM text holds certificates that are not one chain; keep the signer's alone",
        ));
    }

    let falcon = containers.iter().filter(|it| !it.is_foreign());
    let mut keys = falcon.map(|it| it.key(role)).collect::<Result<Vec<_>>>()?;
    if role == Role::Public {
        // OpenSSL prints a certificate's key beside it.
        keys.dedup_by(|a, b| (a.scheme, &a.bytes) == (b.scheme, &b.bytes));
    }
    match keys.len() {
        0 => containers[0].key(role),
        1 => Ok(keys.remove(0)),
        count => Err(several(count, role)),
    }
}

fn several(count: usize, role: Role) -> Error {
    let message = format!("the PEM text holds {count} {role}s; keep one in each file");
    Error::invalid(message)
}

/// Refuses a block that holds the key that is not `wanted`.
fn other_half(block: &Block, wanted: Role) -> Option<String> {
    let held = match (own(block), block.label) {
        (Some((scheme, role)), _) => format!("a {scheme} {role}"),
        (_, b"PRIVATE KEY" | b"ENCRYPTED PRIVATE KEY") => "a secret key".to_owned(),
        (_, b"PUBLIC KEY") => "a public key".to_owned(),
        _ if is_standard(block, Role::Public) => "a certificate, with a public key".to_owned(),
        _ => return None,
    };
    Some(format!("this is {held}; {}", wanted.hint()))
}

/// Refuses a label that we do not read.
fn foreign(label: &[u8], role: Role) -> String {
    // A broken BEGIN line runs on into the key, so only a whole label may be shown.
    let capital = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'-' | b' ');
    let endings: [&[u8]; 4] = [b" KEY", b" CERTIFICATE", b" REQUEST", b"PKCS7"];
    let ends_well = endings.iter().any(|ending| label.ends_with(ending));
    let fault = match ends_well && label.len() <= 48 && label.iter().all(capital) {
        true => format!("'{}' is unknown", label.escape_ascii()),
        false => "is damaged, or is not a key's".to_owned(),
    };
    let (standard, ours) = (role.standard_label(), role.label(Scheme::FALCON_512));
    format!("the PEM label {fault}; use a key with a label such as '{standard}' or '{ours}'")
}
