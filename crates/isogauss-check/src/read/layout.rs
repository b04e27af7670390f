//! Where the samples start in a text, and which column holds them.

use isogauss::Error;

use super::fields::{SPACES, split};
use super::number::{is_value, parse};
use super::table::Layout;
use super::{at_line, list, no_samples, quote};

/// The layout is judged from this many lines that are not blank.
const LINES: usize = 400;

#[derive(Clone, Copy)]
pub struct Place {
    pub offset: usize,
    pub line: u64,
}

struct Line<'a> {
    place: Place,
    text: &'a [u8],
}

type Cells = Vec<Vec<u8>>;

impl Line<'_> {
    fn separator(&self) -> u8 {
        let unquoted = || {
            self.text
                .trim_ascii()
                .split(|&byte| byte == b'"')
                .step_by(2)
        };
        let occurs = |separator: &u8| unquoted().any(|part| part.contains(separator));
        let spaced_numbers = || {
            let words = split(self.text, SPACES);
            words.len() > split(self.text, b'\t').len()
                && words.iter().all(|word| parse(word).is_ok())
        };
        let separator = [b';', b'\t', b','].into_iter().find(occurs);
        separator
            .filter(|&found| found != b'\t' || !spaced_numbers())
            .unwrap_or(SPACES)
    }

    fn cells(&self) -> Cells {
        split(self.text, self.separator())
    }

    fn is_comment(&self) -> bool {
        self.text.starts_with(b"#") && !self.opens_with_value()
    }

    fn opens_with_value(&self) -> bool {
        let cells = self.cells();
        // pandas heads unnamed columns `,0,1`.
        let unnamed = matches!(&cells[..], [index, first, ..] if index.is_empty() && first == b"0");
        let first = cells.iter().find(|cell| !cell.is_empty());
        self.is_empty_cell()
            || !(unnamed && self.place.line == 1) && first.is_some_and(|cell| is_value(cell))
    }

    /// In a lone column, CSV has this for a missing value, and also for a blank row.
    fn is_empty_cell(&self) -> bool {
        self.text == b"\"\""
    }
}

/// The lines that hold more than separators. The last is dropped if it is cut short.
fn lines(text: &[u8], whole: bool) -> Vec<Line<'_>> {
    let mut place = Place { offset: 0, line: 1 };
    let mut lines: Vec<Line> = Vec::new();
    for part in text.split(|byte| b"\r\n".contains(byte)) {
        let end = place.offset + part.len();
        let cut = !whole && end == text.len() && lines.last().is_some_and(Line::opens_with_value);
        if !cut && lines.len() < LINES && part.iter().any(|byte| !b" \t,;".contains(byte)) {
            lines.push(Line { place, text: part });
        }
        place = Place {
            offset: end + 1,
            line: place.line + u64::from(!text[end..].starts_with(b"\r\n")),
        };
    }
    lines
}

/// The start of the samples, and their layout unless they are a printed list.
pub fn find(
    text: &[u8],
    whole: bool,
    column: Option<&str>,
    notes: &mut Vec<String>,
) -> Result<(Place, Option<Layout>), Error> {
    let mut lines = lines(text, whole);
    // An empty cell that has only headings above it, and one below, is a blank row.
    let is_heading = |line: &Line| !line.is_comment() && !line.opens_with_value();
    let top = lines.iter();
    let top = top.take_while(|line| line.is_empty_cell() || !line.opens_with_value());
    if let Some(last) = top.filter(|line| is_heading(line)).last() {
        let end = last.place.line;
        lines.retain(|line| !line.is_empty_cell() || line.place.line > end);
    }
    let listed = |line: &Line| list::start(line.text).filter(|_| !line.is_comment());
    let labelled =
        |line: &Line| !line.is_comment() && line.cells().iter().any(|cell| is_value(cell));
    // If no row opens with a number, the rows are those that are laid out as the last one is.
    let like_last = |line: &Line| {
        labelled(line)
            && lines
                .last()
                .is_some_and(|last| last.cells().len() == line.cells().len())
    };
    let first = lines
        .iter()
        .position(|line| listed(line).is_some() || line.opens_with_value());
    let first = first
        .or_else(|| lines.iter().position(like_last))
        .ok_or_else(no_samples)?;
    let (above, rows) = lines.split_at(first);
    if let [.., header, last] = above
        && !last.is_comment()
        && header.cells().len() == 1
        && header.place.line + 2 == rows[0].place.line
        && rows[0].cells().len() == 1
        && matches!(&last.cells()[..], [_, number] if parse(number).is_ok())
    {
        let text = quote(last.text);
        return Err(at_line(
            last.place.line,
            format_args!("{text} may be a sample or a heading; mend or remove it"),
        ));
    }
    for line in above.iter().take(8) {
        notes.push(format!(
            "took line {} for a heading: {}",
            line.place.line,
            quote(line.text)
        ));
    }
    if let [_, _, _, _, _, _, _, _, next, ..] = above {
        let (from, to) = (next.place.line, rows[0].place.line - 1);
        notes.push(format!("took lines {from} to {to} for headings too"));
    }
    let place = rows[0].place;
    match (listed(&rows[0]), column) {
        (Some(at), None | Some("all")) => Ok((
            Place {
                offset: place.offset + at,
                ..place
            },
            None,
        )),
        (Some(_), _) => Err(at_line(
            place.line,
            "a printed list has no columns; leave out --column",
        )),
        (None, _) => Ok((place, Some(Table::new(above, rows).layout(column, notes)?))),
    }
}

/// The top of a table.
struct Table {
    line: u64,
    separator: u8,
    /// The headings that have a name for each column, nearest the rows first.
    headers: Vec<Cells>,
    rows: Vec<Cells>,
}

impl Table {
    fn new(above: &[Line], lines: &[Line]) -> Self {
        let separator = lines[0].separator();
        let rows = lines.iter().filter(|line| !line.is_comment());
        let rows: Vec<_> = rows.map(|line| split(line.text, separator)).collect();
        let width = rows[0].len();
        let names = |line: &Line| {
            let text = line.text.strip_prefix(b"#").unwrap_or(line.text);
            match split(text, separator) {
                names if names.len() == width => Some(names),
                _ if width == 1 => Some(vec![text.trim_ascii().to_vec()]),
                _ => None,
            }
        };
        let headers = above.iter().rev().filter_map(names).collect();
        Self {
            line: lines[0].place.line,
            separator,
            headers,
            rows,
        }
    }

    fn width(&self) -> usize {
        self.rows[0].len()
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &Vec<u8>> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }

    /// Whether a column counts the rows, from 0 or 1.
    fn counts(&self, column: usize) -> bool {
        let values = || self.cells(column).filter(|cell| is_value(cell));
        let from = |start| {
            let mut cells = values().zip(start..);
            cells.all(|(cell, count)| parse(cell).is_ok_and(|(value, _)| value == count))
        };
        values().count() >= 3 && (from(0) || from(1))
    }

    fn name(&self, column: usize) -> String {
        let names = self
            .headers
            .first()
            .filter(|names| !names[column].is_empty());
        names.map_or((column + 1).to_string(), |names| quote(&names[column]))
    }

    fn names(&self) -> String {
        let names: Vec<_> = (0..self.width().min(5))
            .map(|column| self.name(column))
            .collect();
        names.join(", ") + if self.width() > 5 { ", ..." } else { "" }
    }

    fn named(&self, wanted: &str) -> Result<Option<usize>, Error> {
        let spellings: [fn(&str) -> String; 2] = [str::to_owned, str::to_lowercase];
        for (spell, names) in spellings
            .iter()
            .flat_map(|spell| self.headers.iter().map(move |names| (spell, names)))
        {
            let is_wanted =
                |&at: &usize| spell(&String::from_utf8_lossy(&names[at])) == spell(wanted);
            match (0..names.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
                [] => {}
                [column] => return Ok(Some(column)),
                _ => {
                    let name = quote(wanted.as_bytes());
                    return Err(Error::invalid(format!(
                        "several columns are named {name}; give --column a number from 1"
                    )));
                }
            }
        }
        match wanted.parse::<usize>() {
            Ok(number) if (1..=self.width()).contains(&number) => Ok(Some(number - 1)),
            _ if wanted == "all" => Ok(None),
            _ => Err(Error::invalid(format!(
                "there is no column {}; give --column one of {}",
                quote(wanted.as_bytes()),
                self.names()
            ))),
        }
    }

    /// The column to read when none is named, if the choice is plain.
    fn obvious(&self) -> Result<Option<usize>, Error> {
        if self.width() == 1 {
            return Ok(Some(0));
        }
        let bare = self.headers.is_empty();
        if bare && (self.rows.len() == 1 || self.separator == SPACES && !self.counts(0)) {
            return Ok(None);
        }
        let numeric = |&column: &usize| self.cells(column).any(|cell| is_value(cell));
        let columns: Vec<_> = (0..self.width()).filter(numeric).collect();
        match columns[..] {
            [only] if !self.counts(only) => Ok(Some(only)),
            [a, b] if self.counts(a) != self.counts(b) => {
                Ok(Some(if self.counts(a) { b } else { a }))
            }
            _ => Err(at_line(
                self.line,
                format_args!(
                    "it is not clear which column holds the samples; give --column one of {}, or --column all",
                    self.names()
                ),
            )),
        }
    }

    fn layout(&self, wanted: Option<&str>, notes: &mut Vec<String>) -> Result<Layout, Error> {
        let column = wanted.map_or_else(|| self.obvious(), |wanted| self.named(wanted))?;
        let first = &self.rows[0];
        let filled = first
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1);
        match column {
            _ if wanted.is_some() => {}
            Some(column) if self.width() > 1 => notes.push(format!(
                "read only column {} of {}; --column chooses another",
                self.name(column),
                self.width()
            )),
            None if self.rows.len() > 1 => {
                notes.push("read every value of each row; --column chooses one".into())
            }
            _ => {}
        }
        Ok(Layout {
            separator: self.separator,
            column,
            width: column.map_or((0, usize::MAX), |_| (filled, self.width())),
            numbered: first.first().is_some_and(|cell| is_value(cell)),
        })
    }
}
