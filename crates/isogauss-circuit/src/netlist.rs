//! A circuit under construction, which folds constants and never holds one gate twice.

use std::collections::HashMap;

use crate::program::{Gate, Op, Program};
use crate::schedule;

/// A value in a [`Netlist`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    /// Always 0.
    Zero,
    /// Always 1.
    One,
    /// An input, or the result of a gate.
    Wire(usize),
}

use Signal::{One, Wire, Zero};

/// A circuit under construction.
#[derive(Clone, Debug)]
pub struct Netlist {
    inputs: usize,
    gates: Vec<Gate>,
    /// Only ever looked up, so its order cannot reach a circuit.
    known: HashMap<(Op, usize, usize), usize>,
}

impl Netlist {
    /// No gates, and this many inputs.
    pub fn new(inputs: usize) -> Self {
        Self {
            inputs,
            gates: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Input `i`, or zero past the last.
    pub fn input(&self, i: usize) -> Signal {
        if i < self.inputs { Wire(i) } else { Zero }
    }

    fn gate(&mut self, op: Op, a: usize, b: usize) -> usize {
        *self.known.entry((op, a, b)).or_insert_with(|| {
            let (from, to) = ([a, b, 0], self.inputs + self.gates.len());
            self.gates.push(Gate { op, from, to });
            to
        })
    }

    /// The wire that `signal` is the complement of, if a gate says so.
    fn complemented(&self, signal: Signal) -> Option<Signal> {
        let Wire(wire) = signal else { return None };
        let gate = &self.gates[wire.checked_sub(self.inputs)?];
        (gate.op == Op::Not).then_some(Wire(gate.from[0]))
    }

    /// `!a`.
    pub fn not(&mut self, a: Signal) -> Signal {
        match a {
            Zero => One,
            One => Zero,
            Wire(wire) => self
                .complemented(a)
                .unwrap_or_else(|| Wire(self.gate(Op::Not, wire, 0))),
        }
    }

    /// `a & b`.
    pub fn and(&mut self, a: Signal, b: Signal) -> Signal {
        match (self.complemented(a), self.complemented(b)) {
            (_, Some(b)) => return self.and_not(a, b),
            (Some(a), _) => return self.and_not(b, a),
            _ => {}
        }
        match (a.min(b), a.max(b)) {
            (Wire(a), Wire(b)) if a != b => Wire(self.gate(Op::And, a, b)),
            (Zero, _) => Zero,
            (_, other) => other,
        }
    }

    /// `a & !b`.
    pub fn and_not(&mut self, a: Signal, b: Signal) -> Signal {
        match (a, b) {
            (Wire(a), Wire(b)) if a != b => Wire(self.gate(Op::AndNot, a, b)),
            (_, Zero) => a,
            (One, _) => self.not(b),
            _ => Zero,
        }
    }

    /// `a | b`.
    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        match (a.min(b), a.max(b)) {
            (Wire(a), Wire(b)) if a != b => Wire(self.gate(Op::Or, a, b)),
            (One, _) => One,
            (_, other) => other,
        }
    }

    /// `a ^ b`.
    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        match (a.min(b), a.max(b)) {
            _ if a == b => Zero,
            (Wire(a), Wire(b)) => Wire(self.gate(Op::Xor, a, b)),
            (One, other) => self.not(other),
            (_, other) => other,
        }
    }

    /// Any gate of at most two inputs.
    pub(crate) fn apply(&mut self, op: Op, a: Signal, b: Signal) -> Signal {
        match op {
            Op::Zero => Zero,
            Op::Not => self.not(a),
            Op::And => self.and(a, b),
            Op::AndNot => self.and_not(a, b),
            Op::Or => self.or(a, b),
            Op::Xor => self.xor(a, b),
            Op::Ternary(_) => unreachable!("three-input gates are made last"),
        }
    }

    /// The gates that `outputs` need, in the order in which they were made.
    pub(crate) fn finish(mut self, outputs: &[Signal]) -> Program {
        let wire = |&signal| match signal {
            Wire(wire) => wire,
            Zero => self.gate(Op::Zero, 0, 0),
            One => {
                let zero = self.gate(Op::Zero, 0, 0);
                self.gate(Op::Not, zero, 0)
            }
        };
        schedule::prune(&Program {
            outputs: outputs.iter().map(wire).collect(),
            inputs: self.inputs,
            gates: self.gates,
        })
    }
}
