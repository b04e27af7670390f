//! The certificate of every sampler over a lattice.

use std::ffi::c_char;

use crate::pointers::{Sink, destroy, exported, handle, store, whole};
use crate::status::Status;

/// How far a sampler's vectors are from the ideal law, for every centre or target.
pub struct LatticeCertificate(pub(crate) isogauss_lattice::LatticeCertificate);

/// Bounds for many vectors together, as logarithms to base 2.
#[repr(C)]
pub struct LatticeBounds {
    /// Their statistical distance from as many ideal vectors: the sum of the three terms below.
    pub log2_statistical_distance: f64,
    /// The algorithm's own error, in exact arithmetic and with ideal draws.
    pub log2_smoothing_error: f64,
    /// The error of its draws over the integers.
    pub log2_draw_error: f64,
    /// The effect of rounding.
    pub log2_arithmetic_error: f64,
}

/// Frees a certificate. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_certificate_free(certificate: *mut LatticeCertificate) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(certificate) }
}

/// Writes the certificate as a report for people. It says what is proven and what assumed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_certificate_report(
    certificate: *const LatticeCertificate,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        let text = handle("certificate", certificate)?.0.to_string();
        Sink(buffer.cast(), capacity, length).write_text(&text)
    }
}

/// Writes the certificate as one JSON object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_certificate_json(
    certificate: *const LatticeCertificate,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        let text = handle("certificate", certificate)?.0.to_json();
        Sink(buffer.cast(), capacity, length).write_text(&text)
    }
}

/// Stores the bounds for `draws` vectors, such as 1 or 0x1p64, whose centres may depend on the
/// vectors before them. The number is whole and below 2^128.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_lattice_certificate_bounds(
    certificate: *const LatticeCertificate,
    draws: f64,
    out: *mut LatticeBounds,
) -> Status {
    exported! {
        let certificate = &handle("certificate", certificate)?.0;
        let draws = whole("draws", draws)?;
        store(out, || Ok(LatticeBounds {
            log2_statistical_distance: certificate.log2_statistical_distance_after(draws),
            log2_smoothing_error: certificate.log2_smoothing_error_after(draws),
            log2_draw_error: certificate.log2_draw_error_after(draws),
            log2_arithmetic_error: certificate.log2_arithmetic_error_after(draws),
        }))
    }
}
