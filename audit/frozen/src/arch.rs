//! Output, which WebAssembly without an operating system must ask of its host.

#![allow(unsafe_code)]

#[cfg(not(target_os = "unknown"))]
pub fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_os = "unknown")]
pub fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        fn print_line(start: *const u8, length: usize);
    }
    // SAFETY: run.mjs supplies the function, which only reads that many bytes.
    unsafe { print_line(line.as_ptr(), line.len()) }
}
