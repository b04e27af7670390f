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

/// The base sampler that `method` gives.
pub fn of(method: Method) -> Result<Base> {
    match method {
        Method::Alias => Ok(alias()),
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

/// The default, which is built once in a process.
pub fn alias() -> Base {
    static TABLE: OnceBox<Base> = OnceBox::new();
    let build = || Box::new(Arc::new(alias_table()) as Base);
    TABLE.get_or_init(build).clone()
}

pub fn alias_table() -> AliasTable {
    AliasTable::new(&ideal(), Fold::Half, 128).expect("a table serves so narrow a law")
}
