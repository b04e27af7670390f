# Core for x86 with no vector registers, and the refusal of doubles that are not strict binary64
need_target x86_64-unknown-linux-gnu
build() {
    RUSTC_BOOTSTRAP=1 cargo "$1" --quiet --locked --profile cross "-Zbuild-std=$2" --target "$3" -p "$4"
}
# Only a full build shows this: vector code without the registers crashes the compiler's back end.
build build core x86_64-unknown-none isogauss-core
# An optimised build needs none of the flags in .cargo/config.toml.
RUSTFLAGS='' CARGO_PROFILE_CROSS_OPT_LEVEL=3 build build core x86_64-unknown-none isogauss-core
build check core i686-unknown-linux-gnu isogauss-core
build check std i586-unknown-linux-gnu isogauss-core
if build check std i586-unknown-linux-gnu isogauss 2>"$SCRATCH/log"; then die "x87 doubles compile"; fi
grep -q 'strict binary64' "$SCRATCH/log" || die "the refusal of x87 does not say why"
