//! SamplerZ as the round-3 specification has it, and the reference signer's random bytes. None of
//! this is constant time.

use std::f64::consts::LN_2;

use isogauss_core::SourceError;
use isogauss_core::arch::Simd;

use crate::falcon::complex::Complex;
use crate::falcon::set::SIGMA_MAX;
use crate::falcon::tree::LeafSampler;
use crate::{Generator, Keystream, RandomSource};

/// 2^72 times the chance that a base draw exceeds 0, 1, ….
pub const RCDT: [u128; 18] = [
    3024686241123004913666,
    1564742784480091954050,
    636254429462080897535,
    199560484645026482916,
    47667343854657281903,
    8595902006365044063,
    1163297957344668388,
    117656387352093658,
    8867391802663976,
    496969357462633,
    20680885154299,
    638331848991,
    14602316184,
    247426747,
    3104126,
    28824,
    198,
    1,
];

/// 2^63 times the coefficients of a polynomial for exp, from the highest.
const EXP: [u64; 13] = [
    0x4741183A3,
    0x36548CFC06,
    0x24FDCBF140A,
    0x171D939DE045,
    0xD00CF58F6F84,
    0x680681CF796E3,
    0x2D82D8305B0FEA,
    0x11111110E066FD0,
    0x555555555070F00,
    0x155555555581FF00,
    0x400000000002B400,
    0x7FFFFFFFFFFF4800,
    0x8000000000000000,
];

/// A function of a centre and a width, as a leaf sampler.
pub struct Plain<F>(pub F);

impl<F: FnMut(f64, f64) -> f64> LeafSampler for Plain<F> {
    type Width = f64;

    fn draw(
        &mut self,
        _: impl Simd,
        centres: Complex,
        &sigma: &f64,
    ) -> Result<Complex, SourceError> {
        Ok(Complex {
            re: self.0(centres.re, sigma),
            im: self.0(centres.im, sigma),
        })
    }
}

pub trait Bytes {
    fn byte(&mut self) -> u8;
    /// The 72 bits of a base draw.
    fn wide(&mut self) -> u128;
}

/// The order of the published SamplerZ vectors.
impl Bytes for &[u8] {
    fn byte(&mut self) -> u8 {
        *self.split_off_first().expect("the vector has enough bytes")
    }

    fn wide(&mut self) -> u128 {
        (0..9).fold(0, |sum, _| sum << 8 | u128::from(self.byte()))
    }
}

pub fn sampler_z(bytes: &mut impl Bytes, centre: f64, sigma: f64, sigma_min: f64) -> f64 {
    let r = centre - centre.floor();
    loop {
        let draw = bytes.wide();
        let z0 = RCDT.iter().filter(|&&entry| draw < entry).count() as f64;
        let z = if bytes.byte() & 1 == 1 { 1.0 + z0 } else { -z0 };
        let x = (z - r).powi(2) / (2.0 * sigma * sigma) - z0 * z0 / (2.0 * SIGMA_MAX * SIGMA_MAX);
        if bernoulli(bytes, x, sigma_min / sigma) {
            return centre.floor() + z;
        }
    }
}

/// True with probability `factor`·exp(−x).
fn bernoulli(bytes: &mut impl Bytes, x: f64, factor: f64) -> bool {
    let fixed = |x: f64| (x * 2f64.powi(63)) as u64;
    let times = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 63) as u64;
    let halvings = (x / LN_2).floor();
    let rest = fixed(x - halvings * LN_2);
    let exp = EXP.into_iter().fold(0, |sum, c| c - times(rest, sum));
    let threshold = (times(fixed(factor), exp) << 1).wrapping_sub(1) >> (halvings as u32).min(63);
    let mut orders = threshold
        .to_be_bytes()
        .into_iter()
        .map(|limit| bytes.byte().cmp(&limit));
    orders
        .find(|order| order.is_ne())
        .is_some_and(|order| order.is_lt())
}

/// The reference signer's generator: eight ChaCha20 blocks at a time, interleaved by words.
pub struct Replay {
    key: [u8; 32],
    /// State words 12 and 13, then 14 and 15, and then the counter that is xored into those.
    words: [u64; 3],
    buffer: [u8; 512],
    position: usize,
}

impl Replay {
    pub fn new(seed: [u8; 56]) -> Self {
        let (key, words) = seed.split_first_chunk().unwrap();
        Self {
            key: *key,
            words: [0, 1, 2].map(|i| u64::from_le_bytes(words.as_chunks().0[i])),
            buffer: [0; 512],
            position: 512,
        }
    }

    fn refill(&mut self) {
        for lane in 0..8 {
            let [position, nonce, counter] = self.words;
            let mut stream = Keystream::new(Generator::ChaCha20, &self.key, nonce ^ counter);
            let mut block = [0; 64];
            stream.seek(64 * u128::from(position)).unwrap();
            stream.fill_bytes(&mut block).unwrap();
            for (i, word) in block.chunks(4).enumerate() {
                self.buffer[32 * i + 4 * lane..][..4].copy_from_slice(word);
            }
            self.words[2] = counter.wrapping_add(1);
        }
        self.position = 0;
    }
}

impl Bytes for Replay {
    fn byte(&mut self) -> u8 {
        if self.position == 512 {
            self.refill();
        }
        self.position += 1;
        self.buffer[self.position - 1]
    }

    fn wide(&mut self) -> u128 {
        if self.position >= 503 {
            self.refill();
        }
        (0..9).map(|i| u128::from(self.byte()) << (8 * i)).sum()
    }
}
