//! The form of a trace, which is the same on every processor.
//!
//! A trace is a list of words. Each time that a block runs it adds its own number, and then one
//! word for each of its probes.

use std::fmt;

use isogauss::Backend;

/// What must not depend on a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))] // NEON has no gathers or masks.
pub enum Kind {
    /// The address of the next instruction.
    Branch,
    /// A register that forms a memory address, or the length of a string instruction.
    Address,
    /// The indices of a gather or a scatter.
    Index,
    /// The mask of a load or a store.
    Mask,
    /// An operand of an instruction whose time depends on it, other than those below.
    Operand,
    /// An operand of a binary64 division or square root.
    Binary64,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Branch => "a secret branch",
            Self::Address => "a secret address",
            Self::Index => "secret indices",
            Self::Mask => "a secret mask on memory",
            Self::Operand | Self::Binary64 => "a secret operand of variable latency",
        })
    }
}

/// One word that is recorded before an instruction runs.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// The instruction's address.
    pub site: usize,
    pub kind: Kind,
    /// The bits of the word that the instruction uses.
    pub bits: u64,
}

/// One instruction.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub site: usize,
    /// The back end whose vectors it works on.
    pub vectors: Option<Backend>,
    /// Whether it is a round of AES.
    pub aes: bool,
}

/// Instructions that always run together. Only the last can be a branch.
#[derive(Debug, Default)]
pub struct Block {
    pub steps: Vec<Step>,
    pub probes: Vec<Probe>,
}

/// The blocks of a piece of a trace, each with its place there and the words of its probes.
pub fn visits<'a>(
    blocks: &'a [Block],
    words: &'a [u64],
) -> impl Iterator<Item = (usize, &'a Block, &'a [u64])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, block) = (next, &blocks[*words.get(next)? as usize]);
        next += 1 + block.probes.len();
        Some((at, block, &words[at + 1..next]))
    })
}
