//! Copies a block of x86-64 code, so that it records its probes and then goes to `dispatch`.

use std::mem::offset_of;

use iced_x86::{
    Code, Encoder, FlowControl, IcedError, Instruction, MemoryOperand, OpKind, Register,
};

use super::probes::{self, Source, Wanted};
use super::{SHARED, Shared, decode, dispatch};
use crate::tracer::record::{Block, Kind, Probe};

const MAX_STEPS: usize = 128;

const GUEST_STACK: usize = offset_of!(Shared, guest_stack);
const CURSOR: usize = offset_of!(Shared, cursor);
const NEXT: usize = offset_of!(Shared, next);
const SPARE_VALUE: usize = offset_of!(Shared, spare);
const SPARE_BASE: usize = SPARE_VALUE + 8;

/// The block at `start`, and the code of its copy for the address `origin`.
pub fn block(start: usize, number: usize, origin: usize) -> (Block, Vec<u8>) {
    let mut copy = Writer {
        origin,
        bytes: Vec::with_capacity(1024),
        encoder: Encoder::new(64),
        block: Block::default(),
    };
    copy.enter(start, number);
    let mut site = start;
    while let Some(next) = copy.step(site) {
        site = next;
    }
    (copy.block, copy.bytes)
}

struct Writer {
    origin: usize,
    bytes: Vec<u8>,
    encoder: Encoder,
    block: Block,
}

/// The parts of a copy.
impl Writer {
    /// Records the block's number and the guest's RSP, and gives the guest that RSP back.
    fn enter(&mut self, site: usize, number: usize) {
        self.load(Register::RSP, CURSOR);
        self.push_constant(number as u32);
        self.with_field(&[0xFF, 0x35], GUEST_STACK); // push
        self.note(site, Kind::Address, 8);
        self.close_log();
    }

    /// Adds an instruction. Returns the address of the next, unless the block has ended.
    fn step(&mut self, site: usize) -> Option<usize> {
        let (instruction, bytes) = decode(site);
        let after = site + bytes.len();
        self.block.steps.push(probes::step(&instruction));
        self.record(&instruction, &probes::wanted(&instruction));
        let target = instruction.near_branch_target() as usize;
        match instruction.flow_control() {
            FlowControl::UnconditionalBranch => self.leave_for(target),
            FlowControl::ConditionalBranch => self.branch(instruction, after),
            FlowControl::Call if instruction.is_call_near() => {
                self.push_address(after);
                self.leave_for(target);
            }
            FlowControl::IndirectBranch | FlowControl::IndirectCall => {
                self.with_operand(&instruction, 0, |copy| copy.store(NEXT, Register::RAX));
                if instruction.is_call_near_indirect() {
                    self.push_address(after);
                }
                self.leave_for_next();
            }
            FlowControl::Return => {
                assert_eq!(instruction.code(), Code::Retnq);
                self.with_field(&[0x8F, 0x05], NEXT); // pop
                self.leave_for_next();
            }
            flow => {
                if instruction.is_ip_rel_memory_operand() {
                    self.relocate(instruction);
                } else {
                    self.bytes.extend(bytes);
                }
                // Within a block, RSP may move only by constants.
                let moves_stack = instruction.op0_register() == Register::RSP
                    && matches!(instruction.op1_kind(), OpKind::Register | OpKind::Memory);
                if flow == FlowControl::Next && !moves_stack && self.block.steps.len() < MAX_STEPS {
                    return Some(after);
                }
                self.leave_for(after);
            }
        }
        None
    }

    fn record(&mut self, instruction: &Instruction, wanted: &[Wanted]) {
        let site = instruction.ip() as usize;
        let mut open = false;
        for &(kind, source, size) in wanted {
            if let Source::Register(register) = source {
                if !std::mem::replace(&mut open, true) {
                    self.open_log();
                }
                self.push(register, size);
                self.note(site, kind, size);
            }
        }
        if open {
            self.close_log();
        }
        for &(kind, source, size) in wanted {
            if let Source::Memory = source {
                for offset in (0..size).step_by(8) {
                    self.with_operand(instruction, offset, |copy| {
                        copy.open_log();
                        copy.push(Register::RAX, 8);
                        copy.close_log();
                    });
                }
                self.note(site, kind, size);
            }
        }
    }

    /// Lists the probes of a value of `size` bytes.
    fn note(&mut self, site: usize, kind: Kind, size: usize) {
        let bits = u64::MAX >> (64 - 8 * size.min(8));
        let probes = std::iter::repeat_n(Probe { site, kind, bits }, size.div_ceil(8));
        self.block.probes.extend(probes);
    }

    /// Adds `body`, which finds in RAX the instruction's memory operand, or else its first register.
    fn with_operand(&mut self, of: &Instruction, offset: usize, body: impl FnOnce(&mut Self)) {
        self.store(SPARE_VALUE, Register::RAX);
        let load = if of.op_kinds().any(|kind| kind == OpKind::Memory) {
            let operand = MemoryOperand::new(
                of.memory_base(),
                of.memory_index(),
                of.memory_index_scale(),
                of.memory_displacement64() as i64 + offset as i64,
                8,
                false,
                of.segment_prefix(),
            );
            Instruction::with2(Code::Mov_r64_rm64, Register::RAX, operand)
        } else {
            Instruction::with2(Code::Mov_r64_rm64, Register::RAX, of.op0_register())
        };
        if of.is_ip_rel_memory_operand() {
            self.relocate(load.expect("the operands fit"));
        } else {
            self.encode(load);
        }
        body(self);
        self.load(Register::RAX, SPARE_VALUE);
    }

    /// Adds an instruction whose operand is relative to RIP, and may be out of the copy's reach.
    fn relocate(&mut self, mut instruction: Instruction) {
        let used = |r| (0..4).any(|i| instruction.op_register(i).full_register() == r);
        let free = [Register::RSI, Register::RDI, Register::RBP];
        let base = free.into_iter().find(|&r| !used(r)).expect("one is free");
        self.store(SPARE_BASE, base);
        self.set(base, instruction.ip_rel_memory_address() as usize);
        instruction.set_memory_base(base);
        instruction.set_memory_displacement64(0);
        instruction.set_memory_displ_size(1);
        self.encode(Ok(instruction));
        self.load(base, SPARE_BASE);
    }

    /// The same condition chooses between two ways out.
    fn branch(&mut self, mut instruction: Instruction, after: usize) {
        let target = instruction.near_branch_target() as usize;
        instruction.as_short_branch();
        instruction.set_near_branch64(self.here() as u64);
        self.encode(Ok(instruction));
        let end = self.bytes.len();
        self.leave_for(after);
        self.bytes[end - 1] = (self.bytes.len() - end) as u8;
        self.leave_for(target);
    }

    fn leave_for(&mut self, address: usize) {
        self.store(GUEST_STACK, Register::RSP);
        self.set(Register::RSP, address);
        self.relative(&[0xE9], dispatch as *const () as usize); // jmp
    }

    fn leave_for_next(&mut self) {
        self.store(GUEST_STACK, Register::RSP);
        self.load(Register::RSP, NEXT);
        self.relative(&[0xE9], dispatch as *const () as usize); // jmp
    }

    fn open_log(&mut self) {
        self.store(GUEST_STACK, Register::RSP);
        self.load(Register::RSP, CURSOR);
    }

    fn close_log(&mut self) {
        self.store(CURSOR, Register::RSP);
        self.load(Register::RSP, GUEST_STACK);
    }
}

/// Single instructions, none of which changes a flag. The commonest are written as bytes, since
/// the encoder is slow under emulation.
impl Writer {
    fn here(&self) -> usize {
        self.origin + self.bytes.len()
    }

    fn encode(&mut self, instruction: Result<Instruction, IcedError>) {
        let here = self.here() as u64;
        self.encoder.set_buffer(std::mem::take(&mut self.bytes));
        let encoded = instruction.and_then(|instruction| self.encoder.encode(&instruction, here));
        encoded.expect("the instruction has an encoding");
        self.bytes = self.encoder.take_buffer();
    }

    /// An instruction that ends with its distance from `address`.
    fn relative(&mut self, opcode: &[u8], address: usize) {
        self.bytes.extend(opcode);
        let distance = i32::try_from(address.wrapping_sub(self.here() + 4) as isize);
        self.bytes
            .extend(distance.expect("it is near").to_le_bytes());
    }

    fn with_field(&mut self, opcode: &[u8], field: usize) {
        self.relative(opcode, (&raw const SHARED).addr() + field);
    }

    /// This and the next two take the first eight registers only.
    fn load(&mut self, register: Register, field: usize) {
        self.with_field(&[0x48, 0x8B, (register.number() as u8) << 3 | 5], field);
    }

    fn store(&mut self, field: usize, register: Register) {
        self.with_field(&[0x48, 0x89, (register.number() as u8) << 3 | 5], field);
    }

    fn set(&mut self, register: Register, value: usize) {
        self.bytes.extend([0x48, 0xB8 + register.number() as u8]);
        self.bytes.extend(value.to_le_bytes());
    }

    fn push_constant(&mut self, value: u32) {
        self.bytes.push(0x68);
        self.bytes.extend(value.to_le_bytes());
    }

    fn push_address(&mut self, address: usize) {
        self.push_constant(address as u32);
        self.bytes.extend([0xC7, 0x44, 0x24, 4]); // mov dword [rsp + 4]
        self.bytes.extend(((address >> 32) as u32).to_le_bytes());
    }

    /// Pushes the words that hold the low `size` bytes of any register.
    fn push(&mut self, register: Register, size: usize) {
        let number = register.full_register().number() as u8;
        if register.is_gpr() {
            self.bytes.extend([0x40 | number >> 3, 0x50 | number & 7]);
            return;
        }
        let size = size.next_multiple_of(8);
        let below = MemoryOperand::with_base_displ(Register::RSP, -(size as i64));
        self.encode(Instruction::with2(Code::Lea_r64_m, Register::RSP, below));
        let code = match (size, number < 16) {
            _ if register.is_k() => Code::VEX_Kmovq_m64_kr,
            (8, true) => Code::VEX_Vmovq_xmmm64_xmm,
            (8, false) => Code::EVEX_Vmovq_xmmm64_xmm,
            (16, true) => Code::VEX_Vmovdqu_xmmm128_xmm,
            (16, false) => Code::EVEX_Vmovdqu64_xmmm128_k1z_xmm,
            (32, true) => Code::VEX_Vmovdqu_ymmm256_ymm,
            (32, false) => Code::EVEX_Vmovdqu64_ymmm256_k1z_ymm,
            _ => Code::EVEX_Vmovdqu64_zmmm512_k1z_zmm,
        };
        let top = MemoryOperand::with_base(Register::RSP);
        self.encode(Instruction::with2(code, top, register));
    }
}
