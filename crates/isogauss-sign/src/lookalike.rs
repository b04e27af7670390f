//! What a refused key or signature is instead. Good keys never come here, so none of it is
//! constant time.

use std::fmt;

use zeroize::Zeroizing;

use crate::{Scheme, pem};

/// Bytes spelt as bare text, in hexadecimal or Base64.
pub struct Spelling {
    hexadecimal: bool,
    pub bytes: Zeroizing<Vec<u8>>,
}

impl Spelling {
    /// Shorter text could be a word or a number. No key or signature is near it.
    const LEAST_BYTES: usize = 32;

    pub fn of(file: &[u8]) -> Option<Self> {
        let text = pem::narrow(file);
        let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
        let unmarked = marks.iter().find_map(|mark| text.strip_prefix(*mark));
        let text = unmarked.unwrap_or(&text);
        let words = text.split(|byte| byte.is_ascii_whitespace() || b":,".contains(byte));
        let digits = words.flat_map(|word| word.strip_prefix(b"0x").unwrap_or(word));
        let mut digits = digits.map(|&digit| char::from(digit).to_digit(16));
        let hexadecimal = digits.clone().all(|digit| digit.is_some());
        let bytes = if hexadecimal {
            let mut bytes = Zeroizing::new(Vec::with_capacity(text.len()));
            while let (Some(Some(high)), Some(Some(low))) = (digits.next(), digits.next()) {
                bytes.push((high << 4 | low) as u8);
            }
            bytes
        } else {
            pem::decode_base64(text).filter(|_| text.is_ascii())?
        };
        (bytes.len() >= Self::LEAST_BYTES).then_some(Self { hexadecimal, bytes })
    }
}

/// Completes "it is".
impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, command) = match self.hexadecimal {
            true => ("hexadecimal", "xxd -r -p"),
            false => ("Base64", "base64 -d"),
        };
        write!(f, "{name} text; turn it into bytes, as `{command}` does")
    }
}

/// A reader may stop at this many bytes of a signature, and [`signature`] still knows it.
pub const MAX_SIGNATURE_FILE_BYTES: usize = 1 << 16;

/// What bytes that failed as a signature of `scheme` are, if that can be told.
pub fn signature(scheme: Scheme, bytes: &[u8]) -> Option<String> {
    let most = scheme.max_signature_bytes();
    if let Some(spelling) = Spelling::of(bytes).filter(|_| bytes.len() < MAX_SIGNATURE_FILE_BYTES) {
        return Some(format!("it is {spelling}"));
    }
    if bytes.is_ascii() && pem::blocks(bytes).next().is_some() {
        return Some("it is PEM text, as a key is; a signature is raw bytes".to_owned());
    }
    let logn = scheme.falcon_logn()?;
    let (first, header) = (*bytes.first()?, 0x30 + logn);
    if first != header {
        return is_signed_message(bytes, logn, most).then(|| {
            format!(
                "it is a signed message in NIST's `sm` form (a length in 2 bytes, a salt of 40, \
                 the message, and that length of signature); a detached signature is \
                 {header:#04x}, the salt, and that last part without its first byte"
            )
        });
    }
    let too_long = format!("it is longer than the {most} bytes that {scheme} allows");
    // A compressed signature ends in a set bit, so all its trailing zero bytes are padding.
    let trimmed = bytes.iter().rposition(|&byte| byte != 0)? + 1;
    match scheme.is_padded() {
        _ if bytes.len() <= most => None,
        true if trimmed <= most => Some(format!(
            "{too_long}, as it has too much padding; trim it to its first {most} bytes"
        )),
        false if trimmed <= most => Some(format!(
            "{too_long}, as it has padding; trim it to its first {trimmed} bytes"
        )),
        true => Some(format!(
            "{too_long}; if it is a signed message in NIST's `sm` form, the signature is its \
             first {most} bytes, and the message is the rest"
        )),
        false => None,
    }
}

/// Whether the bytes are laid out as the output of Falcon's `crypto_sign`.
fn is_signed_message(bytes: &[u8], logn: u8, most: usize) -> bool {
    let Some((length, rest)) = bytes.split_first_chunk() else {
        return false;
    };
    let length = usize::from(u16::from_be_bytes(*length));
    // Each coefficient takes at least 9 bits.
    let plausible = (9 << (logn - 3)..=most).contains(&length) && rest.len() >= 40 + length;
    let end_unseen = bytes.len() >= MAX_SIGNATURE_FILE_BYTES;
    plausible && (end_unseen || rest[rest.len() - length] == 0x20 + logn)
}
