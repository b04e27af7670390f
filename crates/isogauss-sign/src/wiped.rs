//! Arrays of any length that are wiped on drop. `Secret` in core has a fixed length and no heap.

use std::ops::{Deref, DerefMut};

use isogauss_core::lane::wipe;
use zeroize::DefaultIsZeroes;

/// Like `Zeroizing`, but with one bulk fill in the place of a volatile write for each element.
pub struct Secrets<T: DefaultIsZeroes>(Box<[T]>);

/// `length` zeros.
pub fn secrets<T: DefaultIsZeroes>(length: usize) -> Secrets<T> {
    Secrets(vec![T::default(); length].into())
}

impl<T: DefaultIsZeroes> Drop for Secrets<T> {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

impl<T: DefaultIsZeroes> Deref for Secrets<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: DefaultIsZeroes> DerefMut for Secrets<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
