//! The proof that a circuit equals its tree on all 2^n inputs.
//!
//! Every input is k ones, a zero, a window and a rest, or else all ones. The proof runs the circuit
//! for each k and each value of the window, in a logic of three values, with the rest *unknown*. A
//! gate's result is known only if every setting of its unknown operands gives it. So if all outputs
//! are known and spell the tree's rank, the rest cannot matter.

use std::array::from_fn;

use crate::program::{Op, Program};
use crate::{Error, Tree};

/// Words of cases that run together.
const WORDS: usize = 4;
/// Bit i of each lane's number.
const LANE_BITS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The lanes in which a wire may be 0, and those in which it may be 1.
type Maybe = [u64; 2];

const UNKNOWN: Maybe = [u64::MAX; 2];

fn known(ones: u64) -> Maybe {
    [!ones, ones]
}

fn apply(op: Op, [a, b, c]: [&[Maybe; WORDS]; 3]) -> [Maybe; WORDS] {
    match op {
        Op::Zero => [known(0); WORDS],
        Op::Not => from_fn(|i| [a[i][1], a[i][0]]),
        Op::And => from_fn(|i| [a[i][0] | b[i][0], a[i][1] & b[i][1]]),
        Op::AndNot => from_fn(|i| [a[i][0] | b[i][1], a[i][1] & b[i][0]]),
        Op::Or => from_fn(|i| [a[i][0] & b[i][0], a[i][1] | b[i][1]]),
        Op::Xor => from_fn(|i| {
            let ([a0, a1], [b0, b1]) = (a[i], b[i]);
            [a0 & b0 | a1 & b1, a0 & b1 | a1 & b0]
        }),
        Op::Ternary(table) => from_fn(|i| {
            let mut result = [0; 2];
            for row in 0..8 {
                result[usize::from(table) >> row & 1] |=
                    a[i][row >> 2] & b[i][row >> 1 & 1] & c[i][row & 1];
            }
            result
        }),
    }
}

/// 64 cases of one group: the windows `first` to `first` + 63, and their ranks.
struct Cases<'a> {
    group: usize,
    first: usize,
    ranks: &'a [u16],
}

impl Cases<'_> {
    fn input(&self, i: usize, window: usize) -> Maybe {
        match (self.group + window).checked_sub(i) {
            None => UNKNOWN,
            Some(_) if i < self.group => known(u64::MAX),
            Some(_) if i == self.group => known(0),
            Some(bit @ ..6) => known(LANE_BITS[bit]),
            Some(bit) => known(((self.first >> bit & 1) as u64).wrapping_neg()),
        }
    }

    fn output(&self, bit: usize) -> Maybe {
        let lanes = self.ranks.iter().rev();
        known(lanes.fold(0, |word, rank| word << 1 | u64::from(rank >> bit & 1)))
    }
}

pub(crate) fn prove(program: &Program, tree: &Tree) -> Result<(), Error> {
    if (program.inputs, program.outputs.len()) != (tree.depth(), tree.rank_bits()) {
        return Err(Error::Unproved { group: 0 });
    }
    let window = tree.window().max(LANE_BITS.len());
    let groups: Vec<_> = (0..=tree.depth()).map(|k| tree.group(k, window)).collect();
    let mut all = Vec::new();
    for (group, ranks) in groups.iter().enumerate() {
        let words = ranks.chunks(64).zip((0..).step_by(64));
        all.extend(words.map(|(ranks, first)| Cases {
            group,
            first,
            ranks,
        }));
    }

    let mut wires = vec![[UNKNOWN; WORDS]; program.wires()];
    for cases in all.chunks(WORDS) {
        // A wire that is read before it is written holds anything.
        wires.fill([UNKNOWN; WORDS]);
        for (i, wire) in wires[..program.inputs].iter_mut().enumerate() {
            for (word, cases) in wire.iter_mut().zip(cases) {
                *word = cases.input(i, window);
            }
        }
        for gate in &program.gates {
            let [a, b, c] = gate.from;
            wires[gate.to] = apply(gate.op, [&wires[a], &wires[b], &wires[c]]);
        }
        for (bit, &wire) in program.outputs.iter().enumerate() {
            for (word, cases) in wires[wire].iter().zip(cases) {
                if *word != cases.output(bit) {
                    return Err(Error::Unproved { group: cases.group });
                }
            }
        }
    }
    Ok(())
}
