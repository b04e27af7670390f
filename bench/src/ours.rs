//! Entering isogauss itself in a race.

use std::hint::black_box;

use isogauss::{Builder, DiscreteGaussian, Generator, Sample};

use crate::{Id, Race, keystream};

/// The samples of one bulk call.
pub const BULK: usize = 16384;
/// The widths that tables compare.
pub const WIDTHS: [&str; 5] = ["3.2", "215", "19600", "2^40", "2^80"];

/// A builder with this width.
pub fn sigma(sigma: &str) -> Builder {
    DiscreteGaussian::builder().sigma(sigma)
}

impl Race<'_> {
    /// Enters a sampler that fills `count` samples a call, as `i32` if they fit and otherwise as
    /// `i64` or `i128`. AES-256 runs on the sampler's back end, and is included.
    pub fn add_gaussian(&mut self, gaussian: &DiscreteGaussian, count: usize) -> Id {
        if gaussian.fits::<i32>() {
            self.add_gaussian_as::<i32>(gaussian, count)
        } else if gaussian.fits::<i64>() {
            self.add_gaussian_as::<i64>(gaussian, count)
        } else {
            self.add_gaussian_as::<i128>(gaussian, count)
        }
    }

    /// As [`add_gaussian`](Self::add_gaussian), into a chosen type.
    pub fn add_gaussian_as<T>(&mut self, gaussian: &DiscreteGaussian, count: usize) -> Id
    where
        T: Sample + Default + Clone + 'static,
    {
        let mut sampler = gaussian.sampler(keystream(Generator::Aes256, gaussian.backend()));
        let mut out = vec![T::default(); count];
        // Only whole epochs are timed, or the least time would be one that missed the pool's cost.
        let batch = gaussian.certificate().batch().map_or(1, |batch| batch.0);
        let calls = batch.div_ceil(count);
        self.add(calls * count, move || {
            (0..calls).for_each(|_| sampler.fill(black_box(&mut out)).unwrap())
        })
    }
}
