# Rust for 64-bit Arm and WebAssembly, and its library's source for targets that have no package
from_conda rust=1.94.0 rust-src=1.94.0 \
    rust-std-aarch64-unknown-linux-gnu=1.94.0 rust-std-wasm32-unknown-unknown=1.94.0
