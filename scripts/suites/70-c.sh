# The C library: its contract and its examples, against an installed copy
need_tool c-build cmake pkg-config c++ make
build_workspace
built=${CARGO_TARGET_DIR:-target}/debug
bindings/c/install "$SCRATCH/moved" "$built"
mv "$SCRATCH/moved" "$SCRATCH/prefix"

read -ra flags < <(PKG_CONFIG_PATH=$SCRATCH/prefix/lib/pkgconfig pkg-config --cflags --libs isogauss)
cc -std=c99 -Wall -Wextra -Werror -pedantic bindings/c/tests/contract.c "${flags[@]}" -lm -o "$SCRATCH/contract"
LD_LIBRARY_PATH=$SCRATCH/prefix/lib "$SCRATCH/contract" falcon-512 falcon-padded-1024 blzzrd-1 ring-tesla >"$SCRATCH/stream"
"$built/isogauss" sample --sigma 3.19 --seed 7 --stream 5 -n 1500 | cmp - "$SCRATCH/stream"

CFLAGS='-Wall -Wextra -Werror' CXXFLAGS='-Wall -Wextra -Werror' \
    cmake -S examples/c -B "$SCRATCH/build" -DCMAKE_PREFIX_PATH="$SCRATCH/prefix" >/dev/null
cmake --build "$SCRATCH/build" >/dev/null
"$SCRATCH/build/noise"
"$SCRATCH/build/sign"

cmake -S examples/generated-c -B "$SCRATCH/generated" -DISOGAUSS="$(realpath "$built/isogauss")" >/dev/null
cmake --build "$SCRATCH/generated" >/dev/null
ctest --test-dir "$SCRATCH/generated" --output-on-failure
