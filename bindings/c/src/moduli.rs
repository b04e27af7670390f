//! Residues for many moduli.

use isogauss_bindings::check_disjoint;
use zeroize::Zeroizing;

use crate::int128::Int128;
use crate::pointers::{checked, create, destroy, exported, handle, input, output};
use crate::sampler::Sampler;
use crate::status::{Failure, Result, Status};

/// Public moduli, prepared to reduce secret integers in constant time.
pub struct Moduli(isogauss::Moduli);

/// One row of residues for each modulus. Set either `pointers`, or `array` and `stride`, and leave
/// the other null. Rows that overlap each other or a call's values are refused.
#[repr(C)]
pub struct Rows {
    /// The number of rows, which must be the number of moduli.
    pub count: usize,
    /// The residues in a row.
    pub length: usize,
    /// Row i starts at `pointers[i]`.
    pub pointers: *const *mut u64,
    /// Row i starts at array + i * stride.
    pub array: *mut u64,
    /// In elements, and at least `length`.
    pub stride: usize,
}

impl Rows {
    /// The address of each row, checked for its length.
    unsafe fn starts(&self, moduli: &Moduli) -> Result<Vec<*mut u64>> {
        let refuse = |message| Err(Failure(Status::Invalid, message));
        let (count, length, stride) = (moduli.0.iter().len(), self.length, self.stride);
        if self.count != count {
            return refuse(format!(
                "the number of rows is {}; give {count}, one for each modulus",
                self.count
            ));
        }
        if self.array.is_null() && length == 0 {
            return Ok(vec![self.array; count]);
        }
        if self.array.is_null() {
            // SAFETY: the caller keeps the header's rules.
            let rows = unsafe { input("rows->pointers", self.pointers, count) }?;
            return rows
                .iter()
                .map(|&row| checked("a row", row, length))
                .collect();
        }
        if !self.pointers.is_null() {
            return refuse("rows has both pointers and an array; leave one null".into());
        }
        if stride < length {
            return refuse(format!(
                "the stride is {stride}; give at least the length, {length}"
            ));
        }
        let extent = stride.saturating_mul(count - 1).saturating_add(length);
        let array = checked("rows->array", self.array, extent)?;
        Ok(Vec::from_iter(
            (0..count).map(|i| array.wrapping_add(i * stride)),
        ))
    }
}

/// The moduli and their rows, which share no memory with each other or with `values`.
unsafe fn open<'a, T>(
    moduli: *const Moduli,
    rows: *const Rows,
    values: &[T],
) -> Result<(&'a isogauss::Moduli, Vec<&'a mut [u64]>)> {
    // SAFETY: the caller keeps the header's rules, and no slice is made until none overlaps.
    unsafe {
        let (moduli, rows) = (handle("moduli", moduli)?, handle("rows", rows)?);
        let (starts, length) = (rows.starts(moduli)?, rows.length);
        let arrays = starts
            .iter()
            .map(|row| (row.addr(), length * size_of::<u64>()));
        check_disjoint(arrays.chain([(values.as_ptr().addr(), size_of_val(values))]))?;
        let slices = starts.into_iter().map(|row| output("a row", row, length));
        Ok((&moduli.0, slices.collect::<Result<_>>()?))
    }
}

/// One value for each column of `rows`.
unsafe fn columns<'a, T>(values: *const T, rows: *const Rows) -> Result<&'a [T]> {
    // SAFETY: the caller's promise is passed on.
    unsafe { input("values", values, handle("rows", rows)?.length) }
}

fn joined(values: &[Int128]) -> Zeroizing<Vec<i128>> {
    let join = |x: &Int128| i128::from(x.high) << 64 | i128::from(x.low);
    Zeroizing::new(values.iter().map(join).collect())
}

/// Prepares `count` moduli, which need not be prime. Zero is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_new(
    moduli: *const u64,
    count: usize,
    out: *mut *mut Moduli,
) -> Status {
    exported! {
        create(out, || Ok(Moduli(isogauss::Moduli::new(input("moduli", moduli, count)?)?)))
    }
}

/// The same for moduli up to 2^64, which is {0, 1}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_new_i128(
    moduli: *const Int128,
    count: usize,
    out: *mut *mut Moduli,
) -> Status {
    exported! {
        create(out, || Ok(Moduli(isogauss::Moduli::new(&joined(input("moduli", moduli, count)?))?)))
    }
}

/// Frees moduli. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_free(moduli: *mut Moduli) {
    // SAFETY: the caller keeps the header's rules.
    unsafe { destroy(moduli) }
}

/// Draws one sample for each column, and sets every row to its residues of those same samples, in
/// constant time. If the source fails, the first columns may have been written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_sampler_fill_residues(
    sampler: *mut Sampler,
    rows: *const Rows,
    moduli: *const Moduli,
) -> Status {
    exported! {
        let (moduli, rows) = open::<u8>(moduli, rows, &[])?;
        Ok(handle("sampler", sampler)?.0.with(|sampler| sampler.fill_residues(rows, moduli))?)
    }
}

/// Draws one sample for each column, and adds it to every row, modulo that row's modulus. A row with
/// a value that is not below its modulus is refused. After any failure the rows are as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_sampler_add_to(
    sampler: *mut Sampler,
    rows: *const Rows,
    moduli: *const Moduli,
) -> Status {
    exported! {
        let (moduli, rows) = open::<u8>(moduli, rows, &[])?;
        Ok(handle("sampler", sampler)?.0.with(|sampler| sampler.add_to(rows, moduli))?)
    }
}

/// Sets every row to its residues of the caller's own `rows->length` values, in constant time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_reduce_i64(
    moduli: *const Moduli,
    rows: *const Rows,
    values: *const i64,
) -> Status {
    exported! {
        let values = columns(values, rows)?;
        let (moduli, rows) = open(moduli, rows, values)?;
        Ok(moduli.reduce(rows, values)?)
    }
}

/// The same for 128 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_reduce_i128(
    moduli: *const Moduli,
    rows: *const Rows,
    values: *const Int128,
) -> Status {
    exported! {
        let values = columns(values, rows)?;
        let (moduli, rows) = open(moduli, rows, values)?;
        Ok(moduli.reduce(rows, &joined(values))?)
    }
}

/// Adds the caller's own `rows->length` values to every row, as `isogauss_sampler_add_to` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_add_to_i64(
    moduli: *const Moduli,
    rows: *const Rows,
    values: *const i64,
) -> Status {
    exported! {
        let values = columns(values, rows)?;
        let (moduli, rows) = open(moduli, rows, values)?;
        Ok(moduli.add_to(rows, values)?)
    }
}

/// The same for 128 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isogauss_moduli_add_to_i128(
    moduli: *const Moduli,
    rows: *const Rows,
    values: *const Int128,
) -> Status {
    exported! {
        let values = columns(values, rows)?;
        let (moduli, rows) = open(moduli, rows, values)?;
        Ok(moduli.add_to(rows, &joined(values))?)
    }
}
