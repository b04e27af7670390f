//! PEM: written strictly, and read however an editor or a shell saved it.

use base64ct::{Base64, Encoding};
use pem_rfc7468::LineEnding;
use zeroize::Zeroizing;

const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";

/// PEM in the strict form of RFC 7468. The string never grows, so it leaves no copies.
pub fn encode(label: &str, bytes: &[u8]) -> String {
    // The RFC allows a hyphen in a label, but the encoder does not.
    let stand_in = label.replace('-', "_");
    let mut text = pem_rfc7468::encode_string(&stand_in, LineEnding::LF, bytes)
        .expect("our labels are valid, and our keys short");
    for start in [BEGIN.len(), text.len() - "-----\n".len() - label.len()] {
        text.replace_range(start..start + label.len(), label);
    }
    text
}

/// A file without the zero bytes that UTF-16 puts between ASCII letters.
pub fn narrow(file: &[u8]) -> Zeroizing<Vec<u8>> {
    let mut text = Zeroizing::new(Vec::with_capacity(file.len()));
    text.extend(file.iter().filter(|&&byte| byte != 0));
    text
}

/// A BEGIN line, and all the text after it.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// If the line is broken, this runs on into the key.
    pub label: &'a [u8],
    rest: &'a [u8],
}

/// The blocks of [narrow] text.
pub fn blocks(mut text: &[u8]) -> impl Iterator<Item = Block<'_>> {
    std::iter::from_fn(move || {
        text = &text[find(text, BEGIN)? + BEGIN.len()..];
        let label = &text[..find(text, DASHES).unwrap_or(text.len())];
        let rest = text.get(label.len() + DASHES.len()..).unwrap_or_default();
        Some(Block { label, rest })
    })
}

impl Block<'_> {
    /// Whether it is an encrypted PKCS #8 key, or has the header of OpenSSL's older encryption.
    pub fn is_encrypted(&self) -> bool {
        let header = b"Proc-Type: 4,ENCRYPTED";
        self.label == b"ENCRYPTED PRIVATE KEY" || self.rest.trim_ascii_start().starts_with(header)
    }

    /// Decodes the text up to the END line, however it is spaced.
    pub fn decode(&self) -> Result<Zeroizing<Vec<u8>>, &'static str> {
        let end = find(self.rest, END).ok_or("its END line is missing, so it was cut short")?;
        let (body, last_line) = self.rest.split_at(end);
        let after_label = last_line[END.len()..].strip_prefix(self.label);
        if !after_label.is_some_and(|rest| rest.starts_with(DASHES)) {
            return Err("its END line does not match its BEGIN line");
        }
        decode_base64(body).ok_or("its Base64 text is invalid")
    }
}

/// Decodes Base64, however it is spaced.
pub fn decode_base64(text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let mut letters = Zeroizing::new(Vec::with_capacity(text.len()));
    // Spaces lie below every letter of Base64, and no-break spaces above.
    letters.extend(text.iter().filter(|byte| byte.is_ascii_graphic()));
    let mut bytes = Zeroizing::new(vec![0; letters.len()]);
    let length = Base64::decode(&*letters, &mut bytes).ok()?.len();
    bytes.truncate(length);
    Some(bytes)
}

/// Base64 has no dash, so a search for a marker takes the same path through any key's letters.
fn find(text: &[u8], marker: &[u8]) -> Option<usize> {
    let matches = |window: &[u8]| window[0] == b'-' && window == marker;
    text.windows(marker.len()).position(matches)
}
