//! Work on secrets, as named cases that a leak detector can run.
//!
//! A case knows nothing of the detector. To add some, write a module in `cases` and list it in
//! [`cases::all`].

pub mod arch;
pub mod cases;
pub mod exception;

use isogauss::{Backend, Generator, Keystream, RandomSource, SourceError};

/// The length of the secret that each case receives.
pub const SECRET_BYTES: usize = 1 << 16;

/// The part of a case that sees the secret. It returns results that must still be secret, if it has
/// any, so that a detector can confirm that the secret reached them.
///
/// The tracer runs it on other secrets too, with the declassified values of [`first_secret`].
pub type Work = Box<dyn Fn(&[u8]) -> Vec<i128>>;

/// What a detector must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// No branch or address depends on the secret, except through `ct::declassify`.
    Clean,
    /// The same, but it uses [Falcon's exception](exception).
    FalconDivision,
    /// Some branch or address does.
    Leak,
}

/// What must run on a vector back end, to show that a case did not fall back to portable code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// Nothing: the work is scalar on every back end.
    Nothing,
    /// Instructions on that back end's vectors.
    Vectors,
    /// Rounds of AES on them, if the processor has such.
    VectorAes,
}

/// A named function of a back end and a secret.
#[allow(missing_debug_implementations)] // It holds a closure.
pub struct Case {
    /// Words from the general to the particular, joined by `/`.
    pub name: String,
    /// What a detector must find.
    pub expect: Expect,
    /// What must run.
    pub needs: Needs,
    /// Whether it is among the fewer cases that an emulator has time for.
    pub quick: bool,
    /// Does the public set-up, which is not watched. It panics if it cannot use the back end.
    pub prepare: Box<dyn Fn(Backend) -> Work>,
}

impl Case {
    /// A case whose `prepare` returns its [`Work`].
    pub fn new<W: Fn(&[u8]) -> Vec<i128> + 'static>(
        name: impl Into<String>,
        expect: Expect,
        prepare: impl Fn(Backend) -> W + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            expect,
            needs: Needs::Vectors,
            quick: true,
            prepare: Box::new(move |backend| Box::new(prepare(backend))),
        }
    }

    /// Sets what must run.
    pub fn needs(self, needs: Needs) -> Self {
        Self { needs, ..self }
    }

    /// Sets whether it is quick.
    pub fn quick(self, quick: bool) -> Self {
        Self { quick, ..self }
    }
}

/// The one secret on which every case must work with no help.
pub fn first_secret() -> Vec<u8> {
    seeded_bytes(0, SECRET_BYTES)
}

/// Uniform bytes that `seed` fixes.
pub fn seeded_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let mut stream = Keystream::new(Generator::Aes256, &[0x5a; 32], seed);
    stream.fill_bytes(&mut bytes).expect("the stream is long");
    bytes
}

/// A source that repeats some bytes for ever.
#[derive(Debug)]
pub struct Cycle<'a> {
    all: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Cycle<'a> {
    /// # Panics
    ///
    /// If `bytes` is empty.
    pub fn new(bytes: &'a [u8]) -> Self {
        assert!(!bytes.is_empty());
        Self {
            all: bytes,
            rest: bytes,
        }
    }
}

impl RandomSource for Cycle<'_> {
    fn fill_bytes(&mut self, mut bytes: &mut [u8]) -> Result<(), SourceError> {
        while bytes.len() > self.rest.len() {
            let (now, later) = bytes.split_at_mut(self.rest.len());
            now.copy_from_slice(self.rest);
            (bytes, self.rest) = (later, self.all);
        }
        self.rest.fill_bytes(bytes)
    }
}
