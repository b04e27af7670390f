//! The method `spline`. A law that is too narrow for cells needs none, and gets the plan of
//! `alias-2`, as a narrow `convolution` gets that of `alias`.

use super::plan::{Estimate, Refusal, Request};
use super::tables::Tables;
use super::{alias2, spline};

pub(super) fn estimate(request: &Request) -> Result<Estimate, Refusal> {
    spline::estimate(request).or_else(|_| alias2::estimate(request))
}

pub(super) fn build(request: &Request) -> Result<Tables, Refusal> {
    match spline::estimate(request) {
        Ok(_) => spline::build(request).map(Tables::from),
        Err(_) => alias2::build(request).map(Tables::from),
    }
}
