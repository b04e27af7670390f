//! Keys and signatures.

use std::ffi::{c_char, c_void};

use isogauss_sign::{Blinding, Pkcs8Layout};

use crate::pointers::{Sink, create, destroy, exported, handle, input, store, text};
use crate::random::{RandomFn, source};
use crate::status::{Result, Status};

/// A secret key, ready to sign. It is wiped when freed.
pub struct SigningKey(isogauss_sign::SigningKey);

/// A public key.
pub struct VerifyingKey(isogauss_sign::VerifyingKey);

/// The layout of this name, or `None` for null.
unsafe fn named_layout(name: *const c_char) -> Result<Option<Pkcs8Layout>> {
    if name.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise is passed on.
    Ok(Some(unsafe { text("layout", name) }?.parse()?))
}

/// Makes a key of `scheme`, such as "falcon-512". If `random` is null, the system gives the bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_generate(
    scheme: *const c_char,
    random: RandomFn,
    context: *mut c_void,
    out: *mut *mut SigningKey,
) -> Status {
    exported! {
        create(out, || {
            let (scheme, source) = (text("scheme", scheme)?.parse()?, source(random, context)?);
            Ok(SigningKey(isogauss_sign::SigningKey::generate(scheme, source)?))
        })
    }
}

/// Reads and checks a raw secret key of `scheme`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_from_bytes(
    scheme: *const c_char,
    bytes: *const u8,
    length: usize,
    out: *mut *mut SigningKey,
) -> Status {
    exported! {
        create(out, || {
            let (scheme, bytes) = (text("scheme", scheme)?.parse()?, input("bytes", bytes, length)?);
            Ok(SigningKey(isogauss_sign::SigningKey::from_bytes(scheme, bytes)?))
        })
    }
}

/// Reads and checks a secret key in PEM: isogauss's own, or PKCS #8. The text needs no final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_from_pem(
    pem: *const c_char,
    length: usize,
    out: *mut *mut SigningKey,
) -> Status {
    exported! {
        create(out, || {
            let pem = input("pem", pem.cast::<u8>(), length)?;
            Ok(SigningKey(isogauss_sign::SigningKey::from_pem(pem)?))
        })
    }
}

/// Reads and checks a Falcon secret key as PKCS #8 in DER, in either layout.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_from_der(
    der: *const u8,
    length: usize,
    out: *mut *mut SigningKey,
) -> Status {
    exported! {
        create(out, || {
            let der = input("der", der, length)?;
            Ok(SigningKey(isogauss_sign::SigningKey::from_der(der)?))
        })
    }
}

/// Writes the name of the secret key's scheme.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_scheme(
    key: *const SigningKey,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer.cast(), capacity, length).write_text(handle("key", key)?.0.scheme().name()) }
}

/// Writes the raw secret key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_to_bytes(
    key: *const SigningKey,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer, capacity, length).write(&[handle("key", key)?.0.as_bytes()]) }
}

/// Writes the secret key as PEM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_to_pem(
    key: *const SigningKey,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer.cast(), capacity, length).write_text(&handle("key", key)?.0.to_pem()) }
}

/// Writes a Falcon secret key as PKCS #8 in DER. `layout` is "bouncy-castle" or "oqs-provider". Null
/// is the first, or the second for a padded scheme.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_to_pkcs8_der(
    key: *const SigningKey,
    layout: *const c_char,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        let der = handle("key", key)?.0.to_pkcs8_der(named_layout(layout)?)?;
        Sink(buffer, capacity, length).write(&[&der])
    }
}

/// Writes a Falcon secret key as PKCS #8 in PEM. `layout` is as for DER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_to_pkcs8_pem(
    key: *const SigningKey,
    layout: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        let pem = handle("key", key)?.0.to_pkcs8_pem(named_layout(layout)?)?;
        Sink(buffer.cast(), capacity, length).write_text(&pem)
    }
}

/// Frees a secret key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_free(key: *mut SigningKey) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(key) }
}

/// Reads and checks a raw public key of `scheme`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_from_bytes(
    scheme: *const c_char,
    bytes: *const u8,
    length: usize,
    out: *mut *mut VerifyingKey,
) -> Status {
    exported! {
        create(out, || {
            let (scheme, bytes) = (text("scheme", scheme)?.parse()?, input("bytes", bytes, length)?);
            Ok(VerifyingKey(isogauss_sign::VerifyingKey::from_bytes(scheme, bytes)?))
        })
    }
}

/// Reads and checks a public key in PEM: isogauss's own, SubjectPublicKeyInfo or a certificate.
/// The text needs no final zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_from_pem(
    pem: *const c_char,
    length: usize,
    out: *mut *mut VerifyingKey,
) -> Status {
    exported! {
        create(out, || {
            let pem = input("pem", pem.cast::<u8>(), length)?;
            Ok(VerifyingKey(isogauss_sign::VerifyingKey::from_pem(pem)?))
        })
    }
}

/// Reads and checks a Falcon public key in DER: SubjectPublicKeyInfo, or an X.509 certificate,
/// which is not itself verified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_from_der(
    der: *const u8,
    length: usize,
    out: *mut *mut VerifyingKey,
) -> Status {
    exported! {
        create(out, || {
            let der = input("der", der, length)?;
            Ok(VerifyingKey(isogauss_sign::VerifyingKey::from_der(der)?))
        })
    }
}

/// Writes the name of the public key's scheme.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_scheme(
    key: *const VerifyingKey,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer.cast(), capacity, length).write_text(handle("key", key)?.0.scheme().name()) }
}

/// Writes the raw public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_to_bytes(
    key: *const VerifyingKey,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer, capacity, length).write(&[handle("key", key)?.0.as_bytes()]) }
}

/// Writes the public key as PEM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_to_pem(
    key: *const VerifyingKey,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! { Sink(buffer.cast(), capacity, length).write_text(&handle("key", key)?.0.to_pem()) }
}

/// Writes a Falcon public key as SubjectPublicKeyInfo in DER.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_to_spki_der(
    key: *const VerifyingKey,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        Sink(buffer, capacity, length).write(&[&handle("key", key)?.0.to_spki_der()?])
    }
}

/// Writes a Falcon public key as SubjectPublicKeyInfo in PEM.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_to_spki_pem(
    key: *const VerifyingKey,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        Sink(buffer.cast(), capacity, length).write_text(&handle("key", key)?.0.to_spki_pem()?)
    }
}

/// Frees a public key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verifying_key_free(key: *mut VerifyingKey) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(key) }
}

/// Makes the public half of a pair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_verifying_key(
    key: *const SigningKey,
    out: *mut *mut VerifyingKey,
) -> Status {
    exported! { create(out, || Ok(VerifyingKey(handle("key", key)?.0.verifying_key()))) }
}

/// Makes a handle of a BLZZRD key that signs with its countermeasures on. Each Gaussian sample is
/// then a sum of shuffled draws: `rounds` of them, from 2 to 16, or 0 for the faster default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_with_blinding(
    key: *const SigningKey,
    rounds: u32,
    out: *mut *mut SigningKey,
) -> Status {
    let blinding = if rounds == 0 {
        Blinding::Split
    } else {
        Blinding::Rounds(rounds)
    };
    exported! { create(out, || Ok(SigningKey(handle("key", key)?.0.with_blinding(blinding)?))) }
}

/// Makes a handle of a Ring-TESLA key that hashes your own `random` with the key and the message, as
/// keys of the other schemes always do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_with_hedging(
    key: *const SigningKey,
    out: *mut *mut SigningKey,
) -> Status {
    exported! { create(out, || Ok(SigningKey(handle("key", key)?.0.with_hedging()))) }
}

/// Stores the capacity that holds any signature of this key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_signing_key_max_signature_bytes(
    key: *const SigningKey,
    out: *mut usize,
) -> Status {
    exported! { store(out, || Ok(handle("key", key)?.0.scheme().max_signature_bytes())) }
}

/// Signs a message. If `random` is null, the system gives the bytes. They are hashed with the key and
/// the message, so poor ones do not endanger the key. The exception is Ring-TESLA with your own
/// `random`, whose bytes must be secret and never used before, unless the key is from
/// isogauss_signing_key_with_hedging. A capacity that cannot hold every signature is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_sign(
    key: *const SigningKey,
    message: *const u8,
    message_length: usize,
    random: RandomFn,
    context: *mut c_void,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    exported! {
        let (key, message) = (&handle("key", key)?.0, input("message", message, message_length)?);
        let sink = Sink(buffer, capacity, length);
        // Lengths vary, so a smaller buffer would fail only now and then.
        sink.reserve(key.scheme().max_signature_bytes())?;
        let hedged = random.is_none().then(|| key.with_hedging());
        let key = hedged.as_ref().unwrap_or(key);
        sink.write(&[key.sign_bytes(message, source(random, context)?)?.as_bytes()])
    }
}

/// Returns ISOGAUSS_STATUS_OK if the signature is this key's for the message, and
/// ISOGAUSS_STATUS_BAD_SIGNATURE if it is not. Treat every other status as a refusal too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_verify(
    key: *const VerifyingKey,
    message: *const u8,
    message_length: usize,
    signature: *const u8,
    signature_length: usize,
) -> Status {
    exported! {
        let (key, message) = (&handle("key", key)?.0, input("message", message, message_length)?);
        let signature = input("signature", signature, signature_length)?;
        Ok(key.verify_bytes(message, &signature.into())?)
    }
}
