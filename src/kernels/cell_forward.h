/* One time step of a recurrent cell, forward.
 *
 * A block of rows and units goes through three passes: the product h U, the gates, then the new state. Each
 * pass is a run of independent vectors, so the long latency of one activation hides behind the next. The
 * input is added after the product, which gives it that long to arrive from memory. */
#ifndef TPK_KERNELS_CELL_FORWARD_H
#define TPK_KERNELS_CELL_FORWARD_H

#include "kernels/cell_activations.h"
#include "kernels/cell_layout.h"

enum { FORWARD_ROWS = 16, PRODUCT_STRIDE = MAX_GATES * BLOCK_UNITS };

_Static_assert(BLOCK_UNITS / LANES == ABREAST, "a row of a block is activated at once");
_Static_assert((FORWARD_ROWS * PRODUCT_STRIDE) <= NARROW_TERM_ROWS * WIDEST_PANEL,
               "the products must fit the scratch");

/* The vectors that go through an activation together: `vectors` of each of `rows` rows, both constants. The
 * pointers are at the first row and the block's first unit. */
typedef struct {
    int rows, vectors;
    const float *const *inputs;
    const float *products, *bias;
    float *records, *next_records;
    int64_t unit, units, width, stride;
} squad;

INLINE int members(squad s) {
    return s.rows * s.vectors;
}

/* Where member i of a squad has that part of its record. */
INLINE int64_t part_of(squad s, int64_t i, int64_t part) {
    return i / s.vectors * s.stride + part * s.width + i % s.vectors * LANES;
}

INLINE vector product_of(squad s, int64_t i, int64_t gate) {
    return load(s.products + i / s.vectors * PRODUCT_STRIDE + (gate * s.vectors + i % s.vectors) * LANES);
}

/* Only a row's last vector may be short. */
INLINE vector input_of(squad s, int64_t i, int64_t gate) {
    const int64_t unit = s.unit + i % s.vectors * LANES;
    return load_up_to(s.inputs[i / s.vectors] + gate * s.units + unit,
                      i % s.vectors == s.vectors - 1 ? s.units - unit : LANES);
}

INLINE void activate_gate(squad s, int64_t gate, int64_t part, bool is_tanh) {
    vector z[ABREAST];
    UNROLLED
    for (int64_t i = 0; i < members(s); i++)
        z[i] = product_of(s, i, gate) + input_of(s, i, gate);
    if (is_tanh)
        squash(z, members(s));
    else
        open_gates(z, members(s));
    UNROLLED
    for (int64_t i = 0; i < members(s); i++)
        store(s.records + part_of(s, i, part), z[i]);
}

INLINE void activate_gates(squad s, cell_kind cell) {
    if (cell == CELL_LSTM) {
        UNROLLED
        for (int64_t part = LSTM_INPUT; part <= LSTM_OUTPUT; part++)
            activate_gate(s, part - LSTM_INPUT, part, part == LSTM_CANDIDATE);
    } else if (cell == CELL_GRU) {
        activate_gate(s, 0, GRU_UPDATE, false);
        activate_gate(s, 1, GRU_RESET, false);
    } else {
        activate_gate(s, 0, SIMPLE_OUTPUT, true);
    }
}

INLINE vector recorded(squad s, int64_t i, int64_t part) {
    return load(s.records + part_of(s, i, part));
}

INLINE void update_lstm(squad s) {
    vector cells[ABREAST];
    UNROLLED
    for (int64_t i = 0; i < members(s); i++) {
        const vector added = recorded(s, i, LSTM_INPUT) * recorded(s, i, LSTM_CANDIDATE);
        cells[i] = multiply_add(recorded(s, i, LSTM_FORGET), recorded(s, i, STATE_C), added);
        store(s.next_records + part_of(s, i, STATE_C), cells[i]);
    }
    squash(cells, members(s));
    UNROLLED
    for (int64_t i = 0; i < members(s); i++) {
        store(s.records + part_of(s, i, LSTM_SQUASHED), cells[i]);
        store(s.next_records + part_of(s, i, STATE_H), recorded(s, i, LSTM_OUTPUT) * cells[i]);
    }
}

INLINE void update_gru(squad s) {
    vector candidates[ABREAST];
    UNROLLED
    for (int64_t i = 0; i < members(s); i++) {
        const vector recurrent = product_of(s, i, 2) + load(s.bias + i % s.vectors * LANES);
        store(s.records + part_of(s, i, GRU_RECURRENT), recurrent);
        candidates[i] = multiply_add(recorded(s, i, GRU_RESET), recurrent, input_of(s, i, 2));
    }
    squash(candidates, members(s));
    UNROLLED
    for (int64_t i = 0; i < members(s); i++) {
        const vector z = recorded(s, i, GRU_UPDATE);
        store(s.records + part_of(s, i, GRU_CANDIDATE), candidates[i]);
        store(s.next_records + part_of(s, i, STATE_H),
              multiply_add(z, recorded(s, i, STATE_H), (splat(1) - z) * candidates[i]));
    }
}

INLINE void update_states(squad s, cell_kind cell) {
    if (cell == CELL_LSTM)
        update_lstm(s);
    else if (cell == CELL_GRU)
        update_gru(s);
    else
        for (int64_t i = 0; i < members(s); i++)
            store(s.next_records + part_of(s, i, STATE_H), recorded(s, i, SIMPLE_OUTPUT));
}

INLINE squad squad_at(squad first, int64_t row, int rows) {
    first.rows = rows;
    first.inputs += row;
    first.products += row * PRODUCT_STRIDE;
    first.records += row * first.stride;
    first.next_records += row * first.stride;
    return first;
}

/* Rows of few vectors go several at a time. */
INLINE void finish_rows(squad first, cell_kind cell, int64_t rows) {
    const int together = ABREAST / first.vectors;
    const int64_t whole = together > 1 ? rows - rows % together : 0;
    for (int64_t row = 0; row < whole; row += together)
        activate_gates(squad_at(first, row, together), cell);
    for (int64_t row = whole; row < rows; row++)
        activate_gates(squad_at(first, row, 1), cell);
    for (int64_t row = 0; row < whole; row += together)
        update_states(squad_at(first, row, together), cell);
    for (int64_t row = whole; row < rows; row++)
        update_states(squad_at(first, row, 1), cell);
}

static void finish_block(const squad *block, cell_kind cell, int64_t rows) {
    squad first = *block;
    UNROLLED
    for (int vectors = 1; vectors <= ABREAST; vectors++) {
        if (block->vectors != vectors)
            continue;
        first.vectors = vectors;
        if (cell == CELL_LSTM)
            finish_rows(first, CELL_LSTM, rows);
        else if (cell == CELL_GRU)
            finish_rows(first, CELL_GRU, rows);
        else
            finish_rows(first, CELL_SIMPLE, rows);
    }
}

/* What the product reads of h. With dropout, each gate's operand follows the one before, `width`
 * floats on. */
INLINE matrix_view stage_states(const cell_forward_call *call, float *staged) {
    const cell_shape shape = call->shape;
    const int64_t stride = record_parts(shape.cell) * shape.width,
                  copies = shape.dropout ? gate_count(shape.cell) : 1;
    if (!shape.bf16 && !shape.dropout)
        return (matrix_view){call->records, stride, 1};
    for (int64_t row = 0; row < call->rows; row++)
        for (int64_t copy = row * copies; copy < (row + 1) * copies; copy++) {
            const float *h = call->records + row * stride;
            float *to = staged + copy * shape.width;
            for (int64_t unit = 0; (shape.dropout || !is_paired(shape.bf16)) && unit < shape.width;
                 unit += LANES) {
                const vector x = load(h + unit);
                store(to + unit,
                      as_operand(shape.dropout ? x * load(call->factors + copy * shape.width + unit) : x,
                                 shape.bf16));
            }
            if (is_paired(shape.bf16))
                pair_along(to, shape.dropout ? to : h, shape.width);
        }
    return (matrix_view){staged, copies * shape.width, 1};
}

/* The products of some rows with a block's columns. With dropout they come a gate at a time. */
INLINE void multiply_states(const cell_forward_call *call, product p, int64_t unit, int64_t block_width) {
    const cell_shape shape = call->shape;
    const int64_t columns = gate_count(shape.cell) * block_width;
    const float *a = p.a.data, *b = call->packed + unit * gate_count(shape.cell) * shape.width;
    float *c = p.c;
    for (int64_t column = 0; column < columns; column += p.columns) {
        const int64_t within = column % PANEL_COLUMNS;
        p.columns =
            shape.dropout ? min64(block_width - column % block_width, PANEL_COLUMNS - within) : columns;
        p.a.data = shape.dropout ? a + column / block_width * shape.width : a;
        p.b = b + (column - within) * shape.width + within;
        p.c = c + column;
        multiply_operands(&p, shape.bf16);
    }
}

/* Every row goes through one block of units, whose weights stay in cache, and then through the next. */
static void cell_forward(const cell_forward_call *call) {
    const cell_shape shape = call->shape;
    const int64_t width = shape.width, stride = record_parts(shape.cell) * width;
    float *products = call->scratch;
    lookahead ahead =
        over_records(&shape, call->next_records, gate_count(shape.cell) * width, shape.units, 1);
    if (width > FAR_WIDTH)
        ahead = over_weights(call->packed, call->rows, width);
    const matrix_view h = stage_states(call, products + FORWARD_ROWS * PRODUCT_STRIDE);
    for (int64_t unit = 0; unit < width; unit += BLOCK_UNITS) {
        const int64_t block_width = min64(BLOCK_UNITS, width - unit);
        for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
            rows = next_rows(call->rows - row, FORWARD_ROWS);
            for (int64_t i = 0; i < rows; i++)
                for (int64_t gate = 0; gate < gate_count(shape.cell); gate++)
                    prefetch(call->inputs[row + i] + gate * shape.units + unit, block_width);
            multiply_states(call,
                            (product){.rows = rows,
                                      .depth = packed_depth(shape.units, shape.bf16),
                                      .a = {h.data + row * h.row_stride, h.row_stride, 1},
                                      .b_stride = PANEL_COLUMNS,
                                      .panel_stride = PANEL_COLUMNS * width,
                                      .c = products,
                                      .c_stride = PRODUCT_STRIDE,
                                      .ahead = &ahead},
                            unit, block_width);
            finish_block(&(squad){.vectors = (int)(block_width / LANES),
                                  .inputs = call->inputs + row,
                                  .products = products,
                                  .bias = call->packed + 2 * cell_matrix_floats(&shape) + unit,
                                  .records = call->records + row * stride + unit,
                                  .next_records = call->next_records + row * stride + unit,
                                  .unit = unit,
                                  .units = shape.units,
                                  .width = width,
                                  .stride = stride},
                         shape.cell, rows);
        }
    }
}

#endif
