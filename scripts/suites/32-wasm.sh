# The library builds for WebAssembly with its default features, and gives the frozen streams in Node
need_tool node node
need_target wasm32-unknown-unknown

cargo build --locked --profile cross -p isogauss-frozen
node audit/frozen/run.mjs "$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/cross/frozen.wasm" | tee "$SCRATCH/report"
grep -q 'digests hold on portable$' "$SCRATCH/report" || die "the digests were not checked"
