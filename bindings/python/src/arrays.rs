//! Work on NumPy's memory, without the GIL and without ignoring Ctrl-C.

#![allow(unsafe_code)]

use std::ops::Range;
use std::time::{Duration, Instant};

use bytemuck::Pod;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::error::Result;

/// The bytes of an array. The export keeps them alive and in place.
pub type Bytes = PyBuffer<u8>;

/// The start and the length of a buffer as values of `T`.
fn parts<T: Pod>(buffer: &Bytes, write: bool) -> Result<(*mut T, usize)> {
    let (start, count) = (
        buffer.buf_ptr().cast::<T>(),
        buffer.len_bytes() / size_of::<T>(),
    );
    if count == 0 {
        Ok((std::ptr::dangling_mut(), 0))
    } else if !buffer.is_c_contiguous() || !start.is_aligned() || (write && buffer.readonly()) {
        Err(PyValueError::new_err("the array is strided, misaligned or read-only").into())
    } else {
        Ok((start, count))
    }
}

pub fn read<T: Pod>(buffer: &Bytes) -> Result<&[T]> {
    let (start, count) = parts(buffer, false)?;
    // SAFETY: the memory is checked, and any bits are a `T`. As with NumPy's own functions, the
    // caller must not change an array from another thread meanwhile.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

pub fn write<T: Pod>(buffer: &mut Bytes) -> Result<&mut [T]> {
    let (start, count) = parts(buffer, true)?;
    // SAFETY: as for `read`. The Python layer never passes an output that overlaps an input.
    Ok(unsafe { std::slice::from_raw_parts_mut(start, count) })
}

/// Calls `work` on the memory of a new, contiguous array of `T`. It asks for no format or shape, which
/// take NumPy longer to describe than a short draw takes.
pub fn with_plain<T: Pod>(
    array: &Bound<PyAny>,
    work: impl FnOnce(&mut [T]) -> Result<()>,
) -> Result<()> {
    let mut view = ffi::Py_buffer::new();
    // SAFETY: the object is live, and this thread holds the interpreter.
    if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), &mut view, ffi::PyBUF_WRITABLE) } != 0 {
        return Err(PyErr::fetch(array.py()).into());
    }
    let outcome = match view.len as usize {
        0 => work(&mut []),
        length => {
            // SAFETY: the export is that many writable bytes, which no other thread has seen yet.
            let bytes = unsafe { std::slice::from_raw_parts_mut(view.buf.cast::<u8>(), length) };
            bytemuck::try_cast_slice_mut(bytes)
                .map_err(|_| PyValueError::new_err("the array is misaligned").into())
                .and_then(work)
        }
    };
    // SAFETY: the export succeeded, and nothing borrows it any more.
    unsafe { ffi::PyBuffer_Release(&mut view) };
    outcome
}

/// Copies an array that is known to hold doubles to the start of `to`, as cheaply as [`with_plain`].
/// Gives their number, or `None` if they are strided or too many.
pub fn copy_doubles(array: &Bound<PyAny>, to: &mut [f64]) -> Option<usize> {
    let mut view = ffi::Py_buffer::new();
    // SAFETY: the object is live, and this thread holds the interpreter.
    if unsafe { ffi::PyObject_GetBuffer(array.as_ptr(), &mut view, ffi::PyBUF_SIMPLE) } != 0 {
        PyErr::take(array.py());
        return None;
    }
    let count = view.len as usize / size_of::<f64>();
    let copied = to.get_mut(..count).map(|to| {
        for (i, value) in to.iter_mut().enumerate() {
            // SAFETY: the export has at least that many doubles, at any alignment.
            *value = unsafe { view.buf.cast::<f64>().add(i).read_unaligned() };
        }
        count
    });
    // SAFETY: the export succeeded, and nothing borrows it any more.
    unsafe { ffi::PyBuffer_Release(&mut view) };
    copied
}

/// Calls `work` on consecutive ranges that cover `0..count`, and at least once.
///
/// Methods differ in speed a millionfold, so ranges grow until one takes a millisecond. Signals are
/// handled about twenty times a second, since taking the GIL back can be slow.
pub fn in_pieces(
    py: Python,
    count: usize,
    mut work: impl FnMut(Range<usize>) -> isogauss_bindings::Result<()> + Send,
) -> Result<()> {
    let (mut done, mut piece) = (0, 1024);
    loop {
        py.detach(|| {
            let (start, mut before) = (Instant::now(), Duration::ZERO);
            loop {
                let end = count.min(done + piece);
                work(done..end)?;
                done = end;
                let now = start.elapsed();
                if done == count || now > Duration::from_millis(50) {
                    return isogauss_bindings::Result::Ok(());
                }
                piece <<= u8::from(now - before < Duration::from_millis(1));
                before = now;
            }
        })?;
        if done == count {
            return Ok(());
        }
        py.check_signals()?;
    }
}

/// Evaluates `$body` with `$type` as the integer type that NumPy's code, such as `i8`, names.
macro_rules! with_type {
    ($code:expr, $type:ident => $body:expr) => {
        with_type!($code, $type => $body;
            "i1" i8, "i2" i16, "i4" i32, "i8" i64, "u1" u8, "u2" u16, "u4" u32, "u8" u64)
    };
    ($code:expr, $type:ident => $body:expr; $($name:literal $int:ty),*) => {
        match $code {
            $($name => {
                type $type = $int;
                $body
            })*
            _ => Err(pyo3::exceptions::PyTypeError::new_err("the array must hold integers").into()),
        }
    };
}

pub(crate) use with_type;
