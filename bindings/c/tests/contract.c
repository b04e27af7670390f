// What the C interface promises. It prints a seeded stream, which the suite compares with the
// command's. Its arguments are the signature schemes to try.
#define _POSIX_C_SOURCE 200809L
#include <fenv.h>
#include <isogauss.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)                                                                \
    do {                                                                                \
        if (!(condition)) {                                                             \
            fprintf(stderr, "line %d fails (%s)\n", __LINE__, isogauss_last_error());   \
            exit(1);                                                                    \
        }                                                                               \
    } while (0)
#define GIVES(status, call) CHECK((call) == ISOGAUSS_STATUS_##status)
#define SAYS(words) CHECK(strstr(isogauss_last_error(), words) != NULL)

static const uint8_t SEED[32] = {7};

static isogauss_gaussian *law(const char *options) {
    isogauss_gaussian *gaussian;
    GIVES(OK, isogauss_gaussian_new(options, &gaussian));
    return gaussian;
}

static isogauss_sampler *seeded(const char *options) {
    isogauss_gaussian *gaussian = law(options);
    isogauss_sampler *sampler;
    GIVES(OK, isogauss_sampler_new_seeded(gaussian, "aes256", SEED, 32, 5, &sampler));
    isogauss_gaussian_free(gaussian);
    return sampler;
}

// Not secure. It fails once its context, a count of calls, reaches zero.
static int counted(void *context, uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) bytes[i] = (uint8_t)(rand() >> 8);
    return --*(int *)context < 0;
}

static int zeros(void *context, uint8_t *bytes, size_t length) {
    (void)context;
    memset(bytes, 0, length);
    return 0;
}

static void bad_arguments(void) {
    isogauss_gaussian *good = law(" variance = 9, center=-1/2,"), *gaussian = good;
    GIVES(INVALID, isogauss_gaussian_new("", &gaussian));
    SAYS("no width");
    CHECK(gaussian == NULL);
    const char *invalid[] = {"sigma=3, s=8",  "sigma=nan",        "sigma=3, sigma=4", "3.2",
                             "sigma=3, mu=1", "sigma=3, method=", "sigma=\xff", "sigma=3,precision=-1"};
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        GIVES(INVALID, isogauss_gaussian_new(invalid[i], &gaussian));
    GIVES(UNSUPPORTED, isogauss_gaussian_new("sigma=2^40, method=alias", &gaussian));
    GIVES(NULL_POINTER, isogauss_gaussian_new(NULL, &gaussian));
    GIVES(NULL_POINTER, isogauss_gaussian_new("sigma=3", NULL));

    isogauss_sampler *sampler;
    int64_t out[2] = {9, 9};
    GIVES(NULL_POINTER, isogauss_sampler_new(NULL, &sampler));
    GIVES(NULL_POINTER, isogauss_sampler_new_callback(good, NULL, NULL, &sampler));
    GIVES(NULL_POINTER, isogauss_sampler_new_seeded(good, "aes256", NULL, 32, 0, &sampler));
    GIVES(INVALID, isogauss_sampler_new_seeded(good, "aes256", SEED, 31, 0, &sampler));
    GIVES(INVALID, isogauss_sampler_new_seeded(good, "rc4", SEED, 32, 0, &sampler));
    GIVES(NULL_POINTER, isogauss_sampler_fill_i64(NULL, out, 2));
    isogauss_sampler_free(NULL);

    sampler = seeded("sigma=3, center=9223372036854775807");
    GIVES(NULL_POINTER, isogauss_sampler_fill_i64(sampler, NULL, 2));
    GIVES(INVALID, isogauss_sampler_fill_i64(sampler, out, SIZE_MAX));
    GIVES(UNSUPPORTED, isogauss_sampler_fill_i64(sampler, out, 2));
    CHECK(out[0] == 9 && out[1] == 9);
    GIVES(OK, isogauss_sampler_fill_i128(sampler, NULL, 0));
    isogauss_sampler_free(sampler);

    char text[8192];
    size_t length = 0;
    GIVES(BUFFER_TOO_SMALL, isogauss_gaussian_certificate(good, NULL, 0, &length));
    GIVES(BUFFER_TOO_SMALL, isogauss_gaussian_certificate(good, text, length - 1, &length));
    GIVES(NULL_POINTER, isogauss_gaussian_certificate(good, text, sizeof text, NULL));
    GIVES(OK, isogauss_gaussian_certificate(good, text, length, &length));
    CHECK(strlen(text) + 1 == length && strstr(text, "Distance"));
    double distance = 0;
    GIVES(OK, isogauss_gaussian_log2_statistical_distance(good, &distance));
    CHECK(distance <= -128);
    isogauss_gaussian_free(good);
}

static void version(void) {
#if ISOGAUSS_VERSION_MAJOR == 0 && ISOGAUSS_VERSION_MINOR < 1
#error the preprocessor cannot read the version
#endif
    char text[40];
    sprintf(text, "%d.%d.%d", ISOGAUSS_VERSION_MAJOR, ISOGAUSS_VERSION_MINOR, ISOGAUSS_VERSION_PATCH);
    CHECK(!strcmp(text, ISOGAUSS_VERSION_STRING) && !strcmp(text, isogauss_version()));
}

static void support(void) {
    isogauss_gaussian *narrow = law("sigma=3.2, method=alias");
    isogauss_gaussian *far = law("sigma=3.2, method=alias, center=-2^100");
    isogauss_int128 least = {7, 7}, greatest;
    GIVES(NULL_POINTER, isogauss_gaussian_support(NULL, &least, &greatest));
    GIVES(NULL_POINTER, isogauss_gaussian_support(narrow, NULL, &greatest));
    GIVES(NULL_POINTER, isogauss_gaussian_support(narrow, &least, NULL));
    CHECK(least.low == 7 && least.high == 7);
    for (int64_t high = 0; high >= -(INT64_C(1) << 36); high -= INT64_C(1) << 36) {
        GIVES(OK, isogauss_gaussian_support(high ? far : narrow, &least, &greatest));
        CHECK(least.low == (uint64_t)-44 && least.high == high - 1);
        CHECK(greatest.low == 44 && greatest.high == high);
    }
    isogauss_gaussian_free(narrow);
    isogauss_gaussian_free(far);
}

static void one_law_in_every_type(void) {
    enum { COUNT = 1 << 18 };
    static int8_t tiny[COUNT];
    isogauss_sampler *narrow = seeded("sigma=3.19"), *other = seeded("sigma=319/100");
    GIVES(OK, isogauss_sampler_fill_i8(narrow, tiny, COUNT));
    int zeros = 0;
    for (int i = 0; i < COUNT; i++) zeros += tiny[i] == 0;
    CHECK(fabs(zeros / (double)COUNT - 0.125060) < 0.0033);
    for (int i = 0; i < 2000; i += 5) {
        int16_t a;
        int32_t b;
        int64_t c;
        isogauss_int128 d;
        uint64_t e;
        GIVES(OK, isogauss_sampler_fill_i16(other, &a, 1));
        GIVES(OK, isogauss_sampler_fill_i32(other, &b, 1));
        GIVES(OK, isogauss_sampler_fill_i64(other, &c, 1));
        GIVES(OK, isogauss_sampler_fill_i128(other, &d, 1));
        GIVES(OK, isogauss_sampler_fill_modulo(other, &e, 1, 12289));
        CHECK(a == tiny[i] && b == tiny[i + 1] && c == tiny[i + 2]);
        CHECK(d.low == (uint64_t)tiny[i + 3] && d.high == -(tiny[i + 3] < 0));
        CHECK(e == (uint64_t)(tiny[i + 4] + 12289) % 12289);
    }
    for (int i = 0; i < 1500; i++) printf("%d\n", tiny[i]);
    fflush(stdout);
    isogauss_sampler_free(narrow);
    isogauss_sampler_free(other);
}

static void own_generator(void) {
    isogauss_gaussian *gaussian = law("sigma=3.2, method=alias");
    isogauss_sampler *sampler;
    int calls = 1;
    int32_t out[1024];
    GIVES(OK, isogauss_sampler_new_callback(gaussian, counted, &calls, &sampler));
    GIVES(OK, isogauss_sampler_fill_i32(sampler, out, 1024));
    GIVES(SOURCE, isogauss_sampler_fill_i32(sampler, out, 1));
    isogauss_sampler_free(sampler);
    isogauss_gaussian_free(gaussian);
}

enum { DRAWS = 40 };

static void draw_fixed(void *sampler, int64_t *out) {
    GIVES(OK, isogauss_sampler_fill_i64(sampler, out, DRAWS));
}

static void draw_per_call(void *sampler, int64_t *out) {
    double center = 0.5, sigma = 20;
    GIVES(OK, isogauss_per_call_sampler_fill(sampler, out, DRAWS, &center, 1, &sigma, 1));
}

// Draws in a parent, two children and a grandchild, from a part-used batch. Counts equal pairs.
static int repeats_after_fork(void (*draw)(void *, int64_t *), void *sampler) {
    int64_t draws[4][DRAWS];
    int channel[2], status, repeats = 0;
    draw(sampler, draws[0]);
    CHECK(pipe(channel) == 0);
    for (int child = 0; child < 2; child++) {
        if (fork() == 0) {
            if (child == 1 && fork() > 0) wait(&status);
            draw(sampler, draws[0]);
            _exit(write(channel[1], draws[0], sizeof *draws) != sizeof *draws);
        }
        CHECK(wait(&status) > 0 && status == 0);
    }
    CHECK(read(channel[0], draws, 3 * sizeof *draws) == 3 * sizeof *draws);
    draw(sampler, draws[3]);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++) repeats += memcmp(draws[i], draws[j], sizeof *draws) == 0;
    return repeats;
}

static void forks(void) {
    isogauss_gaussian *gaussian = law("sigma=3.2");
    isogauss_sampler *sampler, *fixed = seeded("sigma=3.2");
    GIVES(OK, isogauss_sampler_new(gaussian, &sampler));
    CHECK(repeats_after_fork(draw_fixed, sampler) == 0);
    CHECK(repeats_after_fork(draw_fixed, fixed) == 6);
    isogauss_sampler_free(sampler);
    isogauss_sampler_free(fixed);
    isogauss_gaussian_free(gaussian);
}

static void prepared(void) {
    isogauss_per_call_gaussian *gaussian, *other;
    isogauss_per_call_sampler *samplers[4], *wrong;
    isogauss_prepared_widths *widths, *fixed_widths, *refused;
    GIVES(INVALID, isogauss_per_call_gaussian_new(2, 3, "method=cdt", &gaussian));
    GIVES(OK, isogauss_per_call_gaussian_new(2.25, 5000, "method=auto, precision=128", &gaussian));
    GIVES(OK, isogauss_per_call_gaussian_new(2.25, 30, "method=rejection", &other));
    for (int i = 0; i < 4; i++)
        GIVES(OK, isogauss_per_call_sampler_new_seeded(gaussian, "aes256", SEED, 32, 0, &samplers[i]));

    double centers[2] = {-0.25, 1e12}, sigmas[2] = {2.5, 4000};
    isogauss_fixed fixed_centers[2] = {{-1, 3ULL << 62, 0}, {1000000000000, 0, 0}};
    isogauss_fixed fixed_sigmas[2] = {{2, 1ULL << 63, 0}, {4000, 0, 0}};
    GIVES(OK, isogauss_prepared_widths_new(gaussian, sigmas, 2, &widths));
    GIVES(OK, isogauss_prepared_widths_new_fixed(gaussian, fixed_sigmas, 2, &fixed_widths));
    GIVES(INVALID, isogauss_prepared_widths_new(other, sigmas, 2, &refused));
    GIVES(UNSUPPORTED, isogauss_prepared_widths_new_fixed(other, fixed_sigmas, 1, &refused));
    int64_t out[4][2];
    for (int round = 0; round < 50; round++) {
        GIVES(OK, isogauss_per_call_sampler_fill(samplers[0], out[0], 2, centers, 2, sigmas, 2));
        GIVES(OK, isogauss_per_call_sampler_fill_prepared(samplers[1], out[1], 2, centers, 2, widths));
        GIVES(OK, isogauss_per_call_sampler_fill_fixed(samplers[2], out[2], 2, fixed_centers, 2, fixed_widths));
        for (size_t i = 0; i < 2; i++)
            GIVES(OK, isogauss_per_call_sampler_sample_prepared(samplers[3], centers[i], widths, i, &out[3][i]));
        for (int i = 1; i < 4; i++) CHECK(!memcmp(out[0], out[i], sizeof out[0]));
    }
    GIVES(INVALID, isogauss_per_call_sampler_sample_prepared(samplers[3], 0, widths, 2, out[3]));
    GIVES(NULL_POINTER, isogauss_per_call_sampler_fill_prepared(samplers[1], out[1], 2, centers, 2, NULL));
    GIVES(OK, isogauss_per_call_sampler_new(other, &wrong));
    GIVES(INVALID, isogauss_per_call_sampler_fill_prepared(wrong, out[1], 2, centers, 2, widths));

    isogauss_per_call_bounds one, many;
    GIVES(OK, isogauss_per_call_gaussian_bounds(gaussian, 1, 513, &one));
    GIVES(OK, isogauss_per_call_gaussian_bounds(gaussian, 0x1p74, 513, &many));
    CHECK(one.log2_statistical_distance <= -128 && many.log2_statistical_distance <= -54);
    CHECK(fabs(many.log2_renyi_excess - one.log2_renyi_excess - 74) < 0.01 && many.log2_overflow < -256);
    GIVES(INVALID, isogauss_per_call_gaussian_bounds(gaussian, NAN, 513, &one));
    GIVES(INVALID, isogauss_per_call_gaussian_bounds(gaussian, 1.5, 513, &one));
    GIVES(INVALID, isogauss_per_call_gaussian_bounds(gaussian, 1, 1, &one));

    for (int i = 0; i < 4; i++) isogauss_per_call_sampler_free(samplers[i]);
    isogauss_per_call_sampler_free(wrong);
    isogauss_prepared_widths_free(widths);
    isogauss_prepared_widths_free(fixed_widths);
    isogauss_per_call_gaussian_free(gaussian);
    isogauss_per_call_gaussian_free(other);
}

static void per_call(void) {
    isogauss_per_call_gaussian *gaussian;
    isogauss_per_call_sampler *sampler, *twin, *system;
    GIVES(INVALID, isogauss_per_call_gaussian_new(1, 2, "", &gaussian));
    GIVES(UNSUPPORTED, isogauss_per_call_gaussian_new(2, 20, "precision=128", &gaussian));
    GIVES(OK, isogauss_per_call_gaussian_new(2, 20, "", &gaussian));
    GIVES(OK, isogauss_per_call_sampler_new_seeded(gaussian, "chacha20", SEED, 32, 0, &sampler));
    GIVES(OK, isogauss_per_call_sampler_new_seeded(gaussian, "chacha20", SEED, 32, 0, &twin));
    double centers[3] = {0.25, 1e12, -500}, sigma = 2.5;
    int64_t out[3], one;
    GIVES(INVALID, isogauss_per_call_sampler_fill(sampler, out, 3, centers, 2, &sigma, 1));
    GIVES(NULL_POINTER, isogauss_per_call_sampler_fill(sampler, out, 3, NULL, 3, &sigma, 1));
    GIVES(INVALID, isogauss_per_call_sampler_sample(sampler, NAN, 2.5, &one));
    GIVES(INVALID, isogauss_per_call_sampler_sample(sampler, 0, 21, &one));
    GIVES(OK, isogauss_per_call_sampler_fill(sampler, out, 3, centers, 3, &sigma, 1));
    for (int i = 0; i < 3; i++) {
        GIVES(OK, isogauss_per_call_sampler_sample(twin, centers[i], sigma, &one));
        CHECK(one == out[i] && fabs((double)one - centers[i]) < 30);
    }
    char json[1024];
    size_t length;
    GIVES(OK, isogauss_per_call_gaussian_certificate_json(gaussian, json, sizeof json, &length));
    CHECK(strstr(json, "\"isochronous\""));
    GIVES(OK, isogauss_per_call_sampler_new(gaussian, &system));
    CHECK(repeats_after_fork(draw_per_call, system) == 0);
    isogauss_per_call_sampler_free(sampler);
    isogauss_per_call_sampler_free(twin);
    isogauss_per_call_sampler_free(system);
    isogauss_per_call_gaussian_free(gaussian);
}

static void signatures(const char *scheme) {
    static uint8_t bytes[16384], signature[4096];
    const uint8_t *message = (const uint8_t *)"hello";
    isogauss_signing_key *made, *key;
    isogauss_verifying_key *half, *public;
    size_t length, most;
    int calls = 0;
    GIVES(SOURCE, isogauss_signing_key_generate(scheme, counted, &calls, &made));
    GIVES(OK, isogauss_signing_key_generate(scheme, NULL, NULL, &made));
    GIVES(OK, isogauss_signing_key_to_bytes(made, bytes, sizeof bytes, &length));
    GIVES(INVALID, isogauss_signing_key_from_bytes(scheme, bytes, length - 1, &key));
    GIVES(NULL_POINTER, isogauss_signing_key_from_bytes(NULL, bytes, length, &key));
    GIVES(INVALID, isogauss_signing_key_from_pem((char *)bytes, length, &key));
    GIVES(OK, isogauss_signing_key_from_bytes(scheme, bytes, length, &key));
    GIVES(OK, isogauss_signing_key_to_pem(key, (char *)bytes, sizeof bytes, &length));
    isogauss_signing_key_free(key);
    GIVES(OK, isogauss_signing_key_from_pem((char *)bytes, length, &key));
    GIVES(OK, isogauss_signing_key_scheme(key, (char *)bytes, sizeof bytes, &length));
    CHECK(!strcmp((char *)bytes, scheme));
    if (strstr(scheme, "blzzrd")) {
        isogauss_signing_key_free(key);
        GIVES(INVALID, isogauss_signing_key_with_blinding(made, 17, &key));
        GIVES(OK, isogauss_signing_key_with_blinding(made, 0, &key));
    }
    GIVES(OK, isogauss_signing_key_verifying_key(made, &half));
    GIVES(OK, isogauss_verifying_key_to_pem(half, (char *)bytes, sizeof bytes, &length));
    GIVES(OK, isogauss_verifying_key_from_pem((char *)bytes, length - 1, &public));
    GIVES(OK, isogauss_verifying_key_to_bytes(public, bytes, sizeof bytes, &length));
    isogauss_verifying_key_free(public);
    GIVES(OK, isogauss_verifying_key_from_bytes(scheme, bytes, length, &public));
    GIVES(OK, isogauss_verifying_key_scheme(public, (char *)bytes, sizeof bytes, &length));
    CHECK(!strcmp((char *)bytes, scheme));

    GIVES(OK, isogauss_signing_key_max_signature_bytes(key, &most));
    GIVES(BUFFER_TOO_SMALL, isogauss_sign(key, message, 5, NULL, NULL, signature, most - 1, &length));
    GIVES(NULL_POINTER, isogauss_sign(key, NULL, 5, NULL, NULL, signature, most, &length));
    GIVES(OK, isogauss_sign(key, message, 5, NULL, NULL, signature, most, &length));
    GIVES(OK, isogauss_verify(public, message, 5, signature, length));
    GIVES(BAD_SIGNATURE, isogauss_verify(public, message, 4, signature, length));
    GIVES(BAD_SIGNATURE, isogauss_verify(public, message, 5, signature, length - 1));
    GIVES(BAD_SIGNATURE, isogauss_verify(public, message, 5, NULL, 0));
    GIVES(NULL_POINTER, isogauss_verify(NULL, message, 5, signature, length));

    // Neither a stuck generator nor the caller's rounding spoils a signature.
    isogauss_signing_key_free(key);
    GIVES(OK, isogauss_signing_key_with_hedging(made, &key));
    CHECK(fesetround(FE_UPWARD) == 0);
    GIVES(OK, isogauss_sign(key, message, 5, zeros, NULL, signature, most, &length));
    volatile double tiny = 1e-30, sum = 1 + tiny;
    CHECK(sum > 1 && fesetround(FE_TONEAREST) == 0);
    GIVES(OK, isogauss_verify(public, message, 5, signature, length));
    isogauss_signing_key_free(made);
    isogauss_signing_key_free(key);
    isogauss_verifying_key_free(half);
    isogauss_verifying_key_free(public);
}

static void standard_keys(void) {
    static uint8_t bytes[8192], signature[752];
    const uint8_t *message = (const uint8_t *)"hello";
    const char *layouts[] = {NULL, "bouncy-castle", "oqs-provider"};
    isogauss_signing_key *made, *key;
    isogauss_verifying_key *half, *public;
    size_t length;
    GIVES(OK, isogauss_signing_key_generate("falcon-512", NULL, NULL, &made));
    GIVES(OK, isogauss_signing_key_verifying_key(made, &half));
    GIVES(OK, isogauss_verifying_key_to_spki_pem(half, (char *)bytes, sizeof bytes, &length));
    CHECK(!strncmp((char *)bytes, "-----BEGIN PUBLIC KEY-----\n", 27));
    GIVES(OK, isogauss_verifying_key_from_pem((char *)bytes, length, &public));
    GIVES(OK, isogauss_verifying_key_to_spki_der(public, bytes, sizeof bytes, &length));
    isogauss_verifying_key_free(public);
    GIVES(INVALID, isogauss_signing_key_from_der(bytes, length, &key));
    GIVES(INVALID, isogauss_verifying_key_from_der(bytes, length - 1, &public));
    GIVES(OK, isogauss_verifying_key_from_der(bytes, length, &public));
    GIVES(INVALID, isogauss_signing_key_to_pkcs8_der(made, "java", bytes, sizeof bytes, &length));
    for (int i = 0; i < 3; i++) {
        GIVES(OK, isogauss_signing_key_to_pkcs8_pem(made, layouts[i], (char *)bytes, sizeof bytes, &length));
        GIVES(OK, isogauss_signing_key_from_pem((char *)bytes, length, &key));
        GIVES(OK, isogauss_signing_key_to_pkcs8_der(key, layouts[i], bytes, sizeof bytes, &length));
        CHECK(length == (i == 2 ? 2202u : 2223u));
        isogauss_signing_key_free(key);
        GIVES(OK, isogauss_signing_key_from_der(bytes, length, &key));
        GIVES(OK, isogauss_sign(key, message, 5, NULL, NULL, signature, sizeof signature, &length));
        GIVES(OK, isogauss_verify(public, message, 5, signature, length));
        isogauss_signing_key_free(key);
    }
    isogauss_signing_key_free(made);
    isogauss_verifying_key_free(half);
    isogauss_verifying_key_free(public);
}

int main(int argc, char **argv) {
    version();
    support();
    bad_arguments();
    one_law_in_every_type();
    own_generator();
    forks();
    per_call();
    prepared();
    standard_keys();
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) signatures(argv[i]);
    return 0;
}
