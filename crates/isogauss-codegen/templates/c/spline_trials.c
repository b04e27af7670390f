// The alias table of a trial's cell.
static const uint8_t cells[{{ cells.length }}] = {
{{ cells.bytes }}
};
// The low and then the high bytes of each cell's height, and of each coarse rank's weight.
static const uint8_t heights[2 * 256] = {
{{ heights }}
};
static const uint8_t weights[2 * 32] = {
{{ weights }}
};
// A point is a value over 2^(CELL_BITS + 8). At the distance D from the centre, the law's density
// is peak * exp(-8 * rate * D^2 * 2^{{ halvings }}).
{% for part in curve %}
static const uint64_t {{ part.name }}[LIMBS] = {
{{ part.limbs }}
};
{% endfor %}

{% include "c/exp.c" %}

HELPER uint64_t high_product(uint64_t a, uint64_t b) {
    uint64_t high = 0;
    multiply_add(a, b, 0, &high);
    return high;
}

HELPER uint32_t top_bit(uint64_t value) { return (uint32_t)opaque((size_t)(value >> 63)); }
HELPER uint64_t mask_of(uint32_t bit) { return (uint64_t)(int32_t)opaque(0u - bit); }

// A trial's `densities` are the spline's at its value, over its cell's height. These give their high limbs.
HELPER uint64_t floor_of(uint64_t densities) { return densities >> 32 << 32; }
HELPER uint64_t height_of(uint64_t densities) { return (densities & 0xffffffff) << {{ 64 - unit_bits }}; }

// The high limb of the law's density, to within {{ estimate_margin }}, from that of a point.
HELPER uint64_t estimate(uint64_t point) {
    uint64_t distance, below = subtract(&distance, &point, center + LIMBS - 1, 1);
    distance ^= mask_of((uint32_t)below);
    uint64_t y = high_product(high_product(distance, distance), {{ estimate_rate }}) << 4;
    uint64_t sum = series[6 * LIMBS - 1];
    for (size_t i = 5; i > 0; i--) {
        sum = series[i * LIMBS - 1] - high_product(y, sum);
    }
    uint64_t power = ~(y - high_product(high_product(y, y), sum));
    for (size_t i = 0; i < 8; i++) {
        power = high_product(power, power);
    }
    return high_product(power, peak[LIMBS - 1]);
}

// The full test: 1 if floor + (V + one unit) * height + margin is at most the law's density, or else 0.
// It overwrites the point, and V, whose high limb is zero.
static uint32_t accepts(uint64_t *point, uint64_t densities, uint64_t *fraction) {
    uint64_t density[LIMBS], flip = mask_of((uint32_t)subtract(point, point, center, LIMBS));
    for (size_t i = 0; i < LIMBS; i++) {
        point[i] ^= flip;
    }
    multiply(point, point, point);
    multiply(point, point, rate);
    scale(point, point, 8, 0);
    exp_minus(density, point);
    multiply(density, density, peak);
    scale(fraction, fraction, height_of(densities), height_of(densities) + ((uint64_t)1 << {{ margin_bits }}));
    fraction[LIMBS - 1] += floor_of(densities);
    return 1 - (uint32_t)subtract(density, density, fraction, LIMBS);
}

// The spline's density, in units of 2^-32. `found` has the weights of the cell and of the three below it.
// Of the 2^16 settings of the terms, `at_most` give each carry or less, by inclusion and exclusion.
HELPER uint32_t spline_at(uint32_t step, const uint8_t *found) {
    const uint32_t zero = (uint32_t)opaque(0);
    uint32_t sums[3] = {0, 0, 0}, density = 0;
    UNROLLED
    for (uint32_t i = 0; i < 12; i++) {
        uint32_t y = step + (uint32_t)opaque(256 * i - 768), n = y >> 6;
        sums[i >> 2] += (n + 1) * (32 * n + (y & 63) + 1) & ~(zero - (y >> 31));
    }
    const uint32_t at_most[5] = {0, sums[0], sums[1] - 2 * sums[0], sums[2] - 2 * sums[1] + sums[0], 65536};
    UNROLLED
    for (size_t carry = 0; carry < 4; carry++) {
        uint32_t weight = found[128 * carry] | (uint32_t)found[128 * carry + 64] << 8;
        density += weight * (at_most[carry + 1] - at_most[carry]);
    }
    return density;
}

// Where a group has its words, and the planes of 64 bytes that are worked out after it.
enum { HIGH = 128, LOW = {{ 512 * value_words - 384 }}, FRACTIONS = LOW + 512 };
enum { CELL = GROUP_BYTES, RANK = CELL + 64, HEIGHT = RANK + 64, WEIGHTS = HEIGHT + 128 };
// The flags of a trial's state.
enum { ACCEPTED = 1, UNDECIDED = 2, TESTED = 4 };

// Finds the point and the densities of each trial, and decides nearly all by the estimate.
static void start_trials({{ name }}_sampler *s) {
    const uint32_t zero = (uint32_t)opaque(0);
    uint8_t *bytes = s->random;
    for (size_t at = 0; at < 64; at += sizeof(lanes)) {
        store(bytes + CELL + at, draw_ranks(cells, 256, 2, 0, bytes + at, 64, 0xff));
    }
    look_up(bytes + HEIGHT, heights, 256, bytes + CELL, 64);
    look_up(bytes + HEIGHT + 64, heights + 256, 256, bytes + CELL, 64);
    for (size_t carry = 0; carry < 4; carry++) {
        const uint32_t back = (uint32_t)opaque(carry);
        for (size_t i = 0; i < 64; i++) {
            // A cell past the last rank takes the escape's weight, which is zero.
            uint32_t x = (bytes[CELL + i] - back) & 255, rank = x ^ (zero + 127 + (x >> 7));
            bytes[RANK + i] = (uint8_t)((rank | (zero - ((31 - rank) >> 31))) & 31);
        }
        look_up(bytes + WEIGHTS + 128 * carry, weights, 32, bytes + RANK, 64);
        look_up(bytes + WEIGHTS + 128 * carry + 64, weights + 32, 32, bytes + RANK, 64);
    }
    for (size_t i = 0; i < 64; i++) {
        uint64_t point = (uint64_t)bytes[CELL + i] << 56 | (load64(bytes + HIGH + 8 * i) & {{ kept[1] }});
        uint32_t height = bytes[HEIGHT + i] | (uint32_t)bytes[HEIGHT + 64 + i] << 8;
        uint32_t spline = spline_at(((uint32_t)(point >> 46) & 1023) | PHASE, bytes + WEIGHTS + i);
        s->points[i] = point;
        s->densities[i] = (uint64_t)spline << 32 | (uint32_t)(height * {{ unit }}u);
    }
    for (size_t i = 0; i < 64; i++) {
        // All three terms are below 2^62, so the top bit is the sign.
        uint64_t above = high_product(load64(bytes + GROUP_BYTES - 512 + 8 * i), height_of(s->densities[i]));
        uint64_t excess = floor_of(s->densities[i]) + above - estimate(s->points[i]);
        uint32_t surely = top_bit(excess + {{ estimate_margin }}), possibly = top_bit(excess - {{ estimate_margin }});
        s->states[i] = (uint8_t)(surely | (possibly ^ surely) << 1);
    }
}

// Gives the full test to the first undecided trial, or to zeros if there is none. Returns 1 if any is left.
static uint32_t test_one({{ name }}_sampler *s) {
    uint64_t point[LIMBS] = {0}, fraction[LIMBS] = {0}, densities = 0;
    uint32_t seen = 0, left = 0;
    for (size_t i = 0; i < 64; i++) {
        uint32_t undecided = s->states[i] >> 1 & 1, first = undecided & ~seen;
        uint64_t here = mask_of(first);
        left |= undecided & seen;
        seen |= undecided;
        s->states[i] ^= (uint8_t)(here & (UNDECIDED | TESTED));
        point[LIMBS - 2] |= here & load64(s->random + LOW + 8 * i) & {{ kept[0] }};
        point[LIMBS - 1] |= here & s->points[i];
        densities |= here & s->densities[i];
        UNROLLED
        for (size_t limb = 0; limb < LIMBS - 1; limb++) {
            fraction[limb] |= here & load64(s->random + FRACTIONS + 512 * limb + 8 * i);
        }
    }
    uint32_t accepted = accepts(point, densities, fraction);
    for (size_t i = 0; i < 64; i++) {
        s->states[i] = (uint8_t)((s->states[i] & ~TESTED) | (s->states[i] >> 2 & accepted));
    }
    return left;
}

static void draw_group({{ name }}_sampler *s) {
    uint32_t left;
    start_trials(s);
    // More trials than full tests are undecided only with the chance that the certificate states.
    do {
        for (size_t slot = 1; slot < {{ slots }}; slot++) test_one(s);
        left = test_one(s);
    } while (declassify(left));
    for (size_t i = 0; i < 64; i++) {
        // Which trials are accepted is independent of the accepted values.
        if (!declassify(s->states[i] & ACCEPTED)) continue;
        const uint8_t *words = s->random + 8 * i;
        uint8_t entry[ENTRY_BYTES];
        entry[0] = s->random[CELL + i];
{% for pair in u_places %}
        entry[{{ loop.index }}] = (uint8_t)((words[{{ pair[0] }}] | words[{{ pair[1] }}] << 8) >> {{ 8 - top_bits }});
{% endfor %}
        push(s, entry);
    }
}
