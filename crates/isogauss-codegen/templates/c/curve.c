{% include "c/exp.c" %}

// Rounds a fraction down to {{ curve_bits }} bits.
HELPER void round_down(uint64_t *fraction) {
    fraction[0] &= {{ kept[0] }};
    fraction[1] &= {{ kept[1] }};
}

// 1 / (2 sigma^2 2^{{ halvings }}), with one limb more than a fraction.
static const uint64_t rate[LIMBS + 1] = {
{{ rate }}
};
// Minus half of the last bit that rounding keeps.
static const uint64_t minus_half[LIMBS] = {
{{ minus_half }}
};

// The height of the curve at x, as a fraction and then its whole part.
static void curve_at(uint64_t *out, uint32_t x) {
    uint64_t y[LIMBS], square = wide_product(x, x), carry = 0;
    multiply_add(rate[0], square, 0, &carry);
    scale(y, rate + 1, square, carry);
    exp_minus(out, y);
    // Rounding carries only at x = 0, where it saturates.
    uint64_t saturated = subtract(out, out, minus_half, LIMBS) - 1;
    for (size_t i = 0; i < LIMBS; i++) {
        out[i] |= saturated;
    }
    round_down(out);
    out[LIMBS] = scale(out, out, {{ peak }}, 0);
}
