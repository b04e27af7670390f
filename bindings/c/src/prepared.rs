//! Widths that are prepared once, and arguments in fixed point.

use zeroize::Zeroizing;

use crate::per_call::{PerCallGaussian, PerCallSampler};
use crate::pointers::{create, destroy, exported, handle, input, output, store};
use crate::status::Status;

/// Secret widths, checked and made ready for any number of draws.
pub struct PreparedWidths(isogauss::PreparedWidths);

/// The number whole + high / 2^64 + low / 2^128. So -1/4 is {-1, 3ULL << 62, 0}.
#[repr(C)]
pub struct Fixed {
    /// The floor.
    pub whole: i64,
    /// The first 64 bits of the fraction.
    pub high: u64,
    /// The next 64 bits.
    pub low: u64,
}

fn convert(values: &[Fixed]) -> Zeroizing<Vec<isogauss::Fixed>> {
    let each =
        |x: &Fixed| isogauss::Fixed::new(x.whole, u128::from(x.high) << 64 | u128::from(x.low));
    Zeroizing::new(values.iter().map(each).collect())
}

/// Prepares `count` widths for the samplers of `gaussian`. They give the same samples as the plain
/// widths, sooner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_prepared_widths_new(
    gaussian: *const PerCallGaussian,
    sigmas: *const f64,
    count: usize,
    out: *mut *mut PreparedWidths,
) -> Status {
    exported! {
        create(out, || {
            let sigmas = input("sigmas", sigmas, count)?;
            Ok(PreparedWidths(handle("gaussian", gaussian)?.0.prepare(sigmas)?))
        })
    }
}

/// Prepares `count` widths in fixed point. The method must be "shift".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_prepared_widths_new_fixed(
    gaussian: *const PerCallGaussian,
    sigmas: *const Fixed,
    count: usize,
    out: *mut *mut PreparedWidths,
) -> Status {
    exported! {
        create(out, || {
            let sigmas = convert(input("sigmas", sigmas, count)?);
            Ok(PreparedWidths(handle("gaussian", gaussian)?.0.prepare_fixed(&sigmas)?))
        })
    }
}

/// Wipes and frees the widths. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_prepared_widths_free(sigmas: *mut PreparedWidths) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(sigmas) }
}

/// Stores one sample with the prepared width at `index`, which is public.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_per_call_sampler_sample_prepared(
    sampler: *mut PerCallSampler,
    center: f64,
    sigmas: *const PreparedWidths,
    index: usize,
    out: *mut i64,
) -> Status {
    exported! {
        let (sampler, sigmas) = (handle("sampler", sampler)?, &handle("sigmas", sigmas)?.0);
        store(out, || Ok(sampler.0.with(|sampler| sampler.sample_prepared(center, sigmas, index))?))
    }
}

/// As isogauss_per_call_sampler_fill, with `count` prepared widths, or one for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_per_call_sampler_fill_prepared(
    sampler: *mut PerCallSampler,
    out: *mut i64,
    count: usize,
    centers: *const f64,
    center_count: usize,
    sigmas: *const PreparedWidths,
) -> Status {
    exported! {
        let (sampler, out) = (handle("sampler", sampler)?, output("out", out, count)?);
        let centers = input("centers", centers, center_count)?;
        let sigmas = &handle("sigmas", sigmas)?.0;
        Ok(sampler.0.with(|sampler| sampler.fill_prepared(out, centers, sigmas))?)
    }
}

/// The same with centres in fixed point. The method must be "shift".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_per_call_sampler_fill_fixed(
    sampler: *mut PerCallSampler,
    out: *mut i64,
    count: usize,
    centers: *const Fixed,
    center_count: usize,
    sigmas: *const PreparedWidths,
) -> Status {
    exported! {
        let (sampler, out) = (handle("sampler", sampler)?, output("out", out, count)?);
        let centers = convert(input("centers", centers, center_count)?);
        let sigmas = &handle("sigmas", sigmas)?.0;
        Ok(sampler.0.with(|sampler| sampler.fill_fixed(out, &centers, sigmas))?)
    }
}
