//! Keys as files hold them: PEM, or raw bytes.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use crate::half::{Half, kinds};
use crate::{Error, Result, Scheme};

/// No key file is longer, even as UTF-16 with text around it.
pub const MAX_KEY_FILE_BYTES: usize = 1 << 18;

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";

type Bytes = Zeroizing<Vec<u8>>;

/// PEM in the strict form of RFC 7468.
pub fn to_pem(scheme: Scheme, half: Half, bytes: &[u8]) -> String {
    let label = half.label(scheme);
    // The string never grows, so it leaves no copies.
    let mut text = String::with_capacity(2 * (bytes.len() + label.len() + 20));
    text.extend(["-----BEGIN ", &label, "-----\n"]);
    let mut line = Zeroizing::new([0; 64]);
    for chunk in bytes.chunks(48) {
        let line = Base64::encode(chunk, &mut *line).expect("48 bytes take 64 letters");
        text.extend([line, "\n"]);
    }
    text.extend(["-----END ", &label, "-----\n"]);
    text
}

/// The scheme and raw bytes of a file that is PEM, or else a raw key of the `named` scheme.
pub fn read(file: &[u8], half: Half, named: Option<Scheme>) -> Result<(Scheme, Bytes)> {
    let text = narrow(file);
    match (find(&text, BEGIN), named) {
        (Some(_), _) => from_pem(&text, half, named),
        _ if file.is_empty() => Err(Error::invalid(format!("the key is empty; {}", half.mend()))),
        (None, Some(scheme)) => Ok((scheme, file.to_vec().into())),
        (None, None) => {
            let fits = kinds().find(|&(scheme, half)| half.length(scheme) == file.len());
            let example = fits.map_or(String::new(), |(scheme, _)| format!(", such as {scheme}"));
            Err(Error::invalid(format!(
                "the key has no PEM BEGIN line; if it is raw, name its scheme{example}"
            )))
        }
    }
}

/// Whether a file has a PEM label of ours.
pub fn has_our_label(file: &[u8]) -> bool {
    find(&narrow(file), b"-----BEGIN ISOGAUSS ").is_some()
}

/// Reads the one block that holds `half`. Text and other blocks around it are ignored.
fn from_pem(text: &[u8], half: Half, named: Option<Scheme>) -> Result<(Scheme, Bytes)> {
    let (mut found, mut refusal, mut rest) = (Vec::new(), None, text);
    while let Some(at) = find(rest, BEGIN) {
        rest = &rest[at + BEGIN.len()..];
        let label = &rest[..find(rest, DASHES).unwrap_or(rest.len())];
        let body = rest.get(label.len() + DASHES.len()..).unwrap_or_default();
        match kinds().find(|&(scheme, half)| half.label(scheme).as_bytes() == label) {
            Some((scheme, other)) if other == half => found.push((scheme, body)),
            Some((scheme, other)) => {
                refusal = Some(format!("this is a {scheme} {other}; {}", half.mend()));
            }
            None => _ = refusal.get_or_insert_with(|| foreign(label, half)),
        }
    }
    let (scheme, body) = match found[..] {
        [block] => block,
        [] => return Err(Error::invalid(refusal.unwrap_or_default())),
        _ => {
            let count = found.len();
            let message = format!("the PEM text holds {count} {half}s; keep one in each file");
            return Err(Error::invalid(message));
        }
    };
    if let Some(named) = named.filter(|&named| named != scheme) {
        return Err(Error::invalid(format!(
            "the key is for {scheme}, not {named}; name no scheme, or use another key"
        )));
    }
    let bytes = decode(body, &half.label(scheme));
    let bytes = bytes.map_err(|cause| half.damaged(scheme, &Error::invalid(cause)))?;
    Ok((scheme, bytes))
}

/// Refuses a label that is not ours.
fn foreign(label: &[u8], half: Half) -> String {
    // A broken BEGIN line runs on into the key, so only a key's whole label may be shown.
    let capital = |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'-' | b' ');
    let whole = label.ends_with(b" KEY") && label.len() <= 48 && label.iter().all(capital);
    let fault = match whole {
        true => format!("'{}' is unknown", label.escape_ascii()),
        false => "is damaged, or is not a key's".to_owned(),
    };
    let example = half.label(Scheme::FALCON_512);
    format!("the PEM label {fault}; use a key with a label such as '{example}'")
}

/// Decodes the text between a BEGIN line and its END line, however it is spaced.
fn decode(body: &[u8], label: &str) -> Result<Bytes, &'static str> {
    let end = find(body, END).ok_or("its END line is missing, so it was cut short")?;
    if !body[end + END.len()..].starts_with(&[label.as_bytes(), DASHES].concat()) {
        return Err("its END line does not match its BEGIN line");
    }
    let mut letters = Zeroizing::new(Vec::with_capacity(end));
    // Spaces lie below every letter of Base64, and no-break spaces above.
    letters.extend(body[..end].iter().filter(|byte| byte.is_ascii_graphic()));
    let mut bytes = Zeroizing::new(vec![0; letters.len()]);
    let decoded = Base64::decode(&*letters, &mut bytes);
    let length = decoded.map_err(|_| "its Base64 text is invalid")?.len();
    bytes.truncate(length);
    Ok(bytes)
}

/// Drops the zero bytes that UTF-16 puts between ASCII letters.
fn narrow(file: &[u8]) -> Bytes {
    let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
    let wide = file.starts_with(&[0xFF, 0xFE]) || file.starts_with(&[0xFE, 0xFF]);
    text.extend(file.iter().filter(|&&byte| !wide || byte != 0));
    text
}

/// Base64 has no dash, so a search for a marker takes the same path through any key's letters.
fn find(text: &[u8], marker: &[u8]) -> Option<usize> {
    let matches = |window: &[u8]| window[0] == b'-' && window == marker;
    text.windows(marker.len()).position(matches)
}
