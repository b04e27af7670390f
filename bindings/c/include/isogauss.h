// isogauss: constant-time, certified discrete Gaussian sampling. MIT OR Apache-2.0.
// Generated from the Rust source; bindings/c/tests/header.rs says how.
//
// Every function that can fail returns a status, and isogauss_last_error() says why.
// A null pointer is refused unless a function says otherwise; an array of length 0 may be null.
// Any other pointer must be valid for its length, and an output must not overlap an input.
// Handles may be shared among threads. A handle keeps what it needs, so free them in any order.
//
// A function that writes bytes or text takes (buffer, capacity, length). It stores the full length
// in *length, and returns ISOGAUSS_STATUS_BUFFER_TOO_SMALL if that does not fit. Text ends in a
// zero byte, which the length counts.

#ifndef ISOGAUSS_H
#define ISOGAUSS_H

#include <stddef.h>
#include <stdint.h>

// The version of this header. isogauss_version() gives that of the library in use.
#define ISOGAUSS_VERSION_MAJOR 0
#define ISOGAUSS_VERSION_MINOR 2
#define ISOGAUSS_VERSION_PATCH 0
#define ISOGAUSS_VERSION_STRING "0.2.0"

// The outcome of a call. Later releases may add failures.
enum isogauss_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Success.
  ISOGAUSS_STATUS_OK = 0,
  // A required pointer is null or misaligned.
  ISOGAUSS_STATUS_NULL_POINTER = 1,
  // An argument is missing, malformed, of the wrong length or past a limit.
  ISOGAUSS_STATUS_INVALID = 2,
  // The request is well formed, but the method, type or processor cannot serve it.
  ISOGAUSS_STATUS_UNSUPPORTED = 3,
  // The source of random bytes failed.
  ISOGAUSS_STATUS_SOURCE = 4,
  // The output buffer is too small. The length that it needs has been stored.
  ISOGAUSS_STATUS_BUFFER_TOO_SMALL = 5,
  // The signature is not valid.
  ISOGAUSS_STATUS_BAD_SIGNATURE = 6,
  // A fault in the library.
  ISOGAUSS_STATUS_INTERNAL = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum isogauss_status isogauss_status;
#else
typedef int32_t isogauss_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The Gaussian over the vectors x of k integers with x_0 + x_1 b + x_2 b^2 + ... = u modulo q, for
// secret targets u.
typedef struct isogauss_gadget_gaussian isogauss_gadget_gaussian;

// Such a Gaussian joined to a source of random bytes.
typedef struct isogauss_gadget_sampler isogauss_gadget_sampler;

// A discrete Gaussian with its tables and their certificate. It holds no secret.
typedef struct isogauss_gaussian isogauss_gaussian;

// How far a sampler's vectors are from the ideal law, for every centre or target.
typedef struct isogauss_lattice_certificate isogauss_lattice_certificate;

// The discrete Gaussian on a lattice or its cosets, whose centre is given per call.
typedef struct isogauss_lattice_gaussian isogauss_lattice_gaussian;

// Such a law joined to a source of random bytes.
typedef struct isogauss_lattice_sampler isogauss_lattice_sampler;

// Public moduli, prepared to reduce secret integers in constant time.
typedef struct isogauss_moduli isogauss_moduli;

// The discrete Gaussian on the integer vectors with a covariance, whose centre is given per call.
typedef struct isogauss_multivariate_gaussian isogauss_multivariate_gaussian;

// Such a law joined to a source of random bytes.
typedef struct isogauss_multivariate_sampler isogauss_multivariate_sampler;

// The tables for a public range of widths, whose centre and width are given per call.
typedef struct isogauss_per_call_gaussian isogauss_per_call_gaussian;

// Such a range joined to a source of random bytes.
typedef struct isogauss_per_call_sampler isogauss_per_call_sampler;

// Secret widths, checked and made ready for any number of draws.
typedef struct isogauss_prepared_widths isogauss_prepared_widths;

// A law joined to a source of random bytes.
typedef struct isogauss_sampler isogauss_sampler;

// A secret key, ready to sign. It is wiped when freed.
typedef struct isogauss_signing_key isogauss_signing_key;

// The secret key that finds short x with A x = u modulo q. It keeps no random state, so a forked child
// may use it. It is wiped when freed.
typedef struct isogauss_trapdoor isogauss_trapdoor;

// The tables that all trapdoors with the same parameters share.
typedef struct isogauss_trapdoor_generator isogauss_trapdoor_generator;

// The public matrix A of a trapdoor.
typedef struct isogauss_trapdoor_public_key isogauss_trapdoor_public_key;

// A public key.
typedef struct isogauss_verifying_key isogauss_verifying_key;

// A caller's own generator. It fills `bytes` with `length` uniform secret bytes and returns 0, or
// else returns anything else. It runs on the thread that asks for samples, one call at a time for
// each sampler, and must not use that sampler, throw or jump out.
typedef int (*isogauss_random_fn)(void *context, uint8_t *bytes, size_t length);

// The integer high * 2^64 + low.
typedef struct isogauss_int128 {
  // The low 64 bits.
  uint64_t low;
  // The high 64 bits, with the sign.
  int64_t high;
} isogauss_int128;

// Bounds for many vectors together, as logarithms to base 2.
typedef struct isogauss_lattice_bounds {
  // Their statistical distance from as many ideal vectors: the sum of the three terms below.
  double log2_statistical_distance;
  // The algorithm's own error, in exact arithmetic and with ideal draws.
  double log2_smoothing_error;
  // The error of its draws over the integers.
  double log2_draw_error;
  // The effect of rounding.
  double log2_arithmetic_error;
} isogauss_lattice_bounds;

// One row of residues for each modulus. Set either `pointers`, or `array` and `stride`, and leave
// the other null. Rows that overlap each other or a call's values are refused.
typedef struct isogauss_rows {
  // The number of rows, which must be the number of moduli.
  size_t count;
  // The residues in a row.
  size_t length;
  // Row i starts at `pointers[i]`.
  uint64_t *const *pointers;
  // Row i starts at array + i * stride.
  uint64_t *array;
  // In elements, and at least `length`.
  size_t stride;
} isogauss_rows;

// Bounds for many samples together, as logarithms to base 2.
typedef struct isogauss_per_call_bounds {
  // Their statistical distance from as many ideal samples.
  double log2_statistical_distance;
  // R - 1, for their Renyi divergence R. It is infinite if there is no useful bound.
  double log2_renyi_excess;
  // The chance that a batch needs more full-precision draws than it prepared. The distance includes
  // it, and a Renyi argument must add it.
  double log2_overflow;
} isogauss_per_call_bounds;

// The number whole + high / 2^64 + low / 2^128. So -1/4 is {-1, 3ULL << 62, 0}.
typedef struct isogauss_fixed {
  // The floor.
  int64_t whole;
  // The first 64 bits of the fraction.
  uint64_t high;
  // The next 64 bits.
  uint64_t low;
} isogauss_fixed;

// The public numbers of a trapdoor. Arrays hold one polynomial after another, lowest power first.
typedef struct isogauss_trapdoor_parameters {
  // The coefficients in a polynomial.
  size_t degree;
  // The rows of A, and the polynomials in a target.
  size_t rank;
  // The columns of A, and the polynomials in a preimage.
  size_t columns;
  // q.
  uint64_t modulus;
  // The gadget's base.
  uint64_t base;
  // The width of the secret key's coefficients.
  double sigma;
  // The width of a preimage's coefficients.
  double preimage_sigma;
  // The Euclidean norm that verifying allows.
  double norm_bound;
} isogauss_trapdoor_parameters;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The cause and the fix of this thread's last failure, or "". It lasts until the next failure.
const char *isogauss_last_error(void);

// The library's version, such as "0.2.0".
const char *isogauss_version(void);

// Builds the tables for a `modulus` q from 2 to 2^62. `options` may be "", or give base (2 by
// default), sigma (the least that works by default) and backend.
isogauss_status isogauss_gadget_gaussian_new(uint64_t modulus,
                                             const char *options,
                                             struct isogauss_gadget_gaussian **out);

// Frees the tables. Null is ignored.
void isogauss_gadget_gaussian_free(struct isogauss_gadget_gaussian *gaussian);

// Stores k, the number of entries in a vector. It is least with b^k >= q.
isogauss_status isogauss_gadget_gaussian_length(const struct isogauss_gadget_gaussian *gaussian,
                                                size_t *out);

// Stores the width.
isogauss_status isogauss_gadget_gaussian_sigma(const struct isogauss_gadget_gaussian *gaussian,
                                               double *out);

// Makes a handle to the certificate.
isogauss_status isogauss_gadget_gaussian_certificate_new(const struct isogauss_gadget_gaussian *gaussian,
                                                         struct isogauss_lattice_certificate **out);

// Makes a sampler keyed by the operating system, as isogauss_sampler_new does.
isogauss_status isogauss_gadget_sampler_new(const struct isogauss_gadget_gaussian *gaussian,
                                            struct isogauss_gadget_sampler **out);

// Makes a sampler on a seed, as isogauss_sampler_new_seeded does.
isogauss_status isogauss_gadget_sampler_new_seeded(const struct isogauss_gadget_gaussian *gaussian,
                                                   const char *rng,
                                                   const uint8_t *seed,
                                                   size_t seed_length,
                                                   uint64_t stream,
                                                   struct isogauss_gadget_sampler **out);

// Makes a sampler on the caller's own generator, as isogauss_sampler_new_callback does.
isogauss_status isogauss_gadget_sampler_new_callback(const struct isogauss_gadget_gaussian *gaussian,
                                                     isogauss_random_fn random,
                                                     void *context,
                                                     struct isogauss_gadget_sampler **out);

// Wipes and frees a sampler. Null is ignored.
void isogauss_gadget_sampler_free(struct isogauss_gadget_sampler *sampler);

// Writes a vector for each target, one after another, so `out_count` is k times `target_count`.
// Targets are taken modulo q.
isogauss_status isogauss_gadget_sampler_fill(struct isogauss_gadget_sampler *sampler,
                                             int64_t *out,
                                             size_t out_count,
                                             const int64_t *targets,
                                             size_t target_count);

// Builds a law from `options`, such as "sigma=3.2" or "variance=10, center=1/2, precision=64".
// Numbers are read exactly, and exactly one width or privacy budget is required.
//
//   Width     sigma, variance or s
//   Place     center; min, max, step and residue condition the law
//   Accuracy  precision; or security with draws, and proof=distance or proof=renyi
//   Privacy   rho, or epsilon with delta; sensitivity, one_coordinate=true, draws
//   Method    method, max_table_bytes, max_working_bytes, trials, rectangles, factor,
//             masked_scan=true, rounds, backend
//
// No sampler gives more samples than the draws that its goal counts.
isogauss_status isogauss_gaussian_new(const char *options, struct isogauss_gaussian **out);

// Frees a law. Null is ignored.
void isogauss_gaussian_free(struct isogauss_gaussian *gaussian);

// Writes the certificate as a report for people.
isogauss_status isogauss_gaussian_certificate(const struct isogauss_gaussian *gaussian,
                                              char *buffer,
                                              size_t capacity,
                                              size_t *length);

// Writes the certificate as one JSON object.
isogauss_status isogauss_gaussian_certificate_json(const struct isogauss_gaussian *gaussian,
                                                   char *buffer,
                                                   size_t capacity,
                                                   size_t *length);

// Stores a bound on log2 of one sample's statistical distance from the ideal law.
isogauss_status isogauss_gaussian_log2_statistical_distance(const struct isogauss_gaussian *gaussian,
                                                            double *out);

// Stores the least and the greatest value that a sample can take. A `_fill` function needs a type
// that holds both.
isogauss_status isogauss_gaussian_support(const struct isogauss_gaussian *gaussian,
                                          struct isogauss_int128 *least,
                                          struct isogauss_int128 *greatest);

// Builds the tables for a `basis` of `rank` independent rows, each of `dimension` entries, one row
// after another. `options` has one of sigma, variance and s, as in "sigma=530". It may have precision,
// backend, and for a secret basis the public range of sigma over its Gram-Schmidt norms, as in
// "secret_basis=1.5:4".
isogauss_status isogauss_lattice_gaussian_new(const int64_t *basis,
                                              size_t rank,
                                              size_t dimension,
                                              const char *options,
                                              struct isogauss_lattice_gaussian **out);

// Frees the tables, and wipes them. Null is ignored.
void isogauss_lattice_gaussian_free(struct isogauss_lattice_gaussian *gaussian);

// Makes a handle to the certificate.
isogauss_status isogauss_lattice_gaussian_certificate_new(const struct isogauss_lattice_gaussian *gaussian,
                                                          struct isogauss_lattice_certificate **out);

// Makes a sampler keyed by the operating system, as `isogauss_sampler_new` does.
isogauss_status isogauss_lattice_sampler_new(const struct isogauss_lattice_gaussian *gaussian,
                                             struct isogauss_lattice_sampler **out);

// Makes a sampler on a seed, as `isogauss_sampler_new_seeded` does. A seed that is known or used
// twice reveals a secret basis.
isogauss_status isogauss_lattice_sampler_new_seeded(const struct isogauss_lattice_gaussian *gaussian,
                                                    const char *rng,
                                                    const uint8_t *seed,
                                                    size_t seed_length,
                                                    uint64_t stream,
                                                    struct isogauss_lattice_sampler **out);

// Makes a sampler on the caller's own generator, as `isogauss_sampler_new_callback` does.
isogauss_status isogauss_lattice_sampler_new_callback(const struct isogauss_lattice_gaussian *gaussian,
                                                      isogauss_random_fn random,
                                                      void *context,
                                                      struct isogauss_lattice_sampler **out);

// Wipes and frees a sampler. Null is ignored.
void isogauss_lattice_sampler_free(struct isogauss_lattice_sampler *sampler);

// Writes vectors, one after another, to the `length` integers of `out`. Each of `center_length` and
// `coset_length` is 0 for the origin, the dimension for one that serves all vectors, or `length`.
// A coset is given by any of its points. A bad argument is refused before any output.
isogauss_status isogauss_lattice_sampler_fill(struct isogauss_lattice_sampler *sampler,
                                              int64_t *out,
                                              size_t length,
                                              const double *centers,
                                              size_t center_length,
                                              const int64_t *cosets,
                                              size_t coset_length);

// Frees a certificate. Null is ignored.
void isogauss_lattice_certificate_free(struct isogauss_lattice_certificate *certificate);

// Writes the certificate as a report for people. It says what is proven and what assumed.
isogauss_status isogauss_lattice_certificate_report(const struct isogauss_lattice_certificate *certificate,
                                                    char *buffer,
                                                    size_t capacity,
                                                    size_t *length);

// Writes the certificate as one JSON object.
isogauss_status isogauss_lattice_certificate_json(const struct isogauss_lattice_certificate *certificate,
                                                  char *buffer,
                                                  size_t capacity,
                                                  size_t *length);

// Stores the bounds for `draws` vectors, such as 1 or 0x1p64, whose centres may depend on the
// vectors before them. The number is whole and below 2^128.
isogauss_status isogauss_lattice_certificate_bounds(const struct isogauss_lattice_certificate *certificate,
                                                    double draws,
                                                    struct isogauss_lattice_bounds *out);

// Prepares `count` moduli, which need not be prime. Zero is refused.
isogauss_status isogauss_moduli_new(const uint64_t *moduli,
                                    size_t count,
                                    struct isogauss_moduli **out);

// The same for moduli up to 2^64, which is {0, 1}.
isogauss_status isogauss_moduli_new_i128(const struct isogauss_int128 *moduli,
                                         size_t count,
                                         struct isogauss_moduli **out);

// Frees moduli. Null is ignored.
void isogauss_moduli_free(struct isogauss_moduli *moduli);

// Draws one sample for each column, and sets every row to its residues of those same samples, in
// constant time. If the source fails, the first columns may have been written.
isogauss_status isogauss_sampler_fill_residues(struct isogauss_sampler *sampler,
                                               const struct isogauss_rows *rows,
                                               const struct isogauss_moduli *moduli);

// Draws one sample for each column, and adds it to every row, modulo that row's modulus. A row with
// a value that is not below its modulus is refused. After any failure the rows are as they were.
isogauss_status isogauss_sampler_add_to(struct isogauss_sampler *sampler,
                                        const struct isogauss_rows *rows,
                                        const struct isogauss_moduli *moduli);

// Sets every row to its residues of the caller's own `rows->length` values, in constant time.
isogauss_status isogauss_moduli_reduce_i64(const struct isogauss_moduli *moduli,
                                           const struct isogauss_rows *rows,
                                           const int64_t *values);

// The same for 128 bits.
isogauss_status isogauss_moduli_reduce_i128(const struct isogauss_moduli *moduli,
                                            const struct isogauss_rows *rows,
                                            const struct isogauss_int128 *values);

// Adds the caller's own `rows->length` values to every row, as `isogauss_sampler_add_to` does.
isogauss_status isogauss_moduli_add_to_i64(const struct isogauss_moduli *moduli,
                                           const struct isogauss_rows *rows,
                                           const int64_t *values);

// The same for 128 bits.
isogauss_status isogauss_moduli_add_to_i128(const struct isogauss_moduli *moduli,
                                            const struct isogauss_rows *rows,
                                            const struct isogauss_int128 *values);

// Builds the tables for a symmetric, positive definite `covariance` of `dimension` rows and columns.
// `options` may be "", or give precision and backend.
isogauss_status isogauss_multivariate_gaussian_new(const double *covariance,
                                                   size_t dimension,
                                                   const char *options,
                                                   struct isogauss_multivariate_gaussian **out);

// Frees the tables, and wipes them. Null is ignored.
void isogauss_multivariate_gaussian_free(struct isogauss_multivariate_gaussian *gaussian);

// Makes a handle to the certificate.
isogauss_status isogauss_multivariate_gaussian_certificate_new(const struct isogauss_multivariate_gaussian *gaussian,
                                                               struct isogauss_lattice_certificate **out);

// Makes a sampler keyed by the operating system, as `isogauss_sampler_new` does.
isogauss_status isogauss_multivariate_sampler_new(const struct isogauss_multivariate_gaussian *gaussian,
                                                  struct isogauss_multivariate_sampler **out);

// Makes a sampler on a seed, as `isogauss_sampler_new_seeded` does.
isogauss_status isogauss_multivariate_sampler_new_seeded(const struct isogauss_multivariate_gaussian *gaussian,
                                                         const char *rng,
                                                         const uint8_t *seed,
                                                         size_t seed_length,
                                                         uint64_t stream,
                                                         struct isogauss_multivariate_sampler **out);

// Makes a sampler on the caller's own generator, as `isogauss_sampler_new_callback` does.
isogauss_status isogauss_multivariate_sampler_new_callback(const struct isogauss_multivariate_gaussian *gaussian,
                                                           isogauss_random_fn random,
                                                           void *context,
                                                           struct isogauss_multivariate_sampler **out);

// Wipes and frees a sampler. Null is ignored.
void isogauss_multivariate_sampler_free(struct isogauss_multivariate_sampler *sampler);

// Writes vectors, one after another, to the `length` integers of `out`. `center_length` is 0 for the
// origin, the dimension for one centre that serves all vectors, or `length`. A bad argument is
// refused before any output.
isogauss_status isogauss_multivariate_sampler_fill(struct isogauss_multivariate_sampler *sampler,
                                                   int64_t *out,
                                                   size_t length,
                                                   const double *centers,
                                                   size_t center_length);

// Builds the tables for widths from `sigma_min` to `sigma_max`, which lie between 1.1 and 2^40.
// `options` may be "", or give method, precision and backend. New programs should give
// "method=auto"; with no method it is "rejection" if that can take the range and precision.
isogauss_status isogauss_per_call_gaussian_new(double sigma_min,
                                               double sigma_max,
                                               const char *options,
                                               struct isogauss_per_call_gaussian **out);

// Frees the tables. Null is ignored.
void isogauss_per_call_gaussian_free(struct isogauss_per_call_gaussian *gaussian);

// Writes the certificate as a report for people.
isogauss_status isogauss_per_call_gaussian_certificate(const struct isogauss_per_call_gaussian *gaussian,
                                                       char *buffer,
                                                       size_t capacity,
                                                       size_t *length);

// Writes the certificate as one JSON object.
isogauss_status isogauss_per_call_gaussian_certificate_json(const struct isogauss_per_call_gaussian *gaussian,
                                                            char *buffer,
                                                            size_t capacity,
                                                            size_t *length);

// Stores the bounds for `draws` samples, such as 1 or 0x1p74, whose arguments may depend on the
// samples before them. `draws` is whole and below 2^128, and `renyi_order` is from 2 to 2^20.
isogauss_status isogauss_per_call_gaussian_bounds(const struct isogauss_per_call_gaussian *gaussian,
                                                  double draws,
                                                  uint32_t renyi_order,
                                                  struct isogauss_per_call_bounds *out);

// Makes a sampler keyed by the operating system. After `fork`, the child drops what was buffered
// and takes a new key.
isogauss_status isogauss_per_call_sampler_new(const struct isogauss_per_call_gaussian *gaussian,
                                              struct isogauss_per_call_sampler **out);

// Makes a sampler on stream number `stream` of a 32-byte `seed`. `rng` is "aes256", "chacha20" or
// "shake256". The seed fixes the samples, so a forked child repeats its parent.
isogauss_status isogauss_per_call_sampler_new_seeded(const struct isogauss_per_call_gaussian *gaussian,
                                                     const char *rng,
                                                     const uint8_t *seed,
                                                     size_t seed_length,
                                                     uint64_t stream,
                                                     struct isogauss_per_call_sampler **out);

// Makes a sampler on the caller's own generator. After `fork`, the child drops what was buffered;
// the generator must then give it bytes of its own.
isogauss_status isogauss_per_call_sampler_new_callback(const struct isogauss_per_call_gaussian *gaussian,
                                                       isogauss_random_fn random,
                                                       void *context,
                                                       struct isogauss_per_call_sampler **out);

// Wipes and frees a sampler. Null is ignored.
void isogauss_per_call_sampler_free(struct isogauss_per_call_sampler *sampler);

// Stores one sample. The centre must be finite and below 2^62, and the width within the range.
isogauss_status isogauss_per_call_sampler_sample(struct isogauss_per_call_sampler *sampler,
                                                 double center,
                                                 double sigma,
                                                 int64_t *out);

// Writes `count` samples. Each of `center_count` and `sigma_count` is `count`, or 1 for a value
// that serves for all. A bad argument is refused before any output.
isogauss_status isogauss_per_call_sampler_fill(struct isogauss_per_call_sampler *sampler,
                                               int64_t *out,
                                               size_t count,
                                               const double *centers,
                                               size_t center_count,
                                               const double *sigmas,
                                               size_t sigma_count);

// Prepares `count` widths for the samplers of `gaussian`. They give the same samples as the plain
// widths, sooner.
isogauss_status isogauss_prepared_widths_new(const struct isogauss_per_call_gaussian *gaussian,
                                             const double *sigmas,
                                             size_t count,
                                             struct isogauss_prepared_widths **out);

// Prepares `count` widths in fixed point. The method must be "shift".
isogauss_status isogauss_prepared_widths_new_fixed(const struct isogauss_per_call_gaussian *gaussian,
                                                   const struct isogauss_fixed *sigmas,
                                                   size_t count,
                                                   struct isogauss_prepared_widths **out);

// Wipes and frees the widths. Null is ignored.
void isogauss_prepared_widths_free(struct isogauss_prepared_widths *sigmas);

// Stores one sample with the prepared width at `index`, which is public.
isogauss_status isogauss_per_call_sampler_sample_prepared(struct isogauss_per_call_sampler *sampler,
                                                          double center,
                                                          const struct isogauss_prepared_widths *sigmas,
                                                          size_t index,
                                                          int64_t *out);

// As isogauss_per_call_sampler_fill, with `count` prepared widths, or one for all.
isogauss_status isogauss_per_call_sampler_fill_prepared(struct isogauss_per_call_sampler *sampler,
                                                        int64_t *out,
                                                        size_t count,
                                                        const double *centers,
                                                        size_t center_count,
                                                        const struct isogauss_prepared_widths *sigmas);

// The same with centres in fixed point. The method must be "shift".
isogauss_status isogauss_per_call_sampler_fill_fixed(struct isogauss_per_call_sampler *sampler,
                                                     int64_t *out,
                                                     size_t count,
                                                     const struct isogauss_fixed *centers,
                                                     size_t center_count,
                                                     const struct isogauss_prepared_widths *sigmas);

// Makes a sampler keyed by the operating system. After `fork`, the child drops what was buffered
// and takes a new key.
isogauss_status isogauss_sampler_new(const struct isogauss_gaussian *gaussian,
                                     struct isogauss_sampler **out);

// Makes a sampler on stream number `stream` of a 32-byte `seed`. `rng` is "aes256", "chacha20" or
// "shake256". The seed fixes the samples, so a forked child repeats its parent.
isogauss_status isogauss_sampler_new_seeded(const struct isogauss_gaussian *gaussian,
                                            const char *rng,
                                            const uint8_t *seed,
                                            size_t seed_length,
                                            uint64_t stream,
                                            struct isogauss_sampler **out);

// Makes a sampler on the caller's own generator. After `fork`, the child drops what was buffered;
// the generator must then give it bytes of its own.
isogauss_status isogauss_sampler_new_callback(const struct isogauss_gaussian *gaussian,
                                              isogauss_random_fn random,
                                              void *context,
                                              struct isogauss_sampler **out);

// Wipes and frees a sampler. Null is ignored.
void isogauss_sampler_free(struct isogauss_sampler *sampler);

// Writes the next `count` samples. A type that cannot hold the law's whole support is refused,
// before any output.
isogauss_status isogauss_sampler_fill_i8(struct isogauss_sampler *sampler,
                                         int8_t *out,
                                         size_t count);

// The same for 16 bits.
isogauss_status isogauss_sampler_fill_i16(struct isogauss_sampler *sampler,
                                          int16_t *out,
                                          size_t count);

// The same for 32 bits.
isogauss_status isogauss_sampler_fill_i32(struct isogauss_sampler *sampler,
                                          int32_t *out,
                                          size_t count);

// The same for 64 bits.
isogauss_status isogauss_sampler_fill_i64(struct isogauss_sampler *sampler,
                                          int64_t *out,
                                          size_t count);

// The same for 128 bits, which hold any law.
isogauss_status isogauss_sampler_fill_i128(struct isogauss_sampler *sampler,
                                           struct isogauss_int128 *out,
                                           size_t count);

// Writes the next `count` samples, reduced into [0, `modulus`) in constant time. Each call draws
// new samples: for the same ones modulo many primes, use `isogauss_sampler_fill_residues`.
isogauss_status isogauss_sampler_fill_modulo(struct isogauss_sampler *sampler,
                                             uint64_t *out,
                                             size_t count,
                                             uint64_t modulus);

// Changes the factor of a "ziggurat-vartime" sampler. Its stream stays as it is.
isogauss_status isogauss_sampler_set_factor(struct isogauss_sampler *sampler, uint32_t factor);

// Makes a key of `scheme`, such as "falcon-512". If `random` is null, the system gives the bytes.
isogauss_status isogauss_signing_key_generate(const char *scheme,
                                              isogauss_random_fn random,
                                              void *context,
                                              struct isogauss_signing_key **out);

// Reads and checks a raw secret key of `scheme`.
isogauss_status isogauss_signing_key_from_bytes(const char *scheme,
                                                const uint8_t *bytes,
                                                size_t length,
                                                struct isogauss_signing_key **out);

// Reads and checks a secret key in PEM: isogauss's own, or PKCS #8. The text needs no final zero.
isogauss_status isogauss_signing_key_from_pem(const char *pem,
                                              size_t length,
                                              struct isogauss_signing_key **out);

// Reads and checks a Falcon secret key as PKCS #8 in DER, in either layout.
isogauss_status isogauss_signing_key_from_der(const uint8_t *der,
                                              size_t length,
                                              struct isogauss_signing_key **out);

// Writes the name of the secret key's scheme.
isogauss_status isogauss_signing_key_scheme(const struct isogauss_signing_key *key,
                                            char *buffer,
                                            size_t capacity,
                                            size_t *length);

// Writes the raw secret key.
isogauss_status isogauss_signing_key_to_bytes(const struct isogauss_signing_key *key,
                                              uint8_t *buffer,
                                              size_t capacity,
                                              size_t *length);

// Writes the secret key as PEM.
isogauss_status isogauss_signing_key_to_pem(const struct isogauss_signing_key *key,
                                            char *buffer,
                                            size_t capacity,
                                            size_t *length);

// Writes a Falcon secret key as PKCS #8 in DER. `layout` is "bouncy-castle" or "oqs-provider". Null
// is the first, or the second for a padded scheme.
isogauss_status isogauss_signing_key_to_pkcs8_der(const struct isogauss_signing_key *key,
                                                  const char *layout,
                                                  uint8_t *buffer,
                                                  size_t capacity,
                                                  size_t *length);

// Writes a Falcon secret key as PKCS #8 in PEM. `layout` is as for DER.
isogauss_status isogauss_signing_key_to_pkcs8_pem(const struct isogauss_signing_key *key,
                                                  const char *layout,
                                                  char *buffer,
                                                  size_t capacity,
                                                  size_t *length);

// Frees a secret key. Null is ignored.
void isogauss_signing_key_free(struct isogauss_signing_key *key);

// Reads and checks a raw public key of `scheme`.
isogauss_status isogauss_verifying_key_from_bytes(const char *scheme,
                                                  const uint8_t *bytes,
                                                  size_t length,
                                                  struct isogauss_verifying_key **out);

// Reads and checks a public key in PEM: isogauss's own, SubjectPublicKeyInfo or a certificate.
// The text needs no final zero.
isogauss_status isogauss_verifying_key_from_pem(const char *pem,
                                                size_t length,
                                                struct isogauss_verifying_key **out);

// Reads and checks a Falcon public key in DER: SubjectPublicKeyInfo, or an X.509 certificate,
// which is not itself verified.
isogauss_status isogauss_verifying_key_from_der(const uint8_t *der,
                                                size_t length,
                                                struct isogauss_verifying_key **out);

// Writes the name of the public key's scheme.
isogauss_status isogauss_verifying_key_scheme(const struct isogauss_verifying_key *key,
                                              char *buffer,
                                              size_t capacity,
                                              size_t *length);

// Writes the raw public key.
isogauss_status isogauss_verifying_key_to_bytes(const struct isogauss_verifying_key *key,
                                                uint8_t *buffer,
                                                size_t capacity,
                                                size_t *length);

// Writes the public key as PEM.
isogauss_status isogauss_verifying_key_to_pem(const struct isogauss_verifying_key *key,
                                              char *buffer,
                                              size_t capacity,
                                              size_t *length);

// Writes a Falcon public key as SubjectPublicKeyInfo in DER.
isogauss_status isogauss_verifying_key_to_spki_der(const struct isogauss_verifying_key *key,
                                                   uint8_t *buffer,
                                                   size_t capacity,
                                                   size_t *length);

// Writes a Falcon public key as SubjectPublicKeyInfo in PEM.
isogauss_status isogauss_verifying_key_to_spki_pem(const struct isogauss_verifying_key *key,
                                                   char *buffer,
                                                   size_t capacity,
                                                   size_t *length);

// Frees a public key. Null is ignored.
void isogauss_verifying_key_free(struct isogauss_verifying_key *key);

// Makes the public half of a pair.
isogauss_status isogauss_signing_key_verifying_key(const struct isogauss_signing_key *key,
                                                   struct isogauss_verifying_key **out);

// Makes a handle of a BLZZRD key that signs with its countermeasures on. Each Gaussian sample is
// then a sum of shuffled draws: `rounds` of them, from 2 to 16, or 0 for the faster default.
isogauss_status isogauss_signing_key_with_blinding(const struct isogauss_signing_key *key,
                                                   uint32_t rounds,
                                                   struct isogauss_signing_key **out);

// Makes a handle of a Ring-TESLA key that hashes your own `random` with the key and the message, as
// keys of the other schemes always do.
isogauss_status isogauss_signing_key_with_hedging(const struct isogauss_signing_key *key,
                                                  struct isogauss_signing_key **out);

// Stores the capacity that holds any signature of this key.
isogauss_status isogauss_signing_key_max_signature_bytes(const struct isogauss_signing_key *key,
                                                         size_t *out);

// Signs a message. If `random` is null, the system gives the bytes. They are hashed with the key and
// the message, so poor ones do not endanger the key. The exception is Ring-TESLA with your own
// `random`, whose bytes must be secret and never used before, unless the key is from
// isogauss_signing_key_with_hedging. A capacity that cannot hold every signature is refused.
isogauss_status isogauss_sign(const struct isogauss_signing_key *key,
                              const uint8_t *message,
                              size_t message_length,
                              isogauss_random_fn random,
                              void *context,
                              uint8_t *buffer,
                              size_t capacity,
                              size_t *length);

// Returns ISOGAUSS_STATUS_OK if the signature is this key's for the message, and
// ISOGAUSS_STATUS_BAD_SIGNATURE if it is not. Treat every other status as a refusal too.
isogauss_status isogauss_verify(const struct isogauss_verifying_key *key,
                                const uint8_t *message,
                                size_t message_length,
                                const uint8_t *signature,
                                size_t signature_length);

// Writes a law as lines of `x value`, from weights that add up to 2^`bits`. `law` has the options
// of a law, such as "sigma=1.8205, min=0". `rounding` is "down" or "nearest", and `form` is
// "weights", "cdf" or "reverse-cdf".
isogauss_status isogauss_table_round(const char *law,
                                     uint32_t bits,
                                     const char *rounding,
                                     const char *form,
                                     char *buffer,
                                     size_t capacity,
                                     size_t *length);

// Builds a law whose samples follow `table` exactly. That has lines of `x weight`, or pairs such
// as "-1:1 0:2 1:1", and its weights add up to a power of two. The certificate measures it against
// the law of `options`, whatever the distance. With no width there, the law has the table's own
// standard deviation and mean.
isogauss_status isogauss_gaussian_new_table(const char *table,
                                            const char *options,
                                            struct isogauss_gaussian **out);

// Stores a bound on log2(R - 1), where R is the Renyi divergence of one sample from the ideal law.
// `order` is from 2 to 2^20. An argument over many samples must add any dependence within batches.
isogauss_status isogauss_gaussian_log2_renyi_excess(const struct isogauss_gaussian *gaussian,
                                                    uint32_t order,
                                                    double *out);

// Builds the tables for a `degree` that is a power of two up to 32768, and a `modulus` from 2 to 2^62.
// `options` may be "", or give base, rank, sigma, preimage_sigma and backend.
isogauss_status isogauss_trapdoor_generator_new(size_t degree,
                                                uint64_t modulus,
                                                const char *options,
                                                struct isogauss_trapdoor_generator **out);

// Frees the tables. Null is ignored.
void isogauss_trapdoor_generator_free(struct isogauss_trapdoor_generator *generator);

// Makes a key from 32 random bytes. If `random` is null, the system gives them.
isogauss_status isogauss_trapdoor_generate(const struct isogauss_trapdoor_generator *generator,
                                           isogauss_random_fn random,
                                           void *context,
                                           struct isogauss_trapdoor **out);

// Reads and checks a stored secret key.
isogauss_status isogauss_trapdoor_from_bytes(const uint8_t *bytes,
                                             size_t length,
                                             struct isogauss_trapdoor **out);

// Writes the secret key with its parameters, a format version and a checksum. It is not encrypted.
isogauss_status isogauss_trapdoor_to_bytes(const struct isogauss_trapdoor *key,
                                           uint8_t *buffer,
                                           size_t capacity,
                                           size_t *length);

// Wipes and frees a secret key. Null is ignored.
void isogauss_trapdoor_free(struct isogauss_trapdoor *key);

// Makes a handle to the certificate of the preimages.
isogauss_status isogauss_trapdoor_certificate_new(const struct isogauss_trapdoor *key,
                                                  struct isogauss_lattice_certificate **out);

// Writes a Gaussian preimage of `target`, which is taken modulo q. It hashes 32 random bytes with the
// key and the target. If `random` is null, the system gives them.
//
// Never reveal two preimages of one target: their difference lets anyone forge.
isogauss_status isogauss_trapdoor_preimage(const struct isogauss_trapdoor *key,
                                           int64_t *out,
                                           size_t out_count,
                                           const int64_t *target,
                                           size_t target_count,
                                           isogauss_random_fn random,
                                           void *context);

// Writes the one preimage that this key always gives for `target`, so asking twice is safe.
// A hardware fault in one of two such calls can reveal the key.
isogauss_status isogauss_trapdoor_deterministic_preimage(const struct isogauss_trapdoor *key,
                                                         int64_t *out,
                                                         size_t out_count,
                                                         const int64_t *target,
                                                         size_t target_count);

// Makes a handle to a secret key's public key.
isogauss_status isogauss_trapdoor_public_key_new(const struct isogauss_trapdoor *key,
                                                 struct isogauss_trapdoor_public_key **out);

// Reads and checks a stored public key.
isogauss_status isogauss_trapdoor_public_key_from_bytes(const uint8_t *bytes,
                                                        size_t length,
                                                        struct isogauss_trapdoor_public_key **out);

// Writes the public key with its parameters, a format version and a checksum.
isogauss_status isogauss_trapdoor_public_key_to_bytes(const struct isogauss_trapdoor_public_key *key,
                                                      uint8_t *buffer,
                                                      size_t capacity,
                                                      size_t *length);

// Frees a public key. Null is ignored.
void isogauss_trapdoor_public_key_free(struct isogauss_trapdoor_public_key *key);

// Stores the sizes and widths.
isogauss_status isogauss_trapdoor_public_key_parameters(const struct isogauss_trapdoor_public_key *key,
                                                        struct isogauss_trapdoor_parameters *out);

// Writes A by row, then column, then power, so `count` is rank times columns times degree.
isogauss_status isogauss_trapdoor_public_key_matrix(const struct isogauss_trapdoor_public_key *key,
                                                    int64_t *out,
                                                    size_t count);

// Writes A times `vector`, from 0 to q - 1, in a time that does not depend on the vector.
isogauss_status isogauss_trapdoor_public_key_multiply(const struct isogauss_trapdoor_public_key *key,
                                                      int64_t *out,
                                                      size_t out_count,
                                                      const int64_t *vector,
                                                      size_t vector_count);

// Succeeds only if A times `preimage` is `target` modulo q, and the preimage is within the norm bound.
// Otherwise the status is ISOGAUSS_STATUS_BAD_SIGNATURE.
isogauss_status isogauss_trapdoor_public_key_verify(const struct isogauss_trapdoor_public_key *key,
                                                    const int64_t *preimage,
                                                    size_t preimage_count,
                                                    const int64_t *target,
                                                    size_t target_count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ISOGAUSS_H */
