//! `alias` and `convolution`.

use isogauss::internal::{AliasChain, AliasTable, Tier};
use isogauss_core::alias::{BATCH, POOL, ROW};
use serde_json::{Value, json};

use super::chain;
use crate::listing::{DRAW_NAMES, Listing};
use crate::render::array;

pub(super) fn listing(plan: &AliasChain, bits: u32) -> Listing {
    let tables = || plan.draws.iter().map(|draw| &draw.table);
    let (mut fields, mut buffers) =
        chain::describe(&plan.multipliers, plan.draws.len(), plan.reach.into(), bits);
    fields["draws"] = tables().zip(DRAW_NAMES).map(describe).collect();
    let random = tables().map(|table| table.table().batch_bytes()).max();
    buffers.extend([
        ("random", 8, random.unwrap_or_default()),
        ("pool", 8, ROW),
        ("places", 8, ROW),
    ]);
    Listing {
        template: "alias",
        batch: BATCH,
        buffers,
        fields,
        edges: edges(&plan.draws[0].table),
        densities: &[],
        tour: None,
    }
}

/// The fields of one tier.
pub(super) fn tier(name: &str, tier: &Tier) -> Value {
    json!({
        "name": name,
        "columns": tier.columns,
        "depth": tier.depth(),
        "short": tier.short,
        "length": tier.bytes.len(),
        "bytes": array(&tier.bytes, 16),
    })
}

/// The fields of both tiers, and their fold.
pub(super) fn describe((table, name): (&AliasTable, &str)) -> Value {
    json!({
        "name": name,
        "fold": format!("{:?}", table.weights.fold()),
        "coarse": tier("coarse", &table.coarse),
        "fine": tier("fine", &table.fine),
    })
}

/// One draw's batch. Draws equal their column's threshold, or fall short of it in one byte, and so
/// many escape that the pool wraps round.
pub(super) fn edges(table: &AliasTable) -> Vec<u8> {
    let near = |planes: &[Vec<u8>], column: usize, i: usize, plane: usize| {
        let (byte, last) = (planes[plane][column], planes.len() - 2);
        // The first byte names the column, so it stays.
        let short = plane > 0 && i % 2 == 1 && plane == last - i / 2 % last;
        byte.wrapping_sub(short.into())
    };
    let (fine, coarse) = (&table.fine, &table.coarse);
    let (fine_planes, coarse_planes) = (fine.whole_planes(), coarse.whole_planes());
    let mut bytes = Vec::new();
    for plane in 0..fine.depth() {
        bytes.extend((0..POOL).map(|i| near(&fine_planes, i * 11 % fine.columns, i, plane)));
    }
    for plane in 0..coarse.depth() {
        bytes.extend((0..BATCH).map(|i| {
            let sign = if plane == 0 && i % 3 == 0 { 0x80 } else { 0 };
            sign | match (i % 13, plane) {
                (0, 0) => coarse.columns as u8 - 1,
                (0, _) => 0,
                _ => near(&coarse_planes, i / 4 % coarse.columns, i, plane),
            }
        }));
    }
    bytes
}
