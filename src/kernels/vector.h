/* What the kernels build on a header of simd/, which must be included first. Each of those gives:
 *
 *   LANES, ACCUMULATORS       the floats in a vector, and how many vectors a product may keep its sums in
 *   vector, vector_mask       the first takes + - * / as the compiler's vector extensions do
 *   splat, load, store        with no need of alignment
 *   load_first, store_first   touch 1 to LANES - 1 floats; the other lanes load as zero
 *   load_narrow, store_narrow a whole vector from or to the upper halves of its floats
 *   pinned                    its operand, computed into a register at this point; compilers for x86
 *                             otherwise repeat a load in each use, or move work down to its use
 *   multiply_add              a * b + c, rounded once where the CPU can
 *   at_most, at_least         keep a NaN in x; the limit must not be one
 *   square_root, is_less, is_equal, choose */
#ifndef TPK_KERNELS_VECTOR_H
#define TPK_KERNELS_VECTOR_H

#include <float.h>

#include "base/floats.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "kernels/kernels.h"

/* Together these keep a small array of vectors in registers: inlining makes a loop's count a constant, and
 * unrolling makes the indices constants. */
#define INLINE static inline __attribute__((always_inline))
#if defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

/* A cast between these and `vector` keeps the bits. */
typedef uint32_t vector_bits __attribute__((vector_size(sizeof(vector))));
typedef int32_t vector_integers __attribute__((vector_size(sizeof(vector))));

#define SIGN_BIT 0x80000000U

/* Up to a vector of the `count` floats that remain, of which there is at least one. */
INLINE vector load_up_to(const float *from, int64_t count) {
    return count >= LANES ? load(from) : load_first(from, count);
}

INLINE void store_up_to(float *to, vector x, int64_t count) {
    if (count >= LANES)
        store(to, x);
    else
        store_first(to, x, count);
}

INLINE vector absolute(vector x) {
    return (vector)((vector_bits)x & ~SIGN_BIT);
}

INLINE vector clamp(vector x, float low, float high) {
    return at_least(at_most(x, splat(high)), splat(low));
}

/* `otherwise`, except where x is NaN. */
INLINE vector keep_nan(vector x, vector otherwise) {
    return choose(is_equal(x, x), otherwise, x);
}

/* round_to_bf16 for a result of arithmetic, which is never subnormal. */
INLINE vector round_result(vector x) {
    const vector_bits bits = (vector_bits)x;
    return keep_nan(x, (vector)((bits + 0x7fffU + ((bits >> 16) & 1U)) & 0xffff0000U));
}

/* round_to_bf16 for any float. */
INLINE vector round_operand(vector x) {
    const vector zero = (vector)((vector_bits)x & SIGN_BIT);
    return round_result(choose(is_less(absolute(x), splat(FLT_MIN)), zero, x));
}

#endif
