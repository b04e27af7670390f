//! Arithmetic in Z_q[x]/(x^512 + 1), as plain loops that the compiler vectorises.
//!
//! The NTT that Falcon and BLZZRD share has 16-bit lanes and q = 12289 built in, so it cannot serve.
//! All of it is constant time, except in the positions of a challenge. Only constants are divided.

use isogauss_core::ct::Signs;

pub const N: usize = 512;
pub const Q: i32 = 51_750_913;
/// The largest centred residue.
pub const HALF_Q: i32 = (Q - 1) / 2;
/// A root of unity of order 2N.
const PSI: i64 = 115_658;
const STAGES: usize = N.ilog2() as usize;

pub type Poly = [i32; N];

/// The quotient that [`multiply`] needs: w 2^32/q for a centred w, to within 0.52.
#[inline(always)]
const fn quotient(w: i32) -> i32 {
    const RECIPROCAL: i64 = (((1 << 62) + HALF_Q as i128) / Q as i128) as i64;
    ((w as i64 * RECIPROCAL + (1 << 29)) >> 30) as i32
}

/// x w modulo q, by Shoup's method. For any x it lies in (-0.26 q, 1.26 q).
#[inline(always)]
fn multiply(x: i32, w: i32, quotient: i32) -> i32 {
    let estimate = ((i64::from(x) * i64::from(quotient)) >> 32) as i32;
    x.wrapping_mul(w).wrapping_sub(estimate.wrapping_mul(Q))
}

/// Centres a result of [`multiply`].
#[inline(always)]
fn fold(x: i32, signs: Signs) -> i32 {
    x - (Q & signs.negative((HALF_Q - x) as u32) as i32)
}

/// Replaces any coefficients by their centred residues.
#[inline(always)]
pub fn center(p: &mut Poly) {
    let signs = Signs::new();
    for x in p {
        *x = fold(multiply(*x, 1, const { quotient(1) }), signs);
    }
}

/// Centred factors, each with its [`quotient`].
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Factors<const LENGTH: usize> {
    values: [i32; LENGTH],
    quotients: [i32; LENGTH],
}

type Twiddles = [Factors<{ N / 2 }>; STAGES];

static FORWARD: Twiddles = twiddles(PSI);
static INVERSE: Twiddles = twiddles(power(PSI, 2 * N - 1) as i64);

/// The centred residue of a power, for constants.
const fn power(mut base: i64, mut exponent: usize) -> i32 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * base % Q as i64;
        }
        (base, exponent) = (base * base % Q as i64, exponent >> 1);
    }
    ((result + HALF_Q as i64).rem_euclid(Q as i64) - HALF_Q as i64) as i32
}

/// Before stage s, the low s bits of an index say to which factor of x^N + 1 its value belongs.
const fn twiddles(root: i64) -> Twiddles {
    let mut stages = [Factors {
        values: [0; N / 2],
        quotients: [0; N / 2],
    }; STAGES];
    let mut k = 0;
    while k < STAGES * N / 2 {
        let (stage, i) = (k / (N / 2), k % (N / 2));
        let node: usize = (1 << stage) + i % (1 << stage);
        let w = power(root, node.reverse_bits() >> (usize::BITS as usize - STAGES));
        (stages[stage].values[i], stages[stage].quotients[i]) = (w, quotient(w));
        k += 1;
    }
    stages
}

/// One stage in Pease's constant geometry: every stage is the same loop, of full vectors.
#[inline(always)]
fn split(from: &Poly, to: &mut Poly, w: &Factors<{ N / 2 }>) {
    for i in 0..N / 2 {
        let product = multiply(from[i + N / 2], w.values[i], w.quotients[i]);
        (to[2 * i], to[2 * i + 1]) = (from[i] + product, from[i] - product);
    }
}

/// Undoes [`split`], but for a factor of 2. The bound on the values doubles.
#[inline(always)]
fn merge(from: &Poly, to: &mut Poly, w: &Factors<{ N / 2 }>) {
    for i in 0..N / 2 {
        let (a, b) = (from[2 * i], from[2 * i + 1]);
        (to[i], to[i + N / 2]) = (a + b, multiply(a - b, w.values[i], w.quotients[i]));
    }
}

/// The values of `p` at the roots of x^N + 1. Given |p| < q, they are below 13 q.
#[inline(always)]
pub fn transform(p: &Poly, values: &mut Poly, scratch: &mut Poly) {
    split(p, values, &FORWARD[0]);
    for [first, second] in FORWARD[1..].as_chunks().0 {
        split(values, scratch, first);
        split(scratch, values, second);
    }
}

/// A public polynomial, ready to multiply by: transformed, and divided by N.
pub struct Multiplier(Factors<N>);

impl Multiplier {
    /// Needs |a| < q.
    #[inline(always)]
    pub fn new(a: &Poly) -> Self {
        const SCALE: i32 = power(N as i64, Q as usize - 2);
        let (mut values, signs) = ([0; N], Signs::new());
        transform(a, &mut values, &mut [0; N]);
        for x in &mut values {
            *x = fold(multiply(*x, SCALE, const { quotient(SCALE) }), signs);
        }
        let quotients = values.map(quotient);
        Self(Factors { values, quotients })
    }

    pub fn is_invertible(&self) -> bool {
        !self.0.values.contains(&0)
    }

    /// The product with a [`transform`]ed polynomial. It is below 11 q, and not yet centred.
    #[inline(always)]
    pub fn times(&self, values: &Poly, product: &mut Poly, scratch: &mut Poly) {
        for i in 0..N {
            scratch[i] = multiply(values[i], self.0.values[i], self.0.quotients[i]);
        }
        merge(scratch, product, &INVERSE[STAGES - 1]);
        for (pair, [first, second]) in INVERSE.as_chunks().0.iter().enumerate().rev() {
            merge(product, scratch, second);
            merge(scratch, product, first);
            // Five stages reach 32 · 1.26 q, and 2^31 is 41.4 q. Four more start from q/2.
            if pair == 2 {
                center(product);
            }
        }
    }
}

/// -p and then p, so that each product x^k p is a window.
pub type Rotations = [Poly; 2];

#[inline(always)]
pub fn set_rotations(rotations: &mut Rotations, p: &Poly) {
    for (i, &x) in p.iter().enumerate() {
        (rotations[0][i], rotations[1][i]) = (-x, x);
    }
}

/// Adds `sign` times x^k p to `sum`, for each k in `positions`. Nothing is reduced.
#[inline(always)]
pub fn add_sparse(sum: &mut Poly, sign: i32, p: &Rotations, positions: &[usize]) {
    // So many sums stay in vector registers.
    const BLOCK: usize = 64;
    for (block, sums) in sum.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let mut totals = *sums;
        for position in positions {
            let window = &p.as_flattened()[N + block * BLOCK - position..][..BLOCK];
            for (total, x) in totals.iter_mut().zip(window) {
                *total += sign * x;
            }
        }
        *sums = totals;
    }
}
