//! Runs some work on several secrets, and compares the traces.

use std::collections::BTreeSet;
use std::ops::Range;

use isogauss::Backend;
use isogauss_audit::{Work, exception};

use super::arch::{self, Runner};
use super::record::{Block, Kind, visits};

/// What the traces of one case showed.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Each instruction at which two traces differ.
    pub leaks: BTreeSet<(usize, Kind)>,
    /// The same, for Falcon's exception.
    pub excepted: BTreeSet<usize>,
    /// Whether the secret changed the results or what would have been declassified.
    pub secret_matters: bool,
    /// Later traces that were compared with the first to their ends.
    pub pairs: usize,
    /// Instructions in the first trace.
    pub steps: usize,
    /// Those in the program itself that work on the back end's vectors, and the AES rounds there.
    pub vector_steps: usize,
    pub vector_aes_steps: usize,
}

impl Outcome {
    pub fn add_counts(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.steps += other.steps;
        self.vector_steps += other.vector_steps;
        self.vector_aes_steps += other.vector_aes_steps;
    }
}

/// The trace on the first secret.
#[derive(Default)]
struct Reference {
    words: Vec<u64>,
    /// The places that fall under Falcon's exception.
    excepted: Vec<Range<usize>>,
}

impl Reference {
    /// Finds the excepted places, and counts the steps.
    fn survey(&mut self, blocks: &[Block], backend: Backend, outcome: &mut Outcome) {
        let [begin, end] = exception::markers();
        let (mut counts, mut begun) = (vec![0; blocks.len()], 0);
        self.excepted.clear();
        for (at, block, _) in visits(blocks, &self.words) {
            counts[self.words[at] as usize] += 1;
            match block.steps[0].site {
                site if site == begin => begun = at,
                site if site == end => self.excepted.push(begun..at),
                _ => {}
            }
        }
        let program = arch::program();
        for (block, count) in blocks.iter().zip(counts).filter(|pair| pair.1 > 0) {
            outcome.steps += count * block.steps.len();
            // The C library's `memcpy` has vectors of its own.
            for step in &block.steps {
                if step.vectors == Some(backend) && program.contains(&step.site) {
                    outcome.vector_steps += count;
                    outcome.vector_aes_steps += count * usize::from(step.aes);
                }
            }
        }
    }

    /// Compares `piece` with the words from `start` on. Returns whether it takes the same path.
    fn compare(
        &self,
        blocks: &[Block],
        start: usize,
        piece: &[u64],
        outcome: &mut Outcome,
    ) -> bool {
        if self.words[start..].starts_with(piece) {
            return true;
        }
        for (at, block, words) in visits(blocks, piece) {
            let place = start + at;
            if self.words.get(place) != Some(&piece[at]) {
                let (_, before, _) = visits(blocks, &self.words[..place])
                    .last()
                    .expect("a start");
                let branch = before.steps.last().expect("a block has steps");
                outcome.leaks.insert((branch.site, Kind::Branch));
                return false;
            }
            for ((probe, a), b) in block.probes.iter().zip(words).zip(&self.words[place + 1..]) {
                if (a ^ b) & probe.bits == 0 {
                    continue;
                }
                if probe.kind == Kind::Binary64 && self.excepted.iter().any(|r| r.contains(&place))
                {
                    outcome.excepted.insert(probe.site);
                } else {
                    outcome.leaks.insert((probe.site, probe.kind));
                }
            }
        }
        true
    }
}

/// Compares traces, with memory that serves from case to case.
pub struct Tracer {
    pub runner: Runner,
    pub backend: Backend,
    /// The first decides what is declassified.
    secrets: Vec<Vec<u8>>,
    reference: Reference,
}

impl Tracer {
    pub fn new(backend: Backend, secrets: Vec<Vec<u8>>) -> Self {
        Self {
            runner: Runner::new(),
            backend,
            secrets,
            reference: Reference::default(),
        }
    }

    /// Compares the trace on each later secret with that on the first, until one differs.
    ///
    /// # Errors
    ///
    /// If the work does not do under the stepper what it does alone.
    pub fn examine(&mut self, work: &Work) -> Result<Outcome, String> {
        let (runner, reference) = (&mut self.runner, &mut self.reference);
        let (first, others) = self.secrets.split_first().expect("there are secrets");
        let plain = runner.record(work, first);

        reference.words.clear();
        let stepped = runner.replay(work, first, &plain, &mut |_, piece| {
            reference.words.extend(piece);
            true
        });
        if stepped.as_ref() != Some(&plain) {
            return Err("it gives other results under the stepper".into());
        }
        let mut outcome = Outcome::default();
        reference.survey(runner.blocks(), self.backend, &mut outcome);

        for secret in others {
            let mut start = 0;
            let run = runner.replay(work, secret, &plain, &mut |blocks, piece| {
                start += piece.len();
                reference.compare(blocks, start - piece.len(), piece, &mut outcome)
            });
            if let Some(run) = run {
                assert_eq!(start, reference.words.len(), "equal paths end together");
                outcome.pairs += 1;
                outcome.secret_matters |= run != plain;
            }
            if !outcome.leaks.is_empty() {
                break;
            }
        }
        Ok(outcome)
    }

    /// Checks that the stepper visits the instructions that the trap flag does, and returns their
    /// number. That is `None` where there is no trap flag.
    ///
    /// # Errors
    ///
    /// If they differ.
    pub fn check_stepper(&mut self, work: &Work) -> Result<Option<usize>, String> {
        let secret = &self.secrets[0];
        let plain = self.runner.record(work, secret);
        let Some(trapped) = self.runner.trap(work, secret, &plain) else {
            return Ok(None);
        };
        let mut stepped = Vec::new();
        self.runner
            .replay(work, secret, &plain, &mut |blocks, piece| {
                let steps = visits(blocks, piece).flat_map(|(_, block, _)| &block.steps);
                stepped.extend(steps.map(|step| step.site));
                true
            });
        if stepped != trapped {
            let agreed = stepped.iter().zip(&trapped).take_while(|(a, b)| a == b);
            let step = agreed.count();
            return Err(format!("the stepper and the trap flag part at step {step}"));
        }
        Ok(Some(stepped.len()))
    }
}
