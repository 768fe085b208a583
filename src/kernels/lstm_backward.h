/* One time step of an LSTM, backward, and the gradient of its recurrent kernel. */
#ifndef TPK_KERNELS_LSTM_BACKWARD_H
#define TPK_KERNELS_LSTM_BACKWARD_H

#include "kernels/lstm_layout.h"

/* Up to this width the weights stay in the nearest caches, and the wait is for the rows of d_inputs. Beyond
 * it the wait is for the weights, so each pass over them should serve many rows. */
enum { NARROW_WIDTH = 64, NARROW_BLOCK_ROWS = PANEL_ROWS, WIDE_BLOCK_ROWS = 48 };

/* How many rows of d_gates are summed at a time: a panel of them and their h fit the first-level cache. */
enum { SUM_ROWS = 64 };

/* The gradients of one vector of each gate, before activation. Returns that of the c before. */
INLINE vector differentiate_cell(vector d_gates[GATES], const float *saved, vector c, vector dh, vector dc) {
    const vector one = splat(1);
    const vector i = load(saved + INPUT_GATE * LANES), f = load(saved + FORGET_GATE * LANES);
    const vector g = load(saved + CANDIDATE * LANES), o = load(saved + OUTPUT_GATE * LANES);
    const vector squashed = load(saved + SQUASHED_CELL * LANES);
    const vector d_squashed = dh * o;
    const vector d_cell = multiply_add(d_squashed, multiply_add(-squashed, squashed, one), dc);
    const vector d_candidate = d_cell * i, d_before = d_cell * f;
    d_gates[INPUT_GATE] = d_candidate * (g * (one - i));
    d_gates[FORGET_GATE] = d_before * (c * (one - f));
    d_gates[CANDIDATE] = d_candidate * multiply_add(-g, g, one);
    d_gates[OUTPUT_GATE] = d_squashed * (squashed * (one - o));
    return d_before;
}

/* One vector of units of one row, of which `lanes` are real. `kept` masks what d_input held, since a branch
 * on whether it is fresh could not be predicted. */
INLINE void differentiate_units(const lstm_backward_call *call, int64_t at, float *d_input, uint32_t kept,
                                int64_t lanes) {
    vector d_gates[GATES];
    store(call->dc + at, differentiate_cell(d_gates, call->saved + LSTM_SAVED_WIDTHS * at, load(call->c + at),
                                            load(call->dh + at), load(call->dc + at)));
    UNROLLED
    for (int64_t gate = 0; gate < GATES; gate++)
        store(call->d_gates + GATES * at + gate * LANES,
              call->bf16 ? round_result(d_gates[gate]) : d_gates[gate]);
    if (!d_input)
        return;
    UNROLLED
    for (int64_t gate = 0; gate < GATES; gate++) {
        float *to = d_input + gate * call->units;
        store_up_to(to, (vector)((vector_bits)load_up_to(to, lanes) & kept) + d_gates[gate], lanes);
    }
}

static void differentiate_rows(const lstm_backward_call *given, int64_t first, int64_t rows, int64_t width) {
    const lstm_backward_call call = *given; /* A copy, which no store through its pointers can change. */
    for (int64_t row = first; row < first + rows; row++)
        for (int64_t unit = 0; unit < width; unit += LANES) {
            float *d_input = call.d_inputs ? call.d_inputs[row] + unit : NULL;
            const uint32_t kept = (uint32_t)(call.fresh && call.fresh[row]) - 1;
            if (unit + LANES <= call.units)
                differentiate_units(&call, row * width + unit, d_input, kept, LANES);
            else
                differentiate_units(&call, row * width + unit, d_input, kept, call.units - unit);
        }
}

/* dh = d_gates times U transposed. */
static void propagate_rows(const lstm_backward_call *call, int64_t first, int64_t rows, int64_t width) {
    const int64_t depth = GATES * width;
    for (int64_t unit = 0; unit < width; unit += PANEL_COLUMNS) {
        const int64_t columns = min64(PANEL_COLUMNS, width - unit);
        multiply(&(product){.rows = rows,
                            .columns = columns,
                            .depth = depth,
                            .a = {call->d_gates + first * depth, depth, 1},
                            .b = call->packed + (width + unit) * depth,
                            .b_stride = columns,
                            .c = call->dh + first * width + unit,
                            .c_stride = width});
    }
}

INLINE void prefetch_d_inputs(const lstm_backward_call *call, int64_t first) {
    if (!call->d_inputs || call->units > NARROW_WIDTH)
        return;
    for (int64_t row = first; row < min64(first + NARROW_BLOCK_ROWS, call->rows); row++)
        for (int64_t at = 0; at < GATES * call->units; at += 2 * LINE_FLOATS)
            prefetch(call->d_inputs[row] + at, 2 * LINE_FLOATS);
}

static void lstm_backward(const lstm_backward_call *call) {
    const int64_t width = round_up(call->units, LANES);
    prefetch_d_inputs(call, 0);
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row, width <= NARROW_WIDTH ? NARROW_BLOCK_ROWS : WIDE_BLOCK_ROWS);
        differentiate_rows(call, row, rows, width);
        prefetch_d_inputs(call, row + rows);
        propagate_rows(call, row, rows, width);
    }
}

/* Rows of d_gates that lie far apart would crowd a few sets of the cache. */
INLINE void gather_panel(float *panel, const float *from, int64_t rows, int64_t stride) {
    for (int64_t row = 0; row < rows; row++) {
        UNROLLED
        for (int64_t column = 0; column < PANEL_COLUMNS; column += LANES)
            store(panel + row * PANEL_COLUMNS + column, load(from + row * stride + column));
    }
}

static void lstm_sum_gradient(float *sum, const float *h, const float *d_gates, int64_t count,
                              int64_t units) {
    _Alignas(ALIGNMENT) float panel[SUM_ROWS * PANEL_COLUMNS];
    const int64_t width = round_up(units, LANES), columns = GATES * width;
    const bool wide = width > NARROW_WIDTH;
    for (int64_t row = 0, rows = 0; row < count; row += rows) {
        rows = next_rows(count - row, SUM_ROWS);
        for (int64_t column = 0; column < columns; column += PANEL_COLUMNS) {
            const float *from = d_gates + row * columns + column;
            if (wide)
                gather_panel(panel, from, rows, columns);
            multiply(&(product){.rows = units,
                                .columns = PANEL_COLUMNS,
                                .depth = rows,
                                .a = {h + row * width, 1, width},
                                .b = wide ? panel : from,
                                .b_stride = wide ? PANEL_COLUMNS : columns,
                                .c = sum + column * width,
                                .c_stride = PANEL_COLUMNS,
                                .accumulate = true});
        }
    }
}

#endif
