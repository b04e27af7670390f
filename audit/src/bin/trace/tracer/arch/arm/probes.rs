//! What to record before an A64 instruction.

use isogauss::Backend;
use yaxpeax_arm::armv8::a64::{Instruction, Opcode, Operand, SIMDSizeCode, SizeCode};

use crate::tracer::record::{Kind, Step};

/// Where a recorded word is.
#[derive(Clone, Copy)]
pub enum Source {
    /// X0 to X30, or SP.
    Integer(u16),
    /// Vector n has words 2n and 2n + 1.
    Vector(u16),
}

/// The bits of an integer register that an operand uses.
pub fn bits(size: SizeCode) -> u64 {
    u64::MAX >> if size == SizeCode::W { 32 } else { 0 }
}

/// What decides the instruction's addresses and its time. SP is left out, as each block records it.
pub fn wanted(instruction: &Instruction) -> Vec<(Kind, Source, u64)> {
    use {Opcode::*, Operand::*};
    let address = |n, size| (Kind::Address, Source::Integer(n), bits(size));
    let float = |size| match size {
        SIMDSizeCode::D => (Kind::Binary64, u64::MAX),
        _ => (Kind::Operand, bits(SizeCode::W)),
    };
    let mut wanted = Vec::new();
    for (place, operand) in instruction.operands.into_iter().enumerate() {
        match (instruction.opcode, place, operand) {
            (.., RegPreIndex(n, ..) | RegPostIndex(n, _) | RegPostIndexReg(n, _))
            // Operations on a cache line, such as DC ZVA.
            | (SYS(_), _, Register(_, n)) => wanted.push(address(n, SizeCode::X)),
            (.., RegRegOffset(n, index, size, ..)) => {
                wanted.extend([address(n, SizeCode::X), address(index, size)]);
            }
            (UDIV | SDIV, 1.., Register(size, n)) => {
                wanted.push((Kind::Operand, Source::Integer(n), bits(size)));
            }
            (FDIV | FSQRT, 1.., SIMDRegister(size, n)) => {
                wanted.push((float(size).0, Source::Vector(2 * n), float(size).1));
            }
            (FDIV | FSQRT, 1.., SIMDRegisterElements(width, n, size)) => {
                let words = 2 * n..=2 * n + u16::from(width == SIMDSizeCode::Q);
                wanted.extend(words.map(|i| (float(size).0, Source::Vector(i), u64::MAX)));
            }
            _ => {}
        }
    }
    wanted.retain(|wanted| !matches!(wanted.1, Source::Integer(31)));
    wanted
}

pub fn step(site: usize, instruction: &Instruction) -> Step {
    let vector = |operand: &Operand| matches!(operand, Operand::SIMDRegisterElements(..));
    Step {
        site,
        vectors: (instruction.operands.iter().any(vector)).then_some(Backend::Neon),
        aes: instruction.opcode == Opcode::AESE,
    }
}
