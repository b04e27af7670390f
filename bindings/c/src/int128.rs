//! A type that C lacks.

/// The integer high * 2^64 + low.
#[repr(C)]
pub struct Int128 {
    /// The low 64 bits.
    pub low: u64,
    /// The high 64 bits, with the sign.
    pub high: i64,
}

impl From<i128> for Int128 {
    #[inline]
    fn from(value: i128) -> Self {
        let (low, high) = (value as u64, (value >> 64) as i64);
        Self { low, high }
    }
}
