//! Noise for a polynomial in a residue number system: one row for each prime.

use isogauss::{DiscreteGaussian, Error, Keystream, Moduli};

const PRIMES: [u64; 3] = [
    0xfff_ffff_fffc_0001,
    0xfff_ffff_ff84_0001,
    0xfff_ffff_ff6a_0001,
];
const DEGREE: usize = 4096;

fn main() -> Result<(), Error> {
    let moduli = Moduli::new(&PRIMES)?;
    let gaussian = DiscreteGaussian::builder().sigma("3.2").build()?;
    let mut sampler = gaussian.sampler(Keystream::from_os()?);

    // A scaled message, and then the same noise in every row.
    let message = vec![1i64 << 40; DEGREE];
    let mut rows = vec![vec![0; DEGREE]; PRIMES.len()];
    moduli.reduce(&mut rows, &message)?;
    sampler.add_to(&mut rows, &moduli)?;

    for (prime, row) in PRIMES.iter().zip(&rows) {
        println!("modulo {prime}: {:?}", &row[..4]);
    }
    Ok(())
}
