//! The exponential in fixed point, which the Ziggurats and `spline` share.

use isogauss_core::exp::{MAX_LIMBS, degree, halvings, inverse_factorials};
use serde_json::{Value, json};

use crate::render::array;

/// The fields of the exponential, for fractions of this many limbs.
pub(super) fn describe(limbs: usize) -> Value {
    let (terms, series) = (degree(limbs) - 1, inverse_factorials::<MAX_LIMBS>());
    let series = series[..terms]
        .iter()
        .flat_map(|term| &term[MAX_LIMBS - limbs..]);
    json!({
        "limbs": limbs,
        "halvings": halvings(limbs),
        "terms": terms,
        "series": array(&series.copied().collect::<Vec<_>>(), limbs),
    })
}
