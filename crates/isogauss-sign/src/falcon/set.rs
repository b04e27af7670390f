//! The two parameter sets, each with both forms of signature.

pub use crate::residues::Q;

pub const MAX_DEGREE: usize = 1024;
/// The width of the base sampler, which no leaf's exceeds.
pub const SIGMA_MAX: f64 = 1.8205;
/// An attempt fails less than once in 100, so uniform bytes never use these up.
pub const ATTEMPTS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Compressed,
    Padded,
}

/// A parameter set, with a form of signature.
#[derive(Clone, Copy)]
pub struct Falcon {
    pub(super) name: &'static str,
    pub(super) form: Form,
    pub(super) max_signature_bytes: usize,
    pub(super) logn: u8,
    /// Bits for each coefficient of f and g.
    pub(super) short_bits: u32,
    /// The width of a signature's coefficients.
    pub(super) sigma: f64,
    /// The least width of a leaf.
    pub(super) sigma_min: f64,
    /// The greatest squared norm of a signature.
    pub(super) bound: u32,
}

pub const COMPRESSED_512: Falcon = Falcon {
    name: "falcon-512",
    form: Form::Compressed,
    max_signature_bytes: 752,
    logn: 9,
    short_bits: 6,
    sigma: 165.736_617_182_977_6,
    sigma_min: 1.277_833_696_912_833_7,
    bound: 34_034_726,
};

pub const COMPRESSED_1024: Falcon = Falcon {
    name: "falcon-1024",
    form: Form::Compressed,
    max_signature_bytes: 1462,
    logn: 10,
    short_bits: 5,
    sigma: 168.388_571_446_543_95,
    sigma_min: 1.298_280_334_344_292,
    bound: 70_265_242,
};

pub const PADDED_512: Falcon = Falcon {
    name: "falcon-padded-512",
    form: Form::Padded,
    max_signature_bytes: 666,
    ..COMPRESSED_512
};

pub const PADDED_1024: Falcon = Falcon {
    name: "falcon-padded-1024",
    form: Form::Padded,
    max_signature_bytes: 1280,
    ..COMPRESSED_1024
};

impl Falcon {
    pub(super) fn degree(&self) -> usize {
        1 << self.logn
    }
}
