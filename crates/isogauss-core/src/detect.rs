//! The back ends that this processor has.

use crate::arch::Cpu;
use crate::backend::Backend;

impl Backend {
    /// The fastest back end of this processor.
    pub fn best() -> Self {
        Cpu::best().backend()
    }

    /// Whether this processor can run the back end.
    pub fn is_available(self) -> bool {
        Cpu::new(self).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::Backend;

    /// Without this, a loop over the available back ends could pass and never reach AVX-512.
    #[test]
    #[ignore = "needs AVX-512; `scripts/test avx512` runs it"]
    fn avx512_is_detected() {
        assert_eq!(Backend::best(), Backend::Avx512);
        assert!(Backend::Avx2.is_available());
    }

    #[test]
    fn backends_include_neon_on_64_bit_arm_alone() {
        let arm = cfg!(all(target_arch = "aarch64", target_endian = "little"));
        assert_eq!(Backend::best() == Backend::Neon, arm);
    }
}
