//! A model of an epoch's pool, and the scripts that drive a kernel to the edges of its schedule.

use isogauss::{DiscreteGaussian, ErrorKind, Generator, Keystream, SourceError};
use isogauss_audit::seeded_bytes;

use crate::emulated;
use crate::mixtures::{Mixture, planes_of};
use crate::model::{BATCH, POOL, ROW};

#[derive(Clone, Copy)]
pub struct Stage {
    pub batch: usize,
    pub entries: usize,
    pub groups: usize,
}

/// What a script knows when it is asked for a group.
#[derive(Clone, Copy)]
pub struct Turn {
    pub stage: Stage,
    /// The groups that this stage has read.
    pub read: usize,
    pub filled: usize,
}

/// Random bytes, and what the model makes of them.
#[derive(Default)]
pub struct Tape {
    pub bytes: Vec<u8>,
    pub offsets: Vec<i128>,
    /// The pool entry that each escape took.
    pub taken: Vec<i128>,
}

/// A law's kernels, and their model.
#[derive(Clone)]
pub struct Rig<'a> {
    pub gaussians: &'a [DiscreteGaussian],
    pub mixture: &'a dyn Mixture,
    pub batches: usize,
    pub round: usize,
    pub stages: Vec<Stage>,
    pub capacity: usize,
    group_bytes: usize,
    /// The bytes of a sample that stays, and of one that escapes.
    draws: [Vec<u8>; 2],
}

impl<'a> Rig<'a> {
    pub fn new(gaussians: &'a [DiscreteGaussian], mixture: &'a dyn Mixture) -> Self {
        let json = gaussians[0].certificate().json();
        let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
        let stage = |stage: &serde_json::Value| Stage {
            batch: number(&stage["from"]) / BATCH,
            entries: number(&stage["entries"]),
            groups: number(&stage["groups"]),
        };
        let stages = Vec::from_iter(json["pool"]["stages"].as_array().unwrap().iter().map(stage));
        let draw = |rank| {
            let mut draw = mixture.coarse().draw_for(rank).unwrap();
            draw.resize(mixture.planes(), 0xa7);
            draw
        };
        Self {
            gaussians,
            mixture,
            batches: number(&json["batch_samples"]) / BATCH,
            round: number(&json["pool"]["round"]),
            capacity: stages[2].entries.next_power_of_two().max(POOL),
            stages,
            group_bytes: number(&json["pool"]["group_bytes"]),
            draws: [0, mixture.escape()].map(draw),
        }
    }

    /// The draw of a batch that is `n`-th in the order of escapes.
    fn in_order(&self, n: usize) -> usize {
        let (rows, within) = (self.round / ROW, n % self.round);
        n - within + within % rows * ROW + within / rows
    }

    /// Runs the model for some batches, on the groups and the planes that a script gives it.
    pub fn record(
        &self,
        batches: usize,
        mut group: impl FnMut(Turn) -> Vec<u8>,
        mut planes: impl FnMut(usize) -> Vec<u8>,
    ) -> Tape {
        let (mixture, mut tape) = (self.mixture, Tape::default());
        let (mut pool, mut used, mut draw) = (Vec::new(), 0, Vec::new());
        for batch in 0..batches {
            let within = batch % self.batches;
            if within == 0 {
                (pool, used) = (Vec::new(), 0);
            }
            if let Some(&stage) = self.stages.iter().find(|stage| stage.batch == within) {
                let mut read = 0;
                while read < stage.groups || pool.len() < stage.entries {
                    let filled = pool.len();
                    let bytes = group(Turn {
                        stage,
                        read,
                        filled,
                    });
                    assert_eq!(bytes.len(), self.group_bytes);
                    if filled < stage.entries {
                        pool.extend(mixture.entries(&bytes));
                    }
                    tape.bytes.extend(bytes);
                    read += 1;
                }
            }
            let (planes, mut offsets) = (planes(batch), vec![0; BATCH]);
            for first in (0..BATCH).step_by(self.round) {
                let mut escapes = 0;
                for at in (first..first + self.round).map(|n| self.in_order(n)) {
                    draw.clear();
                    draw.extend(planes[at..].iter().step_by(BATCH));
                    let place = (used + escapes % POOL) % self.capacity;
                    let entry = *pool.get(place).unwrap_or(&pool[0]);
                    offsets[mixture.place(at)] = mixture.offset(&draw, entry);
                    if mixture.coarse().rank(&draw, 1) == mixture.escape() {
                        tape.taken.push(entry);
                        escapes += 1;
                    }
                }
                used += escapes;
            }
            tape.bytes.extend(planes);
            tape.offsets.extend(offsets);
        }
        tape
    }

    /// Whether each kernel reads the whole tape, and gives its offsets.
    pub fn agrees(&self, tape: &Tape) -> bool {
        self.gaussians.iter().all(|gaussian| {
            let (mut sampler, origin) =
                (gaussian.sampler(&tape.bytes[..]), gaussian.law().origin());
            let mut samples = vec![0i128; tape.offsets.len()];
            sampler.fill(&mut samples).is_ok()
                && sampler.source().is_empty()
                && (samples.iter().zip(&tape.offsets)).all(|(x, offset)| x - origin == *offset)
        })
    }

    /// A group that fills the pool no further than its stage asks, where a group can.
    pub fn sparing(&self, turn: Turn) -> Vec<u8> {
        self.mixture.group(turn.filled..turn.stage.entries)
    }

    /// The planes of a batch, in which the draws that `escapes` picks by their order escape.
    pub fn escaping(&self, escapes: impl Fn(usize) -> bool) -> Vec<u8> {
        let mut planes = vec![0; self.mixture.planes() * BATCH];
        for n in 0..BATCH {
            let (at, draw) = (self.in_order(n), &self.draws[usize::from(escapes(n))]);
            for (plane, &byte) in planes.chunks_mut(BATCH).zip(draw) {
                plane[at] = byte;
            }
            planes[at] |= u8::from(n % 3 == 0) << 7;
        }
        planes
    }

    /// Whether the first 32 entries are the model's, when a stream starts with this group.
    pub fn group_agrees(&self, group: &[u8]) -> bool {
        let groups = |turn: Turn| match turn.read {
            0 => group.to_vec(),
            _ => self.sparing(turn),
        };
        self.agrees(&self.record(1, groups, |_| self.escaping(|n| n < POOL)))
    }

    /// Each side of each coarse threshold, with both signs. It visits every lane unless emulated.
    pub fn coarse_agrees(&self) -> bool {
        let (coarse, planes) = (self.mixture.coarse(), self.mixture.planes());
        let signed = |draw: Vec<u8>| [0, 0x80].map(|sign| [&[draw[0] | sign], &draw[1..]].concat());
        let probes = Vec::from_iter(coarse.probes().into_iter().flat_map(signed));
        // An odd period moves a probe to another lane each time.
        let period = probes.len() | 1;
        let batch = |batch: usize| {
            let mut bytes = seeded_bytes(batch as u64, planes * BATCH);
            let draw = |at: usize| probes[(batch * BATCH + at) % period % probes.len()].clone();
            let draws = planes_of(&Vec::from_iter((0..BATCH).map(draw)));
            bytes[..draws.len()].copy_from_slice(&draws);
            bytes
        };
        let batches = (period * if emulated() { 1 } else { ROW }).div_ceil(BATCH);
        self.agrees(&self.record(batches, |turn| self.sparing(turn), batch))
    }

    /// An epoch and the next one's first two batches. Each stage has just its entries. The last
    /// batches of each take them all, and the stage `greedy` takes one more.
    pub fn to_the_edge(&self, greedy: Option<usize>) -> Tape {
        let (mut counts, mut used) = (vec![0; self.batches], 0);
        let ends = [self.stages[1].batch, self.stages[2].batch, self.batches];
        for (i, (stage, end)) in self.stages.iter().zip(ends).enumerate() {
            let goal = stage.entries + usize::from(greedy == Some(i));
            for count in counts[stage.batch..end].iter_mut().rev() {
                *count = goal.saturating_sub(used).min(POOL * BATCH / self.round);
                used += *count;
            }
        }
        let planes = |batch: usize| {
            // The rounds take turns, and 37 scatters each one's escapes.
            let (count, rounds) = (counts[batch % self.batches], BATCH / self.round);
            self.escaping(|n| (n * 37 + batch) % self.round * rounds + n / self.round < count)
        };
        self.record(self.batches + 2, |turn| self.sparing(turn), planes)
    }

    pub fn edges_agree(&self) -> bool {
        let mut stages = [None, Some(0), Some(1), Some(2)].into_iter();
        stages.all(|greedy| self.agrees(&self.to_the_edge(greedy)))
    }

    /// Runs of escapes in every round: a window's, one more, one and all. They take the counter past
    /// the capacity and past 256, in a pool whose groups give all that they can.
    pub fn windows_agree(&self) -> bool {
        let runs = [
            POOL,
            POOL + 1,
            1,
            POOL,
            self.round,
            POOL - 1,
            0,
            POOL + 1,
            POOL,
        ];
        let planes = |batch: usize| {
            let (run, start) = (runs[batch % runs.len()], 83 * batch);
            self.escaping(|n| (n + start) % self.round < run)
        };
        let groups = |turn: Turn| self.mixture.group(turn.filled..turn.filled + 64);
        let batches = if emulated() { 10 } else { self.batches + 10 };
        self.agrees(&self.record(batches, groups, planes))
    }

    /// A source that fails in the second stage, before a group or before the planes. The stage then
    /// starts again, with the entries that it has.
    pub fn recovers_from_errors(&self) -> bool {
        let groups = |turn: Turn| self.mixture.group(turn.filled..turn.filled + 3);
        let planes = |_| self.escaping(|n| n % 41 == 0);
        let start = self.record(1, groups, planes).bytes.len();
        (0..=self.stages[1].groups).all(|read| {
            let mut longer = self.clone();
            longer.stages[1].groups += read;
            let tape = longer.record(3, groups, planes);
            let (before, after) = tape.bytes.split_at(start + read * self.group_bytes);
            self.gaussians.iter().all(|gaussian| {
                let (mut sampler, mut samples) = (gaussian.sampler(before), vec![0i128; 3 * BATCH]);
                let error = sampler.fill(&mut samples).unwrap_err().kind();
                *sampler.source_mut() = after;
                sampler.fill(&mut samples[BATCH..]).unwrap();
                let offsets = samples.iter().map(|x| x - gaussian.law().origin());
                error == ErrorKind::Source(SourceError::Exhausted)
                    && offsets.eq(tape.offsets.clone())
            })
        })
    }

    /// Each seek, forwards or back, gives the samples that reading in order does.
    pub fn seeks_agree(&self) -> bool {
        let (gaussian, epoch) = (self.gaussians.last().unwrap(), self.batches * BATCH);
        let mut sampler = gaussian.sampler(Keystream::new(Generator::Aes256, &[3; 32], 0));
        let mut all = vec![0i128; 2 * epoch + 9 * BATCH];
        sampler.fill(&mut all).unwrap();
        let edges = [epoch, BATCH, epoch + 8 * BATCH, 2 * epoch, 1];
        let mut starts = edges
            .into_iter()
            .flat_map(|edge| [edge, edge - 1, edge + 1]);
        starts.all(|start| {
            let mut rest = vec![0; (all.len() - start).min(epoch)];
            sampler.seek(start as u64).unwrap();
            sampler.fill(&mut rest).unwrap();
            all[start..].starts_with(&rest)
        })
    }

    /// All that both methods must do. An emulator has no time for whole epochs.
    pub fn check(&self) {
        assert!(self.coarse_agrees());
        assert!(self.windows_agree());
        if !emulated() {
            assert!(self.edges_agree());
            assert!(self.recovers_from_errors());
            assert!(self.seeks_agree());
        }
    }

    /// A model whose schedule is off by one must not pass for the kernel's.
    pub fn catches_planted_faults(&self) {
        let plants: [fn(&mut Self); 4] = [
            |rig| rig.batches += 1,
            |rig| rig.stages[1].groups += 1,
            |rig| rig.stages[2].batch += 1,
            |rig| rig.capacity -= 1,
        ];
        for plant in plants {
            let mut faulty = self.clone();
            plant(&mut faulty);
            assert!(!faulty.windows_agree());
        }
    }
}
