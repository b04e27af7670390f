//! From a table of weights to a straight-line Boolean circuit that samples it.
//!
//! This crate serves the other isogauss crates, and any release may change all of it.
//!
//! A [`Tree`] alone says which random bits give which rank. A [`Circuit`] computes that function,
//! and none can be had without a proof that it does.
//!
//! ```
//! use isogauss_circuit::{Circuit, Tree};
//!
//! let tree = Tree::new(&[9u8, 5, 2].map(Into::into))?;
//! let circuit = Circuit::new(&tree)?;
//! // Each bit of a word is a sample of its own.
//! let inputs = [0xff00, 0xf0f0, 0xcccc, 0xaaaa];
//! let rank_bits = circuit.three_input(&tree)?.evaluate(&inputs);
//! assert_eq!(rank_bits[0].count_ones(), 5);
//! assert_eq!(rank_bits[1].count_ones(), 2);
//! # Ok::<(), isogauss_circuit::Error>(())
//! ```

mod circuit;
mod error;
mod exact;
mod groups;
mod netlist;
mod program;
mod proof;
mod rewrite;
mod schedule;
mod steps;
mod sums;
mod ternary;
#[cfg(test)]
mod tests;
mod tree;

pub use circuit::Circuit;
pub use error::Error;
pub use netlist::{Netlist, Signal};
pub use program::{Gate, Op};
pub use tree::Tree;
