# The frozen streams under QEMU on x86-64 processors without AVX: with AES-NI, and without
[[ $(uname -sm) == "Linux x86_64" ]] || skip_for_cpu "this suite runs on x86-64 Linux only"
need_tool aarch64 qemu-x86_64
build_workspace
for processor in Westmere core2duo; do
    qemu-x86_64 -cpu "$processor" "${CARGO_TARGET_DIR:-target}/debug/frozen" | tee "$SCRATCH/report"
    grep -q 'digests hold on portable, ssse3$' "$SCRATCH/report" || die "$processor has other back ends"
done
