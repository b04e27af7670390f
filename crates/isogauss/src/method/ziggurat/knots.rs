//! The knots of More and Katti's squeeze. They change the time that a sample takes, never its value.

use isogauss_core::ziggurat::{Knot, MAY_RISE, MAY_SAG};

use super::partition::{Partition, with_limbs};
use crate::method::plan::Refusal;

/// Cuts the curve into `factor` + 1 chords within each rectangle, or into single columns. If that
/// would pass the budget, it refuses before it computes any.
pub fn knots(
    partition: &Partition,
    sigma: f64,
    factor: u32,
    budget: usize,
) -> Result<Vec<Knot>, Refusal> {
    let parts = u64::from(factor) + 1;
    let cuts = partition.rectangles().flat_map(|row| {
        let span = u64::from(row.width - row.inner);
        (0..parts).map(move |part| row.inner + (part * span / parts) as u32)
    });
    let mut columns: Vec<_> = cuts.chain([partition.last() + 1]).collect();
    columns.dedup();
    let rows = Partition::bytes(partition.rectangles().len() as u32, partition.curve.bits);
    let bytes = rows + columns.len() * size_of::<Knot>();
    if bytes > budget {
        return Err(format!(
            "needs {bytes} table bytes at factor {factor}, over the budget of {budget}; \
             give a smaller factor"
        ));
    }

    let top = partition.levels().unpack(partition.packed[0]).1;
    // These factors outweigh the rounding of every double below.
    let (more, less) = (1.0 + 1e-12, 1.0 - 1e-12);
    let variance = sigma * sigma;
    let knot = |(i, &a): (usize, &u32)| {
        let height = with_limbs!(N = partition.curve.limbs(), {
            partition.table::<N>().curve(a).1
        });
        let b = columns.get(i + 1).copied().unwrap_or(a);
        // A function strays from its chord by at most (x − a)(b − x)/2 times its second
        // derivative, and ρ″ = ρ·(x² − σ²)/σ⁴. The curve is concave up to σ and convex after.
        let spread = (u64::from(b - a).pow(2) / 4) as f64;
        let (left, right) = (f64::from(a) * less, f64::from(b) * more);
        let bend = (variance - left * left).max(right * right - variance) / (variance * variance);
        let slack = ((height + 2) as f64 * spread * bend * more / 2.0).ceil() as u64;
        let sides = u64::from(right > sigma) * MAY_SAG + u64::from(left < sigma) * MAY_RISE;
        [
            height << partition.width_bits | u64::from(a),
            slack.min(top) << 2 | sides,
        ]
    };
    Ok(columns.iter().enumerate().map(knot).collect())
}
