# Clippy on core for Apple's systems, and for 64-bit Arm without NEON or an operating system
need_target aarch64-unknown-linux-gnu
for target in aarch64-unknown-none-softfloat aarch64-apple-darwin; do
    RUSTC_BOOTSTRAP=1 cargo clippy --locked --profile cross -Zbuild-std=core --target "$target" \
        -p isogauss-core -- -D warnings
done
