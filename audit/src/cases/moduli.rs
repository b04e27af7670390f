//! Residues for many moduli, of secret samples and of a caller's secret integers.

use std::hint::black_box;

use isogauss::{DiscreteGaussian, Moduli};

use crate::{Case, Cycle, Expect};

/// Enough to fill vectors of any width and leave a remainder.
const COUNT: usize = 37;
/// Some lie within the support, and some beyond it.
const MODULI: [u128; 4] = [3, 12289, (1 << 61) - 1, 1 << 64];

fn secret_rows(rows: [[u64; COUNT]; 4]) -> Vec<i128> {
    Vec::from_iter(black_box(rows)[2].map(i128::from))
}

fn samples(sigma: &'static str) -> Case {
    let name = format!("moduli/{sigma}");
    let case = Case::new(name, Expect::Clean, move |backend| {
        let builder = DiscreteGaussian::builder().sigma(sigma).precision(32);
        let gaussian = builder.backend(backend).build().unwrap();
        let moduli = Moduli::new(&MODULI).unwrap();
        move |secret: &[u8]| {
            let (mut sampler, mut rows) = (gaussian.sampler(Cycle::new(secret)), [[0; COUNT]; 4]);
            sampler.fill_residues(&mut rows, &moduli).unwrap();
            sampler.add_to(&mut rows, &moduli).unwrap();
            let mut wide = [0u128; COUNT];
            sampler.fill_modulo(&mut wide, u128::MAX).unwrap();
            black_box(wide);
            secret_rows(rows)
        }
    });
    case.quick(matches!(sigma, "3.2" | "2^80"))
}

fn integers() -> Case {
    Case::new("moduli/integers", Expect::Clean, |backend| {
        let moduli = Moduli::new(&MODULI).unwrap().with_backend(backend).unwrap();
        move |secret: &[u8]| {
            let words: [_; COUNT] = secret.as_chunks().0[..COUNT].try_into().unwrap();
            let (words, mut rows) = (words.map(u128::from_le_bytes), [[0; COUNT]; 4]);
            moduli.reduce(&mut rows, &words).unwrap();
            macro_rules! add {
                ($($int:ty)*) => {$(moduli.add_to(&mut rows, &words.map(|x| x as $int)).unwrap();)*};
            }
            add!(i8 i16 i32 i64 i128 u8 u16 u32 u64);
            secret_rows(rows)
        }
    })
}

pub(super) fn cases() -> Vec<Case> {
    let laws = ["3.2", "2^40", "2^80"].map(samples);
    laws.into_iter().chain([integers()]).collect()
}
