/* How the recurrent kernels lay out their weights and records.
 *
 *   packed, forward    for each BLOCK_UNITS units, their columns of each gate in turn, cut into panels
 *   packed, backward   the transpose, (gates * width, width), in panels of which the last may be narrower
 *   a row of terms     the gradient of each gate's product, `width` floats each; then their operands
 *   the gradient's sum (width, gates * width), in panels */
#ifndef TPK_KERNELS_CELL_LAYOUT_H
#define TPK_KERNELS_CELL_LAYOUT_H

#include "kernels/product.h"

enum { BLOCK_UNITS = PANEL_COLUMNS };

_Static_assert(WIDEST_PANEL % PANEL_COLUMNS == 0,
               "the sizes in recurrent.h must leave room for whole panels");

/* The parts of a record. The gates are activated. */
enum { STATE_H, STATE_C };
enum { LSTM_INPUT = 2, LSTM_FORGET, LSTM_CANDIDATE, LSTM_OUTPUT, LSTM_SQUASHED /* tanh of the new c */ };
enum { GRU_UPDATE = 1, GRU_RESET, GRU_CANDIDATE, GRU_RECURRENT /* What the reset gate scales. */ };
enum { SIMPLE_OUTPUT = 1 };

/* Beyond this width the weights and the records do not fit the second-level cache together. */
enum { FAR_WIDTH = 192 };

/* A prefetch is a hint, which cannot fault if it strays past the end of an array. */
INLINE void prefetch(const float *from, int64_t count) {
    for (int64_t at = 0; at < count; at += LINE_FLOATS)
        __builtin_prefetch(from + at);
}

/* Passes over a record for each row of a product of these sizes, forward or back. */
INLINE lookahead over_records(const cell_shape *shape, const float *start, int64_t columns, int64_t terms,
                              int64_t direction) {
    const int64_t tile_rows = min64(ACCUMULATORS * LANES / min64(columns, PANEL_COLUMNS), MAX_TILE_ROWS);
    const int64_t steps = ceil_div(columns, PANEL_COLUMNS) * packed_depth(terms, shape->bf16);
    return (lookahead){start, direction * (tile_rows * record_parts(shape->cell) * shape->width / steps)};
}

/* Passes over wide weights, a panel of so many terms ahead of a product with these rows. */
INLINE lookahead over_weights(const float *weights, int64_t rows, int64_t terms) {
    return (lookahead){weights + terms * PANEL_COLUMNS, PANEL_COLUMNS / ceil_div(rows, PANEL_ROWS)};
}

/* A result of arithmetic as the operand of a product. Pairing rounds it later. */
INLINE vector as_operand(vector x, bool bf16) {
    return bf16 && !is_paired(bf16) ? round_result(x) : x;
}

INLINE void place_weight(float *column, int64_t stride, int64_t k, float weight, bool bf16) {
    weight = bf16 ? round_to_bf16(weight) : weight;
    if (!is_paired(bf16)) {
        column[k * stride] = weight;
        return;
    }
    memcpy((char *)&column[k / 2 * stride] + k % 2 * 2, (const char *)&weight + 2, 2);
}

static void cell_pack(const cell_shape *shape, float *packed, const float *kernel, const float *bias) {
    const int64_t units = shape->units, width = shape->width, gates = gate_count(shape->cell);
    float *transposed = packed + cell_matrix_floats(shape);
    memset(packed, 0, (size_t)cell_packed_floats(shape) * sizeof *packed);
    for (int64_t k = 0; k < units; k++)
        for (int64_t gate = 0; gate < gates; gate++)
            for (int64_t unit = 0; unit < units; unit++) {
                const float weight = kernel[(k * gates + gate) * units + unit];
                const int64_t block = unit - unit % BLOCK_UNITS, panel = k - k % PANEL_COLUMNS;
                const int64_t column =
                    block * gates + gate * min64(BLOCK_UNITS, width - block) + unit - block;
                place_weight(packed + (column - column % PANEL_COLUMNS) * width + column % PANEL_COLUMNS,
                             PANEL_COLUMNS, k, weight, shape->bf16);
                place_weight(transposed + panel * gates * width + k - panel,
                             min64(PANEL_COLUMNS, width - panel), gate * width + unit, weight, shape->bf16);
            }
    if (bias)
        memcpy(packed + 2 * cell_matrix_floats(shape), bias, (size_t)units * sizeof *bias);
}

static void cell_unpack_gradient(const cell_shape *shape, float *gradient, const float *sum) {
    const int64_t units = shape->units, gates = gate_count(shape->cell);
    for (int64_t k = 0; k < units; k++)
        for (int64_t gate = 0; gate < gates; gate++)
            for (int64_t unit = 0; unit < units; unit += LANES) {
                const int64_t column = gate * shape->width + unit, within = column % PANEL_COLUMNS;
                store_up_to(gradient + (k * gates + gate) * units + unit,
                            load(sum + (column - within) * shape->width + k * PANEL_COLUMNS + within),
                            units - unit);
            }
}

#endif
