//! Bitsliced Knuth-Yao: a straight-line circuit, run on a whole batch at once.
//!
//! Each wire is a *plane*, with one bit for each sample. The gates, and so the instructions and
//! addresses, depend on the law alone.

use crate::alias::{BATCH, unfold};
use crate::arch::{Cpu, Simd, Task};
use crate::convolution::Narrow;
use crate::fold::Fold;

/// Bytes in a plane. Sample 128·b + j has bit b of byte j.
pub const PLANE: usize = BATCH / 8;

type Plane = [u8; PLANE];

/// What a gate computes from its operands a and b.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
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
}

/// One gate, on numbered planes.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// What it computes.
    pub op: Op,
    /// The planes a and b.
    pub from: [u16; 2],
    /// The plane that it writes.
    pub to: u16,
}

/// A circuit that gives ranks below 255. The first planes start as its inputs.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    gates: &'a [Gate],
    outputs: &'a [u16],
    inputs: usize,
    planes: usize,
    fold: Fold,
}

impl<'a> Table<'a> {
    /// The gates use `planes` planes, and leave the rank's bits, from the least, in `outputs`.
    ///
    /// # Panics
    ///
    /// If there are more than eight outputs, or more inputs than planes.
    pub const fn new(
        gates: &'a [Gate],
        outputs: &'a [u16],
        inputs: usize,
        planes: usize,
        fold: Fold,
    ) -> Self {
        assert!(outputs.len() <= 8 && inputs <= planes);
        Self {
            gates,
            outputs,
            inputs,
            planes,
            fold,
        }
    }
}

impl Narrow for Table<'_> {
    /// A plane of signs, and then one for each input.
    fn batch_bytes(&self) -> usize {
        (1 + self.inputs) * PLANE
    }

    /// Those and the other planes, and two in which to gather bytes.
    fn scratch_bytes(&self) -> usize {
        (3 + self.planes) * PLANE
    }

    #[inline]
    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        cpu.run(RunGates {
            table: self,
            planes: random[..self.scratch_bytes()].as_chunks_mut().0,
            k,
            sums,
        });
    }
}

struct RunGates<'a> {
    table: &'a Table<'a>,
    planes: &'a mut [Plane],
    k: i16,
    sums: &'a mut [i16; BATCH],
}

impl Task for RunGates<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const LOW_BITS: u64 = u64::MAX / 255;
        let [signs, planes @ .., ranks, tops] = self.planes else {
            unreachable!("the scratch space has three planes of its own")
        };
        let mut gates = self.table.gates;
        while let Some(first) = gates.first() {
            gates = match first.op {
                Op::Xor => run(gates, planes, |a, b| a ^ b),
                Op::And => run(gates, planes, |a, b| a & b),
                Op::Or => run(gates, planes, |a, b| a | b),
                Op::AndNot => run(gates, planes, |a, b| a & !b),
                Op::Not => run(gates, planes, |a, _| !a),
            };
        }
        for (bit, sums) in self.sums.as_chunks_mut::<PLANE>().0.iter_mut().enumerate() {
            let mut gathered = [0; PLANE];
            for &output in self.table.outputs.iter().rev() {
                let plane = &planes[usize::from(output)];
                gathered = combine(&gathered, plane, |high, low| {
                    high << 1 | low >> bit & LOW_BITS
                });
            }
            (*ranks, *tops) = (gathered, combine(signs, signs, |all, _| all << (7 - bit)));
            for at in (0..PLANE).step_by(S::LANES) {
                let (rank, top) = (simd.load(&ranks[at..]), simd.load(&tops[at..]));
                let (magnitude, negative) = unfold(simd, self.table.fold, rank, top);
                simd.scale_add(&mut sums[at..], self.k, magnitude, negative);
            }
        }
    }
}

/// Runs the first gates, for as long as they have one operation, `op`. Returns the others.
#[inline(always)]
fn run<'a>(gates: &'a [Gate], planes: &mut [Plane], op: impl Fn(u64, u64) -> u64) -> &'a [Gate] {
    let (mut rest, kind) = (gates, gates[0].op);
    while let [gate, later @ ..] = rest
        && gate.op == kind
    {
        let (a, b) = (usize::from(gate.from[0]), usize::from(gate.from[1]));
        planes[usize::from(gate.to)] = combine(&planes[a], &planes[b], &op);
        rest = later;
    }
    rest
}

/// Applies `op` word by word. The compiler turns this into the back end's vectors.
#[inline(always)]
fn combine(a: &Plane, b: &Plane, op: impl Fn(u64, u64) -> u64) -> Plane {
    let mut result = [0; PLANE];
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    for (word, (&a, &b)) in result.as_chunks_mut().0.iter_mut().zip(words) {
        *word = op(u64::from_le_bytes(a), u64::from_le_bytes(b)).to_le_bytes();
    }
    result
}
