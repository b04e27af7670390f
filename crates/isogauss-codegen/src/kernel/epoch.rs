//! The pool that `alias-2` and `spline` share.

use isogauss::internal::Tier;
use isogauss_core::alias::{BATCH, ROW};
use isogauss_core::epoch::{PATIENCE, STAGES, Schedule, Stage, WINDOW};
use serde_json::{Value, json};

use crate::listing::{Listing, Tour};

/// The sizes of what a method reads and keeps, in bytes.
pub(super) struct Sizes {
    pub entry: usize,
    pub group: usize,
    pub batch: usize,
}

/// The listing of a method with these `fields`. Its `edges` are groups of the first stage.
pub(super) fn listing(
    (template, mut fields): (&'static str, Value),
    schedule: &Schedule,
    coarse: &Tier,
    sizes: Sizes,
    edges: Vec<u8>,
) -> Listing {
    let round = schedule.rows * ROW;
    let tour = Tour {
        batches: schedule.batches,
        batch_bytes: sizes.batch,
        escape: coarse.columns as u8 - 1,
        depth: coarse.depth(),
        gap: round / (WINDOW + 1),
    };
    let stage = |(first, Stage { entries, groups })| json!({"first": first, "entries": entries, "groups": groups});
    fields["epoch"] = json!({
        "batches": schedule.batches,
        "stages": STAGES.into_iter().zip(schedule.stages).map(stage).collect::<Value>(),
        "round": round,
        "capacity": schedule.capacity(),
        "patience": PATIENCE,
        "entry_bytes": sizes.entry,
        "group_bytes": sizes.group,
        "batch_bytes": sizes.batch,
        "escape_gap": tour.gap,
    });
    let buffers = vec![
        ("random", 8, sizes.batch),
        ("pool", 8, sizes.entry * schedule.capacity()),
        ("places", 8, ROW),
        ("wanted", 8, ROW),
        ("window", 8, ROW),
        ("used", 8, 1),
    ];
    Listing {
        template,
        batch: BATCH,
        buffers,
        fields,
        edges,
        densities: &[],
        tour: Some(tour),
    }
}
