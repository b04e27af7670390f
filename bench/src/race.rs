//! Timing: the least of many short runs, taken in turns so that all entrants meet the same noise.

use std::hint::black_box;
use std::ops::Index;
use std::time::{Duration, Instant};

use isogauss::{Backend, Generator, Keystream, RandomSource};

use crate::Result;

/// The key of every keystream.
pub const KEY: [u8; 32] = [7; 32];

/// A keystream on a back end, which the processor must have.
pub fn keystream(generator: Generator, backend: Backend) -> Keystream {
    let stream = Keystream::new(generator, &KEY, 0).with_backend(backend);
    stream.expect("the processor has the back end")
}

/// A run repeats its call for about this long.
const RUN: Duration = Duration::from_micros(200);
/// The bytes of one bulk keystream call. They fit in the first-level cache.
const BULK_BYTES: usize = 16384;
const MIN_ROUNDS: usize = 5;

#[repr(align(64))]
struct Aligned([u8; BULK_BYTES]);

/// Names an entrant of a [`Race`].
#[derive(Clone, Copy)]
pub struct Id(usize);

/// Things to be timed together. The block is always among them.
pub struct Race<'a> {
    entrants: Vec<Box<dyn FnMut() -> Result<f64> + 'a>>,
}

impl Default for Race<'_> {
    fn default() -> Self {
        let mut race = Self { entrants: vec![] };
        let mut aes = keystream(Generator::Aes256, Backend::best());
        race.add_bytes(move |out| aes.fill_bytes(out).unwrap());
        race
    }
}

impl<'a> Race<'a> {
    /// Enters a call that makes `items` things. Its figure is in nanoseconds an item.
    pub fn add<T>(&mut self, items: usize, mut call: impl FnMut() -> T + 'a) -> Id {
        let mut time = move |calls: u32| {
            let start = Instant::now();
            for _ in 0..calls {
                black_box(call());
            }
            start.elapsed()
        };
        let mut calls = 1;
        while time(calls).min(time(calls)) < RUN / 2 {
            calls *= 2;
        }
        self.add_timed(move || {
            time(1); // The other entrants have emptied the caches.
            Ok(time(calls).as_nanos() as f64 / (f64::from(calls) * items as f64))
        })
    }

    /// Enters a keystream. Its figure is in nanoseconds for 16 bytes.
    pub fn add_bytes(&mut self, mut fill: impl FnMut(&mut [u8]) + 'a) -> Id {
        let mut out = Box::new(Aligned([0; BULK_BYTES]));
        self.add(BULK_BYTES / 16, move || fill(black_box(&mut out.0)))
    }

    /// Enters something that times one run of itself.
    pub fn add_timed(&mut self, run: impl FnMut() -> Result<f64> + 'a) -> Id {
        self.entrants.push(Box::new(run));
        Id(self.entrants.len() - 1)
    }

    /// Runs every entrant in turn for about `seconds` in all.
    pub fn run(mut self, seconds: f64) -> Result<Times> {
        let mut least = vec![f64::INFINITY; self.entrants.len()];
        let (start, mut rounds) = (Instant::now(), 0);
        while rounds < MIN_ROUNDS || start.elapsed().as_secs_f64() < seconds {
            for (least, run) in least.iter_mut().zip(&mut self.entrants) {
                *least = least.min(run()?);
            }
            rounds += 1;
        }
        Ok(Times { least, rounds })
    }
}

/// Each entrant's least time, in nanoseconds an item.
pub struct Times {
    least: Vec<f64>,
    pub(crate) rounds: usize,
}

impl Times {
    /// The time of 16 bytes of bulk AES-256 keystream.
    pub fn block(&self) -> f64 {
        self.least[0]
    }

    /// An entrant's time in blocks.
    pub fn blocks(&self, id: Id) -> f64 {
        self[id] / self.block()
    }
}

impl Index<Id> for Times {
    type Output = f64;

    fn index(&self, id: Id) -> &f64 {
        &self.least[id.0]
    }
}
