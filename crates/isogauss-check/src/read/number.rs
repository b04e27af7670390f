//! Numbers in text. Whole ones are read exactly.

use isogauss::Error;
use isogauss::internal::with_defaults;

use super::message::refuse;

const NO_NUMBER: &str = "is not a number; fix it, or save only plain decimal numbers";
const NOT_WHOLE: &str = "is not a whole number; save integers, with no thousands marks";
const TOO_LARGE: &str = "does not fit in 128 signed bits; fix or remove it";
const GROUPED: &str = "may have a thousands mark or a decimal one; save plain numbers";
const SHORTENED: &str = "has lost its last digits; save the integers in full, not as floats";
pub const ELIDED: &str = "stands for values that were not printed; save them all, as with numpy.save, to_csv or write.csv";

/// Whether a field is what NumPy, pandas, Julia, PARI or Mathematica prints for values left out.
pub fn is_elision(text: &[u8]) -> bool {
    let marks = ["..", "…", "⋮", "⋱", "+++", "<<"];
    marks.iter().any(|mark| text.starts_with(mark.as_bytes()))
}

/// Whether the text has a minus sign, and what follows any sign.
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

/// Whether a field was meant as a value, good or bad, and so must not be taken for a heading.
pub fn is_value(text: &[u8]) -> bool {
    const MISSING: [&str; 9] = [
        "nan", "inf", "infinity", "na", "n/a", "<na>", "none", "null", "#n/a",
    ];
    match split_sign(text).1 {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => true,
        // A full-width digit.
        [0xef, 0xbc, 0x90..=0x99, ..] => true,
        [b'#', b'A'..=b'Z', .., b'!' | b'?'] => !text.contains(&b' '),
        [b'(', inner @ .., b')'] => !inner.is_empty() && inner.iter().all(u8::is_ascii_digit),
        word => MISSING
            .iter()
            .any(|missing| word.eq_ignore_ascii_case(missing.as_bytes())),
    }
}

/// How a number was written.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    /// As `3.000`, which is 3 among others like it, and may be 3000 among plain integers.
    Thousandths,
    Other,
}

/// The value of a few bare digits, as nearly every sample is.
#[inline(always)]
fn short(text: &[u8]) -> Option<u64> {
    let bare = (1..20).contains(&text.len()) && text.iter().all(u8::is_ascii_digit);
    bare.then(|| (text.iter()).fold(0, |size, digit| 10 * size + u64::from(digit - b'0')))
}

#[inline]
pub fn parse(text: &[u8]) -> Result<(i128, Style), &'static str> {
    let (negative, text) = split_sign(text);
    let (size, style) = if let Some(size) = short(text) {
        (size.into(), Style::Plain)
    } else if is_elision(text) {
        return Err(ELIDED);
    } else {
        decimal(std::str::from_utf8(text).map_err(|_| NO_NUMBER)?)?
    };
    let value = if negative {
        0i128.checked_sub_unsigned(size)
    } else {
        size.try_into().ok()
    };
    Ok((value.ok_or(TOO_LARGE)?, style))
}

fn decimal(text: &str) -> Result<(u128, Style), &'static str> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (
            mantissa,
            Some(exponent.parse::<i16>().map_err(|_| NO_NUMBER)?),
        ),
        None => (text, None),
    };
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return Err(NO_NUMBER);
    }
    let grouped =
        exponent.is_none() && fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
    if grouped && mantissa.contains(',') {
        return Err(GROUPED);
    }
    let places = (whole.len() as i64 + i64::from(exponent.unwrap_or(0))).max(0) as usize;
    if digits().skip(places).any(|digit| digit != b'0') {
        return Err(NOT_WHOLE);
    }
    let mut padded = digits().chain(std::iter::repeat(b'0')).take(places);
    let size = padded.try_fold(0u128, |size, digit| {
        size.checked_mul(10)?.checked_add((digit - b'0').into())
    });
    let size = size.ok_or(TOO_LARGE)?;
    // `%g` and spreadsheets cut a long number to a few digits, and the zeros are then not data.
    if (size > 1 << 53 || fraction.len() >= 3) && places > whole.len() + fraction.len() {
        return Err(SHORTENED);
    }
    Ok((
        size,
        if grouped {
            Style::Thousandths
        } else {
            Style::Other
        },
    ))
}

/// A finite decimal, or a fraction such as `1/3`.
pub fn real(text: &[u8]) -> Result<f64, &'static str> {
    let part = |text: &[u8]| {
        let (negative, digits) = split_sign(text);
        let digits = str::from_utf8(digits).map_err(|_| NO_NUMBER)?;
        let size: f64 = match digits.split_once(',') {
            _ if is_elision(text) => return Err(ELIDED),
            _ if digits.starts_with(['+', '-']) => return Err(NO_NUMBER),
            Some(_) if parse(text) == Err(GROUPED) => return Err(GROUPED),
            Some((whole, fraction)) => format!("{whole}.{fraction}").parse(),
            None => digits.parse(),
        }
        .map_err(|_| NO_NUMBER)?;
        Ok(if negative { -size } else { size })
    };
    let value = with_defaults(|| match text.iter().position(|&byte| byte == b'/') {
        Some(at) => Ok(part(&text[..at])? / part(&text[at + 1..])?),
        None => part(text),
    })?;
    Some(value)
        .filter(|value| value.is_finite())
        .ok_or("is not finite; fix or remove it")
}

/// Reads the numbers of one file, whose styles must agree.
#[derive(Default)]
pub struct Numbers {
    /// One less than a modulus above 2^127, whose residues are to be centred on zero.
    pub greatest: Option<u128>,
    plain: bool,
    decimal_comma: bool,
    /// The error to give if plain integers, or decimal commas, turn up too.
    doubt: Option<Error>,
}

impl Numbers {
    pub fn real(&mut self, text: &[u8], line: u64) -> Result<f64, Error> {
        let value = real(text).map_err(|why| refuse(line, text, why))?;
        self.decimal_comma |= text.contains(&b',');
        if matches!(split_sign(text).1, [b'1'..=b'9', .., b'.', _, _, _]) && parse(text).is_err() {
            self.doubt
                .get_or_insert_with(|| refuse(line, text, GROUPED));
        }
        match &self.doubt {
            Some(error) if self.decimal_comma => Err(error.clone()),
            _ => Ok(value),
        }
    }

    /// An unsigned value, if it fits once it is centred.
    #[inline]
    pub fn signed(&self, value: u128) -> Option<i128> {
        match self.greatest {
            Some(top) if top / 2 < value && value <= top => Some(-((top - value) as i128) - 1),
            _ => value.try_into().ok(),
        }
    }

    #[inline(always)]
    pub fn whole(&mut self, text: &[u8], line: u64) -> Result<i128, Error> {
        let (negative, digits) = split_sign(text);
        match short(digits) {
            Some(size) if self.greatest.is_none() && self.doubt.is_none() => {
                self.plain = true;
                Ok(i128::from(size) * if negative { -1 } else { 1 })
            }
            _ => self.whole_of_any_form(text, line),
        }
    }

    fn whole_of_any_form(&mut self, text: &[u8], line: u64) -> Result<i128, Error> {
        let refuse = |why| refuse(line, text, why);
        if self.greatest.is_some()
            && let Ok(value) = String::from_utf8_lossy(text).parse()
        {
            return self.signed(value).ok_or_else(|| refuse(TOO_LARGE));
        }
        let (value, style) = parse(text).map_err(refuse)?;
        self.plain |= style == Style::Plain;
        if style == Style::Thousandths {
            self.doubt.get_or_insert_with(|| refuse(GROUPED));
        }
        match &self.doubt {
            Some(error) if self.plain => Err(error.clone()),
            _ => Ok(value),
        }
    }
}
