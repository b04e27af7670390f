//! The bytes of a signature: its hash, and then t and z in one arithmetic-coded stream.

use isogauss::internal::splits;
use isogauss_core::arch::Cpu;
use isogauss_core::arithmetic::{Decoder, Encoder, Stream, Tree};
use once_cell::race::OnceBox;

use super::oracle::Hash;
use super::rejection::Rejection;
use super::set::{N, Poly, Set};
use crate::Result;
use crate::error::malformed;

/// The symbols of t and of z stand for the values from minus these up to these.
const T_REACH: i16 = 4096;
const Z_REACH: i16 = 8;
/// The most that a t and a z cost, as their frequencies add up to less than 2^34 and 2^17.
const MAX_PAIR_BITS: usize = 52;

/// A signature before it is encoded. It is public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parts {
    /// The intermediate hash, followed by zeros if the set's is shorter.
    pub hash: Hash,
    /// The first half of the shifted mask.
    pub t: Poly,
    /// What the second half changes in the rounded commitment.
    pub z: Poly,
}

impl Set {
    /// The frequency of each symbol of t, 1 + ⌊2^24·exp(−t²/2σ²)⌋, and of each symbol of z.
    pub fn frequencies(&self) -> [Vec<u64>; 2] {
        let rejection = Rejection::new(self);
        let of_t = |t: i16| match u32::from(t.unsigned_abs()) {
            0 => 1 + (1 << 24),
            t if t > 6 * self.sigma => 1,
            t => 1 + (rejection.gaussian(t * t)[2] >> 40),
        };
        let of_z = |z: i16| {
            *self
                .z_frequencies
                .get(z.unsigned_abs() as usize)
                .unwrap_or(&1)
        };
        [
            (-T_REACH..T_REACH).map(of_t).collect(),
            (-Z_REACH..Z_REACH).map(of_z).collect(),
        ]
    }

    /// The coder's tables, which are built once in a process.
    fn splits(&self) -> &'static [Vec<u64>; 2] {
        static SPLITS: [OnceBox<[Vec<u64>; 2]>; 4] = [const { OnceBox::new() }; 4];
        SPLITS[self.index]
            .get_or_init(|| self.frequencies().map(|weights| splits(weights, 1)).into())
    }

    /// The bytes of a signature whose values all have symbols.
    pub fn encode(&self, cpu: Cpu, parts: &Parts) -> Vec<u8> {
        let [t_splits, z_splits] = self.splits();
        let mut bytes = vec![0; self.hash_bytes + Encoder::capacity(N * MAX_PAIR_BITS)];
        let (hash, stream) = bytes.split_at_mut(self.hash_bytes);
        hash.copy_from_slice(&parts.hash[..self.hash_bytes]);
        let length = cpu.vectorize(
            #[inline(always)]
            || {
                let (t_tree, z_tree) = trees(t_splits, z_splits);
                let mut encoder = Encoder::new(stream);
                for t in parts.t {
                    encoder.symbol(t_tree, (t + T_REACH) as u32);
                }
                for z in parts.z {
                    encoder.symbol(z_tree, (z + Z_REACH) as u32);
                }
                encoder.finish()
            },
        );
        bytes[..self.hash_bytes + length].to_vec()
    }

    /// Inverts [`Self::encode`], in the same number of steps for any bytes.
    ///
    /// # Errors
    ///
    /// Unless the bytes are exactly an encoding.
    pub fn decode(&self, cpu: Cpu, bytes: &[u8]) -> Result<Parts> {
        let split = bytes.split_at_checked(self.hash_bytes);
        let (hash, stream) = split.ok_or_else(|| malformed("it is too short"))?;
        let mut parts = Parts {
            hash: [0; _],
            t: [0; N],
            z: [0; N],
        };
        parts.hash[..self.hash_bytes].copy_from_slice(hash);
        let [t_splits, z_splits] = self.splits();
        let canonical = cpu.vectorize(
            #[inline(always)]
            || {
                let (t_tree, z_tree) = trees(t_splits, z_splits);
                let mut stream = Stream::new(stream);
                let mut decoder = Decoder::new(&mut stream);
                for t in &mut parts.t {
                    *t = decoder.symbol(t_tree, &mut stream) as i16 - T_REACH;
                }
                for z in &mut parts.z {
                    *z = decoder.symbol(z_tree, &mut stream) as i16 - Z_REACH;
                }
                decoder.is_canonical(&stream)
            },
        );
        if !canonical {
            return Err(malformed("it is not the one encoding of its values"));
        }
        Ok(parts)
    }
}

/// With their lengths known, the compiler unrolls each symbol's decisions.
#[inline(always)]
fn trees<'a>(t_splits: &'a [u64], z_splits: &'a [u64]) -> (Tree<'a>, Tree<'a>) {
    (
        Tree::new(&t_splits[..2 * T_REACH as usize]),
        Tree::new(&z_splits[..2 * Z_REACH as usize]),
    )
}
