# The release build for 64-bit Arm gives the frozen streams under QEMU
need_aarch64
cargo run --locked --release -p isogauss-frozen
