//! The tables of a chain's draws, and the evidence for their sum.

use isogauss_core::alias::BATCH;
use isogauss_core::convolution::{Chain, Narrow};

use crate::exact::{Bell, Real};
use crate::method::chain::{self, Shape};
use crate::method::narrow::NarrowTable;
use crate::method::plan::{Consumption, Evidence, Refusal, Request};

/// One kind of draw in a chain.
#[derive(Debug)]
pub struct Draw<T> {
    /// Its ideal law.
    pub bell: Bell,
    /// Its table.
    pub table: T,
    distance: Real,
    relative_error: Real,
}

/// A chain z ← k·z + x of narrow draws x.
#[derive(Debug)]
pub struct Convolution<T> {
    /// One multiplier for each draw after the first.
    pub multipliers: Vec<u8>,
    /// The base draw, and then the last draw if that differs.
    pub draws: Vec<Draw<T>>,
    /// No draw's magnitude exceeds this.
    pub reach: u8,
    pub(super) evidence: Evidence,
}

impl<T: NarrowTable> Convolution<T> {
    /// The tables and the evidence for a chain of this shape.
    ///
    /// # Errors
    ///
    /// If a draw has no table, or the support is too wide.
    pub fn new(request: &Request, shape: Shape) -> Result<Self, Refusal> {
        let bits = shape.draw_bits(request.precision);
        let (base, last) = shape.bells(request.bell);
        let draw = |bell| {
            let table = T::build(&bell, bits)?;
            let (distance, relative_error) = table.weights().errors(&bell);
            Ok(Draw {
                bell,
                table,
                distance,
                relative_error,
            })
        };
        let draws: Result<Vec<_>, Refusal> = [base].into_iter().chain(last).map(draw).collect();
        let draws = draws?;
        let (base, last) = (&draws[0], &draws[draws.len() - 1]);

        let steps = shape.multipliers.len();
        let each = || chain::steps(&shape.multipliers, &draws);
        let tables = || each().map(|(draw, _)| &draw.table);
        let support = chain::support(each().map(|(draw, k)| (draw.table.weights().support(), k)))?;
        let ends = draws.iter().map(|draw| draw.table.weights().support());
        let reach = ends.fold(0, |reach, (low, high)| high.max(-low).max(reach));
        let reach = u8::try_from(reach).expect("a narrow table has at most 255 ranks");

        let smoothing = shape.smoothing(&base.bell, &last.bell);
        let table_bytes = draws.iter().map(|draw| draw.table.table_bytes());
        let evidence = Evidence {
            support,
            distance: &base.distance * Real::from(steps) + &last.distance + &smoothing,
            smoothing: (steps > 0).then_some(smoothing),
            dependence: tables().map(T::dependence).sum(),
            relative_error: (steps == 0).then(|| base.relative_error.clone()),
            table_bytes: table_bytes.sum::<usize>() + steps,
            shared_bytes: 0,
            consumption: Consumption::Fixed {
                samples: BATCH,
                bytes: tables().map(|table| table.view().batch_bytes()).sum(),
            },
        };
        Ok(Self {
            multipliers: shape.multipliers,
            draws,
            reach,
            evidence,
        })
    }

    /// Calls `work` with the kernel's view of the chain.
    #[inline(always)]
    pub fn with_chain<R>(&self, work: impl FnOnce(Chain<T::View<'_>>) -> R) -> R {
        let (base, last) = (self.draws[0].table.view(), self.last().table.view());
        work(Chain::new(&base, &last, &self.multipliers, self.reach))
    }

    /// The last draw.
    pub fn last(&self) -> &Draw<T> {
        &self.draws[self.draws.len() - 1]
    }
}
