//! Constant-time arithmetic on 64-bit limbs, least significant first.
//!
//! A *fraction* of N limbs is that integer over 2^(64·N), and an *ulp* is 1 over the same.

use crate::ct::{opaque_word, top_bit};

/// The whole product of two words.
#[inline(always)]
pub fn wide_product(a: u32, b: u32) -> u64 {
    wide_multiply_add(a, b, 0, 0)
}

/// `a·b + c + d`, which always fits.
#[inline(always)]
fn wide_multiply_add(a: u32, b: u32, c: u32, d: u32) -> u64 {
    // ARMv6-M has no long multiplication. The helper that stands in for it may come from the C
    // toolchain, and is not promised to be free of branches. A carry may become a branch too.
    if cfg!(all(target_arch = "arm", not(target_has_atomic = "32"))) {
        wide_multiply_add_in_halves(a, b, c, d)
    } else {
        let product = u64::from(a).wrapping_mul(b.into());
        product.wrapping_add(c.into()).wrapping_add(d.into())
    }
}

#[inline(always)]
fn wide_multiply_add_in_halves(a: u32, b: u32, c: u32, d: u32) -> u64 {
    let split = |x: u32| (x & 0xffff, x >> 16);
    let step = |a: u32, b, c, d| a.wrapping_mul(b).wrapping_add(c).wrapping_add(d);
    let ((a0, a1), (b0, b1), (c0, c1), (d0, d1)) = (split(a), split(b), split(c), split(d));
    // The barrier keeps the compiler from recognising a long multiplication.
    let (r0, carry) = split(opaque_word(step(a0, b0, c0, d0) as usize) as u32);
    let (r1, r2) = split(step(a1, b0, c1, carry));
    let (r1, carry) = split(step(a0, b1, r1, d1));
    u64::from(step(a1, b1, r2, carry)) << 32 | u64::from(r1 << 16 | r0)
}

/// `a·b + c + d`, as its low and its high limb.
#[inline(always)]
pub fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    if cfg!(target_pointer_width = "64") {
        let product = u128::from(a).wrapping_mul(b.into());
        let sum = product.wrapping_add(c.into()).wrapping_add(d.into());
        (sum as u64, (sum >> 64) as u64)
    } else {
        multiply_add_in_words(a, b, c, d)
    }
}

/// [`multiply_add`] without the compiler's 128-bit helpers, whose carries may be branches.
#[inline(always)]
fn multiply_add_in_words(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let split = |x: u64| (x as u32, (x >> 32) as u32);
    let step = |a, b, c, d| split(wide_multiply_add(a, b, c, d));
    let ((a0, a1), (b0, b1), (c0, c1), (d0, d1)) = (split(a), split(b), split(c), split(d));
    let (r0, carry) = step(a0, b0, c0, d0);
    let (r1, r2) = step(a1, b0, c1, carry);
    let (r1, carry) = step(a0, b1, r1, d1);
    let (r2, r3) = step(a1, b1, r2, carry);
    let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    (join(r0, r1), join(r2, r3))
}

/// `a − b − borrow`, wrapping, and the next borrow. A borrow is 0 or 1.
#[inline(always)]
pub fn subtract_limb(a: u64, b: u64, borrow: u64) -> (u64, u64) {
    if cfg!(target_pointer_width = "64") {
        let (less, first) = a.overflowing_sub(b);
        let (less, second) = less.overflowing_sub(borrow);
        (less, u64::from(first | second))
    } else {
        // Without conditional moves, a flag becomes a value by way of a branch.
        let less = a.wrapping_sub(b).wrapping_sub(borrow);
        (less, top_bit((!a & b) | (!(a ^ b) & less)).into())
    }
}

/// `a − b`, wrapping, and 1 if `a < b` or else 0.
#[inline(always)]
pub fn subtract<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> ([u64; N], u64) {
    let mut borrow = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, borrow) = subtract_limb(*a, b, borrow);
    }
    (a, borrow)
}

/// `a + b`, wrapping.
#[inline(always)]
pub fn add<const N: usize>(mut a: [u64; N], b: &[u64; N]) -> [u64; N] {
    let mut carry = 0;
    for (a, &b) in a.iter_mut().zip(b) {
        (*a, carry) = multiply_add(*a, 1, b, carry);
    }
    a
}

/// `a·k + carry`, as its low N limbs and its top limb.
#[inline(always)]
pub fn scale<const N: usize>(mut a: [u64; N], k: u64, mut carry: u64) -> ([u64; N], u64) {
    for a in &mut a {
        (*a, carry) = multiply_add(*a, k, carry, 0);
    }
    (a, carry)
}

/// The product of two fractions. It is too small by less than 2·N ulps, since the partial products
/// below the last limb are left out.
#[inline(always)]
pub fn product<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let mut sum = [0; N];
    for i in 0..N {
        let (_, mut carry) = multiply_add(a[N - 1 - i], b[i], 0, 0);
        for j in 0..i {
            (sum[j], carry) = multiply_add(a[N - i + j], b[i], sum[j], carry);
        }
        sum[i] = carry;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_limbs_multiply_alike() {
        let edges = [0, 1, 0xffff_ffff, 1 << 32, 0x9e37_79b9_7f4a_7c15, u64::MAX];
        for case in 0..edges.len().pow(4) {
            let [a, b, c, d] = [1, 6, 36, 216].map(|place| edges[case / place % 6]);
            let sum = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
            let expected = (sum as u64, (sum >> 64) as u64);
            assert_eq!(multiply_add_in_words(a, b, c, d), expected);
            assert_eq!(multiply_add(a, b, c, d), expected);
            let [a, b, c, d] = [a, b, c, d].map(|limb| limb as u32);
            let sum = u64::from(a) * u64::from(b) + u64::from(c) + u64::from(d);
            assert_eq!(wide_multiply_add_in_halves(a, b, c, d), sum);
        }
    }
}
