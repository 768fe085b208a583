/* What matrix products and convolutions share: cutting a result into tiles. */
#ifndef TPK_CPU_PRODUCT_H
#define TPK_CPU_PRODUCT_H

#include "base/floats.h"
#include "cpu/step.h"

/* About this many columns of the result to a task. */
enum { TILE_COLUMNS = 256 };

static inline double product_cost(int64_t rows, int64_t columns, int64_t depth) {
    return (double)rows * (double)max64(columns, 16) * (double)depth / 14;
}

/* Tiles of about equal size, none much larger than `most`, in whole panels. */
static inline int64_t tile_size(int64_t total, int64_t most, int64_t panel) {
    return round_up(ceil_div(total, ceil_div(total, most)), panel);
}

/* How a result is cut. Tasks go through the parts of the sum first, then the columns, then the rows. */
typedef struct {
    int64_t tile_rows, tile_columns, column_tiles, tiles, parts, terms_per_part;
} tiling;

/* For a result of `matrices` such products over rows. NULL if the module fails. */
const tiling *tpk_tile_sum(lowering *lower, int64_t rows, int64_t columns, int64_t terms, int64_t matrices);

/* Packs the b of a call, of at most MXU_TILE rows, into memory of packing_floats. */
void tpk_pack_rows(const kernel_set *kernels, const gemm_call *call, float *packed, stored_floats b,
                   int64_t stride);

static inline int64_t packing_floats(int64_t tile_columns) {
    return (int64_t)2 * MXU_TILE * tile_columns;
}

#endif
