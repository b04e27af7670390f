//! The one error type of all isogauss crates.

use std::fmt;

use isogauss_core::SourceError;

use crate::Method;

/// What went wrong, with a message that names the cause and the mend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    mend: Option<Box<Mend>>,
}

/// The arguments that a message speaks of, so that each interface can spell them in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mend {
    /// The message opens with the name of the argument at fault.
    Argument,
    /// The message ends with advice.
    Instead {
        /// The message before the advice.
        cause: String,
        /// The budget is too small for the request.
        over_budget: bool,
        /// What does work.
        advice: Advice,
    },
}

/// Arguments that serve a law.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    /// A method that hides its samples.
    pub method: Method,
    /// Its rectangles, if it has any.
    pub rectangles: Option<usize>,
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
    Io(std::io::ErrorKind),
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            mend: None,
        }
    }

    /// An error about the argument `name`, which quotes no more than the start of its text.
    #[doc(hidden)]
    pub fn argument(name: &str, text: &str, why: &str) -> Self {
        let start: String = text.chars().take(40).collect();
        let more = if start.len() < text.len() { "..." } else { "" };
        Self::invalid(format!("{name} '{}{more}' {why}", start.escape_debug())).with(Mend::Argument)
    }

    pub(crate) fn advised(cause: String, over_budget: bool, advice: Advice) -> Self {
        let method = match advice.rectangles {
            None => advice.method.to_string(),
            Some(1) => format!("{} and 1 rectangle", advice.method),
            Some(count) => format!("{} and {count} rectangles", advice.method),
        };
        let message = format!("{cause}; {}", advice.spell("budget", &method));
        Self::unsupported(message).with(Mend::Instead {
            cause,
            over_budget,
            advice,
        })
    }

    pub(crate) fn with(mut self, mend: Mend) -> Self {
        self.mend = Some(Box::new(mend));
        self
    }

    #[doc(hidden)]
    pub fn mend(&self) -> Option<&Mend> {
        self.mend.as_deref()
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

impl std::error::Error for Error {}
