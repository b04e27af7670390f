//! Ring and module trapdoors.

use std::ffi::{c_char, c_void};

use isogauss::{Error, ErrorKind};
use isogauss_bindings::trapdoor_builder;

use crate::lattice_certificate::LatticeCertificate;
use crate::pointers::{self, Sink, create, destroy, exported, handle, input, output, store};
use crate::random::{RandomFn, source};
use crate::status::Status;

/// The tables that all trapdoors with the same parameters share.
pub struct TrapdoorGenerator(isogauss_lattice::TrapdoorGenerator);

/// The secret key that finds short x with A x = u modulo q. It keeps no random state, so a forked child
/// may use it. It is wiped when freed.
pub struct Trapdoor(isogauss_lattice::Trapdoor);

/// The public matrix A of a trapdoor.
pub struct TrapdoorPublicKey(isogauss_lattice::TrapdoorPublicKey);

/// The public numbers of a trapdoor. Arrays hold one polynomial after another, lowest power first.
#[repr(C)]
pub struct TrapdoorParameters {
    /// The coefficients in a polynomial.
    pub degree: usize,
    /// The rows of A, and the polynomials in a target.
    pub rank: usize,
    /// The columns of A, and the polynomials in a preimage.
    pub columns: usize,
    /// q.
    pub modulus: u64,
    /// The gadget's base.
    pub base: u64,
    /// The width of the secret key's coefficients.
    pub sigma: f64,
    /// The width of a preimage's coefficients.
    pub preimage_sigma: f64,
    /// The Euclidean norm that verifying allows.
    pub norm_bound: f64,
}

/// Builds the tables for a `degree` that is a power of two up to 32768, and a `modulus` from 2 to 2^62.
/// `options` may be "", or give base, rank, sigma, preimage_sigma and backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_generator_new(
    degree: usize,
    modulus: u64,
    options: *const c_char,
    out: *mut *mut TrapdoorGenerator,
) -> Status {
    exported! {
        create(out, || {
            let builder = trapdoor_builder(degree, modulus, pointers::options(options)?)?;
            Ok(TrapdoorGenerator(builder.build()?))
        })
    }
}

/// Frees the tables. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_generator_free(generator: *mut TrapdoorGenerator) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(generator) }
}

/// Makes a key from 32 random bytes. If `random` is null, the system gives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_generate(
    generator: *const TrapdoorGenerator,
    random: RandomFn,
    context: *mut c_void,
    out: *mut *mut Trapdoor,
) -> Status {
    exported! {
        create(out, || Ok(Trapdoor(handle("generator", generator)?.0.generate(source(random, context)?)?)))
    }
}

/// Reads and checks a stored secret key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_from_bytes(
    bytes: *const u8,
    length: usize,
    out: *mut *mut Trapdoor,
) -> Status {
    exported! {
        create(out, || Ok(Trapdoor(isogauss_lattice::Trapdoor::from_bytes(input("bytes", bytes, length)?)?)))
    }
}

/// Writes the secret key with its parameters, a format version and a checksum. It is not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_to_bytes(
    key: *const Trapdoor,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        Sink(buffer, capacity, length).write(&[&handle("key", key)?.0.to_bytes()])
    }
}

/// Wipes and frees a secret key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_free(key: *mut Trapdoor) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(key) }
}

/// Makes a handle to the certificate of the preimages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_certificate_new(
    key: *const Trapdoor,
    out: *mut *mut LatticeCertificate,
) -> Status {
    exported! {
        create(out, || Ok(LatticeCertificate(handle("key", key)?.0.certificate().clone())))
    }
}

/// Writes a Gaussian preimage of `target`, which is taken modulo q. It hashes 32 random bytes with the
/// key and the target. If `random` is null, the system gives them.
///
/// Never reveal two preimages of one target: their difference lets anyone forge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_preimage(
    key: *const Trapdoor,
    out: *mut i64,
    out_count: usize,
    target: *const i64,
    target_count: usize,
    random: RandomFn,
    context: *mut c_void,
) -> Status {
    exported! {
        let (out, target) = (output("out", out, out_count)?, input("target", target, target_count)?);
        Ok(handle("key", key)?.0.preimage(out, target, source(random, context)?)?)
    }
}

/// Writes the one preimage that this key always gives for `target`, so asking twice is safe.
/// A hardware fault in one of two such calls can reveal the key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_deterministic_preimage(
    key: *const Trapdoor,
    out: *mut i64,
    out_count: usize,
    target: *const i64,
    target_count: usize,
) -> Status {
    exported! {
        let (out, target) = (output("out", out, out_count)?, input("target", target, target_count)?);
        Ok(handle("key", key)?.0.deterministic_preimage(out, target)?)
    }
}

/// Makes a handle to a secret key's public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_new(
    key: *const Trapdoor,
    out: *mut *mut TrapdoorPublicKey,
) -> Status {
    exported! {
        create(out, || Ok(TrapdoorPublicKey(handle("key", key)?.0.public_key().clone())))
    }
}

/// Reads and checks a stored public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_from_bytes(
    bytes: *const u8,
    length: usize,
    out: *mut *mut TrapdoorPublicKey,
) -> Status {
    exported! {
        create(out, || {
            let bytes = input("bytes", bytes, length)?;
            Ok(TrapdoorPublicKey(isogauss_lattice::TrapdoorPublicKey::from_bytes(bytes)?))
        })
    }
}

/// Writes the public key with its parameters, a format version and a checksum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_to_bytes(
    key: *const TrapdoorPublicKey,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        Sink(buffer, capacity, length).write(&[&handle("key", key)?.0.to_bytes()])
    }
}

/// Frees a public key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_free(key: *mut TrapdoorPublicKey) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(key) }
}

/// Stores the sizes and widths.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_parameters(
    key: *const TrapdoorPublicKey,
    out: *mut TrapdoorParameters,
) -> Status {
    exported! {
        let p = handle("key", key)?.0.parameters();
        store(out, || Ok(TrapdoorParameters {
            degree: p.degree(),
            rank: p.rank(),
            columns: p.columns(),
            modulus: p.modulus(),
            base: p.base(),
            sigma: p.sigma(),
            preimage_sigma: p.preimage_sigma(),
            norm_bound: p.norm_bound(),
        }))
    }
}

/// Writes A by row, then column, then power, so `count` is rank times columns times degree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_matrix(
    key: *const TrapdoorPublicKey,
    out: *mut i64,
    count: usize,
) -> Status {
    exported! {
        let matrix = handle("key", key)?.0.public_matrix();
        if count != matrix.len() {
            let message = format!("out has {count} coefficients; give {}", matrix.len());
            return Err(Error::invalid(message).into());
        }
        output("out", out, count)?.copy_from_slice(matrix);
        Ok(())
    }
}

/// Writes A times `vector`, from 0 to q - 1, in a time that does not depend on the vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_multiply(
    key: *const TrapdoorPublicKey,
    out: *mut i64,
    out_count: usize,
    vector: *const i64,
    vector_count: usize,
) -> Status {
    exported! {
        let (out, vector) = (output("out", out, out_count)?, input("vector", vector, vector_count)?);
        Ok(handle("key", key)?.0.multiply(out, vector)?)
    }
}

/// Succeeds only if A times `preimage` is `target` modulo q, and the preimage is within the norm bound.
/// Otherwise the status is ISOGAUSS_STATUS_BAD_SIGNATURE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_trapdoor_public_key_verify(
    key: *const TrapdoorPublicKey,
    preimage: *const i64,
    preimage_count: usize,
    target: *const i64,
    target_count: usize,
) -> Status {
    exported! {
        let preimage = input("preimage", preimage, preimage_count)?;
        let valid = handle("key", key)?.0.verify(preimage, input("target", target, target_count)?)?;
        let refusal = || Error::new(ErrorKind::BadSignature, "this is not a short preimage of the target");
        Ok(valid.then_some(()).ok_or_else(refusal)?)
    }
}
