//! The few classes of A64 instructions that the stepper must know.

use isogauss::Backend;

use super::{LINK, Registers};
use crate::tracer::record::{Kind, Step};

/// Where a recorded word is.
#[derive(Clone, Copy)]
pub enum Source {
    /// X0 to X30, or SP.
    Integer(usize),
    /// Vector n has words 2n and 2n + 1.
    Vector(usize),
}

fn field(word: u32, low: u32, width: u32) -> usize {
    (word >> low & !(!0 << width)) as usize
}

fn signed(word: u32, low: u32, width: u32) -> isize {
    ((word << (32 - low - width)) as i32 >> (32 - width)) as isize
}

/// The used bits of a register, by the bit of the instruction that says whether it is whole.
fn bits(word: u32, wide: u32) -> u64 {
    u64::MAX >> (32 - 32 * field(word, wide, 1))
}

/// What decides the instruction's addresses and its time. SP is left out, as each block records it.
pub fn wanted(word: u32) -> Vec<(Kind, Source, u64)> {
    let is = |mask: u32, value: u32| word & mask == value;
    let (n, m) = (field(word, 5, 5), field(word, 16, 5));
    let mut wanted = Vec::new();
    let mut integer = |kind, number, bits| {
        wanted.extend((number != 31).then_some((kind, Source::Integer(number), bits)));
    };
    if is(0x0A00_0000, 0x0800_0000) {
        // Any load or store, and then those with an index.
        integer(Kind::Address, n, u64::MAX);
        if is(0x3B20_0C00, 0x3820_0800) {
            integer(Kind::Address, m, bits(word, 13));
        }
    } else if is(0xFFF8_0000, 0xD508_0000) {
        // Operations on a cache line, such as DC ZVA.
        integer(Kind::Address, field(word, 0, 5), u64::MAX);
    } else if is(0x7FE0_F800, 0x1AC0_0800) {
        // UDIV and SDIV.
        integer(Kind::Operand, n, bits(word, 31));
        integer(Kind::Operand, m, bits(word, 31));
    }

    // FDIV and FSQRT, on one number and on a vector.
    let (operands, words, bits) = match () {
        () if is(0xFF20_FC00, 0x1E20_1800) => (&[n, m][..], 1, bits(word, 22)),
        () if is(0xFF3F_FC00, 0x1E21_C000) => (&[n][..], 1, bits(word, 22)),
        () if is(0xBFA0_FC00, 0x2E20_FC00) => (&[n, m][..], 1 + field(word, 30, 1), u64::MAX),
        () if is(0xBFBF_FC00, 0x2EA1_F800) => (&[n][..], 1 + field(word, 30, 1), u64::MAX),
        () => return wanted,
    };
    let kind = [Kind::Operand, Kind::Binary64][field(word, 22, 1)];
    for operand in operands {
        wanted.extend((0..words).map(|i| (kind, Source::Vector(2 * operand + i), bits)));
    }
    wanted
}

/// Whether it is of a class that can write SP, and names register 31 as its result.
pub fn may_set_stack(word: u32) -> bool {
    let immediate = matches!(field(word, 23, 6), 0b100010 | 0b100100);
    let extended = word & 0x1F20_0000 == 0x0B20_0000;
    (immediate || extended) && field(word, 0, 5) == 31
}

pub fn step(site: usize, word: u32) -> Step {
    Step {
        site,
        vectors: (word & 0x9E00_0000 == 0x0E00_0000).then_some(Backend::Neon),
        aes: word & 0xFFFF_FC00 == 0x4E28_4800,
    }
}

/// Instructions that do the same at any address. It is not a branch.
pub fn out_of_line(site: usize, word: u32) -> Vec<u32> {
    let literal = word & 0x3B00_0000 == 0x1800_0000;
    let signed_branch = word & 0xFE00_0000 == 0xD600_0000;
    let sve = word & 0x1E00_0000 == 0x0400_0000;
    assert!(
        !(literal || signed_branch || sve),
        "cannot step {word:#010x}"
    );
    if word & 0x1F00_0000 != 0x1000_0000 {
        return vec![word];
    }
    // ADR and ADRP become four MOVKs.
    let (offset, shift) = (
        signed(word, 5, 19) << 2 | field(word, 29, 2) as isize,
        12 * field(word, 31, 1),
    );
    let value = (site >> shift).wrapping_add_signed(offset) << shift;
    let part =
        |i: u32| 0xF280_0000 | i << 21 | u32::from((value >> (16 * i)) as u16) << 5 | word & 31;
    (0..4).map(part).collect()
}

/// The end of a block.
pub enum Branch {
    Direct {
        target: usize,
        link: bool,
    },
    Indirect {
        register: usize,
        link: bool,
    },
    Flags {
        target: usize,
        condition: usize,
    },
    /// Taken if whether any of these bits is set equals `set`.
    Bits {
        target: usize,
        register: usize,
        bits: u64,
        set: bool,
    },
}

impl Branch {
    pub fn of(site: usize, word: u32) -> Option<Self> {
        let target = |low, width| site.wrapping_add_signed(4 * signed(word, low, width));
        let on_bits = |target, bits| Self::Bits {
            target,
            register: field(word, 0, 5),
            bits,
            set: field(word, 24, 1) == 1,
        };
        Some(match word {
            _ if word & 0x7C00_0000 == 0x1400_0000 => Self::Direct {
                target: target(0, 26),
                link: field(word, 31, 1) == 1,
            },
            _ if word & 0xFF9F_FC1F == 0xD61F_0000 => Self::Indirect {
                register: field(word, 5, 5),
                link: field(word, 21, 1) == 1,
            },
            _ if word & 0xFF00_0000 == 0x5400_0000 => Self::Flags {
                target: target(5, 19),
                condition: field(word, 0, 4),
            },
            _ if word & 0x7E00_0000 == 0x3400_0000 => on_bits(target(5, 19), bits(word, 31)),
            _ if word & 0x7E00_0000 == 0x3600_0000 => {
                let bit = 32 * field(word, 31, 1) + field(word, 19, 5);
                on_bits(target(5, 14), 1 << bit)
            }
            _ => return None,
        })
    }

    /// Where it goes, if it is taken.
    pub(super) fn take(&self, guest: &mut Registers, after: usize) -> Option<usize> {
        let (target, link) = match *self {
            Self::Direct { target, link } => (target, link),
            Self::Indirect { register, link } => (guest.x[register] as usize, link),
            Self::Flags { target, condition } => {
                return holds(condition, guest.flags).then_some(target);
            }
            Self::Bits {
                target,
                register,
                bits,
                set,
            } => {
                let any = register != 31 && guest.x[register] & bits != 0;
                return (any == set).then_some(target);
            }
        };
        if link {
            guest.x[LINK] = after as u64;
        }
        Some(target)
    }
}

fn holds(condition: usize, flags: u64) -> bool {
    let [n, z, c, v] = [31, 30, 29, 28].map(|bit| flags >> bit & 1 == 1);
    let plain = [z, c, n, v, c && !z, n == v, n == v && !z];
    let holds = plain.get(condition / 2);
    holds.is_none_or(|&holds| holds != (condition % 2 == 1))
}
