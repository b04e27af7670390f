//! Lines among the samples that hold none: comments, and the headings of blocks.

use isogauss::Error;

use super::message::refuse;
use super::number::{ELIDED, real};
use super::sink::{Goal, Law, Sink};
use super::text::{Text, first_line, holds};

/// What a line such as `mu = 10.25, sigma = 1.5` gives, if it holds nothing else.
pub fn law(line: &[u8]) -> Option<Law> {
    let line = str::from_utf8(line).ok().filter(|line| line.len() < 200)?;
    let words = line
        .trim_start()
        .trim_start_matches('#')
        .split([' ', '\t', ',', ';', '=', ':', '"']);
    let mut words = words.filter(|word| !word.is_empty());
    let mut law = [None; 2];
    while let Some(name) = words.next() {
        let at = match name.to_lowercase().as_str() {
            "mu" | "μ" | "c" | "center" | "centre" => 0,
            "sigma" | "σ" => 1,
            _ => return None,
        };
        let value = real(words.next()?.as_bytes()).ok()?;
        law[at].replace(value).is_none().then_some(())?;
    }
    (law != [None; 2] && line.contains(['=', ':'])).then_some(law)
}

/// Passes the line that `text` is at, if it is a remark.
#[inline(always)]
pub fn skip(text: &mut Text, sink: &mut Sink) -> Result<bool, Error> {
    match text.ahead()?.iter().find(|&&byte| byte != b' ') {
        None | Some(b'0'..=b'9' | b'-' | b'\n') => Ok(false),
        Some(_) => skip_words(text, sink),
    }
}

#[cold]
fn skip_words(text: &mut Text, sink: &mut Sink) -> Result<bool, Error> {
    let number = text.line;
    let ahead = text.ahead()?;
    let line = first_line(&ahead[..ahead.len().min(256)]).trim_ascii();
    // `#N/A` is a spreadsheet's missing value.
    let comment = matches!(line, [b'#'] | [b'#', b' ' | b'\t' | b'#' | b',' | b';', ..]);
    let shaped = sink.goal.has_rows();
    let why = match (law(line), line) {
        (Some(law), _) if matches!(sink.goal, Goal::Laws(_)) => {
            sink.head_block(law, number)?;
            return text.skip_line().map(|()| true);
        }
        (Some(_), _) if !comment && !shaped => {
            "heads a block that has its own law; give no width, and each block is checked against its heading"
        }
        // R prints a wide matrix a few columns at a time.
        (_, [b'[', b',', ..]) if shaped => {
            "continues the rows above; save the matrix with write.csv"
        }
        _ if line.starts_with(b"[ reached ") => ELIDED,
        _ if comment || line.starts_with(b"[,") && line.ends_with(b"]") || is_footer(line) => {
            sink.skip(number);
            return text.skip_line().map(|()| true);
        }
        _ => return Ok(false),
    };
    Err(refuse(number, line, why))
}

/// The line that pandas prints under a series.
pub fn is_footer(line: &[u8]) -> bool {
    let opens = |word: &&str| line.starts_with(word.as_bytes());
    ["Name: ", "Length: ", "dtype: "].iter().any(opens) && holds(line, "dtype: ")
}
