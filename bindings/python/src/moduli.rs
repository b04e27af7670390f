//! Residues for many moduli.

use isogauss::Sample;
use isogauss_bindings::check_disjoint;
use pyo3::prelude::*;
use zeroize::Zeroizing;

use crate::arrays::{Bytes, read, with_type, write};
use crate::error::Result;

#[pyclass(frozen, module = "isogauss._native")]
pub struct Moduli(pub isogauss::Moduli);

/// The rows, unless they overlap each other or `values`.
pub fn slices<'a, T>(rows: &'a mut [Bytes], values: &[T]) -> Result<Vec<&'a mut [u64]>> {
    let arrays = rows
        .iter()
        .map(|row| (row.buf_ptr().addr(), row.len_bytes()));
    check_disjoint(arrays.chain([(values.as_ptr().addr(), size_of_val(values))]))?;
    rows.iter_mut().map(write).collect()
}

impl Moduli {
    fn put_slice<T: Sample>(
        &self,
        py: Python,
        rows: &mut [Bytes],
        values: &[T],
        add: bool,
    ) -> Result<()> {
        let rows = slices(rows, values)?;
        Ok(py.detach(|| match add {
            true => self.0.add_to(rows, values),
            false => self.0.reduce(rows, values),
        })?)
    }
}

#[pymethods]
impl Moduli {
    #[new]
    fn new(moduli: Vec<u128>) -> Result<Self> {
        Ok(Self(isogauss::Moduli::new(&moduli)?))
    }

    fn put(
        &self,
        py: Python,
        mut rows: Vec<Bytes>,
        values: Bytes,
        code: &str,
        add: bool,
    ) -> Result<()> {
        with_type!(code, T => self.put_slice(py, &mut rows, read::<T>(&values)?, add))
    }

    fn put_integers(
        &self,
        py: Python,
        mut rows: Vec<Bytes>,
        values: Vec<i128>,
        add: bool,
    ) -> Result<()> {
        self.put_slice(py, &mut rows, &Zeroizing::new(values), add)
    }
}
