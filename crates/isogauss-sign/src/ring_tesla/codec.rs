//! Polynomials as fields of bits, least significant first.
//!
//! That is the string of [`crate::bits`] with both the fields and the bytes in reverse order.

use zeroize::Zeroizing;

use super::ring::{N, Poly};
use crate::bits::{Reader, Writer};

pub const NAME: &str = "ring-tesla";
/// The seed of a1 and a2 is the checksum of s, e1 and e2.
pub const SEED_BYTES: usize = crate::checksum::BYTES;
pub const HASH_BYTES: usize = 32;
pub const SECRET_BITS: u32 = 10;
pub const PUBLIC_BITS: u32 = 26;
pub const Z_BITS: u32 = 23;
pub const SECRET_KEY_BYTES: usize = SEED_BYTES + 3 * packed_bytes(SECRET_BITS);
pub const PUBLIC_KEY_BYTES: usize = SEED_BYTES + 2 * packed_bytes(PUBLIC_BITS);
pub const SIGNATURE_BYTES: usize = packed_bytes(Z_BITS) + HASH_BYTES;

pub const fn packed_bytes(width: u32) -> usize {
    N / 8 * width as usize
}

/// Appends the low `width` bits of each coefficient.
pub fn pack(bytes: &mut Vec<u8>, p: &Poly, width: u32) {
    let start = bytes.len();
    let mut writer = Writer::new(bytes);
    for &x in p.iter().rev() {
        writer.put(x as u32, width);
    }
    writer.finish();
    bytes[start..].reverse();
}

/// Reads polynomial number `index` of a run of them, as signed fields.
#[inline(always)]
pub fn unpack(bytes: &[u8], index: usize, width: u32, p: &mut Poly) {
    let length = packed_bytes(width);
    let mut reversed = Zeroizing::new(bytes[index * length..][..length].to_vec());
    reversed.reverse();
    let mut reader = Reader::new(&reversed);
    for x in p.iter_mut().rev() {
        *x = reader.take_signed(width);
    }
}
