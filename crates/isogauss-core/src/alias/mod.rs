//! Walker's alias method on tables held in vector registers, in two tiers.
//!
//! A byte shuffle reads a table without a secret address, and serves a whole vector of samples.
//! Comparing 128-bit thresholds that way would still take 17 random bytes a sample, nearly all of
//! which decide nothing. So the law is split as a mixture. The *coarse* table holds each
//! probability rounded down to two or three bytes, and gives the mass that is left to an *escape*.
//! The *fine* table holds that remainder, at full precision. A batch draws a small pool from the
//! fine table, and its n-th escape takes the n-th value of the pool.
//!
//! Which pool entry an escape takes depends on coarse draws alone, so each sample has exactly the
//! mixture's law. Samples are independent unless a batch has more escapes than the pool has
//! entries, when the pool wraps round. The certificate bounds the chance of that.
//!
//! Every batch runs the same instructions on the same addresses.

mod batch;
mod draws;
mod planes;
mod table;

pub use draws::ROWS;
pub(crate) use draws::{Plane, draw_coarse, draw_fine, planes, specialise, sum_prefixes};
pub use planes::Planes;
pub(crate) use table::unfold;
pub use table::{BATCH, POOL, ROW, Table};
