//! A run of samples, cut into chunks that are drawn where they are written from.

use std::marker::PhantomData;

use isogauss::{RandomSource, Sample, Sampler};
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::text::Decimal;

/// The types that samples are drawn into.
pub trait Integer:
    Sample + bytemuck::Pod + itoa::Integer + DefaultIsZeroes + Into<i128> + Send + Sync
{
}

impl Integer for i32 {}
impl Integer for i64 {}
impl Integer for i128 {}

/// Vector stores that straddle cache lines are slow, so a chunk starts on a line.
const CACHE_LINE: usize = 64;
/// A chunk of this many bytes stays in a core's cache.
const CACHE: usize = 256 << 10;

/// What to draw, and how to encode it.
pub struct Job<T> {
    count: u64,
    modulus: Option<u128>,
    decimal: Option<Decimal>,
    /// A power of two, so that chunks hold whole batches.
    chunk_samples: usize,
    integer: PhantomData<T>,
}

/// Consecutive samples, ready to write.
pub struct Chunk<T: Integer> {
    values: Zeroizing<Vec<T>>,
    /// Where the samples start in `values`.
    start: usize,
    samples: usize,
    /// A buffer, and how much of it is in use.
    text: Option<(Zeroizing<Vec<u8>>, usize)>,
}

impl<T: Integer> Job<T> {
    /// A chunk takes about `chunk_bytes` of memory at most. Within that it holds a whole `batch`,
    /// since a thread that seeks into a batch must draw its start again.
    pub fn new(
        count: u64,
        modulus: Option<u128>,
        decimal: Option<Decimal>,
        chunk_bytes: usize,
        batch: usize,
    ) -> Self {
        let each = size_of::<T>() + decimal.as_ref().map_or(0, Decimal::room);
        let chunk_samples = 1 << (CACHE / each).max(batch).min(chunk_bytes / each).ilog2();
        Self {
            count,
            modulus,
            decimal,
            chunk_samples,
            integer: PhantomData,
        }
    }

    pub fn chunks(&self) -> u64 {
        self.count.div_ceil(self.chunk_samples as u64)
    }

    /// The number of the first sample in chunk `index`.
    pub fn first_sample(&self, index: u64) -> u64 {
        index * self.chunk_samples as u64
    }

    fn samples_in(&self, index: u64) -> usize {
        (self.count - self.first_sample(index)).min(self.chunk_samples as u64) as usize
    }

    /// Room for any chunk.
    pub fn chunk(&self) -> Chunk<T> {
        let (samples, slack) = (self.samples_in(0), CACHE_LINE / size_of::<T>());
        let values = vec![T::default(); samples + slack];
        let text = self
            .decimal
            .as_ref()
            .map(|decimal| vec![0; samples * decimal.room()]);
        Chunk {
            start: values.as_ptr().align_offset(CACHE_LINE).min(slack),
            values: values.into(),
            samples: 0,
            text: text.map(|text| (text.into(), 0)),
        }
    }

    /// Makes chunk `index`. The sampler must stand at its first sample.
    pub fn fill(
        &self,
        chunk: &mut Chunk<T>,
        index: u64,
        sampler: &mut Sampler<impl RandomSource>,
    ) -> Result<(), isogauss::Error> {
        chunk.samples = self.samples_in(index);
        let values = &mut chunk.values[chunk.start..][..chunk.samples];
        match self.modulus {
            None => sampler.fill(values)?,
            Some(modulus) => sampler.fill_modulo(values, modulus)?,
        }
        if let (Some(decimal), Some((text, used))) = (&self.decimal, &mut chunk.text) {
            *used = decimal.write(values, text);
        } else if cfg!(target_endian = "big") {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
            bytes
                .chunks_exact_mut(size_of::<T>())
                .for_each(<[u8]>::reverse);
        }
        Ok(())
    }
}

impl<T: Integer> Chunk<T> {
    pub fn samples(&self) -> usize {
        self.samples
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.text {
            Some((text, used)) => &text[..*used],
            None => bytemuck::cast_slice(&self.values[self.start..][..self.samples]),
        }
    }
}
