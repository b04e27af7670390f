//! The checksum of a secret key whose mathematics would not show all damage.

use isogauss_core::ct::declassify;

use crate::Result;
use crate::error::damaged;
use crate::xof::Shake;

pub const BYTES: usize = 32;

/// SHAKE256 of the scheme's name and then the key's coefficients.
pub fn of(scheme: &str, coefficients: &[u8]) -> [u8; BYTES] {
    let input = Shake::default().absorb(scheme.as_bytes());
    input.absorb(coefficients).finish().bytes()
}

/// Refuses a key unless `stored` is its checksum, in constant time.
pub fn check(scheme: &str, coefficients: &[u8], stored: &[u8; BYTES]) -> Result<()> {
    let pairs = of(scheme, coefficients).into_iter().zip(stored);
    // Whether a key is valid is public.
    if declassify(pairs.fold(0, |any, (a, b)| any | a ^ b) != 0) {
        return Err(damaged("its checksum is wrong, or is another scheme's"));
    }
    Ok(())
}
