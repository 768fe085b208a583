/* Products on bfloat16 instructions, for a set that has them.
 *
 * Two terms of a sum, rounded, share the four bytes of a float, the first in its low half. A product of such
 * pairs is laid out as one of floats with half the depth. A header of simd/ that defines HAS_PAIRS gives:
 *
 *   multiply_add_pairs   c plus both products of each pair
 *   pair_neighbours      the elements of one vector and then another, two to a lane
 *   pair_lanes           each lane of one vector with that of another */
#ifndef TPK_KERNELS_PAIRS_H
#define TPK_KERNELS_PAIRS_H

#include "kernels/vector.h"

#if defined(HAS_PAIRS)
INLINE bool is_paired(bool bf16) {
    return bf16;
}
#else
INLINE bool is_paired(bool bf16) {
    (void)bf16;
    return false;
}

/* Never reached; they only let the code that would use them compile. */
INLINE vector multiply_add_pairs(vector a, vector b, vector c) {
    return multiply_add(a, b, c);
}

INLINE vector pair_neighbours(vector first, vector second) {
    return first + second;
}

INLINE vector pair_lanes(vector first, vector second) {
    return first + second;
}
#endif

INLINE int64_t packed_depth(int64_t terms, bool bf16) {
    return is_paired(bf16) ? (terms + 1) / 2 : terms;
}

INLINE vector load_or_zero(const float *from, int64_t count) {
    return count > 0 ? load_up_to(from, count) : splat(0);
}

/* Pairs `count` terms that lie side by side. It writes whole vectors. */
INLINE void pair_along(float *to, const float *from, int64_t count) {
    for (int64_t at = 0; at < count; at += 2 * LANES)
        store(to + at / 2, pair_neighbours(load_up_to(from + at, count - at),
                                           load_or_zero(from + at + LANES, count - at - LANES)));
}

/* Pairs `terms` runs of `count` floats, each with the next. */
INLINE void pair_across(float *to, int64_t to_stride, const float *from, int64_t stride, int64_t terms,
                        int64_t count) {
    for (int64_t k = 0; k < terms; k += 2, to += to_stride, from += 2 * stride)
        for (int64_t at = 0; at < count; at += LANES) {
            const vector second = k + 1 < terms ? load_up_to(from + stride + at, count - at) : splat(0);
            store_up_to(to + at, pair_lanes(load_up_to(from + at, count - at), second), count - at);
        }
}

#endif
