//! Where the samples start in a text, below its titles and header.

use isogauss::Error;

use super::columns::{Layout, Table, Wanted};
use super::counting::{self, Counting};
use super::fields::{Cells, SPACES, Splitter};
use super::message::{at_line, quote, refuse};
use super::number::{is_value, parse, real};
use super::sink::{Goal, Sink};
use super::text::{Text, WINDOW, holds};
use super::{list, remark};

/// The layout is judged from this many lines that are not blank.
const LINES: usize = 400;
/// This many headings are quoted in notes, and as many may name the columns.
const HEADINGS: usize = 8;

struct Line {
    offset: usize,
    number: u64,
    text: Vec<u8>,
    separator: u8,
    cells: Cells,
}

impl Line {
    fn new(offset: usize, number: u64, text: &[u8], splitter: &mut Splitter) -> Self {
        let unquoted = || text.trim_ascii().split(|&byte| byte == b'"').step_by(2);
        let occurs = |separator: &u8| unquoted().any(|part| part.contains(separator));
        let mut separator = b";\t,".iter().copied().find(occurs).unwrap_or(SPACES);
        if separator == b'\t' {
            let words = splitter.split(text, SPACES);
            let more = words.len() > splitter.split(text, b'\t').len();
            if more && words.iter().all(|word| parse(word).is_ok()) {
                separator = SPACES;
            }
        }
        Self {
            offset,
            number,
            text: text.to_vec(),
            separator,
            cells: splitter.split(text, separator),
        }
    }

    fn is_comment(&self) -> bool {
        self.text.starts_with(b"#") && !self.opens_with_value()
    }

    fn opens_with_value(&self) -> bool {
        // pandas heads unnamed columns `,0,1`, and Julia a vector `5-element Vector{Int64}:`.
        let unnamed =
            matches!(&self.cells[..], [index, first, ..] if index.is_empty() && first == b"0");
        let heads =
            unnamed && self.number == 1 || self.text.ends_with(b":") && self.text.contains(&b'{');
        let first = self.cells.iter().find(|cell| !cell.is_empty());
        self.is_empty_cell() || !heads && first.is_some_and(|cell| is_value(cell))
    }

    /// In a lone column, CSV has this for a missing value, and also for a blank row.
    fn is_empty_cell(&self) -> bool {
        self.text == b"\"\""
    }

    fn has_value(&self) -> bool {
        !self.is_comment() && self.cells.iter().any(|cell| is_value(cell))
    }

    /// Where a list starts in it.
    fn list(&self) -> Option<usize> {
        list::start(&self.text).filter(|_| !self.is_comment())
    }

    fn is_remark(&self) -> bool {
        self.is_comment() || remark::law(&self.text).is_some() || remark::is_footer(&self.text)
    }
}

/// The first lines ahead that hold more than separators. The last is dropped if it is cut short.
fn preview(text: &mut Text, splitter: &mut Splitter) -> Result<Vec<Line>, Error> {
    let (first, mut offset) = (text.line, 0);
    let mut lines: Vec<Line> = Vec::new();
    for (part, number) in text.ahead()?.split(|&byte| byte == b'\n').zip(first..) {
        let cut = offset + part.len() == WINDOW;
        // Splitting long rows is slow, and a few of them show as much.
        if lines.len() == LINES
            || lines.len() > 3 * HEADINGS && offset > WINDOW / 8
            || cut && (offset > WINDOW / 2 || lines.last().is_some_and(Line::opens_with_value))
        {
            break;
        }
        // So every line that is kept has a cell.
        if (part.iter()).any(|byte| !byte.is_ascii_whitespace() && !b",;".contains(byte)) {
            lines.push(Line::new(offset, number, part, splitter));
        }
        offset += part.len() + 1;
    }
    Ok(lines)
}

/// Moves `text` to the samples, and gives their layout unless they are a printed list.
pub fn find(text: &mut Text, wanted: &Wanted, sink: &mut Sink) -> Result<Option<Layout>, Error> {
    let splitter = &mut Splitter::default();
    let mut lines = preview(text, splitter)?;
    // Any number of comments and titles may come first, and must leave room to see the rows.
    loop {
        let is_title =
            |line: &&Line| !line.has_value() && !line.is_empty_cell() && line.list().is_none();
        let spare = lines
            .iter()
            .take_while(is_title)
            .count()
            .saturating_sub(HEADINGS);
        if spare == 0 {
            break;
        }
        pass(&lines[..spare], sink)?;
        text.advance(lines[spare].offset, lines[spare].number - text.line);
        lines = preview(text, splitter)?;
    }
    let mut first = first_row(&mut lines, sink)?;
    first += usize::from(is_numbered_header(&lines[first..], wanted, sink));
    let (above, rows) = lines.split_at(first);
    pass(above, sink)?;
    let list = rows[0].list();
    text.advance(
        rows[0].offset + list.unwrap_or(0),
        rows[0].number - text.line,
    );
    match list {
        None => table(above, rows, splitter).layout(wanted, sink).map(Some),
        Some(_) if !wanted.names_a_column() => Ok(None),
        Some(_) => Err(at_line(
            text.line,
            "a printed list has no columns; leave out --column",
        )),
    }
}

fn pass(headings: &[Line], sink: &mut Sink) -> Result<(), Error> {
    for Line { number, text, .. } in headings {
        if let (Goal::Laws(_), Some(law)) = (sink.goal, remark::law(text)) {
            sink.head_block(law, *number)?;
        } else if sink.notes.len() < HEADINGS {
            let note = format!("took line {number} for a heading: {}", quote(text));
            sink.notes.push(note);
        } else {
            sink.skip(*number);
        }
    }
    Ok(())
}

fn first_row(lines: &mut Vec<Line>, sink: &Sink) -> Result<usize, Error> {
    // An empty cell that has only headings above it, and one below, is a blank row.
    let top = lines
        .iter()
        .take_while(|line| line.is_empty_cell() || !line.opens_with_value());
    if let Some(last) = top
        .filter(|line| !line.is_comment() && !line.is_empty_cell())
        .last()
    {
        let end = last.number;
        lines.retain(|line| !line.is_empty_cell() || line.number > end);
    }
    // If no row opens with a number, the rows are those that are laid out as the last one is.
    let width = lines.last().map(|last| last.cells.len());
    let like_last = |line: &Line| line.has_value() && Some(line.cells.len()) == width;
    let first = lines
        .iter()
        .position(|line| line.list().is_some() || line.opens_with_value());
    let first = first.or_else(|| lines.iter().position(like_last));
    let is_dictionary = |line: &&Line| line.text.starts_with(b"{") && holds(&line.text, ":");
    let is_row = |&at: &usize| !is_dictionary(&&lines[at]);
    let Some(first) = first.filter(is_row) else {
        let why =
            "is a dictionary, but not JSON; save it with json.dump, or print only the samples";
        let dictionary = lines.iter().find(is_dictionary);
        return Err(dictionary.map_or(sink.nothing(), |line| refuse(line.number, &line.text, why)));
    };
    // A damaged first row must not pass for a heading.
    let (above, row) = (&lines[..first], &lines[first]);
    let damaged = |last: &&Line| match (above, &last.cells[..]) {
        _ if last.is_comment() => false,
        (_, [word, rest @ ..]) if sink.goal.is_matrix() && rest.len() >= 2 => {
            let numbers = rest.iter().all(|cell| real(cell).is_ok());
            numbers && !word.is_empty() && last.cells.len() == row.cells.len()
        }
        ([.., header, _], [_, number]) if header.number + 2 == row.number => {
            (header.cells.len(), row.cells.len()) == (1, 1) && parse(number).is_ok()
        }
        _ => false,
    };
    let why = "may be a row or a heading; fix or remove it";
    let doubt = above.last().filter(damaged);
    doubt.map_or(Ok(first), |line| Err(refuse(line.number, &line.text, why)))
}

/// Whether the first of `rows` is a header of numbers, as pandas writes for unnamed columns.
fn is_numbered_header(rows: &[Line], wanted: &Wanted, sink: &mut Sink) -> bool {
    let [first, next, ..] = rows else {
        return false;
    };
    let names = counting::values(&first.cells);
    let [from_0, from_1] = [0, 1].map(|start| counting::is_from(start, &names));
    let cornered = first.cells[0].is_empty() && !next.cells[0].is_empty();
    let below = counting::values(rows[1..].iter().flat_map(|row| &row.cells));
    let (length, surely) = (names.len(), counting::of(&names) == Counting::Surely);
    match length + usize::from(cornered) == first.cells.len() && first.list().is_none() {
        false => false,
        // The index has an empty name, or none.
        _ if cornered || next.cells.len() == length + 1 && has_index(&rows[1..]) => {
            from_0 || from_1 && length > 1 || surely
        }
        _ if sink.goal.is_matrix() => false,
        _ if surely || from_0 && length >= 4 || from_1 && length >= 5 => true,
        _ if length < 4 && has_index(rows) => false,
        _ if !(from_0 || from_1 && length > 2) => false,
        // A short count could make a good sampler fail only if such samples are rare.
        _ if below.len() >= 30 && names.iter().any(|name| !below.contains(name)) => true,
        _ if length > 1 || wanted.csv => {
            let note = "counts, as a header does, but was read as samples";
            sink.notes.push(format!("line {} {note}", first.number));
            false
        }
        _ => false,
    }
}

/// Whether the first column counts, or is quoted as R quotes the names of rows.
fn has_index(rows: &[Line]) -> bool {
    let index = counting::values(rows.iter().filter_map(|row| row.cells.first()));
    let quoted = rows[0].text.starts_with(b"\"") && !rows[0].text.ends_with(b"\"");
    quoted || counting::of(&index) != Counting::No
}

fn table(above: &[Line], lines: &[Line], splitter: &mut Splitter) -> Table {
    let separator = lines[0].separator;
    let others = lines[1..].iter().filter(|line| !line.is_remark());
    let rows = lines[..1].iter().chain(others);
    let rows = Vec::from_iter(rows.map(|line| splitter.split(&line.text, separator)));
    let width = rows[0].len();
    let is_block = |line: &Line| remark::law(&line.text).is_some();
    let (mut headers, mut labelled) = (Vec::new(), false);
    for line in above.iter().rev().filter(|line| !is_block(line)) {
        let text = line.text.strip_prefix(b"#").unwrap_or(&line.text);
        let mut names = splitter.split(text, separator);
        // R and pandas give the index no name, and may leave out its cell.
        if names.len() + 1 == width && headers.is_empty() && !line.is_comment() && has_index(lines)
        {
            names.insert(0, Vec::new());
        }
        if names.len() == width {
            labelled |=
                headers.is_empty() && width > 1 && names[0].is_empty() && !names[1].is_empty();
            headers.push(names);
        } else if width == 1 {
            headers.push(vec![text.trim_ascii().to_vec()]);
        }
    }
    let blocks = above.iter().any(is_block) && width > 2;
    Table {
        line: lines[0].number,
        separator,
        plain: rows.len() == 1 || separator == SPACES || blocks,
        headers,
        rows,
        labelled,
    }
}
