//! Three-input gates: a gate vanishes if all its readers have room for its operands.

use crate::program::{Gate, Op, Program};
use crate::schedule;

/// The truth tables of the operands a, b and c.
const OPERANDS: [u64; 3] = [0xf0, 0xcc, 0xaa];

pub(crate) fn merge(program: &Program) -> Program {
    let mut program = program.clone();
    // A gate with one reader goes first, as it takes the least room.
    for most_readers in [1, 2, usize::MAX] {
        let readers = schedule::readers(&program);
        for index in 0..program.gates.len() {
            let inner = program.gates[index];
            let readers = &readers[inner.to];
            if readers.len() > most_readers || program.outputs.contains(&inner.to) {
                continue;
            }
            let merged = |&reader: &usize| absorb(&program.gates[reader], &inner);
            let merged: Option<Vec<_>> = readers.iter().map(merged).collect();
            for (&reader, gate) in readers.iter().zip(merged.unwrap_or_default()) {
                program.gates[reader] = gate;
            }
        }
        program = schedule::prune(&program);
    }
    program
}

/// `outer`, computing its operand `inner` for itself, if three wires are enough.
fn absorb(outer: &Gate, inner: &Gate) -> Option<Gate> {
    let mut wires = [outer.operands(), inner.operands()].concat();
    wires.retain(|&wire| wire != inner.to);
    wires.sort_unstable();
    wires.dedup();
    if !(1..=3).contains(&wires.len()) {
        return None;
    }
    let table = |wire| {
        let place = wires.iter().position(|&other| other == wire);
        place.map_or(0, |place| OPERANDS[place])
    };
    let value = inner.op.apply(inner.from.map(table));
    let operand = |wire| if wire == inner.to { value } else { table(wire) };
    Some(Gate {
        op: Op::Ternary(outer.op.apply(outer.from.map(operand)) as u8),
        from: std::array::from_fn(|place| wires[place.min(wires.len() - 1)]),
        to: outer.to,
    })
}
