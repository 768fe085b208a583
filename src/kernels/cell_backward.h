/* One time step of a recurrent cell, backward, and the gradient of its recurrent kernel. */
#ifndef TPK_KERNELS_CELL_BACKWARD_H
#define TPK_KERNELS_CELL_BACKWARD_H

#include "kernels/cell_layout.h"

enum { NARROW_BLOCK_ROWS = MAX_TILE_ROWS, WIDE_BLOCK_ROWS = 48 };

/* One vector of units of one row. `record` and `d_state` are at those units. */
typedef struct {
    const float *record;
    float *d_state;
    int64_t width;
    vector d_inputs[MAX_GATES], d_products[MAX_GATES];
} cell_gradients;

INLINE vector part(const cell_gradients *cell, int64_t index) {
    return load(cell->record + index * cell->width);
}

INLINE void differentiate_lstm(cell_gradients *cell) {
    const vector one = splat(1), i = part(cell, LSTM_INPUT), f = part(cell, LSTM_FORGET);
    const vector g = part(cell, LSTM_CANDIDATE), o = part(cell, LSTM_OUTPUT),
                 squashed = part(cell, LSTM_SQUASHED);
    const vector d_squashed = load(cell->d_state) * o;
    const vector d_cell =
        multiply_add(d_squashed, multiply_add(-squashed, squashed, one), load(cell->d_state + cell->width));
    const vector d_candidate = d_cell * i, d_before = d_cell * f;
    cell->d_products[0] = cell->d_inputs[0] = d_candidate * (g * (one - i));
    cell->d_products[1] = cell->d_inputs[1] = d_before * (part(cell, STATE_C) * (one - f));
    cell->d_products[2] = cell->d_inputs[2] = d_candidate * multiply_add(-g, g, one);
    cell->d_products[3] = cell->d_inputs[3] = d_squashed * (squashed * (one - o));
    store(cell->d_state + cell->width, d_before);
}

/* It leaves in d_state what reaches the old h past the gates. */
INLINE void differentiate_gru(cell_gradients *cell) {
    const vector one = splat(1), z = part(cell, GRU_UPDATE), r = part(cell, GRU_RESET),
                 n = part(cell, GRU_CANDIDATE);
    const vector dh = load(cell->d_state), d_candidate = dh * (one - z);
    cell->d_products[0] = cell->d_inputs[0] = d_candidate * (z * (part(cell, STATE_H) - n));
    cell->d_inputs[2] = d_candidate * multiply_add(-n, n, one);
    cell->d_products[2] = cell->d_inputs[2] * r;
    cell->d_products[1] = cell->d_inputs[1] = cell->d_products[2] * (part(cell, GRU_RECURRENT) * (one - r));
    store(cell->d_state, dh * z);
}

INLINE void differentiate_simple(cell_gradients *cell) {
    const vector h = part(cell, SIMPLE_OUTPUT);
    cell->d_products[0] = cell->d_inputs[0] = load(cell->d_state) * multiply_add(-h, h, splat(1));
}

/* `lanes` of the vector are real. A mask clears what a fresh d_input held, since a branch on that could not
 * be predicted. */
INLINE void differentiate_units(const cell_backward_call *call, cell_kind kind, int64_t row, int64_t unit,
                                int64_t lanes) {
    const int64_t width = call->shape.width, gates = gate_count(kind);
    cell_gradients cell = {.record = call->records + row * record_parts(kind) * width + unit,
                           .d_state = call->d_states + row * state_count(kind) * width + unit,
                           .width = width};
    if (kind == CELL_LSTM)
        differentiate_lstm(&cell);
    else if (kind == CELL_GRU)
        differentiate_gru(&cell);
    else
        differentiate_simple(&cell);
    if (kind == CELL_GRU)
        store(call->d_bias + unit, load(call->d_bias + unit) + cell.d_products[2]);
    float *terms = call->terms + row * cell_term_floats(&call->shape) + unit;
    UNROLLED
    for (int64_t gate = 0; gate < gates; gate++)
        store(terms + gate * width, as_operand(cell.d_products[gate], call->shape.bf16));
    const vector h = part(&cell, STATE_H);
    if (!call->shape.dropout)
        store(terms + gates * width, as_operand(h, call->shape.bf16));
    for (int64_t gate = 0; call->shape.dropout && gate < gates; gate++)
        store(terms + (gates + gate) * width,
              as_operand(h * load(call->factors + (row * gates + gate) * width + unit), call->shape.bf16));
    if (!call->d_inputs)
        return;
    const uint32_t kept = (uint32_t)(call->fresh && call->fresh[row]) - 1;
    UNROLLED
    for (int64_t gate = 0; gate < gates; gate++) {
        float *to = call->d_inputs[row] + gate * call->shape.units + unit;
        store_up_to(to, (vector)((vector_bits)load_up_to(to, lanes) & kept) + cell.d_inputs[gate], lanes);
    }
}

INLINE void differentiate_rows_of(const cell_backward_call *given, cell_kind kind, int64_t first,
                                  int64_t rows) {
    cell_backward_call call = *given; /* A copy, which no store through its pointers can change. */
    call.shape.cell = kind;
    for (int64_t row = first; row < first + rows; row++)
        for (int64_t unit = 0; unit < call.shape.width; unit += LANES) {
            if (unit + LANES <= call.shape.units)
                differentiate_units(&call, kind, row, unit, LANES);
            else
                differentiate_units(&call, kind, row, unit, call.shape.units - unit);
        }
}

static void differentiate_rows(const cell_backward_call *call, int64_t first, int64_t rows) {
    if (call->shape.cell == CELL_LSTM)
        differentiate_rows_of(call, CELL_LSTM, first, rows);
    else if (call->shape.cell == CELL_GRU)
        differentiate_rows_of(call, CELL_GRU, first, rows);
    else
        differentiate_rows_of(call, CELL_SIMPLE, first, rows);
}

/* Multiplies `terms` of the gates' gradients, from `first` on, by those rows of U transposed. */
INLINE void multiply_back(const cell_backward_call *call, product p, int64_t first, int64_t terms) {
    const cell_shape shape = call->shape;
    const float *transposed = call->packed + cell_matrix_floats(&shape);
    float *c = p.c;
    p.depth = packed_depth(terms, shape.bf16);
    p.a.data += packed_depth(first, shape.bf16);
    for (int64_t unit = 0; unit < shape.width; unit += PANEL_COLUMNS) {
        p.columns = p.b_stride = min64(PANEL_COLUMNS, shape.width - unit);
        p.b = transposed + unit * gate_count(shape.cell) * shape.width +
              packed_depth(first, shape.bf16) * p.columns;
        p.c = c + unit;
        multiply_operands(&p, shape.bf16);
    }
}

/* Gives the rows the gradient of their old h. */
static void propagate_rows(const cell_backward_call *call, int64_t first, int64_t rows, lookahead *ahead) {
    const cell_shape shape = call->shape;
    const int64_t width = shape.width, gates = gate_count(shape.cell),
                  stride = state_count(shape.cell) * width;
    float *dh = call->d_states + first * stride, *share = call->scratch, *pairs = share + rows * width;
    matrix_view d_products = {call->terms + first * cell_term_floats(&shape), cell_term_floats(&shape), 1};
    for (int64_t row = 0; is_paired(shape.bf16) && row < rows; row++)
        pair_along(pairs + row * gates * width, d_products.data + row * d_products.row_stride, gates * width);
    if (is_paired(shape.bf16))
        d_products = (matrix_view){pairs, gates * width, 1};
    const bool bypassed = shape.cell == CELL_GRU;
    if (!shape.dropout)
        multiply_back(call,
                      (product){.rows = rows,
                                .a = d_products,
                                .c = dh,
                                .c_stride = stride,
                                .accumulate = bypassed,
                                .ahead = ahead},
                      0, gates * width);
    for (int64_t gate = 0; shape.dropout && gate < gates; gate++) {
        multiply_back(call, (product){.rows = rows, .a = d_products, .c = share, .c_stride = width},
                      gate * width, width);
        for (int64_t row = 0; row < rows; row++)
            for (int64_t unit = 0; unit < width; unit += LANES) {
                float *to = dh + row * stride + unit;
                const vector factors = load(call->factors + ((first + row) * gates + gate) * width + unit);
                store(to, multiply_add(load(share + row * width + unit), factors,
                                       gate > 0 || bypassed ? load(to) : splat(0)));
            }
    }
}

INLINE void prefetch_d_inputs(const cell_backward_call *call, int64_t first) {
    if (!call->d_inputs || call->shape.width > NARROW_WIDTH)
        return;
    for (int64_t row = first; row < min64(first + NARROW_BLOCK_ROWS, call->rows); row++)
        prefetch(call->d_inputs[row], gate_count(call->shape.cell) * call->shape.units);
}

static void cell_backward(const cell_backward_call *call) {
    /* On a tape, the records of the step before lie just below. */
    lookahead ahead = over_records(&call->shape, call->records, call->shape.width,
                                   gate_count(call->shape.cell) * call->shape.width, -1);
    if (call->shape.width > FAR_WIDTH)
        ahead = over_weights(call->packed + cell_matrix_floats(&call->shape), call->rows,
                             gate_count(call->shape.cell) * call->shape.width);
    prefetch_d_inputs(call, 0);
    for (int64_t row = 0, rows = 0; row < call->rows; row += rows) {
        rows = next_rows(call->rows - row,
                         call->shape.width <= NARROW_WIDTH ? NARROW_BLOCK_ROWS : WIDE_BLOCK_ROWS);
        differentiate_rows(call, row, rows);
        prefetch_d_inputs(call, row + rows);
        propagate_rows(call, row, rows, &ahead);
    }
}

/* Rows of terms that lie far apart would crowd a few sets of the cache, so wide ones are copied together. */
INLINE void stage_panel(product *p, float *panel, int64_t rows, bool bf16, bool wide) {
    if (is_paired(bf16))
        pair_across(panel, PANEL_COLUMNS, p->b, p->b_stride, rows, p->columns);
    else if (wide)
        for (int64_t row = 0; row < rows; row++)
            for (int64_t column = 0; column < p->columns; column += LANES)
                store(panel + row * PANEL_COLUMNS + column, load(p->b + row * p->b_stride + column));
    else
        return;
    p->b = panel;
    p->b_stride = PANEL_COLUMNS;
}

/* Likewise, to rows that are an odd number of lines apart. */
INLINE matrix_view stage_operands(matrix_view h, float *staged, int64_t rows, int64_t columns) {
    const int64_t apart = columns | LINE_FLOATS;
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column += LANES)
            store(staged + row * apart + column, load(h.data + row * h.column_stride + column));
    return (matrix_view){staged, 1, apart};
}

/* A panel of the terms fits the first-level cache. */
static void cell_sum_gradient(const cell_shape *shape, float *sum, const float *terms, int64_t count,
                              float *scratch) {
    const int64_t width = shape->width, columns = gate_count(shape->cell) * width,
                  stride = cell_term_floats(shape);
    float *pairs = scratch + cell_term_rows(width) * PANEL_COLUMNS;
    for (int64_t row = 0, rows = 0; row < count; row += rows, terms += rows * stride) {
        rows = next_rows(count - row, cell_term_rows(width));
        matrix_view h = {terms + columns, 1, stride};
        if (is_paired(shape->bf16)) {
            pair_across(pairs, stride - columns, h.data, stride, rows, stride - columns);
            h = (matrix_view){pairs, 1, stride - columns};
        } else if (width > NARROW_WIDTH) {
            h = stage_operands(h, pairs, rows, stride - columns);
        }
        for (int64_t column = 0, taken = 0; column < columns; column += taken) {
            const int64_t within = column % PANEL_COLUMNS, gate = shape->dropout ? column / width : 0;
            taken = min64(PANEL_COLUMNS - within, (shape->dropout ? (gate + 1) * width : columns) - column);
            product p = {.rows = shape->units,
                         .columns = taken,
                         .depth = packed_depth(rows, shape->bf16),
                         .a = {h.data + gate * width, 1, h.column_stride},
                         .b = terms + column,
                         .b_stride = stride,

                         .c_stride = PANEL_COLUMNS,
                         .accumulate = true};
            p.c = sum + (column - within) * width + within;
            stage_panel(&p, scratch, rows, shape->bf16, width > NARROW_WIDTH);
            multiply_operands(&p, shape->bf16);
        }
    }
}

#endif
