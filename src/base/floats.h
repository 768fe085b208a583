/* The floating-point rules of a TPU: bfloat16 rounding, and no subnormal numbers. */
#ifndef TPK_BASE_FLOATS_H
#define TPK_BASE_FLOATS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

/* A matrix unit sums this many terms of a contraction at a time. */
enum { MXU_TILE = 128 };

/* Rounds to the nearest bfloat16, ties to even. Overflow gives infinity, and a subnormal gives zero. */
static inline float round_to_bf16(float x) {
    if (isnan(x))
        return x;
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    if ((bits & 0x7f800000U) == 0)
        bits &= 0x80000000U;
    bits = (bits + 0x7fffU + ((bits >> 16) & 1U)) & 0xffff0000U;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Makes this thread round to nearest, flush subnormals to zero and trap nothing. Returns the mode that it
 * had, for restore_float_mode. */
static inline uint64_t enter_float_mode(void) {
    uint64_t previous = 0;
#if defined(__x86_64__)
    previous = _mm_getcsr();
    _mm_setcsr(0x9fc0); /* FTZ, DAZ, and every exception masked. */
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(previous));
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24)); /* FZ */
#endif
    return previous;
}

static inline void restore_float_mode(uint64_t previous) {
#if defined(__x86_64__)
    _mm_setcsr((unsigned)previous);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(previous));
#else
    (void)previous;
#endif
}

#endif
