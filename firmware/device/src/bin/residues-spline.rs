//! A spline in 128-bit values, and its residues. It is for the leak check.

#![no_std]
#![no_main]

use isogauss_core::arch::Cpu;
use isogauss_core::epoch::Pool;
use isogauss_core::modulus::Modulus;
use isogauss_firmware::tables::MODULUS;
use isogauss_firmware::tables::residues_spline::{BIAS, SCHEDULE, TABLE};

isogauss_firmware::program!(|source, out| {
    let (mut random, mut wide) = ([0; TABLE.batch_bytes()], [0i128; _]);
    let (plan, mut pool) = ((Cpu::Portable, &SCHEDULE), Pool::<16>::default());
    TABLE.fill(plan, source, &mut random, &mut pool, &mut wide)?;
    let modulus = Modulus::new(MODULUS).unwrap();
    for (out, &value) in out.iter_mut().zip(&wide) {
        *out = modulus.reduce(value + BIAS) as i32;
    }
    Ok(())
});
