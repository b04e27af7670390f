# The compatibility suite catches a break of each kind, planted in a copy of this tree
source audit/compat/lib.sh
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$ROOT/target}/compat-faults
mkdir "$SCRATCH/tree"
git ls-files -z | tar --null -T - -cf - | tar -xm -C "$SCRATCH/tree"
ROOT=$SCRATCH/tree
cd "$ROOT"

# breaks CHECK WORDS FILE SCRIPT: plants a fault, which that check must report in those words.
# All are planted together, so that one build serves.
breaks() {
    plant "$3" "$4"
    echo "$2" >>"$SCRATCH/$1.expected"
}

codegen=crates/isogauss-codegen/src
cli=crates/isogauss-cli/src/commands
python=bindings/python/isogauss
breaks rust 'unresolved import `isogauss_codegen::isogauss`' $codegen/lib.rs 's/^pub use isogauss;/pub use isogauss as other;/'
breaks rust '`Language: Hash` is not satisfied' $codegen/language.rs 's/, Hash\)/)/'
breaks rust 'cannot be sent between threads' $codegen/lib.rs 's/folder: impl AsRef<Path>/& + Send/'
breaks rust '`Cell<()>` cannot be shared between threads' $codegen/lib.rs \
    's/^pub struct Generated \{/& cell: std::cell::Cell<()>,/; s/Ok\(Generated \{/& cell: ().into(),/'
breaks features "lost: isogauss-sign's default" crates/isogauss-sign/Cargo.toml 's/^default = .*/default = []/'
breaks streams 'lost: 3385c72f' audit/frozen/streams.txt 's/^3385c72f/00000000/'
breaks c_source ISOGAUSS_STATUS_SOURCE bindings/c/include/isogauss.h 's/_SOURCE = 4/_SOURCE = 9/'
breaks c_source 'conflicting types' bindings/c/include/isogauss.h 's/uint32_t factor/uint16_t factor/'
breaks c_binary 'fails (the buffer has' bindings/c/src/status.rs 's/BufferTooSmall = 5/BufferTooSmall = 15/'
breaks record '::test_pickles[row5]' $python/_gaussian.py 's/rounds=rounds/rounds=None/'
breaks record ::test_encodings $python/_codec.py 's/variance, s, center,/variance, s, 0,/'
breaks record ::test_keys crates/isogauss-sign/src/role.rs 's/"ISOGAUSS \{/"ISOGAUSS V2 {/'
breaks record '::test_sample_files[npy]' $cli/sample/format.rs "s/'descr': '</'descr': '>/"
breaks record 'sample --count-bits' $cli/sample/mod.rs 's/^    count_bits: bool/    #[arg(long = "bits")] &/'
breaks record 'bench: [].ns_per_block' $cli/bench/table.rs 's/"ns_per_block"/"block"/'
breaks record 'check takes false_alarm_rate by name' $python/_check.py 's/false_alarm_rate/rate/'
breaks python ::test_secret_state_is_neither $python/_arguments.py 's/raise TypeError\(/raise ValueError(/'
breaks command 'check::the_status_is_the_verdict' $cli/check.rs 's/status: 1,/status: 3,/'
build

for expected in "$SCRATCH"/*.expected; do
    check=$(basename "$expected" .expected)
    # A condition would turn off `set -e` within the check.
    "check_$check" &>"$SCRATCH/log" &
    if wait $!; then die "$check passed"; fi
    while read -r words; do
        grep -qF -- "$words" "$SCRATCH/log" || die "$check did not report $words:"$'\n'"$(tail -n 80 "$SCRATCH/log")"
        echo "$check reports: $words"
    done <"$expected"
done
