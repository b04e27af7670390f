//! The one exception to the rule against instructions of variable latency: expanding a Falcon key
//! divides secret binary64 numbers, and takes their square roots.

use std::hint::black_box;

#[inline(never)]
fn begin() {
    black_box(1);
}

#[inline(never)]
fn end() {
    black_box(2);
}

/// Runs `work`, in which the tracer allows those two operations and nothing else.
pub fn falcon_expansion<T>(work: impl FnOnce() -> T) -> T {
    begin();
    let result = black_box(black_box(work)());
    end();
    result
}

/// The addresses that a trace passes as the exception begins, and as it ends.
pub fn markers() -> [usize; 2] {
    [begin as fn() as usize, end as fn() as usize]
}
