//! Files of samples, as people save them.

mod binary;
mod fields;
mod layout;
mod list;
mod npy;
mod number;
mod table;
mod unicode;

use std::io::{self, Read};

use isogauss::Error;

/// The layout of a file is judged from this many of its first bytes.
const PREVIEW: u64 = 1 << 16;
const BATCH: usize = 4096;

/// How a file holds its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Lines, CSV, TSV or a printed list, in UTF-8, UTF-16 or a code page.
    Text,
    /// Little-endian 32-bit integers, with no header.
    I32,
    /// Little-endian 64-bit integers, with no header.
    I64,
    /// A NumPy array of any integer type, or of whole floats.
    Npy,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Text, Self::I32, Self::I64, Self::Npy];

    /// `text`, `i32`, `i64` or `npy`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::Npy => "npy",
        }
    }

    /// The format with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|f| f.name() == name)
    }
}

/// Reads a file of samples in constant memory.
///
/// ```
/// let mut samples = Vec::new();
/// let file = "Run 7\nkey;noise\n5;3.0\n9;-2\n".as_bytes();
/// let notes = isogauss_check::Reader::new().column("noise").read(file, |batch| {
///     samples.extend_from_slice(batch);
///     Ok(())
/// })?;
/// assert_eq!(samples, [3, -2]);
/// assert!(notes[0].contains("Run 7"));
/// # Ok::<(), isogauss::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    format: Option<Format>,
    column: Option<String>,
}

impl Reader {
    /// A reader that tells text from `.npy` by their content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the format, which raw integers need.
    pub fn format(mut self, format: impl Into<Option<Format>>) -> Self {
        self.format = format.into();
        self
    }

    /// Chooses a table's column by its name or its number from 1. `all` takes every column, row
    /// by row.
    pub fn column(mut self, column: &str) -> Self {
        self.column = Some(column.trim().to_owned());
        self
    }

    /// Hands every sample in `source` to `take`, a batch at a time, as to
    /// [`Checker::push`](crate::Checker::push).
    ///
    /// It returns notes for the user on what it passed over, such as a title or other columns.
    /// Anything ambiguous or not whole is an error that gives its line, and so is an empty file.
    pub fn read(
        &self,
        mut source: impl Read,
        mut take: impl FnMut(&[i128]) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        let mut sink = Sink {
            take: &mut take,
            batch: Vec::new(),
            any: false,
            notes: Vec::new(),
        };
        self.read_into(&mut source, &mut sink)?;
        sink.flush()?;
        if !sink.any {
            return Err(no_samples());
        }
        Ok(sink.notes)
    }

    fn read_into(&self, source: &mut dyn Read, sink: &mut Sink) -> Result<(), Error> {
        let start = preview(source)?;
        let source = &mut start.as_slice().chain(source);
        let marked = start.starts_with(npy::MAGIC);
        let format = self
            .format
            .unwrap_or(if marked { Format::Npy } else { Format::Text });
        let mistaken = |what| {
            let name = format.name();
            Err(Error::invalid(format!(
                "the file is {what}, not {name}; leave out --format"
            )))
        };
        let digits = |byte: &u8| byte.is_ascii_digit() || b" \t\r\n+-.,;e[]".contains(byte);
        match format {
            Format::Text | Format::I32 | Format::I64 if marked => mistaken("a NumPy array"),
            Format::Text => read_text(
                &mut unicode::decode(&start, source)?,
                self.column.as_deref(),
                sink,
            ),
            _ if self.column.is_some() => Err(Error::invalid(
                "only a table in text has columns; leave out --column",
            )),
            _ if start.len() >= 32 && start.iter().all(digits) => mistaken("text"),
            Format::Npy => npy::read(source, sink),
            Format::I32 => binary::read_raw(source, 4, sink),
            Format::I64 => binary::read_raw(source, 8, sink),
        }
    }
}

fn read_text(source: &mut dyn Read, column: Option<&str>, sink: &mut Sink) -> Result<(), Error> {
    let start = preview(source)?;
    let (body, layout) = layout::find(
        &start,
        start.len() < PREVIEW as usize,
        column,
        &mut sink.notes,
    )?;
    let mut source = start[body.offset..].chain(source);
    let mut fields = fields::Fields::new(&mut source, body.line);
    match layout {
        Some(layout) => table::read(&mut fields, &layout, sink),
        None => list::read(&mut fields, sink),
    }
}

fn preview(source: &mut dyn Read) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    source
        .take(PREVIEW)
        .read_to_end(&mut start)
        .map_err(unreadable)?;
    Ok(start)
}

/// Where samples and notes go.
struct Sink<'a> {
    take: &'a mut dyn FnMut(&[i128]) -> Result<(), Error>,
    batch: Vec<i128>,
    any: bool,
    notes: Vec<String>,
}

impl Sink<'_> {
    #[inline]
    fn push(&mut self, sample: i128) -> Result<(), Error> {
        self.batch.push(sample);
        if self.batch.len() < BATCH {
            Ok(())
        } else {
            self.flush()
        }
    }

    fn flush(&mut self) -> Result<(), Error> {
        if !self.batch.is_empty() {
            self.any = true;
            (self.take)(&self.batch)?;
            self.batch.clear();
        }
        Ok(())
    }
}

fn no_samples() -> Error {
    Error::invalid("the file holds no samples; give whole numbers, such as one a line")
}

fn unreadable(error: io::Error) -> Error {
    let message = format!("cannot read the samples: {error}");
    Error::io(error, message)
}

fn at_line(line: u64, message: impl std::fmt::Display) -> Error {
    Error::invalid(format!("line {line}: {message}"))
}

/// The start of some text from the file, safe to print on one line.
fn quote(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).replace(char::is_control, " ");
    let start: String = text.chars().take(44).collect();
    format!(
        "'{start}{}'",
        if start.len() < text.len() { "..." } else { "" }
    )
}
