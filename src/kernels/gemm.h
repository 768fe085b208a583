/* Matrix products: packing, and the blocks that keep the microkernel's operands in cache. */
#ifndef TPK_KERNELS_GEMM_H
#define TPK_KERNELS_GEMM_H

#include "kernels/product.h"

/* A multiple of every set's PANEL_ROWS, and no power of two, whose stride would crowd a few sets of the
 * cache. */
enum { BLOCK_ROWS = 120 };

_Static_assert(BLOCK_ROWS *MXU_TILE <= GEMM_SCRATCH_FLOATS, "a block of a must fit in the scratch");

INLINE void copy_operands(float *to, const float *from, int64_t count, bool bf16) {
    int64_t at = 0;
    for (; at + LANES <= count; at += LANES)
        store(to + at, bf16 ? round_operand(load(from + at)) : load(from + at));
    if (at < count) {
        const vector last = load_first(from + at, count - at);
        store_first(to + at, bf16 ? round_operand(last) : last, count - at);
    }
}

/* A panel is (depth, PANEL_COLUMNS), row-major, with zeros past the last column. Pairs fill its first half.
 */
static void pack(float *packed, matrix_view b, int64_t depth, int64_t columns, bool bf16) {
    for (int64_t column = 0; column < columns; column += PANEL_COLUMNS) {
        const int64_t count = min64(PANEL_COLUMNS, columns - column);
        float *panel = packed + column * depth;
        if (count < PANEL_COLUMNS)
            memset(panel, 0, (size_t)depth * PANEL_COLUMNS * sizeof *panel);
        for (int64_t k = 0; k < depth; k++) {
            const float *from = b.data + k * b.row_stride + column * b.column_stride;
            float *to = panel + k * PANEL_COLUMNS;
            if (b.column_stride == 1)
                copy_operands(to, from, count, bf16 && !is_paired(bf16));
            else
                for (int64_t j = 0; j < count; j++)
                    to[j] = from[j * b.column_stride];
        }
        if (is_paired(bf16))
            pair_across(panel, PANEL_COLUMNS, panel, PANEL_COLUMNS, depth, PANEL_COLUMNS);
        else if (bf16 && b.column_stride != 1)
            copy_operands(panel, panel, depth * PANEL_COLUMNS, true);
    }
}

/* Copies a block of a to the scratch. The microkernel takes either orientation, so the block keeps its
 * own. */
static matrix_view stage_block(const gemm_call *call, int64_t row, int64_t rows, int64_t k, int64_t depth) {
    const matrix_view a = call->a;
    const float *from = a.data + row * a.row_stride + k * a.column_stride;
    if (a.column_stride == 1) {
        for (int64_t i = 0; i < rows; i++)
            if (is_paired(call->bf16))
                pair_along(call->scratch + i * MXU_TILE, from + i * a.row_stride, depth);
            else
                copy_operands(call->scratch + i * MXU_TILE, from + i * a.row_stride, depth, call->bf16);
        return (matrix_view){call->scratch, MXU_TILE, 1};
    }
    if (is_paired(call->bf16))
        pair_across(call->scratch, BLOCK_ROWS, from, a.column_stride, depth, rows);
    for (int64_t i = 0; !is_paired(call->bf16) && i < depth; i++)
        copy_operands(call->scratch + i * BLOCK_ROWS, from + i * a.column_stride, rows, call->bf16);
    return (matrix_view){call->scratch, 1, BLOCK_ROWS};
}

/* Gives `multiply_block` up to BLOCK_ROWS rows and one tile of the depth at a time. */
static inline void gemm_in_blocks(const gemm_call *call, void (*multiply_block)(const product *)) {
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row, BLOCK_ROWS);
        for (int64_t k = 0; k < call->depth; k += MXU_TILE) {
            const int64_t depth = min64(MXU_TILE, call->depth - k);
            multiply_block(&(product){.rows = rows,
                                      .columns = call->columns,
                                      .depth = packed_depth(depth, call->bf16),
                                      .a = stage_block(call, row, rows, k, depth),
                                      .b = call->packed_b + packed_depth(k, call->bf16) * PANEL_COLUMNS,
                                      .b_stride = PANEL_COLUMNS,
                                      .panel_stride = call->depth * PANEL_COLUMNS,
                                      .c = call->c + row * call->c_stride,
                                      .c_stride = call->c_stride,
                                      .accumulate = call->accumulate || k > 0});
        }
    }
}

static inline void gemm(const gemm_call *call) {
    gemm_in_blocks(call, is_paired(call->bf16) ? multiply_pairs : multiply);
}

#endif
