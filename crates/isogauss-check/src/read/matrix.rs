//! A whole matrix, such as a basis or a covariance.

use std::io::Read;

use isogauss::Error;

use super::columns::Wanted;
use super::file;
use super::sink::{Batch, Goal, Sink, too_large};

/// A matrix from fplll's or Sage's brackets, plain rows, CSV or `.npy`.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<T> {
    /// At least 1.
    pub rows: usize,
    /// At least 1.
    pub columns: usize,
    /// Row by row.
    pub entries: Vec<T>,
    /// What was passed over, such as a header, for the user.
    pub notes: Vec<String>,
}

impl<T> Matrix<T> {
    /// The rows, as the builders take them.
    pub fn as_rows(&self) -> Vec<&[T]> {
        self.entries.chunks(self.columns).collect()
    }
}

impl Matrix<i128> {
    /// Reads whole numbers exactly. Reading stops at a ragged row, and at the first row or column
    /// past `limit`.
    pub fn integers(mut source: impl Read, limit: usize) -> Result<Self, Error> {
        Self::read(&mut source, limit, false, |value| value)
    }
}

impl Matrix<f64> {
    /// As [`Matrix::integers`], for finite decimals and fractions, which are rounded to doubles.
    pub fn reals(mut source: impl Read, limit: usize) -> Result<Self, Error> {
        Self::read(&mut source, limit, true, |bits| f64::from_bits(bits as u64))
    }
}

impl<T: Copy + PartialEq + From<u32>> Matrix<T> {
    fn read(
        source: &mut dyn Read,
        limit: usize,
        real: bool,
        entry: fn(i128) -> T,
    ) -> Result<Self, Error> {
        let (mut entries, mut rows) = (Vec::new(), 0);
        let mut take = |row: Batch| {
            rows += 1;
            if rows > limit {
                return Err(too_large(limit, "rows"));
            }
            entries.extend(row.samples.iter().map(|&value| entry(value)));
            Ok(())
        };
        let mut sink = Sink::new(Goal::Matrix { limit, real }, &mut take);
        file::read(source, None, &Wanted::default(), &mut sink)?;
        let (mut notes, is_table, transposed) = (sink.notes, sink.is_table, sink.transposed);
        let mut columns = entries.len() / rows;
        if transposed {
            let row = |at| entries.iter().skip(at).step_by(columns).copied();
            entries = (0..columns).flat_map(row).collect();
            (rows, columns) = (columns, rows);
        }

        // A true matrix may count too, so a header or an index must also spoil a square shape.
        let counts = |from: usize, step: usize, length: usize| {
            (0..length).all(|at| entries[at * step] == T::from((from + at) as u32))
        };
        if is_table
            && columns > rows
            && rows >= 3
            && (counts(0, columns, rows) || counts(1, columns, rows))
        {
            return Err(Error::invalid(
                "the first column counts the rows, as an index does; remove it, or put the matrix in brackets if it belongs",
            ));
        }
        if is_table && columns >= 2 && counts(0, 1, columns) {
            if rows == columns + 1 {
                entries.drain(..columns);
                rows -= 1;
                notes.push("took the first row, which counts the columns, for a heading".into());
            } else if columns >= 3 {
                notes.push("the first row counts, as a header does, but was read as a row".into());
            }
        }
        Ok(Self {
            rows,
            columns,
            entries,
            notes,
        })
    }
}
