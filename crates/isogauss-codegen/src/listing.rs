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
    /// How the case of the edges goes through an epoch, if the method has them.
    pub tour: Option<Tour>,
}

/// A self-test's way through an epoch. It draws the batches that start a stage, the last, and the
/// first of the next epoch, and forces escapes into each.
pub(crate) struct Tour {
    /// The batches of an epoch.
    pub batches: usize,
    /// The random bytes of a batch's planes.
    pub batch_bytes: usize,
    /// The coarse column that escapes.
    pub escape: u8,
    /// The planes of a coarse draw.
    pub depth: usize,
    /// One draw in this many is forced to escape, which is more than a round's window holds.
    pub gap: usize,
}
