//! The library's errors as Python exceptions.

use isogauss::ErrorKind;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    isogauss,
    BadSignature,
    PyValueError,
    "The signature is not this key's for this message."
);

/// An exception, which `?` makes from either kind of error.
pub struct Raise(PyErr);

pub type Result<T> = std::result::Result<T, Raise>;

impl From<isogauss::Error> for Raise {
    fn from(error: isogauss::Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::Source(_) | ErrorKind::Io(_) => PyOSError::new_err(message),
            ErrorKind::BadSignature => BadSignature::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<PyErr> for Raise {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raise> for PyErr {
    fn from(raise: Raise) -> Self {
        raise.0
    }
}
