//! Proved circuits, in a plain form for kernels and emitters.

use crate::program::{Gate, Program};
use crate::{Error, Netlist, Signal, Tree, proof, rewrite, schedule, steps, ternary};

/// A straight-line circuit that is proved equal to a tree.
///
/// Input i is on wire i, and gate g writes wire `inputs + g`, except in the forms that
/// [`in_slots`](Self::in_slots) and [`in_runs`](Self::in_runs) give. The gates are ordered to keep
/// few wires alive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit(pub(crate) Program);

impl Circuit {
    /// A small circuit for `tree`, of gates with at most two inputs.
    ///
    /// # Errors
    ///
    /// If the proof fails, which would be a bug in this crate.
    pub fn new(tree: &Tree) -> Result<Self, Error> {
        let plain = steps::synthesise(tree);
        // A shorter formula can be right, and yet hide from the proof that an input does not matter.
        Self::proved(schedule::order(&rewrite::shorten(&plain)), tree)
            .or_else(|_| Self::proved(schedule::order(&plain), tree))
    }

    /// The circuit in `netlist` that gives `outputs`, the rank's bits from the least.
    ///
    /// # Errors
    ///
    /// If it cannot be proved equal to `tree`.
    pub fn from_netlist(netlist: Netlist, outputs: &[Signal], tree: &Tree) -> Result<Self, Error> {
        Self::proved(schedule::order(&netlist.finish(outputs)), tree)
    }

    /// The same circuit, with gates merged into `Op::Ternary` ones wherever that saves a gate.
    ///
    /// # Errors
    ///
    /// If it cannot be proved equal to `tree`.
    pub fn three_input(&self, tree: &Tree) -> Result<Self, Error> {
        let merged = ternary::merge(&schedule::rename(&self.0));
        Self::proved(schedule::order(&merged), tree)
    }

    /// The same gates on few wires: each, an input's too, is used again once its value is dead.
    ///
    /// # Errors
    ///
    /// If it cannot be proved equal to `tree`.
    pub fn in_slots(&self, tree: &Tree) -> Result<Self, Error> {
        Self::proved(schedule::allocate(&schedule::rename(&self.0)), tree)
    }

    /// As [`in_slots`](Self::in_slots), in the order that suits an interpreter: runs of independent
    /// gates with one operation.
    ///
    /// # Errors
    ///
    /// If it cannot be proved equal to `tree`.
    pub fn in_runs(&self, tree: &Tree) -> Result<Self, Error> {
        let runs = schedule::runs(&schedule::rename(&self.0));
        Self::proved(schedule::allocate(&runs), tree)
    }

    fn proved(program: Program, tree: &Tree) -> Result<Self, Error> {
        proof::prove(&program, tree)?;
        Ok(Self(program))
    }

    /// The number of inputs. Input i is the bit that the walk reads at level i + 1.
    pub fn inputs(&self) -> usize {
        self.0.inputs
    }

    /// The gates, in the order in which to run them.
    pub fn gates(&self) -> &[Gate] {
        &self.0.gates
    }

    /// The wires that end with the rank's bits, from the least. Any may be an input's.
    pub fn outputs(&self) -> &[usize] {
        &self.0.outputs
    }

    /// The number of wires, with the inputs.
    pub fn wires(&self) -> usize {
        self.0.wires()
    }

    /// The outputs for 64 samples, one in each bit of the words.
    ///
    /// # Panics
    ///
    /// Unless there is one word for each input.
    pub fn evaluate(&self, inputs: &[u64]) -> Vec<u64> {
        let mut wires = vec![0; self.wires()];
        wires[..self.inputs()].copy_from_slice(inputs);
        for gate in self.gates() {
            wires[gate.to] = gate.op.apply(gate.from.map(|wire| wires[wire]));
        }
        self.outputs().iter().map(|&wire| wires[wire]).collect()
    }
}
