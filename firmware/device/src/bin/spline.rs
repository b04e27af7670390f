//! The first batch of an epoch of `spline`. Keep the pool for the batches that follow.

#![no_std]
#![no_main]

use isogauss_core::arch::Cpu;
use isogauss_core::epoch::Pool;
use isogauss_core::lane::Secret;
use isogauss_firmware::tables::spline::{BIAS, SCHEDULE, TABLE};

isogauss_firmware::program!(|source, out| {
    let mut random = Secret::<u8, { TABLE.batch_bytes() }>::default();
    let (plan, mut pool) = ((Cpu::Portable, &SCHEDULE), Pool::<4>::default());
    TABLE.fill(plan, source, &mut random.0, &mut pool, out)?;
    for value in out {
        *value += BIAS;
    }
    Ok(())
});
