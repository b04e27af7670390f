//! Many moduli, and rows of residues.

use std::fmt;
use std::ops::RangeInclusive;

use isogauss_core::arch::Cpu;
use isogauss_core::arch::dit::Dit;
use isogauss_core::lane::from_fn;
use isogauss_core::residues::{DIGIT_BITS, DIGITS, Span, Table, Term, bias};
use isogauss_core::{Backend, ct};

use crate::sample::{range, widen};
use crate::wiped::{Secrets, secrets};
use crate::{Error, Sample};

/// The integers that are split at a time. Their digits stay in the first-level cache.
pub(crate) const COLUMNS: usize = 1024;

/// Public moduli, prepared to reduce secret integers in constant time.
///
/// An array of integers becomes one *row* of residues for each modulus, as a polynomial does in a
/// residue number system. [`Sampler::fill_residues`](crate::Sampler::fill_residues) and
/// [`Sampler::add_to`](crate::Sampler::add_to) do that for fresh samples.
///
/// Rows are anything that yields a mutable slice for each modulus, all of one length: a
/// `&mut Vec<Vec<u64>>`, or the chunks of one array.
///
/// ```
/// let moduli = isogauss::Moduli::new(&[97, 12289])?;
/// let mut rows = [[0; 3]; 2];
/// moduli.reduce(&mut rows, &[-1, 0, 100])?;
/// assert_eq!(rows, [[96, 0, 3], [12288, 0, 100]]);
///
/// // Rows of three, which start four apart.
/// let mut strided = [1; 8];
/// let rows = strided.chunks_mut(4).map(|row| &mut row[..3]);
/// moduli.add_to(rows, &[-1, 0, 100])?;
/// assert_eq!(strided, [0, 1, 4, 1, 0, 1, 101, 1]);
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone)]
pub struct Moduli {
    tables: Vec<Table>,
    cpu: Cpu,
}

/// What happens to the old values of the rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    Add,
}

impl Moduli {
    /// Prepares `moduli`, which need not be prime or distinct.
    ///
    /// # Errors
    ///
    /// If there are none, or one is not from 1 to 2^64.
    pub fn new<T: Sample>(moduli: &[T]) -> Result<Self, Error> {
        if moduli.is_empty() {
            return Err(Error::invalid("moduli is empty; give at least one modulus"));
        }
        let prepare = |(index, &q)| match widen(q) {
            q @ 1..=0x1_0000_0000_0000_0000 => Ok(table(q as u128)),
            _ => Err(Error::invalid(format!(
                "moduli[{index}] is out of range; give 1 to 2^64"
            ))),
        };
        let tables = moduli.iter().enumerate().map(prepare);
        Ok(Self {
            tables: tables.collect::<Result<_, _>>()?,
            cpu: Cpu::best(),
        })
    }

    /// The same on `backend`, if this processor has it. A sampler uses its own back end.
    #[doc(hidden)]
    pub fn with_backend(self, backend: Backend) -> Option<Self> {
        Cpu::new(backend).map(|cpu| Self { cpu, ..self })
    }

    /// The moduli, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = u128> + '_ {
        let modulus = |table: &Table| u128::from(table.greatest) + 1;
        self.tables.iter().map(modulus)
    }

    /// Sets each row to `values`, reduced into [0, q) for its modulus q.
    ///
    /// # Errors
    ///
    /// Unless there is one row for each modulus, each as long as `values`. No row is then changed.
    pub fn reduce<'a, T: Sample>(
        &self,
        rows: impl IntoIterator<Item = &'a mut (impl AsMut<[u64]> + ?Sized + 'a)>,
        values: &[T],
    ) -> Result<(), Error> {
        self.put_all(values, slices(rows), Mode::Write)
    }

    /// Adds `values` to each row, modulo its modulus.
    ///
    /// # Errors
    ///
    /// As for [`reduce`](Self::reduce), and if a row holds a value that is not below its modulus.
    pub fn add_to<'a, T: Sample>(
        &self,
        rows: impl IntoIterator<Item = &'a mut (impl AsMut<[u64]> + ?Sized + 'a)>,
        values: &[T],
    ) -> Result<(), Error> {
        self.put_all(values, slices(rows), Mode::Add)
    }

    fn put_all<T: Sample>(
        &self,
        values: &[T],
        rows: Vec<&mut [u64]>,
        mode: Mode,
    ) -> Result<(), Error> {
        let mut rows = Rows::new(self, rows, mode, self.cpu, range::<T>())?;
        let (columns, count) = (rows.columns, values.len());
        if columns != count {
            return Err(Error::invalid(format!(
                "the rows have length {columns}, and the values {count}; give one length"
            )));
        }
        rows.put(values);
        Ok(())
    }
}

impl fmt::Debug for Moduli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moduli = Vec::from_iter(self.iter());
        f.debug_tuple("Moduli").field(&moduli).finish()
    }
}

fn table(q: u128) -> Table {
    let term = |residue: u128| Term {
        residue: residue as u64,
        fraction: ((residue << 32) / q) as u32,
    };
    Table {
        greatest: (q - 1) as u64,
        weights: from_fn(|place| term((1 << (DIGIT_BITS as usize * place)) % q)),
        unbias: from_fn(|place| term(q - 1 - (bias(place + 1) - 1) % q)),
    }
}

pub(crate) fn slices<'a>(
    rows: impl IntoIterator<Item = &'a mut (impl AsMut<[u64]> + ?Sized + 'a)>,
) -> Vec<&'a mut [u64]> {
    rows.into_iter().map(AsMut::as_mut).collect()
}

/// Rows that have passed every check, and take integers from their first column on.
pub(crate) struct Rows<'a> {
    tables: &'a [Table],
    rows: Vec<&'a mut [u64]>,
    /// The length of a row.
    pub columns: usize,
    /// The columns that have taken their integers.
    done: usize,
    cpu: Cpu,
    span: Span,
    digits: Secrets<u32>,
    /// Residues on their way into a sum. There are none when rows are written.
    addends: Option<Secrets<u64>>,
    _dit: Dit,
}

impl<'a> Rows<'a> {
    /// `range` holds every integer that will be put.
    pub fn new(
        moduli: &'a Moduli,
        rows: Vec<&'a mut [u64]>,
        mode: Mode,
        cpu: Cpu,
        range: RangeInclusive<i128>,
    ) -> Result<Self, Error> {
        let (tables, count) = (&moduli.tables[..], rows.len());
        if count != tables.len() {
            return Err(Error::invalid(format!(
                "the number of rows is {count}; give {}, one for each modulus",
                tables.len()
            )));
        }
        let columns = rows[0].len();
        if let Some(index) = rows.iter().position(|row| row.len() != columns) {
            return Err(Error::invalid(format!(
                "row {index} has length {}, and row 0 has {columns}; give rows of one length",
                rows[index].len()
            )));
        }
        let dit = Dit::set();
        if mode == Mode::Add {
            check_reduced(tables, &rows, cpu)?;
        }
        let (span, room) = (
            Span::new(*range.start(), *range.end()),
            columns.min(COLUMNS),
        );
        Ok(Self {
            tables,
            rows,
            columns,
            done: 0,
            cpu,
            span,
            digits: secrets(span.digits() * room),
            addends: (mode == Mode::Add).then(|| secrets(room)),
            _dit: dit,
        })
    }

    /// Writes or adds `values` in the next columns.
    pub fn put<T: Sample>(&mut self, values: &[T]) {
        let span = self.span;
        for values in values.chunks(COLUMNS) {
            let planes = self.digits.chunks_mut(values.len()).take(span.digits());
            for (place, plane) in planes.enumerate() {
                self.cpu.vectorize(
                    #[inline(always)]
                    move || span.split(values.iter().map(|&x| widen(x)), place, plane),
                );
            }
            self.put_digits(values.len());
        }
    }

    fn put_digits(&mut self, count: usize) {
        let (span, mut planes) = (self.span, self.digits.chunks(count));
        let planes: [_; DIGITS] = from_fn(|_| planes.next().unwrap_or_default());
        for (table, row) in self.tables.iter().zip(&mut self.rows) {
            let row = &mut row[self.done..][..count];
            match &mut self.addends {
                None => reduce(self.cpu, table, &span, &planes, row),
                Some(addends) => {
                    reduce(self.cpu, table, &span, &planes, &mut addends[..count]);
                    self.cpu.vectorize(
                        #[inline(always)]
                        || table.add(addends, row),
                    );
                }
            }
        }
        self.done += count;
    }
}

fn reduce(cpu: Cpu, table: &Table, span: &Span, planes: &[&[u32]; DIGITS], out: &mut [u64]) {
    cpu.vectorize(
        #[inline(always)]
        move || table.reduce(span, planes, out),
    );
}

fn check_reduced(tables: &[Table], rows: &[&mut [u64]], cpu: Cpu) -> Result<(), Error> {
    for (index, (table, row)) in tables.iter().zip(rows).enumerate() {
        let unreduced = cpu.vectorize(
            #[inline(always)]
            || table.any_unreduced(row),
        );
        // This is zero in every valid call.
        if ct::declassify(unreduced) != 0 {
            let q = u128::from(table.greatest) + 1;
            return Err(Error::invalid(format!(
                "row {index} is not reduced modulo {q}; give values from 0 to q - 1, \
                 with the rows in the order of the moduli"
            )));
        }
    }
    Ok(())
}
