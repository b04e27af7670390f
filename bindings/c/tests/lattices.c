// Checks Klein's sampler and a covariance, and prints vectors that must be the command's.

#include <assert.h>
#include <inttypes.h>
#include <isogauss.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const int64_t basis[] = {3, 1, 1, 2}, coset[] = {1, 0};
    const double covariance[] = {20, 6, 6, 5}, center[] = {0.5, -0.25};
    const uint8_t seed[32] = {7};
    int64_t out[20];

    isogauss_lattice_gaussian *lattice;
    isogauss_lattice_sampler *klein;
    isogauss_lattice_certificate *certificate;
    isogauss_lattice_bounds bounds;
    assert(isogauss_lattice_gaussian_new(basis, 2, 2, "sigma=1", &lattice) == ISOGAUSS_STATUS_INVALID);
    assert(!lattice && strstr(isogauss_last_error(), "4.74342"));
    assert(isogauss_lattice_gaussian_new(basis, SIZE_MAX, 2, "sigma=5", &lattice));
    assert(!isogauss_lattice_gaussian_new(basis, 2, 2, "sigma=5, secret_basis=1.5:4", &lattice));
    isogauss_lattice_gaussian_free(lattice);
    assert(!isogauss_lattice_gaussian_new(basis, 2, 2, "sigma=5", &lattice));
    assert(!isogauss_lattice_gaussian_certificate_new(lattice, &certificate));
    assert(!isogauss_lattice_sampler_new_seeded(lattice, "aes256", seed, 32, 0, &klein));
    isogauss_lattice_gaussian_free(lattice);
    assert(!isogauss_lattice_certificate_bounds(certificate, 0x1p20, &bounds));
    assert(bounds.log2_arithmetic_error < bounds.log2_statistical_distance);
    assert(bounds.log2_statistical_distance < -30);
    isogauss_lattice_certificate_free(certificate);
    assert(isogauss_lattice_sampler_fill(klein, out, 19, NULL, 0, NULL, 0) == ISOGAUSS_STATUS_INVALID);
    assert(!isogauss_lattice_sampler_fill(klein, out, 20, center, 2, coset, 2));
    isogauss_lattice_sampler_free(klein);
    for (int i = 0; i < 20; i += 2) printf("%" PRId64 " %" PRId64 "\n", out[i], out[i + 1]);

    isogauss_multivariate_gaussian *law;
    isogauss_multivariate_sampler *sampler;
    assert(!isogauss_multivariate_gaussian_new(covariance, 2, "", &law));
    assert(!isogauss_multivariate_sampler_new_seeded(law, "aes256", seed, 32, 0, &sampler));
    isogauss_multivariate_gaussian_free(law);
    assert(!isogauss_multivariate_sampler_fill(sampler, out, 20, center, 2));
    isogauss_multivariate_sampler_free(sampler);
    for (int i = 0; i < 20; i += 2) printf("%" PRId64 " %" PRId64 "\n", out[i], out[i + 1]);
    return 0;
}
