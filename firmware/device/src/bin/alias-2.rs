//! The first batch of an epoch of `alias-2`. Keep the pool for the batches that follow.

#![no_std]
#![no_main]

use isogauss_core::arch::Cpu;
use isogauss_core::epoch::Pool;
use isogauss_core::lane::Secret;
use isogauss_firmware::tables::alias_2::{SCHEDULE, TABLE};

isogauss_firmware::program!(|source, out| {
    let mut random = Secret::<u8, { TABLE.coarse_bytes() }>::default();
    let (mut pool, mut batch) = (Pool::default(), Secret::<i8, _>::default());
    let plan = (Cpu::Portable, &SCHEDULE);
    TABLE.fill_from_pool(plan, source, &mut random.0, &mut pool, &mut batch.0)?;
    for (out, &sample) in out.iter_mut().zip(&batch.0) {
        *out = sample.into();
    }
    Ok(())
});
