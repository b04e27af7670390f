//! Random bytes that a self-test can make for itself.

pub(crate) const SEED: u32 = 0x9e37_79b9;

/// The self-tests' bytes. Each is the OR of `density` steps of a xorshift generator.
pub(crate) struct TestBytes {
    state: u32,
    density: u32,
}

impl TestBytes {
    pub fn new(density: u32) -> Self {
        Self {
            state: SEED,
            density,
        }
    }
}

impl Iterator for TestBytes {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let mut bits = 0;
        for _ in 0..self.density {
            self.state ^= self.state << 13;
            self.state ^= self.state >> 17;
            self.state ^= self.state << 5;
            bits |= self.state;
        }
        Some((bits >> 24) as u8)
    }
}
