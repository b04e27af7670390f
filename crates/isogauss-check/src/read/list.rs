//! Lists and arrays as Python, NumPy, Sage, Rust and C print them.

use isogauss::Error;

use super::fields::Fields;
use super::number::{Numbers, is_value};
use super::{Sink, at_line};

/// Whether a word may stand before a bracket, as `array` and `np.int64` do.
fn is_wrapper(word: &[u8]) -> bool {
    let name = word.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let name = &name[..name
        .iter()
        .take_while(|byte| !byte.is_ascii_digit())
        .count()];
    let known = ["", "array", "tensor", "vector", "int", "uint", "float"];
    !is_value(word) && known.iter().any(|known| known.as_bytes() == name)
}

/// Where a list starts in a line, after any `name =`.
pub fn start(line: &[u8]) -> Option<usize> {
    let bracket = |byte: &u8| b"[({".contains(byte);
    let name = line.iter().take(80).position(|&byte| byte == b'=');
    let starts = |&at: &usize| {
        let mut rest = line[at..].trim_ascii();
        let (whole, mut depth) = (rest, 0);
        while let Some(open) = rest.iter().take(20).position(bracket) {
            if !is_wrapper(&rest[..open]) {
                break;
            }
            (rest, depth) = (rest[open + 1..].trim_ascii(), depth + 1);
        }
        if let [b'\'' | b'"', unquoted @ ..] = rest {
            rest = unquoted;
        }
        let first = rest.split(|byte| b" \t,;])}'\"".contains(byte)).next();
        // Accountants write −3 as (3).
        depth > 0 && !is_value(whole) && (rest.is_empty() || first.is_some_and(is_value))
    };
    [0].into_iter().chain(name.map(|at| at + 1)).find(starts)
}

pub fn read(fields: &mut Fields, sink: &mut Sink) -> Result<(), Error> {
    let mut numbers = Numbers::default();
    let mut depth = 0u64;
    // Whether a value has come since the last comma or opening bracket.
    let mut filled = false;
    // The depth of NumPy's `shape=` and `dtype=`, which run to their closing bracket.
    let mut keywords = None;
    loop {
        let end = fields.next(|byte| b" \t,;[](){}".contains(&byte))?;
        let (text, line) = (fields.text.as_slice(), fields.line);
        if text.starts_with(b"dtype=") || text.starts_with(b"shape=") {
            keywords.get_or_insert(depth);
        }
        if text == b"..." {
            return Err(at_line(
                line,
                "'...' stands for samples that were not printed; save the array with numpy.save",
            ));
        }
        if keywords.is_none() && !text.is_empty() && !(end == Some(b'(') && is_wrapper(text)) {
            let unquoted = text
                .strip_prefix(b"'")
                .and_then(|text| text.strip_suffix(b"'"));
            sink.push(numbers.read(unquoted.unwrap_or(text), line)?)?;
            if depth == 0 {
                return Err(at_line(
                    line,
                    "a number stands outside the list; move or remove it",
                ));
            }
            filled = true;
        }
        match end {
            Some(b'[' | b'(' | b'{') => (depth, filled) = (depth + 1, false),
            Some(b']' | b')' | b'}') => {
                depth = depth
                    .checked_sub(1)
                    .ok_or_else(|| at_line(line, "a bracket closes no list; remove it"))?;
                keywords = keywords.filter(|&start| start <= depth);
                filled = true;
            }
            Some(b',') if !std::mem::take(&mut filled) && keywords.is_none() => {
                return Err(at_line(
                    line,
                    "a value is missing before a comma; mend the list",
                ));
            }
            None if depth > 0 => {
                return Err(at_line(
                    line,
                    "the list is never closed; check that the file is whole",
                ));
            }
            None => return Ok(()),
            Some(_) => {}
        }
    }
}
