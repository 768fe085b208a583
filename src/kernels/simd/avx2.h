/* Vectors of 8 floats on AVX2 with FMA. kernels/vector.h says what each name means. */
#ifndef TPK_KERNELS_SIMD_AVX2_H
#define TPK_KERNELS_SIMD_AVX2_H

#include <immintrin.h>
#include <stdint.h>

enum { LANES = 8, ACCUMULATORS = 12 };

/* __m256 without its licence to alias other types. */
typedef float vector __attribute__((vector_size(32)));
typedef __m256 vector_mask;

static inline vector splat(float x) {
    return _mm256_set1_ps(x);
}

static inline vector load(const float *from) {
    return _mm256_loadu_ps(from);
}

static inline void store(float *to, vector x) {
    _mm256_storeu_ps(to, x);
}

static inline __m256i first_lanes(int64_t count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

static inline vector load_first(const float *from, int64_t count) {
    return _mm256_maskload_ps(from, first_lanes(count));
}

/* In pieces, because a masked store is microcoded on AMD's cores. */
static inline void store_first(float *to, vector x, int64_t count) {
    __m128 rest = _mm256_castps256_ps128(x);
    if (count & 4) {
        _mm_storeu_ps(to, rest);
        rest = _mm256_extractf128_ps(x, 1);
        to += 4;
    }
    if (count & 2) {
        _mm_storeu_si64(to, _mm_castps_si128(rest));
        rest = _mm_movehl_ps(rest, rest);
        to += 2;
    }
    if (count & 1)
        _mm_store_ss(to, rest);
}

static inline vector pinned(vector x) {
    __asm__("" : "+x"(x));
    return x;
}

static inline vector multiply_add(vector a, vector b, vector c) {
    return _mm256_fmadd_ps(a, b, c);
}

static inline vector square_root(vector x) {
    return _mm256_sqrt_ps(x);
}

static inline vector at_most(vector x, vector limit) {
    return _mm256_min_ps(limit, x);
}

static inline vector at_least(vector x, vector limit) {
    return _mm256_max_ps(limit, x);
}

static inline vector_mask is_less(vector a, vector b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline vector_mask is_equal(vector a, vector b) {
    return _mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}

static inline vector choose(vector_mask mask, vector if_set, vector if_clear) {
    return _mm256_blendv_ps(if_clear, if_set, mask);
}

static inline vector load_narrow(const uint16_t *from) {
    return _mm256_castsi256_ps(
        _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from)), 16));
}

static inline void store_narrow(uint16_t *to, vector x) {
    const __m256i halves = _mm256_srli_epi32(_mm256_castps_si256(x), 16);
    _mm_storeu_si128((void *)to,
                     _mm_packus_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

#endif
