//! Records what one run declassifies, and gives those values to later runs in place of their own.
//!
//! Two secrets hardly ever declassify the same values by chance: a signer declassifies a hash. With
//! the tape they always do, so their whole traces must be equal, trial for trial. It also brings a
//! rejection loop to its end on a secret of all zeros.

use std::cell::{Cell, RefCell};

use isogauss_core::ct::set_declassify_hook;

thread_local! {
    static RECORDED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static UNPLAYED: Cell<&'static mut [u8]> = const { Cell::new(&mut []) };
}

/// Runs `work`, and returns the bytes of all that it declassifies.
pub fn record(work: impl FnOnce()) -> Vec<u8> {
    set_declassify_hook(|start, length| {
        // SAFETY: the hook is given a live value, and none that is declassified has padding.
        let value = unsafe { std::slice::from_raw_parts(start, length) };
        RECORDED.with_borrow_mut(|tape| tape.extend(value));
    });
    work();
    set_declassify_hook(|_, _| ());
    RECORDED.take()
}

/// Runs `work`, exchanging each value that it declassifies with the next bytes of `tape`.
/// The tape must be a recording of the same work.
pub fn play<T>(tape: &mut [u8], work: impl FnOnce() -> T) -> T {
    // SAFETY: the reference is dropped before this function returns.
    UNPLAYED.set(unsafe { &mut *std::ptr::from_mut(tape) });
    set_declassify_hook(|start, length| {
        if let Some((now, later)) = UNPLAYED.take().split_at_mut_checked(length) {
            // SAFETY: the hook is given a live value. Up to a leak, these bytes were one of its type;
            // after one, the guest is only watched until it is abandoned.
            unsafe { std::slice::from_raw_parts_mut(start, length) }.swap_with_slice(now);
            UNPLAYED.set(later);
        }
    });
    let result = work();
    set_declassify_hook(|_, _| ());
    UNPLAYED.take();
    result
}
