//! What must hold of each parser, on any input at all.
//!
//! libFuzzer (`scripts/test fuzz`) and the seeded tests of this crate run the same [`Target`]s.

mod targets;

pub use targets::TARGETS;

/// No input may make a target hold more memory than this at once.
const MOST_BYTES: u64 = 32 << 20;

/// One kind of parser, and its properties.
#[derive(Debug)]
pub struct Target {
    /// The name by which `ISOGAUSS_FUZZ_TARGET` chooses it.
    pub name: &'static str,
    /// Panics if a property fails, and tells whether the parser accepted the input.
    check: fn(&[u8]) -> bool,
    /// Inputs that the parser accepts, for mutations to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Pieces of the format, for mutations to insert.
    pub words: &'static [&'static str],
}

impl Target {
    /// The target called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }

    /// Whether the parser accepts `input`.
    ///
    /// # Panics
    ///
    /// If the parser does, or breaks a property, or takes too much memory.
    pub fn run(&self, input: &[u8]) -> bool {
        let mut accepted = false;
        let held = allocation_counter::measure(|| accepted = (self.check)(input)).bytes_max;
        assert!(held <= MOST_BYTES, "{held} bytes were held at once");
        accepted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "held at once"]
    fn a_parser_that_believes_a_length_is_caught() {
        let target = Target {
            check: |input| std::hint::black_box(vec![0u8; 1 << input[0]]).is_empty(),
            ..TARGETS[0]
        };
        target.run(&[26]);
    }
}
