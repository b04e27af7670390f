//! Key generation, and the raw forms of keys. All work on secret keys is constant time.

use isogauss::RandomSource;
use isogauss_core::arch::Cpu;
use isogauss_core::ct::declassify;
use isogauss_core::lane::Secret;
use isogauss_core::shuffled::{has_ties, sort};
use zeroize::Zeroizing;

use super::set::{N, Poly, SecretPoly, Set};
use crate::bits::{Reader, Writer};
use crate::error::{damaged, stuck_source};
use crate::residues::{self, Ntt};
use crate::{Result, checksum};

const SECRET_BITS: u32 = 3;
pub const SECRET_BYTES: usize = 2 * N * SECRET_BITS as usize / 8 + checksum::BYTES;
pub const PUBLIC_BYTES: usize = N * residues::BITS as usize / 8;

/// A draw fails one time in 24, so uniform bytes never fail this many.
const MAX_DRAWS: usize = 64;

/// A key pair as polynomials.
pub struct Pair {
    pub f: SecretPoly,
    /// 2h + 1.
    pub g: SecretPoly,
    /// −g/f modulo q, which is public.
    pub a: Poly,
}

impl Set {
    /// The bytes of a new secret key: f, h and their checksum.
    ///
    /// # Errors
    ///
    /// If the source fails.
    pub fn generate_on(
        &self,
        cpu: Cpu,
        source: &mut dyn RandomSource,
    ) -> Result<Zeroizing<Vec<u8>>> {
        // Whether a draw is dropped says nothing of the one that is kept.
        let invertible = |f: &Poly| declassify(Ntt::new(cpu, f).divide(&Ntt::new(cpu, f)));
        let f = self.sparse(cpu, source, invertible)?;
        let h = self.sparse(cpu, source, |_| true)?;
        let mut bytes = Zeroizing::new(Vec::with_capacity(SECRET_BYTES));
        let mut writer = Writer::new(&mut bytes);
        for &x in f.0.iter().chain(&h.0) {
            writer.put(x as u32, SECRET_BITS);
        }
        writer.finish();
        let sum = checksum::of(self.name, &bytes);
        bytes.extend(sum);
        Ok(bytes)
    }

    /// A uniform choice among the `suitable` polynomials with the set's weights.
    fn sparse(
        &self,
        cpu: Cpu,
        source: &mut dyn RandomSource,
        suitable: impl Fn(&Poly) -> bool,
    ) -> Result<SecretPoly> {
        let [ones, twos] = self.weights;
        let mut random = Secret::<u8, { 4 * N }>::default();
        let (mut items, mut poly) = (Secret::<i32, N>::default(), SecretPoly::default());
        for _ in 0..MAX_DRAWS {
            source.fill_bytes(&mut random.0)?;
            // An item is a random key of 29 bits, a random sign and a magnitude.
            for (i, (item, &word)) in items.0.iter_mut().zip(random.0.as_chunks().0).enumerate() {
                let magnitude = i32::from(i < twos) + i32::from(i < twos + ones);
                *item = i32::from_le_bytes(word) & !3 | magnitude;
            }
            sort(cpu, &mut items.0, 3);
            for (x, &item) in poly.0.iter_mut().zip(&items.0) {
                let sign = item << 29 >> 31;
                *x = (item & 3 ^ sign).wrapping_sub(sign) as i16;
            }
            // A tie would bias the order. The keys of a dropped draw are never used again.
            if !declassify(has_ties(cpu, &items.0, 3)) && suitable(&poly.0) {
                return Ok(poly);
            }
        }
        Err(stuck_source())
    }

    /// Reads a secret key. The rejection constant rests on its weights, so they are checked.
    pub(super) fn read_secret(&self, cpu: Cpu, bytes: &[u8]) -> Result<Pair> {
        let (fields, sum) = bytes.split_last_chunk().expect("a whole key");
        let (mut f, mut g) = (SecretPoly::default(), SecretPoly::default());
        let (mut reader, mut wrong) = (Reader::new(fields), 0);
        for poly in [&mut f.0, &mut g.0] {
            reader.fill_signed(SECRET_BITS, poly);
            let [ones, twos] = self.weights;
            for (square, expected) in [(0, N - ones - twos), (1, ones), (4, twos)] {
                let equal = |x: &i16| (x.wrapping_mul(*x) ^ square).wrapping_sub(1) as u16 >> 15;
                wrong |= poly.iter().map(equal).fold(0, u16::wrapping_add) ^ expected as u16;
            }
        }
        // Whether a key is valid is public.
        if declassify(wrong != 0) {
            return Err(damaged("its weights are not those of this set"));
        }
        g.0.iter_mut().for_each(|x| *x <<= 1);
        g.0[0] |= 1;

        let mut minus_g = SecretPoly::default();
        for (minus, x) in minus_g.0.iter_mut().zip(&g.0) {
            *minus = x.wrapping_neg();
        }
        let mut quotient = Ntt::new(cpu, &minus_g.0);
        // As above.
        if !declassify(quotient.divide(&Ntt::new(cpu, &f.0))) {
            return Err(damaged("f has no inverse"));
        }
        checksum::check(self.name, fields, sum)?;
        let quotient = quotient.into_coefficients();
        // This is the public key.
        let a = declassify(std::array::from_fn(|i| quotient[i] as i16));
        Ok(Pair { f, g, a })
    }
}

pub fn write_public(a: &Poly) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(PUBLIC_BYTES);
    residues::pack(&mut bytes, a.map(|x| x as u16));
    bytes
}

pub fn read_public(bytes: &[u8]) -> Result<Poly> {
    let mut a = [0; N];
    residues::unpack(bytes, &mut a)?;
    if a == [0; N] {
        return Err(damaged("it is all zeros"));
    }
    Ok(a)
}
