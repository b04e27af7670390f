//! Replaces small parts of a circuit by shortest formulas.

use crate::exact::{INPUTS, Shortest};
use crate::program::{Gate, Program};
use crate::{Netlist, Signal, schedule};

/// The most gates in a cone.
const MAX_GATES: usize = 6;

/// A gate, and some of the gates that serve it alone.
#[derive(Clone)]
struct Cone {
    /// Their wires, from the last.
    inside: Vec<usize>,
    /// The other wires that they read, in order.
    leaves: Vec<usize>,
}

impl Cone {
    fn with(&self, gate: &Gate) -> Self {
        let mut leaves = [&self.leaves, gate.operands()].concat();
        leaves.retain(|&wire| wire != gate.to);
        leaves.sort_unstable();
        leaves.dedup();
        let inside = [&self.inside[..], &[gate.to]].concat();
        Self { inside, leaves }
    }

    fn table(&self, program: &Program, wire: usize) -> u16 {
        if let Ok(place) = self.leaves.binary_search(&wire) {
            return INPUTS[place];
        }
        let (gate, mut values) = (&program.gates[wire - program.inputs], [0; 3]);
        for (value, &wire) in values.iter_mut().zip(gate.operands()) {
            *value = self.table(program, wire).into();
        }
        gate.op.apply(values) as u16
    }
}

/// The cone of `root` whose shortest formula saves the most gates, if any does.
fn best_cone(
    program: &Program,
    readers: &[Vec<usize>],
    shortest: &mut Shortest,
    root: &Gate,
) -> Option<Cone> {
    let (inside, leaves) = (Vec::new(), Vec::new());
    let mut cones = vec![Cone { inside, leaves }.with(root)];
    let (mut best, mut saved) = (None, 0);
    while let Some(cone) = cones.pop() {
        // One leaf too many may yet merge with another.
        if cone.inside.len() < MAX_GATES && cone.leaves.len() <= INPUTS.len() + 1 {
            let inside = |&reader: &usize| cone.inside.contains(&program.gates[reader].to);
            let next = cone.leaves.iter().filter(|&&wire| {
                (program.inputs..cone.inside[cone.inside.len() - 1]).contains(&wire)
                    && readers[wire].iter().all(inside)
                    && !program.outputs.contains(&wire)
            });
            cones.extend(next.map(|wire| cone.with(&program.gates[wire - program.inputs])));
        }
        // A formula takes at least one gate to join each leaf that matters.
        let limit = cone.inside.len().saturating_sub(saved);
        if cone.leaves.len() <= INPUTS.len().min(limit)
            && let Some(length) = shortest.length_below(cone.table(program, root.to), limit)
        {
            saved = cone.inside.len() - length;
            best = Some(cone);
        }
    }
    best
}

pub(crate) fn shorten(program: &Program) -> Program {
    let (readers, mut shortest) = (schedule::readers(program), Shortest::new());
    let (mut cones, mut taken) = (Vec::new(), vec![false; program.wires()]);
    for gate in program.gates.iter().rev() {
        let cone = (!taken[gate.to]).then(|| best_cone(program, &readers, &mut shortest, gate));
        let cone = cone.flatten();
        for &wire in cone.iter().flat_map(|cone| &cone.inside) {
            taken[wire] = true;
        }
        cones.push(cone);
    }

    let mut net = Netlist::new(program.inputs);
    let mut signals: Vec<_> = (0..program.inputs).map(Signal::Wire).collect();
    for (gate, cone) in program.gates.iter().zip(cones.iter().rev()) {
        let signal = |wire: Option<&usize>| wire.map_or(Signal::Zero, |&wire| signals[wire]);
        signals.push(match cone {
            Some(cone) => {
                let leaves = std::array::from_fn(|i| signal(cone.leaves.get(i)));
                shortest.make(&mut net, cone.table(program, gate.to), &leaves)
            }
            None => {
                let [a, b] = [0, 1].map(|i| signal(gate.operands().get(i)));
                net.apply(gate.op, a, b)
            }
        });
    }
    let outputs: Vec<_> = program.outputs.iter().map(|&wire| signals[wire]).collect();
    net.finish(&outputs)
}
