//! Signatures of every scheme, through verification.
//!
//! An input is a scheme, a choice of extra work, and the signature.

use isogauss_core::arch::Cpu;
use isogauss_sign::internal::blzzrd::{SETS, Set};
use isogauss_sign::{ErrorKind, Signature};

use super::stored::{MESSAGE, PAIRS, Pair};
use super::{assert_printable, pick};
use crate::Target;

pub const TARGET: Target = Target {
    name: "signatures",
    check,
    seeds,
    words: &["\0", "\0\0\0\0\0\0\0\0", "\x7f\0\x01"],
};

/// Choices from this one up also take the bytes as edits to the values of a BLZZRD signature.
/// Mutating its encoding would only ever give likely values.
const EDIT: u8 = 192;

fn seeds() -> Vec<Vec<u8>> {
    let seeds = |(scheme, pair): (u8, &Pair)| {
        [0, EDIT].map(|extra| [&[scheme, extra], pair.signature.as_bytes()].concat())
    };
    (0..).zip(&*PAIRS).flat_map(seeds).collect()
}

fn check(input: &[u8]) -> bool {
    let &[scheme, extra, ref bytes @ ..] = input else {
        return false;
    };
    let pair = pick(&PAIRS, scheme);
    if let Some(set) = SETS
        .iter()
        .find(|set| set.name == pair.public.scheme().name())
    {
        if let Ok(parts) = set.decode(Cpu::best(), bytes) {
            assert_eq!(set.encode(Cpu::best(), &parts), bytes);
        }
        if extra >= EDIT {
            let edits = bytes.as_chunks().0.iter().take((extra - EDIT).into());
            verify(pair, &edit(set, pair, edits));
        }
    }
    verify(pair, bytes)
}

fn edit<'a>(set: &Set, pair: &Pair, edits: impl Iterator<Item = &'a [u8; 4]>) -> Vec<u8> {
    let mut parts = set.decode(Cpu::best(), pair.signature.as_bytes()).unwrap();
    for &[a, b, c, d] in edits {
        let (at, value) = (u16::from_le_bytes([a, b]), i16::from_le_bytes([c, d]));
        match usize::from(at) % 1024 {
            at @ ..512 => parts.t[at] = value >> 3,
            at => parts.z[at - 512] = value >> 12,
        }
    }
    let bytes = set.encode(Cpu::best(), &parts);
    assert_eq!(set.decode(Cpu::best(), &bytes).unwrap(), parts);
    bytes
}

/// No other bytes verify than the signature that was made, and every way of verifying agrees.
fn verify(pair: &Pair, bytes: &[u8]) -> bool {
    let signature = Signature::from(bytes);
    let outcome = pair.public.verify_bytes(MESSAGE, &signature);
    assert_eq!(outcome.is_ok(), signature == pair.signature);
    match &outcome {
        Ok(()) => assert!(pair.public.verify_bytes(b"another", &signature).is_err()),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::BadSignature);
            assert_printable(error);
        }
    }
    assert_eq!(pair.portable.verify_reader(MESSAGE, &signature), outcome);
    outcome.is_ok()
}
