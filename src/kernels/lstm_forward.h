/* One time step of an LSTM, forward.
 *
 * A block of rows and units goes through three passes: the product h U, the gates and the new c, then the new
 * h. Each pass is a run of independent vectors, so the long latency of one activation hides behind the next.
 * The input is added after the product, which gives it that long to arrive from memory. */
#ifndef TPK_KERNELS_LSTM_FORWARD_H
#define TPK_KERNELS_LSTM_FORWARD_H

#include "kernels/elementary.h"
#include "kernels/lstm_layout.h"

enum { FORWARD_ROWS = 12, FORWARD_UNITS = 32 };

typedef struct {
    int64_t row, rows;
    int64_t unit, units; /* A whole number of vectors. */
    _Alignas(ALIGNMENT) float gates[FORWARD_ROWS][GATES * FORWARD_UNITS];
} forward_block;

/* Activates one vector of each gate in place, and returns the new c. */
INLINE vector update_cell(float *gates, const float *input, int64_t units, int64_t lanes, vector c,
                          float *saved) {
    vector z[GATES];
    UNROLLED
    for (int64_t gate = 0; gate < GATES; gate++) {
        z[gate] = load(gates + gate * LANES) + load_up_to(input + gate * units, lanes);
        z[gate] = gate == CANDIDATE ? hyperbolic_tangent(z[gate]) : gate_logistic(z[gate]);
        store(saved + gate * LANES, z[gate]);
    }
    store(gates + OUTPUT_GATE * LANES, z[OUTPUT_GATE]);
    return multiply_add(z[FORGET_GATE], c, z[INPUT_GATE] * z[CANDIDATE]);
}

static void update_cells(const lstm_forward_call *call, forward_block *block, int64_t width) {
    const int64_t units = call->units;
    for (int64_t i = 0; i < block->rows; i++) {
        const int64_t row = block->row + i;
        for (int64_t j = 0; j < block->units; j += LANES) {
            const int64_t unit = block->unit + j, at = row * width + unit;
            float *gates = block->gates[i] + GATES * j;
            float *saved = call->saved ? call->saved + LSTM_SAVED_WIDTHS * at : gates;
            const float *input = call->inputs[row] + unit;
            store(call->next_c + at,
                  units - unit >= LANES
                      ? update_cell(gates, input, units, LANES, load(call->c + at), saved)
                      : update_cell(gates, input, units, units - unit, load(call->c + at), saved));
        }
    }
}

static void emit_outputs(const lstm_forward_call *call, const forward_block *block, int64_t width) {
    for (int64_t i = 0; i < block->rows; i++)
        for (int64_t j = 0; j < block->units; j += LANES) {
            const int64_t at = (block->row + i) * width + block->unit + j;
            const vector squashed = hyperbolic_tangent(load(call->next_c + at));
            const vector h = load(block->gates[i] + GATES * j + OUTPUT_GATE * LANES) * squashed;
            store(call->next_h + at, call->bf16 ? round_result(h) : h);
            if (call->output)
                store(call->output + at, h);
            if (call->saved)
                store(call->saved + LSTM_SAVED_WIDTHS * at + SQUASHED_CELL * LANES, squashed);
        }
}

static void lstm_forward(const lstm_forward_call *call) {
    const int64_t width = round_up(call->units, LANES);
    forward_block block;
    for (block.unit = 0; block.unit < width; block.unit += FORWARD_UNITS) {
        block.units = min64(FORWARD_UNITS, width - block.unit);
        for (block.row = 0; block.row < call->rows; block.row += block.rows) {
            block.rows = next_rows(call->rows - block.row, FORWARD_ROWS);
            for (int64_t i = 0; i < block.rows; i++)
                for (int64_t gate = 0; gate < GATES; gate++)
                    prefetch(call->inputs[block.row + i] + gate * call->units + block.unit,
                             min64(FORWARD_UNITS, call->units - block.unit));
            multiply(&(product){.rows = block.rows,
                                .columns = GATES * block.units,
                                .depth = call->units,
                                .a = {call->h + block.row * width, width, 1},
                                .b = call->packed + block.unit * GATES * width,
                                .b_stride = PANEL_COLUMNS,
                                .panel_stride = PANEL_COLUMNS * width,
                                .c = (float *)block.gates,
                                .c_stride = GATES * FORWARD_UNITS});
            update_cells(call, &block, width);
            emit_outputs(call, &block, width);
        }
    }
}

#endif
