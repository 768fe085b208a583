/* Vectors of 4 floats on any CPU, by the compiler's extensions. kernels/vector.h says what each name
 * means. */
#ifndef TPK_KERNELS_SIMD_GENERIC_H
#define TPK_KERNELS_SIMD_GENERIC_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Of SSE2's 16 registers, some must hold products on their way to being added. */
enum { LANES = 4, ACCUMULATORS = 8 };

typedef float vector __attribute__((vector_size(16)));
typedef int32_t vector_mask __attribute__((vector_size(16)));

static inline vector splat(float x) {
    return (vector){x, x, x, x};
}

static inline vector load(const float *from) {
    vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

static inline void store(float *to, vector x) {
    memcpy(to, &x, sizeof x);
}

static inline vector load_first(const float *from, int64_t count) {
    return (vector){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
}

static inline void store_first(float *to, vector x, int64_t count) {
    to[0] = x[0];
    if (count > 1)
        to[1] = x[1];
    if (count > 2)
        to[2] = x[2];
}

static inline vector pinned(vector x) {
    return x;
}

static inline vector multiply_add(vector a, vector b, vector c) {
    return a * b + c;
}

static inline vector square_root(vector x) {
    return (vector){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

static inline vector_mask is_less(vector a, vector b) {
    return a < b;
}

static inline vector_mask is_equal(vector a, vector b) {
    return a == b;
}

static inline vector choose(vector_mask mask, vector if_set, vector if_clear) {
    return (vector)((mask & (vector_mask)if_set) | (~mask & (vector_mask)if_clear));
}

static inline vector at_most(vector x, vector limit) {
    return choose(is_less(limit, x), limit, x);
}

static inline vector at_least(vector x, vector limit) {
    return choose(is_less(x, limit), limit, x);
}

typedef uint32_t four_words __attribute__((vector_size(16)));

static inline vector load_narrow(const uint16_t *from) {
    return (vector)((four_words){from[0], from[1], from[2], from[3]} << 16);
}

static inline void store_narrow(uint16_t *to, vector x) {
    for (int i = 0; i < LANES; i++)
        to[i] = (uint16_t)(((four_words)x)[i] >> 16);
}

#endif
