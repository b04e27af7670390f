//! The lowest layer, and the only one with `unsafe`: CPU detection, barriers and intrinsics.
//!
//! A token such as [`Portable`] proves that the processor has a set of features, and offers that
//! set's operations through [`Simd`]. A kernel is written once, as a [`Task`], and [`Cpu::run`]
//! compiles it for each token.

#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
pub mod barrier;
pub mod bytes;
pub mod dit;
pub mod floats;
pub(crate) mod keystream;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
pub(crate) mod rows;
mod simd;
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "simd128", target_feature = "simd128")
))]
mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod ssse3;
#[cfg(test)]
mod tests;

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub use neon::Neon;
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "simd128", target_feature = "simd128")
))]
pub use simd128::Simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use {avx2::Avx2, avx512::Avx512, ssse3::Ssse3};
pub use {portable::Portable, simd::Simd, simd::Task};

use crate::Backend;

/// Defines [`Cpu`] from the vector back ends. Each has a token and a [`Backend`] of one name.
macro_rules! backends {
    ($(#[$target:meta] $name:ident,)*) => {
        /// A back end that this processor is known to have.
        #[derive(Clone, Copy, Debug)]
        pub enum Cpu {
            /// See [`Backend::Portable`].
            Portable,
            $(#[doc = concat!("See [`Backend::", stringify!($name), "`].")] #[$target] $name($name),)*
        }

        impl Cpu {
            /// The proof for `backend`, if this processor has it.
            pub fn new(backend: Backend) -> Option<Self> {
                match backend {
                    Backend::Portable => Some(Self::Portable),
                    $(#[$target] Backend::$name => $name::detect().map(Self::$name),)*
                    _ => None,
                }
            }

            /// The back end that this proves.
            pub fn backend(self) -> Backend {
                match self {
                    Self::Portable => Backend::Portable,
                    $(#[$target] Self::$name(_) => Backend::$name,)*
                }
            }

            /// Runs `task` with this back end's token and features.
            #[inline(always)]
            pub fn run<T: Task>(self, task: T) -> T::Output {
                match self {
                    Self::Portable => Portable.run(task),
                    $(#[$target] Self::$name(token) => token.run(task),)*
                }
            }
        }
    };
}

backends! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Ssse3,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx512,
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", any(feature = "simd128", target_feature = "simd128")))]
    Simd128,
}

impl Cpu {
    /// Every back end of this processor, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Backend::ALL.iter().copied().filter_map(Self::new)
    }

    /// The fastest back end of this processor.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// Lets the compiler vectorise plain loops with this back end's features. Mark the closure
    /// `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> Task for Plain<F> {
            type Output = R;
            const PLAIN: bool = true;
            #[inline(always)]
            fn run<S: Simd>(self, _: S) -> R {
                (self.0)()
            }
        }
        self.run(Plain(work))
    }
}
