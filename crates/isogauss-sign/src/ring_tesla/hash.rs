//! All that comes from Keccak: a1 and a2, the hash H and the challenge F.

use isogauss_core::arch::Cpu;
use sha3::{Digest, Sha3_256};

use super::bounds::{WEIGHT, high};
use super::codec::{HASH_BYTES, PUBLIC_BITS, SEED_BYTES};
use super::ring::{Multiplier, N, Poly, Q};
use crate::Result;
use crate::message::Message;
use crate::xof::{Output, Shake};

pub type Hash = [u8; HASH_BYTES];

/// high() of each coefficient of v1 and v2.
pub type Rounded = [[u8; N]; 2];

/// The coefficients of Ring-TESLA's a1 and a2, in [0, q), from the public seed that opens a key.
pub fn expand(seed: &[u8; SEED_BYTES]) -> [Poly; 2] {
    let mut output = Shake::default().absorb(b"A").absorb(seed).finish();
    let (mut a, mut count) = ([[0; N]; 2], 0);
    loop {
        for &word in output.bytes::<{ Output::BLOCK }>().as_chunks().0 {
            let value = i32::from_le_bytes(word) & ((1 << PUBLIC_BITS) - 1);
            a.as_flattened_mut()[count] = value;
            count += usize::from(value < Q);
            if count == 2 * N {
                return a;
            }
        }
    }
}

pub fn digest(message: &mut dyn Message) -> Result<Hash> {
    let mut hasher = Sha3_256::new();
    message.feed(&mut |piece| hasher.update(piece))?;
    Ok(hasher.finalize().into())
}

/// Rounds a centred polynomial.
#[inline(always)]
pub fn round(v: &Poly, rounded: &mut [u8; N]) {
    for (byte, &x) in rounded.iter_mut().zip(v) {
        *byte = high(x) as u8;
    }
}

/// H, given the message's [`digest`].
pub fn commit(rounded: &Rounded, digest: &Hash) -> Hash {
    let hasher = Sha3_256::new().chain_update(rounded.as_flattened());
    hasher.chain_update(digest).finalize().into()
}

/// F: the positions of the challenge's ones. Its time depends on `h`.
pub fn challenge(h: &Hash) -> [usize; WEIGHT] {
    let output = Shake::default().absorb(b"F").absorb(h).finish();
    let mut positions = [0; WEIGHT];
    output.distinct::<N>(u16::from_le_bytes, &mut positions);
    positions
}

/// a1 and a2.
pub fn multipliers(cpu: Cpu, seed: &[u8; SEED_BYTES]) -> Box<[Multiplier; 2]> {
    let [a1, a2] = &expand(seed);
    cpu.vectorize(
        #[inline(always)]
        || Box::new([Multiplier::new(a1), Multiplier::new(a2)]),
    )
}
