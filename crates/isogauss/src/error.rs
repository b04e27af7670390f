//! The one error type of all isogauss crates.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

use isogauss_core::SourceError;

use crate::method::plan::MethodOption;

/// What went wrong, with a message that names the cause and the remedy.
///
/// Its [`source`](std::error::Error::source) is the [`SourceError`] or the reader's [`io::Error`]
/// behind it, if there is one. Errors are equal if their kinds and messages are.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<Box<Hint>>,
}

/// What a message speaks of, so that each interface can spell arguments in its own way.
#[derive(Clone, Debug)]
pub enum Hint {
    /// The message opens with the name of the argument at fault.
    Argument,
    /// The message is this cause, and then the advice.
    Instead(String, Advice),
    /// The message reports this failure. Nothing changes it, so a panic cannot leave it half changed.
    Io(Arc<AssertUnwindSafe<io::Error>>),
}

/// Arguments that serve a law.
#[derive(Clone, Debug)]
pub struct Advice {
    /// The name of a method that hides its samples.
    pub method: &'static str,
    /// Its options.
    pub options: Vec<(MethodOption, u32)>,
    /// The least budget, if the caller's is too small for every such method.
    pub max_table_bytes: Option<usize>,
}

impl Advice {
    /// The end of a message. `budget` names that argument, and `method` spells the other two.
    pub fn spell(&self, budget: &str, method: &str) -> String {
        match self.max_table_bytes {
            Some(bytes) => format!("the least {budget} that works is {bytes}, with {method}"),
            None => format!("use {method}"),
        }
    }
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is missing, malformed or past a limit.
    Invalid,
    /// The request is well formed, but this method, type or processor cannot serve it.
    Unsupported,
    /// The source of random bytes gave none.
    Source(SourceError),
    /// A signature is malformed, or does not match its message and key.
    BadSignature,
    /// A reader failed.
    Io(io::ErrorKind),
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            hint: None,
        }
    }

    /// An error about the argument `name`, which quotes no more than the start of its text.
    #[doc(hidden)]
    pub fn argument(name: &str, text: &str, why: &str) -> Self {
        Self::invalid(format!("{name} '{}' {why}", excerpt(text))).with(Hint::Argument)
    }

    /// The error for a reader that failed.
    #[doc(hidden)]
    pub fn io(error: io::Error, message: String) -> Self {
        let kind = ErrorKind::Io(error.kind());
        Self::new(kind, message).with(Hint::Io(Arc::new(AssertUnwindSafe(error))))
    }

    pub(crate) fn advised(cause: String, advice: Advice) -> Self {
        let spell = |text, &(option, count): &(MethodOption, u32)| match count {
            1 => format!("{text} and 1 {}", option.name.trim_end_matches('s')),
            _ => format!("{text} and {count} {}", option.name),
        };
        let method = advice.options.iter().fold(advice.method.to_owned(), spell);
        let message = format!("{cause}; {}", advice.spell("budget", &method));
        Self::unsupported(message).with(Hint::Instead(cause, advice))
    }

    pub(crate) fn with(mut self, hint: Hint) -> Self {
        self.hint = Some(Box::new(hint));
        self
    }

    #[doc(hidden)]
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_deref()
    }

    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    #[doc(hidden)]
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// The kind of error, for programs. The message is for people, and its wording may change.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// The start of a user's text, fit to be quoted on one line.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let more = if start.len() < text.len() { "..." } else { "" };
    format!("{}{more}", start.escape_debug())
}

/// The one of `all` that is shown as `name`, or an error that lists them.
pub fn by_name<T: Copy + ToString>(kind: &str, name: &str, all: &[T]) -> Result<T, Error> {
    let names = Vec::from_iter(all.iter().map(T::to_string));
    let found = names.iter().position(|own| own == name).map(|i| all[i]);
    let (name, names) = (excerpt(name), names.join(", "));
    found.ok_or_else(|| Error::invalid(format!("{kind} '{name}' is unknown; use one of {names}")))
}

impl From<SourceError> for Error {
    #[cold]
    fn from(error: SourceError) -> Self {
        Self::new(ErrorKind::Source(error), error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message) == (other.kind, &other.message)
    }
}

impl Eq for Error {}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match (&self.kind, self.hint()) {
            (ErrorKind::Source(error), _) => Some(error),
            (_, Some(Hint::Io(error))) => Some(&error.0),
            _ => None,
        }
    }
}
