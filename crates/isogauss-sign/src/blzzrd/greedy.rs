//! Ducas's greedy choice of signs, which keeps the secret shift short.
//!
//! The challenge is public, and alone decides the addresses. The key and the signs are secret.

use isogauss_core::arch::Cpu;
use isogauss_core::ct;
use isogauss_core::lane::Secret;

use super::set::{N, Poly, Q, SecretPoly};
use crate::residues::{Ntt, center};

/// The most ones in a challenge.
const MAX_WEIGHT: usize = 128;
/// So many of the key's coefficients, which are at most 5, add up within a byte.
const GROUP: usize = 25;
/// The coefficients that are summed at once, in registers.
const RUN: usize = 128;

/// The secret S = (f, g), laid out for products with a challenge.
pub struct Greedy {
    /// (−f, f) and (−g, g). The product with x^i is the window that starts at n − i.
    doubled: [Secret<i8, { 2 * N }>; 2],
    /// Entry n + i − j is ⟨x^i·S, x^j·S⟩.
    gram: Secret<i16, { 2 * N }>,
}

impl Greedy {
    pub fn new(cpu: Cpu, secret: [&Poly; 2]) -> Self {
        let mut greedy = Self {
            doubled: Default::default(),
            gram: Secret::default(),
        };
        for (doubled, poly) in greedy.doubled.iter_mut().zip(secret) {
            let mut adjoint = SecretPoly::default();
            for (i, &x) in poly.iter().enumerate() {
                (doubled.0[i], doubled.0[N + i]) = (x.wrapping_neg() as i8, x as i8);
                adjoint.0[(N - i) % N] = if i == 0 { x } else { x.wrapping_neg() };
            }
            // p(x)·p(1/x) has ⟨p, x^i·p⟩ at x^i, which is too small to wrap modulo q.
            let mut square = Ntt::new(cpu, poly);
            square.multiply(&Ntt::new(cpu, &adjoint.0));
            for (sum, &x) in greedy.gram.0[N..]
                .iter_mut()
                .zip(&*square.into_coefficients())
            {
                *sum = sum.wrapping_add(center(x as i16, Q));
            }
        }
        for i in 1..N {
            greedy.gram.0[N - i] = greedy.gram.0[N + i];
        }
        greedy
    }

    /// Sets `shift` to Σ ±x^i·S over the challenge's `places`, with each sign in turn chosen against
    /// the sum so far.
    #[inline(always)]
    pub fn shift(&self, places: &[usize], shift: &mut [SecretPoly; 2]) {
        // A mask for each term, set if it is subtracted.
        let mut minus = Secret::<i8, MAX_WEIGHT>::default();
        // The product of the sum so far with each x^i·S. It is at most ‖sum‖·‖S‖ < 2^15.
        let mut overlaps = SecretPoly::default();
        for (minus, &place) in minus.0.iter_mut().zip(places) {
            // Without the barrier the compiler makes one loop for each sign, and branches.
            let mask = ct::mask((!overlaps.0[place] as u16 >> 15).into()) as i16;
            *minus = mask as i8;
            for (overlap, &x) in overlaps.0.iter_mut().zip(&self.gram.0[N - place..][..N]) {
                *overlap = overlap.wrapping_add(x.wrapping_mul(mask | 1));
            }
        }
        for (sum, doubled) in shift.iter_mut().zip(&self.doubled) {
            sum.0.fill(0);
            for (places, minus) in places.chunks(GROUP).zip(minus.0.chunks(GROUP)) {
                // −x is !x + 1, and the ones are added first.
                let ones = minus
                    .iter()
                    .fold(0i8, |ones, &mask| ones.wrapping_sub(mask));
                for (run, sum) in sum.0.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
                    let mut part = [ones; RUN];
                    for (&place, &mask) in places.iter().zip(minus) {
                        let window = &doubled.0[N - place + run * RUN..][..RUN];
                        for (part, &x) in part.iter_mut().zip(window) {
                            *part = part.wrapping_add(x ^ mask);
                        }
                    }
                    for (sum, part) in sum.iter_mut().zip(part) {
                        *sum = sum.wrapping_add(part.into());
                    }
                }
            }
        }
    }
}
