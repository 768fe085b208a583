/* Vectors of 16 floats on AVX-512F. kernels/vector.h says what each name means. */
#ifndef TPK_KERNELS_SIMD_AVX512_H
#define TPK_KERNELS_SIMD_AVX512_H

#include <stdint.h>

/* The tests supply emulated intrinsics, to run this set on any CPU. */
#ifndef TPK_EMULATED_INTRINSICS
#include <immintrin.h>
#endif

enum { LANES = 16, ACCUMULATORS = 24 };

/* __m512 without its licence to alias other types. */
typedef float vector __attribute__((vector_size(64)));
typedef __mmask16 vector_mask;

static inline vector splat(float x) {
    return _mm512_set1_ps(x);
}

static inline vector load(const float *from) {
    return _mm512_loadu_ps(from);
}

static inline void store(float *to, vector x) {
    _mm512_storeu_ps(to, x);
}

static inline vector_mask first_lanes(int64_t count) {
    return (vector_mask)((1U << count) - 1);
}

static inline vector load_first(const float *from, int64_t count) {
    return _mm512_maskz_loadu_ps(first_lanes(count), from);
}

static inline void store_first(float *to, vector x, int64_t count) {
    _mm512_mask_storeu_ps(to, first_lanes(count), x);
}

static inline vector pinned(vector x) {
#ifndef TPK_EMULATED_INTRINSICS
    __asm__("" : "+v"(x));
#endif
    return x;
}

static inline vector multiply_add(vector a, vector b, vector c) {
    return _mm512_fmadd_ps(a, b, c);
}

static inline vector square_root(vector x) {
    return _mm512_sqrt_ps(x);
}

static inline vector at_most(vector x, vector limit) {
    return _mm512_min_ps(limit, x);
}

static inline vector at_least(vector x, vector limit) {
    return _mm512_max_ps(limit, x);
}

static inline vector_mask is_less(vector a, vector b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

static inline vector_mask is_equal(vector a, vector b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

static inline vector choose(vector_mask mask, vector if_set, vector if_clear) {
    return _mm512_mask_blend_ps(mask, if_clear, if_set);
}

static inline vector load_narrow(const uint16_t *from) {
    return (vector)_mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from)), 16);
}

static inline void store_narrow(uint16_t *to, vector x) {
    _mm256_storeu_si256((void *)to, _mm512_cvtepi32_epi16(_mm512_srli_epi32((__m512i)x, 16)));
}

#endif
