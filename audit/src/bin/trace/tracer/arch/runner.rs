//! Runs a case's work so that only its secret differs from run to run.

use isogauss_audit::arch::tape;
use isogauss_audit::{SECRET_BYTES, Work};

use super::Stepper;
use crate::tracer::record::Block;

/// What a run computed.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    results: Vec<i128>,
    /// The values that it offered to `declassify`.
    declassified: Vec<u8>,
}

/// A stepper, and the one place in memory from which every run reads its secret and its tape.
pub struct Runner {
    stepper: Stepper,
    secret: Box<[u8]>,
    tape: Vec<u8>,
}

impl Runner {
    pub fn new() -> Self {
        Self {
            stepper: Stepper::new(),
            secret: vec![0; SECRET_BYTES].into(),
            tape: Vec::new(),
        }
    }

    /// Every block so far, by its number.
    pub fn blocks(&self) -> &[Block] {
        self.stepper.blocks()
    }

    /// Runs `work` unwatched. That also fills whatever it computes once in a process.
    pub fn record(&self, work: &Work, secret: &[u8]) -> Run {
        let mut results = Vec::new();
        let declassified = tape::record(|| results = work(secret));
        Run {
            results,
            declassified,
        }
    }

    /// Steps through `work`, which is given the declassified values of its own `recorded` run.
    /// `watch` sees the trace in pieces, and can abandon the run by returning false.
    #[inline(never)] // Its locals must have the same addresses for each caller.
    pub fn replay(
        &mut self,
        work: &Work,
        secret: &[u8],
        recorded: &Run,
        watch: &mut dyn FnMut(&[Block], &[u64]) -> bool,
    ) -> Option<Run> {
        let (ended, run) = self.with_guest(work, secret, recorded, |stepper, guest| {
            // SAFETY: work keeps nothing but what its recorded run left, and its results are copied.
            unsafe { stepper.run(guest, watch) }
        });
        ended.then_some(run)
    }

    /// The instructions of that run by the processor's own single-stepping, if it has that.
    pub fn trap(&mut self, work: &Work, secret: &[u8], recorded: &Run) -> Option<Vec<usize>> {
        // SAFETY: as in `replay`.
        let trap = |stepper: &mut Stepper, guest: &mut dyn FnMut()| unsafe { stepper.trap(guest) };
        self.with_guest(work, secret, recorded, trap).0
    }

    fn with_guest<T>(
        &mut self,
        work: &Work,
        secret: &[u8],
        recorded: &Run,
        step: impl FnOnce(&mut Stepper, &mut dyn FnMut()) -> T,
    ) -> (T, Run) {
        self.secret.copy_from_slice(secret);
        self.tape.clone_from(&recorded.declassified);
        let mut call = Call {
            work,
            secret: &self.secret,
            results: Vec::new(),
        };
        let stepper = &mut self.stepper;
        let outcome = tape::play(&mut self.tape, || step(stepper, &mut call.guest()));
        let run = Run {
            results: call.results.clone(),
            declassified: self.tape.clone(),
        };
        (outcome, run)
    }
}

/// Not generic, so that both ways to step run the very same code.
struct Call<'a> {
    work: &'a Work,
    secret: &'a [u8],
    results: Vec<i128>,
}

impl Call<'_> {
    fn guest(&mut self) -> impl FnMut() {
        || self.results = (self.work)(self.secret)
    }
}
