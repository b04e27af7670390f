//! The base samplers, which draw from the half-Gaussian of the greatest width.

use std::sync::Arc;

use isogauss::internal::{AliasTable, CdtTable, KnuthYaoTable, Real, Weights, half_gaussian};
use isogauss_core::fold::Fold;
use once_cell::race::OnceBox;

use crate::options::Base;
use crate::{Error, Method, Result};

/// The ideal probabilities of 0, 1, …, as far as any table reaches. Falcon's table takes
/// [`SIGMA_MAX`](super::set::SIGMA_MAX) as an exact decimal.
pub fn ideal() -> Vec<Real> {
    half_gaussian(&Real::ratio(18_205, 10_000), 32)
}

/// The law of Falcon's own table: each probability rounded down to 72 bits.
pub fn weights() -> Weights {
    Weights::round(ideal().into_iter(), 72, Fold::Half)
}

/// The base sampler that `method` gives, for a degree of 2^`logn`.
pub fn of(method: Method, logn: u8) -> Result<Base> {
    match method {
        Method::Alias => Ok(alias(logn)),
        Method::KnuthYao => {
            let table = KnuthYaoTable::new(weights()).map_err(Error::unsupported)?;
            Ok(Arc::new(table))
        }
        Method::Cdt => Ok(Arc::new(CdtTable::new(weights()))),
        _ => Err(Error::unsupported(format!(
            "{method} is not a base sampler of Falcon; use alias, knuth-yao or cdt"
        ))),
    }
}

/// The default for a degree of 2^`logn`, which is built once in a process.
pub fn alias(logn: u8) -> Base {
    static TABLES: [OnceBox<Base>; 2] = [OnceBox::new(), OnceBox::new()];
    let build = || Box::new(Arc::new(alias_table(logn)) as Base);
    TABLES[usize::from(logn > 9)].get_or_init(build).clone()
}

/// An overflow adds to a forger's chance. 2^64 signatures meet fewer than 2^81 batches, so this keeps
/// that term far below 2^−128 for Falcon-512, and below 2^−256 with a third coarse byte for Falcon-1024.
pub fn alias_table(logn: u8) -> AliasTable {
    let overflow_bits = if logn > 9 { 256 } else { 128 } + 88;
    AliasTable::with_overflow(&ideal(), Fold::Half, 128, overflow_bits)
        .expect("a table serves so narrow a law")
}
