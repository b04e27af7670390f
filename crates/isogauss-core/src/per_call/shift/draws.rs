//! The sum ⌊c + K·n + Y + ½⌋, for one draw or for many.

use super::argument::{Argument, DIGIT_BITS};
use super::stride::{Scale, Stride};
use super::supply::{State, Supply};
use crate::SourceError;
use crate::alias::BATCH;
use crate::lane::{Secret, wipe};
use crate::limbs::scale;

/// Arguments that are copied or prepared together.
const CHUNK: usize = 128;

/// The widths of an array: one for each sample, or one for all.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations)]
pub enum Strides<'a> {
    /// Not prepared yet.
    Plain(&'a [f64]),
    /// The limbs of strides in the sampler's form.
    Prepared(&'a [u64]),
}

/// ⌊x/2^bits⌋, for |x| < 2^62. AVX2 cannot shift signed lanes of this size.
#[inline(always)]
fn floor(x: i64, bits: u32) -> i64 {
    ((x.wrapping_add(1 << 62) as u64 >> bits) as i64).wrapping_sub(1 << (62 - bits))
}

/// `first` + K·n, with the product rounded to the first digit, as a count of 2^−31 and a number
/// whose low 19 bits follow. The count n is below 2^30 in magnitude.
#[inline(always)]
fn add_short(first: i64, [stride]: Stride<1>, count: i64) -> (i64, i64) {
    let times = |half: u64| i64::from(half as i32).wrapping_mul((count as i32).into());
    let low = floor(times(stride & 0x7fff_ffff).wrapping_add(1 << 11), 12).wrapping_add(first);
    (floor(low, 19).wrapping_add(times(stride >> 31)), low)
}

/// K·n, less under 2^−128, as an integer and three digits.
#[inline(always)]
fn long_product(stride: Stride<3>, count: i64) -> (i64, [i64; 3]) {
    let sign = crate::ct::mask(count as u64 >> 63);
    let ([_, low, high], whole) = scale(stride, (count as u64 ^ sign).wrapping_sub(sign) << 1, 0);
    let [low, high, whole] = [low ^ sign, high ^ sign, whole ^ sign];
    let (second, third) = ((high << 50 | low >> 14) >> 25, low << 25 >> 25);
    (
        whole as i64,
        [(high >> 14) as i64, second as i64, third as i64],
    )
}

/// A sample. `shift` has the digits of Y + ½, and `stride` has one limb, three, or none if there are
/// no counts.
#[inline(always)]
fn sum<const LONG: bool>(
    center: impl Argument,
    shift: [i64; 3],
    stride: &[u64],
    count: i64,
) -> i64 {
    let (mut whole, mut digits) = center.digits();
    let mut add = |more: [i64; 3]| {
        for (digit, more) in digits.iter_mut().zip(more) {
            *digit = digit.wrapping_add(more);
        }
    };
    add(shift);
    match *stride {
        [short] => return whole.wrapping_add(floor(add_short(digits[0], [short], count).0, 31)),
        [low, middle, high] => {
            let (more, product) = long_product([low, middle, high], count);
            whole = whole.wrapping_add(more);
            add(product);
        }
        _ => {}
    }
    let [mut first, second, third] = digits;
    if LONG {
        let second = second.wrapping_add(floor(third, DIGIT_BITS[2]));
        first = first.wrapping_add(floor(second, DIGIT_BITS[1]));
    }
    whole.wrapping_add(floor(first, DIGIT_BITS[0]))
}

/// A sampler at work. It needs the default floating-point modes, and valid arguments. A draw fails
/// if the source does, or is stuck.
#[allow(missing_debug_implementations)]
pub struct Draws<'a>(pub &'a mut State, pub Supply<'a>);

impl Draws<'_> {
    /// Takes from 1 to `most` draws of the batch, and returns where they start and how many they are.
    #[inline(always)]
    fn take(&mut self, most: usize) -> Result<(usize, usize), SourceError> {
        if self.0.left == 0 {
            self.0.refill(&mut self.1)?;
        }
        let (at, count) = ((BATCH - self.0.left) % BATCH, most.min(self.0.left));
        self.0.left -= count;
        Ok((at, count))
    }

    /// One sample.
    #[inline(always)]
    pub fn one(&mut self, center: f64, sigma: Strides) -> Result<i64, SourceError> {
        let scale = self.1.scale;
        if scale.long {
            let mut out = [0];
            return self.fill(&mut out, &[center], sigma).map(|()| out[0]);
        }
        let (at, _) = self.take(1)?;
        let shift = [self.0.shifts.0[at].wrapping_add(scale.bias), 0, 0];
        let stride = match sigma {
            _ if scale.count_bits == 0 => return Ok(sum::<false>(center, shift, &[], 0)),
            Strides::Plain(sigma) => scale.short(sigma[0]),
            Strides::Prepared(limbs) => [limbs[0]],
        };
        Ok(sum::<false>(center, shift, &stride, self.0.counts.0[at]))
    }

    /// [`Self::one`] in the short form, with the least delay from the centre to the sample: for walks
    /// such as Falcon's, where each centre waits for the last draw. Centres must be far below 2^51.
    #[inline(always)]
    pub fn step(&mut self, center: f64, stride: Stride<1>) -> Result<f64, SourceError> {
        // Doubles near this are whole.
        const SHIFTER: f64 = (3u64 << 51) as f64;
        debug_assert!(!self.1.scale.long);
        let (at, _) = self.take(1)?;
        let shift = self.0.shifts.0[at].wrapping_add(self.1.scale.bias);
        let (high, low) = add_short(shift, stride, self.0.counts.0[at]);
        // K·n + Y + ½ is an integer m and a fraction f. These are f − 3½ + 2^−51, and SHIFTER + 3 − m.
        let fraction = (high as u64) << 33 >> 13 | (low as u64) << 45 >> 44 | 1;
        let fraction = f64::from_bits(2f64.to_bits() | fraction) - 5.5;
        let lack = f64::from_bits((SHIFTER.to_bits() + 3).wrapping_sub((high >> 31) as u64));

        let whole = (center + SHIFTER) - SHIFTER;
        // Adding 6 rounds to the first digit. The next sum is exact and never a tie, so the one after
        // it takes a floor.
        Ok(((center - whole) + 6.0) + fraction + SHIFTER + (whole - lack))
    }

    /// Fills `out`. `centers` is as long, or has one value for all.
    pub fn fill<C: Argument>(
        &mut self,
        out: &mut [i64],
        centers: &[C],
        sigmas: Strides,
    ) -> Result<(), SourceError> {
        let scale = *self.1.scale;
        match (scale.long, scale.count_bits) {
            (false, 0) => self.run::<C, false, 0>(out, centers, sigmas, |_| []),
            (true, 0) => self.run::<C, true, 0>(out, centers, sigmas, |_| []),
            (false, _) => self.run::<C, false, 1>(
                out,
                centers,
                sigmas,
                #[inline(always)]
                move |sigma| scale.short(sigma),
            ),
            (true, _) => self.run::<C, true, 3>(out, centers, sigmas, |sigma| scale.long(sigma)),
        }
    }

    fn run<C: Argument, const LONG: bool, const N: usize>(
        &mut self,
        out: &mut [i64],
        centers: &[C],
        sigmas: Strides,
        prepare: impl Fn(f64) -> Stride<N> + Copy,
    ) -> Result<(), SourceError> {
        let (cpu, spread) = (self.1.cpu, out.len().min(CHUNK));
        let mut one_center = None;
        if let &[center] = centers {
            one_center.insert(Secret::<C, CHUNK>::default()).0[..spread].fill(center);
        }
        let mut room = [[0; N]; CHUNK];
        let one_stride = match sigmas {
            Strides::Plain(&[sigma]) => Some(prepare(sigma)),
            Strides::Prepared(limbs) => limbs
                .get(..N)
                .filter(|_| N == 0 || limbs.len() == N)
                .and_then(|limbs| limbs.try_into().ok()),
            Strides::Plain(_) => None,
        };
        if let Some(stride) = one_stride {
            room[..spread].fill(stride);
        }
        let (mut done, mut result) = (0, Ok(()));
        while done < out.len() {
            let (at, count) = match self.take((out.len() - done).min(CHUNK)) {
                Ok(taken) => taken,
                Err(error) => {
                    result = Err(error);
                    break;
                }
            };
            let centers = one_center
                .as_ref()
                .map_or_else(|| &centers[done..], |one| &one.0);
            let strides = match sigmas {
                _ if N == 0 || one_stride.is_some() => room.as_flattened(),
                Strides::Prepared(limbs) => &limbs[N * done..],
                Strides::Plain(sigmas) => {
                    let (room, sigmas) = (&mut room, &sigmas[done..][..count]);
                    cpu.vectorize(
                        #[inline(always)]
                        move || {
                            prepare_all(sigmas, room, prepare);
                            room
                        },
                    )
                    .as_flattened()
                }
            };
            let (out, state, supply) = (&mut out[done..][..count], &*self.0, &self.1);
            let (scale, low_digits) = (supply.scale, &*supply.low_digits);
            cpu.vectorize(
                #[inline(always)]
                move || sums::<C, LONG, N>(out, centers, strides, (state, low_digits, at), scale),
            );
            done += count;
        }
        wipe(room[..spread].as_flattened_mut());
        result
    }
}

#[inline(always)]
fn prepare_all<const N: usize>(
    sigmas: &[f64],
    strides: &mut [Stride<N>],
    prepare: impl Fn(f64) -> Stride<N>,
) {
    for (stride, &sigma) in strides.iter_mut().zip(sigmas) {
        *stride = prepare(sigma);
    }
}

/// The samples of `out`, from the draws that start `at`.
#[inline(always)]
fn sums<C: Argument, const LONG: bool, const N: usize>(
    out: &mut [i64],
    centers: &[C],
    strides: &[u64],
    (state, low_digits, at): (&State, &[[i64; BATCH]], usize),
    &Scale { bias, .. }: &Scale,
) {
    let draws = at..at + out.len();
    let (firsts, counts) = (
        &state.shifts.0[draws.clone()],
        &state.counts.0[draws.clone()],
    );
    let (seconds, thirds) = match LONG {
        true => (&low_digits[0][draws.clone()], &low_digits[1][draws]),
        false => (firsts, firsts),
    };
    let (centers, strides) = (&centers[..out.len()], &strides[..N * out.len()]);
    for (i, out) in out.iter_mut().enumerate() {
        let shift = [firsts[i].wrapping_add(bias), seconds[i], thirds[i]];
        *out = sum::<LONG>(centers[i], shift, &strides[N * i..][..N], counts[i]);
    }
}
