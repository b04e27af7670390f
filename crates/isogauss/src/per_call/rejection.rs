//! The tables of the per-call method `rejection`, and its error analysis.
//!
//! Write u = 2^−53, t = (z − r)²/2σ², l = ln(σ/σmin), y = z0²/2σmax² ≤ t and e = −ln U. A trial is
//! accepted if t + l < e + y, so at the threshold e ≤ t + l. In units of u, rounding moves that
//! threshold by at most:
//!
//! | Step | Error |
//! |---|---|
//! | e: rounding U, and the logarithm | 8 + 3e |
//! | y: the rate's two roundings, the product, and its share of a sum | 4y |
//! | l: the ratio's two roundings, and the logarithm | 9 + 3l |
//! | the budget's sum, and the subtraction of l | 2(t + l) |
//! | 2σ², and the product with it | 2t |
//! | r, which is off by at most 3u; its effect is \|z − r\|/σ² ≤ ½ + t times that | 2 + 3t |
//! | z − r, and its square | 3t |
//!
//! That is at most 19 + 8l + 17t, and it bounds the relative error of z's weight. The mean of t is
//! within 10^−9 of ½. The 64 bits of U, and the base table, add absolute errors to each trial.

use std::sync::Arc;

use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::fold::Fold;
use isogauss_core::per_call::{BLOCK, Range};
use serde_json::Value;

use super::bounds::{Bounds, Facts};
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
    let least = Real::from_f64(sigmas[0]);
    // A trial gives z with probability P(0)/2k · (σmin/σ) · exp(−t), where P is the base's law.
    // The last factor sums to σ√(2π), within the ripple.
    let rate = (&least * (Real::pi().clone() << 1).sqrt() * &ideal[0]) >> i64::from(low_bits + 1);
    let ripple = Bell::ripple(&least.pow(2));

    let unit = Real::from(base.weights.total().clone()).recip();
    let excess = |(weight, ideal): (&num_bigint::BigUint, &Real)| {
        (Real::from(weight.clone()) * &unit - ideal).max(&Real::from(0))
    };
    let base_distance: Real = base.weights.ranks().iter().zip(ideal).map(excess).sum();
    let absolute = Real::pow2(-64) + ((base_distance + &base.overflow) << 1);
    // l is below ln 2 for each doubling that the range starts.
    let octaves = (0..4).take_while(|&i| sigmas[1] > sigmas[0] * f64::from(1 << i));
    let relative = (Real::from(28) + Real::from(8 * octaves.count()) * Real::ln2()) >> 53;
    // The hundredth covers every second-order term.
    let distance = (relative + absolute / &rate) * Real::ratio(101, 100);

    let allowed = |bits: &u32| {
        distance
            .max(&ripple)
            .surely_at_most(&Real::pow2(-i64::from(*bits)))
    };
    let reached = (8..).take_while(allowed).last().unwrap_or(8);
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
    let trials = rate.recip().to_f64();
    Ok(Facts {
        leak: ripple + &distance,
        trials,
        table_bytes: base.bytes(),
        random_bytes: trials
            * (per_trial(base.table().batch_bytes(), BATCH)
                + per_trial(range.block_bytes(), BLOCK)),
        plan: Value::Null,
        // Rounding U to nearest at most doubles a chance.
        bounds: Bounds {
            ratio: Real::from(2),
            chi_square: distance.clone() << 2,
            distance,
            drift: Real::from(0),
            overflow: Real::from(0),
        },
    })
}
