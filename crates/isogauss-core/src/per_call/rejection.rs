//! The per-call method `rejection`, for a secret centre c and width σ.
//!
//! This is the rejection sampler of Howe, Prest, Ricosset and Rossi ("Isochronous Gaussian
//! Sampling: From Inception to Implementation"). A trial draws z0 ≥ 0 from a half-Gaussian of the
//! greatest width, takes z = −z0 or 1 + z0, and with r = c − ⌊c⌋ accepts with probability
//!
//! ```text
//! (σmin/σ) · exp(z0²/2σmax² − (z − r)²/2σ²).
//! ```
//!
//! The factor σmin/σ makes the rate of acceptance independent of the arguments, so the number of
//! trials may be public.
//!
//! Here the test is turned round. With U uniform, a trial is accepted if
//!
//! ```text
//! (z − r)² < 2σ² · (budget − ln(σ/σmin)),   budget = z0²/2σmax² − ln U.
//! ```
//!
//! Neither z nor the budget depends on the arguments, so both are prepared in vector batches. A
//! draw then takes two products and a comparison for each trial, and no division.

use super::log::{ln, ln_1p, reduce, to_double};
use crate::alias::BATCH;
use crate::arch::{Cpu, Simd};
use crate::convolution::Narrow;
use crate::lane::{Secret, from_fn};
use crate::{RandomSource, SourceError, ct};

/// Trials that are prepared together.
pub const BLOCK: usize = 128;
/// Draws take turns among this many blocks. Where a draw starts in its block depends on the last
/// draw from that block, so with only one the processor could not overlap them.
pub const QUEUES: usize = 4;
/// A draw gives up rather than prepare more blocks than this.
pub const MOST_REFILLS: u32 = 65;
/// Trials that are tested together.
const WINDOW: usize = 4;
/// The most random bytes that a block takes, apart from its base draws.
pub const BLOCK_BYTES: usize = 12 * BLOCK;

/// A public range of widths.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    least: f64,
    most: f64,
    inverse_least: f64,
    /// k²/2σmax².
    rate: f64,
    /// log2 k.
    low_bits: u32,
}

impl Range {
    /// Base draws x will be half-Gaussian with width `most`/k, where k = 2^`low_bits` < 2^31. Then
    /// z0 = k·x + u with u uniform below k, and k·x replaces z0 in the budget.
    pub const fn new(least: f64, most: f64, low_bits: u32) -> Self {
        let base = most / (1u32 << low_bits) as f64;
        Self {
            least,
            most,
            inverse_least: 1.0 / least,
            rate: 0.5 / (base * base),
            low_bits,
        }
    }

    /// Random bytes for a block: a little-endian 64-bit word for each U, and then, unless k is 1, a
    /// 32-bit word for each u.
    pub const fn block_bytes(&self) -> usize {
        if self.low_bits == 0 {
            8 * BLOCK
        } else {
            BLOCK_BYTES
        }
    }

    /// A word whose top bit is set if `sigma` is outside the range, or not a number.
    #[inline(always)]
    pub fn excludes(&self, sigma: f64) -> u64 {
        // Positive doubles are ordered as their bits are.
        let bits = sigma.to_bits();
        bits | bits.wrapping_sub(self.least.to_bits()) | self.most.to_bits().wrapping_sub(bits)
    }

    /// [`Self::width`] of each, as far as both slices go.
    #[inline(always)]
    pub fn widths(&self, sigmas: &[f64], widths: &mut [Width]) {
        for (width, &sigma) in widths.iter_mut().zip(sigmas) {
            *width = self.width(sigma);
        }
    }

    /// Prepares a secret width, which must be in the range.
    #[inline(always)]
    pub fn width(&self, sigma: f64) -> Width {
        Width {
            scale: 2.0 * (sigma * sigma),
            penalty: ln(sigma * self.inverse_least),
        }
    }
}

/// A prepared secret width.
#[derive(Clone, Copy, Default)]
#[allow(missing_debug_implementations)]
pub struct Width {
    /// 2σ².
    pub scale: f64,
    /// ln(σ/σmin).
    pub penalty: f64,
}

impl zeroize::DefaultIsZeroes for Width {}

/// A block of trials. Both arrays end in a window of trials that are never accepted.
#[derive(Debug)]
struct Queue {
    candidates: Secret<f64, { BLOCK + WINDOW }>,
    budgets: Secret<f64, { BLOCK + WINDOW }>,
    next: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            candidates: Secret::default(),
            budgets: Secret([-1.0; BLOCK + WINDOW]),
            next: BLOCK,
        }
    }
}

/// Prepared trials, each used once. They are secret, and wiped on drop.
#[derive(Debug, Default)]
pub struct Trials {
    queues: [Queue; QUEUES],
    turn: usize,
    base: Secret<i16, BATCH>,
    base_left: usize,
}

/// Where trials come from.
#[allow(missing_debug_implementations)]
pub struct Supply<'a> {
    /// The back end.
    pub cpu: Cpu,
    /// The range of widths.
    pub range: &'a Range,
    /// Half-Gaussian ranks x under [`Fold::Half`](crate::fold::Fold::Half), so x or −1 − x.
    pub base: &'a dyn Narrow,
    /// The random bytes.
    pub source: &'a mut dyn RandomSource,
    /// Scratch space for a batch of `base`, and for [`BLOCK_BYTES`]. It holds secrets afterwards.
    pub random: &'a mut [u8],
}

impl Trials {
    /// The first accepted trial's z, for a `fraction` from [`split`](super::center::split).
    ///
    /// # Errors
    ///
    /// If the source fails, or is so far from uniform that a draw rejects 64 whole blocks.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        supply: &mut Supply,
        fraction: f64,
        width: Width,
    ) -> Result<f64, SourceError> {
        let (turn, mut refills) = (self.turn % QUEUES, 0);
        loop {
            if self.queues[turn].next >= BLOCK {
                self.refill(supply, turn, refills)?;
                refills += 1;
            }
            let queue = &mut self.queues[turn];
            let at = queue.next.min(BLOCK);
            let candidates = &queue.candidates.0[at..][..WINDOW];
            let budgets = &queue.budgets.0[at..][..WINDOW];
            let accepted = simd.signs(from_fn(|i| {
                let distance = candidates[i] - fraction;
                distance * distance - width.scale * (budgets[i] - width.penalty)
            }));
            // Each trial up to the first accepted one succeeds at a rate that is independent of the
            // arguments and the output. The verdicts on later trials stay secret, as the next draw
            // uses those trials.
            let rejected = ct::declassify((accepted | 1 << WINDOW).trailing_zeros()) as usize;
            if rejected < WINDOW {
                queue.next = at + rejected + 1;
                self.turn = turn + 1;
                return Ok(candidates[rejected]);
            }
            queue.next = at + WINDOW;
        }
    }

    /// Prepares a block, after a new batch of base draws if the last is used up.
    #[cold]
    #[inline(never)]
    fn refill(&mut self, supply: &mut Supply, turn: usize, so_far: u32) -> Result<(), SourceError> {
        // A trial succeeds once in 18 or better, so uniform bytes get here with a chance below
        // 2^−600. Constant bytes could otherwise loop for ever.
        if so_far >= MOST_REFILLS {
            return Err(SourceError::Failed);
        }
        if self.base_left == 0 {
            let random = &mut supply.random[..supply.base.scratch_bytes()];
            let fresh = &mut random[..supply.base.batch_bytes()];
            supply.source.fill_bytes(fresh)?;
            supply
                .base
                .scale_add(supply.cpu, random, 0, &mut self.base.0);
            self.base_left = BATCH;
        }
        let range = *supply.range;
        supply
            .source
            .fill_bytes(&mut supply.random[..range.block_bytes()])?;
        let (uniforms, lows) = supply.random[..BLOCK_BYTES].split_at(8 * BLOCK);
        let base = &self.base.0[BATCH - self.base_left..][..BLOCK];
        let queue = &mut self.queues[turn];
        let (candidates, budgets) = (
            &mut queue.candidates.0[..BLOCK],
            &mut queue.budgets.0[..BLOCK],
        );
        supply.cpu.vectorize(
            #[inline(always)]
            move || {
                prepare(
                    &range,
                    base,
                    uniforms.as_chunks().0,
                    lows.as_chunks().0,
                    candidates,
                    budgets,
                )
            },
        );
        queue.next = 0;
        self.base_left -= BLOCK;
        Ok(())
    }
}

#[inline(always)]
fn prepare(
    range: &Range,
    base: &[i16],
    uniforms: &[[u8; 8]],
    lows: &[[u8; 4]],
    candidates: &mut [f64],
    budgets: &mut [f64],
) {
    const TWO_32: f64 = (1u64 << 32) as f64;
    // Several short loops are much faster than one long one, whose chain of dependent operations
    // outruns the processor's window. Until the last, `candidates` holds steps of the logarithm.
    for (uniform, &word) in candidates.iter_mut().zip(uniforms) {
        let word = u64::from_le_bytes(word);
        // U = (w + 1)/2^64 rounds each chance down, so that no rare value is too likely.
        let low = (to_double(word & 0xffff_ffff) + 1.0) * (1.0 / (TWO_32 * TWO_32));
        *uniform = to_double(word >> 32) * (1.0 / TWO_32) + low;
    }
    for ((budget, step), &offset) in budgets.iter_mut().zip(&mut *candidates).zip(base) {
        let rank = (f64::from(offset) + 0.5).abs() - 0.5;
        let (whole, f) = reduce(*step);
        (*budget, *step) = (rank * rank * range.rate - whole, f);
    }
    for (budget, &f) in budgets.iter_mut().zip(&*candidates) {
        *budget -= ln_1p(f);
    }
    // z = −(k·offset + u). For the offset x that is −z0, and for −1 − x it is 1 + z0, with k − 1 − u
    // in the place of u.
    let k = 1u32 << range.low_bits;
    for ((candidate, &offset), &word) in candidates.iter_mut().zip(base).zip(lows) {
        let low = (u32::from_le_bytes(word) & (k - 1)) as i32;
        *candidate = f64::from(offset) * -f64::from(k) - f64::from(low);
    }
}
