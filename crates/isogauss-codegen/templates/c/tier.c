{% include "c/lanes.c" %}

{% include "c/lookup.c" %}

// The ranks of a vector of draws, whose bytes lie `stride` apart. `kept` masks the first byte.
HELPER lanes draw_ranks(const uint8_t *table, size_t columns, size_t depth, size_t shorts,
                        const uint8_t *bytes, size_t stride, uint8_t kept) {
    const size_t half = columns / 2, missing = shorts * half;
    lanes first = load(bytes) & splat(kept), column = first & splat((uint8_t)(columns - 1));
    lanes aliased = splat(0xff);
    for (size_t i = depth - 1; i > shorts; i--) {
        lanes byte = load(bytes + i * stride), threshold = lookup(table + (i * columns - missing), columns, column);
        aliased = choose(equal(byte, threshold), aliased, at_least(byte, threshold));
    }
    for (size_t i = shorts; i > 0; i--) {
        lanes byte = load(bytes + i * stride), threshold = lookup(table + (i + 1) * half, half, column);
        threshold &= equal(column & splat((uint8_t)half), splat(0));
        aliased = choose(equal(byte, threshold), aliased, at_least(byte, threshold));
    }
    lanes threshold = lookup(table, columns, column);
    aliased = choose(equal(first, threshold), aliased, at_least(first, threshold));
    return choose(aliased, lookup(table + (depth * columns - missing), columns, column), column);
}

// Replaces the second of `planes` by the ranks of `count` coarse draws, in rows of 64. It sets `places`
// to the number of each column's first escape, modulo 32, and returns the number of escapes.
HELPER unsigned draw_coarse(const uint8_t *table, size_t columns, size_t depth, uint8_t *planes,
                            size_t count, uint8_t *places) {
    for (size_t lane = 0; lane < 64; lane += sizeof(lanes)) {
        lanes escapes = splat(0);
        for (size_t at = lane; at < count; at += 64) {
            lanes rank = draw_ranks(table, columns, depth, 0, planes + at, 1024, 0x7f);
            escapes += equal(rank, splat((uint8_t)(columns - 1))) & splat(1);
            store(planes + 1024 + at, rank);
        }
        store(places + lane, escapes);
    }
    unsigned before = 0;
    for (size_t lane = 0; lane < 64; lane++) {
        unsigned escapes = places[lane];
        places[lane] = before & 31;
        before += escapes;
    }
    return before;
}

// Where `ranks` has escape n, replaces the byte of `plane` by byte n mod 32 of `window`.
HELPER void settle(uint8_t *plane, const uint8_t *ranks, uint8_t escape, size_t count,
                   const uint8_t *places, const uint8_t *window) {
    for (size_t lane = 0; lane < 64; lane += sizeof(lanes)) {
        lanes place = load(places + lane);
        for (size_t at = lane; at < count; at += 64) {
            lanes escaped = equal(load(ranks + at), splat(escape));
            store(plane + at, choose(escaped, lookup(window, 32, place & splat(31)), load(plane + at)));
            place += escaped & splat(1);
        }
    }
}
