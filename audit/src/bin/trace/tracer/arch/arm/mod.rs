//! The stepper for 64-bit Arm.
//!
//! A block ends before each instruction that has probes, so these are read from the guest's saved
//! registers. Its last branch is worked out here, and the rest runs as a copy.

mod copy;
pub mod planted;
mod probes;

use std::arch::naked_asm;
use std::collections::HashMap;
use std::mem::offset_of;

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction};

use super::{Code, END, call, heap, stack};
use crate::tracer::record::{Block, Kind, Probe};
use probes::Source;

const PIECE_WORDS: usize = 1 << 15;
const MAX_STEPS: usize = 128;
const LINK: usize = 30;

/// The guest's registers while it is stopped.
#[repr(C, align(16))]
struct Registers {
    /// X0 to X30, and SP.
    x: [u64; 32],
    vectors: [u64; 64],
    flags: u64,
    host_stack: u64,
}

// SAFETY: every field may be zero.
static mut GUEST: Registers = unsafe { std::mem::zeroed() };

/// Moves the vector registers and X2 to X29 to or from `GUEST`, whose address is in X0.
macro_rules! most_registers {
    ($many:literal, $pair:literal) => {
        concat!(
            "add x1, x0, {vectors}\n",
            most_registers!($many; 0 3, 4 7, 8 11, 12 15, 16 19, 20 23, 24 27, 28 31),
            most_registers!($pair: 2 3, 4 5, 6 7, 8 9, 10 11, 12 13, 14 15, 16 17, 18 19, 20 21),
            most_registers!($pair: 22 23, 24 25, 26 27, 28 29),
        )
    };
    ($many:literal; $($a:literal $b:literal),*) => {
        concat!($($many, " {{v", $a, ".2d - v", $b, ".2d}}, [x1], 64\n"),*)
    };
    ($pair:literal: $($a:literal $b:literal),*) => {
        concat!($($pair, " x", $a, ", x", $b, ", [x0, 8 * ", $a, "]\n"),*)
    };
}

/// Jumps to a copy with the guest's registers, but for X30, which is left just below its stack.
/// It returns through [`leave`], and keeps no register but X19, X29 and SP.
#[unsafe(naked)]
unsafe extern "C" fn enter(copy: usize) {
    naked_asm!(
        "stp x29, x30, [sp, -32]!",
        "str x19, [sp, 16]",
        "mov x30, x0",
        "adrp x0, {guest}; add x0, x0, :lo12:{guest}",
        "mov x1, sp; str x1, [x0, {host_stack}]",
        "ldr x1, [x0, {flags}]; msr nzcv, x1",
        "ldp x1, x2, [x0, 8 * 30]; mov sp, x2; stur x1, [sp, -16]",
        most_registers!("ld1", "ldp"),
        "ldp x0, x1, [x0]",
        "br x30",
        guest = sym GUEST,
        vectors = const offset_of!(Registers, vectors),
        flags = const offset_of!(Registers, flags),
        host_stack = const offset_of!(Registers, host_stack),
    )
}

#[unsafe(naked)]
unsafe extern "C" fn leave() {
    naked_asm!(
        "stp x0, x1, [sp, -16]",
        "adrp x0, {guest}; add x0, x0, :lo12:{guest}",
        most_registers!("st1", "stp"),
        "ldp x1, x2, [sp, -16]; stp x1, x2, [x0]",
        "mov x1, sp; stp x30, x1, [x0, 8 * 30]",
        "mrs x1, nzcv; str x1, [x0, {flags}]",
        "ldr x1, [x0, {host_stack}]; mov sp, x1",
        "ldr x19, [sp, 16]",
        "ldp x29, x30, [sp], 32",
        "ret",
        guest = sym GUEST,
        vectors = const offset_of!(Registers, vectors),
        flags = const offset_of!(Registers, flags),
        host_stack = const offset_of!(Registers, host_stack),
    )
}

/// How to run a block.
struct Recipe {
    sources: Vec<Source>,
    copy: Option<usize>,
    branch: Option<Instruction>,
    /// The address after its last instruction.
    after: usize,
    /// The address and number of the block that followed it last time.
    successor: (usize, usize),
}

/// Steps through code. A process can have one.
pub struct Stepper {
    code: Code,
    blocks: Vec<Block>,
    recipes: Vec<Recipe>,
    numbers: HashMap<usize, usize>,
    stack: Box<[u128]>,
}

impl Stepper {
    pub fn new() -> Self {
        Self {
            code: Code::take(),
            blocks: Vec::new(),
            recipes: Vec::new(),
            numbers: HashMap::new(),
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
        let registers = &raw mut GUEST;
        let mut piece = Vec::with_capacity(2 * PIECE_WORDS);
        let mut number = self.number_of(call as *const () as usize);
        // SAFETY: only this stepper and its guest use `GUEST`, and they take turns. The guest starts
        // as a call of `call` would, and its copies do what its instructions would.
        unsafe {
            heap::reset();
            (*registers).x[0] = (&raw mut guest).expose_provenance() as u64;
            (*registers).x[LINK] = END as u64;
            (*registers).x[31] = self.stack.as_mut_ptr_range().end.expose_provenance() as u64;
            loop {
                let recipe = &self.recipes[number];
                piece.push(number as u64);
                piece.extend(recipe.sources.iter().map(|&source| match source {
                    Source::Integer(n) => (*registers).x[usize::from(n)],
                    Source::Vector(word) => (*registers).vectors[usize::from(word)],
                }));
                if let Some(copy) = recipe.copy {
                    heap::as_guest(|| run_copy(copy));
                }
                let branch = recipe.branch.as_ref();
                let follow = |branch| copy::follow(branch, &mut *registers, recipe.after);
                let next = branch.map_or(recipe.after, follow);
                // A run that has gone astray soon meets new code, and must not get far in it.
                let new = next != recipe.successor.0 && !self.numbers.contains_key(&next);
                if new || piece.len() >= PIECE_WORDS {
                    if !watch(&self.blocks, &piece) {
                        return false;
                    }
                    piece.clear();
                }
                if next == END {
                    return true;
                }
                if next != recipe.successor.0 {
                    self.recipes[number].successor = (next, self.number_of(next));
                }
                number = self.recipes[number].successor.1;
            }
        }
    }

    /// Arm has no trap flag that a program can set.
    pub unsafe fn trap(&mut self, _: &mut dyn FnMut()) -> Option<Vec<usize>> {
        None
    }

    fn number_of(&mut self, start: usize) -> usize {
        let number = *self.numbers.entry(start).or_insert(self.blocks.len());
        if number == self.blocks.len() {
            self.add_block(start);
        }
        number
    }

    fn add_block(&mut self, start: usize) {
        let mut wanted = probes::wanted(&decode(start));
        wanted.push((Kind::Address, Source::Integer(31), u64::MAX));
        let site = start;
        let probes = wanted
            .iter()
            .map(|&(kind, _, bits)| Probe { site, kind, bits });
        let mut block = Block {
            steps: Vec::new(),
            probes: probes.collect(),
        };
        // This is `ldur x30, [sp, -16]`.
        let (mut words, mut after) = (vec![0xF85F_03FE], start);
        let branch = loop {
            let (site, instruction) = (after, decode(after));
            block.steps.push(probes::step(site, &instruction));
            after += 4;
            if copy::is_branch(&instruction) {
                break Some(instruction);
            }
            words.extend(copy::out_of_line(site, fetch(site), &instruction));
            let probed = !probes::wanted(&decode(after)).is_empty();
            if probed || copy::may_set_stack(&instruction) || block.steps.len() == MAX_STEPS {
                break None;
            }
        };
        let copy = (words.len() > 1).then(|| self.add_copy(words));
        self.blocks.push(block);
        self.recipes.push(Recipe {
            sources: wanted.iter().map(|wanted| wanted.1).collect(),
            copy,
            branch,
            after,
            successor: (0, 0),
        });
    }

    fn add_copy(&mut self, mut words: Vec<u32>) -> usize {
        unsafe extern "C" {
            fn __clear_cache(start: usize, end: usize);
        }
        let here = self.code.next() + 4 * words.len();
        let distance = (leave as *const () as usize).wrapping_sub(here) as isize;
        assert!(distance.unsigned_abs() < 1 << 27, "a branch reaches it");
        words.push(0x1400_0000 | (distance >> 2) as u32 & 0x03FF_FFFF);
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let copy = self.code.add(&bytes);
        // SAFETY: the range has just been written.
        unsafe { __clear_cache(copy, copy + bytes.len()) };
        copy
    }
}

/// # Safety
///
/// `copy` must be the guest's next piece of work.
unsafe fn run_copy(copy: usize) {
    // SAFETY: all that `enter` does not keep is declared lost.
    unsafe {
        std::arch::asm!(
            "bl {enter}",
            enter = sym enter,
            in("x0") copy,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _,
            out("x25") _, out("x26") _, out("x27") _, out("x28") _,
            clobber_abi("C"),
        );
    }
}

fn fetch(site: usize) -> u32 {
    // SAFETY: the guest has reached this instruction, or the one before.
    unsafe { (site as *const u32).read() }
}

/// What the decoder does not know, such as SVE, might have addresses that go unseen.
fn decode(site: usize) -> Instruction {
    let word = fetch(site);
    let decoded = InstDecoder::default().decode(&mut U8Reader::new(&word.to_le_bytes()));
    decoded.unwrap_or_else(|error| panic!("cannot step {word:#010x}: {error}"))
}

/// A recorded instruction, as an assembler would take it.
pub fn disassemble(site: usize) -> String {
    decode(site).to_string()
}

/// Whether this processor has AES instructions.
pub fn has_vector_aes(_: isogauss::Backend) -> bool {
    std::arch::is_aarch64_feature_detected!("aes")
}
