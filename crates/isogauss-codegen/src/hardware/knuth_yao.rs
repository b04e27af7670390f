//! A Knuth-Yao circuit, cut into the stages of a pipeline.

use isogauss::internal::{KnuthYao, KnuthYaoTable};
use isogauss_circuit::Circuit;
use serde_json::json;

use super::design::{Design, Draw, EDGES};
use crate::kernel::knuth_yao::{edges, expression, in_planes};

/// The most two-input gates in a row within a stage.
const STAGE_DEPTH: usize = 12;

pub(super) fn design(chain: &KnuthYao) -> Design {
    let tables = || chain.draws.iter().map(|draw| &draw.table);
    let highest = tables().flat_map(|table| heights(&table.circuit)).max();
    let stages = highest.unwrap_or(0).div_ceil(STAGE_DEPTH).max(1);
    Design {
        template: "knuth_yao",
        draws: tables().map(|table| draw(table, stages)).collect(),
        multipliers: chain.multipliers.clone(),
        stages: 1 + stages,
        library_bytes: in_planes,
    }
}

/// For each wire, the most gates on a path from it to an output.
fn heights(circuit: &Circuit) -> Vec<usize> {
    let mut heights = vec![0; circuit.wires()];
    for gate in circuit.gates().iter().rev() {
        for &wire in gate.operands() {
            heights[wire] = heights[wire].max(heights[gate.to] + 1);
        }
    }
    heights
}

/// Each gate goes into the latest stage that it can, so that few but the inputs need delaying.
/// Stage 0 holds the inputs alone.
fn draw(table: &KnuthYaoTable, stages: usize) -> Draw {
    let (circuit, weights) = (&table.circuit, &table.weights);
    let (inputs, heights) = (circuit.inputs(), heights(circuit));
    let born = |wire: usize| {
        if wire < inputs {
            0
        } else {
            stages - heights[wire] / STAGE_DEPTH
        }
    };
    let signal = |wire: usize, stage: usize| match stage {
        0 => format!("bits_d[{}]", 1 + wire),
        _ if stage == born(wire) => format!("w{wire}_d"),
        _ => format!("w{wire}_{stage}_q"),
    };
    let mut last_use = vec![0; circuit.wires()];
    let mut gates = Vec::new();
    for gate in circuit.gates() {
        let stage = born(gate.to);
        for &wire in gate.operands() {
            last_use[wire] = last_use[wire].max(stage);
        }
        let value = expression(gate, "1'b0", |wire| signal(wire, stage));
        gates.push((signal(gate.to, stage), value));
    }
    for &wire in circuit.outputs() {
        last_use[wire] = stages;
    }
    let delays = (0..circuit.wires()).flat_map(|wire| {
        let held = born(wire)..last_use[wire];
        held.map(move |stage| (signal(wire, stage + 1), signal(wire, stage)))
    });
    let outputs = circuit.outputs().iter().rev();
    Draw {
        input_bits: 1 + inputs,
        rank_bits: circuit.outputs().len().max(1) as u32,
        fields: json!({
            "fold": format!("{:?}", weights.fold()),
            "gates": gates,
            "delays": delays.collect::<Vec<_>>(),
            "outputs": outputs.map(|&wire| signal(wire, stages)).collect::<Vec<_>>(),
        }),
        edges: edges(inputs, EDGES),
    }
}
