//! Arithmetic modulo q = 12289, which Falcon and BLZZRD share, and their public polynomials' bytes.

mod arch;

pub use arch::{Ntt, Q};

use crate::Result;
use crate::bits::{Reader, Writer};
use crate::error::damaged;

/// The bits of a packed residue.
pub const BITS: u32 = 14;

/// `x` modulo `modulus`, for −modulus ≤ x < 2·modulus.
#[inline(always)]
pub fn reduce(x: i16, modulus: i16) -> i16 {
    let raise = |x: i16| x.wrapping_add(x >> 15 & modulus);
    raise(raise(x).wrapping_sub(modulus))
}

/// `x` modulo `modulus`, in [−modulus/2, modulus/2), for |x| < modulus.
#[inline(always)]
pub fn center(x: i16, modulus: i16) -> i16 {
    reduce(x.wrapping_add(modulus >> 1), modulus).wrapping_sub(modulus >> 1)
}

/// Appends residues from 0 to q − 1.
pub fn pack(bytes: &mut Vec<u8>, residues: impl IntoIterator<Item = u16>) {
    let mut writer = Writer::new(bytes);
    for x in residues {
        writer.put(x.into(), BITS);
    }
    writer.finish();
}

/// Reads the residues of a public key.
pub fn unpack(bytes: &[u8], residues: &mut [i16]) -> Result<()> {
    Reader::new(bytes).fill_signed(BITS, residues);
    residues.iter_mut().for_each(|x| *x &= (1 << BITS) - 1);
    match residues.iter().copied().max() {
        Some(most) if most >= Q => Err(damaged(format_args!(
            "a coefficient is {most}, which is not below {Q}"
        ))),
        _ => Ok(()),
    }
}
