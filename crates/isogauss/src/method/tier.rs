//! One alias table: from weights to planes of bytes, and back.

use isogauss_core::alias::Planes;
use num_bigint::BigUint;

/// One tier, in the layout of [`Planes`].
#[derive(Clone, Debug)]
pub struct Tier {
    /// The planes, one after another.
    pub bytes: Vec<u8>,
    /// The length of a whole plane.
    pub columns: usize,
    /// The number of planes after the first whose upper half is zero, and is left out of `bytes`.
    pub short: usize,
}

impl Tier {
    /// Walker's construction on integers, so that the table realises `weights` exactly. They sum
    /// to 2^`bits`.
    pub fn new(weights: &[BigUint], columns: usize, bits: u32) -> Self {
        let column_bits = columns.trailing_zeros();
        let height = BigUint::from(1u8) << (bits - column_bits);
        debug_assert!(
            weights.len() <= columns && weights.iter().sum::<BigUint>() == &height * columns
        );
        let mut left = weights.to_vec();
        left.resize(columns, BigUint::ZERO);
        let (mut short, mut tall): (Vec<_>, Vec<_>) = (0..columns).partition(|&i| left[i] < height);
        // A column that is exactly full keeps the threshold zero, and is its own alias.
        let mut rows: Vec<_> = (0..columns).map(|column| (BigUint::ZERO, column)).collect();
        while let Some(column) = short.pop() {
            let donor = tall.pop().expect("the weights fill every column");
            let gap = &height - &left[column];
            left[donor] -= gap;
            rows[column] = (std::mem::take(&mut left[column]), donor);
            let filled = left[donor] >= height;
            (if filled { &mut tall } else { &mut short }).push(donor);
        }

        let depth = bits.div_ceil(8) as usize;
        let mut bytes = vec![0; (depth + 1) * columns];
        for (column, (threshold, alias)) in rows.into_iter().enumerate() {
            for (plane, byte) in (0..depth).rev().zip(threshold.to_bytes_le()) {
                bytes[plane * columns + column] = byte;
            }
            bytes[column] = (usize::from(bytes[column]) << column_bits | column) as u8;
            bytes[depth * columns + column] = alias as u8;
        }
        Self {
            bytes,
            columns,
            short: 0,
        }
    }

    /// The same table, with as many short planes as it can have.
    pub(super) fn shortened(self) -> Self {
        let (mut planes, half) = (self.whole_planes(), self.columns / 2);
        let spare = |plane: &&mut Vec<u8>| half >= 16 && plane[half..].iter().all(|&b| b == 0);
        let short = planes[1..self.depth()].iter_mut().take_while(spare);
        Self {
            short: short.map(|plane| plane.truncate(half)).count(),
            bytes: planes.concat(),
            ..self
        }
    }

    /// The number of threshold planes.
    pub fn depth(&self) -> usize {
        (self.bytes.len() + self.short * self.columns / 2) / self.columns - 1
    }

    /// Each plane, with the zeros that are not stored.
    pub fn whole_planes(&self) -> Vec<Vec<u8>> {
        let mut stored = self.bytes.iter().copied();
        let plane = |i| {
            let length = self.columns >> usize::from((1..=self.short).contains(&i));
            let mut plane: Vec<u8> = stored.by_ref().take(length).collect();
            plane.resize(self.columns, 0);
            plane
        };
        (0..=self.depth()).map(plane).collect()
    }

    /// [`Self::whole_planes`] in hexadecimal, for a certificate.
    pub fn hexadecimal(&self) -> Vec<String> {
        let hex = |plane: Vec<u8>| plane.iter().map(|byte| format!("{byte:02x}")).collect();
        self.whole_planes().into_iter().map(hex).collect()
    }

    /// The kernel's view.
    pub fn planes(&self) -> Planes<'_> {
        Planes::new(&self.bytes, self.columns, self.short)
    }

    /// The weight of each column, read back from the planes, for draws of `bits` bits.
    pub(super) fn realised(&self, bits: u32) -> Vec<BigUint> {
        let column_bits = self.columns.trailing_zeros();
        let height = BigUint::from(1u8) << (bits - column_bits);
        let mut weights = vec![BigUint::ZERO; self.columns];
        let planes = self.whole_planes();
        for column in 0..self.columns {
            let mut row: Vec<u8> = planes.iter().map(|plane| plane[column]).collect();
            let alias = row.pop().unwrap_or_default();
            row[0] = (usize::from(row[0]) >> column_bits) as u8;
            let threshold = BigUint::from_bytes_be(&row);
            weights[usize::from(alias)] += &height - &threshold;
            weights[column] += threshold;
        }
        weights
    }
}
