# The tracer on the release build for 64-bit Arm, portable and NEON, under QEMU
need_aarch64
export QEMU_CPU=cortex-a53
cargo clippy --locked --profile cross -p isogauss-audit --bin trace -- -D warnings
cargo build --release --locked -p isogauss-audit --bin trace
printf '%s\n' neon portable | xargs -n 1 -P 2 qemu-aarch64 "$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/release/trace"
