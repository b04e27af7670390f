//! The round-3 encodings of keys and signatures, and the hash of a message to a point.

use isogauss_core::ct::declassify;

use super::set::{Falcon, Form, PADDED_512, PADDED_1024, Q};
use crate::bits::Reader;
use crate::error::{damaged, malformed};
use crate::message::Message;
use crate::wiped::{Secrets, secrets};
use crate::xof::{Output, Shake};
use crate::{Error, Result, residues};

pub type Salt = [u8; 40];

/// The high half of each first byte. The low half is log2 n.
const PUBLIC_KEY: u8 = 0x00;
const SIGNATURE: u8 = 0x30;
const SECRET_KEY: u8 = 0x50;

/// The largest magnitude of a signature's coefficient.
const MAX_COEFFICIENT: u32 = 2047;

impl Falcon {
    /// What follows the first byte, or what is wrong with that byte.
    fn body<'a>(&self, kind: u8, bytes: &'a [u8]) -> Result<&'a [u8], String> {
        // The first byte of even a secret key names only its kind.
        let (first, expected) = (declassify(bytes[0]), kind + self.logn);
        if first != expected {
            let name = self.name;
            return Err(format!(
                "its first byte is {first:#04x}, where {name} has {expected:#04x}"
            ));
        }
        Ok(&bytes[1..])
    }

    /// f, g and F.
    pub(super) fn decode_secret_key(&self, bytes: &[u8]) -> Result<[Secrets<i16>; 3]> {
        let mut reader = Reader::new(self.body(SECRET_KEY, bytes).map_err(damaged)?);
        let mut forbidden = 0;
        let polynomials = [self.short_bits, self.short_bits, 8].map(|width| {
            let mut coefficients = secrets(self.degree());
            reader.fill_signed(width, &mut coefficients);
            for x in coefficients.iter() {
                forbidden |= x.wrapping_add((1 << (width - 1)) - 1);
            }
            coefficients
        });
        // Whether a key is valid is public.
        if declassify(forbidden < 0) {
            return Err(damaged("a coefficient is out of range"));
        }
        Ok(polynomials)
    }

    pub(super) fn encode_public_key(&self, h: impl Iterator<Item = u16>) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * self.degree());
        bytes.push(PUBLIC_KEY + self.logn);
        residues::pack(&mut bytes, h);
        bytes
    }

    pub(super) fn decode_public_key(&self, bytes: &[u8]) -> Result<Vec<i16>> {
        let mut h = vec![0; self.degree()];
        residues::unpack(self.body(PUBLIC_KEY, bytes).map_err(damaged)?, &mut h)?;
        Ok(h)
    }

    /// `None` if the form has no room for `s2`.
    pub(super) fn encode_signature(&self, salt: &Salt, s2: &[i32]) -> Option<Vec<u8>> {
        if s2.iter().map(|x| x.unsigned_abs()).max()? > MAX_COEFFICIENT {
            return None;
        }
        // Codes vary in length, so a `Writer`'s branch would often be mispredicted. Each step here
        // stores a whole word, of the bits left over and two codes of at most 24 bits.
        let mut bytes = vec![0; 1 + salt.len() + 3 * s2.len() + 8];
        bytes[0] = SIGNATURE + self.logn;
        bytes[1..][..salt.len()].copy_from_slice(salt);
        let (mut pending, mut end) = (0, 8 * (1 + salt.len()));
        for pair in s2.as_chunks::<2>().0 {
            let start = end / 8;
            for &x in pair {
                // The sign, the low seven bits, and then the high bits in unary.
                let (low, high) = (x.unsigned_abs() & 127, x.unsigned_abs() >> 7);
                let head = u32::from(x < 0) << 7 | low;
                pending = (pending << 8 | u64::from(head)) << (high + 1) | 1;
                end += high as usize + 9;
            }
            let word: u64 = pending << (64 - (end - 8 * start));
            bytes[start..][..8].copy_from_slice(&word.to_be_bytes());
        }
        bytes.truncate(end.div_ceil(8));
        if bytes.len() > self.max_signature_bytes {
            return None;
        }
        if self.form == Form::Padded {
            bytes.resize(self.max_signature_bytes, 0);
        }
        Some(bytes)
    }

    /// Accepts exactly what [`Self::encode_signature`] gives, among 1 to `max_signature_bytes` bytes.
    pub(super) fn decode_signature<'a>(&self, bytes: &'a [u8]) -> Result<(&'a Salt, Vec<i16>)> {
        let body = self.body(SIGNATURE, bytes).map_err(malformed)?;
        let cut_short = || malformed("it is cut short");
        let (salt, body) = body.split_first_chunk().ok_or_else(cut_short)?;
        let mut reader = Reader::new(body);
        let mut s2 = vec![0; self.degree()];
        let mut invalid = false;
        // A code has at most 24 bits, so one word holds two.
        for pair in s2.as_chunks_mut::<2>().0 {
            let mut word = reader.peek();
            for x in pair {
                let high = (word << 8 | 1 << 47).leading_zeros();
                let (negative, magnitude) =
                    (word >> 63 == 1, high << 7 | (word >> 56) as u32 & 127);
                invalid |= (magnitude > MAX_COEFFICIENT) | (negative & (magnitude == 0));
                let sign = -i16::from(negative);
                *x = (magnitude as i16 ^ sign) - sign;
                word <<= high + 9;
                reader.skip(high + 9);
            }
        }
        let used = reader.position().div_ceil(8);
        match self.form {
            _ if used > body.len() => Err(cut_short()),
            _ if invalid => Err(malformed("a coefficient is −0 or too large")),
            _ if !reader.rest_is_zero() => Err(malformed("bits are set after its end")),
            Form::Compressed if used < body.len() => {
                Err(self.padding(bytes.len(), bytes.len() - body.len() + used))
            }
            Form::Padded if bytes.len() < self.max_signature_bytes => Err(malformed(format_args!(
                "it is not padded to the {} bytes that {} requires; \
                 add zero bytes to its end, or verify it as falcon-{}",
                self.max_signature_bytes,
                self.name,
                self.degree()
            ))),
            _ => Ok((salt, s2)),
        }
    }

    /// Refuses a signature of `used` bytes that zeros pad to `length`.
    fn padding(&self, length: usize, used: usize) -> Error {
        let padded = [PADDED_512, PADDED_1024]
            .into_iter()
            .find(|padded| (padded.logn, padded.max_signature_bytes) == (self.logn, length));
        let other = padded.map(|padded| format!(", or verify it as {}", padded.name));
        malformed(format_args!(
            "it has padding, which {} does not allow; trim it to its first {used} bytes{}",
            self.name,
            other.unwrap_or_default()
        ))
    }

    /// The point c, with coefficients from 0 to q − 1. Its time depends on the hash.
    pub(super) fn hash_to_point(&self, salt: &Salt, message: &mut dyn Message) -> Result<Vec<i16>> {
        const MODULUS: u16 = Q as u16;
        let mut output = Shake::default()
            .absorb(salt)
            .absorb_message(message)?
            .finish();
        let (mut words, mut count) = (vec![0; self.degree() + Output::BLOCK / 2], 0);
        while count < self.degree() {
            for &pair in output.bytes::<{ Output::BLOCK }>().as_chunks().0 {
                let word = u16::from_be_bytes(pair);
                words[count] = word;
                count += usize::from(word < 5 * MODULUS);
            }
        }
        words.truncate(self.degree());
        Ok(words.into_iter().map(|x| (x % MODULUS) as i16).collect())
    }
}
