//! Arrays of fixed-size numbers.

use std::io::Read;

use isogauss::Error;
use isogauss::internal::with_defaults;

use super::{BATCH, Sink, unreadable};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// A type of 1, 2, 4 or 8 bytes; a float has 4 or 8.
#[derive(Clone, Copy)]
pub struct Element {
    pub kind: Kind,
    pub size: usize,
    pub big_endian: bool,
}

impl Element {
    /// Reads to the end of `source`, and gives the number of bytes.
    pub fn read(self, source: &mut dyn Read, sink: &mut Sink) -> Result<u64, Error> {
        let (mut bytes, mut total) = (Vec::new(), 0);
        loop {
            bytes.clear();
            let mut batch = source.take((BATCH * self.size) as u64);
            if batch.read_to_end(&mut bytes).map_err(unreadable)? == 0 {
                return Ok(total);
            }
            let before = total / self.size as u64;
            with_defaults(|| match self.size {
                1 => self.convert::<1>(&bytes, before, sink),
                2 => self.convert::<2>(&bytes, before, sink),
                4 => self.convert::<4>(&bytes, before, sink),
                _ => self.convert::<8>(&bytes, before, sink),
            })?;
            total += bytes.len() as u64;
        }
    }

    fn convert<const SIZE: usize>(
        self,
        bytes: &[u8],
        before: u64,
        sink: &mut Sink,
    ) -> Result<(), Error> {
        let spare = 64 - 8 * SIZE;
        for (element, number) in bytes.as_chunks::<SIZE>().0.iter().zip(before + 1..) {
            let mut word = [0; 8];
            word[..SIZE].copy_from_slice(element);
            let word = match self.big_endian {
                true => u64::from_be_bytes(word) >> spare,
                false => u64::from_le_bytes(word),
            };
            sink.push(match self.kind {
                Kind::Signed => ((word << spare) as i64 >> spare).into(),
                Kind::Unsigned => word.into(),
                Kind::Float if SIZE == 4 => whole(f32::from_bits(word as u32).into(), number)?,
                Kind::Float => whole(f64::from_bits(word), number)?,
            })?;
        }
        Ok(())
    }
}

fn whole(value: f64, number: u64) -> Result<i128, Error> {
    if value.fract() == 0.0 && (i128::MIN as f64..i128::MAX as f64).contains(&value) {
        return Ok(value as i128);
    }
    Err(Error::invalid(format!(
        "sample {number} is {value:?}, which is not a whole number of 128 bits; save the sampler's integers"
    )))
}

pub fn read_raw(source: &mut dyn Read, size: usize, sink: &mut Sink) -> Result<(), Error> {
    let bytes = Element {
        kind: Kind::Signed,
        size,
        big_endian: false,
    }
    .read(source, sink)?;
    if bytes.is_multiple_of(size as u64) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "the file has {bytes} bytes, which is not a multiple of {size}; check --format, and that the file is whole"
    )))
}
