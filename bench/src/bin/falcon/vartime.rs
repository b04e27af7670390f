//! The two variable-time base samplers that Karmakar et al. compare, on Falcon's 72-bit table.

use isogauss::internal::{CdtTable, NarrowTable};
use isogauss::{Backend, RandomSource};
use isogauss_bench::Result;
use isogauss_core::alias::BATCH;
use isogauss_core::arch::Cpu;
use isogauss_core::cdt;
use isogauss_core::convolution::Narrow;
use isogauss_sign::internal::falcon_base_weights as weights;

pub struct BinarySearch(CdtTable);

pub fn binary_search() -> Result<BinarySearch> {
    checked(BinarySearch(CdtTable::new(weights())))
}

impl Narrow for BinarySearch {
    fn batch_bytes(&self) -> usize {
        self.0.view().sample_bytes() * BATCH
    }

    fn scale_add(&self, _: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        let (table, mut offsets) = (self.0.view(), [0; cdt::BATCH]);
        for (i, sums) in sums.chunks_exact_mut(cdt::BATCH).enumerate() {
            table.search_vartime(
                &random[i * cdt::BATCH * table.sample_bytes()..],
                &mut offsets,
            );
            for (sum, offset) in sums.iter_mut().zip(offsets) {
                *sum = sum.wrapping_mul(k).wrapping_add(offset as i16);
            }
        }
    }
}

/// Du and Bai's method: a draw's first byte nearly always settles it by one look-up, and only a
/// tie reads more.
pub struct ByteScanning {
    /// The total weight up to each rank.
    entries: Vec<u128>,
    /// The offset for each first byte, whose low bit is the sign, or [`TIE`].
    first: [i8; 256],
}

const TIE: i8 = i8::MAX;
/// A batch has about 45 ties, and more than this many with a chance below 2^−70.
const MOST_TIES: usize = 128;

pub fn byte_scanning() -> Result<ByteScanning> {
    let mut entries = vec![];
    for weight in weights().ranks() {
        entries.push(entries.last().unwrap_or(&0) + u128::try_from(weight)?);
    }
    let mut sampler = ByteScanning {
        entries,
        first: [TIE; 256],
    };
    sampler.first = std::array::from_fn(|byte| {
        let [least, most] = [0, 0xFF].map(|rest| sampler.offset(byte as u8, [rest; 9]));
        if least == most { least } else { TIE }
    });
    checked(sampler)
}

impl ByteScanning {
    fn offset(&self, first: u8, [top, rest @ ..]: [u8; 9]) -> i8 {
        let draw = u128::from(first & !1 | top & 1) << 64 | u128::from(u64::from_be_bytes(rest));
        let rank = self.entries.iter().take_while(|&&entry| entry <= draw);
        rank.count() as i8 ^ -((first & 1) as i8)
    }
}

impl Narrow for ByteScanning {
    fn batch_bytes(&self) -> usize {
        BATCH + 9 * MOST_TIES
    }

    fn scale_add(&self, _: Cpu, random: &mut [u8], k: i16, sums: &mut [i16; BATCH]) {
        let (firsts, spare) = random.split_at(BATCH);
        let (mut offsets, mut ties, mut count) = ([0; BATCH], [0; MOST_TIES], 0);
        // Ties are listed without a branch, and settled afterwards.
        for (i, (offset, &first)) in offsets.iter_mut().zip(firsts).enumerate() {
            *offset = self.first[usize::from(first)];
            ties[count % MOST_TIES] = i;
            count += usize::from(*offset == TIE);
        }
        for (&i, &rest) in ties.iter().take(count).zip(spare.as_chunks().0) {
            offsets[i] = self.offset(firsts[i], rest);
        }
        for (sum, offset) in sums.iter_mut().zip(offsets) {
            *sum = sum.wrapping_mul(k).wrapping_add(offset.into());
        }
    }
}

/// Signatures verify even with a wrong base sampler, so its counts are compared with the table.
fn checked<N: Narrow>(sampler: N) -> Result<N> {
    const BATCHES: usize = 200;
    let law = weights().unfold();
    let (mut counts, mut offsets) = (vec![0.0; law.weights.len()], [0; BATCH]);
    let (mut source, mut random) = (
        crate::source(Backend::best()),
        vec![0; sampler.batch_bytes()],
    );
    for _ in 0..BATCHES {
        source.fill_bytes(&mut random)?;
        sampler.scale_add(Cpu::best(), &mut random, 0, &mut offsets);
        for offset in offsets {
            counts[(i128::from(offset) - law.first) as usize] += 1.0;
        }
    }
    for (count, weight) in counts.into_iter().zip(&law.weights) {
        let share = u128::try_from(weight)? as f64 / u128::try_from(&law.total)? as f64;
        let expected = share * (BATCHES * BATCH) as f64;
        let close = (count - expected).abs() < 5.0 * expected.sqrt() + 2.0;
        anyhow::ensure!(close, "a base sampler has the wrong law");
    }
    Ok(sampler)
}
