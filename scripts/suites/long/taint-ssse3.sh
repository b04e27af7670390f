# Taint on every case for SSSE3
grep -qsw ssse3 /proc/cpuinfo || skip_for_cpu "this suite needs SSSE3, on Linux"
need_tool valgrind valgrind
cargo build --release --locked -p isogauss-audit --bin taint
valgrind --quiet --error-limit=no --leak-check=no --log-file="$SCRATCH/log" \
    "${CARGO_TARGET_DIR:-target}/release/taint" ssse3
