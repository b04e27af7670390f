# shellcheck shell=bash
# What the suites of generated code share.

HERE=$ROOT/audit/generated
STRICT=(-std=c99 -Wall -Wextra -Werror -pedantic -Wshadow -Wstrict-prototypes -Wvla)

if [[ -z ${PROGRAMS:-} ]]; then
    build_workspace
    PROGRAMS=$(realpath "${CARGO_TARGET_DIR:-target}")/debug
fi
ISOGAUSS=$PROGRAMS/isogauss

# names LIST: the samplers of audit/generated/LIST.txt.
names() {
    awk '/^[a-z]/ { print $1 }' "$HERE/$1.txt"
}

# generate LIST LANGUAGE: writes those samplers into $SCRATCH/LIST.
generate() {
    grep '^[a-z]' "$HERE/$1.txt" |
        xargs -L 1 "$ISOGAUSS" generate --lang "$2" -o "$SCRATCH/$1" --name >/dev/null
    [[ $2 != c ]] || names "$1" | sed 's/.*/SAMPLER(&)/' >"$SCRATCH/$1/samplers.inc"
}

# job COMMAND...: runs it in the background, once a core is free. `finish` awaits all such jobs.
job() {
    while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n || true; done
    (
        "$@" &
        wait $! || echo "$*" >>"$SCRATCH/failed"
    ) &
}

finish() {
    wait
    [[ ! -e $SCRATCH/failed ]] || die "these jobs failed:"$'\n'"$(cat "$SCRATCH/failed")"
}
