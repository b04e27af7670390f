// a * b + c + *carry. The low limb is the result, and the high limb replaces the carry.
#if defined(__SIZEOF_INT128__) && !defined(ISOGAUSS_PORTABLE) && !defined(ISOGAUSS_SHORT_MULTIPLY)
HELPER uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry) {
    __extension__ unsigned __int128 sum = (unsigned __int128)a * b + c + *carry;
    *carry = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
}
#else
static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t *carry) {
    uint32_t a0 = (uint32_t)a, a1 = (uint32_t)(a >> 32), b0 = (uint32_t)b, b1 = (uint32_t)(b >> 32);
    uint64_t low = wide_product(a0, b0) + (uint32_t)c + (uint32_t)*carry;
    uint64_t first = wide_product(a1, b0) + (c >> 32) + (low >> 32);
    uint64_t second = wide_product(a0, b1) + (uint32_t)first + (*carry >> 32);
    *carry = wide_product(a1, b1) + (first >> 32) + (second >> 32);
    return second << 32 | (uint32_t)low;
}
#endif

// Sets `out` to a - b, wrapping, and returns the borrow.
HELPER uint64_t subtract(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t limbs) {
    uint64_t borrow = 0;
    UNROLLED
    for (size_t i = 0; i < limbs; i++) {
        uint64_t less = a[i] - b[i] - borrow;
        borrow = opaque((size_t)(((~a[i] & b[i]) | (~(a[i] ^ b[i]) & less)) >> 63));
        out[i] = less;
    }
    return borrow;
}

// Sets the fraction `out` to a * k + carry, and returns the limb above it.
HELPER uint64_t scale(uint64_t *out, const uint64_t *a, uint64_t k, uint64_t carry) {
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        out[i] = multiply_add(a[i], k, 0, &carry);
    }
    return carry;
}

// The product of two fractions, without the partial products below the last limb.
static void multiply(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    uint64_t sum[LIMBS];
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        uint64_t carry = 0;
        multiply_add(a[LIMBS - 1 - i], b[i], 0, &carry);
        UNROLLED
        for (size_t j = 0; j < i; j++) {
            sum[j] = multiply_add(a[LIMBS - i + j], b[i], sum[j], &carry);
        }
        sum[i] = carry;
    }
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        out[i] = sum[i];
    }
}

// 1/2!, 1/3!, ...
static const uint64_t series[{{ terms }} * LIMBS] = {
{{ series }}
};

// exp(-y 2^{{ halvings }}), as a short Taylor series that is squared {{ halvings }} times. `out` is not `y`.
static void exp_minus(uint64_t *out, const uint64_t *y) {
    uint64_t term[LIMBS];
    const uint64_t *sum = series + {{ terms - 1 }} * LIMBS;
    for (size_t i = {{ terms - 1 }}; i > 0; i--) {
        multiply(term, y, sum);
        subtract(out, series + (i - 1) * LIMBS, term, LIMBS);
        sum = out;
    }
    multiply(term, y, y);
    multiply(term, term, sum);
    subtract(out, y, term, LIMBS);
    for (size_t i = 0; i < LIMBS; i++) {
        out[i] = ~out[i];
    }
    for (size_t i = 0; i < {{ halvings }}; i++) {
        multiply(out, out, out);
    }
}
