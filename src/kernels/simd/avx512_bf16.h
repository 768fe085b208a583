/* AVX-512 with its bfloat16 instructions. kernels/pairs.h says what each name means. */
#ifndef TPK_KERNELS_SIMD_AVX512_BF16_H
#define TPK_KERNELS_SIMD_AVX512_BF16_H

#include "kernels/simd/avx512.h"

#define HAS_PAIRS

static inline vector multiply_add_pairs(vector a, vector b, vector c) {
    return _mm512_dpbf16_ps(c, (__m512bh)a, (__m512bh)b);
}

/* The conversion rounds to nearest even and flushes subnormals, as round_to_bf16 does. */
static inline vector pair_neighbours(vector first, vector second) {
    return (vector)_mm512_cvtne2ps_pbh(second, first);
}

static inline vector pair_lanes(vector first, vector second) {
    const __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i halves =
        _mm512_or_si512(lanes, _mm512_slli_epi32(_mm512_add_epi32(lanes, _mm512_set1_epi32(LANES)), 16));
    return (vector)_mm512_permutexvar_epi16(halves, (__m512i)pair_neighbours(first, second));
}

#endif
