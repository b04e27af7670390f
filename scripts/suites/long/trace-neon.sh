# The tracer on every case and secret for NEON, under QEMU
need_aarch64
cargo build --release --locked -p isogauss-audit --bin trace
cores=$(nproc)
seq -f "%g/$cores" "$cores" | QEMU_CPU=cortex-a53 xargs -n 1 -P "$cores" \
    qemu-aarch64 "$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/release/trace" neon --share
