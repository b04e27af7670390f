# The tracer on every case and secret for AVX-512, under Bochs
[[ $(uname -sm) == "Linux x86_64" ]] || skip_for_cpu "AVX-512 is tested on x86-64 Linux only"
need_tool bochs bochs
cargo build --release --locked -p isogauss-audit --bin trace
cores=$(nproc)
seq -f "%g/$cores" "$cores" | xargs -n 1 -P "$cores" \
    scripts/emulate-avx512 "${CARGO_TARGET_DIR:-target}/release/trace" avx512 --share
