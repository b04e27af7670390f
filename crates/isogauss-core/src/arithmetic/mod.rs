//! Saarinen's binary arithmetic coder. Its time and addresses reveal the symbols.
//!
//! A symbol is a path through a binary [`Tree`]. Each node cuts the coder's range in two, and the
//! range is then doubled until its top bit is set. One [`Decoder`] serves two ends: on a
//! [`Stream`] it inverts the [`Encoder`], and on [`Entropy`] it is a sampler.
//!
//! Each decision waits for the range that the last one left, so speed is a matter of that one
//! chain: a product, a choice, a count of zeros and a shift. Call the coder inside
//! [`Cpu::vectorize`](crate::arch::Cpu::vectorize), where the last two take a cycle each.

mod decoder;
mod encoder;
mod feed;
mod tree;

pub use decoder::Decoder;
pub use encoder::Encoder;
pub use feed::{Entropy, Feed, Reservoir, Stream};
pub use tree::{MAX_SYMBOL_BITS, Tree};
