//! How a method serves a law with a domain: by one table, or by drawing again.
//!
//! A method itself sees only the law's indices, so never a step.

use super::conditioned::{Conditioned, Proposal};
use super::plan::{Estimate, Refusal, Request, Target};
use super::registry::{Domains, Entry};
use super::tables::Tables;

/// What it costs to test and move a draw, in the units of [`Estimate::cost`].
const SIEVE_COST: u64 = 60;
/// The furthest that a table in Verilog reaches. Each row is a comparator.
const HARDWARE_REACH: u128 = 1 << 11;
/// The furthest that a table of `auto` reaches. Each sample scans every row, so a longer one would
/// take thousands of times as long as any other sampler.
const AUTO_REACH: u128 = 1 << 14;

fn of_indices<'a>(request: &Request<'a>) -> Request<'a> {
    Request {
        bell: request.bell.indices(),
        ..*request
    }
}

/// The forecast for a method that is given the law of the indices as it is.
fn direct(entry: &Entry, request: &Request) -> Result<Estimate, Refusal> {
    if !request.bell.domain().is_all() {
        if entry.domains == Domains::Redrawn {
            return Err("has no table for a range".to_owned());
        }
        let reach = request.bell.reach(request.precision);
        if request.target.is_hardware() && reach > HARDWARE_REACH {
            return Err("would need too many rows in Verilog for this range".to_owned());
        }
        // Only `auto` lets a plan shrink.
        if request.may_shrink && reach > AUTO_REACH {
            return Err("would be too slow for this range".to_owned());
        }
    }
    (entry.estimate)(request)
}

/// The proposal and the forecast for drawing again, or `None` if the method never does that here.
fn redrawn<'a>(
    entry: &Entry,
    request: &Request<'a>,
) -> Option<Result<(Proposal<'a>, Estimate), Refusal>> {
    let may = entry.domains != Domains::Table && !request.target.is_hardware();
    (may && !request.bell.domain().is_all()).then(|| {
        let proposal = Proposal::new(request)?;
        if proposal.request.precision > entry.max_precision {
            let most = entry.max_precision - (proposal.request.precision - request.precision);
            return Err(format!("draws again for a range only up to {most} bits"));
        }
        let mut estimate = (entry.estimate)(&proposal.request)?;
        let cost = estimate.cost.saturating_add(SIEVE_COST);
        estimate.cost = (cost as f64 / proposal.mass.to_f64()) as u64;
        Ok((proposal, estimate))
    })
}

/// The method's forecast, unless it refuses the law.
pub fn estimate(entry: &Entry, request: &Request) -> Result<Estimate, Refusal> {
    if entry.domains == Domains::None && !request.bell.domain().is_all() {
        return Err("takes no min, max or step".to_owned());
    }
    let request = &of_indices(request);
    match (direct(entry, request), redrawn(entry, request)) {
        // Where a table serves, `auto` has already found it under its own name.
        (Ok(table), Some(Ok((_, estimate)))) => Ok(Estimate {
            least_bytes: table.least_bytes.min(estimate.least_bytes),
            ..estimate
        }),
        (Err(_), Some(redrawn)) => Ok(redrawn?.1),
        (direct, _) => direct,
    }
}

/// The method's tables, for a request that has a forecast.
pub fn build(entry: &Entry, request: &Request) -> Result<Tables, Refusal> {
    let (bell, request) = (request.bell, &of_indices(request));
    if bell.domain().is_all() {
        return (entry.build)(request);
    }
    let (proposal, tables) = match direct(entry, request).and_then(|_| (entry.build)(request)) {
        Ok(tables) if bell.domain().step == 1 => return Ok(tables),
        Ok(tables) => (None, tables),
        Err(why) => {
            let (proposal, _) = redrawn(entry, request).unwrap_or(Err(why))?;
            let tables = (entry.build)(&proposal.request)?;
            (Some(proposal), tables)
        }
    };
    let plan = tables.plan();
    Conditioned::new(bell, proposal, tables, plan).map(Tables::from)
}

/// Why no method serves a law, if its range is the cause.
pub fn obstacle(request: &Request) -> Option<String> {
    let request = &of_indices(request);
    request.bell.uncut()?;
    let cause = "the domain has too many likely values for a table";
    match request.target {
        Target::Verilog | Target::VerilogSerial => Some(format!(
            "{cause}, and Verilog cannot use rejection; generate c or rust"
        )),
        _ => (Proposal::new(request).err()).map(|why| {
            // A table has at most 2^20 rows, and up to two for each value that it reaches.
            let slow = match request.bell.reach(request.precision + 3) < 1 << 19 {
                true => "name the very slow method cdt, ",
                false => "",
            };
            format!(
                "{cause}, and a sampler {why}; {slow}widen the range, or move it towards the center"
            )
        }),
    }
}
