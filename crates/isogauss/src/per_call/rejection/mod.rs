//! The per-call method `rejection`: its table, and the precisions that it serves.

mod proof;
mod rounding;

use std::sync::Arc;

use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::fold::Fold;
use isogauss_core::per_call::{BLOCK, Range};
use serde_json::json;

pub use self::proof::RejectionProof;
use self::rounding::Rounding;
use super::bounds::Facts;
use super::engine::Engine;
use crate::Error;
use crate::exact::{Bell, Domain, Real};
use crate::method::alias::AliasTable;

/// The base table's precision. Fewer bits would be no faster.
const BASE_BITS: u32 = 128;
/// The widest base draw. Two coarse bytes and 32 columns serve it.
const BASE_WIDTH: f64 = 7.5;

/// The probabilities of 0, 1, … under the half-Gaussian of width `sigma`, in which zero has its
/// full weight. There are at most `limit`, and any left out for another reason are below 2^−140.
pub fn half_gaussian(sigma: &Real, limit: usize) -> Vec<Real> {
    let bell = Bell::centered(sigma.pow(2)).on(Domain::NON_NEGATIVE);
    let bell = bell.expect("the law is narrow");
    let count = (14.0 * bell.sigma()) as usize + 2;
    bell.ascending(0).take(count.min(limit)).collect()
}

/// The sampler for a range of widths, its base table, and what is proved about them.
pub fn build(
    cpu: Cpu,
    [least, most]: [f64; 2],
    precision: u32,
) -> Result<(Engine, Arc<AliasTable>, Facts), Error> {
    let refuse = |why| {
        Err(Error::invalid(format!(
            "the range of widths {least} to {most} {why}"
        )))
    };
    if !(1.2 <= least && least <= most && most <= f64::from(1 << 30)) {
        return refuse("is not valid; give 1.2 <= sigma_min <= sigma_max <= 2^30");
    }
    if most > 16.0 * least {
        return refuse("spans more than a factor of 16; split it, or narrow it");
    }
    let low_bits = (0..30)
        .take_while(|bits| most / f64::from(1i32 << bits) > BASE_WIDTH)
        .count() as u32;
    let ideal = half_gaussian(&(Real::from_f64(most) >> low_bits.into()), 128);
    let base = AliasTable::new(&ideal, Fold::Half, BASE_BITS)
        .ok_or_else(|| Error::unsupported("no base table serves this range of widths"))?;
    let range = Range::new(least, most, low_bits);
    let facts = facts([least, most], precision, &range, low_bits, &ideal, &base)?;
    let base = Arc::new(base);
    Ok((Engine::new(cpu, range, base.clone()), base, facts))
}

fn facts(
    sigmas: [f64; 2],
    asked: u32,
    range: &Range,
    low_bits: u32,
    ideal: &[Real],
    base: &AliasTable,
) -> Result<Facts, Error> {
    let proof = RejectionProof::new(sigmas, low_bits, ideal, &base.weights, &base.overflow);
    let worst = proof.bounds.distance_after(1).max(&proof.ripple);
    let allowed = |bits: &u32| worst.surely_at_most(&Real::pow2(-i64::from(*bits)));
    // A request that names no method gets this one if it serves, so these limits never change.
    let limit = if sigmas[0] == sigmas[1] { 48 } else { 47 };
    let reached = (8..=limit).take_while(allowed).last().unwrap_or(8);
    if !(8..=reached).contains(&asked) {
        let message = format!(
            "precision {asked} is out of reach for centres given per call; \
                 give 8 to {reached} bits for this range of widths"
        );
        return Err(if asked < 8 {
            Error::invalid(message)
        } else {
            Error::unsupported(message)
        });
    }
    let per_trial = |bytes: usize, trials: usize| bytes as f64 / trials as f64;
    let trials = proof.rate.recip().to_f64();
    let (rounding, coarse) = (Rounding::get(), base.coarse.hexadecimal());
    Ok(Facts {
        leak: proof.leak,
        trials,
        table_bytes: base.bytes(),
        random_bytes: trials
            * (per_trial(base.table().batch_bytes(), BATCH)
                + per_trial(range.block_bytes(), BLOCK)),
        plan: json!({
            "low_bits": low_bits,
            "coarse_columns": coarse[0].len() / 2,
            "coarse_bytes": coarse.len() - 1,
            "weight_bits": base.weights.total().bits() - 1,
            "log2_rounding": rounding.constant.log2_ceil(),
            "log2_rounding_per_l": rounding.per_l.log2_ceil(),
            "log2_rounding_per_t": rounding.per_t.log2_ceil(),
        }),
        bounds: proof.bounds,
    })
}
