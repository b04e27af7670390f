//! Wide laws as chains of narrow draws: z ← k·z + x, once for each draw x.
//!
//! The chain runs in 16-bit lanes for as long as the sums fit, and only then in the output's type.

use crate::alias::{BATCH, Table};
use crate::arch::Cpu;
use crate::lane::Lane;
use crate::{RandomSource, SourceError};

/// A method that draws batches of narrow offsets in constant time.
pub trait Narrow {
    /// Random bytes for one batch.
    fn batch_bytes(&self) -> usize;

    /// Those bytes, and the room after them that a batch works in.
    fn scratch_bytes(&self) -> usize {
        self.batch_bytes()
    }

    /// Draws a batch of offsets x, and sets each sum to `sum * k + x`, wrapping. `random` has
    /// [`Self::scratch_bytes`] bytes, and may be overwritten.
    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]);
}

impl Narrow for Table<'_> {
    fn batch_bytes(&self) -> usize {
        self.batch_bytes()
    }

    #[inline]
    fn scale_add(&self, cpu: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        self.scale_add(cpu, random, k, sums);
    }
}

/// A chain of draws. All but the last come from `base`; the last, which carries the centre, comes
/// from `last`.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a, N> {
    base: &'a N,
    last: &'a N,
    multipliers: &'a [u8],
    reach: u8,
}

impl<'a, N: Narrow> Chain<'a, N> {
    /// There is one multiplier for each draw after the first. No draw's magnitude exceeds `reach`.
    pub const fn new(base: &'a N, last: &'a N, multipliers: &'a [u8], reach: u8) -> Self {
        Self {
            base,
            last,
            multipliers,
            reach,
        }
    }

    /// Each draw's table and multiplier, in the order in which they read random bytes. The first
    /// multiplier is zero.
    pub fn draws(&self) -> impl Iterator<Item = (&'a N, u8)> {
        let Self {
            base,
            last,
            multipliers,
            ..
        } = *self;
        let table = move |i| if i == multipliers.len() { last } else { base };
        [&0].into_iter()
            .chain(multipliers)
            .enumerate()
            .map(move |(i, &k)| (table(i), k))
    }

    /// The length of the `random` buffer that a batch needs.
    pub fn scratch_bytes(&self) -> usize {
        self.base.scratch_bytes().max(self.last.scratch_bytes())
    }

    /// Draws a batch of offsets that are known to fit in 16 bits.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn fill_short<R: RandomSource + ?Sized>(
        &self,
        cpu: Cpu,
        source: &mut R,
        random: &mut [u8],
        out: &mut [i16; BATCH],
    ) -> Result<(), SourceError> {
        self.draws()
            .try_for_each(|(table, k)| draw(table, cpu, source, random, k, out))
    }

    /// Draws a batch of offsets that are known to fit in `W`. `random` and `sums` are scratch
    /// space, and hold secrets afterwards.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn fill<W: Lane, R: RandomSource + ?Sized>(
        &self,
        cpu: Cpu,
        source: &mut R,
        random: &mut [u8],
        sums: &mut [i16; BATCH],
        out: &mut [W; BATCH],
    ) -> Result<(), SourceError> {
        let reach = u32::from(self.reach);
        // The value so far is out·scale + sums, and |sums| ≤ bound < 2^15. A run's multipliers
        // after its first multiply to at most its bound, so scale < 2^23.
        let (mut scale, mut bound) = (0, 0);
        for (table, k) in self.draws() {
            let mut short_k = k;
            if bound * u32::from(k) + reach > i16::MAX as u32 {
                carry(cpu, out, scale, sums);
                (scale, bound, short_k) = (1, 0, 0);
            }
            scale *= u32::from(k);
            bound = bound * u32::from(k) + reach;
            debug_assert!(bound < 1 << 15 && scale < 1 << 23);
            draw(table, cpu, source, random, short_k, sums)?;
        }
        carry(cpu, out, scale, sums);
        Ok(())
    }
}

#[inline(always)]
fn draw<R: RandomSource + ?Sized>(
    table: &impl Narrow,
    cpu: Cpu,
    source: &mut R,
    random: &mut [u8],
    k: u8,
    sums: &mut [i16; BATCH],
) -> Result<(), SourceError> {
    source.fill_bytes(&mut random[..table.batch_bytes()])?;
    table.scale_add(cpu, random, k.into(), sums);
    Ok(())
}

/// Sets each value to `value * scale + sum`.
fn carry<W: Lane>(cpu: Cpu, values: &mut [W; BATCH], scale: u32, sums: &[i16; BATCH]) {
    cpu.vectorize(
        #[inline(always)]
        move || {
            let scale = W::truncate(scale.into());
            for (value, &sum) in values.iter_mut().zip(sums) {
                *value = value.times(scale).plus(W::truncate(sum.into()));
            }
        },
    );
}
