/* One time step of an LSTM, forward.
 *
 * A block of rows and units goes through three passes: the product h U, the gates, then the new c and
 * h. Each pass is a run of independent vectors, so the long latency of one activation hides behind the next.
 * The input is added after the product, which gives it that long to arrive from memory. */
#ifndef TPK_KERNELS_LSTM_FORWARD_H
#define TPK_KERNELS_LSTM_FORWARD_H

#include "kernels/lstm_activations.h"
#include "kernels/lstm_layout.h"

enum { FORWARD_ROWS = 12, FORWARD_UNITS = ABREAST * LANES };

/* Some rows, and up to FORWARD_UNITS of their units. */
typedef struct {
    int64_t row, rows, unit, width;
    const float *products; /* (rows, GATES * FORWARD_UNITS) */
    float *saved;
    int64_t saved_stride;
} forward_block;

/* Where one vector of a saved row lies. */
INLINE int64_t saved_at(int64_t v, int64_t part) {
    return (v * LSTM_SAVED_WIDTHS + part) * LANES;
}

/* Only the last of the vectors may be short. */
INLINE void activate_gate(float *saved, int64_t gate, const float *products, const float *input, int vectors,
                          int64_t last_lanes) {
    vector z[ABREAST];
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        z[v] = load(products + (v * GATES + gate) * LANES) +
               load_up_to(input + v * LANES, v == vectors - 1 ? last_lanes : LANES);
    if (gate == CANDIDATE)
        squash(z, vectors);
    else
        open_gates(z, vectors);
    UNROLLED
    for (int64_t v = 0; v < vectors; v++)
        store(saved + saved_at(v, gate), z[v]);
}

INLINE void activate_gates(const lstm_forward_call *call, forward_block block, int vectors) {
    const int64_t units = call->units, last_lanes = units - block.unit - (int64_t)(vectors - 1) * LANES;
    for (int64_t i = 0; i < block.rows; i++) {
        const float *input = call->inputs[block.row + i] + block.unit;
        UNROLLED
        for (int64_t gate = 0; gate < GATES; gate++)
            activate_gate(block.saved + i * block.saved_stride, gate,
                          block.products + i * GATES * FORWARD_UNITS, input + gate * units, vectors,
                          last_lanes);
    }
}

INLINE void update_states(lstm_forward_call call, forward_block block, int vectors) {
    for (int64_t i = 0; i < block.rows; i++) {
        const int64_t at = (block.row + i) * block.width + block.unit;
        float *saved = block.saved + i * block.saved_stride;
        vector cells[ABREAST];
        UNROLLED
        for (int64_t v = 0; v < vectors; v++) {
            const vector added = load(saved + saved_at(v, INPUT_GATE)) * load(saved + saved_at(v, CANDIDATE));
            cells[v] =
                multiply_add(load(saved + saved_at(v, FORGET_GATE)), load(call.c + at + v * LANES), added);
            store(call.next_c + at + v * LANES, cells[v]);
        }
        squash(cells, vectors);
        UNROLLED
        for (int64_t v = 0; v < vectors; v++) {
            const vector h = load(saved + saved_at(v, OUTPUT_GATE)) * cells[v];
            store(saved + saved_at(v, SQUASHED_CELL), cells[v]);
            store(call.next_h + at + v * LANES, call.bf16 ? round_result(h) : h);
            if (call.output)
                store(call.output + at + v * LANES, h);
        }
    }
}

/* Takes every row through a constant number of vectors of units, whose weights stay in cache. */
INLINE void advance_units(const lstm_forward_call *call, int64_t unit, int64_t width, int vectors) {
    _Alignas(ALIGNMENT) float products[FORWARD_ROWS * GATES * FORWARD_UNITS];
    _Alignas(ALIGNMENT) float unsaved[FORWARD_ROWS * LSTM_SAVED_WIDTHS * FORWARD_UNITS];
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row, FORWARD_ROWS);
        for (int64_t i = 0; i < rows; i++)
            for (int64_t gate = 0; gate < GATES; gate++)
                prefetch(call->inputs[row + i] + gate * call->units + unit, vectors * LANES);
        multiply(&(product){.rows = rows,
                            .columns = GATES * vectors * LANES,
                            .depth = call->units,
                            .a = {call->h + row * width, width, 1},
                            .b = call->packed + unit * GATES * width,
                            .b_stride = PANEL_COLUMNS,
                            .panel_stride = PANEL_COLUMNS * width,
                            .c = products,
                            .c_stride = GATES * FORWARD_UNITS});
        const forward_block block = {
            .row = row,
            .rows = rows,
            .unit = unit,
            .width = width,
            .products = products,
            .saved = call->saved ? call->saved + LSTM_SAVED_WIDTHS * (row * width + unit) : unsaved,
            .saved_stride = LSTM_SAVED_WIDTHS * (call->saved ? width : FORWARD_UNITS)};
        activate_gates(call, block, vectors);
        update_states(*call, block, vectors);
    }
}

static void lstm_forward(const lstm_forward_call *call) {
    const int64_t width = round_up(call->units, LANES);
    for (int64_t unit = 0; unit < width; unit += FORWARD_UNITS) {
        UNROLLED
        for (int vectors = 1; vectors <= ABREAST; vectors++)
            if (min64(FORWARD_UNITS, width - unit) == vectors * LANES)
                advance_units(call, unit, width, vectors);
    }
}

#endif
