// What the C interface promises about rows of residues.
#include <isogauss.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d fails (%s)\n", __LINE__, isogauss_last_error()), exit(1)))
#define GIVES(status, call) CHECK((call) == ISOGAUSS_STATUS_##status)

enum { N = 1500, STRIDE = N + 3 };
static const uint64_t Q[2] = {12289, 0x1fffffffffe00001};
static const uint8_t SEED[32] = {7};
static uint64_t array[2 * STRIDE], first[N], second[N];
static int64_t samples[2 * N];

static uint64_t residue(int64_t x, int row) {
    int64_t q = (int64_t)Q[row];
    return (uint64_t)((x % q + q) % q);
}

int main(void) {
    isogauss_gaussian *gaussian;
    isogauss_sampler *sampler, *twin;
    isogauss_moduli *moduli, *other;
    GIVES(OK, isogauss_gaussian_new("sigma=2^40", &gaussian));
    GIVES(OK, isogauss_sampler_new_seeded(gaussian, "aes256", SEED, 32, 0, &sampler));
    GIVES(OK, isogauss_sampler_new_seeded(gaussian, "aes256", SEED, 32, 0, &twin));
    GIVES(OK, isogauss_sampler_fill_i64(twin, samples, 2 * N));
    GIVES(OK, isogauss_moduli_new(Q, 2, &moduli));

    uint64_t *apart[2] = {first, second}, *overlapping[2] = {array + N - 1, array}, *missing[2] = {first};
    const isogauss_rows strided = {.count = 2, .length = N, .array = array, .stride = STRIDE};
    const isogauss_rows separate = {.count = 2, .length = N, .pointers = apart};
    const isogauss_rows invalid[] = {
        {.count = 1, .length = N, .pointers = apart},
        {.count = SIZE_MAX, .length = N, .pointers = apart},
        {.count = 2, .length = SIZE_MAX, .pointers = apart},
        {.count = 2, .length = N, .pointers = overlapping},
        {.count = 2, .length = N, .array = array},
        {.count = 2, .length = N, .array = array, .stride = N - 1},
        {.count = 2, .length = N, .array = array, .stride = SIZE_MAX},
        {.count = 2, .length = N, .pointers = apart, .array = array, .stride = N},
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        GIVES(INVALID, isogauss_sampler_fill_residues(sampler, &invalid[i], moduli));
    GIVES(NULL_POINTER, isogauss_sampler_add_to(sampler, &(isogauss_rows){.count = 2, .length = N}, moduli));
    GIVES(NULL_POINTER, isogauss_sampler_add_to(sampler, &(isogauss_rows){2, N, missing, NULL, 0}, moduli));
    GIVES(NULL_POINTER, isogauss_sampler_add_to(sampler, NULL, moduli));
    GIVES(NULL_POINTER, isogauss_sampler_add_to(sampler, &strided, NULL));
    GIVES(OK, isogauss_sampler_add_to(sampler, &(isogauss_rows){.count = 2}, moduli));
    GIVES(INVALID, isogauss_moduli_reduce_i64(moduli, &separate, (int64_t *)second));
    second[N - 1] = Q[1];
    GIVES(INVALID, isogauss_sampler_add_to(sampler, &separate, moduli));

    // No refusal has drawn a sample.
    GIVES(OK, isogauss_sampler_fill_residues(sampler, &strided, moduli));
    GIVES(OK, isogauss_sampler_add_to(sampler, &strided, moduli));
    GIVES(OK, isogauss_moduli_reduce_i64(moduli, &separate, samples));
    GIVES(OK, isogauss_moduli_add_to_i64(moduli, &separate, samples + N));
    for (int row = 0; row < 2; row++) {
        for (int i = 0; i < N; i++) CHECK(apart[row][i] == residue(samples[i] + samples[N + i], row));
        CHECK(!memcmp(apart[row], array + row * STRIDE, sizeof first) && !array[row * STRIDE + N]);
    }

    // 5 - 2^64, modulo 2^64 and 7.
    const isogauss_int128 wide[3] = {{0, 1}, {7, 0}, {1, 1}}, value = {5, -1};
    const isogauss_rows one = {.count = 2, .length = 1, .array = array, .stride = 1};
    GIVES(INVALID, isogauss_moduli_new((uint64_t[]){0}, 1, &other));
    GIVES(INVALID, isogauss_moduli_new_i128(wide, 3, &other));
    GIVES(OK, isogauss_moduli_new_i128(wide, 2, &other));
    GIVES(OK, isogauss_moduli_reduce_i128(other, &one, &value));
    CHECK(array[0] == 5 && array[1] == 3);
    GIVES(OK, isogauss_moduli_add_to_i128(other, &one, &value));
    CHECK(array[0] == 10 && array[1] == 6);

    isogauss_moduli_free(other);
    isogauss_moduli_free(moduli);
    isogauss_sampler_free(twin);
    isogauss_sampler_free(sampler);
    isogauss_gaussian_free(gaussian);
    return 0;
}
