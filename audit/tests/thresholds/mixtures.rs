//! The documented bytes of `alias-2` and `spline` in the plainest code, which calls no kernel.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use num_bigint::BigUint;
use serde_json::Value;

use crate::model::{POOL, ROW, Table, Tier, Weights, offset};

/// What a method does with the bytes of a group, and of one sample.
pub trait Mixture {
    fn coarse(&self) -> &Tier;
    /// The bytes of one sample.
    fn planes(&self) -> usize;
    fn entries(&self, group: &[u8]) -> Vec<i128>;
    /// The offset of a sample, which takes `entry` if it escapes.
    fn offset(&self, draw: &[u8], entry: i128) -> i128;
    /// Where a draw's sample goes.
    fn place(&self, draw: usize) -> usize;
    /// A group that gives these entries of a fixed list, or as near that many as it can.
    fn group(&self, entries: Range<usize>) -> Vec<u8>;

    fn escape(&self) -> usize {
        self.coarse().columns() - 1
    }
}

/// Turns rows of equal length into planes.
pub fn planes_of(rows: &[Vec<u8>]) -> Vec<u8> {
    let plane = |i| rows.iter().map(move |row| row[i]);
    (0..rows[0].len()).flat_map(plane).collect()
}

pub struct Alias2 {
    pub table: Table,
    /// A draw for each fine rank that has one.
    fillers: Vec<Vec<u8>>,
}

impl Alias2 {
    pub fn new(table: Table) -> Self {
        let draw = |rank| table.fine.draw_for(rank);
        let mut fillers = Vec::from_iter((0..table.fine.columns()).filter_map(draw));
        // An odd period keeps a window's entries apart from those of the next.
        fillers.truncate((fillers.len() - 1) | 1);
        Self { table, fillers }
    }
}

impl Mixture for Alias2 {
    fn coarse(&self) -> &Tier {
        &self.table.coarse
    }

    fn planes(&self) -> usize {
        self.table.coarse.depth()
    }

    fn entries(&self, group: &[u8]) -> Vec<i128> {
        let rank = |i| self.table.fine.rank(&group[i..], POOL) as i128;
        (0..POOL).map(rank).collect()
    }

    fn offset(&self, draw: &[u8], entry: i128) -> i128 {
        let own = Some(self.coarse().rank(draw, 1)).filter(|&rank| rank != self.escape());
        let rank = own.unwrap_or(entry as usize);
        offset(self.table.shift, rank, draw[0] >= 0x80)
    }

    fn place(&self, draw: usize) -> usize {
        draw
    }

    fn group(&self, entries: Range<usize>) -> Vec<u8> {
        let draws = self.fillers.iter().cycle().skip(entries.start + 1);
        planes_of(&Vec::from_iter(draws.take(POOL).cloned()))
    }
}

/// The trials of a spline's group.
pub const GROUP: usize = 64;

/// A draw from `cells`, u and V.
#[derive(Clone)]
pub struct Trial(pub Vec<u8>, pub u128, pub BigUint);

#[derive(Clone)]
pub struct Spline {
    pub bits: u32,
    pub constant: i128,
    pub phase: usize,
    pub coarse: Tier,
    pub cells: Tier,
    weights: Vec<u64>,
    pub heights: Vec<u64>,
    pub unit: u64,
    pub limbs: usize,
    /// The centre, the rate and the peak.
    pub curve: [BigUint; 3],
    /// How many settings of the terms add up to less than each number.
    fewer: Vec<u64>,
    fillers: RefCell<HashMap<usize, Trial>>,
}

impl Spline {
    pub fn new(plan: &Value) -> Self {
        let number = |value: &Value| value.as_u64().unwrap();
        let numbers = |key: &str| plan[key].as_array().unwrap().iter().map(number).collect();
        let fraction = |key| plan["curve"][key].as_str().unwrap().parse().unwrap();
        let shorter = Vec::from_iter((0..64).map(|n| 64 * (n % 16) + 256 * (n / 16)));
        let fewer = |sum: u64| {
            let longest = shorter.iter().map(|&rest| sum.saturating_sub(rest));
            longest.map(|count| count.min(1024)).sum()
        };
        Self {
            bits: number(&plan["cell_bits"]) as u32,
            constant: plan["offset"].as_str().unwrap().parse().unwrap(),
            phase: number(&plan["phase"]) as usize,
            coarse: Tier::new(&plan["coarse"], 7),
            cells: Tier::new(&plan["cells"], 8),
            weights: numbers("weights"),
            heights: numbers("heights"),
            unit: number(&plan["unit"]),
            limbs: number(&plan["curve"]["limbs"]) as usize,
            curve: ["center", "rate", "peak"].map(fraction),
            fewer: (0..=4096).map(fewer).collect(),
            fillers: RefCell::default(),
        }
    }

    /// The cells that have a height.
    pub fn support(&self) -> impl Iterator<Item = usize> {
        (0..256).filter(|&cell| self.heights[cell] > 0)
    }

    pub fn value(&self, cell: usize, u: u128) -> u128 {
        ((cell as u128) << self.bits) + u
    }

    pub fn step(&self, u: u128) -> usize {
        (u << 10 >> self.bits) as usize + self.phase
    }

    /// The spline's density, in units of 2^−32.
    pub fn floor(&self, cell: usize, u: u128) -> u64 {
        let part = |carry: usize| {
            let x = cell as i64 - carry as i64;
            let weight = self.weights.get((x - 128).max(127 - x) as usize);
            let end = self.step(u) + 1024 * carry + 1;
            weight.unwrap_or(&0) * (self.fewer[end] - self.fewer[end.saturating_sub(1024)])
        };
        (0..4).map(part).sum()
    }

    /// The squarings of the exponential, and the degree of its series.
    fn exponential(&self) -> (u32, u64) {
        [(9, 9), (12, 12), (15, 14), (17, 16)][self.limbs - 2]
    }

    /// The curve at a value, in ulps.
    pub fn density(&self, value: u128) -> BigUint {
        let ([center, rate, peak], limbs) = (&self.curve, self.limbs);
        // Each product of two limbs is rounded down to whole ulps.
        let product = |a: &BigUint, b: &BigUint| {
            let mut sum = BigUint::ZERO;
            for (i, a) in a.iter_u64_digits().enumerate() {
                for (j, b) in b.iter_u64_digits().enumerate() {
                    if i + j + 1 >= limbs {
                        let part = BigUint::from(u128::from(a) * u128::from(b));
                        sum += part << (64 * (i + j + 1 - limbs)) >> 64;
                    }
                }
            }
            sum
        };
        let point = BigUint::from(value) << (64 * limbs as u32 - 8 - self.bits);
        let distance = match point >= *center {
            true => point - center,
            false => center - point - 1u8,
        };
        let y = product(&product(&distance, &distance), rate) * 8u8;
        let (one, (squarings, degree)) = (BigUint::from(1u8) << (64 * limbs), self.exponential());
        let coefficient = |j: u64| &one / (1..=j).product::<u64>();
        let horner = |sum, j| coefficient(j) - product(&y, &sum);
        let series = (2..degree).rev().fold(coefficient(degree), horner);
        let root = &one - 1u8 + product(&product(&y, &y), &series) - &y;
        let power = (0..squarings).fold(root, |power, _| product(&power, &power));
        product(&power, peak)
    }

    /// The number of values of V.
    pub fn fractions(&self) -> BigUint {
        BigUint::from(1u8) << (64 * (self.limbs - 1))
    }

    /// The least V that is rejected.
    pub fn threshold(&self, cell: usize, u: u128) -> BigUint {
        let floor = (BigUint::from(self.floor(cell, u)) << (64 * self.limbs - 32)) + (1u64 << 44);
        let room = self.density(self.value(cell, u)).max(floor.clone()) - floor;
        (room / ((self.heights[cell] * self.unit) << 24)).min(self.fractions())
    }

    /// The verdict in doubles, where they can tell it. That spares most of the long arithmetic.
    fn clear_verdict(&self, cell: usize, u: u128, fraction: &BigUint) -> Option<bool> {
        let double = |number: &BigUint, limbs: usize| {
            let scale = |sum: f64, limb: u64| (sum + limb as f64) / 2f64.powi(64);
            let digits = number.iter_u64_digits().chain([0; 5]);
            digits.take(limbs).fold(0.0, scale)
        };
        let [center, rate, peak] = self.curve.each_ref().map(|n| double(n, self.limbs));
        let distance = self.value(cell, u) as f64 / 2f64.powi(self.bits as i32 + 8) - center;
        let exponent = distance * distance * rate * f64::from(8 << self.exponential().0);
        let density = peak * (-exponent).exp();
        let height = (self.heights[cell] * self.unit) as f64 / 2f64.powi(40);
        let floor = self.floor(cell, u) as f64 / 2f64.powi(32);
        let room = density - floor - height * double(fraction, self.limbs - 1);
        let doubt = 1e-10 * density + 2f64.powi(58 - 64 * self.limbs as i32);
        (room.abs() > doubt).then_some(room > 0.0)
    }

    /// The value of a trial, if it is accepted.
    pub fn verdict(&self, Trial(draw, u, fraction): &Trial) -> Option<i128> {
        let cell = self.cells.rank(draw, 1);
        let exact = || *fraction < self.threshold(cell, *u);
        let accepted = self.clear_verdict(cell, *u, fraction).unwrap_or_else(exact);
        accepted.then(|| self.value(cell, *u) as i128)
    }

    /// Entry `n` of a list of trials that are accepted. Their values differ if a cell has 64 or more.
    pub fn filler(&self, n: usize) -> Trial {
        let find = || {
            let places = (n..).step_by(307);
            let mut places = places.map(|n| (118 + n % 23, (n / 23) as u128 % (1 << self.bits)));
            let clear = |&(cell, u): &_| self.clear_verdict(cell, u, &BigUint::ZERO) == Some(true);
            let (cell, u) = places.find(clear).unwrap();
            Trial(self.cells.draw_for(cell).unwrap(), u, BigUint::ZERO)
        };
        let mut fillers = self.fillers.borrow_mut();
        fillers.entry(n).or_insert_with(find).clone()
    }

    /// A trial that is rejected.
    pub fn dud(&self) -> Trial {
        let last = self.cells.draw_for(self.support().last().unwrap());
        Trial(last.unwrap(), (1 << self.bits) - 1, self.fractions() - 1u8)
    }

    fn value_words(&self) -> usize {
        if self.bits > 56 { 2 } else { 1 }
    }

    /// The planes of some trials. The bits around u are ones.
    pub fn encode(&self, trials: &[Trial]) -> Vec<u8> {
        let words = |Trial(_, u, fraction): &Trial| {
            let number = !((u ^ ((1 << self.bits) - 1)) << (120 - self.bits));
            let value = [(number >> 64) as u64, number as u64];
            let fraction = fraction.iter_u64_digits().chain([0; 4]);
            let value = value.into_iter().take(self.value_words());
            Vec::from_iter(value.chain(fraction.take(self.limbs - 1)))
        };
        let words = Vec::from_iter(trials.iter().map(words));
        let mut bytes = planes_of(&Vec::from_iter(trials.iter().map(|trial| trial.0.clone())));
        for plane in 0..words[0].len() {
            bytes.extend(words.iter().flat_map(|words| words[plane].to_le_bytes()));
        }
        bytes
    }

    /// The law that the thresholds add up to.
    pub fn weights(&self) -> Weights {
        let (coarse, cells) = (self.coarse.counts(), self.cells.counts());
        let stated = |numbers: &[u64]| Vec::from_iter(numbers.iter().map(|&n| BigUint::from(n)));
        assert!(coarse[..31] == stated(&self.weights) && cells == stated(&self.heights));
        let values = |cell| (0..1 << self.bits).map(move |u| (cell, u));
        let values = Vec::from_iter(self.support().flat_map(values));
        let accepted = |&(cell, u): &(usize, u128)| self.threshold(cell, u) * &cells[cell];
        let accepted = Vec::from_iter(values.iter().map(accepted));
        let total: BigUint = accepted.iter().sum();
        let escapes = &coarse[31] << (17 + self.bits);
        let weight = |(&(cell, u), accepted): (&(usize, u128), BigUint)| {
            let weight = &total * self.floor(cell, u) + accepted * &escapes;
            (self.value(cell, u) as i128 - self.constant, weight)
        };
        let weights = values.iter().zip(accepted).map(weight);
        weights.filter(|pair| pair.1 != BigUint::ZERO).collect()
    }
}

impl Mixture for Spline {
    fn coarse(&self) -> &Tier {
        &self.coarse
    }

    fn planes(&self) -> usize {
        4 + self.bits.div_ceil(8) as usize
    }

    fn entries(&self, group: &[u8]) -> Vec<i128> {
        let trial = |i: usize| {
            let planes = group[2 * GROUP..].chunks(8 * GROUP);
            let words = Vec::from_iter(planes.map(|plane| &plane[8 * i..][..8]));
            let (value, fraction) = words.split_at(self.value_words());
            let word = |bytes: &[u8]| u128::from(u64::from_le_bytes(bytes.try_into().unwrap()));
            let number = word(value[0]) << 64 | value.get(1).map_or(0, |low| word(low));
            let draw = vec![group[i], group[GROUP + i]];
            let fraction = BigUint::from_bytes_le(&fraction.concat());
            Trial(draw, number << 8 >> (128 - self.bits), fraction)
        };
        (0..GROUP).filter_map(|i| self.verdict(&trial(i))).collect()
    }

    fn offset(&self, draw: &[u8], entry: i128) -> i128 {
        let x = match self.coarse.rank(draw, 1) {
            31 => return entry - self.constant,
            rank if draw[0] >= 0x80 => 127 - rank,
            rank => 128 + rank,
        };
        let (a, b) = (usize::from(draw[2]), usize::from(draw[3]));
        let terms = 4 * a + b % 4 + 64 * (b / 4 % 16) + 256 * (b / 64);
        let bytes = draw[4..].iter().rev();
        let u = bytes.fold(0, |u, &byte| u << 8 | u128::from(byte)) % (1 << self.bits);
        let carry = terms.saturating_sub(self.step(u)).div_ceil(1024);
        self.value(x + carry, u) as i128 - self.constant
    }

    fn place(&self, draw: usize) -> usize {
        let mut sizes = [2, 4, 8, 16].into_iter();
        let run = 16 / sizes.find(|size| 8 * size >= self.bits + 9).unwrap() as usize;
        let (g, p, i) = (draw % ROW / 16, draw % 16 / run, draw % run);
        draw - draw % ROW + 4 * run * p + run * g + i
    }

    fn group(&self, entries: Range<usize>) -> Vec<u8> {
        let mut trials = Vec::from_iter(entries.clone().take(GROUP).map(|n| self.filler(n)));
        trials.resize(GROUP, self.dud());
        trials.rotate_right(entries.start % GROUP * usize::from(entries.len() == 1));
        self.encode(&trials)
    }
}
