//! Requests to Valgrind's Memcheck, whose "undefined" bits stand for secret ones.
//!
//! Outside Valgrind, and on processors other than x86-64, they do nothing.

const COUNT_ERRORS: usize = 0x1201;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;
const GET_VALIDITY: usize = 0x4d43_0008;

#[cfg(target_arch = "x86_64")]
fn request(code: usize, [a, b, c]: [usize; 3]) -> usize {
    let words = [code, a, b, c, 0, 0];
    let mut answer = 0;
    // SAFETY: the rotations add up to two whole turns and the exchange is of a register with
    // itself, so a processor changes only its flags. Valgrind takes the sequence for a request,
    // and of those above only `GET_VALIDITY` writes to memory, in a buffer that its caller owns.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: usize, _: [usize; 3]) -> usize {
    0
}

/// Marks `bytes` as secret.
pub fn taint(bytes: &mut [u8]) {
    request(
        MAKE_UNDEFINED,
        [bytes.as_mut_ptr() as usize, bytes.len(), 0],
    );
}

/// Marks memory as public. It has the form of a `ct::DeclassifyHook`.
pub fn untaint(start: *mut u8, length: usize) {
    request(MAKE_DEFINED, [start as usize, length, 0]);
}

/// Whether any bit of `values` is secret.
pub fn is_tainted<T>(values: &[T]) -> bool {
    let mut bits = vec![0u8; size_of_val(values)];
    request(
        GET_VALIDITY,
        [
            values.as_ptr() as usize,
            bits.as_mut_ptr() as usize,
            bits.len(),
        ],
    );
    bits.iter().any(|&byte| byte != 0)
}

/// The errors so far, repeats included.
pub fn errors() -> usize {
    request(COUNT_ERRORS, [0; 3])
}
