/* The AVX-512 kernels, with the bfloat16 instructions, on SIMDe's intrinsics. So their lanes, masks, tiles
 * and pairs are tested on a CPU that has only AVX2. */
#include "support/kernel_sets.h"

#if defined(HAVE_SIMDE)
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_X86_AVX512F_NO_NATIVE
/* Without this SIMDe pastes suffixes on its literals, in a way that clang-tidy cannot place. */
#define SIMDE_FLOAT32_TYPE float
#include <immintrin.h>
#include <simde/x86/avx512.h>

/* SIMDe 0.7.2 lacks the masked accesses and two conversions, and does not fuse a multiply-add. */
#undef _mm512_maskz_loadu_ps
#undef _mm512_mask_storeu_ps
#undef _mm512_fmadd_ps
#undef _mm512_cvtepu16_epi32
#undef _mm512_cvtepi32_epi16
// NOLINTBEGIN(bugprone-reserved-identifier): they stand in for the compiler's.
#define _mm512_maskz_loadu_ps masked_load
#define _mm512_mask_storeu_ps masked_store
#define _mm512_fmadd_ps fused_multiply_add
#define _mm512_cvtepu16_epi32 widen_words
#define _mm512_cvtepi32_epi16 narrow_words
#define __mmask16 simde__mmask16
// NOLINTEND(bugprone-reserved-identifier)

static __attribute__((noinline)) simde__m512 masked_load(simde__mmask16 mask, const float *from) {
    simde__m512 x = simde_mm512_setzero_ps();
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            x[i] = from[i];
    return x;
}

static __attribute__((noinline)) void masked_store(float *to, simde__mmask16 mask, simde__m512 x) {
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            to[i] = x[i];
}

static __attribute__((noinline)) simde__m512 fused_multiply_add(simde__m512 a, simde__m512 b, simde__m512 c) {
    union {
        simde__m512 whole;
        __m256 halves[2];
    } x = {a}, y = {b}, z = {c};
    for (int i = 0; i < 2; i++)
        z.halves[i] = _mm256_fmadd_ps(x.halves[i], y.halves[i], z.halves[i]);
    return z.whole;
}

typedef uint16_t short_words __attribute__((vector_size(32)));
typedef uint32_t words __attribute__((vector_size(64)));

static __attribute__((noinline)) simde__m512i widen_words(simde__m256i x) {
    return (simde__m512i) __builtin_convertvector((short_words)x, words);
}

static __attribute__((noinline)) simde__m256i narrow_words(simde__m512i x) {
    return (simde__m256i) __builtin_convertvector((words)x, short_words);
}

#define TPK_EMULATED_INTRINSICS
#include "kernels/simd/avx512.h"

#include "base/floats.h"

/* These follow Intel's descriptions of the instructions in simd/avx512_bf16.h. */
#define HAS_PAIRS

static __attribute__((noinline)) vector multiply_add_pairs(vector a, vector b, vector c) {
    c = multiply_add((vector)((words)a & 0xffff0000U), (vector)((words)b & 0xffff0000U), c);
    return multiply_add((vector)((words)a << 16), (vector)((words)b << 16), c);
}

/* A sum makes a NaN quiet, and so gives it a bit in its upper half. */
static float converted(float x) {
    return isnan(x) ? x + x : round_to_bf16(x);
}

static __attribute__((noinline)) vector pair_lanes(vector first, vector second) {
    for (int i = 0; i < LANES; i++) {
        first[i] = converted(first[i]);
        second[i] = converted(second[i]);
    }
    return (vector)((words)first >> 16 | ((words)second & 0xffff0000U));
}

static __attribute__((noinline)) vector pair_neighbours(vector first, vector second) {
    vector even = first, odd = first;
    for (int i = 0; i < LANES; i++) {
        even[i] = (i < LANES / 2 ? first : second)[2 * i % LANES];
        odd[i] = (i < LANES / 2 ? first : second)[2 * i % LANES + 1];
    }
    return pair_lanes(even, odd);
}

#include "kernels/table.h"

const kernel_set emulated_avx512_kernels = {.name = "emulated avx512_bf16", .gemm = gemm, COMMON_KERNELS};
#endif
