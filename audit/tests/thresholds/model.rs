//! The documented byte layouts in the plainest code, which calls no kernel.

use std::collections::BTreeMap;

use isogauss::DiscreteGaussian;
use num_bigint::BigUint;
use serde_json::Value;

pub const BATCH: usize = 1024;
pub const POOL: usize = 32;
pub const ROW: usize = 64;

/// The weight of each offset that has any.
pub type Weights = BTreeMap<i128, BigUint>;

/// Whether two sets of weights are the same law.
pub fn same_law(a: &Weights, b: &Weights) -> bool {
    let (total_a, total_b): (BigUint, BigUint) = (a.values().sum(), b.values().sum());
    a.keys().eq(b.keys())
        && a.values()
            .zip(b.values())
            .all(|(a, b)| a * &total_b == b * &total_a)
}

/// The law that the certificate states.
pub fn certified(gaussian: &DiscreteGaussian) -> Weights {
    let pmf = gaussian.certificate().pmf().unwrap();
    let entry =
        |(x, weight): (i128, String)| (x - gaussian.law().origin(), weight.parse().unwrap());
    let weights: Weights = pmf.numerators().map(entry).collect();
    assert_eq!(
        weights.values().sum::<BigUint>().to_string(),
        pmf.denominator()
    );
    weights
}

/// The weights that a certificate gives for one draw of its plan.
pub fn stated(draw: &Value) -> Weights {
    let weights = draw["weights"].as_array().unwrap().iter();
    let weights = weights.map(|weight| weight.as_str().unwrap().parse().unwrap());
    let mut stated: Weights = (draw["first"].as_i64().unwrap().into()..)
        .zip(weights)
        .collect();
    stated.retain(|_, weight| *weight != BigUint::ZERO);
    stated
}

/// The offset of a rank, where the centre is `shift` from the origin.
pub fn offset(shift: f64, rank: usize, negative: bool) -> i128 {
    let rank = rank as i128;
    if shift == 0.0 {
        if negative { -rank } else { rank }
    } else if shift == -0.5 {
        if negative { -1 - rank } else { rank }
    } else {
        let nearer = if shift > 0.0 { 1 } else { -1 };
        if rank % 2 == 1 {
            nearer * (rank + 1) / 2
        } else {
            -nearer * rank / 2
        }
    }
}

/// Draws around `threshold`, whose digits are most significant first and have the given `widths` in
/// bits: itself, one below, one above, and for each digit a tie before it that it breaks either
/// way while all later digits disagree.
pub fn around(threshold: &BigUint, widths: &[u32]) -> Vec<BigUint> {
    let one = BigUint::from(1u8);
    let bits: u32 = widths.iter().sum();
    let end = &one << bits;
    let mut draws = vec![BigUint::ZERO, &end - 1u8, threshold.clone()];
    let mut later = bits;
    for width in widths {
        later -= width;
        let prefix = threshold >> later;
        draws.push((&prefix + 1u8) << later);
        if prefix > BigUint::ZERO {
            draws.push((prefix << later) - 1u8);
        }
        // A signed comparison goes wrong where a digit's top bit differs.
        if *width > 0 {
            draws.push(threshold ^ (&one << (later + width - 1)));
        }
    }
    draws.retain(|draw| *draw < end);
    draws.sort();
    draws.dedup();
    draws
}

/// One alias table.
#[derive(Clone)]
pub struct Tier {
    /// Each column's threshold, most significant byte first.
    pub thresholds: Vec<Vec<u8>>,
    pub aliases: Vec<u8>,
    /// The bits of the first byte that are not the sign.
    first_bits: u32,
}

impl Tier {
    pub fn new(planes: &Value, first_bits: u32) -> Self {
        let decode = |plane: &Value| -> Vec<u8> {
            let hex = plane.as_str().unwrap();
            let byte = |i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap();
            (0..hex.len()).step_by(2).map(byte).collect()
        };
        let mut planes: Vec<_> = planes.as_array().unwrap().iter().map(decode).collect();
        let aliases = planes.pop().unwrap();
        let threshold = |column: usize| planes.iter().map(|plane| plane[column]).collect();
        Self {
            thresholds: (0..aliases.len()).map(threshold).collect(),
            aliases,
            first_bits,
        }
    }

    pub fn columns(&self) -> usize {
        self.aliases.len()
    }

    pub fn depth(&self) -> usize {
        self.thresholds[0].len()
    }

    /// The rank of the draw whose bytes are `bytes[0]`, `bytes[stride]` and so on.
    pub fn rank(&self, bytes: &[u8], stride: usize) -> usize {
        let first = bytes[0] & (0xff >> (8 - self.first_bits));
        let column = usize::from(first) % self.columns();
        let draw = (0..self.depth()).map(|i| if i == 0 { first } else { bytes[i * stride] });
        if draw.lt(self.thresholds[column].iter().copied()) {
            column
        } else {
            self.aliases[column].into()
        }
    }

    /// The bits of each byte that do not name the column.
    fn widths(&self) -> Vec<u32> {
        let mut widths = vec![8; self.depth()];
        widths[0] = self.first_bits - self.columns().ilog2();
        widths
    }

    /// How many of a column's draws are below its threshold.
    fn kept(&self, column: usize) -> BigUint {
        let mut digits = self.thresholds[column].clone();
        assert_eq!(usize::from(digits[0]) % self.columns(), column);
        digits[0] = (usize::from(digits[0]) / self.columns()) as u8;
        BigUint::from_bytes_be(&digits)
    }

    /// The draws [`around`] the threshold of `column`.
    fn probes_of(&self, column: usize) -> Vec<Vec<u8>> {
        let encode = |draw: BigUint| {
            let mut bytes = draw.to_bytes_le();
            bytes.resize(self.depth(), 0);
            bytes.reverse();
            bytes[0] = (usize::from(bytes[0]) * self.columns() + column) as u8;
            bytes
        };
        around(&self.kept(column), &self.widths())
            .into_iter()
            .map(encode)
            .collect()
    }

    /// The draws around every threshold.
    pub fn probes(&self) -> Vec<Vec<u8>> {
        (0..self.columns())
            .flat_map(|column| self.probes_of(column))
            .collect()
    }

    /// A draw that gives `rank`, if any does.
    pub fn draw_for(&self, rank: usize) -> Option<Vec<u8>> {
        (0..self.columns())
            .filter(|&column| column == rank || usize::from(self.aliases[column]) == rank)
            .flat_map(|column| self.probes_of(column))
            .find(|draw| self.rank(draw, 1) == rank)
    }

    /// How many draws give each rank.
    pub fn counts(&self) -> Vec<BigUint> {
        let height = BigUint::from(1u8) << self.widths().iter().sum::<u32>();
        let mut counts = vec![BigUint::ZERO; self.columns()];
        for (column, &alias) in self.aliases.iter().enumerate() {
            counts[column] += self.kept(column);
            counts[usize::from(alias)] += &height - self.kept(column);
        }
        counts
    }
}

/// The place in a batch of the sample that is `n`-th in the order of escapes.
pub fn place(n: usize) -> usize {
    n % (BATCH / ROW) * ROW + n / (BATCH / ROW)
}

/// A two-tier table.
#[derive(Clone)]
pub struct Table {
    pub coarse: Tier,
    pub fine: Tier,
    pub shift: f64,
    /// The weights that the certificate gives for this table.
    pub stated: Weights,
}

impl Table {
    fn new(draw: &Value) -> Self {
        Self {
            coarse: Tier::new(&draw["coarse"], 7),
            fine: Tier::new(&draw["fine"], 8),
            shift: draw["center"].as_str().unwrap().parse().unwrap(),
            stated: stated(draw),
        }
    }

    pub fn escape(&self) -> usize {
        self.coarse.columns() - 1
    }

    fn pool_bytes(&self) -> usize {
        self.fine.depth() * POOL
    }

    pub fn batch_bytes(&self) -> usize {
        self.pool_bytes() + self.coarse.depth() * BATCH
    }

    pub fn set_fine(&self, batch: &mut [u8], entry: usize, draw: &[u8]) {
        for (i, &byte) in draw.iter().enumerate() {
            batch[i * POOL + entry] = byte;
        }
    }

    pub fn set_coarse(&self, batch: &mut [u8], place: usize, draw: &[u8], negative: bool) {
        for (i, &byte) in draw.iter().enumerate() {
            batch[self.pool_bytes() + i * BATCH + place] = byte;
        }
        batch[self.pool_bytes() + place] |= u8::from(negative) << 7;
    }

    /// The offsets of a batch, in the order of escapes.
    pub fn offsets<'a>(&'a self, batch: &'a [u8]) -> impl Iterator<Item = i128> + 'a {
        let (pool, planes) = batch.split_at(self.pool_bytes());
        let mut escapes = 0;
        (0..BATCH).map(place).map(move |at| {
            let mut rank = self.coarse.rank(&planes[at..], BATCH);
            if rank == self.escape() {
                rank = self.fine.rank(&pool[escapes % POOL..], POOL);
                escapes += 1;
            }
            offset(self.shift, rank, planes[at] >= 0x80)
        })
    }

    /// The law that the thresholds add up to.
    pub fn weights(&self) -> Weights {
        let (mut coarse, fine) = (self.coarse.counts(), self.fine.counts());
        let (escape, fine_total) = (coarse.pop().unwrap(), fine.iter().sum::<BigUint>());
        let direct = coarse.iter().map(|count| count * &fine_total).enumerate();
        let escaped = fine.iter().map(|count| count * &escape).enumerate();
        let mut weights = Weights::new();
        for (rank, weight) in direct
            .chain(escaped)
            .filter(|(_, weight)| *weight != BigUint::ZERO)
        {
            for negative in [false, true] {
                *weights
                    .entry(offset(self.shift, rank, negative))
                    .or_default() += &weight;
            }
        }
        weights
    }
}

/// The draws of `alias` or `convolution`.
pub struct Chain {
    pub base: Table,
    pub last: Table,
    multipliers: Vec<i128>,
}

impl Chain {
    pub fn new(gaussian: &DiscreteGaussian) -> Self {
        let plan = &gaussian.certificate().json()["plan"];
        let multipliers = plan["multipliers"].as_array().unwrap().iter();
        Self {
            base: Table::new(&plan["base"]),
            last: Table::new(&plan["last"]),
            multipliers: multipliers.map(|k| k.as_i64().unwrap().into()).collect(),
        }
    }

    /// Each draw's table, and the multiplier of the sum before it.
    pub fn draws(&self) -> impl Iterator<Item = (&Table, i128)> {
        let tables = std::iter::repeat_n(&self.base, self.multipliers.len()).chain([&self.last]);
        tables.zip([0].into_iter().chain(self.multipliers.iter().copied()))
    }

    /// The first `count` offsets of a batch, in the order of escapes.
    pub fn offsets(&self, mut bytes: &[u8], count: usize) -> Vec<i128> {
        let mut sums = vec![0; count];
        for (table, k) in self.draws() {
            let batch = bytes.split_off(..table.batch_bytes()).unwrap();
            for (sum, x) in sums.iter_mut().zip(table.offsets(batch)) {
                *sum = *sum * k + x;
            }
        }
        sums
    }

    /// The law that the thresholds add up to.
    pub fn weights(&self) -> Weights {
        self.draws()
            .fold(Weights::from([(0, 1u8.into())]), |sums, (table, k)| {
                let mut next = Weights::new();
                for (x, weight) in table.weights() {
                    for (sum, other) in &sums {
                        *next.entry(sum * k + x).or_default() += &weight * other;
                    }
                }
                next
            })
    }
}
