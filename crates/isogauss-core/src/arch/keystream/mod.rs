//! Bulk kernels of the two counter-mode generators.
//!
//! An architecture supplies `aes256` and `chacha20`, each listing its kernels for a [`Cpu`],
//! fastest first. Where a list is empty the keystream uses RustCrypto's code.

// Nothing builds a kernel on an architecture that has none.
#![cfg_attr(
    not(all(target_arch = "x86_64", target_feature = "sse2")),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod aes_neon;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod aes_x86;
mod chacha;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod chacha_neon;
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "simd128", target_feature = "simd128")
))]
mod chacha_wasm;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod chacha_x86;
mod routine;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
use {aes_neon::routines as aes256, chacha_neon::routines as chacha20};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use {aes_x86::routines as aes256, chacha_x86::routines as chacha20};
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "simd128", target_feature = "simd128")
))]
use {chacha_wasm::routines as chacha20, none as aes256};
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon"),
    all(
        target_arch = "wasm32",
        any(feature = "simd128", target_feature = "simd128")
    )
)))]
use {none as aes256, none as chacha20};

pub(crate) use self::routine::Routine;
use self::routine::{Schedule, TERMS};
use super::Cpu;
use crate::Generator;

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
fn none(_: Cpu) -> [Option<Routine>; 0] {
    []
}

impl Routine {
    /// The kernels of `generator` that `cpu`'s back end may use, fastest first.
    pub(crate) fn all(generator: Generator, cpu: Cpu) -> impl Iterator<Item = Self> {
        let aes = (generator == Generator::Aes256).then(|| aes256(cpu));
        let chacha = (generator == Generator::ChaCha20).then(|| chacha20(cpu));
        let (aes, chacha) = (aes.into_iter().flatten(), chacha.into_iter().flatten());
        aes.chain(chacha).flatten()
    }
}

/// A kernel with its key.
#[derive(Clone)]
pub(crate) struct Cipher {
    schedule: Schedule,
    routine: Routine,
}

impl Cipher {
    #[inline(always)] // Each call that returns a cipher by value copies 4 KB.
    pub(crate) fn new(routine: Routine, key: &[u8; 32], stream: u64) -> Self {
        let mut schedule = Schedule {
            low_byte_terms: [0; TERMS],
            rows: [[0; 16]; 15],
            stream,
        };
        schedule.rows.as_flattened_mut()[..32].copy_from_slice(key);
        // SAFETY: a `Routine` proves the features of its functions.
        unsafe { (routine.expand)(&mut schedule) };
        Self { schedule, routine }
    }

    /// The power of two that must divide every length given to [`Self::generate`].
    #[inline]
    pub(crate) fn granule(&self) -> usize {
        self.routine.granule
    }

    /// Writes the blocks from number `first` on.
    #[inline]
    pub(crate) fn generate(&self, first: u64, out: &mut [u8]) {
        debug_assert!(out.len().is_multiple_of(self.granule()));
        // SAFETY: a `Routine` proves the features of its functions.
        unsafe { (self.routine.generate)(&self.schedule, first, out) }
    }
}
