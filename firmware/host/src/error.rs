//! Any failure ends the run with its message.

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
