//! Serial dependence, from three bits of each sample.
//!
//! For each bit and lag it counts the pairs of samples that differ in the bit. The count is judged
//! against the bit's own frequency, so a wrong law alone does not look like dependence.

use crate::finding::Finding;
use crate::probability::normal_tail;

const TRAITS: [&str; 3] = ["sign", "size", "parity"];
const SHORT_LAGS: usize = 32;
/// Lags from 64 to 65,536 that are powers of two, as buffers and batches are.
const LONG_LAGS: usize = 11;
const LAGS: usize = SHORT_LAGS + LONG_LAGS;
const HISTORY: usize = 1 << (LONG_LAGS - 1);

fn lag(index: usize) -> u64 {
    match index.checked_sub(SHORT_LAGS) {
        None => index as u64 + 1,
        Some(doublings) => 64 << doublings,
    }
}

/// One bit of every sample, 64 samples to a word, the earliest lowest.
#[derive(Clone)]
struct Track {
    history: Vec<u64>,
    ones: u64,
    differences: [u64; LAGS],
}

impl Track {
    /// Takes word number `at`, of which the bits in `valid` hold samples.
    fn add(&mut self, at: u64, word: u64, valid: u64) {
        let earlier = |words: u64| self.history[at.wrapping_sub(words) as usize % HISTORY];
        let previous = earlier(1);
        let (short, long) = self.differences.split_at_mut(SHORT_LAGS);
        for (count, lag) in short.iter_mut().zip(1..) {
            let paired = if at == 0 { valid & !0 << lag } else { valid };
            let shifted = word << lag | previous >> (64 - lag);
            *count += u64::from(((word ^ shifted) & paired).count_ones());
        }
        for (count, words) in long.iter_mut().zip((0..).map(|k| 1 << k)) {
            if words <= at {
                *count += u64::from(((word ^ earlier(words)) & valid).count_ones());
            }
        }
        self.ones += u64::from(word.count_ones());
        self.history[at as usize % HISTORY] = word;
    }

    fn p_value(&self, index: usize, count: f64) -> f64 {
        let (lag, share) = (lag(index) as f64, self.ones as f64 / count);
        let (pairs, spread) = (count - lag, share * (1.0 - share));
        let bias = 1.0 - 4.0 * spread;
        let expected = pairs * 2.0 * spread * count / (count - 1.0);
        // The second term is for the samples at either end, which are in one pair and not two.
        let variance = 4.0 * pairs * spread * spread + 2.0 * lag * bias * spread;
        let gap = (self.differences[index] as f64 - expected).abs() - 1.0;
        if gap <= 0.0 {
            return 1.0;
        }
        // A rare bit gives a skewed count, which Bernstein's term allows for.
        2.0 * normal_tail(gap / (variance + bias * gap * 2.0 / 3.0).sqrt())
    }
}

#[derive(Clone)]
pub struct Serial {
    tracks: [Track; 3],
    open: [u64; 3],
    count: u64,
}

impl Serial {
    pub fn new() -> Self {
        let track = |_| Track {
            history: vec![0; HISTORY],
            ones: 0,
            differences: [0; LAGS],
        };
        Self {
            tracks: TRAITS.map(track),
            open: [0; 3],
            count: 0,
        }
    }

    /// Takes a sample's bits, in the order of [`TRAITS`].
    #[inline]
    pub fn add(&mut self, bits: [bool; 3]) {
        for (word, bit) in self.open.iter_mut().zip(bits) {
            *word |= u64::from(bit) << (self.count % 64);
        }
        self.count += 1;
        if self.count.is_multiple_of(64) {
            self.close(!0);
        }
    }

    fn close(&mut self, valid: u64) {
        for (track, word) in self.tracks.iter_mut().zip(std::mem::take(&mut self.open)) {
            track.add((self.count - 1) / 64, word, valid);
        }
    }

    pub fn test(&self) -> Finding {
        let mut whole = self.clone();
        if !self.count.is_multiple_of(64) {
            whole.close((1 << (self.count % 64)) - 1);
        }
        let lags = (0..LAGS)
            .take_while(|&index| lag(index) <= self.count / 8)
            .count();
        let mut worst = (1.0, "", 0);
        for index in 0..lags {
            // Neighbours get half of the false-alarm rate.
            let parts = if index == 0 { 6 } else { 6 * (lags - 1) };
            for (track, name) in whole.tracks.iter().zip(TRAITS) {
                let p = track.p_value(index, self.count as f64) * parts as f64;
                if p < worst.0 {
                    worst = (p, name, lag(index));
                }
            }
        }
        let (p, name, lag) = worst;
        Finding::new(
            p,
            format!("the {name} of a sample depends on the one {lag} before it"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_counts_equal_plain_ones() {
        let bits: Vec<_> = (0..70_001u64).map(|i| (i * i * i % 1009) < 400).collect();
        let mut serial = Serial::new();
        bits.iter().for_each(|&bit| serial.add([bit; 3]));
        serial.close((1 << (bits.len() % 64)) - 1);
        for index in 0..LAGS {
            let pairs = bits.iter().zip(&bits[lag(index) as usize..]);
            let plain = pairs.filter(|(a, b)| a != b).count() as u64;
            assert_eq!(serial.tracks[0].differences[index], plain);
        }
    }
}
