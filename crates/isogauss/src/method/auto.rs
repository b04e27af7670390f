//! The choice of a method, and the advice when there is none.

use std::sync::Arc;

use super::Method;
use super::plan::{Estimate, Plan, Refusal, Request};
use crate::error::{Advice, Error};
use crate::exact::Real;

type Choice = (Method, Arc<dyn Plan>);

/// A table this small is built even when it cannot fit, so that the refusal gives its exact size.
const QUICK_BYTES: usize = 1 << 15;

/// Builds the named method, or else the cheapest one that hides its samples and fits the budget.
pub(crate) fn choose(named: Option<Method>, request: &Request) -> Result<Choice, Error> {
    request.ziggurat.check(named)?;
    super::shuffled::check_rounds(request.rounds, named)?;
    let budget = request.budget;
    let refuse = |cause: String, over_budget, advice: Option<Advice>| match advice {
        Some(advice) => Error::advised(cause, over_budget, advice),
        None => Error::unsupported(format!("{cause}; no method serves this law")),
    };
    let Some(method) = named else {
        return cheapest(request).ok_or_else(|| {
            let cause = format!("no method that hides its timing fits in {budget} table bytes");
            refuse(cause, true, smallest(request))
        });
    };
    let over = |bytes| {
        (
            format!("needs {bytes} table bytes, over the budget of {budget}"),
            true,
        )
    };
    let (why, over_budget) = match (method.entry().estimate)(request) {
        Ok(estimate) if estimate.least_bytes > budget.max(QUICK_BYTES) => {
            over(format!("at least {}", estimate.least_bytes))
        }
        estimate => match estimate.and_then(|_| build(method, request)) {
            Ok(plan) if plan.evidence().table_bytes <= budget => return Ok((method, plan)),
            Ok(plan) => over(plan.evidence().table_bytes.to_string()),
            Err(why) => (why, false),
        },
    };
    let other = cheapest(request).map(|choice| advise(&choice, None));
    let cause = format!("the method {method} {why}");
    Err(refuse(
        cause,
        over_budget,
        other.or_else(|| smallest(request)),
    ))
}

/// Builds a plan, and holds it to the precision. No plan reaches a caller any other way.
fn build(method: Method, request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    let plan = (method.entry().build)(request)?;
    let evidence = plan.evidence();
    let total = evidence
        .dependence
        .iter()
        .fold(evidence.distance.clone(), |sum, more| sum + more);
    if !total.surely_at_most(&Real::pow2(-i64::from(request.precision))) {
        return Err(format!(
            "cannot reach {} bits for this law",
            request.precision
        ));
    }
    Ok(plan)
}

/// The methods that hide their samples and may serve the request, in the registry's order.
fn candidates(request: &Request) -> Vec<(Method, Estimate)> {
    let hidden = Method::ALL
        .iter()
        .filter(|method| method.timing().hides_samples());
    hidden
        .filter_map(|&method| Some((method, (method.entry().estimate)(request).ok()?)))
        .collect()
}

/// The request as `auto` sees it: with no options, and free to shrink a table to `budget`.
fn unnamed<'a>(request: &Request<'a>, budget: usize) -> Request<'a> {
    Request {
        budget,
        may_shrink: true,
        ziggurat: Default::default(),
        ..*request
    }
}

/// The arguments that give this plan.
fn advise((method, plan): &Choice, max_table_bytes: Option<usize>) -> Advice {
    Advice {
        method: *method,
        rectangles: plan.rectangles(),
        max_table_bytes,
    }
}

fn cheapest(request: &Request) -> Option<Choice> {
    let (request, budget) = (&unnamed(request, request.budget), request.budget);
    let mut candidates = candidates(request);
    candidates.retain(|(_, estimate)| estimate.least_bytes <= budget);
    candidates.sort_by_key(|(_, estimate)| estimate.cost);
    candidates.into_iter().find_map(|(method, _)| {
        let plan = build(method, request).ok()?;
        (plan.evidence().table_bytes <= budget).then_some((method, plan))
    })
}

/// The method that needs the least budget.
fn smallest(request: &Request) -> Option<Advice> {
    let request = &unnamed(request, 0);
    let mut candidates = candidates(request);
    candidates.sort_by_key(|(_, estimate)| estimate.least_bytes);
    let mut best: Option<(usize, Choice)> = None;
    for (method, estimate) in candidates {
        let to_beat = best.as_ref().map_or(usize::MAX, |(bytes, _)| *bytes);
        if estimate.least_bytes < to_beat
            && let Ok(plan) = build(method, request)
            && plan.evidence().table_bytes < to_beat
        {
            best = Some((plan.evidence().table_bytes, (method, plan)));
        }
    }
    best.map(|(bytes, choice)| advise(&choice, Some(bytes)))
}
