/* The reference for a sum of products: the MXU's contract, or float64. */
#ifndef TPK_OPS_MXU_H
#define TPK_OPS_MXU_H

#include <float.h>

#include "base/floats.h"
#include "ops/ops.h"

typedef struct {
    bool float64, bf16;
    int terms; /* In this tile. */
    float tile, tiles;
    double exact;
} mxu_sum;

static inline mxu_sum mxu_begin(const ir_evaluation *e) {
    return (mxu_sum){.float64 = e->float64, .bf16 = has_flag(e->op, PRODUCT_BF16)};
}

static inline float mxu_flush(float x) {
    return fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

static inline void mxu_add(mxu_sum *sum, double a, double b) {
    if (sum->float64) {
        sum->exact += a * b;
        return;
    }
    const float x = (float)a, y = (float)b;
    sum->tile = mxu_flush(sum->tile + (sum->bf16 ? round_to_bf16(x) * round_to_bf16(y) : x * y));
    if (++sum->terms == MXU_TILE) {
        sum->tiles = mxu_flush(sum->tiles + sum->tile);
        sum->tile = 0;
        sum->terms = 0;
    }
}

static inline double mxu_total(const mxu_sum *sum) {
    return sum->float64 ? sum->exact : (double)mxu_flush(sum->tiles + sum->tile);
}

#endif
