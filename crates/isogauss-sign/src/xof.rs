//! SHAKE256, for every scheme. Its state is wiped on drop.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use crate::Result;
use crate::message::Message;

/// SHAKE256 while it takes input.
#[derive(Default)]
pub struct Shake(Shake256);

impl Shake {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn absorb(mut self, bytes: &[u8]) -> Self {
        self.update(bytes);
        self
    }

    pub fn absorb_message(mut self, message: &mut dyn Message) -> Result<Self> {
        message.feed(&mut |piece| self.0.update(piece))?;
        Ok(self)
    }

    pub fn finish(self) -> Output {
        Output(self.0.finalize_xof())
    }
}

/// SHAKE256 while it gives output.
pub struct Output(<Shake256 as ExtendableOutput>::Reader);

impl Output {
    /// Bytes from one permutation. Reading so many at once is quickest.
    pub const BLOCK: usize = 136;

    /// The next `N` bytes.
    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.0.read(&mut bytes);
        bytes
    }

    /// Fills `places` with the first distinct 16-bit words modulo `N`, for a challenge. `word` gives
    /// the byte order. Its time depends on the output.
    pub fn distinct<const N: usize>(mut self, word: impl Fn([u8; 2]) -> u16, places: &mut [usize]) {
        let (mut count, mut taken) = (0, [false; N]);
        loop {
            for &pair in self.bytes::<{ Self::BLOCK }>().as_chunks().0 {
                let place = usize::from(word(pair)) % N;
                places[count] = place;
                count += usize::from(!std::mem::replace(&mut taken[place], true));
                if count == places.len() {
                    return;
                }
            }
        }
    }
}
