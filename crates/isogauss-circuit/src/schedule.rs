//! The order of gates, and the wires that they use.

use crate::program::{Gate, Program};

/// `gates`, which may be any of the program's, with gate g writing wire `inputs + g`.
fn renumber<'a>(program: &Program, gates: impl Iterator<Item = &'a Gate>) -> Program {
    let mut names: Vec<_> = (0..program.wires()).collect();
    let rename = |(gate, to): (&Gate, usize)| {
        let mut from = [0; 3];
        for (name, &wire) in from.iter_mut().zip(gate.operands()) {
            *name = names[wire];
        }
        names[gate.to] = to;
        Gate { from, to, ..*gate }
    };
    Program {
        inputs: program.inputs,
        gates: gates.zip(program.inputs..).map(rename).collect(),
        outputs: program.outputs.iter().map(|&wire| names[wire]).collect(),
    }
}

/// Gives each gate a wire of its own. The other passes need that.
pub(crate) fn rename(program: &Program) -> Program {
    renumber(program, program.gates.iter())
}

/// Drops the gates that no output needs.
pub(crate) fn prune(program: &Program) -> Program {
    let mut needed = vec![false; program.wires()];
    program.outputs.iter().for_each(|&wire| needed[wire] = true);
    for gate in program.gates.iter().rev() {
        if needed[gate.to] {
            gate.operands().iter().for_each(|&wire| needed[wire] = true);
        }
    }
    renumber(program, program.gates.iter().filter(|gate| needed[gate.to]))
}

/// For each wire, the gates that read it.
pub(crate) fn readers(program: &Program) -> Vec<Vec<usize>> {
    let mut readers = vec![Vec::new(); program.wires()];
    for (index, gate) in program.gates.iter().enumerate() {
        for &wire in gate.operands() {
            readers[wire].push(index);
        }
    }
    readers
}

/// Keeps the given order, except that a gate runs as soon as it can if it is the last to read some
/// value. That never adds to the live values, and tends to use a result while it is in a register.
pub(crate) fn order(program: &Program) -> Program {
    let (gates, mut waiting) = (&program.gates, readers(program));
    let mut made = vec![false; program.wires()];
    made[..program.inputs].fill(true);
    let mut order = Vec::new();
    for next in 0..gates.len() {
        let mut urgent = vec![next];
        while let Some(index) = urgent.pop() {
            let gate = &gates[index];
            if std::mem::replace(&mut made[gate.to], true) {
                continue;
            }
            order.push(gate);
            for &wire in gate.operands() {
                waiting[wire].retain(|&reader| reader != index);
            }
            let dying = gate.operands().iter().map(|&wire| &waiting[wire]);
            let touched = dying.filter(|readers| readers.len() == 1).flatten();
            urgent.extend(touched.chain(&waiting[gate.to]).filter(|&&reader| {
                let wires = gates[reader].operands();
                wires.iter().all(|&wire| made[wire])
                    && wires.iter().any(|&wire| waiting[wire].len() == 1)
            }));
        }
    }
    renumber(program, order.into_iter())
}

/// Reorders for an interpreter, into runs of gates that have one operation and do not depend on each
/// other. It then branches once a run, and seldom waits for a store.
pub(crate) fn runs(program: &Program) -> Program {
    /// How far ahead a run looks. Further gives longer runs, and more live values.
    const REACH: usize = 128;
    let mut made = vec![false; program.wires()];
    made[..program.inputs].fill(true);
    let (mut later, mut near, mut order) = (program.gates.iter(), Vec::new(), Vec::new());
    loop {
        near.extend(later.by_ref().take(REACH - near.len()));
        let Some(&&Gate { op, .. }) = near.first() else {
            return renumber(program, order.into_iter());
        };
        let ready = |gate: &mut &Gate| gate.op == op && gate.operands().iter().all(|&w| made[w]);
        let start = order.len();
        order.extend(near.extract_if(.., ready));
        order[start..].iter().for_each(|gate| made[gate.to] = true);
    }
}

/// Puts each result on the wire that was freed last, which is the likeliest to be in the cache.
pub(crate) fn allocate(program: &Program) -> Program {
    let mut reads: Vec<_> = readers(program).iter().map(Vec::len).collect();
    program.outputs.iter().for_each(|&wire| reads[wire] += 1);
    let mut slots: Vec<_> = (0..program.wires()).collect();
    let (mut free, mut count) = (Vec::new(), program.inputs);
    let place = |gate: &Gate| {
        let mut from = [0; 3];
        for (slot, &wire) in from.iter_mut().zip(gate.operands()) {
            *slot = slots[wire];
            reads[wire] -= 1;
            if reads[wire] == 0 {
                free.push(*slot);
            }
        }
        let to = free.pop().unwrap_or(count);
        count = count.max(to + 1);
        slots[gate.to] = to;
        Gate { from, to, ..*gate }
    };
    Program {
        inputs: program.inputs,
        gates: program.gates.iter().map(place).collect(),
        outputs: program.outputs.iter().map(|&wire| slots[wire]).collect(),
    }
}
