//! The generator that fn-dsa is given.

use fn_dsa_0_3::{CryptoRng, RngCore, RngError};
use isogauss::{Keystream, RandomSource};

/// Our keystream, so that the peer makes no system call.
pub struct Seeds(pub Keystream);

impl CryptoRng for Seeds {}

impl RngCore for Seeds {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.fill_bytes(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes).unwrap();
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), RngError> {
        self.fill_bytes(bytes);
        Ok(())
    }
}
