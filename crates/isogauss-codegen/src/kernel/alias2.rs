//! `alias-2`.

use isogauss::internal::Alias2;

use super::alias;
use super::epoch::{self, Sizes};
use crate::listing::{DRAW_NAMES, Listing};

pub(super) fn listing(plan: &Alias2) -> Listing {
    let (table, schedule) = (plan.table(), &plan.epochs.schedule);
    let sizes = Sizes {
        entry: 1,
        group: table.table().group_bytes(),
        batch: table.table().coarse_bytes(),
    };
    // A batch of `alias` starts with one group.
    let edges = alias::edges(table)[..sizes.group].to_vec();
    let fields = alias::describe((table, DRAW_NAMES[0]));
    epoch::listing(("alias2", fields), schedule, &table.coarse, sizes, edges)
}
