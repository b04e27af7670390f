//! The schedule of a chain z ← k·z + x.

use isogauss_core::alias::BATCH;
use serde_json::{Value, json};

use crate::listing::{Buffer, DRAW_NAMES};

/// The fields and the buffers of a chain with `kinds` kinds of draw, none beyond `reach`.
///
/// It is cut into runs whose sums fit in 16 bits. After each, z ← scale·z + sum.
pub(super) fn describe(
    multipliers: &[u8],
    kinds: usize,
    reach: u32,
    bits: u32,
) -> (Value, Vec<Buffer>) {
    let mut runs = vec![(0, Vec::new())];
    let mut bound = 0;
    for (i, &k) in [&0].into_iter().chain(multipliers).enumerate() {
        let (k, mut short_k) = (u32::from(k), k);
        if bits > 16 && bound * k + reach > i16::MAX as u32 {
            runs.push((1, Vec::new()));
            (bound, short_k) = (0, 0);
        }
        bound = bound * k + reach;
        let kind = if i == multipliers.len() { kinds - 1 } else { 0 };
        let last = runs.len() - 1;
        let (scale, steps) = &mut runs[last];
        *scale *= k;
        steps.push(json!({"draw": DRAW_NAMES[kind], "k": short_k}));
    }
    let run = |(scale, steps)| json!({"scale": scale, "steps": steps});
    // Samples of 16 bits need no carries, so their sums are the batch itself.
    let buffers = Vec::from_iter((bits > 16).then_some(("sums", 16, BATCH)));
    let fields = json!({
        "runs": runs.into_iter().map(run).collect::<Value>(),
        "sums": if bits > 16 { "sums" } else { "batch" },
    });
    (fields, buffers)
}
