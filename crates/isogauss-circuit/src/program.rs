//! Gates, and lists of them.

/// What a gate computes from its operands a, b and c.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// 0, with no operand.
    Zero,
    /// `!a`.
    Not,
    /// `a & b`.
    And,
    /// `a & !b`.
    AndNot,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// Bit 4a + 2b + c of this table, as in `vpternlog`. Only three-input forms have it.
    Ternary(u8),
}

impl Op {
    /// The number of operands.
    pub fn arity(self) -> usize {
        match self {
            Self::Zero => 0,
            Self::Not => 1,
            Self::And | Self::AndNot | Self::Or | Self::Xor => 2,
            Self::Ternary(_) => 3,
        }
    }

    /// The gate's value in each bit of a word.
    pub fn apply(self, [a, b, c]: [u64; 3]) -> u64 {
        match self {
            Self::Zero => 0,
            Self::Not => !a,
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Ternary(table) => {
                let literal = |word: u64, wanted: u8| if wanted == 0 { !word } else { word };
                let rows = (0..8).filter(|row| table >> row & 1 == 1);
                rows.fold(0, |sum, row| {
                    sum | literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1)
                })
            }
        }
    }
}

/// One step of a circuit. It reads its operands before it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// What it computes.
    pub op: Op,
    /// The wires a, b and c. Those that `op` does not read are 0.
    pub from: [usize; 3],
    /// The wire that it writes.
    pub to: usize,
}

impl Gate {
    /// The wires that it reads.
    pub fn operands(&self) -> &[usize] {
        &self.from[..self.op.arity()]
    }
}

/// Gates in the order in which to run them, with no promise about what they compute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<usize>,
}

impl Program {
    pub fn wires(&self) -> usize {
        let ends = self.gates.iter().map(|gate| gate.to + 1);
        ends.fold(self.inputs, usize::max)
    }
}
