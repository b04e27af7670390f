//! What any per-call method proves, and the figures that follow for many draws.

use serde_json::Value;

use crate::exact::Real;

/// All that a method tells its certificate.
#[derive(Clone, Debug)]
pub struct Facts {
    /// How far its law is from the ideal one.
    pub bounds: Bounds,
    /// How far, relatively, the arguments can move a trial's chance of acceptance.
    pub leak: Real,
    /// The mean number of trials for a sample.
    pub trials: f64,
    /// The size of the tables.
    pub table_bytes: usize,
    /// The mean number of random bytes for a sample.
    pub random_bytes: f64,
    /// What an outside check needs to recompute the bounds.
    pub plan: Value,
}

/// Bounds that hold for every centre and width of a range. Q is the ideal law.
///
/// Outside an overflow, N draws have at most (1 + `drift`)^N times the chances that independent draws
/// from laws P would give them, even if each one's arguments depend on those before it.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// The statistical distance of P from Q.
    pub distance: Real,
    /// P ≤ (1 + this)·Q at every point.
    pub ratio: Real,
    /// Σ (P − Q)²/Q. If P ≥ (1 − δ)·Q but for a mass τ, and `ratio` ≤ δ ≤ 1, then δ² + 2τ serves.
    pub chi_square: Real,
    /// See above.
    pub drift: Real,
    /// N draws meet an overflow with a chance of at most N times this, however they are split among
    /// samplers.
    pub overflow: Real,
}

/// e^x − 1 for x ≥ 0. `None` if it is too great to say anything.
fn growth(x: Real) -> Option<Real> {
    match x.surely_at_most(&Real::pow2(-32)) {
        true => Some(&x + x.pow(2)),
        false => x
            .surely_at_most(&Real::pow2(32))
            .then(|| x.exp() - Real::from(1)),
    }
}

impl Bounds {
    /// The statistical distance of this many draws from ideal ones.
    ///
    /// Distances add up. But the logarithms of 1 + χ² add up too, and their sum bounds the
    /// Kullback-Leibler divergence, so Pinsker's inequality gives a bound that grows as a square root.
    pub fn distance_after(&self, draws: u128) -> Real {
        let draws = Real::from(draws);
        let in_squares = ((&self.chi_square * &draws) >> 1).sqrt();
        (&self.distance * &draws).min(&in_squares) + (&self.drift + &self.overflow) * draws
    }

    /// R − 1 for this many draws, outside an overflow, at an order a of 2 or more.
    pub fn renyi_excess(&self, order: u32, draws: u128) -> Option<Real> {
        let bend = growth(&self.ratio * Real::from(order - 2))? + Real::from(1);
        let one_draw =
            ((Real::from(order) * bend * &self.chi_square) >> 1) + (self.drift.clone() << 1);
        growth(one_draw * Real::from(draws))
    }
}
