//! One stream of samples from several threads.
//!
//! Each thread claims the next chunk, seeks to it and draws it. There is no writer thread to wake:
//! whoever finishes the chunk that is due writes it, and any that wait behind it. A thread sleeps
//! only when all of its own buffers are waiting to be written.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use isogauss::{Keystream, Sampler};

use super::chunk::{Chunk, Integer, Job};
use crate::error::{Error, Result, note};

/// Beyond this, threads only add memory: one of them at a time writes.
const MAX_THREADS: usize = 64;
/// How many chunks a thread may run ahead of the output.
const BUFFERS: usize = 4;

/// The most bytes in a chunk, so that all buffers together take at most 12 MiB.
pub fn chunk_bytes(threads: usize) -> usize {
    (12 << 20) / (threads.min(MAX_THREADS) * BUFFERS)
}

/// How many of `threads` there is memory for. A failed allocation would abort the run.
fn affordable(threads: usize) -> usize {
    // Beside its stack and its buffers, a thread of glibc maps 128 MiB to make its heap.
    const ADDRESSES: usize = 136 << 20;
    let reserve = |_| {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(ADDRESSES).ok()?;
        Some(std::hint::black_box(room))
    };
    1 + (1..threads).map_while(reserve).collect::<Vec<_>>().len()
}

struct State<T: Integer, W> {
    /// The first chunk that no thread has claimed.
    unclaimed: u64,
    /// The first chunk that is not yet written.
    due: u64,
    /// Finished chunks, each with the thread that owns its buffer.
    ready: BTreeMap<u64, (usize, Chunk<T>)>,
    /// Each thread's idle buffers. The last is the warmest.
    idle: Vec<Vec<Chunk<T>>>,
    sleepers: usize,
    /// Absent while a thread writes.
    write: Option<W>,
    stopped: bool,
}

struct Team<'a, T: Integer, W> {
    job: &'a Job<T>,
    state: Mutex<State<T, W>>,
    /// For each thread, the news that a buffer is idle or that the run has stopped.
    wake: Vec<Condvar>,
}

/// Passes the chunks of `job` to `write` in order. The sampler must be able to seek.
pub fn run<T: Integer>(
    job: &Job<T>,
    sampler: &Sampler<Keystream>,
    threads: usize,
    write: impl FnMut(&Chunk<T>) -> Result<()> + Send,
) -> Result<()> {
    let threads = job.chunks().min(threads.min(MAX_THREADS) as u64) as usize;
    let team = &Team {
        job,
        state: Mutex::new(State {
            unclaimed: 0,
            due: 0,
            ready: BTreeMap::new(),
            idle: (0..threads).map(|_| Vec::new()).collect(),
            sleepers: 0,
            write: Some(write),
            stopped: false,
        }),
        wake: (0..threads).map(|_| Condvar::new()).collect(),
    };
    let worker = |id| {
        let (gaussian, keystream) = (sampler.gaussian(), sampler.source().duplicate());
        move || {
            let mut guard = StopOnDrop(Some(team));
            team.work(id, gaussian.sampler(keystream))?;
            guard.0 = None;
            Ok::<(), Error>(())
        }
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..affordable(threads))
            .map_while(|id| thread::Builder::new().spawn_scoped(scope, worker(id)).ok())
            .collect();
        if others.len() + 1 < threads {
            note(format_args!(
                "the system allows only {} of the threads",
                others.len() + 1
            ));
        }
        others.into_iter().fold(worker(0)(), |outcome, other| {
            outcome.and(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        })
    })
}

impl<T: Integer, W> Team<'_, T, W> {
    fn lock(&self) -> MutexGuard<'_, State<T, W>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Integer, W: FnMut(&Chunk<T>) -> Result<()>> Team<'_, T, W> {
    fn work(&self, id: usize, mut sampler: Sampler<Keystream>) -> Result<()> {
        let mut unallocated = BUFFERS;
        let mut state = self.lock();
        while !state.stopped && state.unclaimed < self.job.chunks() {
            let buffer = state.idle[id].pop();
            if buffer.is_none() && unallocated == 0 {
                state.sleepers += 1;
                state = self.wake[id]
                    .wait(state)
                    .unwrap_or_else(PoisonError::into_inner);
                state.sleepers -= 1;
                continue;
            }
            let index = state.unclaimed;
            state.unclaimed += 1;
            drop(state);

            let mut chunk = buffer.unwrap_or_else(|| {
                unallocated -= 1;
                self.job.chunk()
            });
            sampler.seek(self.job.first_sample(index))?;
            self.job.fill(&mut chunk, index, &mut sampler)?;

            state = self.lock();
            state.ready.insert(index, (id, chunk));
            state = self.write_due(state)?;
        }
        Ok(())
    }

    /// Writes every chunk whose turn has come, unless another thread is doing so.
    fn write_due<'a>(
        &'a self,
        mut state: MutexGuard<'a, State<T, W>>,
    ) -> Result<MutexGuard<'a, State<T, W>>> {
        let Some(mut write) = state.write.take() else {
            return Ok(state);
        };
        loop {
            let due = state.due;
            let Some((owner, chunk)) = state.ready.remove(&due) else {
                state.write = Some(write);
                return Ok(state);
            };
            drop(state);
            write(&chunk)?;
            state = self.lock();
            state.due += 1;
            state.idle[owner].push(chunk);
            if state.sleepers > 0 {
                self.wake[owner].notify_one();
            }
        }
    }
}

/// Stops the team when a thread fails or panics, so that none waits for its chunk.
struct StopOnDrop<'a, T: Integer, W>(Option<&'a Team<'a, T, W>>);

impl<T: Integer, W> Drop for StopOnDrop<'_, T, W> {
    fn drop(&mut self) {
        if let Some(team) = self.0 {
            team.lock().stopped = true;
            team.wake.iter().for_each(Condvar::notify_one);
        }
    }
}
