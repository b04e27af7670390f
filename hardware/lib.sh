# shellcheck shell=bash
# What the hardware's suites and scripts/synthesise share. Source scripts/lib.sh first.

need_hardware_tools() {
    need_python "$ROOT/hardware/requirements.txt" "$@"
    need_tool eda verilator yosys
}

# in_parallel TEST...: each pytest selection in its own process, its output kept together.
in_parallel() {
    # shellcheck disable=SC2016
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c '
        output=$(pytest --quiet -p no:cacheprovider "$0" 2>&1); status=$?
        printf "%s\n%s\n" "$0" "$output"
        exit "$status"'
}
