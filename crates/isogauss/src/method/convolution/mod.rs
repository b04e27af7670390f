//! A chain of one or more narrow draws. With alias tables it is the plan of `alias` and
//! `convolution`.

mod kernel;

use std::fmt::Debug;
use std::sync::Arc;

use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::convolution::{Chain, Narrow};
use isogauss_core::lane::Secret;
use isogauss_core::{RandomSource, SourceError};
pub use kernel::Scratch;
use serde_json::{Value, json};

use super::alias::{self, AliasTable};
use super::chain::{DrawCost, Shape};
use super::plan::{Appetite, Detail, Estimate, Evidence, Kernel, Plan, Refusal, Request};
use crate::exact::{Bell, ExactLaw, Real, Weights};

/// A table that a chain can draw from. No offset's magnitude exceeds 255.
pub trait NarrowTable: Debug + Send + Sync + Sized + 'static {
    /// The kernel's view.
    type View<'a>: Narrow;

    /// A table for `bell` whose distance and dependence together are at most 2^−`bits`.
    ///
    /// # Errors
    ///
    /// If there is none.
    fn build(bell: &Bell, bits: u32) -> Result<Self, Refusal>;

    /// The kernel's view.
    fn view(&self) -> Self::View<'_>;

    /// The law of a draw.
    fn weights(&self) -> &Weights;

    /// The size of all that the kernel reads.
    fn table_bytes(&self) -> usize;

    /// A bound on the distance of a batch from independent draws, if that is not zero.
    fn dependence(&self) -> Option<Real> {
        None
    }

    /// Adds the table's own facts to a draw's object in the JSON certificate.
    fn describe(&self, draw: &mut Value);

    /// One offset, for callers that cannot keep a batch.
    ///
    /// # Errors
    ///
    /// If the source fails.
    fn draw_one(&self, cpu: Cpu, source: &mut dyn RandomSource) -> Result<i32, SourceError> {
        let (view, mut sums) = (self.view(), Secret::<i16, BATCH>::default());
        let mut scratch = Scratch::new(view.scratch_bytes());
        Chain::new(&view, &view, &[], 0).fill_short(cpu, source, scratch.bytes(), &mut sums.0)?;
        Ok(sums.0[0].into())
    }
}

/// One kind of draw in a chain.
#[derive(Debug)]
pub struct Draw<T = AliasTable> {
    /// Its ideal law.
    pub bell: Bell,
    /// Its table.
    pub table: T,
    distance: Real,
    relative_error: Real,
}

/// A chain z ← k·z + x of narrow draws x.
#[derive(Debug)]
pub struct Convolution<T = AliasTable> {
    /// One multiplier for each draw after the first.
    pub multipliers: Vec<u8>,
    /// The base draw, and then the last draw if that differs.
    pub draws: Vec<Draw<T>>,
    /// No draw's magnitude exceeds this.
    pub reach: u8,
    evidence: Evidence,
}

pub(super) fn search(request: &Request, cost: DrawCost) -> Result<Shape, Refusal> {
    Shape::search(request.bell, request.precision, cost)
        .ok_or_else(|| "finds no chain for this law".to_owned())
}

pub(super) fn estimate(request: &Request) -> Result<Estimate, Refusal> {
    Ok(Estimate {
        cost: search(request, alias::cost)?.cost,
        least_bytes: 80,
    })
}

pub(super) fn build(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    Ok(Arc::new(<Convolution>::new(
        request,
        search(request, alias::cost)?,
    )?))
}

pub(super) fn build_single(request: &Request) -> Result<Arc<dyn Plan>, Refusal> {
    Ok(Arc::new(<Convolution>::new(request, Shape::single())?))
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
        let tables = || std::iter::repeat_n(&base.table, steps).chain([&last.table]);
        let mut support = (0i128, 0i128);
        for (table, &k) in tables().zip([&0].into_iter().chain(&shape.multipliers)) {
            let (low, high) = table.weights().support();
            let step = |end: i128, more| end.checked_mul(k.into())?.checked_add(more);
            let next = step(support.0, low).zip(step(support.1, high));
            support = next.ok_or("has a support that does not fit in 128 signed bits")?;
        }
        let ends = draws.iter().map(|draw| draw.table.weights().support());
        let reach = ends
            .map(|(low, high)| high.max(-low) as u8)
            .max()
            .unwrap_or_default();

        let smoothing = shape.smoothing(&base.bell, &last.bell);
        let evidence = Evidence {
            support,
            distance: &base.distance * Real::from(steps) + &last.distance + &smoothing,
            smoothing: (steps > 0).then_some(smoothing),
            dependence: tables().map(T::dependence).sum(),
            relative_error: (steps == 0).then(|| base.relative_error.clone()),
            table_bytes: draws
                .iter()
                .map(|draw| draw.table.table_bytes())
                .sum::<usize>()
                + steps,
            shared_bytes: 0,
            appetite: Appetite::Fixed {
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

/// A draw's ideal and real laws, for a checker that shares nothing with this crate.
pub fn describe_draw(bell: &Bell, law: &ExactLaw) -> Value {
    json!({
        "sigma": bell.sigma(),
        "variance": bell.variance().to_decimal(110),
        "center": bell.shift().to_decimal(110),
        "first": law.first as i64,
        "weights": law.weights.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "denominator": law.total.to_string(),
    })
}

impl<T: NarrowTable> Plan for Convolution<T> {
    fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    fn details(&self) -> Vec<Detail> {
        let describe = |draw: &Draw<T>| {
            let mut value = describe_draw(&draw.bell, &draw.table.weights().unfold());
            draw.table.describe(&mut value);
            value
        };
        let (base, last) = (&self.draws[0], self.last());
        let line = (!self.multipliers.is_empty()).then(|| {
            let mut text = format!("{} draws", self.multipliers.len() + 1);
            text += &format!(" of sigma {:.4}", base.bell.sigma());
            if self.draws.len() > 1 {
                text += &format!(" (the last of {:.4})", last.bell.sigma());
            }
            let runs = self
                .multipliers
                .chunk_by(|a, b| a == b)
                .map(|run| match run {
                    [k] => k.to_string(),
                    _ => format!("{} ({} times)", run[0], run.len()),
                });
            (
                "Plan",
                format!(
                    "{text}, multipliers {}",
                    runs.collect::<Vec<_>>().join(", ")
                ),
            )
        });
        let value = json!({
            "multipliers": self.multipliers,
            "base": describe(base),
            "last": describe(last),
        });
        vec![Detail {
            key: "plan",
            value,
            line,
        }]
    }

    fn exact_law(&self) -> Option<ExactLaw> {
        let (base, last) = (
            self.draws[0].table.weights().unfold(),
            self.last().table.weights().unfold(),
        );
        let Some((&k, inner)) = self.multipliers.split_last() else {
            return Some(last);
        };
        let inner = inner
            .iter()
            .fold(base.clone(), |law, &k| law.scale_add(k.into(), &base));
        Some(inner.scale_add(k.into(), &last))
    }

    fn kernel(self: Arc<Self>, cpu: Cpu) -> Box<dyn Kernel> {
        kernel::new(self, cpu)
    }

    fn draw_one(
        self: Arc<Self>,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<i128, SourceError> {
        let bases = std::iter::repeat_n(&self.draws[0], self.multipliers.len());
        let multipliers = [&0].into_iter().chain(&self.multipliers);
        let mut draws = bases.chain([self.last()]).zip(multipliers);
        draws.try_fold(0i128, |sum, (draw, &k)| {
            let offset = draw.table.draw_one(cpu, source)?;
            Ok(sum.wrapping_mul(k.into()).wrapping_add(offset.into()))
        })
    }
}
