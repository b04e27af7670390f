//! The formats of a file of samples.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use clap::ValueEnum;

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    I32,
    I64,
    Npy,
}

/// The integer type that samples are drawn into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IntegerType {
    I32,
    I64,
    I128,
}

impl Format {
    /// The format when none is named.
    pub fn for_path(path: Option<&Path>) -> Self {
        match path.and_then(Path::extension) {
            Some(extension) if extension == "npy" => Self::Npy,
            _ => Self::Text,
        }
    }

    /// The type to draw into, unless the format cannot hold all of `values`.
    pub fn width(self, values: &RangeInclusive<i128>) -> Result<IntegerType> {
        let (low, high) = (*values.start(), *values.end());
        // A negative x needs as many bits as !x.
        let (needed, mend) = match (!low).max(high) {
            ..0x8000_0000 => (IntegerType::I32, Self::I32),
            0x8000_0000..0x8000_0000_0000_0000 => (IntegerType::I64, Self::I64),
            _ => (IntegerType::I128, Self::Text),
        };
        let width = match self {
            Self::Text => needed,
            Self::I32 => IntegerType::I32,
            Self::I64 | Self::Npy => IntegerType::I64,
        };
        if width < needed {
            return Err(Error::new(format!(
                "--format {self} cannot hold values from {low} to {high}; use --format {mend}"
            )));
        }
        Ok(width)
    }

    /// What comes before `count` samples.
    pub fn header(self, count: u64) -> Vec<u8> {
        if self != Self::Npy {
            return Vec::new();
        }
        // Version 1.0. Padding puts the data at byte 128, and 118 bytes follow the length field.
        let fields = format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({count},), }}");
        [
            b"\x93NUMPY\x01\x00\x76\x00",
            format!("{fields:<117}\n").as_bytes(),
        ]
        .concat()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
