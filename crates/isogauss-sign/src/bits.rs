//! Fields of bits, packed most significant first, for every scheme.
//!
//! Branches and addresses depend on the fields' widths alone, so their values may be secret.

/// Appends fields to a buffer. For secrets, reserve its full length first, or growth leaves copies.
pub struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// Its low `count` bits, fewer than 32, are not yet in `bytes`.
    pending: u64,
    count: u32,
}

impl<'a> Writer<'a> {
    pub fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self {
            bytes,
            pending: 0,
            count: 0,
        }
    }

    /// Appends the low `width` bits of `value`, at most 32.
    #[inline]
    pub fn put(&mut self, value: u32, width: u32) {
        self.pending = self.pending << width | u64::from(value) & ((1 << width) - 1);
        self.count += width;
        if self.count >= 32 {
            self.count -= 32;
            let word = (self.pending >> self.count) as u32;
            self.bytes.extend_from_slice(&word.to_be_bytes());
        }
    }

    /// Fills the last byte with zeros.
    pub fn finish(self) {
        let word = (self.pending << (32 - self.count)) as u32;
        let length = self.count.div_ceil(8) as usize;
        self.bytes.extend_from_slice(&word.to_be_bytes()[..length]);
    }
}

/// Reads fields. Past the end it reads zeros, so check [`Self::position`] afterwards.
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// The number of bits read so far.
    pub fn position(&self) -> usize {
        self.position
    }

    /// A word whose top 57 bits are the next ones.
    #[inline]
    pub fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            word
        });
        u64::from_be_bytes(word) << (self.position % 8)
    }

    #[inline]
    pub fn skip(&mut self, width: u32) {
        self.position += width as usize;
    }

    /// The next field, of 1 to 32 bits.
    #[inline]
    pub fn take(&mut self, width: u32) -> u32 {
        let value = self.peek() >> (64 - width);
        self.skip(width);
        value as u32
    }

    /// The next field, of 1 to 32 bits in two's complement.
    #[inline]
    pub fn take_signed(&mut self, width: u32) -> i32 {
        (self.take(width) << (32 - width)) as i32 >> (32 - width)
    }

    /// The next fields, of 1 to 14 bits in two's complement. Their number is a multiple of 4.
    #[inline]
    pub fn fill_signed(&mut self, width: u32, values: &mut [i16]) {
        for four in values.as_chunks_mut::<4>().0 {
            let word = self.peek() as i64;
            *four = [0, 1, 2, 3].map(|i| (word << (i * width) >> (64 - width)) as i16);
            self.skip(4 * width);
        }
    }

    /// Whether every unread bit is zero. Its time depends on them.
    pub fn rest_is_zero(&self) -> bool {
        let later = self.bytes.iter().skip(self.position / 8 + 1);
        later.fold(self.peek(), |any, &byte| any | u64::from(byte)) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::{Reader, Writer};

    #[test]
    fn fields_pack_most_significant_first() {
        let mut bytes = vec![0xAA];
        let mut writer = Writer::new(&mut bytes);
        for (value, width) in [(0b101, 3), (-2i32 as u32, 6), (0x8000_0001, 32)] {
            writer.put(value, width);
        }
        writer.finish();
        assert_eq!(bytes, [0xAA, 0xBF, 0x40, 0, 0, 0, 0x80]);

        let mut reader = Reader::new(&bytes[1..]);
        assert_eq!((reader.take(3), reader.take_signed(6)), (0b101, -2));
        assert_eq!(reader.take(31), 0x4000_0000);
        assert!(!reader.rest_is_zero());
        assert_eq!(reader.take(1), 1);
        assert!(reader.rest_is_zero());
        assert_eq!((reader.take(32), reader.position()), (0, 73));
    }
}
