//! Saarinen's blinded multiplication, in any ring that has the roots for it.
//!
//! With ψ^n = −1 modulo q, let B(v, t, p) = ψ^p·x^−t·v. Both ψ and x have the order 2n, and they commute
//! with products. So a·b = B(B(a, r, α)·B(b, s, β), −r − s, −α − β), and nothing secret is inverted.

mod field;

use std::fmt;
use std::sync::Arc;

use isogauss_core::arch::Cpu;
use isogauss_core::arch::dit::Dit;
use isogauss_core::lane::Secret;
use isogauss_core::{Backend, ct};

use crate::sample::{check_residues, wrap};
use crate::wiped::{Secrets, secrets};
use crate::{Error, Moduli, RandomSource, Sample};
use field::Field;

/// An exponent counts modulo 2n, and has 16 bits.
const MAX_DEGREE: usize = 1 << 15;

/// The ring Z_q\[x\]/(x^n + 1), with a blinded product that is constant time.
///
/// Each factor is first multiplied by a random power of x and a random root of unity, so the
/// transforms work on other numbers in each call. The result does not depend on those choices.
///
/// That is a measure against power and electromagnetic traces, and we have measured none. It is not
/// masking: a factor has at most 2n² disguises, zero has one, and the factors and the product are in
/// the clear as they enter and leave.
///
/// ```
/// use isogauss::{BlindedRing, Keystream};
///
/// let (ring, mut source) = (BlindedRing::new(4, 17)?, Keystream::from_os()?);
/// let mut product = [0u16; 4];
/// // (2 − x)·x³ = 1 + 2x³, as x⁴ = −1.
/// ring.multiply(&mut product, &[2, -1, 0, 0], &[0, 0, 0, 1], &mut source)?;
/// assert_eq!(product, [1, 0, 0, 2]);
///
/// // No number has the order 512 modulo 3329.
/// assert!(BlindedRing::new(256, 3329).is_err());
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone)]
pub struct BlindedRing {
    field: Field,
    /// The roots of the transform. So `roots[n >> (k + 1)]` is the form of ψ^(2^k).
    roots: Arc<[u32]>,
    /// Undoes the factor n of the transforms, and the factor 2^−32 of the product between them.
    unscale: u32,
    moduli: Moduli,
    cpu: Cpu,
}

impl BlindedRing {
    /// The ring of degree n, with coefficients modulo q. Both are public.
    ///
    /// # Errors
    ///
    /// Unless n is a power of two from 2 to 2^15, and q is a prime below 2^31 that is 1 modulo 2n.
    pub fn new(degree: usize, modulus: u64) -> Result<Self, Error> {
        let psi = root(degree, modulus)?;
        let (field, n) = (Field::new(modulus as u32), degree as u64);
        let exponent = |j: u64| j.reverse_bits() >> (64 - degree.ilog2());
        let root = |j| field.form_vartime(power(psi, exponent(j), modulus) as u32);
        let inverse = (modulus - (modulus - 1) / n) as u32;
        Ok(Self {
            field,
            roots: (0..n).map(root).collect(),
            unscale: field.form_vartime(field.form_vartime(inverse)),
            moduli: Moduli::new(&[modulus])?,
            cpu: Cpu::best(),
        })
    }

    /// The same on `backend`, if this processor has it.
    #[doc(hidden)]
    pub fn with_backend(self, backend: Backend) -> Option<Self> {
        Some(Self {
            cpu: Cpu::new(backend)?,
            moduli: self.moduli.with_backend(backend)?,
            ..self
        })
    }

    /// Sets `out` to a·b, with coefficients from 0 to q − 1 and the constant one first. Those of `a`
    /// and `b` are any integers, and both may be secret. It takes 8 bytes of `source`, which must be
    /// fresh and secret for the blinding to hide anything.
    ///
    /// # Errors
    ///
    /// If a slice does not have n coefficients, `T` cannot hold q − 1, or the source fails. `out` is
    /// then unchanged.
    pub fn multiply<T: Sample>(
        &self,
        out: &mut [T],
        a: &[impl Sample],
        b: &[impl Sample],
        mut source: impl RandomSource,
    ) -> Result<(), Error> {
        let n = self.roots.len();
        for (name, length) in [("out", out.len()), ("a", a.len()), ("b", b.len())] {
            if length != n {
                let message = format!("{name} has {length} coefficients; give {n}, the degree");
                return Err(Error::invalid(message));
            }
        }
        check_residues::<T>((self.field.modulus() - 1).into())?;
        let (_dit, mut random, mut factors) = (Dit::set(), Secret::default(), secrets(2 * n));
        source.fill_bytes(&mut random.0)?;
        self.moduli.reduce([&mut factors[..n]], a)?;
        self.moduli.reduce([&mut factors[n..]], b)?;
        for (out, &x) in out.iter_mut().zip(&*self.product(&factors, &random)) {
            *out = wrap(x.into());
        }
        Ok(())
    }

    /// The first n entries of the result are the product of the two halves of `factors`. The four
    /// little-endian words of `random` are r, α, s and β.
    #[inline(never)]
    fn product(&self, factors: &[u64], random: &Secret<u8, 8>) -> Secrets<u32> {
        let (field, roots, n) = (self.field, &*self.roots, self.roots.len());
        let word = |i: usize| u16::from_le_bytes(random.0.as_chunks().0[i]);
        let undo = |i: usize| word(i).wrapping_add(word(i + 2)).wrapping_neg();
        let mut memory = secrets(3 * n);
        self.cpu.vectorize(
            #[inline(always)]
            || {
                let (both, room) = memory.split_at_mut(2 * n);
                for (narrow, &wide) in both.iter_mut().zip(factors) {
                    *narrow = wide as u32;
                }
                let (a, b) = both.split_at_mut(n);
                for (i, v) in [(0, &mut *a), (2, &mut *b)] {
                    self.blind(v, word(i), word(i + 1), roots[0], room);
                    field.transform(roots, v);
                }
                for (a, &b) in a.iter_mut().zip(&*b) {
                    *a = field.multiply(*a, b);
                }
                field.transform_back(roots, a);
                self.blind(a, undo(0), undo(1), self.unscale, room);
            },
        );
        memory
    }

    /// Replaces `v` by B(v, `turn`, `power`), times the number whose form is `scale`. Each bit of an
    /// exponent chooses by a mask, so neither exponent reaches an address.
    #[inline(always)]
    fn blind(&self, v: &mut [u32], turn: u16, power: u16, mut scale: u32, room: &mut [u32]) {
        let (field, roots, n) = (self.field, &*self.roots, v.len());
        let mask = |word: u16, bit: u32| ct::mask((word >> bit & 1).into()) as u32;
        let select = |mask: u32, set: u32, clear: u32| clear ^ mask & (set ^ clear);
        for bit in 0..n.ilog2() {
            let factor = select(mask(power, bit), roots[n >> (bit + 1)], roots[0]);
            scale = field.multiply(scale, factor);
        }
        // Both x^n and ψ^n are −1.
        scale = select(
            mask(turn ^ power, n.ilog2()),
            field.subtract(0, scale),
            scale,
        );
        for x in &mut *v {
            *x = field.multiply(*x, scale);
        }
        for bit in 0..n.ilog2() {
            let (step, moves) = (1 << bit, mask(turn, bit));
            let (lowered, wrapped) = room.split_at_mut(n - step);
            lowered.copy_from_slice(&v[step..]);
            for (wrapped, &x) in wrapped.iter_mut().zip(&*v) {
                *wrapped = field.subtract(0, x);
            }
            for (x, &moved) in v.iter_mut().zip(&*room) {
                *x = select(moves, moved, *x);
            }
        }
    }
}

impl fmt::Debug for BlindedRing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlindedRing")
            .field("degree", &self.roots.len())
            .field("modulus", &self.field.modulus())
            .finish()
    }
}

/// A ψ with ψ^`degree` = −1 modulo `q`, or the reason why the ring is refused.
fn root(degree: usize, q: u64) -> Result<u64, Error> {
    if !degree.is_power_of_two() || !(2..=MAX_DEGREE).contains(&degree) {
        return Err(Error::invalid(format!(
            "degree {degree} is out of range; give a power of two from 2 to 2^15"
        )));
    }
    let order = 2 * degree as u64;
    let refuse = |why| {
        Err(Error::invalid(format!(
            "modulus {q} {why}; give a prime below 2^31 that is 1 modulo {order}"
        )))
    };
    if !(2..1 << 31).contains(&q) {
        return refuse("is out of range");
    }
    if (2..=q.isqrt()).any(|divisor| q.is_multiple_of(divisor)) {
        return refuse("is not prime");
    }
    if q % order != 1 {
        return refuse("lacks the roots of unity for this degree");
    }
    let is_no_square = |&g: &u64| power(g, (q - 1) / 2, q) == q - 1;
    let g = (2..q).find(is_no_square);
    Ok(power(g.expect("half are not squares"), (q - 1) / order, q))
}

/// For public numbers below 2^32.
fn power(base: u64, exponent: u64, q: u64) -> u64 {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |x, bit| {
        x * x % q * if exponent >> bit & 1 == 1 { base } else { 1 } % q
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Products would be right with no blinding at all, so only this shows that there is some.
    #[test]
    fn every_pair_of_exponents_turns_and_scales_as_defined() {
        let (ring, psi) = (BlindedRing::new(8, 97).unwrap(), root(8, 97).unwrap());
        let plain = [1, 96, 0, 5, 23, 48, 49, 70];
        let (mut expected, mut disguises) = (plain, std::collections::HashSet::new());
        for turn in 0..32 {
            for power in 0..32 {
                let mut blinded = plain;
                ring.blind(&mut blinded, turn, power, ring.roots[0], &mut [0; 8]);
                assert_eq!(blinded, expected, "{turn}, {power}");
                disguises.insert(blinded);
                expected = expected.map(|x| x * psi as u32 % 97);
            }
            expected.rotate_left(1);
            expected[7] = (97 - expected[7]) % 97;
        }
        assert_eq!(disguises.len(), 2 * 8 * 8);
    }

    /// The second factor's transform is still in the memory that holds the product.
    #[test]
    fn the_random_bytes_reach_the_transform() {
        let ring = BlindedRing::new(8, 97).unwrap();
        let factors = Vec::from_iter(1..=16);
        let run = |random| ring.product(&factors, &Secret(random));
        let plain = run([0; 8]);
        for random in [[0, 0, 0, 0, 1, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1, 0]] {
            assert_eq!(run(random)[..8], plain[..8]);
            assert_ne!(run(random)[8..16], plain[8..16]);
        }
    }
}
