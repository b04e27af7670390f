//! One value, for callers that cannot keep a batch or a pool.

use super::shape::{ESCAPE, GROUP, MIDDLE, STEP_BITS, TERM_BITS, Table};
use super::trials::run_pair;
use crate::alias::ROW;
use crate::arch::{Cpu, Simd, Task};
use crate::ct::{self, Signs};
use crate::epoch::PATIENCE;
use crate::exp::MAX_LIMBS;
use crate::lane::Secret;
use crate::{RandomSource, SourceError};

impl Table<'_> {
    /// Draws one value with the law that a batch gives. It always draws from the remainder too.
    ///
    /// # Errors
    ///
    /// If the source fails, or is stuck.
    pub fn draw_one(&self, cpu: Cpu, source: &mut dyn RandomSource) -> Result<u128, SourceError> {
        let mut random = Secret::<u8, 20>::default();
        source.fill_bytes(&mut random.0)?;
        let [first, second, terms_low, terms_high, u @ ..] = random.0;
        let rank = u32::from(cpu.run(Rank(self, [first, second])));
        let signs = Signs::new();
        let x = rank ^ MIDDLE as u32 ^ signs.negative(u32::from(first) << 24) & 0xff;

        let u = u128::from_le_bytes(u) & u128::MAX << (128 - self.bits);
        let phase = (u32::from(self.phase) << 16).unbounded_shr(self.bits);
        let step = ((u >> 96) as u32 | phase) >> (32 - STEP_BITS);
        let (mut terms, mut sum) = (u32::from(terms_high) << 8 | u32::from(terms_low), 0);
        for bits in TERM_BITS {
            sum += (terms & ((1 << bits) - 1)) << (STEP_BITS - bits);
            terms >>= bits;
        }
        let cell = x.wrapping_add((sum + (1 << STEP_BITS) - 1 - step) >> STEP_BITS);
        let direct = u128::from(cell) << self.bits | u >> (128 - self.bits);

        let remainder = self.draw_remainder(cpu, source)?;
        let escaped = ct::mask((signs.equal(rank, ESCAPE as u32) & 1).into());
        Ok(direct ^ (direct ^ remainder) & (u128::from(escaped) << 64 | u128::from(escaped)))
    }

    fn draw_remainder(&self, cpu: Cpu, source: &mut dyn RandomSource) -> Result<u128, SourceError> {
        let mut group = Secret::<u8, { GROUP * (2 + 8 * (MAX_LIMBS + 1)) }>::default();
        for _ in 0..PATIENCE * GROUP / 2 {
            let (cells, words) = group.0[..self.group_bytes()].split_at_mut(2 * GROUP);
            let cells = cells.chunks_mut(GROUP).map(|plane| &mut plane[..2]);
            for pair in cells.chain(words.chunks_mut(8 * GROUP).map(|plane| &mut plane[..16])) {
                source.fill_bytes(pair)?;
            }
            if let Some(value) = run_pair(self, cpu, &group.0) {
                return Ok(value);
            }
        }
        Err(SourceError::Failed)
    }
}

struct Rank<'a>(&'a Table<'a>, [u8; 2]);

impl Task for Rank<'_> {
    type Output = u8;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> u8 {
        let ranks = self.0.coarse.draw::<S, true>(
            simd,
            (ESCAPE + 1, 2, 0),
            #[inline(always)]
            |i| simd.splat(self.1[i]),
        );
        let mut lanes = [0; ROW];
        simd.store(ranks, &mut lanes);
        lanes[0]
    }
}
