//! The low bits of the samples, which bins of a wide law cannot see.

use crate::finding::Finding;
use crate::probability::pooled_fit;
use crate::shape::Model;

/// The counts of each value of the lowest byte, and of each higher byte that must be uniform.
#[derive(Clone)]
pub struct Bytes(Vec<[u64; 256]>);

impl Bytes {
    pub fn new(ideal: &Model) -> Self {
        // Residues modulo m are uniform to within exp(−8π²) once σ ≥ 2m.
        let uniform = (ideal.bell.sigma.log2() - 1.0) as usize / 8;
        let wraps = ideal.domain.wraps(ideal.bell.sigma);
        Self(vec![[0; 256]; if wraps { 1 } else { uniform.max(1) }])
    }

    #[inline]
    pub fn add(&mut self, offset: i128) {
        for (counts, byte) in self.0.iter_mut().zip(offset.to_le_bytes()) {
            counts[usize::from(byte)] += 1;
        }
    }

    pub fn test(&self, ideal: &Model, modulus: Option<u128>) -> Finding {
        const WIDTHS: [usize; 3] = [1, 4, 8];
        let mut findings = Vec::new();
        for (byte, counts) in self.0.iter().enumerate() {
            let chances = if byte == 0 {
                lowest(ideal, modulus)
            } else {
                [1.0 / 256.0; 256]
            };
            let total = counts.iter().sum::<u64>() as f64;
            for width in WIDTHS {
                let mut classes = vec![(0.0, 0.0); 1 << width];
                for value in 0..256 {
                    let class = &mut classes[value % (1 << width)];
                    *class = (
                        class.0 + counts[value] as f64,
                        class.1 + total * chances[value],
                    );
                }
                let text = match (8 * byte, width) {
                    (low, 1) => format!("bit {low} is biased"),
                    (low, _) => format!("bits {low} to {} are biased", low + width - 1),
                };
                findings.push(Finding::new(pooled_fit(classes).0, text));
            }
        }
        Finding::worst(findings)
    }
}

/// The law of the lowest byte.
fn lowest(ideal: &Model, modulus: Option<u128>) -> [f64; 256] {
    const TERMS: f64 = 8192.0;
    let Model { bell, domain, .. } = ideal;
    let mut chances = [0.0; 256];
    if bell.sigma < TERMS / 16.0 || domain.period() < TERMS {
        let reach = (9.0 * bell.sigma + 2.0).min(domain.high + 1.0) as i64;
        for step in -reach..=reach {
            let x = bell.center.round() + step as f64;
            chances[(x as i128 & 255) as usize] += ideal.mass(x, x + 1.0);
        }
        return chances;
    }
    chances.fill(1.0 / 256.0);
    if let Some(q) = modulus {
        // A period is seldom a multiple of 256, so some bytes occur in it once more than others.
        let edge = ideal.mass(domain.low, domain.low + 1.0);
        for step in 0..256 {
            let extra = f64::from(step < q % 256) - (q % 256) as f64 / 256.0;
            chances[(step.wrapping_sub(q / 2) % 256) as usize] += edge * extra;
        }
    }
    chances
}
