//! The isochronous Ziggurat in which every trial reads N words and takes the full test.

use super::table::{MAX_TRIALS, Table, below};
use crate::arch::Cpu;
use crate::lane::from_fn;
use crate::limbs::scale;
use crate::{RandomSource, SourceError, ct};

/// Trials whose products take turns.
const ABREAST: usize = 2;

impl<const N: usize> Table<'_, N> {
    /// Draws one offset, in the least code and stack.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn simple<R: RandomSource + ?Sized>(
        &self,
        cpu: Cpu,
        source: &mut R,
    ) -> Result<i32, SourceError> {
        self.simple_after(0, cpu, source)
    }

    /// [`Self::simple`], when the last `failures` trials have failed.
    #[inline(always)]
    fn simple_after<R: RandomSource + ?Sized>(
        &self,
        failures: usize,
        cpu: Cpu,
        source: &mut R,
    ) -> Result<i32, SourceError> {
        let mut words = [[0; 8]; N];
        for _ in failures..MAX_TRIALS {
            source.fill_bytes(words.as_flattened_mut())?;
            let (offset, accepted) =
                self.full_trial(cpu, u64::from_le_bytes(words[0]), &words[1..]);
            // Trials are independent, so which of them is the first to pass says nothing of it.
            if ct::declassify(accepted) == 1 {
                return Ok(offset);
            }
        }
        Err(SourceError::Failed)
    }

    /// Fills `out` as calls of [`Self::simple`] would, from the same bytes, but faster on a
    /// processor that overlaps instructions.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn fill_simple<R: RandomSource + ?Sized>(
        &self,
        cpu: Cpu,
        source: &mut R,
        out: &mut [i32],
    ) -> Result<(), SourceError> {
        let (mut done, mut failures) = (0, 0);
        let mut words = [[[0; 8]; N]; ABREAST];
        // Each sample takes a trial or more, so this reads no byte too soon.
        while done + ABREAST <= out.len() {
            source.fill_bytes(words.as_flattened_mut().as_flattened_mut())?;
            for (offset, accepted) in self.full_trials(cpu, &words) {
                // As in `simple`, which trials pass says nothing of their offsets.
                let accepted = ct::declassify(accepted) == 1;
                out[done] = offset;
                done += usize::from(accepted);
                failures = if accepted { 0 } else { failures + 1 };
                if failures == MAX_TRIALS {
                    return Err(SourceError::Failed);
                }
            }
        }
        for out in &mut out[done..] {
            *out = self.simple_after(core::mem::take(&mut failures), cpu, source)?;
        }
        Ok(())
    }

    /// [`Self::full_trial`] of each row of words.
    #[inline(never)]
    fn full_trials(&self, cpu: Cpu, words: &[[[u8; 8]; N]; ABREAST]) -> [(i32, u32); ABREAST] {
        let trials: [_; ABREAST] = from_fn(|i| {
            let word = u64::from_le_bytes(words[i][0]);
            let around = self.levels.scan(cpu, self.levels.index(word));
            self.levels.trial(word, around)
        });
        cpu.vectorize(
            #[inline(always)]
            || {
                let values = self.gaussian.at_each(trials.map(|trial| trial.x));
                from_fn(
                    #[inline(always)]
                    |i| {
                        let (trial, curve) = (&trials[i], scale(values[i], self.levels.peak, 0));
                        let accepted = below(self.point(trial, &words[i][1..]), curve);
                        (trial.offset(), accepted & trial.valid)
                    },
                )
            },
        )
    }
}
