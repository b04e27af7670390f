//! Leaks that need NEON. Each takes a secret byte.

use std::arch::aarch64::*;
use std::hint::black_box;

use isogauss::Backend;

use crate::tracer::arch::Planted;
use crate::tracer::record::Kind;

/// The leaks that this back end can have.
pub fn on(backend: Backend) -> Vec<Planted> {
    // SAFETY: the target has NEON.
    let all: [Planted; 3] = unsafe {
        [
            ("branch_128", Kind::Branch, |x| branch(x)),
            ("divide_128", Kind::Binary64, |x| divide(x)),
            ("load_128", Kind::Address, |x| load(x)),
        ]
    };
    all.into_iter()
        .filter(|_| backend == Backend::Neon)
        .collect()
}

#[target_feature(enable = "neon")]
fn branch(x: u8) {
    if vmaxvq_u8(black_box(vdupq_n_u8(x))) > 127 {
        black_box(x);
    }
}

/// Only the upper lane is secret.
#[target_feature(enable = "neon")]
fn divide(x: u8) {
    let divisors = black_box(vsetq_lane_f64::<1>(x.into(), vdupq_n_f64(1.0)));
    black_box(vdivq_f64(vdupq_n_f64(3.0), divisors));
}

#[target_feature(enable = "neon")]
fn load(x: u8) {
    let table = black_box(&[0; 512]);
    // SAFETY: the slice holds four vectors.
    black_box(unsafe { vld4q_u8(table[usize::from(x)..].as_ptr()) });
}
