//! The door through which work on doubles passes.

use isogauss_core::arch::floats::{in_force, with_defaults};

use crate::Error;

// The same targets lack core's `per_call`.
#[cfg(any(
    all(target_arch = "x86", not(target_feature = "sse2")),
    target_arch = "m68k"
))]
compile_error!(
    "isogauss needs strict binary64 arithmetic, and this target's doubles keep extra precision, \
     which gives wrong samples and signatures; on x86, build with SSE2, as i686 targets do"
);

/// Runs `work` in the default floating-point modes, whatever the host's are.
///
/// # Errors
///
/// If `work` fails, or the host has changed the modes on a processor where we cannot set them.
#[inline(always)]
pub fn strictly<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    with_defaults(
        #[inline(always)]
        || match in_force() {
            true => work(),
            false => Err(Error::unsupported(
                "doubles must round to nearest and keep subnormals; \
                 restore the default floating-point environment for this call",
            )),
        },
    )
}
