//! Signing.

use isogauss_core::arch::Cpu;
use isogauss_core::ct::{Signs, declassify};
use zeroize::Zeroizing;

use super::bounds::{B, KEY_BOUNDS, all, key_margin, w_margin, z_margin};
use super::codec::{
    NAME, PUBLIC_BITS, PUBLIC_KEY_BYTES, SECRET_BITS, SIGNATURE_BYTES, Z_BITS, pack, unpack,
};
use super::hash::{self, Hash, Rounded, multipliers};
use super::ring::{self, Multiplier, N, Poly, Q, Rotations};
use crate::algorithm::Hedging;
use crate::error::{damaged, stuck_source};
use crate::hedge::{self, Hedge};
use crate::message::Message;
use crate::{RandomSource, Result, checksum};

/// An attempt fails with probability 0.685, so all of these fail with less than 2^-128.
const ATTEMPTS: usize = 256;
/// The 23 bits of a random word that are used. With all of them set, the word is skipped.
const FIELD: i32 = 2 * B + 1;

pub struct Signer {
    cpu: Cpu,
    hedge: Hedge,
    a: Box<[Multiplier; 2]>,
    /// s, e1 and e2.
    secrets: Box<Zeroizing<[Rotations; 3]>>,
}

impl Signer {
    /// Also gives the bytes of the public key.
    pub fn new(cpu: Cpu, secret_key: &[u8]) -> Result<(Self, Vec<u8>)> {
        let (seed, fields) = secret_key.split_first_chunk().expect("a whole key");
        // The seed is part of the public key.
        let seed = declassify(*seed);
        let mut signer = Self {
            cpu,
            hedge: Hedge::new(NAME, "", secret_key),
            a: multipliers(cpu, &seed),
            secrets: Box::new(Zeroizing::new([[[0; N]; 2]; 3])),
        };
        let margin = cpu.vectorize(
            #[inline(always)]
            || signer.load(fields),
        );
        // Every key that key generation gives passes.
        if declassify(margin < 0) {
            return Err(damaged("its coefficients are too large"));
        }
        checksum::check(NAME, fields, &seed)?;
        let mut public_key = Vec::with_capacity(PUBLIC_KEY_BYTES);
        public_key.extend(seed);
        let both = cpu.vectorize(
            #[inline(always)]
            || signer.public_polynomials(),
        );
        // These are the public key.
        for t in &declassify(both) {
            pack(&mut public_key, t, PUBLIC_BITS);
        }
        Ok((signer, public_key))
    }

    /// Reads s, e1 and e2, and gives their margin.
    #[inline(always)]
    fn load(&mut self, fields: &[u8]) -> i32 {
        let (mut p, mut margin) = (Zeroizing::new([0; N]), 0);
        for (i, rotations) in self.secrets.iter_mut().enumerate() {
            unpack(fields, i, SECRET_BITS, &mut p);
            margin |= key_margin(&p, KEY_BOUNDS[i]);
            ring::set_rotations(rotations, &p);
        }
        margin
    }

    /// t1 and t2, in [0, q).
    #[inline(always)]
    fn public_polynomials(&self) -> [Poly; 2] {
        let (mut work, mut both) = (Zeroizing::new([[0; N]; 2]), [[0; N]; 2]);
        let ([values, scratch], signs) = (&mut *work, Signs::new());
        ring::transform(&self.secrets[0][1], values, scratch);
        for (i, t) in both.iter_mut().enumerate() {
            self.a[i].times(values, t, scratch);
            ring::add_sparse(t, 1, &self.secrets[1 + i], &[0]);
            ring::center(t);
            for x in t {
                *x += Q & signs.negative(*x as u32) as i32;
            }
        }
        both
    }

    pub fn sign(
        &self,
        message: &mut dyn Message,
        source: &mut dyn RandomSource,
        hedging: Hedging,
    ) -> Result<Vec<u8>> {
        let digest = hash::digest(message)?;
        if hedging == Hedging::UnlessFrozen {
            return self.sign_from(&digest, source);
        }
        let key = self.hedge.mix(source)?.absorb(&digest).finish();
        self.sign_from(&digest, &mut hedge::keystream(key, self.cpu))
    }

    /// Signs with no hedging.
    fn sign_from(&self, digest: &Hash, source: &mut dyn RandomSource) -> Result<Vec<u8>> {
        let mut work = Zeroizing::new([[0; N]; 5]);
        let mut words = Zeroizing::new([[0; 4]; N]);
        let mut rounded = Zeroizing::new([[0; N]; 2]);
        for _ in 0..ATTEMPTS {
            let (h, margin) = self.cpu.vectorize(
                #[inline(always)]
                || {
                    draw_y(source, &mut words, &mut work[0])?;
                    Result::<_>::Ok(self.attempt(digest, &mut work, &mut rounded))
                },
            )?;
            // Only the verdict comes out: not which test failed, nor where. The chance that z
            // passes is the same for every s, and w is masked by a y.
            if declassify(margin >= 0) {
                let mut signature = Vec::with_capacity(SIGNATURE_BYTES);
                // An accepted z is the signature.
                pack(&mut signature, &declassify(work[0]), Z_BITS);
                signature.extend(h);
                return Ok(signature);
            }
        }
        Err(stuck_source())
    }

    /// Turns y, the first polynomial of `work`, into z. Gives h and the attempt's margin.
    #[inline(always)]
    fn attempt(&self, digest: &Hash, work: &mut [Poly; 5], rounded: &mut Rounded) -> (Hash, i32) {
        let [y, values, scratch, both @ ..] = work;
        ring::transform(y, values, scratch);
        for (i, v) in both.iter_mut().enumerate() {
            self.a[i].times(values, v, scratch);
            ring::center(v);
            hash::round(v, &mut rounded[i]);
        }
        // h hashes the message and a fresh y, and nothing of the secret key.
        let h = declassify(hash::commit(rounded, digest));
        let c = hash::challenge(&h);
        ring::add_sparse(y, 1, &self.secrets[0], &c);
        let mut margin = all(y, z_margin);
        for (w, e) in both.iter_mut().zip(&self.secrets[1..]) {
            ring::add_sparse(w, -1, e, &c);
            margin |= all(w, w_margin);
        }
        (h, margin)
    }
}

/// Draws y uniformly from [-B, B]^N, and reads no word that it does not need.
#[inline(always)]
fn draw_y(source: &mut dyn RandomSource, words: &mut [[u8; 4]; N], y: &mut Poly) -> Result<()> {
    let mut kept = 0;
    for _ in 0..ATTEMPTS {
        source.fill_bytes(words[kept..].as_flattened_mut())?;
        for (x, &word) in y[kept..].iter_mut().zip(&words[kept..]) {
            *x = (i32::from_le_bytes(word) & FIELD) - B;
        }
        // Which words are skipped says nothing of those that are kept.
        if declassify(all(y, |x| B - x) >= 0) {
            return Ok(());
        }
        let fresh = kept..N;
        for i in fresh {
            y[kept] = y[i];
            // The same.
            kept += usize::from(declassify(y[i] <= B));
        }
    }
    Err(stuck_source())
}
