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
{% for draw in draws %}

{% for tier in [draw.coarse, draw.fine] %}
static const uint8_t {{ draw.name }}_{{ tier.name }}[{{ tier.length }}] = {
{{ tier.bytes }}
};
{% endfor %}

// Draws a batch of offsets x, and sets each sum to k * sum + x.
static int draw_{{ draw.name }}({{ name }}_sampler *s, uint16_t k) {
    enum { SIGNS = {{ draw.fine.depth }} * 32, RANKS = SIGNS + 1024 };
    const lanes escape = splat({{ draw.coarse.columns - 1 }}), one = splat(1);
    if (!read_random(s, s->random, SIGNS + {{ draw.coarse.depth }} * 1024)) {
        return 0;
    }
    // A vector wider than the pool reads on into the next plane. Those lanes are never used.
    for (size_t at = 0; at < 32; at += sizeof(lanes)) {
        store(s->pool + at, draw_ranks({{ draw.name }}_fine, {{ draw.fine.columns }}, {{ draw.fine.depth }}, {{ draw.fine.short }}, s->random + at, 32, 0xff));
    }
    for (size_t lane = 0; lane < 64; lane += sizeof(lanes)) {
        lanes escapes = splat(0);
        for (size_t at = lane; at < 1024; at += 64) {
            lanes rank = draw_ranks({{ draw.name }}_coarse, {{ draw.coarse.columns }}, {{ draw.coarse.depth }}, 0, s->random + SIGNS + at, 1024, 0x7f);
            escapes += equal(rank, escape) & one;
            store(s->random + RANKS + at, rank);
        }
        store(s->places + lane, escapes);
    }
    unsigned before = 0;
    for (size_t lane = 0; lane < 64; lane++) {
        unsigned escapes = s->places[lane];
        s->places[lane] = before & 31;
        before += escapes;
    }
    for (size_t lane = 0; lane < 64; lane += sizeof(lanes)) {
        lanes place = load(s->places + lane);
        for (size_t at = lane; at < 1024; at += 64) {
            lanes rank = load(s->random + RANKS + at), escaped = equal(rank, escape);
            store(s->random + RANKS + at, choose(escaped, lookup(s->pool, 32, place & splat(31)), rank));
            place += escaped & one;
        }
    }
{% include "c/accumulate.c" %}
    return 1;
}
{% endfor %}

{% include "c/chain.c" %}
