//! Samplers for worker.mjs to time.

use std::hint::black_box;

use isogauss::{DiscreteGaussian, Generator, Keystream, Sample};

type Draw = Box<dyn FnMut() -> usize>;

fn bulk<T: Sample + Default + Clone + 'static>(gaussian: &DiscreteGaussian, aes: bool) -> Draw {
    let generator = [Generator::ChaCha20, Generator::Aes256][usize::from(aes)];
    let mut sampler = gaussian.sampler(Keystream::new(generator, &[7; 32], 0));
    let mut out = vec![T::default(); 16384];
    Box::new(move || {
        sampler.fill(black_box(&mut out)).unwrap();
        out.len()
    })
}

/// A sampler, on the build's best back end, that lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn sampler(sigma: f64, aes: bool) -> &'static mut Draw {
    let gaussian = DiscreteGaussian::builder().sigma(sigma).build().unwrap();
    Box::leak(Box::new(match gaussian.fits::<i32>() {
        true => bulk::<i32>(&gaussian, aes),
        false => bulk::<i64>(&gaussian, aes),
    }))
}

/// Makes one bulk call, and returns its number of samples.
#[unsafe(no_mangle)]
pub extern "C" fn draw(sampler: &mut Draw) -> usize {
    sampler()
}
