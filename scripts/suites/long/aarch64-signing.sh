# On 64-bit Arm under QEMU, portable and NEON, the signers compute the bits that their identifier names
need_aarch64
cargo test --locked --profile cross -p isogauss-sign --lib -- --quiet fingerprint backends_give_every_leaf |
    tee "$SCRATCH/log"
grep -q ' 3 passed' "$SCRATCH/log" || die "the comparisons did not run"
