//! Where a parser's values, rows and notes go.

use isogauss::Error;

use super::counting::{self, Counting};
use super::message::{at_line, refuse};
use super::number::{Numbers, real};

pub const BATCH: usize = 4096;
const LONGEST_ROW: usize = 1 << 16;
const APART: &str = "give each sample a record with its own centre and σ, or save CSV";

/// Some samples, with what their file says of their law.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// In the file's order.
    pub samples: &'a [i128],
    /// It is finite.
    pub center: Option<f64>,
    /// It is finite.
    pub sigma: Option<f64>,
}

/// A centre and a σ.
pub type Law = [Option<f64>; 2];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Sample,
    /// A part of a [`Law`].
    Law(usize),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Samples,
    /// Samples with their laws. The parts that are marked come from columns.
    Laws([bool; 2]),
    /// With any dimension that is known.
    Vectors(Option<usize>),
    /// A `real` entry is handed on as the bits of its double.
    Matrix {
        limit: usize,
        real: bool,
    },
}

impl Goal {
    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix { .. })
    }

    pub fn is_real(self) -> bool {
        matches!(self, Self::Matrix { real: true, .. })
    }

    pub fn has_rows(self) -> bool {
        !matches!(self, Self::Samples | Self::Laws(_))
    }

    pub fn law_columns(self) -> [bool; 2] {
        match self {
            Self::Laws(columns) => columns,
            _ => [false; 2],
        }
    }
}

pub struct Sink<'a> {
    pub goal: Goal,
    pub notes: Vec<String>,
    pub numbers: Numbers,
    /// The values came as a table in text, which may have an index.
    pub is_table: bool,
    /// The rows handed on are the matrix's columns.
    pub transposed: bool,
    take: &'a mut dyn FnMut(Batch) -> Result<(), Error>,
    values: Vec<i128>,
    law: Law,
    /// Whether each row is a batch. It must then stay short of `full` values.
    by_row: bool,
    full: usize,
    taken: u64,
    /// The rows so far, the length of the first, and the count of values at the end of the last.
    rows: u64,
    width: u64,
    row_start: u64,
    /// The first values, in which a count is sought.
    first: Vec<i128>,
    /// How many lines were skipped with no note of their own, and the first.
    skipped: Option<(u64, u64)>,
}

impl<'a> Sink<'a> {
    pub fn new(goal: Goal, take: &'a mut dyn FnMut(Batch) -> Result<(), Error>) -> Self {
        let (by_row, full) = match goal {
            Goal::Samples | Goal::Laws([false, false]) => (false, BATCH),
            Goal::Vectors(Some(dimension)) => (false, dimension),
            Goal::Laws(_) | Goal::Vectors(None) => (true, LONGEST_ROW + 1),
            Goal::Matrix { limit, .. } => (true, limit.saturating_add(1)),
        };
        Self {
            goal,
            notes: Vec::new(),
            numbers: Numbers::default(),
            is_table: false,
            transposed: false,
            take,
            values: Vec::new(),
            law: [None; 2],
            by_row,
            full,
            taken: 0,
            rows: 0,
            width: 0,
            row_start: 0,
            first: Vec::new(),
            skipped: None,
        }
    }

    /// Takes the `text` of one value.
    #[inline(always)]
    pub fn cell(&mut self, role: Role, text: &[u8], line: u64) -> Result<(), Error> {
        let value = match role {
            Role::Sample if self.goal.is_real() => self.numbers.real(text, line)?.to_bits().into(),
            Role::Sample => self.numbers.whole(text, line)?,
            Role::Law(at) => {
                let part = real(text).map_err(|why| refuse(line, text, why))?;
                let earlier = self.law[at].replace(part);
                return earlier.map_or(Ok(()), |_| Err(at_line(line, APART)));
            }
            Role::Other => return Ok(()),
        };
        self.push(value)
    }

    #[inline(always)]
    pub fn push(&mut self, value: i128) -> Result<(), Error> {
        self.values.push(value);
        match self.goal {
            _ if self.values.len() < self.full => Ok(()),
            _ if !self.by_row => self.flush(),
            Goal::Laws(_) => Err(Error::invalid(APART)),
            _ => Err(too_large(self.full - 1, "values in a row")),
        }
    }

    pub fn count(&self) -> u64 {
        self.taken + self.values.len() as u64
    }

    pub fn skip(&mut self, line: u64) {
        self.skipped.get_or_insert((0, line)).0 += 1;
    }

    /// Gives the samples from here on the parts of a heading's `law` that no column gives.
    pub fn head_block(&mut self, law: Law, line: u64) -> Result<(), Error> {
        self.flush()?;
        for at in (0..2).filter(|&at| law[at].is_some() && !self.goal.law_columns()[at]) {
            if std::mem::replace(&mut self.law[at], law[at]).is_none() && self.taken > 0 {
                let name = ["centre", "σ"][at];
                let why = format!("the samples above have no {name}; give every block one");
                return Err(at_line(line, why));
            }
        }
        Ok(())
    }

    /// Ends a row, if it has any values. `line` is 0 in a file with no lines.
    #[inline]
    pub fn end_row(&mut self, line: u64) -> Result<(), Error> {
        match self.by_row || self.goal.has_rows() || self.rows < 2 {
            true => self.check_row(line),
            false => Ok(()),
        }
    }

    fn check_row(&mut self, line: u64) -> Result<(), Error> {
        let length = self.count() - self.row_start;
        if length == 0 {
            return Ok(());
        }
        (self.row_start, self.rows) = (self.count(), self.rows + 1);
        if self.rows == 1 {
            self.width = length;
        }
        match self.goal {
            // One value a line, or one long row, is cut into vectors.
            Goal::Vectors(Some(n)) if self.rows > 1 && ![1, n as u64].contains(&self.width) => {
                return Err(uneven(0, 1, self.width, n as u64));
            }
            goal if goal.has_rows() && length != self.width => {
                return Err(uneven(line, self.rows, length, self.width));
            }
            _ if !self.by_row => return Ok(()),
            _ => {}
        }
        let columns = self.goal.law_columns();
        if (0..2).any(|at| columns[at] && self.law[at].is_none()) {
            let why = "the centre or σ is missing; fill it or remove the row";
            return Err(at_line(line, why));
        }
        self.flush()?;
        self.law = [0, 1].map(|at| self.law[at].filter(|_| !columns[at]));
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        if self.first.len() < BATCH {
            self.first.extend(&self.values);
        }
        if !self.values.is_empty() {
            (self.take)(Batch {
                samples: &self.values,
                center: self.law[0],
                sigma: self.law[1],
            })?;
        }
        self.taken = self.count();
        self.values.clear();
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Error> {
        let count = self.count();
        if count == 0 {
            return Err(self.nothing());
        } else if self.goal.has_rows() && !self.values.is_empty() {
            return Err(Error::invalid(format!(
                "{count} values do not make whole vectors of {}; check that the file is whole",
                self.full
            )));
        }
        self.flush()?;
        self.notes.extend(self.skipped.map(|(count, first)| {
            format!("skipped {count} comment or heading line(s), the first at line {first}")
        }));
        match self.goal.is_matrix() {
            true => Ok(()),
            false => self.doubt_counts(),
        }
    }

    /// Only a table's index can be passed over, so one in a list or an array stops the check.
    fn doubt_counts(&mut self) -> Result<(), Error> {
        let counts = |start: usize, step: usize| {
            let values = self.first.iter().skip(start).step_by(step).take(16);
            let values = Vec::from_iter(values.copied());
            values.len() == 16 && counting::of(&values) == Counting::Surely
        };
        let width = self.width as usize;
        if counts(0, 1) {
            let note = "the first values count, as an index does, but were read as samples";
            self.notes.push(note.into());
        } else if let Some(column) = (0..width.min(BATCH)).find(|&at| counts(at, width))
            && !self.is_table
        {
            return Err(Error::invalid(format!(
                "value {} of each row counts, as an index does; save the samples without it",
                column + 1
            )));
        }
        Ok(())
    }

    pub fn nothing(&self) -> Error {
        Error::invalid(match self.goal {
            Goal::Matrix { .. } => "the file holds no matrix; give its rows, such as one a line",
            _ => "the file holds no samples; give whole numbers, such as one a line",
        })
    }
}

pub fn too_large(limit: usize, what: &str) -> Error {
    Error::invalid(format!(
        "the file has more than {limit} {what}, which is the limit; check its rows"
    ))
}

fn uneven(line: u64, row: u64, length: u64, expected: u64) -> Error {
    let why = format!("row {row} has {length} value(s), not {expected}; give all rows that length");
    at_line(line, why)
}
