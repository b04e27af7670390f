//! The ways to draw, which every user of per-call sampling shares. A method supplies only a
//! prepared width, and an offset for each fraction.

use super::center::{normal, round, split, split_small};
use super::rejection::{Supply, Trials, Width};
use crate::SourceError;
use crate::arch::{Simd, Task};
use crate::lane::Secret;

/// Arguments that are prepared together.
const CHUNK: usize = 64;

/// The secrets that last from one draw to the next. They are wiped on drop.
#[derive(Debug, Default)]
pub struct State {
    trials: Trials,
    widths: Secret<Width, CHUNK>,
    wholes: Secret<i64, CHUNK>,
    /// Each centre's fraction, and then its draw.
    values: Secret<f64, CHUNK>,
}

/// A sampler at work. It needs the default floating-point modes, and valid arguments. A draw fails
/// if the source does, or is so far from uniform that no trial is accepted.
#[allow(missing_debug_implementations)]
pub struct Draws<'a>(pub &'a mut State, pub Supply<'a>);

impl Draws<'_> {
    /// One sample.
    #[inline(always)]
    pub fn one(&mut self, center: f64, sigma: f64) -> Result<i64, SourceError> {
        self.1.cpu.run(One(self, center, sigma))
    }

    /// Fills `out`. Each of `centers` and `sigmas` is as long, or has one value for all.
    pub fn fill(
        &mut self,
        out: &mut [i64],
        centers: &[f64],
        sigmas: &[f64],
    ) -> Result<(), SourceError> {
        let (cpu, range) = (self.1.cpu, *self.1.range);
        for (start, out) in (0..).step_by(CHUNK).zip(out.chunks_mut(CHUNK)) {
            let (widths, wholes) = (&mut self.0.widths.0, &mut self.0.wholes.0);
            let values = &mut self.0.values.0[..out.len()];
            // Two tasks, or this one's constants push the other's values out of their registers.
            cpu.vectorize(
                #[inline(always)]
                move || {
                    match sigmas {
                        &[sigma] if start == 0 => widths.fill(range.width(sigma)),
                        [_] => {}
                        _ => range.widths(&sigmas[start..], widths),
                    }
                    match centers {
                        &[center] => values.fill(center),
                        _ => values.copy_from_slice(&centers[start..][..values.len()]),
                    }
                    for (whole, value) in wholes.iter_mut().zip(values) {
                        (*whole, *value) = split(*value);
                    }
                },
            );
            cpu.run(Fill(self, out))?;
        }
        Ok(())
    }

    /// One sample from inside a caller's own task, with the least delay: for walks such as
    /// Falcon's, where each centre waits for the last draw. Centres must be far below 2^51.
    #[inline(always)]
    pub fn step(&mut self, simd: impl Simd, center: f64, width: Width) -> Result<f64, SourceError> {
        let (whole, fraction) = split_small(center);
        Ok(whole + self.0.trials.draw(simd, &mut self.1, fraction, width)?)
    }
}

struct One<'a, 'b>(&'a mut Draws<'b>, f64, f64);

impl Task for One<'_, '_> {
    type Output = Result<i64, SourceError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self(Draws(state, supply), center, sigma) = self;
        let width = supply.range.width(sigma);
        let (whole, fraction) = split(normal(center));
        let z = state.trials.draw(simd, supply, fraction, width)?;
        Ok(whole.wrapping_add(round::<0>(z).0))
    }
}

/// Draws a chunk whose arguments are prepared.
struct Fill<'a, 'b>(&'a mut Draws<'b>, &'a mut [i64]);

impl Task for Fill<'_, '_> {
    type Output = Result<(), SourceError>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self(Draws(state, supply), out) = self;
        let (trials, values) = (&mut state.trials, &mut state.values.0[..out.len()]);
        for (value, &width) in values.iter_mut().zip(&state.widths.0) {
            *value = trials.draw(simd, supply, *value, width)?;
        }
        for ((out, whole), &z) in out.iter_mut().zip(&state.wholes.0).zip(&*values) {
            *out = whole.wrapping_add(round::<0>(z).0);
        }
        Ok(())
    }
}
