//! Falcon's tree, and the walk that samples a lattice point along it.
//!
//! A node's Gram matrix comes from a polynomial d with real, positive values. Let those at ±ζ be
//! u and v. Its LDL factors are then (u + v)/2 and 2uv/(u + v) on the diagonal, and l = ρζ below
//! it, with ρ = (u − v)/(u + v). So the tree stores only the real ρ, no subtraction cancels in the
//! diagonal, and the walk needs ζ·z once for both l and the merge. It works in place.

use isogauss_core::SourceError;
use isogauss_core::arch::{Cpu, Simd, Task};

use super::complex::{Complex, Four, Quad, Real};
use super::fft::{root, roots};
use crate::wiped::{Secrets, secrets};

/// SamplerZ.
pub trait LeafSampler {
    /// A leaf's width, in the form that draws want.
    type Width;

    /// Draws an integer around the real part of `centres`, and then one around the imaginary part.
    fn draw(
        &mut self,
        simd: impl Simd,
        centres: Complex,
        width: &Self::Width,
    ) -> Result<Complex, SourceError>;
}

/// Factors the Gram matrix of a polynomial with the values `diagonal`, which become the leaves: the
/// squared Gram-Schmidt norms. Returns each node's ρ, followed by those of its two subtrees.
pub fn factor(diagonal: &mut [Four]) -> Secrets<Four> {
    let mut ratios = secrets(diagonal.len() * (2 + diagonal.len().ilog2() as usize) / 2);
    factor_into(diagonal, &mut ratios);
    ratios
}

fn factor_into(diagonal: &mut [Four], ratios: &mut [Four]) {
    if let [Four([a, b, c, d])] = diagonal {
        ratios[0] = Four([ldl(a, c), ldl(b, d), ldl(a, b), ldl(c, d)]);
        return;
    }
    let (low, high) = diagonal.split_at_mut(diagonal.len() / 2);
    let (own, below) = ratios.split_at_mut(low.len());
    for ((u, v), ratio) in low.iter_mut().zip(&mut *high).zip(own) {
        *ratio = ldl(u, v);
    }
    let (left, right) = below.split_at_mut(below.len() / 2);
    factor_into(low, left);
    factor_into(high, right);
}

/// Replaces u and v by the two diagonal entries, and returns ρ.
#[inline(always)]
fn ldl<T: Real>(u: &mut T, v: &mut T) -> T {
    let (sum, difference, product) = (*u + *v, *u - *v, *u * *v);
    let inverse = T::from(1.0) / sum;
    (*u, *v) = (sum * T::from(0.5), (product + product) * inverse);
    difference * inverse
}

/// A tree, or a part of one.
pub struct Tree<'a, W> {
    /// What [`factor`] returned.
    pub ratios: &'a [Four],
    pub leaves: &'a [W],
}

impl<W> Tree<'_, W> {
    /// Replaces the values of a target by those of an integer polynomial, drawn around it.
    #[inline(always)]
    pub fn sample<L: LeafSampler<Width = W>>(
        self,
        cpu: Cpu,
        target: &mut [Quad],
        sampler: &mut L,
    ) -> Result<(), SourceError> {
        cpu.run(Walk {
            tree: self,
            cpu,
            target,
            sampler,
        })
    }

    #[inline(always)]
    fn child(&self, side: usize) -> Self {
        let below = &self.ratios[self.leaves.len() / 8..];
        let (ratios, leaves) = (below.len() / 2, self.leaves.len() / 2);
        Self {
            ratios: &below[side * ratios..][..ratios],
            leaves: &self.leaves[side * leaves..][..leaves],
        }
    }
}

struct Walk<'a, L: LeafSampler> {
    tree: Tree<'a, L::Width>,
    cpu: Cpu,
    target: &'a mut [Quad],
    sampler: &'a mut L,
}

impl<L: LeafSampler> Task for Walk<'_, L> {
    type Output = Result<(), SourceError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self {
            tree,
            cpu,
            target,
            sampler,
        } = self;
        if let [quad] = target {
            return sample_bottom(simd, &tree, quad, sampler);
        }
        let half = target.len() / 2;
        let (low, high) = target.split_at_mut(half);
        let (ratios, roots) = (&tree.ratios[..half], roots(half));
        for j in 0..half {
            (low[j], high[j]) = descend(low[j], high[j], roots[j], ratios[j]);
        }
        tree.child(1).sample(cpu, high, sampler)?;
        for j in 0..half {
            (low[j], high[j]) = cross(low[j], high[j], roots[j], ratios[j]);
        }
        tree.child(0).sample(cpu, low, sampler)?;
        for j in 0..half {
            (low[j], high[j]) = (low[j] + high[j], low[j] - high[j]);
        }
        Ok(())
    }
}

/// The last three levels, unrolled: eight draws.
#[inline(always)]
fn sample_bottom<L: LeafSampler>(
    simd: impl Simd,
    tree: &Tree<L::Width>,
    target: &mut Quad,
    sampler: &mut L,
) -> Result<(), SourceError> {
    let (Four(ratios), leaves) = (tree.ratios[0], &tree.leaves[..4]);
    let [a, b, c, d] = target.lanes();
    let (a, c) = descend(a, c, root(2, 0), ratios[0]);
    let (b, d) = descend(b, d, root(2, 1), ratios[1]);
    let (c, d) = sample_pair(simd, (c, d), ratios[3], &leaves[2..], sampler)?;
    let (a, c) = cross(a, c, root(2, 0), ratios[0]);
    let (b, d) = cross(b, d, root(2, 1), ratios[1]);
    let (a, b) = sample_pair(simd, (a, b), ratios[2], &leaves[..2], sampler)?;
    *target = Quad::from_lanes([a + c, b + d, a - c, b - d]);
    Ok(())
}

/// A node with two leaves. At degree 2 the value at i holds the two coefficients.
#[inline(always)]
fn sample_pair<L: LeafSampler>(
    simd: impl Simd,
    (u, v): (Complex, Complex),
    ratio: f64,
    leaves: &[L::Width],
    sampler: &mut L,
) -> Result<(Complex, Complex), SourceError> {
    let (even, odd) = descend(u, v, root(1, 0), ratio);
    let odd = sampler.draw(simd, odd, &leaves[1])?;
    let (even, turned) = cross(even, odd, root(1, 0), ratio);
    let even = sampler.draw(simd, even, &leaves[0])?;
    Ok((even + turned, even - turned))
}

/// Splits a target's values at ±ζ into t0 and t1, and returns t0 + t1·l and t1.
#[inline(always)]
fn descend<T: Real>(
    u: Complex<T>,
    v: Complex<T>,
    root: Complex<T>,
    ratio: T,
) -> (Complex<T>, Complex<T>) {
    let half = T::from(0.5);
    let even = (u + v + (u - v).scale(ratio)).scale(half);
    (even, (u - v).mul_conj(root.scale(half)))
}

/// Given t0 + t1·l and the draw z1, returns the next target t0 + (t1 − z1)·l, and ζ·z1.
#[inline(always)]
fn cross<T: Real>(
    even: Complex<T>,
    drawn: Complex<T>,
    root: Complex<T>,
    ratio: T,
) -> (Complex<T>, Complex<T>) {
    let turned = drawn * root;
    (even - turned.scale(ratio), turned)
}
