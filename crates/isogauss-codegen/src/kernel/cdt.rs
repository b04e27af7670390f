//! `cdt`.

use isogauss::internal::{Cdt, CdtTable};
use isogauss_core::cdt::{BATCH, LIMB_BITS};
use serde_json::json;

use crate::listing::Listing;
use crate::render::array;

pub(super) fn listing(plan: &Cdt) -> Listing {
    let CdtTable { entries, limbs, .. } = &plan.table;
    let draw = json!({
        "limbs": limbs,
        "count": entries.len() / limbs,
        "entries": array(entries, *limbs),
        "fold": format!("{:?}", plan.table.weights.fold()),
    });
    Listing {
        template: "cdt",
        batch: BATCH,
        buffers: vec![
            ("limbs", 32, BATCH * limbs),
            ("ranks", 32, BATCH),
            ("random", 8, 4 * BATCH * limbs),
        ],
        fields: json!({"draws": [draw]}),
        edges: edges(&plan.table, 3 * BATCH).concat(),
        densities: &[0, 5],
        tour: None,
    }
}

/// `count` draws, in pairs: one equal to an entry, and one that is less by 1. They span the table.
pub(crate) fn edges(table: &CdtTable, count: usize) -> Vec<Vec<u8>> {
    let entries: Vec<_> = table.entries.chunks(table.limbs).collect();
    let draw = |i: usize| {
        let row = i / 2 * entries.len().saturating_sub(1) / (count / 2 - 1);
        let mut words = entries
            .get(row)
            .map_or(vec![0; table.limbs], |e| e.to_vec());
        let mut borrow = i as u32 % 2;
        for word in &mut words {
            let less = word.wrapping_sub(borrow);
            (*word, borrow) = (less & u32::MAX >> 1, less >> LIMB_BITS);
        }
        words[0] |= u32::from(i.is_multiple_of(3)) << LIMB_BITS;
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    };
    (0..count).map(draw).collect()
}
