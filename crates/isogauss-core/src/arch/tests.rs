//! The operations of every back end against their definitions, lane by lane.

use super::{Cpu, Simd, Task};
use crate::lane::from_fn;

/// Bytes at which signed, unsigned and seven-bit arithmetic part ways.
const EDGES: [u8; 7] = [0, 1, 64, 127, 128, 254, 255];

struct Contract;

impl Task for Contract {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let expect = |name: &str, got: S::Bytes, lane: &dyn Fn(usize) -> u8| {
            let (mut bytes, expected) = ([0; 64], from_fn::<u8, 64>(lane));
            simd.store(got, &mut bytes);
            assert_eq!(
                bytes[..S::LANES],
                expected[..S::LANES],
                "{name} on {}",
                S::BACKEND
            );
        };
        let bit = |mask| simd.select(mask, simd.splat(1), simd.splat(0));
        let table: [u8; 256] = from_fn(|i| (i * 167 + 13) as u8);

        for start in (0..256).step_by(S::LANES) {
            let a: [u8; 64] = from_fn(|i| (start + i) as u8);
            let va = simd.load(&a);
            expect("top_bit", bit(simd.top_bit(va)), &|i| a[i] >> 7);
            expect("halve_up", simd.halve_up(va), &|i| a[i].div_ceil(2));
            for bits in 0..=8 {
                let (left, right) = (simd.shift_left(va, bits), simd.shift_right(va, bits));
                expect("shift_left", left, &|i| a[i].unbounded_shl(bits));
                expect("shift_right", right, &|i| a[i].unbounded_shr(bits));
            }
            for (half, zipped) in simd.zip(va, simd.load(&table)).into_iter().enumerate() {
                let lane = |i: usize| i / 16 * 16 + half * 8 + i % 16 / 2;
                expect("zip", zipped, &|i| [a[lane(i)], table[lane(i)]][i % 2]);
            }

            for columns in [16, 32, 64, 128, 256] {
                let index = simd.index(simd.and(va, simd.splat((columns - 1) as u8)), columns);
                let found = simd.lookup(&table[..columns], &index);
                expect("lookup", found, &|i| table[usize::from(a[i]) % columns]);
                if columns > 16 {
                    let lower = |i: usize| usize::from(a[i]) % columns < columns / 2;
                    let kept = simd.load(&from_fn::<u8, 64>(|i| 255 * u8::from(lower(i))));
                    let found = simd.and(simd.lookup(&table[..columns / 2], &index), kept);
                    let half = |i: usize| table[usize::from(a[i]) % columns] * u8::from(lower(i));
                    expect("lookup in a half", found, &half);
                }
            }
            let small = simd.and(va, simd.splat(127));
            let found = simd.lookup_ring(table.first_chunk().unwrap(), small);
            expect("lookup_ring", found, &|i| table[usize::from(a[i]) % 32]);

            for parity in 0..2 {
                let holds = |i: usize| i % 2 == parity;
                let mask = simd.top_bit(simd.load(&from_fn::<u8, 64>(|i| u8::from(holds(i)) << 7)));
                let raised = simd.increment(simd.and(va, simd.splat(254)), mask);
                expect("increment", raised, &|i| (a[i] & 254) + u8::from(holds(i)));

                for b in EDGES {
                    let vb = simd.splat(b);
                    expect("xor", simd.xor(va, vb), &|i| a[i] ^ b);
                    expect("subtract", simd.subtract(va, vb), &|i| a[i].wrapping_sub(b));
                    expect("equal", bit(simd.equal(va, vb)), &|i| (a[i] == b).into());
                    expect("at_least", bit(simd.at_least(va, vb)), &|i| {
                        (a[i] >= b).into()
                    });
                    let above = |i: usize| (a[i] > b || a[i] == b && holds(i)).into();
                    expect("above_or", bit(simd.above_or(va, vb, mask)), &above);
                    let (b, vb) = (b & 127, simd.splat(b & 127));
                    let above = |i: usize| (a[i] & 127 > b || a[i] & 127 == b && holds(i)).into();
                    expect(
                        "above_or_small",
                        bit(simd.above_or_small(small, vb, mask)),
                        &above,
                    );
                }

                let before: [i16; 64] = from_fn(|i| (i * 1237) as i16);
                let mut sums = before;
                simd.scale_add(&mut sums, 23, va, mask);
                for i in 0..S::LANES {
                    let term = i16::from(a[i]) * if holds(i) { -1 } else { 1 };
                    assert_eq!(sums[i], before[i].wrapping_mul(23).wrapping_add(term));
                }

                // Terms from −128 to −1, and from 0 to 127.
                let mut sums = before;
                simd.scale_add_small(&mut sums, 23, simd.increment(small, mask), mask);
                for i in 0..S::LANES {
                    let term = i16::from(a[i] & 127) ^ -i16::from(holds(i));
                    assert_eq!(sums[i], before[i].wrapping_mul(23).wrapping_add(term));
                }
            }
        }

        for signs in 0..16 {
            let signed = |i: usize| [0.0, 1e-310, 1.5, 1e300][i] * [1.0, -1.0][signs >> i & 1];
            assert_eq!(simd.signs(from_fn(signed)), signs as u32);
        }
    }
}

#[test]
fn backends_keep_the_contract() {
    Cpu::available().for_each(|cpu| cpu.run(Contract));
}
