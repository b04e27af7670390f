//! Products of polynomials that are first turned and scaled at random, with no secret address.

use isogauss_core::arch::Cpu;
use isogauss_core::ct;
use isogauss_core::lane::{Secret, from_fn};

use super::set::{N, Poly, Q};
use crate::residues::{Ntt, reduce};

/// The first n powers of 49, each times 2^16. Modulo q, 49^n is −1.
const ROOTS: [i16; N] = {
    let (mut roots, mut power, mut i) = ([0; _], (1 << 16) % Q as i32, 0);
    while i < roots.len() {
        roots[i] = power as i16;
        (power, i) = (power * 49 % Q as i32, i + 1);
    }
    roots
};

/// The coefficients that the shifter moves at once.
const LANES: usize = 16;
const LOG_N: usize = N.ilog2() as usize;

/// Working space, which holds secrets afterwards.
pub type Room = [i16; 2 * N + 3 * N / 2];

/// Sets `out` to a·b modulo q, from 0 to q − 1. Four little-endian words of `random` blind it: the
/// turn and the scale of a, and then those of b.
pub fn product(cpu: Cpu, a: &Ntt, b: &Poly, random: &[u8; 8], out: &mut Poly) {
    let word = |i: usize| u16::from_le_bytes([random[2 * i], random[2 * i + 1]]);
    let [r, alpha, s, beta] = [word(0) & 511, word(1), word(2) & 511, word(3)];
    let room = &mut Secret::default().0;
    let mut product = blind_transformed(cpu, a, r, alpha, room);
    product.multiply(&Ntt::new(cpu, blind(cpu, b, s, beta, room)));
    for (out, &x) in out.iter_mut().zip(&*product.into_coefficients()) {
        *out = x as i16;
    }
    let undo = |first: u16, second| first.wrapping_add(second).wrapping_neg();
    let plain = blind(cpu, out, undo(r, s), undo(alpha, beta), room);
    cpu.vectorize(
        #[inline(always)]
        move || {
            for (out, &x) in out.iter_mut().zip(plain) {
                *out = reduce(x, Q);
            }
        },
    );
}

/// 49^`power`·x^−`turn`·v modulo q, between −q and q. Both exponents count modulo 2n.
pub fn blind<'a>(cpu: Cpu, v: &Poly, turn: u16, power: u16, room: &'a mut Room) -> &'a [i16] {
    let (long, short) = room.split_at_mut(2 * N);
    cpu.vectorize(
        #[inline(always)]
        move || {
            // Both x^n and 49^n are −1.
            let root = root(power ^ turn & N as u16);
            // In (v, −v), the window that starts at i is x^−i·v.
            let (plus, minus) = long.split_at_mut(N);
            for ((plus, minus), &x) in plus.iter_mut().zip(minus).zip(v) {
                *plus = montgomery(x, root);
                *minus = plus.wrapping_neg();
            }
            slide::<256, 2>(long, short, turn);
            slide::<64, 4>(short, long, turn);
            slide::<16, 4>(long, short, turn);
            slide::<4, 4>(short, long, turn);
            slide::<1, 4>(long, short, turn);
        },
    );
    &room[2 * N..][..N]
}

/// The transform of what [`blind`] gives, straight from that of v.
pub fn blind_transformed(cpu: Cpu, v: &Ntt, turn: u16, power: u16, room: &mut Room) -> Ntt {
    let (factors, squares) = room.split_first_chunk_mut::<N>().expect("room for two");
    cpu.vectorize(
        #[inline(always)]
        || {
            // At place j, x^−turn has the value u^(2j′ + 1), where u is 49^−turn and j′ reverses the
            // bits of j. So bit k of j brings the factor u^(2^(9 − k)).
            let mut u = root(turn.wrapping_neg());
            for square in squares[..LOG_N].iter_mut().rev() {
                u = montgomery(u, u);
                *square = u;
            }
            factors[0] = root(power.wrapping_sub(turn));
            for (k, &square) in squares[..LOG_N].iter().enumerate() {
                let (known, next) = factors.split_at_mut(1 << k);
                for (next, &known) in next.iter_mut().zip(&*known) {
                    *next = montgomery(known, square);
                }
            }
            for (factor, &x) in factors.iter_mut().zip(v.values()) {
                *factor = montgomery(x as i16, *factor);
            }
        },
    );
    Ntt::from_values(cpu, factors)
}

/// 49^`power`·2^16 modulo q, by a scan of all of [`ROOTS`].
#[inline(always)]
fn root(power: u16) -> i16 {
    // With a plain shift, AVX-512 code would load only the entry that it wants.
    let (mut root, top) = (0, ct::opaque_word(15) as u32);
    for (i, &entry) in ROOTS.iter().enumerate() {
        root |= entry & (((i as u16 ^ power) & 511).wrapping_sub(1) as i16).wrapping_shr(top);
    }
    root.wrapping_mul(ct::mask((power >> LOG_N & 1).into()) as i16 | 1)
}

/// One stage of a barrel shifter: moves down by `STEP` times a digit of `turn` in the base `BASE`.
/// It moves all that smaller steps can still bring into the first n places.
#[inline(always)]
fn slide<const STEP: usize, const BASE: usize>(from: &[i16], to: &mut [i16], turn: u16) {
    let digit = usize::from(turn) >> STEP.ilog2() & (BASE - 1);
    let is_digit = |k: usize| ct::mask(((digit ^ k) as u64).wrapping_sub(1) >> 63) as i16;
    let masks: [i16; BASE] = from_fn(is_digit);
    let length = (N + STEP - 1).next_multiple_of(LANES);
    let (from, to) = (&from[..length + (BASE - 1) * STEP], &mut to[..length]);
    for i in 0..length {
        let mut chosen = 0;
        for k in 0..BASE {
            chosen |= from[i + k * STEP] & masks[k];
        }
        to[i] = chosen;
    }
}

/// a·b/2^16 modulo q, between −q and q, for |b| < q.
#[inline(always)]
fn montgomery(a: i16, b: i16) -> i16 {
    /// 1/q modulo 2^16.
    const INVERSE: i16 = -12287;
    let high = |a: i16, b: i16| (i32::from(a).wrapping_mul(b.into()) >> 16) as i16;
    high(a, b).wrapping_sub(high(a.wrapping_mul(b).wrapping_mul(INVERSE), Q))
}
