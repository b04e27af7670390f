// What the C interface promises of gadgets and trapdoors.
#include <fenv.h>
#include <isogauss.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                              \
    do {                                                                              \
        if (!(condition)) {                                                           \
            fprintf(stderr, "line %d fails (%s)\n", __LINE__, isogauss_last_error()); \
            exit(1);                                                                  \
        }                                                                             \
    } while (0)
#define GIVES(status, call) CHECK((call) == ISOGAUSS_STATUS_##status)

static void gadgets(void) {
    const uint8_t seed[32] = {7};
    const int64_t targets[2] = {100, -1};
    int64_t x[6];
    size_t k;
    isogauss_gadget_gaussian *gaussian;
    isogauss_gadget_sampler *sampler;
    GIVES(INVALID, isogauss_gadget_gaussian_new(125, "base=5, sigma=7", &gaussian));
    CHECK(strstr(isogauss_last_error(), "7.64853"));
    GIVES(OK, isogauss_gadget_gaussian_new(125, "base=5, sigma=8", &gaussian));
    GIVES(OK, isogauss_gadget_gaussian_length(gaussian, &k));
    GIVES(OK, isogauss_gadget_sampler_new_seeded(gaussian, "aes256", seed, 32, 0, &sampler));
    isogauss_gadget_gaussian_free(gaussian);
    GIVES(INVALID, isogauss_gadget_sampler_fill(sampler, x, 5, targets, 2));
    GIVES(OK, isogauss_gadget_sampler_fill(sampler, x, 2 * k, targets, 2));
    for (int i = 0; i < 2; i++) CHECK((x[3 * i] + 5 * x[3 * i + 1] + 25 * x[3 * i + 2] - targets[i]) % 125 == 0);
    isogauss_gadget_sampler_free(sampler);
}

static void trapdoors(void) {
    const int64_t target[4] = {1, 2, 3, 4};
    int64_t x[20], again[20], matrix[20], product[4], constant = 0;
    uint8_t bytes[256];
    size_t length;
    isogauss_trapdoor_generator *generator;
    isogauss_trapdoor *key, *copy;
    isogauss_trapdoor_public_key *public_key;
    isogauss_trapdoor_parameters parameters;
    isogauss_lattice_certificate *certificate;
    isogauss_lattice_bounds bounds;
    GIVES(INVALID, isogauss_trapdoor_generator_new(3, 17, "", &generator));
    GIVES(OK, isogauss_trapdoor_generator_new(4, 17, "base=4, sigma=0.6", &generator));
    GIVES(OK, isogauss_trapdoor_generate(generator, NULL, NULL, &key));
    isogauss_trapdoor_generator_free(generator);
    GIVES(OK, isogauss_trapdoor_certificate_new(key, &certificate));
    GIVES(OK, isogauss_lattice_certificate_bounds(certificate, 1, &bounds));
    CHECK(bounds.log2_statistical_distance < -35);
    isogauss_lattice_certificate_free(certificate);

    GIVES(OK, isogauss_trapdoor_to_bytes(key, bytes, sizeof bytes, &length));
    GIVES(INVALID, isogauss_trapdoor_from_bytes(bytes, length - 1, &copy));
    GIVES(OK, isogauss_trapdoor_deterministic_preimage(key, x, 20, target, 4));
    fesetround(FE_UPWARD);
    GIVES(OK, isogauss_trapdoor_from_bytes(bytes, length, &copy));
    GIVES(OK, isogauss_trapdoor_deterministic_preimage(copy, again, 20, target, 4));
    CHECK(memcmp(x, again, sizeof x) == 0);
    GIVES(INVALID, isogauss_trapdoor_preimage(key, x, 19, target, 4, NULL, NULL));
    GIVES(OK, isogauss_trapdoor_preimage(key, x, 20, target, 4, NULL, NULL));
    CHECK(memcmp(x, again, sizeof x) != 0);

    GIVES(OK, isogauss_trapdoor_public_key_new(key, &public_key));
    GIVES(OK, isogauss_trapdoor_public_key_to_bytes(public_key, bytes, sizeof bytes, &length));
    isogauss_trapdoor_public_key_free(public_key);
    isogauss_trapdoor_free(key);
    isogauss_trapdoor_free(copy);
    GIVES(OK, isogauss_trapdoor_public_key_from_bytes(bytes, length, &public_key));
    GIVES(OK, isogauss_trapdoor_public_key_parameters(public_key, &parameters));
    CHECK(parameters.columns == 5 && parameters.modulus == 17 && parameters.sigma == 0.6);
    GIVES(INVALID, isogauss_trapdoor_public_key_matrix(public_key, matrix, 19));
    GIVES(OK, isogauss_trapdoor_public_key_matrix(public_key, matrix, 20));
    for (int i = 0; i < 20; i++) constant += i % 4 ? -matrix[i] * x[i + 4 - i % 4 * 2] : matrix[i] * x[i];
    CHECK((constant - target[0]) % 17 == 0);
    GIVES(OK, isogauss_trapdoor_public_key_multiply(public_key, product, 4, x, 20));
    CHECK(memcmp(product, target, sizeof product) == 0);
    GIVES(OK, isogauss_trapdoor_public_key_verify(public_key, x, 20, target, 4));
    x[0] += 17000;
    GIVES(BAD_SIGNATURE, isogauss_trapdoor_public_key_verify(public_key, x, 20, target, 4));
    isogauss_trapdoor_public_key_free(public_key);
}

int main(void) {
    trapdoors();
    CHECK(fegetround() == FE_UPWARD);
    gadgets();
    return 0;
}
