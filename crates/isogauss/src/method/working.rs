//! The working memory of a plan as generated C or Rust: its sampler, and the stack of a call.
//!
//! The generator's tests hold the buffers to these sizes, and `firmware/run` holds the stack to them.

use isogauss_core::alias::{BATCH, ROW};
use isogauss_core::cdt;
use isogauss_core::spline::GROUP;
use isogauss_core::ziggurat::TRIALS;

use super::plan::{Refusal, Request, Target, signed_bits};
use super::registry::{Method, methods_for};
use super::tables::Tables;
use super::ziggurat::Form;

/// A sampler's pointers and counts, with padding.
const FIELDS: usize = 64;
/// The stack of a call on a 32-bit core, apart from its fractions, vectors and gates.
const STACK: usize = 384;
/// The stack for each limb of the Gaussian function.
const LIMB_STACK: usize = 112;
/// The stack for each byte of a sample that is a sum.
const WORD_STACK: usize = 32;
/// The stack for loops over a batch, which a compiler may unroll.
const VECTOR_STACK: usize = 512;

/// The working memory of a method's tables, if they can be generated. `origin` is added to each
/// offset, which may widen the type of a sample.
pub fn working_bytes(method: Method, tables: &Tables, origin: i128) -> Option<usize> {
    if !methods_for(Target::C).contains(&method) {
        return None;
    }
    let (low, high) = tables.plan().evidence().support;
    let mut ends = vec![low.saturating_add(origin), high.saturating_add(origin)];
    let mut kernel = tables;
    if let Tables::Conditioned(plan) = tables {
        kernel = &plan.tables;
        // The test of a range works in the type of a sample too.
        if let Some(range) = plan.rule.range {
            let (low, high) = kernel.plan().evidence().support;
            ends.extend([low, high, range.span]);
        }
    }
    let width = signed_bits(ends).next_power_of_two().max(16) as usize / 8;
    Some(FIELDS + STACK + of_kernel(kernel, width)?)
}

/// The buffers, and the further stack, for samples of `width` bytes.
fn of_kernel(tables: &Tables, width: usize) -> Option<usize> {
    let chain = BATCH * (width + if width > 2 { 2 } else { 0 }) + WORD_STACK * width;
    let epoch = BATCH * width + 3 * ROW + VECTOR_STACK;
    Some(match tables {
        Tables::AliasChain(plan) => {
            let random = plan.draws.iter().map(|d| d.table.table().batch_bytes());
            chain + random.max()? + 2 * ROW + VECTOR_STACK
        }
        Tables::KnuthYao(plan) => {
            let tables = || plan.draws.iter().map(|draw| &draw.table);
            let inputs = tables().map(|table| 1 + table.circuit.inputs()).max()?;
            // A gate's value takes a slot of the stack for as long as it is needed.
            let slots = tables().map(|table| table.gates.len()).max()?;
            chain + inputs.max(16) * BATCH / 8 + 4 * slots + VECTOR_STACK
        }
        Tables::Cdt(plan) => of_cdt(width, plan.table.limbs),
        Tables::Alias2(plan) => {
            epoch + plan.table().table().coarse_bytes() + plan.epochs.schedule.capacity()
        }
        Tables::Spline(plan) => {
            let table = plan.table.view();
            let pool = (1 + table.bits.div_ceil(8) as usize) * plan.epochs.schedule.capacity();
            epoch + table.batch_bytes() + pool + 17 * GROUP + ROW * width + 5 * LIMB_STACK
        }
        Tables::Ziggurat(plan) => {
            let trials = match plan.form {
                // A whole batch keeps each trial's rectangle too, for the sake of vector lanes.
                Form::Batched { trials, .. } if trials as usize == TRIALS => {
                    TRIALS * (width + 24) + VECTOR_STACK
                }
                Form::Batched { trials, .. } => trials as usize * (width + 12),
                _ => width,
            };
            trials + (8 + LIMB_STACK) * plan.partition.curve.limbs()
        }
        _ => return None,
    })
}

/// False if a method that is slow to build surely needs more than the request allows.
pub fn may_fit(method: Method, request: &Request) -> bool {
    let least = match method {
        Method::Cdt => of_cdt(2, request.precision.div_ceil(cdt::LIMB_BITS) as usize),
        Method::KnuthYao => 4 * BATCH,
        _ => return true,
    };
    (request.working).is_none_or(|working| FIELDS + STACK + least <= working.bytes)
}

/// The buffers of `cdt`, and the stack for a row and a sample.
fn of_cdt(width: usize, limbs: usize) -> usize {
    cdt::BATCH * (width + 4 + 8 * limbs) + 16 * (width + limbs)
}

/// Holds the tables to the request's budget for working memory, if it has one.
pub fn admit(method: Method, tables: &Tables, request: &Request) -> Result<(), Refusal> {
    let Some((budget, origin)) = request.working.map(|w| (w.bytes, w.origin)) else {
        return Ok(());
    };
    match working_bytes(method, tables, origin) {
        Some(bytes) if bytes <= budget => Ok(()),
        Some(bytes) => Err(format!(
            "needs {bytes} working bytes, over the budget of {budget}"
        )),
        None => Err("cannot be generated, so it takes no budget for working memory".to_owned()),
    }
}
