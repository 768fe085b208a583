/* Vectors of 4 floats on AArch64. kernels/vector.h says what each name means. */
#ifndef TPK_KERNELS_SIMD_NEON_H
#define TPK_KERNELS_SIMD_NEON_H

#include <arm_neon.h>
#include <stdint.h>

/* Of 32 registers, a tile of 5 x 4 leaves room to load all 9 operands of a step ahead of their use. */
enum { LANES = 4, ACCUMULATORS = 20 };

typedef float32x4_t vector;
typedef uint32x4_t vector_mask;

static inline vector splat(float x) {
    return vdupq_n_f32(x);
}

static inline vector load(const float *from) {
    return vld1q_f32(from);
}

static inline void store(float *to, vector x) {
    vst1q_f32(to, x);
}

static inline vector load_first(const float *from, int64_t count) {
    vector x = vld1q_lane_f32(from, splat(0), 0);
    if (count > 1)
        x = vld1q_lane_f32(from + 1, x, 1);
    if (count > 2)
        x = vld1q_lane_f32(from + 2, x, 2);
    return x;
}

static inline void store_first(float *to, vector x, int64_t count) {
    vst1q_lane_f32(to, x, 0);
    if (count > 1)
        vst1q_lane_f32(to + 1, x, 1);
    if (count > 2)
        vst1q_lane_f32(to + 2, x, 2);
}

static inline vector pinned(vector x) {
    return x;
}

static inline vector multiply_add(vector a, vector b, vector c) {
    return vfmaq_f32(c, a, b);
}

static inline vector square_root(vector x) {
    return vsqrtq_f32(x);
}

static inline vector at_most(vector x, vector limit) {
    return vminq_f32(x, limit);
}

static inline vector at_least(vector x, vector limit) {
    return vmaxq_f32(x, limit);
}

static inline vector_mask is_less(vector a, vector b) {
    return vcltq_f32(a, b);
}

static inline vector_mask is_equal(vector a, vector b) {
    return vceqq_f32(a, b);
}

static inline vector choose(vector_mask mask, vector if_set, vector if_clear) {
    return vbslq_f32(mask, if_set, if_clear);
}

static inline vector load_narrow(const uint16_t *from) {
    return vreinterpretq_f32_u32(vshll_n_u16(vld1_u16(from), 16));
}

static inline void store_narrow(uint16_t *to, vector x) {
    vst1_u16(to, vshrn_n_u32(vreinterpretq_u32_f32(x), 16));
}

#endif
