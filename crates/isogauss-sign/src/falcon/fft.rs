//! The Fourier transform of real polynomials modulo x^n + 1.
//!
//! A polynomial f is held as its n/2 values at ζ_j = exp(iπ(4j + 1)/n), in the order of j. Then
//! ζ_(j + n/4) = −ζ_j, and ζ_j² is root j of degree n/2. So f(x) = even(x²) + x·odd(x²) relates the
//! two halves of the array lane by lane, with no shuffle at any level.

use isogauss_core::arch::Cpu;
use isogauss_core::lane::from_fn;
use isogauss_core::per_call::round;

use super::complex::{Complex, Four, Quad, Real};
use super::set::MAX_DEGREE;
use crate::wiped::{Secrets, secrets};

/// Number n/4 + j is ζ_j of degree n, for j below n/4.
static ROOTS: [Quad; MAX_DEGREE / 8] = {
    let zero = Four([0.0; 4]);
    let mut roots = [Quad { re: zero, im: zero }; MAX_DEGREE / 8];
    let mut i: usize = 1;
    while i < MAX_DEGREE / 2 {
        let quarter = 1 << i.ilog2();
        let root = unit(4 * (i - quarter) + 1, 4 * quarter);
        roots[i / 4].re.0[i % 4] = root.re;
        roots[i / 4].im.0[i % 4] = root.im;
        i += 1;
    }
    roots
};

/// exp(iπk/n) for k below n, by Taylor's series in integers, so that no maths library has a say.
const fn unit(k: usize, n: usize) -> Complex {
    const ONE: i128 = 1 << 62;
    const PI: i128 = 0xC90F_DAA2_2168_C235;
    // The series runs on the angle's distance from π/2, where its terms stay below 2.
    let angle = PI * (n as i128 - 2 * k as i128) / (2 * n as i128);
    let (mut sums, mut term, mut power) = ([0; 4], ONE, 0);
    while term != 0 {
        sums[power % 4] += term;
        power += 1;
        term = term * angle / (ONE * power as i128);
    }
    Complex {
        re: (sums[1] - sums[3]) as f64 / ONE as f64,
        im: (sums[0] - sums[2]) as f64 / ONE as f64,
    }
}

/// The roots that join two halves of `quads` each.
#[inline(always)]
pub fn roots(quads: usize) -> &'static [Quad] {
    &ROOTS[quads..2 * quads]
}

/// Root `j` of those that join two halves of `values` each.
#[inline(always)]
pub fn root(values: usize, j: usize) -> Complex {
    let (quad, lane) = (&ROOTS[(values + j) / 4], (values + j) % 4);
    Complex {
        re: quad.re.0[lane],
        im: quad.im.0[lane],
    }
}

/// The values of f at ±`root`, from those of its even and odd parts.
#[inline(always)]
fn merge<T: Real>(even: Complex<T>, odd: Complex<T>, root: Complex<T>) -> [Complex<T>; 2] {
    let turned = odd * root;
    [even + turned, even - turned]
}

/// Twice the inverse of [`merge`].
#[inline(always)]
fn split<T: Real>(plus: Complex<T>, minus: Complex<T>, root: Complex<T>) -> [Complex<T>; 2] {
    [plus + minus, (plus - minus).mul_conj(root)]
}

/// Transforms a polynomial of degree 32 or more.
///
/// Lane r first transforms the coefficients that are r modulo 4, and two merges then join the lanes.
pub fn forward(cpu: Cpu, coefficients: &[i16]) -> Secrets<Quad> {
    let quads = coefficients.len() / 8;
    let (mut work, mut values) = (secrets::<Quad>(quads), secrets(quads));
    let (work, out) = (&mut work[..], &mut values[..]);
    cpu.vectorize(
        #[inline(always)]
        move || {
            let (low, high) = coefficients.as_chunks::<4>().0.split_at(quads);
            for (k, (low, high)) in low.iter().zip(high).enumerate() {
                work[reversed(k, quads)] = Quad {
                    re: Four(from_fn(|lane| low[lane].into())),
                    im: Four(from_fn(|lane| high[lane].into())),
                };
            }
            for level in 0..quads.ilog2() {
                butterflies(work, 1 << level, merge);
            }
            let quarter = quads / 4;
            for (j, group) in work.as_chunks::<4>().0.iter().enumerate() {
                let [a, b, c, d] = transposed(*group);
                let (inner, outer) = (roots(quarter)[j], roots(2 * quarter));
                let (even, odd) = (merge(a, c, inner), merge(b, d, inner));
                for (i, at) in [(0, j), (1, quarter + j)] {
                    [out[at], out[2 * quarter + at]] = merge(even[i], odd[i], outer[at]);
                }
            }
        },
    );
    values
}

/// The coefficients, each rounded to the nearest integer. Those must fit in 32 bits.
pub fn inverse(cpu: Cpu, values: &[Quad]) -> Secrets<i32> {
    let quads = values.len();
    let (mut work, mut coefficients) = (secrets::<Quad>(quads), secrets(8 * quads));
    let (work, out) = (&mut work[..], coefficients.as_chunks_mut::<4>().0);
    cpu.vectorize(
        #[inline(always)]
        move || {
            let quarter = quads / 4;
            for (j, group) in work.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let (inner, outer) = (roots(quarter)[j], roots(2 * quarter));
                let value = |part: usize| values[part * quarter + j];
                let first = split(value(0), value(2), outer[j]);
                let second = split(value(1), value(3), outer[quarter + j]);
                let [a, c] = split(first[0], second[0], inner);
                let [b, d] = split(first[1], second[1], inner);
                *group = transposed([a, b, c, d]);
            }
            for level in (0..quads.ilog2()).rev() {
                butterflies(work, 1 << level, split);
            }
            let (low, high) = out.split_at_mut(quads);
            let scale = Four::from(0.25 / quads as f64);
            for (k, (low, high)) in low.iter_mut().zip(high).enumerate() {
                let value = work[reversed(k, quads)].scale(scale);
                (*low, *high) = (rounded(value.re), rounded(value.im));
            }
        },
    );
    coefficients
}

/// One level of four transforms side by side, on blocks of twice `half`.
#[inline(always)]
fn butterflies(work: &mut [Quad], half: usize, step: impl Fn(Quad, Quad, Quad) -> [Quad; 2]) {
    for block in work.chunks_exact_mut(2 * half) {
        let (low, high) = block.split_at_mut(half);
        for (j, (low, high)) in low.iter_mut().zip(high).enumerate() {
            [*low, *high] = step(*low, *high, Quad::from_lanes([root(half, j); 4]));
        }
    }
}

#[inline(always)]
fn transposed(rows: [Quad; 4]) -> [Quad; 4] {
    let [a, b, c, d] = rows;
    let (a, b, c, d) = (a.lanes(), b.lanes(), c.lanes(), d.lanes());
    from_fn(|i| Quad::from_lanes([a[i], b[i], c[i], d[i]]))
}

/// `index` with its bits reversed, below the power of two `length`.
#[inline(always)]
fn reversed(index: usize, length: usize) -> usize {
    usize::from((index as u8).reverse_bits()) >> (8 - length.ilog2())
}

#[inline(always)]
fn rounded(values: Four) -> [i32; 4] {
    from_fn(|lane| round::<0>(values.0[lane]).0 as i32)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn roots_are_those_of_the_maths_library() {
        for values in (0..9).map(|level| 1 << level) {
            for j in 0..values {
                let (sin, cos) = (PI * (4 * j + 1) as f64 / (4 * values) as f64).sin_cos();
                let root = root(values, j);
                assert!((root.re - cos).abs() < 5e-16 && (root.im - sin).abs() < 5e-16);
                assert!((root.norm() - 1.0).abs() < 3e-16);
            }
        }
    }

    #[test]
    fn backends_evaluate_at_the_roots_and_invert() {
        for n in [32, 512, 1024] {
            let f: Vec<i16> = (0..n).map(|k| (k * k * 7919 % 12289) as i16).collect();
            let bits = |values: &[Quad]| -> Vec<_> {
                let lanes = values.iter().flat_map(|quad| quad.lanes());
                lanes.map(|z| (z.re.to_bits(), z.im.to_bits())).collect()
            };
            let values = forward(Cpu::Portable, &f);
            for j in (0..n / 2).step_by(n / 16 - 1) {
                let angle = |k: usize| PI * (k * (4 * j + 1) % (2 * n)) as f64 / n as f64;
                let sum = |part: fn(f64) -> f64| -> f64 {
                    (0..n).map(|k| f64::from(f[k]) * part(angle(k))).sum()
                };
                let value = values[j / 4].lanes()[j % 4];
                assert!((value.re - sum(f64::cos)).abs() + (value.im - sum(f64::sin)).abs() < 1e-7);
            }
            for cpu in Cpu::available() {
                assert_eq!(bits(&forward(cpu, &f)), bits(&values));
                let back = inverse(cpu, &values);
                assert!(back.iter().zip(&f).all(|(&a, &b)| a == i32::from(b)));
            }
        }
    }
}
