//! `knuth-yao`.

use isogauss::Error;
use isogauss::internal::{KnuthYao, KnuthYaoTable};
use isogauss_circuit::{Circuit, Gate, Op};
use isogauss_core::alias::BATCH;
use isogauss_core::knuth_yao::PLANE;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::chain;
use crate::listing::{DRAW_NAMES, Listing};
use crate::test_bytes::TestBytes;

const LINE_WIDTH: usize = 96;

pub(super) fn listing(plan: &KnuthYao, bits: u32) -> Result<Listing, Error> {
    let tables = || plan.draws.iter().map(|draw| &draw.table);
    let (mut fields, mut buffers) =
        chain::describe(&plan.multipliers, plan.draws.len(), plan.reach.into(), bits);
    let draws: Result<Value, _> = tables().zip(DRAW_NAMES).map(describe).collect();
    fields["draws"] = draws.map_err(|error| Error::unsupported(error.to_string()))?;
    // The ranks and the signs, a byte each, take the place of the first planes.
    let planes = tables().map(|table| (1 + table.circuit.inputs()) * PLANE);
    buffers.push(("random", 8, planes.fold(2 * BATCH, usize::max)));
    let inputs = plan.draws[0].table.circuit.inputs();
    let edges = edges(inputs, BATCH);
    Ok(Listing {
        template: "knuth_yao",
        batch: BATCH,
        buffers,
        fields,
        edges: in_planes(&edges.iter().collect::<Vec<_>>(), 1 + inputs),
        densities: &[],
        tour: None,
    })
}

fn describe((table, name): (&KnuthYaoTable, &str)) -> Result<Value, isogauss_circuit::Error> {
    let three_input = table.circuit.three_input(&table.tree)?;
    Ok(json!({
        "name": name,
        "fold": format!("{:?}", table.weights.fold()),
        "inputs": table.circuit.inputs(),
        "rank_bits": table.circuit.outputs().len(),
        "two_input": code(&table.circuit.in_slots(&table.tree)?),
        "three_input": code(&three_input.in_slots(&table.tree)?),
    }))
}

/// A gate as an expression of C or Verilog.
pub(crate) fn expression(gate: &Gate, zero: &str, wire: impl Fn(usize) -> String) -> String {
    let operand = |i: usize| wire(gate.from[i]);
    match gate.op {
        Op::Zero => zero.to_owned(),
        Op::Not => format!("~{}", operand(0)),
        Op::And => format!("{} & {}", operand(0), operand(1)),
        Op::AndNot => format!("{} & ~{}", operand(0), operand(1)),
        Op::Or => format!("{} | {}", operand(0), operand(1)),
        Op::Xor => format!("{} ^ {}", operand(0), operand(1)),
        Op::Ternary(table) => {
            let operands = [0, 1, 2].map(operand).join(", ");
            format!("GATE({operands}, {table:#04x})")
        }
    }
}

/// The circuit as assignments. An input is loaded just before its first use.
fn code(circuit: &Circuit) -> Value {
    let name = |wire: usize| format!("w{wire}");
    let (mut statements, mut live) = (Vec::new(), vec![false; circuit.wires()]);
    let load = |wires: &[usize], live: &mut [bool], statements: &mut Vec<String>| {
        for &wire in wires {
            if !std::mem::replace(&mut live[wire], true) {
                statements.push(format!("w{wire} = input(at, {wire});"));
            }
        }
    };
    for gate in circuit.gates() {
        load(gate.operands(), &mut live, &mut statements);
        live[gate.to] = true;
        let value = expression(gate, "splat(0)", name);
        statements.push(format!("w{} = {value};", gate.to));
    }
    load(circuit.outputs(), &mut live, &mut statements);
    let wires = (0..live.len()).filter(|&wire| live[wire]);
    json!({
        "gates": circuit.gates().len(),
        "wires": wires.map(name).collect::<Vec<_>>(),
        "statements": fill_lines(&statements),
        "outputs": circuit.outputs().iter().copied().map(name).collect::<Vec<_>>(),
    })
}

fn fill_lines(statements: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for statement in statements {
        match lines.last_mut() {
            Some(line) if line.len() + statement.len() < LINE_WIDTH => {
                *line += &format!(" {statement}")
            }
            _ => lines.push(format!("    {statement}")),
        }
    }
    lines.join("\n")
}

/// `count` draws, each a sign and then `inputs` bits, whose first zeros span every level.
pub(crate) fn edges(inputs: usize, count: usize) -> Vec<BigUint> {
    let mut uniform = TestBytes::new(1);
    let draw = |i: usize| {
        let ones = i * inputs / (count - 1);
        let mut draw = BigUint::ZERO;
        for (bit, random) in (0..=inputs).zip(&mut uniform) {
            let value = (1..=ones).contains(&bit) || (bit != ones + 1 && random >= 0x80);
            draw.set_bit(bit as u64, value);
        }
        draw
    };
    (0..count).map(draw).collect()
}

/// The bytes of a batch that starts with these draws, of `bits` bits each.
pub(crate) fn in_planes(draws: &[&BigUint], bits: usize) -> Vec<u8> {
    let mut bytes = vec![0; bits * PLANE];
    for (bit, plane) in (0..).zip(bytes.chunks_mut(PLANE)) {
        for (i, draw) in draws.iter().enumerate() {
            plane[i % PLANE] |= u8::from(draw.bit(bit)) << (i / PLANE);
        }
    }
    bytes
}
