//! Text as a stream of fields. A line may be of any length.

use std::io::{BufReader, Bytes, Read};

use isogauss::Error;

use super::{at_line, unreadable};

const LONGEST: usize = 1 << 16;

/// The separator that stands for any run of spaces and tabs.
pub const SPACES: u8 = b' ';

pub struct Fields<'a> {
    bytes: Bytes<BufReader<&'a mut dyn Read>>,
    /// The last byte was a carriage return.
    returned: bool,
    /// The last byte ended a line.
    ended: bool,
    /// The line of the last byte.
    pub line: u64,
    /// The last field, without its quotes or the spaces around it.
    pub text: Vec<u8>,
    pub quoted: bool,
}

impl<'a> Fields<'a> {
    pub fn new(source: &'a mut dyn Read, line: u64) -> Self {
        let bytes = BufReader::new(source).bytes();
        Self {
            bytes,
            returned: false,
            ended: false,
            line,
            text: Vec::new(),
            quoted: false,
        }
    }

    /// The next byte, with every kind of line end as `\n`.
    #[inline]
    fn byte(&mut self) -> Result<Option<u8>, Error> {
        while let Some(byte) = self.bytes.next().transpose().map_err(unreadable)? {
            if std::mem::replace(&mut self.returned, byte == b'\r') && byte == b'\n' {
                continue;
            }
            let ends = byte == b'\r' || byte == b'\n';
            self.line += u64::from(std::mem::replace(&mut self.ended, ends));
            return Ok(Some(if ends { b'\n' } else { byte }));
        }
        Ok(None)
    }

    /// Reads a field up to a line end or a byte that `ends` it. Gives that byte, or `None` at the
    /// end of the text.
    #[inline]
    pub fn next(&mut self, ends: impl Fn(u8) -> bool) -> Result<Option<u8>, Error> {
        self.text.clear();
        self.quoted = false;
        let (mut opened, mut closed) = (None, false);
        let end = loop {
            match (self.byte()?, opened) {
                (Some(b'"'), Some(_)) => (opened, closed) = (None, true),
                (Some(b'"'), None) if !self.quoted && self.text.is_empty() => {
                    (opened, self.quoted) = (Some(self.line), true);
                }
                (None, Some(line)) => {
                    return Err(at_line(line, "a quote is never closed; close it"));
                }
                (None, None) => break None,
                (Some(byte), None) if byte == b'\n' || ends(byte) => break Some(byte),
                (Some(b' ' | b'\t'), _) if self.text.is_empty() || closed => {}
                // A quote within a field is kept, so that `"1"2` and `"1""2"` are not 12.
                (Some(byte), _) if self.text.len() < LONGEST && closed => {
                    closed = false;
                    self.text.push(b'"');
                    match byte {
                        b'"' => opened = Some(self.line),
                        _ => self.text.push(byte),
                    }
                }
                (Some(byte), _) if self.text.len() < LONGEST => self.text.push(byte),
                _ => {
                    let line = opened.unwrap_or(self.line);
                    return Err(at_line(
                        line,
                        "a field does not end; check its quotes and separators",
                    ));
                }
            }
        };
        self.text.truncate(self.text.trim_ascii_end().len());
        Ok(end)
    }

    /// As [`Self::next`], in a table.
    #[inline]
    pub fn cell(&mut self, separator: u8) -> Result<Option<u8>, Error> {
        self.next(|byte| byte == separator || separator == SPACES && byte == b'\t')
    }

    pub fn skip_line(&mut self) -> Result<(), Error> {
        while !self.ended && self.byte()?.is_some() {}
        Ok(())
    }
}

/// The fields of one line, as far as they can be read.
pub fn split(mut line: &[u8], separator: u8) -> Vec<Vec<u8>> {
    let mut fields = Fields::new(&mut line, 1);
    let mut cells = Vec::new();
    loop {
        let end = fields.cell(separator);
        if separator != SPACES || fields.quoted || !fields.text.is_empty() {
            cells.push(fields.text.clone());
        }
        if !matches!(end, Ok(Some(_))) {
            return cells;
        }
    }
}
