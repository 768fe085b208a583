/* One time step of an LSTM, backward, and the gradient of its recurrent kernel. */
#ifndef TPK_KERNELS_LSTM_BACKWARD_H
#define TPK_KERNELS_LSTM_BACKWARD_H

#include "kernels/lstm_layout.h"

enum { BACKWARD_ROWS = 6 };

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

static void differentiate_row(const lstm_backward_call *call, int64_t row, int64_t width) {
    const lstm_backward_call s = *call;
    float *d_input = s.d_inputs ? s.d_inputs[row] : NULL;
    for (int64_t unit = 0; unit < width; unit += LANES) {
        const int64_t at = row * width + unit, lanes = s.units - unit;
        vector d_gates[GATES];
        store(s.dc + at, differentiate_cell(d_gates, s.saved + LSTM_SAVED_WIDTHS * at, load(s.c + at),
                                            load(s.dh + at), load(s.dc + at)));
        UNROLLED
        for (int64_t gate = 0; gate < GATES; gate++)
            store(s.d_gates + GATES * at + gate * LANES,
                  s.bf16 ? round_result(d_gates[gate]) : d_gates[gate]);
        if (!d_input)
            continue;
        UNROLLED
        for (int64_t gate = 0; gate < GATES; gate++) {
            float *to = d_input + gate * s.units + unit;
            store_up_to(to, load_up_to(to, lanes) + d_gates[gate], lanes);
        }
    }
}

static void lstm_backward(const lstm_backward_call *call) {
    const int64_t width = round_up(call->units, LANES), depth = GATES * width;
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row, BACKWARD_ROWS);
        for (int64_t i = 0; i < rows; i++)
            differentiate_row(call, row + i, width);
        for (int64_t unit = 0; unit < width; unit += PANEL_COLUMNS) {
            const int64_t columns = min64(PANEL_COLUMNS, width - unit);
            multiply(&(product){.rows = rows,
                                .columns = columns,
                                .depth = depth,
                                .a = {call->d_gates + row * depth, depth, 1},
                                .b = call->packed + (width + unit) * depth,
                                .b_stride = columns,
                                .c = call->dh + row * width + unit,
                                .c_stride = width});
        }
    }
}

static void lstm_sum_gradient(float *sum, const float *h, const float *d_gates, int64_t count,
                              int64_t units) {
    const int64_t width = round_up(units, LANES), columns = GATES * width;
    for (int64_t row = 0; row < count; row += MXU_TILE)
        multiply(&(product){.rows = units,
                            .columns = columns,
                            .depth = min64(MXU_TILE, count - row),
                            .a = {h + row * width, 1, width},
                            .b = d_gates + row * columns,
                            .b_stride = columns,
                            .panel_stride = PANEL_COLUMNS,
                            .c = sum,
                            .c_stride = columns,
                            .accumulate = true});
}

#endif
