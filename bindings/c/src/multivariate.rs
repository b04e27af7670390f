//! A given covariance over the integer vectors.

use std::ffi::{c_char, c_void};

use isogauss_bindings::{Origin, Shared, Source, matrix_rows, multivariate_builder};

use crate::lattice_certificate::LatticeCertificate;
use crate::pointers::{self, create, destroy, exported, handle, input, output};
use crate::random::{self, RandomFn};
use crate::status::{Result, Status};

/// The discrete Gaussian on the integer vectors with a covariance, whose centre is given per call.
pub struct MultivariateGaussian(isogauss_lattice::MultivariateGaussian);

/// Such a law joined to a source of random bytes.
pub struct MultivariateSampler(Shared<isogauss_lattice::MultivariateSampler<Source>>);

/// Builds the tables for a symmetric, positive definite `covariance` of `dimension` rows and columns.
/// `options` may be "", or give precision and backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_gaussian_new(
    covariance: *const f64,
    dimension: usize,
    options: *const c_char,
    out: *mut *mut MultivariateGaussian,
) -> Status {
    exported! {
        create(out, || {
            let entries = input("covariance", covariance, dimension.saturating_mul(dimension))?;
            let rows = matrix_rows(entries, dimension);
            Ok(MultivariateGaussian(multivariate_builder(&rows, pointers::options(options)?)?.build()?))
        })
    }
}

/// Frees the tables, and wipes them. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_gaussian_free(gaussian: *mut MultivariateGaussian) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(gaussian) }
}

/// Makes a handle to the certificate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_gaussian_certificate_new(
    gaussian: *const MultivariateGaussian,
    out: *mut *mut LatticeCertificate,
) -> Status {
    exported! {
        create(out, || Ok(LatticeCertificate(handle("gaussian", gaussian)?.0.certificate().clone())))
    }
}

unsafe fn open(
    gaussian: *const MultivariateGaussian,
    origin: Origin,
) -> Result<MultivariateSampler> {
    // SAFETY: the caller's promise is passed on.
    let gaussian = unsafe { handle("gaussian", gaussian) }?;
    Ok(MultivariateSampler(Shared::multivariate(
        &gaussian.0,
        origin,
    )?))
}

/// Makes a sampler keyed by the operating system, as `isogauss_sampler_new` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_sampler_new(
    gaussian: *const MultivariateGaussian,
    out: *mut *mut MultivariateSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::system())) }
}

/// Makes a sampler on a seed, as `isogauss_sampler_new_seeded` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_sampler_new_seeded(
    gaussian: *const MultivariateGaussian,
    rng: *const c_char,
    seed: *const u8,
    seed_length: usize,
    stream: u64,
    out: *mut *mut MultivariateSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::seeded(rng, seed, seed_length, stream)?)) }
}

/// Makes a sampler on the caller's own generator, as `isogauss_sampler_new_callback` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_sampler_new_callback(
    gaussian: *const MultivariateGaussian,
    random: RandomFn,
    context: *mut c_void,
    out: *mut *mut MultivariateSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::callback(random, context)?)) }
}

/// Wipes and frees a sampler. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_sampler_free(sampler: *mut MultivariateSampler) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(sampler) }
}

/// Writes vectors, one after another, to the `length` integers of `out`. `center_length` is 0 for the
/// origin, the dimension for one centre that serves all vectors, or `length`. A bad argument is
/// refused before any output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_multivariate_sampler_fill(
    sampler: *mut MultivariateSampler,
    out: *mut i64,
    length: usize,
    centers: *const f64,
    center_length: usize,
) -> Status {
    exported! {
        let (sampler, out) = (handle("sampler", sampler)?, output("out", out, length)?);
        let centers = input("centers", centers, center_length)?;
        Ok(sampler.0.with(|sampler| sampler.fill(out, centers))?)
    }
}
