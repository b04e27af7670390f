//! The base samplers, which draw from the half-Gaussian of the greatest width.

use std::sync::Arc;

use isogauss::internal::alias::AliasTable;
use isogauss::internal::cdt::CdtTable;
use isogauss::internal::convolution::NarrowTable;
use isogauss::internal::knuth_yao::KnuthYaoTable;
use isogauss::internal::{Real, Weights, half_gaussian};
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::cdt;
use isogauss_core::convolution::Narrow;
use isogauss_core::fold::Fold;
use isogauss_core::lane::Secret;
use once_cell::race::OnceBox;

use crate::options::Base;
use crate::{Error, Method, Result};

/// The ideal probabilities of 0, 1, …, as far as any table reaches. Falcon's table takes
/// [`SIGMA_MAX`](super::SIGMA_MAX) as an exact decimal.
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
            Ok(Arc::new(Bitsliced(table)))
        }
        Method::Cdt => Ok(Arc::new(FullScan(CdtTable::new(weights())))),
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

/// A Knuth-Yao circuit.
struct Bitsliced(KnuthYaoTable);

impl Narrow for Bitsliced {
    fn batch_bytes(&self) -> usize {
        self.0.view().batch_bytes()
    }

    fn scratch_bytes(&self) -> usize {
        self.0.view().scratch_bytes()
    }

    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        self.0.view().scale_add(cpu, random, k, sums);
    }
}

/// A cumulative table, of which each draw reads every entry.
struct FullScan(CdtTable);

impl Narrow for FullScan {
    fn batch_bytes(&self) -> usize {
        self.0.table().sample_bytes() * BATCH
    }

    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        let table = self.0.table();
        let mut offsets = Secret::default();
        let draws = random.chunks_exact(cdt::BATCH * table.sample_bytes());
        for (sums, draws) in sums.chunks_exact_mut(cdt::BATCH).zip(draws) {
            table.scan(cpu, draws, &mut offsets.0);
            for (sum, &offset) in sums.iter_mut().zip(&offsets.0) {
                *sum = sum.wrapping_mul(k).wrapping_add(offset as i16);
            }
        }
    }
}
