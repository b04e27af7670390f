//! Key generation.

use isogauss::{DiscreteGaussian, Method};
use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use once_cell::race::OnceBox;
use zeroize::Zeroizing;

use super::bounds::{KEY_BOUNDS, key_margin};
use super::codec::{NAME, SECRET_BITS, SECRET_KEY_BYTES, SEED_BYTES, pack};
use super::hash::multipliers;
use super::ring::{Multiplier, N};
use crate::error::stuck_source;
use crate::{RandomSource, Result, checksum};

/// A seed fails with probability 2e-5 and a polynomial with 1e-3, so all fail with less than 2^-128.
const DRAWS: usize = 16;

/// The law of s, e1 and e2, which is planned once in a process.
fn noise() -> &'static DiscreteGaussian {
    static NOISE: OnceBox<DiscreteGaussian> = OnceBox::new();
    NOISE.get_or_init(|| {
        let builder = DiscreteGaussian::builder().sigma(52);
        let built = builder.method(Method::Convolution).build();
        Box::new(built.expect("the method supports this law"))
    })
}

/// The bytes of a secret key.
pub fn generate(source: &mut dyn RandomSource) -> Result<Zeroizing<Vec<u8>>> {
    let cpu = Cpu::best();
    let mut key = Zeroizing::new(Vec::with_capacity(SECRET_KEY_BYTES));
    let (mut sampler, mut p) = (noise().sampler(source), Zeroizing::new([0; N]));
    redraw(|| {
        key.resize(SEED_BYTES, 0);
        for bound in KEY_BOUNDS {
            redraw(|| {
                sampler.fill(&mut p[..])?;
                let margin = cpu.vectorize(
                    #[inline(always)]
                    || key_margin(&p, bound),
                );
                // A source that is stuck on one byte gives equal coefficients.
                let varies = p.iter().fold(0, |any, x| any | x ^ p[0]) != 0;
                // A polynomial that fails is thrown away, and every key passes.
                Ok(declassify((margin >= 0) & varies))
            })?;
            pack(&mut key, &p, SECRET_BITS);
        }
        // The seed is part of the public key. As a hash, it only confirms a whole right guess.
        let seed = declassify(checksum::of(NAME, &key[SEED_BYTES..]));
        key[..SEED_BYTES].copy_from_slice(&seed);
        let both = multipliers(cpu, &seed);
        Ok(both.iter().all(Multiplier::is_invertible))
    })?;
    Ok(key)
}

/// Repeats `draw` until it returns true.
fn redraw(mut draw: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..DRAWS {
        if draw()? {
            return Ok(());
        }
    }
    Err(stuck_source())
}
