//! The stepper for x86-64.
//!
//! Each block of the guest is copied once, with code that records its probes. The copies pass
//! control to each other through `dispatch`, which returns here for a block that it cannot find or
//! when the log is full. Between guest instructions RSP is the scratch register, as pushing onto
//! the log changes no flag.

mod copy;
pub mod planted;
mod probes;
mod trap;

use std::arch::naked_asm;
use std::collections::HashMap;
use std::mem::offset_of;

use iced_x86::{Decoder, DecoderOptions, FastFormatter, Instruction};

use super::{Code, END, call, heap, stack};
use crate::tracer::record::Block;

/// Entries of the table in which `dispatch` looks for a copy.
const TABLE: usize = 1 << 18;
const LOG_WORDS: usize = 1 << 15;
/// No block adds more to the log.
const BLOCK_WORDS: usize = 1 << 12;

/// What the copies, the switches and the stepper share.
#[repr(C, align(64))]
struct Shared {
    /// The guest's vector registers, in the form of XSAVE.
    vectors: [u32; 1024],
    /// Its other registers while it is stopped, as `dispatch` pushes them.
    registers: [usize; 16],
    guest_stack: usize,
    host_stack: usize,
    /// The address of the guest's next instruction, and of its copy.
    next: usize,
    copy: usize,
    /// These keep registers that a copy borrows.
    spare: [usize; 2],
    /// The last word of the log, which grows downwards.
    cursor: *mut u64,
    limit: *mut u64,
    table: *const [usize; 2],
}

// SAFETY: every field may be zero.
static mut SHARED: Shared = unsafe { std::mem::zeroed() };

/// The places in `registers` of the first argument and the flags.
const RDI: usize = 9;
const FLAGS: usize = 15;
/// x87, SSE, AVX and AVX-512.
const XSAVE_PARTS: u32 = 0xE7;

/// Goes on at the guest address in RSP. The guest's own RSP is in `guest_stack`.
#[unsafe(naked)]
unsafe extern "C" fn dispatch() {
    naked_asm!(
        "mov [rip + {shared} + {next}], rsp",
        "lea rsp, [rip + {shared} + {guest_stack}]",
        "pushfq; push rax; push rcx",
        "mov rax, [rip + {shared} + {cursor}]",
        "cmp rax, [rip + {shared} + {limit}]",
        "jb 2f",
        "mov rax, [rip + {shared} + {next}]",
        "mov ecx, eax; and ecx, {last}; shl ecx, 4",
        "add rcx, [rip + {shared} + {table}]",
        "cmp rax, [rcx]",
        "jne 2f",
        "mov rax, [rcx + 8]",
        "mov [rip + {shared} + {copy}], rax",
        "pop rcx; pop rax; popfq",
        "jmp [rip + {shared} + {copy}]",
        // Return from `resume`.
        "2:",
        ".irp r, rdx, rbx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15; push \\r; .endr",
        "mov eax, {parts}; xor edx, edx",
        "xsave64 [rip + {shared}]",
        "mov rsp, [rip + {shared} + {host_stack}]",
        ".irp r, r15, r14, r13, r12, rbp, rbx; pop \\r; .endr",
        "cld; vzeroupper; ret",
        shared = sym SHARED,
        guest_stack = const offset_of!(Shared, guest_stack),
        host_stack = const offset_of!(Shared, host_stack),
        next = const offset_of!(Shared, next),
        copy = const offset_of!(Shared, copy),
        cursor = const offset_of!(Shared, cursor),
        limit = const offset_of!(Shared, limit),
        table = const offset_of!(Shared, table),
        last = const TABLE - 1,
        parts = const XSAVE_PARTS,
    )
}

/// Runs the guest from `copy`, until `dispatch` gives up.
#[unsafe(naked)]
unsafe extern "C" fn resume() {
    naked_asm!(
        ".irp r, rbx, rbp, r12, r13, r14, r15; push \\r; .endr",
        "mov [rip + {shared} + {host_stack}], rsp",
        "mov eax, {parts}; xor edx, edx",
        "xrstor64 [rip + {shared}]",
        "lea rsp, [rip + {shared} + {registers}]",
        ".irp r, r15, r14, r13, r12, r11, r10, r9, r8, rbp, rdi, rsi, rbx, rdx; pop \\r; .endr",
        "pop rcx; pop rax; popfq",
        "jmp [rip + {shared} + {copy}]",
        shared = sym SHARED,
        registers = const offset_of!(Shared, registers),
        host_stack = const offset_of!(Shared, host_stack),
        copy = const offset_of!(Shared, copy),
        parts = const XSAVE_PARTS,
    )
}

/// Steps through code. A process can have one.
pub struct Stepper {
    code: Code,
    blocks: Vec<Block>,
    /// The copy of the block at each guest address.
    copies: HashMap<usize, usize>,
    /// Some pairs of `copies`, by the low bits of the guest address.
    table: Box<[[usize; 2]]>,
    log: Box<[u64]>,
    stack: Box<[u128]>,
}

impl Stepper {
    pub fn new() -> Self {
        assert!(is_x86_feature_detected!("avx"), "the tracer needs AVX");
        Self {
            code: Code::take(),
            blocks: Vec::new(),
            copies: HashMap::new(),
            table: vec![[0; 2]; TABLE].into(),
            log: vec![0; LOG_WORDS].into(),
            stack: stack(),
        }
    }

    /// Every block so far, by its number.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Runs `guest`, and shows its trace to `watch` in pieces of whole blocks. Returns true if it
    /// ran to its end, and abandons it as soon as `watch` returns false.
    ///
    /// # Safety
    ///
    /// What the guest allocates must not be used once the next run starts. It must hold no lock.
    pub unsafe fn run(
        &mut self,
        mut guest: &mut dyn FnMut(),
        watch: &mut dyn FnMut(&[Block], &[u64]) -> bool,
    ) -> bool {
        let shared = &raw mut SHARED;
        let log = self.log.as_mut_ptr_range();
        let mut piece = Vec::with_capacity(LOG_WORDS);
        // SAFETY: only this stepper and its guest use `SHARED`, and they take turns. The guest
        // starts as a call of `call` would, and its copies do what its instructions would.
        unsafe {
            heap::reset();
            let top = self.stack.as_mut_ptr_range().end.cast::<usize>().sub(1);
            top.write(END);
            // An empty header means each register's first state, but MXCSR is always read.
            (*shared).vectors = [0; _];
            (*shared).vectors[6] = 0x1F80;
            (*shared).registers = [0; _];
            (*shared).registers[RDI] = (&raw mut guest).expose_provenance();
            (*shared).registers[FLAGS] = 2;
            (*shared).guest_stack = top.expose_provenance();
            (*shared).next = call as *const () as usize;
            (*shared).limit = log.start.add(BLOCK_WORDS);
            while (*shared).next != END {
                (*shared).copy = self.copy_of((*shared).next);
                (*shared).table = self.table.as_ptr();
                (*shared).cursor = log.end;
                heap::as_guest(|| resume());
                let cursor = (*shared).cursor;
                let words =
                    std::slice::from_raw_parts(cursor, log.end.offset_from_unsigned(cursor));
                piece.clear();
                piece.extend(words.iter().rev());
                if !watch(&self.blocks, &piece) {
                    return false;
                }
            }
        }
        true
    }

    fn copy_of(&mut self, start: usize) -> usize {
        let copy = *self.copies.entry(start).or_insert_with(|| {
            let (block, bytes) = copy::block(start, self.blocks.len(), self.code.next());
            assert!(block.probes.len() < BLOCK_WORDS);
            self.blocks.push(block);
            self.code.add(&bytes)
        });
        self.table[start % TABLE] = [start, copy];
        copy
    }
}

/// The instruction at `site`, which the guest has reached, and its bytes.
fn decode(site: usize) -> (Instruction, &'static [u8]) {
    // SAFETY: this is code, and no mapping of code ends within one instruction of a function.
    let bytes = unsafe { std::slice::from_raw_parts(site as *const u8, 15) };
    let instruction = Decoder::with_ip(64, bytes, site as u64, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid(), "cannot decode {bytes:02x?}");
    (instruction, &bytes[..instruction.len()])
}

/// The text of a recorded instruction.
pub fn disassemble(site: usize) -> String {
    let mut text = String::new();
    FastFormatter::new().format(&decode(site).0, &mut text);
    text
}

/// Whether this processor has AES on vectors as wide as the back end's.
pub fn has_vector_aes(backend: isogauss::Backend) -> bool {
    match backend {
        isogauss::Backend::Ssse3 => is_x86_feature_detected!("aes"),
        _ => is_x86_feature_detected!("vaes"),
    }
}
