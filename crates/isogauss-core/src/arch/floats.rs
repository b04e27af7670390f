//! Arithmetic on doubles that does not depend on the host's floating-point modes.
//!
//! A program that calls us may have set a directed rounding, flush-to-zero or traps. All our error
//! bounds, and the compiler, assume the defaults: round to nearest, subnormals kept, and no traps.

use core::hint::black_box;

/// Runs `work` in the default modes, and then puts the caller's back, even after a panic.
///
/// It sets them on x86 and 64-bit Arm. Elsewhere, `work` must ask [`in_force`].
#[inline(always)]
pub fn with_defaults<T>(mut work: impl FnOnce() -> T) -> T {
    if !is_default() {
        return with_control(control::DEFAULT, work);
    }
    // No arithmetic may run ahead of the test, where it could trap.
    fence(&mut work);
    work()
}

#[inline(always)]
fn is_default() -> bool {
    control::read() & !control::FLAGS == control::DEFAULT
}

/// Spares very short calls the reading of the control register, which stalls x86 for 5 ns.
///
/// It reads that on the first call and on every 256th, and in between tries the rounding with two
/// sums. So it may miss flush-to-zero or traps for a while. Work that meets no subnormal and no
/// invalid number can then notice only a trap on inexact results.
#[derive(Debug, Default)]
pub struct Watch(u8);

impl Watch {
    /// Whether such work may do without [`with_defaults`]. It must [`fence`] its inputs.
    #[inline(always)]
    pub fn trusts(&mut self) -> bool {
        let trusted = self.0 > 0 && rounds_to_nearest();
        self.0 = match trusted {
            true => self.0 - 1,
            false => u8::MAX * u8::from(is_default()),
        };
        trusted
    }
}

#[cold]
#[inline(never)]
fn with_control<T>(wanted: u64, mut work: impl FnOnce() -> T) -> T {
    struct Restore(u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            control::write(self.0);
        }
    }
    let _host = Restore(control::read());
    control::write(wanted);
    // The compiler takes arithmetic to be pure, and would move it across a switch of mode. It
    // cannot start before its inputs leave the first fence, nor end after its result enters the
    // second, and blocks of assembly keep their order.
    fence(&mut work);
    let mut result = work();
    fence(&mut result);
    result
}

/// For all that the compiler knows, this reads and changes `value` and all that it points to.
#[inline(always)]
#[allow(unused_variables)] // No mode is switched on other targets.
pub fn fence<T>(value: &mut T) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the template is a comment, so nothing runs.
    unsafe {
        core::arch::asm!("/* {} */", in(reg) value, options(nostack, preserves_flags));
    }
}

/// Inside [`with_defaults`], whether the default modes hold.
#[inline(always)]
pub fn in_force() -> bool {
    control::KNOWN || probe()
}

/// Whether sums round to nearest and subnormals are kept, by trying.
fn probe() -> bool {
    rounds_to_nearest() && (black_box(f64::from_bits(1)) * black_box(2.0)).to_bits() == 2
}

/// Every other rounding takes both sums the same way.
#[inline(always)]
fn rounds_to_nearest() -> bool {
    let one = black_box(1.0);
    one + 0.25 * f64::EPSILON < one + 0.75 * f64::EPSILON
}

/// MXCSR. On 32-bit x86 the x87 control word lies above it, as conversions still use that unit.
#[cfg(all(
    any(target_arch = "x86", target_arch = "x86_64"),
    target_feature = "sse2"
))]
mod control {
    use core::arch::asm;

    const X87: bool = cfg!(target_arch = "x86");
    pub const KNOWN: bool = true;
    pub const DEFAULT: u64 = if X87 { 0x037F << 32 | 0x1F80 } else { 0x1F80 };
    /// These record exceptions that have happened, and control nothing.
    pub const FLAGS: u64 = 0x3F;

    #[inline(always)]
    pub fn read() -> u64 {
        let (mut sse, mut x87) = (0u32, 0u16);
        // SAFETY: each instruction stores into a live local of its size.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) &raw mut sse, options(nostack, preserves_flags));
            if X87 {
                asm!("fnstcw [{}]", in(reg) &raw mut x87, options(nostack, preserves_flags));
            }
        }
        u64::from(x87) << 32 | u64::from(sse)
    }

    pub fn write(word: u64) {
        let (sse, x87) = (word as u32, (word >> 32) as u16);
        // SAFETY: the word is the default or one that was read, so no reserved bit is set. Our own
        // x87 exceptions are cleared first, or the host's traps would fire on them later.
        unsafe {
            asm!("ldmxcsr [{}]", in(reg) &raw const sse, options(nostack));
            if X87 {
                asm!("fnclex", "fldcw [{}]", in(reg) &raw const x87, options(nostack));
            }
        }
    }
}

/// FPCR.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod control {
    use core::arch::asm;

    pub const KNOWN: bool = true;
    pub const DEFAULT: u64 = 0;
    pub const FLAGS: u64 = 0;

    #[inline(always)]
    pub fn read() -> u64 {
        let word;
        // SAFETY: any program may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: u64) {
        // SAFETY: the word is the default or one that was read, so no reserved bit is set.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack, preserves_flags)) };
    }
}

/// No register that we know, so nothing is switched.
#[cfg(not(any(
    all(
        any(target_arch = "x86", target_arch = "x86_64"),
        target_feature = "sse2"
    ),
    all(target_arch = "aarch64", target_feature = "neon")
)))]
mod control {
    pub const KNOWN: bool = false;
    pub const DEFAULT: u64 = 0;
    pub const FLAGS: u64 = 0;

    pub fn read() -> u64 {
        DEFAULT
    }

    pub fn write(_: u64) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;

    /// The three directed roundings, and flush-to-zero.
    const OTHERS: [u64; 4] = match cfg!(target_arch = "aarch64") {
        true => [1 << 22, 2 << 22, 3 << 22, 1 << 24],
        false => [0x3F80, 0x5F80, 0x7F80, 0x9FC0],
    };

    #[test]
    fn other_modes_are_seen_replaced_and_restored() {
        assert!(probe());
        for word in OTHERS {
            with_control(word, || {
                assert!(!probe() && with_defaults(probe));
                assert_eq!(control::read() & !control::FLAGS, word);
            });
        }
    }

    #[test]
    fn arithmetic_stays_on_its_side_of_a_switch() {
        let (x, y) = black_box((1.0, 0.25 * f64::EPSILON));
        let sum = |word| with_control(word, move || x + y);
        let sums = [sum(OTHERS[0]), sum(OTHERS[1]), x + y];
        assert!(sums[0] != sums[1] && sums[2] == 1.0);
    }
}
