//! Running A64 instructions away from their place: branches are worked out, and the rest copied.

use yaxpeax_arm::armv8::a64::{Instruction, Opcode::*, Operand::*};

use super::probes::bits;
use super::{LINK, Registers};

/// Instructions that do the same at any address as the one at `site`, which is not a branch.
pub fn out_of_line(site: usize, word: u32, instruction: &Instruction) -> Vec<u32> {
    match (instruction.opcode, instruction.operands) {
        // These become four MOVKs.
        (ADR | ADRP, [Register(_, to), PCOffset(offset), ..]) => {
            let page = if instruction.opcode == ADRP { 4096 } else { 1 };
            let value = (site / page * page).wrapping_add_signed(offset as isize);
            let part = |i: u32| i << 21 | u32::from((value >> (16 * i)) as u16) << 5;
            Vec::from_iter((0..4).map(|i| 0xF280_0000 | part(i) | u32::from(to)))
        }
        (_, operands) => {
            let relative = operands.iter().any(|o| matches!(o, PCOffset(_)));
            let signed_branch = word & 0xFE00_0000 == 0xD600_0000;
            assert!(!relative && !signed_branch, "cannot step {instruction}");
            vec![word]
        }
    }
}

/// Whether it names SP as its result.
pub fn may_set_stack(instruction: &Instruction) -> bool {
    matches!(instruction.operands[0], RegisterOrSP(_, 31))
}

/// Whether it ends a block.
pub fn is_branch(instruction: &Instruction) -> bool {
    let opcode = instruction.opcode;
    matches!(
        opcode,
        B | BL | BR | BLR | RET | Bcc(_) | BCcc(_) | CBZ | CBNZ | TBZ | TBNZ
    )
}

/// Where the guest goes from a branch, which ends at the address `after`.
pub(super) fn follow(branch: &Instruction, guest: &mut Registers, after: usize) -> usize {
    let register = |n: u16| if n == 31 { 0 } else { guest.x[usize::from(n)] };
    let set = matches!(branch.opcode, CBNZ | TBNZ);
    let only = |taken: bool, offset: i64| match taken {
        true => (after - 4).wrapping_add_signed(offset as isize),
        false => after,
    };
    let next = match (branch.opcode, branch.operands) {
        (Bcc(test) | BCcc(test), [PCOffset(to), ..]) => only(holds(test, guest.flags), to),
        (_, [PCOffset(to), ..]) => only(true, to),
        (_, [Register(size, n), PCOffset(to), ..]) => {
            only((register(n) & bits(size) != 0) == set, to)
        }
        (_, [Register(_, n), Imm16(bit), PCOffset(to), _]) => {
            only((register(n) >> bit & 1 == 1) == set, to)
        }
        (_, [Register(_, n), ..]) => register(n) as usize,
        _ => unreachable!("{branch} is no branch"),
    };
    if matches!(branch.opcode, BL | BLR) {
        guest.x[LINK] = after as u64;
    }
    next
}

fn holds(condition: u8, flags: u64) -> bool {
    let [n, z, c, v] = [31, 30, 29, 28].map(|bit| flags >> bit & 1 == 1);
    let plain = [z, c, n, v, c && !z, n == v, n == v && !z];
    let holds = plain.get(usize::from(condition / 2));
    holds.is_none_or(|&holds| holds != (condition % 2 == 1))
}
