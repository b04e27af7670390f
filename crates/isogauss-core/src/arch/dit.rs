//! Arm's mode of data-independent timing (DIT).

use core::marker::PhantomData;

/// Keeps DIT set on this thread until it is dropped, if the processor has it.
///
/// Setting and clearing it count as accesses to memory, so work that loads its secrets and stores
/// its results stays between the two.
#[derive(Debug)]
#[must_use]
pub struct Dit {
    was_clear: bool,
    thread: PhantomData<*const ()>,
}

impl Dit {
    /// Sets the mode. On other architectures this is nothing.
    #[inline(always)]
    pub fn set() -> Self {
        let was_clear = state() == Some(false);
        if was_clear {
            write(true);
        }
        Self {
            was_clear,
            thread: PhantomData,
        }
    }
}

impl Drop for Dit {
    #[inline(always)]
    fn drop(&mut self) {
        if self.was_clear {
            write(false);
        }
    }
}

#[cfg(target_arch = "aarch64")]
cpufeatures::new!(feature, "dit");

/// Whether the mode is set, if the processor has it.
#[inline(always)]
pub fn state() -> Option<bool> {
    #[cfg(target_arch = "aarch64")]
    if feature::get() {
        let word: u64;
        // SAFETY: the processor has DIT. Its number serves assemblers that lack its name.
        unsafe {
            core::arch::asm!("mrs {}, s3_3_c4_c2_5", out(reg) word, options(nostack, preserves_flags));
        }
        return Some(word != 0);
    }
    None
}

#[inline(always)]
#[allow(unused_variables)] // Only Arm has the mode.
fn write(set: bool) {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: each caller has had a state from `state`, so the processor has DIT.
    unsafe {
        let word = u64::from(set) << 24;
        core::arch::asm!("msr s3_3_c4_c2_5, {}", in(reg) word, options(nostack, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use super::{Dit, state};

    #[test]
    #[ignore = "needs DIT; `scripts/test aarch64` runs it"]
    fn dit_lasts_as_long_as_the_outermost_guard() {
        assert_eq!(state(), Some(false));
        let outer = Dit::set();
        drop(Dit::set());
        assert_eq!(state(), Some(true));
        drop(outer);
        assert_eq!(state(), Some(false));
    }
}
