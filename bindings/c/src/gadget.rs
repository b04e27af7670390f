//! The gadget sampler.

use std::ffi::{c_char, c_void};

use isogauss_bindings::{Origin, Shared, Source, gadget_builder};

use crate::lattice_certificate::LatticeCertificate;
use crate::pointers::{self, create, destroy, exported, handle, input, output, store};
use crate::random::{self, RandomFn};
use crate::status::{Result, Status};

/// The Gaussian over the vectors x of k integers with x_0 + x_1 b + x_2 b^2 + ... = u modulo q, for
/// secret targets u.
pub struct GadgetGaussian(isogauss_lattice::GadgetGaussian);

/// Such a Gaussian joined to a source of random bytes.
pub struct GadgetSampler(Shared<isogauss_lattice::GadgetSampler<Source>>);

/// Builds the tables for a `modulus` q from 2 to 2^62. `options` may be "", or give base (2 by
/// default), sigma (the least that works by default) and backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_gaussian_new(
    modulus: u64,
    options: *const c_char,
    out: *mut *mut GadgetGaussian,
) -> Status {
    exported! {
        create(out, || Ok(GadgetGaussian(gadget_builder(modulus, pointers::options(options)?)?.build()?)))
    }
}

/// Frees the tables. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_gaussian_free(gaussian: *mut GadgetGaussian) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(gaussian) }
}

/// Stores k, the number of entries in a vector. It is least with b^k >= q.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_gaussian_length(
    gaussian: *const GadgetGaussian,
    out: *mut usize,
) -> Status {
    exported! { store(out, || Ok(handle("gaussian", gaussian)?.0.length())) }
}

/// Stores the width.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_gaussian_sigma(
    gaussian: *const GadgetGaussian,
    out: *mut f64,
) -> Status {
    exported! { store(out, || Ok(handle("gaussian", gaussian)?.0.sigma())) }
}

/// Makes a handle to the certificate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_gaussian_certificate_new(
    gaussian: *const GadgetGaussian,
    out: *mut *mut LatticeCertificate,
) -> Status {
    exported! {
        create(out, || Ok(LatticeCertificate(handle("gaussian", gaussian)?.0.certificate().clone())))
    }
}

unsafe fn open(gaussian: *const GadgetGaussian, origin: Origin) -> Result<GadgetSampler> {
    // SAFETY: the caller's promise is passed on.
    let gaussian = unsafe { handle("gaussian", gaussian) }?.0.clone();
    let shared = Shared::new(origin, gaussian.backend(), move |source, _| {
        gaussian.sampler(source)
    });
    Ok(GadgetSampler(shared?))
}

/// Makes a sampler keyed by the operating system, as isogauss_sampler_new does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_sampler_new(
    gaussian: *const GadgetGaussian,
    out: *mut *mut GadgetSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::system())) }
}

/// Makes a sampler on a seed, as isogauss_sampler_new_seeded does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_sampler_new_seeded(
    gaussian: *const GadgetGaussian,
    rng: *const c_char,
    seed: *const u8,
    seed_length: usize,
    stream: u64,
    out: *mut *mut GadgetSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::seeded(rng, seed, seed_length, stream)?)) }
}

/// Makes a sampler on the caller's own generator, as isogauss_sampler_new_callback does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_sampler_new_callback(
    gaussian: *const GadgetGaussian,
    random: RandomFn,
    context: *mut c_void,
    out: *mut *mut GadgetSampler,
) -> Status {
    exported! { create(out, || open(gaussian, random::callback(random, context)?)) }
}

/// Wipes and frees a sampler. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_sampler_free(sampler: *mut GadgetSampler) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(sampler) }
}

/// Writes a vector for each target, one after another, so `out_count` is k times `target_count`.
/// Targets are taken modulo q.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_gadget_sampler_fill(
    sampler: *mut GadgetSampler,
    out: *mut i64,
    out_count: usize,
    targets: *const i64,
    target_count: usize,
) -> Status {
    exported! {
        let (out, targets) = (output("out", out, out_count)?, input("targets", targets, target_count)?);
        Ok(handle("sampler", sampler)?.0.with(|sampler| sampler.fill(out, targets))?)
    }
}
