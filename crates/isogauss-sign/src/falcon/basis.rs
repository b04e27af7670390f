//! The expanded secret key, and one attempt at a signature.
//!
//! The basis has the rows b0 = (g, −f) and b1 = (G, −F), and * is the conjugate. With
//! d = ff* + gg* and l = (Gg* + Ff*)/d, the row b1 − l·b0 = q·(f*, g*)/d is orthogonal to b0. Along
//! those two rows the point (c, 0) has the coordinates cg*/d and cf/q. A signature is what the two
//! draws leave of them, so F and G are needed only for l, and the norm needs no inverse transform.

use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use isogauss_core::lane::from_fn;
use isogauss_core::per_call::Range;

use super::complex::{Four, Quad};
use super::fft;
use super::set::{Falcon, Q, SIGMA_MAX};
use super::tree::{self, LeafSampler, Tree};
use crate::Result;
use crate::error::damaged;
use crate::residues::{Ntt, center};
use crate::wiped::{Secrets, secrets};

/// The key's values at four roots.
#[derive(Clone, Copy, Default)]
struct Values {
    f_over_q: Quad,
    g_over_d: Quad,
    l: Quad,
    /// The squared lengths of the two orthogonal rows: d and q²/d.
    lengths: [Four; 2],
}

impl zeroize::DefaultIsZeroes for Values {}

pub struct Basis {
    cpu: Cpu,
    bound: u32,
    values: Secrets<Values>,
    /// The tree of each row.
    ratios: [Secrets<Four>; 2],
}

impl Basis {
    /// Validates a secret key. Returns it with the width of each leaf, and with the public key.
    pub fn expand(falcon: &Falcon, cpu: Cpu, key: &[u8]) -> Result<(Self, Secrets<f64>, Vec<u8>)> {
        let [f, g, big_f] = falcon.decode_secret_key(key)?;
        let (big_g, h) = complete(cpu, &f, &g, &big_f)?;
        let [f, g, big_f, big_g] = [f, g, big_f, big_g].map(|p| fft::forward(cpu, &p));

        let quads = f.len();
        let (mut values, mut diagonal) = (secrets::<Values>(quads), secrets(2 * quads));
        let error = cpu.vectorize(
            #[inline(always)]
            || {
                let (q, mut error) = (Four::from(f64::from(Q)), Four::default());
                for (j, values) in values.iter_mut().enumerate() {
                    let mut excess = f[j] * big_g[j] - g[j] * big_f[j];
                    excess.re = excess.re - q;
                    error = error + excess.norm();
                    let d = f[j].norm() + g[j].norm();
                    let inverse = Four::from(1.0) / d;
                    *values = Values {
                        f_over_q: f[j].scale(Four::from(1.0 / f64::from(Q))),
                        g_over_d: g[j].scale(inverse),
                        l: (big_g[j].mul_conj(g[j]) + big_f[j].mul_conj(f[j])).scale(inverse),
                        lengths: [d, q * q * inverse],
                    };
                    [diagonal[j], diagonal[quads + j]] = values.lengths;
                }
                error.0.iter().sum::<f64>()
            },
        );
        // fG − gF − q has integer coefficients, so its squared values sum to 0, or to n/2 or more.
        // Whether a key is valid is public.
        if !declassify(error < 1.0) {
            return Err(damaged("it does not satisfy the NTRU equation"));
        }

        let (first, second) = diagonal.split_at_mut(quads);
        let basis = Self {
            cpu,
            bound: falcon.bound,
            values,
            ratios: [tree::factor(first), tree::factor(second)],
        };
        let sigmas = leaf_widths(falcon, cpu, &diagonal)?;
        // h is the public key.
        let public_key = falcon.encode_public_key(h.iter().map(|&x| declassify(x)));
        Ok((basis, sigmas, public_key))
    }

    /// Flips one sign in the expanded key.
    #[cfg(test)]
    pub fn plant_fault(&mut self) {
        self.values[3].l.re.0[1] *= -1.0;
    }

    /// Draws a lattice point near (c, 0). Returns s2, unless (s1, s2) is too long.
    pub fn attempt<L: LeafSampler>(
        &self,
        point: &[i16],
        leaves: &[L::Width],
        sampler: &mut L,
    ) -> Result<Option<Vec<i32>>> {
        let (cpu, values, quads) = (self.cpu, &self.values[..], self.values.len());
        let tree = |row: usize| Tree {
            ratios: &self.ratios[row],
            leaves: &leaves[row * 4 * quads..][..4 * quads],
        };
        let mut first = fft::forward(cpu, point);
        let mut work = secrets::<Quad>(2 * quads);
        let (first, (second, drawn)) = (&mut first[..quads], work.split_at_mut(quads));

        cpu.vectorize(
            #[inline(always)]
            || {
                for j in 0..quads {
                    drawn[j] = first[j] * values[j].f_over_q;
                }
            },
        );
        tree(1).sample(cpu, drawn, sampler)?;
        cpu.vectorize(
            #[inline(always)]
            || {
                for j in 0..quads {
                    second[j] = first[j] * values[j].f_over_q - drawn[j];
                    first[j] = first[j].mul_conj(values[j].g_over_d) - drawn[j] * values[j].l;
                    drawn[j] = first[j];
                }
            },
        );
        tree(0).sample(cpu, drawn, sampler)?;
        let energy = cpu.vectorize(
            #[inline(always)]
            || {
                let mut energy = Four::default();
                for j in 0..quads {
                    let (e0, e1, key) = (first[j] - drawn[j], second[j], &values[j]);
                    energy = energy + (e0.norm() * key.lengths[0] + e1.norm() * key.lengths[1]);
                    let s2 = e1.mul_conj(key.g_over_d) - e0 * key.f_over_q;
                    drawn[j] = s2.scale(Four::from(f64::from(Q)));
                }
                energy.0.iter().sum::<f64>()
            },
        );
        // By Parseval's identity the energy is n/2 times the squared norm, which is an integer. The
        // law of (s1, s2) does not depend on the key, so neither does the chance of this verdict.
        if !declassify(energy < (f64::from(self.bound) + 0.5) * (4 * quads) as f64) {
            return Ok(None);
        }
        // A short s2 is a valid signature, even if it proves too long for the encoding.
        let s2 = fft::inverse(cpu, drawn);
        Ok(Some(s2.iter().map(|&x| declassify(x)).collect()))
    }
}

/// G and the public h, from h = g/f and G = hF modulo q.
fn complete(cpu: Cpu, f: &[i16], g: &[i16], big_f: &[i16]) -> Result<(Secrets<i16>, Secrets<u16>)> {
    let mut h = Ntt::new(cpu, g);
    // Whether a key is valid is public.
    if !declassify(h.divide(&Ntt::new(cpu, f))) {
        return Err(damaged(format_args!("f has no inverse modulo {Q}")));
    }
    let mut product = Ntt::new(cpu, big_f);
    product.multiply(&h);
    let mut big_g = secrets(f.len());
    for (centred, &x) in big_g.iter_mut().zip(product.into_coefficients().iter()) {
        *centred = center(x as i16, Q);
    }
    Ok((big_g, h.into_coefficients()))
}

/// σ over each Gram-Schmidt norm, if all are in the range of the sampler.
fn leaf_widths(falcon: &Falcon, cpu: Cpu, squares: &[Four]) -> Result<Secrets<f64>> {
    let range = Range::new(falcon.sigma_min, SIGMA_MAX, 0);
    let mut sigmas = secrets(4 * squares.len());
    let outside = cpu.vectorize(
        #[inline(always)]
        || {
            for (sigmas, squares) in sigmas.as_chunks_mut::<4>().0.iter_mut().zip(squares) {
                *sigmas = from_fn(|lane| falcon.sigma / squares.0[lane].sqrt());
            }
            let flags = sigmas.iter().map(|&sigma| range.excludes(sigma));
            flags.fold(0, |any, flag| any | flag)
        },
    );
    // Whether a key is valid is public.
    if declassify(outside >> 63) == 1 {
        return Err(damaged("its basis is too long to sign with safely"));
    }
    Ok(sigmas)
}
