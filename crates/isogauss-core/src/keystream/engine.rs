//! Whole blocks of each generator, from a vector kernel or from RustCrypto's crates.

#![allow(unexpected_cfgs)] // Two of them are RustCrypto's.

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit, KeyIvInit, StreamCipherCore};
use chacha20::ChaCha20LegacyCore;
use shake::{ExtendableOutput, Shake256, Shake256Reader, Update, XofReader};
use zeroize::Zeroizing;

use super::Generator;
use crate::arch::Cpu;
use crate::arch::dit::Dit;
use crate::arch::keystream::{Cipher, Routine};

#[cfg(all(
    target_arch = "x86_64",
    not(target_feature = "sse2"),
    debug_assertions,
    not(all(aes_backend = "soft", chacha20_backend = "soft"))
))]
compile_error!(
    "this target has no vector registers, and RustCrypto's vector code would crash an unoptimised \
     build; add --cfg=aes_backend=\"soft\" --cfg=chacha20_backend=\"soft\" to RUSTFLAGS"
);

/// What names a stream.
#[derive(Clone)]
pub(super) struct Seed {
    pub(super) key: Zeroizing<[u8; 32]>,
    pub(super) stream: u64,
}

/// One implementation of one generator. Each variant wipes itself on drop.
#[derive(Clone)]
#[allow(clippy::large_enum_variant)] // There is no allocator to box with.
pub(super) enum Engine {
    Cipher(Cipher),
    Aes256(aes::Aes256Enc),
    /// Has no key schedule, so it starts from the seed on each call.
    ChaCha20,
    Shake256(Shake256Reader),
}

impl Engine {
    #[inline(always)]
    pub(super) fn new(generator: Generator, seed: &Seed, cpu: Cpu) -> Self {
        let _dit = Dit::set();
        if let Some(routine) = Routine::all(generator, cpu).next() {
            return Self::Cipher(Cipher::new(routine, &seed.key, seed.stream));
        }
        match generator {
            Generator::Aes256 => Self::Aes256(aes::Aes256Enc::new((&*seed.key).into())),
            Generator::ChaCha20 => Self::ChaCha20,
            Generator::Shake256 => {
                let mut shake = Shake256::default();
                shake.update(&*seed.key);
                shake.update(&seed.stream.to_le_bytes());
                Self::Shake256(shake.finalize_xof())
            }
        }
    }

    /// The power of two that divides every length given to [`Self::generate`].
    #[inline]
    pub(super) fn granule(&self) -> usize {
        match self {
            Self::Cipher(kernel) => kernel.granule(),
            Self::Aes256(_) => 16,
            Self::ChaCha20 => 64,
            Self::Shake256(_) => 1,
        }
    }

    /// Writes the blocks from number `first` on, none of which may be past the last. SHAKE256
    /// carries on from where it stopped.
    #[inline]
    pub(super) fn generate(&mut self, seed: &Seed, first: u64, out: &mut [u8]) {
        let _dit = Dit::set();
        match self {
            Self::Cipher(kernel) => kernel.generate(first, out),
            Self::Aes256(cipher) => aes256(cipher, seed.stream, first, out),
            Self::ChaCha20 => chacha20(seed, first, out),
            Self::Shake256(reader) => shake256(reader, out),
        }
    }
}

#[inline(never)]
fn aes256(cipher: &aes::Aes256Enc, stream: u64, first: u64, out: &mut [u8]) {
    let mut counter = first;
    // Pieces that stay in the first-level cache between the two passes.
    for piece in out.chunks_mut(4096) {
        let (blocks, _) = aes::Block::slice_as_chunks_mut(piece);
        for block in blocks.iter_mut() {
            block[..8].copy_from_slice(&counter.to_le_bytes());
            block[8..].copy_from_slice(&stream.to_le_bytes());
            counter = counter.wrapping_add(1);
        }
        cipher.encrypt_blocks(blocks);
    }
}

#[inline(never)]
fn chacha20(seed: &Seed, first: u64, out: &mut [u8]) {
    let mut cipher =
        ChaCha20LegacyCore::new((&*seed.key).into(), &seed.stream.to_le_bytes().into());
    cipher.set_block_pos(first);
    cipher.write_keystream_blocks(Array::slice_as_chunks_mut(out).0);
}

#[inline(never)]
fn shake256(reader: &mut Shake256Reader, out: &mut [u8]) {
    reader.read(out);
}
