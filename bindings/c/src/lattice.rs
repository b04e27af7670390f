//! Klein's sampler, for any integer basis.

use std::ffi::{c_char, c_void};

use isogauss_bindings::{Origin, Shared, Source, lattice_builder, matrix_rows};

use crate::lattice_certificate::LatticeCertificate;
use crate::pointers::{self, create, destroy, exported, handle, input, output};
use crate::random::{self, RandomFn};
use crate::status::{Result, Status};

/// The discrete Gaussian on a lattice or its cosets, whose centre is given per call.
pub struct LatticeGaussian(isogauss_lattice::LatticeGaussian);

/// Such a law joined to a source of random bytes.
pub struct LatticeSampler(Shared<isogauss_lattice::LatticeSampler<Source>>);

/// Builds the tables for a `basis` of `rank` independent rows, each of `dimension` entries, one row
/// after another. `options` has one of sigma, variance and s, as in "sigma=530". It may have precision,
/// backend, and for a secret basis the public range of sigma over its Gram-Schmidt norms, as in
/// "secret_basis=1.5:4".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_gaussian_new(
    basis: *const i64,
    rank: usize,
    dimension: usize,
    options: *const c_char,
    out: *mut *mut LatticeGaussian,
) -> Status {
    exported! {
        create(out, || {
            let rows = matrix_rows(input("basis", basis, rank.saturating_mul(dimension))?, dimension);
            Ok(LatticeGaussian(lattice_builder(&rows, pointers::options(options)?)?.build()?))
        })
    }
}

/// Frees the tables, and wipes them. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_gaussian_free(gaussian: *mut LatticeGaussian) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(gaussian) }
}

/// Makes a handle to the certificate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_gaussian_certificate_new(
    gaussian: *const LatticeGaussian,
    out: *mut *mut LatticeCertificate,
) -> Status {
    exported! {
        create(out, || Ok(LatticeCertificate(handle("gaussian", gaussian)?.0.certificate().clone())))
    }
}

unsafe fn open(gaussian: *const LatticeGaussian, origin: Origin) -> Result<LatticeSampler> {
    // SAFETY: the caller's promise is passed on.
    let gaussian = unsafe { handle("gaussian", gaussian) }?;
    Ok(LatticeSampler(Shared::lattice(&gaussian.0, origin)?))
}

/// Makes a sampler keyed by the operating system, as `isogauss_sampler_new` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_sampler_new(
    gaussian: *const LatticeGaussian,
    out: *mut *mut LatticeSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::system())) }
}

/// Makes a sampler on a seed, as `isogauss_sampler_new_seeded` does. A seed that is known or used
/// twice reveals a secret basis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_sampler_new_seeded(
    gaussian: *const LatticeGaussian,
    rng: *const c_char,
    seed: *const u8,
    seed_length: usize,
    stream: u64,
    out: *mut *mut LatticeSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::seeded(rng, seed, seed_length, stream)?)) }
}

/// Makes a sampler on the caller's own generator, as `isogauss_sampler_new_callback` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_sampler_new_callback(
    gaussian: *const LatticeGaussian,
    random: RandomFn,
    context: *mut c_void,
    out: *mut *mut LatticeSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::callback(random, context)?)) }
}

/// Wipes and frees a sampler. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_sampler_free(sampler: *mut LatticeSampler) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(sampler) }
}

/// Writes vectors, one after another, to the `length` integers of `out`. Each of `center_length` and
/// `coset_length` is 0 for the origin, the dimension for one that serves all vectors, or `length`.
/// A coset is given by any of its points. A bad argument is refused before any output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_sampler_fill(
    sampler: *mut LatticeSampler,
    out: *mut i64,
    length: usize,
    centers: *const f64,
    center_length: usize,
    cosets: *const i64,
    coset_length: usize,
) -> Status {
    exported! {
        let (sampler, out) = (handle("sampler", sampler)?, output("out", out, length)?);
        let centers = input("centers", centers, center_length)?;
        let cosets = input("cosets", cosets, coset_length)?;
        Ok(sampler.0.with(|sampler| sampler.fill_coset(out, centers, cosets))?)
    }
}
