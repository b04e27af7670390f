//! ChaCha20 on sixteen vectors, each holding one word of several blocks.

/// The part that all back ends share. The module around it supplies `rotate`, `counters` and
/// `store`.
macro_rules! kernel {
    (
        $features:literal, $vector:ty, $splat:ident, $add:ident, $xor:ident,
        $low32:expr, $high32:expr, $low64:expr, $high64:expr
    ) => {
        /// The bytes made at once.
        pub(super) const BATCH: usize = 16 * size_of::<$vector>();

        #[target_feature(enable = $features)]
        pub(super) fn generate(schedule: &Schedule, mut first: u64, out: &mut [u8]) {
            // A vector on the stack aligns the frame. Spills that straddle a page halve the speed.
            reread(&$splat(0));
            for out in out.as_chunks_mut::<BATCH>().0 {
                let mut x = input(schedule, first);
                for _ in 0..10 {
                    four_quarters::<0>(&mut x);
                    four_quarters::<1>(&mut x);
                }
                for (word, start) in x.iter_mut().zip(input(schedule, first)) {
                    *word = $add(*word, start);
                }
                // Transpose within 128-bit lanes: lane l of x[4r + j] becomes row r of block 4l + j.
                for [a, b, c, d] in x.as_chunks_mut().0 {
                    let (ab0, ab1) = ($low32(*a, *b), $high32(*a, *b));
                    let (cd0, cd1) = ($low32(*c, *d), $high32(*c, *d));
                    (*a, *b) = ($low64(ab0, cd0), $high64(ab0, cd0));
                    (*c, *d) = ($low64(ab1, cd1), $high64(ab1, cd1));
                }
                for j in 0..4 {
                    store([x[j], x[4 + j], x[8 + j], x[12 + j]], j, out);
                }
                first = first.wrapping_add(BATCH as u64 / 64);
            }
        }

        #[target_feature(enable = $features)]
        #[inline]
        fn input(schedule: &Schedule, first: u64) -> [$vector; 16] {
            let schedule = reread(schedule);
            let mut x = [$splat(0); 16];
            let constant = b"expand 32-byte k".as_chunks().0;
            let key = schedule.rows.as_flattened().as_chunks().0;
            for i in 0..4 {
                x[i] = $splat(i32::from_le_bytes(constant[i]));
                x[4 + i] = $splat(i32::from_le_bytes(key[i]));
                x[8 + i] = $splat(i32::from_le_bytes(key[4 + i]));
            }
            (x[12], x[13]) = counters($splat(first as i32), $splat((first >> 32) as i32));
            x[14] = $splat(schedule.stream as i32);
            x[15] = $splat((schedule.stream >> 32) as i32);
            x
        }

        /// A column round if `SKEW` is 0, and a diagonal round if it is 1.
        #[target_feature(enable = $features)]
        #[inline]
        fn four_quarters<const SKEW: usize>(x: &mut [$vector; 16]) {
            for a in 0..4 {
                let at = |row: usize| 4 * row + (a + row * SKEW) % 4;
                let (b, c, d) = (at(1), at(2), at(3));
                x[a] = $add(x[a], x[b]);
                x[d] = rotate::<16>($xor(x[d], x[a]));
                x[c] = $add(x[c], x[d]);
                x[b] = rotate::<12>($xor(x[b], x[c]));
                x[a] = $add(x[a], x[b]);
                x[d] = rotate::<8>($xor(x[d], x[a]));
                x[c] = $add(x[c], x[d]);
                x[b] = rotate::<7>($xor(x[b], x[c]));
            }
        }
    };
}
pub(super) use kernel;
