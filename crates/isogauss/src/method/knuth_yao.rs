//! The plan of `knuth-yao`: a chain of one or more bitsliced circuits.
//!
//! The weights and [`cost`] fix the stream, so they never change. The circuits may.

use isogauss_circuit::{Circuit, Op, Tree};
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::knuth_yao::{self as kernel, Gate, Table};
use serde_json::{Value, json};

use super::chain::Shape;
use super::convolution::Convolution;
use super::narrow::{MAX_RANKS, NarrowTable, narrow_by_view, ranks};
use super::plan::{Estimate, Refusal, Request};
use crate::exact::{Bell, Weights};

const TOO_WIDE: &str = "has at most 255 ranks in a circuit, too few for this width and precision";

/// The plan of `knuth-yao`.
pub type KnuthYao = Convolution<KnuthYaoTable>;

/// A proved circuit for one narrow law.
#[derive(Clone, Debug)]
pub struct KnuthYaoTable {
    /// The law of a sample.
    pub weights: Weights,
    /// Which inputs give which rank.
    pub tree: Tree,
    /// The two-input circuit, with a wire for each gate.
    pub circuit: Circuit,
    /// The same gates as the kernel reads them, on planes that they reuse.
    pub gates: Vec<Gate>,
    /// The planes that end with the rank's bits.
    pub outputs: Vec<u16>,
    /// The number of planes.
    pub planes: usize,
}

impl KnuthYaoTable {
    /// The table that realises `weights` exactly.
    ///
    /// # Errors
    ///
    /// If there are more than 255 ranks, or their total is not a power of two.
    pub fn new(weights: Weights) -> Result<Self, Refusal> {
        let tree = Tree::new(weights.ranks()).map_err(no_circuit)?;
        let circuit = Circuit::new(&tree).map_err(no_circuit)?;
        Self::with_circuit(weights, circuit)
    }

    /// The same, with a two-input circuit from elsewhere.
    ///
    /// # Errors
    ///
    /// If that cannot be proved equal to the tree of `weights`, or does not suit the kernel.
    pub fn with_circuit(weights: Weights, circuit: Circuit) -> Result<Self, Refusal> {
        let tree = Tree::new(weights.ranks()).map_err(no_circuit)?;
        let slots = circuit.in_runs(&tree).map_err(no_circuit)?;
        if weights.ranks().len() > MAX_RANKS as usize || slots.wires() > u16::MAX.into() {
            return Err(TOO_WIDE.to_owned());
        }
        let lower = |gate: &isogauss_circuit::Gate| {
            let op = match gate.op {
                Op::Not => kernel::Op::Not,
                Op::And => kernel::Op::And,
                Op::AndNot => kernel::Op::AndNot,
                Op::Or => kernel::Op::Or,
                // Both operands of a zero are plane 0.
                Op::Xor | Op::Zero => kernel::Op::Xor,
                Op::Ternary(_) => return Err("runs two-input gates only"),
            };
            Ok(Gate {
                op,
                from: [gate.from[0] as u16, gate.from[1] as u16],
                to: gate.to as u16,
            })
        };
        Ok(Self {
            gates: slots.gates().iter().map(lower).collect::<Result<_, _>>()?,
            outputs: slots.outputs().iter().map(|&wire| wire as u16).collect(),
            planes: slots.wires(),
            weights,
            tree,
            circuit,
        })
    }
}

fn no_circuit(error: isogauss_circuit::Error) -> Refusal {
    format!("has no circuit for this law, as {error}")
}

narrow_by_view!(KnuthYaoTable);

impl NarrowTable for KnuthYaoTable {
    type View<'a> = Table<'a>;

    fn build(bell: &Bell, bits: u32) -> Result<Self, Refusal> {
        Self::new(Weights::for_bell(bell, bits, MAX_RANKS, 1).ok_or(TOO_WIDE)?)
    }

    fn view(&self) -> Table<'_> {
        let (inputs, fold) = (self.tree.depth(), self.weights.fold());
        Table::new(&self.gates, &self.outputs, inputs, self.planes, fold)
    }

    fn weights(&self) -> &Weights {
        &self.weights
    }

    fn table_bytes(&self) -> usize {
        size_of_val(self.gates.as_slice()) + size_of_val(self.outputs.as_slice())
    }

    fn describe(&self, draw: &mut Value) {
        draw["circuit"] = json!({
            "inputs": self.circuit.inputs(),
            "outputs": self.circuit.outputs().len(),
            "gates": self.circuit.gates().len(),
        });
    }
}

/// The modelled cost of one draw, if a circuit surely exists. The arguments are those of
/// [`alias::cost`](super::alias::cost).
pub fn cost(spread: f64, bits: u32) -> Option<u64> {
    // Each level takes a plane of random bytes, a few gates, and a gate for every two ranks.
    Some(100 + u64::from(bits + 8) * (32 + ranks(spread, bits)?) / 6)
}

/// `auto` asks this of every law, so it searches for no chain.
pub(super) fn estimate(request: &Request) -> Result<Estimate, Refusal> {
    let spread = request.bell.spread(request.bell.sigma());
    let bits = request.precision;
    // A draw of σ = 10 adds about two bits of width.
    let draws = 1 + u64::from((spread as u128 / 10).checked_ilog2().unwrap_or(0)).div_ceil(2);
    // From σ = 1 each level has an input of its own, and every draw of a chain is wider.
    let levels = if request.bell.sigma() < 1.0 { 0 } else { bits };
    Ok(Estimate {
        cost: draws * cost(spread.min(10.0), bits).unwrap_or(u32::MAX.into()),
        least_bytes: levels as usize * size_of::<Gate>(),
    })
}

pub(super) fn build(request: &Request) -> Result<KnuthYao, Refusal> {
    KnuthYao::new(request, Shape::search(request, cost)?)
}
