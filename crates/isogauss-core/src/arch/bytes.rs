//! Integers that a kernel writes as bytes.

/// A primitive integer.
///
/// # Safety
///
/// The type has no padding, and any bits are one of its values.
pub unsafe trait Integer: Copy {}

// SAFETY: these are primitive integers.
unsafe impl Integer for i8 {}
// SAFETY: as above.
unsafe impl Integer for i16 {}
// SAFETY: as above.
unsafe impl Integer for i32 {}
// SAFETY: as above.
unsafe impl Integer for i64 {}
// SAFETY: as above.
unsafe impl Integer for i128 {}

/// Lets `write` set all of `values`, as little-endian bytes.
#[inline(always)]
pub(crate) fn write_bytes<T: Integer>(values: &mut [T], write: impl FnOnce(&mut [u8])) {
    let (start, length) = (values.as_mut_ptr().cast(), size_of_val(values));
    // SAFETY: these are the bytes of `values`, which the trait lets us read and write.
    let bytes = unsafe { core::slice::from_raw_parts_mut(start, length) };
    write(bytes);
    if cfg!(target_endian = "big") {
        bytes
            .chunks_exact_mut(size_of::<T>())
            .for_each(<[u8]>::reverse);
    }
}
