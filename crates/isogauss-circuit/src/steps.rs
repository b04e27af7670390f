//! Synthesis of each output as a sum of steps.
//!
//! Within a group the rank is a staircase in the window's value y. A bit of it is therefore the XOR
//! of the steps [y ≥ t] at which it flips, and few bits flip at a time if the rank is in Gray code.
//! Collecting the groups that share a step gives
//!
//! ```text
//! bit = XOR over t of [y ≥ t] AND (XOR of the selectors of the groups where it flips at t).
//! ```
//!
//! Each step costs one gate, and the inner sums share their common parts.

use crate::groups::Groups;
use crate::program::Program;
use crate::{Netlist, Signal, Tree, sums};

/// Groups whose selectors may share sums. More would save a few gates, but keep more wires alive.
const SPAN: usize = 48;

pub(crate) fn synthesise(tree: &Tree) -> Program {
    let mut net = Netlist::new(tree.depth());
    let groups = Groups::new(&mut net, tree);
    let (bits, count) = (tree.rank_bits(), tree.depth() + 1);

    // Sum t·bits + b collects the groups in which Gray bit b flips at t.
    let mut totals = vec![Signal::Zero; bits << tree.window()];
    let span = count.div_ceil(count.div_ceil(SPAN));
    for first in (0..count).step_by(span) {
        let term = |k| (groups.selector(&mut net, k), flips(tree, k));
        let terms: Vec<_> = (first..count.min(first + span)).map(term).collect();
        sums::accumulate(&mut net, &terms, &mut totals);
    }

    let mut outputs = vec![Signal::Zero; bits];
    // Side by side, steps with the same sum fall in one cone, which rewriting then factors.
    let mut totals: Vec<_> = totals.into_iter().zip(0..).collect();
    totals.sort_unstable();
    for (total, index) in totals {
        let step = at_least(&mut net, &groups.window, index / bits);
        let term = net.and(step, total);
        outputs[index % bits] = net.xor(outputs[index % bits], term);
    }
    for bit in (1..bits).rev() {
        outputs[bit - 1] = net.xor(outputs[bit - 1], outputs[bit]);
    }
    net.finish(&outputs)
}

/// The sums that group `k` belongs to.
fn flips(tree: &Tree, k: usize) -> Vec<usize> {
    let (bits, mut before, mut sums) = (tree.rank_bits(), 0, Vec::new());
    for (t, rank) in tree.group(k, tree.window()).into_iter().enumerate() {
        let gray = rank ^ rank >> 1;
        let flipped = (0..bits).filter(|bit| (gray ^ before) >> bit & 1 == 1);
        sums.extend(flipped.map(|bit| t * bits + bit));
        before = gray;
    }
    sums
}

/// Whether `window`, read as a big-endian integer, is at least `t`.
fn at_least(net: &mut Netlist, window: &[Signal], t: usize) -> Signal {
    let bits = window.iter().rev().enumerate();
    bits.fold(Signal::One, |rest, (i, &bit)| match t >> i & 1 {
        1 => net.and(bit, rest),
        _ => net.or(bit, rest),
    })
}
