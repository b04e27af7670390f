//! The four parameter sets.

use isogauss_core::lane::Secret;

pub use crate::residues::Q;

/// Polynomials are taken modulo x^N + 1.
pub const N: usize = 512;
/// The most shuffled draws in a mask.
pub const MAX_ROUNDS: u32 = 16;

pub type Poly = [i16; N];
pub type SecretPoly = Secret<i16, N>;

/// One parameter set.
#[derive(Clone, Copy, Debug)]
pub struct Set {
    /// Its place in [`SETS`].
    pub(super) index: usize,
    /// The scheme's name.
    pub name: &'static str,
    /// How many coefficients of f, and of h, are ±1 and ±2.
    pub(super) weights: [usize; 2],
    /// The width of the masks.
    pub sigma: u32,
    /// The ones in a challenge.
    pub kappa: usize,
    /// The length of the intermediate hash.
    pub hash_bytes: usize,
    /// The low bits that rounding drops, d.
    pub(super) dropped: u32,
    /// The bound on a signature's Euclidean norm.
    pub(super) norm_bound: u64,
    /// The bound on each of its coefficients.
    pub(super) coefficient_bound: i16,
    /// The coder's frequencies for |z| = 0, 1, …. All others are 1.
    pub(super) z_frequencies: &'static [u64],
    /// What the norm bound allows the encoding.
    pub(super) max_signature_bytes: usize,
}

/// Sets I to IV.
pub const SETS: [Set; 4] = [
    Set {
        index: 0,
        name: "blzzrd-1",
        weights: [154, 0],
        sigma: 215,
        kappa: 58,
        hash_bytes: 32,
        dropped: 10,
        norm_bound: 12878,
        coefficient_bound: 2100,
        z_frequencies: &[54557, 5489],
        max_signature_bytes: 954,
    },
    Set {
        index: 1,
        name: "blzzrd-2",
        weights: [154, 0],
        sigma: 107,
        kappa: 58,
        hash_bytes: 32,
        dropped: 10,
        norm_bound: 11074,
        coefficient_bound: 1563,
        z_frequencies: &[60072, 2732],
        max_signature_bytes: 1523,
    },
    Set {
        index: 2,
        name: "blzzrd-3",
        weights: [216, 16],
        sigma: 250,
        kappa: 82,
        hash_bytes: 48,
        dropped: 9,
        norm_bound: 10206,
        coefficient_bound: 1760,
        z_frequencies: &[40481, 12289, 238],
        max_signature_bytes: 838,
    },
    Set {
        index: 3,
        name: "blzzrd-4",
        weights: [231, 31],
        sigma: 271,
        kappa: 113,
        hash_bytes: 48,
        dropped: 8,
        norm_bound: 9901,
        coefficient_bound: 1613,
        z_frequencies: &[23013, 15634, 4886, 696, 45],
        max_signature_bytes: 868,
    },
];

impl Set {
    /// The modulus of rounded values, p = ⌊2q/2^d⌋.
    pub(super) fn rounded_modulus(&self) -> i16 {
        (2 * Q) >> self.dropped
    }

    /// The bound on the shift's squared norm: κ times the most that ‖f‖² + ‖2h + 1‖² can be.
    pub fn max_shift_norm(&self) -> u32 {
        let [ones, twos] = self.weights;
        let largest = if twos == 0 { 1 } else { 2 };
        (self.kappa * (5 * (ones + 4 * twos) + 4 * largest + 1)) as u32
    }
}
