//! The two-stage oracle: a short hash, and the challenge that grows from it.

use isogauss_core::lane::Secret;
use sha3::{Digest, Sha3_256, Sha3_384};

use super::set::{N, Poly, Set};
use crate::Result;
use crate::message::Message;
use crate::xof::Shake;

/// The intermediate hash, followed by zeros if the set's is shorter.
pub type Hash = [u8; 48];

impl Set {
    /// SHA3 of n, the rounded commitment `w` and the message.
    pub(super) fn hash(&self, w: &Poly, message: &mut dyn Message) -> Result<Hash> {
        fn with<D: Digest>(w: &[u8], message: &mut dyn Message) -> Result<Hash> {
            let mut state = D::new_with_prefix((N as u16).to_be_bytes());
            state.update(w);
            message.feed(&mut |piece| state.update(piece))?;
            let (digest, mut hash) = (state.finalize(), [0; _]);
            hash[..digest.len()].copy_from_slice(&digest);
            Ok(hash)
        }
        let mut bytes = Secret::<u8, { 2 * N }>::default();
        for (pair, value) in bytes.0.as_chunks_mut().0.iter_mut().zip(w) {
            *pair = value.to_be_bytes();
        }
        match self.hash_bytes {
            32 => with::<Sha3_256>(&bytes.0, message),
            _ => with::<Sha3_384>(&bytes.0, message),
        }
    }

    /// The places of the challenge's κ ones, in the order drawn. Its time depends on the hash.
    pub(super) fn challenge(&self, hash: &Hash) -> Vec<usize> {
        let output = Shake::default().absorb(&hash[..self.hash_bytes]).finish();
        let mut places = vec![0; self.kappa];
        output.distinct::<N>(u16::from_be_bytes, &mut places);
        places
    }
}
