//! The names of the back ends.

use core::fmt;

/// A family of instructions that the kernels can run on. Every back end gives the same output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Plain integer code, for any processor.
    Portable,
    /// x86-64 with AVX2, BMI2 and AES-NI. The keystream uses VAES too where it is present.
    Avx2,
    /// x86-64 with AVX-512 (F, BW, DQ, VL, VBMI, VBMI2) and VAES: Ice Lake, Zen 4 and later.
    Avx512,
    /// 64-bit Arm with NEON. The keystream uses the AES instructions too where they are present.
    Neon,
    /// x86-64 with SSSE3, for processors without AVX2. The keystream uses AES-NI too where it is
    /// present.
    Ssse3,
    /// WebAssembly's SIMD, in a build with the Cargo feature or the target feature `simd128`.
    Simd128,
}

impl Backend {
    /// Every back end, whether or not this processor has it.
    pub const ALL: &[Self] = &[
        Self::Portable,
        Self::Ssse3,
        Self::Avx2,
        Self::Avx512,
        Self::Neon,
        Self::Simd128,
    ];

    /// The name that the command line uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Ssse3 => "ssse3",
            Self::Simd128 => "simd128",
        }
    }

    /// The back end with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|b| b.name() == name)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
