/* Matrix products: packing, and the blocks that keep the microkernel's operands in cache. */
#ifndef TPK_KERNELS_GEMM_H
#define TPK_KERNELS_GEMM_H

#include "kernels/product.h"

/* A multiple of every set's PANEL_ROWS, and no power of two, whose stride would crowd a few sets of the
 * cache. */
enum { BLOCK_ROWS = 120 };

enum { BLOCK_FLOATS = BLOCK_ROWS * MXU_TILE };

_Static_assert(2 * BLOCK_FLOATS <= GEMM_SCRATCH_FLOATS,
               "a block of a, as read and as rounded, must fit in the scratch");

INLINE void copy_operands(float *to, const float *from, int64_t count, bool bf16) {
    int64_t at = 0;
    for (; at + LANES <= count; at += LANES)
        store(to + at, bf16 ? round_operand(load(from + at)) : load(from + at));
    if (at < count) {
        const vector last = load_first(from + at, count - at);
        store_first(to + at, bf16 ? round_operand(last) : last, count - at);
    }
}

/* Some terms of one panel, of which `count` columns exist. */
INLINE void copy_terms(float *to, matrix_view b, int64_t terms, int64_t count, bool bf16) {
    if (count < PANEL_COLUMNS)
        memset(to, 0, (size_t)terms * PANEL_COLUMNS * sizeof *to);
    if (b.column_stride != 1) {
        for (int64_t j = 0; j < count; j++)
            for (int64_t k = 0; k < terms; k++)
                to[k * PANEL_COLUMNS + j] = b.data[j * b.column_stride + k];
        if (bf16)
            copy_operands(to, to, terms * PANEL_COLUMNS, true);
        return;
    }
    for (int64_t k = 0; k < terms; k++)
        if (count == PANEL_COLUMNS)
            copy_operands(to + k * PANEL_COLUMNS, b.data + k * b.row_stride, PANEL_COLUMNS, bf16);
        else
            copy_operands(to + k * PANEL_COLUMNS, b.data + k * b.row_stride, count, bf16);
}

/* A panel is (depth, PANEL_COLUMNS), row-major, with zeros past the last column. Pairs fill its first half.
 * The matrix is read a few rows at a time, which is nearly in order. */
static void pack(float *packed, matrix_view b, int64_t depth, int64_t columns, bool bf16) {
    const int64_t terms = b.column_stride == 1 ? 8 : 64;
    for (int64_t k = 0; k < depth; k += terms)
        for (int64_t column = 0; column < columns; column += PANEL_COLUMNS) {
            const matrix_view piece = {b.data + k * b.row_stride + column * b.column_stride, b.row_stride,
                                       b.column_stride};
            float *panel = packed + column * depth;
            const int64_t count = min64(PANEL_COLUMNS, columns - column), taken = min64(terms, depth - k);
            copy_terms(panel + k * PANEL_COLUMNS, piece, taken, count, bf16 && !is_paired(bf16));
            if (is_paired(bf16))
                pair_across(panel + k / 2 * PANEL_COLUMNS, PANEL_COLUMNS, panel + k * PANEL_COLUMNS,
                            PANEL_COLUMNS, taken, PANEL_COLUMNS);
        }
}

static matrix_view block_of(const gemm_call *call, int64_t row, int64_t rows, int64_t k, int64_t depth) {
    const matrix_source *source = &call->source;
    const matrix_view a = call->a;
    float *block = call->scratch + BLOCK_FLOATS;
    if (!source->read)
        return (matrix_view){a.data + row * a.row_stride + k * a.column_stride, a.row_stride,
                             a.column_stride};
    if (source->transposed) {
        source->read(source->context, block, BLOCK_ROWS, k, depth, row, rows);
        return (matrix_view){block, 1, BLOCK_ROWS};
    }
    source->read(source->context, block, MXU_TILE, row, rows, k, depth);
    return (matrix_view){block, MXU_TILE, 1};
}

/* Copies a block of a to the scratch, unless it is compact and needs no rounding. The microkernel takes
 * either orientation, so the block keeps its own. */
static matrix_view stage_block(const gemm_call *call, matrix_view a, int64_t rows, int64_t depth) {
    const float *from = a.data;
    if (!call->bf16 && max64(a.row_stride, a.column_stride) <= MXU_TILE && a.row_stride != a.column_stride)
        return a;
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

/* Gives `consume` up to BLOCK_ROWS rows and one tile of the depth at a time. */
static inline void gemm_in_blocks(const gemm_call *call, void (*consume)(const product *)) {
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row, BLOCK_ROWS);
        for (int64_t k = 0; k < call->depth; k += MXU_TILE) {
            const int64_t depth = min64(MXU_TILE, call->depth - k);
            consume(
                &(product){.rows = rows,
                           .columns = call->columns,
                           .depth = packed_depth(depth, call->bf16),
                           .a = stage_block(call, block_of(call, row, rows, k, depth), rows, depth),
                           .b = call->packed_b + packed_depth(k, call->bf16) * PANEL_COLUMNS,
                           .b_stride = PANEL_COLUMNS,
                           .panel_stride = call->depth * PANEL_COLUMNS,
                           .c = call->c + row * call->c_stride,
                           .c_stride = call->c_stride,
                           .accumulate = call->accumulate || k > 0,
                           .following = call->packed_b +
                                        (k + depth < call->depth ? packed_depth(k + depth, call->bf16) : 0) *
                                            PANEL_COLUMNS});
        }
    }
}

/* While it works on one packed panel it fetches the next, which may be as far away as main memory. After the
 * last comes the caller's `following`. */
INLINE void multiply_by_panels(product p, void (*multiply_panels)(const product *)) {
    if (p.rows == 1) {
        multiply_panels(&p);
        return;
    }

    lookahead ahead = {.step = min64(LINE_FLOATS, ceil_div(PANEL_COLUMNS, ceil_div(p.rows, PANEL_ROWS)))};
    p.ahead = &ahead;
    for (int64_t left = p.columns; left > 0; left -= PANEL_COLUMNS) {
        p.columns = min64(left, PANEL_COLUMNS);
        ahead.next = left > PANEL_COLUMNS ? p.b + p.panel_stride : p.following;
        multiply_panels(&p);
        p.b += p.panel_stride;
        p.c += PANEL_COLUMNS;
    }
}

static void multiply_block(const product *p) {
    multiply_by_panels(*p, multiply);
}

static inline void multiply_block_of_pairs(const product *p) {
    multiply_by_panels(*p, multiply_pairs);
}

static inline void gemm(const gemm_call *call) {
    gemm_in_blocks(call, is_paired(call->bf16) ? multiply_block_of_pairs : multiply_block);
}

#endif
