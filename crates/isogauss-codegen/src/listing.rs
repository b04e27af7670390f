//! What a method contributes to a C or Rust file.

use serde_json::Value;

/// An array in the sampler's state: its name, the bits of an element, and its length.
pub(crate) type Buffer = (&'static str, u32, usize);

/// The names of a chain's kinds of draw.
pub(crate) const DRAW_NAMES: [&str; 2] = ["base", "last"];

/// What one method adds to the templates that all share.
pub(crate) struct Listing {
    /// The name of its templates.
    pub template: &'static str,
    /// The most samples that one refill gives.
    pub batch: usize,
    /// Its working memory, beside the batch.
    pub buffers: Vec<Buffer>,
    /// What its templates read.
    pub fields: Value,
    /// Random bytes for the self-test, on both sides of thresholds that uniform bytes never meet.
    pub edges: Vec<u8>,
    /// The [densities](crate::test_bytes::TestBytes) of further cases.
    pub densities: &'static [u32],
}
