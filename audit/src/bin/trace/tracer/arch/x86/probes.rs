//! What to record before an x86-64 instruction.

use iced_x86::{Instruction, Mnemonic, OpKind, Register};
use isogauss::Backend;

use crate::tracer::record::{Kind, Step};

/// Where a recorded value is.
#[derive(Clone, Copy)]
pub enum Source {
    Register(Register),
    /// The instruction's memory operand.
    Memory,
}

/// A value to record, with the number of its low bytes that count.
pub type Wanted = (Kind, Source, usize);

fn whole(kind: Kind, register: Register) -> Wanted {
    (kind, Source::Register(register), register.size())
}

/// What decides the instruction's addresses and its time. RSP is left out, as each block records it.
pub fn wanted(instruction: &Instruction) -> Vec<Wanted> {
    let mut wanted = addresses(instruction);
    wanted.extend(operands(instruction));
    wanted.retain(|(_, source, _)| match source {
        Source::Register(r) => !matches!(r, Register::None | Register::RIP | Register::RSP),
        // A constant.
        Source::Memory => !instruction.is_ip_rel_memory_operand(),
    });
    wanted
}

fn addresses(instruction: &Instruction) -> Vec<Wanted> {
    use Mnemonic::*;
    let address = |register| whole(Kind::Address, register);
    let mask = |register| whole(Kind::Mask, register);
    let mnemonic = instruction.mnemonic();
    let mut wanted = Vec::new();
    for kind in instruction.op_kinds() {
        match kind {
            OpKind::MemorySegRSI => wanted.push(address(Register::RSI)),
            OpKind::MemorySegRDI | OpKind::MemoryESRDI => wanted.push(address(Register::RDI)),
            OpKind::Memory if !matches!(mnemonic, Lea | Nop) => {
                let index = if instruction.is_vsib() {
                    Kind::Index
                } else {
                    Kind::Address
                };
                wanted.push(address(instruction.memory_base()));
                wanted.push(whole(index, instruction.memory_index()));
                wanted.push(mask(instruction.op_mask()));
                match mnemonic {
                    // The number of the bit moves the address.
                    Bt | Btc | Btr | Bts => wanted.push(address(instruction.op1_register())),
                    Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => {
                        wanted.push(mask(instruction.op1_register()));
                    }
                    // AVX2's gathers have their mask here.
                    _ if instruction.is_vsib() => wanted.push(mask(instruction.op2_register())),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    if matches!(mnemonic, Maskmovdqu | Vmaskmovdqu) {
        wanted.push(mask(instruction.op2_register()));
    }
    let repeats = instruction.has_rep_prefix() || instruction.has_repne_prefix();
    if repeats && instruction.is_string_instruction() {
        assert!(
            instruction.rflags_modified() == 0,
            "a repeated comparison may stop anywhere"
        );
        wanted.push(address(Register::RCX));
    }
    wanted
}

/// The operands of instructions whose time depends on them, on some processor that has AVX2.
fn operands(instruction: &Instruction) -> Vec<Wanted> {
    use Mnemonic::*;
    // This is the size of the operation, even if it is on registers alone.
    let size = instruction.memory_size().size();
    let (kind, count) = match instruction.mnemonic() {
        Divsd | Divpd | Vdivsd | Vdivpd => (Kind::Binary64, 2),
        Sqrtsd | Sqrtpd | Vsqrtsd | Vsqrtpd => (Kind::Binary64, 1),
        Divss | Divps | Vdivss | Vdivps | Vdivsh | Vdivph => (Kind::Operand, 2),
        Sqrtss | Sqrtps | Vsqrtss | Vsqrtps | Vsqrtsh | Vsqrtph => (Kind::Operand, 1),
        // Before Zen 3, AMD's PDEP and PEXT take a time that depends on the mask.
        Div | Idiv | Pdep | Pext => (Kind::Operand, 1),
        Fld | Fild => panic!("x87 code is not constant time"),
        _ => return Vec::new(),
    };
    let last = instruction.op_count();
    let mut wanted: Vec<Wanted> = (last - count..last)
        .map(|i| match instruction.op_register(i) {
            Register::None => (kind, Source::Memory, size),
            // The low bytes of the register that AH is part of.
            r @ (Register::AH | Register::BH | Register::CH | Register::DH) => {
                (kind, Source::Register(r), 2)
            }
            r if instruction.is_broadcast() => whole(kind, r),
            r => (kind, Source::Register(r), size),
        })
        .collect();
    if matches!(instruction.mnemonic(), Div | Idiv) {
        wanted.push((kind, Source::Register(Register::RAX), size.max(2)));
        wanted.extend((size > 1).then_some((kind, Source::Register(Register::RDX), size)));
    }
    wanted
}

pub fn step(instruction: &Instruction) -> Step {
    use Mnemonic::*;
    let mnemonic = instruction.mnemonic();
    let uses = |test: fn(Register) -> bool| {
        (0..instruction.op_count()).any(|i| test(instruction.op_register(i)))
    };
    // Scalar code too has 16-byte registers, for its doubles, its copies and its zeros.
    let copies = matches!(mnemonic, Movaps | Movups | Movdqa | Movdqu | Xorps | Pxor);
    let aes = matches!(mnemonic, Aesenc | Vaesenc);
    let packed = aes || instruction.memory_size().is_packed() && !copies;
    let widths = [
        (Backend::Avx512, uses(Register::is_zmm)),
        (Backend::Avx2, uses(Register::is_ymm)),
        (Backend::Ssse3, uses(Register::is_xmm) && packed),
    ];
    Step {
        site: instruction.ip() as usize,
        vectors: widths.iter().find(|width| width.1).map(|width| width.0),
        aes,
    }
}
