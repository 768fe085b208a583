/* Drawing random networks. */
#include "networks.h"
#include "ops/recurrence.h"

#include <math.h>

#include "passes/passes.h"

enum { MAX_RECURRENCES = 4 };

typedef struct {
    ir_value *inputs, *kernel, *bias, *sequence;
} recurrence;

typedef struct {
    network made;
    trial *t;
    unsigned precision;
    int64_t rows, steps, widest;
    recurrence recurrences[MAX_RECURRENCES];
    int recurrence_count;
} designer;

static int64_t draw(designer *d, int64_t low, int64_t high) {
    return next_between(&d->t->random, low, high);
}

static bool one_in(designer *d, int64_t count) {
    return draw(d, 1, count) == 1;
}

typedef enum { PAD_NONE, PAD_FRONT, PAD_END, PAD_FRONT_WITH_OTHER_ID, PAD_KINDS } padding;

/* Some rows are all padding, and some repeat the front or the whole of the row before. */
static ir_value *padded_ids(designer *d, int64_t vocabulary) {
    ir_value *ids = id_input(d->t, BATCH(d->rows, d->steps), vocabulary);
    const padding kind = (padding)draw(d, 0, PAD_KINDS - 1);
    const int64_t pad = kind == PAD_FRONT_WITH_OTHER_ID ? vocabulary - 1 : 0;
    const bool all_padding = one_in(d, 20), all_alike = one_in(d, 20), repeats = one_in(d, 3);
    for (int64_t i = 0; i < d->rows; i++) {
        double *row = data_of(d->t, ids) + i * d->steps;
        const int64_t length = all_padding ? d->steps : kind == PAD_NONE ? 0 : draw(d, 0, d->steps);
        for (int64_t j = 0; j < length; j++)
            row[kind == PAD_END ? d->steps - 1 - j : j] = (double)pad;
        const int64_t copied = all_alike ? d->steps : repeats ? draw(d, -d->steps, 2 * d->steps) : 0;
        for (int64_t j = 0; i > 0 && j < min64(copied, d->steps); j++)
            row[j] = row[j - d->steps];
    }
    return ids;
}

/* Scaled so that a product neither shrinks nor amplifies much. */
static ir_value *kernel(designer *d, int64_t inputs, int64_t outputs) {
    const double limit = 1 / sqrt((double)inputs);
    return ranged_input(d->t, FIXED(inputs, outputs), -limit, limit);
}

static ir_value *affine(designer *d, ir_value *x, int64_t width) {
    ir_value *product = tpk_ir_dot(x, kernel(d, last_dim(&x->type), width), d->precision);
    d->made.products++;
    if (one_in(d, 4))
        return product;
    return tpk_ir_add(product, tpk_ir_broadcast(random_input(d->t, FIXED(width)), 0, product->type));
}

static ir_value *dense(designer *d, ir_value *x) {
    ir_value *y = affine(d, x, draw(d, 1, d->widest));
    return one_in(d, 2) ? y : tpk_ir_tanh(y);
}

static ir_value *relu(ir_value *x) {
    return tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, 0));
}

/* Some rows have no step, and some have all. */
static ir_value *random_mask(designer *d) {
    ir_value *draws = id_input(d->t, BATCH(d->rows, d->steps), 3);
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t j = 0, all = one_in(d, 4) ? draw(d, 0, 1) : -1; all >= 0 && j < d->steps; j++)
            data_of(d->t, draws)[i * d->steps + j] = (double)all;
    draws = tpk_ir_convert(draws, IR_F32);
    return tpk_ir_binary(MAP_GREATER, draws, tpk_ir_constant_like(draws, 0));
}

static ir_value *recur(designer *d, ir_value *x, int result) {
    const recurrent_cell cell = {(cell_kind)draw(d, CELL_LSTM, CELL_SIMPLE),
                                 one_in(d, 8) ? relu : tpk_ir_tanh, tpk_ir_sigmoid,
                                 d->precision | (one_in(d, 4) ? RNN_REVERSE : 0), false};
    const int64_t units = draw(d, 1, d->widest), gates = gate_count(cell.cell);
    ir_value *operands[RNN_OPERANDS] = {affine(d, x, gates * units)}, *results[RNN_RESULTS];
    operands[RNN_U] = kernel(d, units, gates * units);
    const bool has_states = one_in(d, 6);
    for (int i = RNN_H0; has_states && i < RNN_H0 + state_count(cell.cell); i++)
        operands[i] = one_in(d, 4) ? NULL : random_input(d->t, BATCH(d->rows, units));
    if (cell.cell == CELL_GRU && !one_in(d, 4))
        operands[RNN_BIAS] = random_input(d->t, FIXED(units));
    if (one_in(d, 5))
        operands[RNN_MASK] = random_mask(d);
    if (one_in(d, 6))
        operands[RNN_FACTORS] = tpk_ir_convert(id_input(d->t, BATCH(d->rows, gates, units), 2), IR_F32);
    tpk_ir_recurrence(cell, operands, results);
    result = result == RNN_C && cell.cell != CELL_LSTM ? RNN_H : result;
    d->recurrences[d->recurrence_count++] =
        (recurrence){operands[RNN_XW], operands[RNN_U], operands[RNN_BIAS], results[RNN_SEQUENCE]};
    d->made.steps += d->steps;
    return results[result];
}

static ir_value *branch(designer *d, ir_value *x) {
    if (one_in(d, 4))
        x = dense(d, x);
    if (one_in(d, 12))
        return dense(d, x);
    if (one_in(d, 4)) {
        x = recur(d, x, RNN_SEQUENCE);
        x = one_in(d, 2) ? dense(d, x) : x;
    }
    x = recur(d, x, one_in(d, 2) ? RNN_H : (int)draw(d, RNN_SEQUENCE, RNN_C));
    return one_in(d, 2) ? dense(d, x) : x;
}

static ir_value *embedding(designer *d, int64_t vocabulary) {
    return random_input(d->t, FIXED(vocabulary, draw(d, 1, vocabulary > 500 ? 3 : d->widest)));
}

/* Makes the inputs of one branch or two, and returns how many. */
static int make_sources(designer *d, ir_value *sources[2]) {
    enum { SAME_SOURCE, SAME_TABLE, SAME_IDS };
    const int branches = one_in(d, 3) ? 2 : 1;
    if (one_in(d, 8)) {
        sources[0] = sources[1] = random_input(d->t, BATCH(d->rows, d->steps, draw(d, 1, d->widest)));
        return branches;
    }
    const int64_t vocabulary = one_in(d, 5) ? draw(d, 1000, 6000) : draw(d, 1, one_in(d, 2) ? 8 : 200);
    ir_value *ids = padded_ids(d, vocabulary), *table = embedding(d, vocabulary);
    sources[0] = tpk_ir_gather(table, ids);
    const int64_t sharing = branches == 2 ? draw(d, SAME_SOURCE, SAME_IDS) : SAME_SOURCE;
    if (sharing == SAME_TABLE)
        ids = padded_ids(d, vocabulary);
    if (sharing == SAME_IDS)
        table = embedding(d, vocabulary + 70 * draw(d, 0, 1));
    sources[1] = tpk_ir_gather(table, ids);
    return branches;
}

/* The same sums and products, on the absolute values of whatever else they read. */
static ir_value *magnitude(ir_value *value) {
    const ir_op *op = value->op;
    if (op->def != &tpk_op_dot && op->def != &tpk_op_scatter_add && op->def != &tpk_op_reduce_sum &&
        op->def != &tpk_op_map[MAP_ADD])
        return value->type.element == IR_F32 ? tpk_ir_unary(MAP_ABS, value) : value;
    ir_value *operands[2] = {magnitude(op->operands[0]), NULL};
    if (op->operand_count == 2)
        operands[1] = magnitude(op->operands[1]);
    return tpk_ir_apply(op->def, &op->attributes, operands, op->operand_count);
}

/* The terms of a recurrent kernel or bias are hidden in the recurrence, so they are made again from the
 * states. */
static void give_magnitudes(const designer *d, ir_value *loss, int count) {
    ir_value *wanted[MAX_RECURRENCES + MAX_TRIAL_VALUES], *gradients[MAX_RECURRENCES + MAX_TRIAL_VALUES];
    int found = 0;
    for (; found < d->recurrence_count; found++)
        wanted[found] = d->recurrences[found].inputs;
    for (int i = 0; i < count; i++)
        if (d->t->graph->parameters[i]->type.element == IR_F32)
            wanted[found++] = d->t->graph->parameters[i];
    tpk_differentiate(loss, wanted, found, gradients);
    for (int i = d->recurrence_count; i < found; i++) {
        ir_value *sum = magnitude(gradients[i]);
        for (int j = 0; j < d->recurrence_count; j++)
            if (d->recurrences[j].kernel == wanted[i])
                sum = tpk_ir_add(
                    sum, magnitude(tpk_ir_dot(d->recurrences[j].sequence, gradients[j], DOT_OVER_ROWS)));
        for (int j = 0; j < d->recurrence_count; j++)
            if (d->recurrences[j].bias == wanted[i]) {
                const int64_t units = wanted[i]->type.dims[0];
                sum = magnitude(tpk_ir_reduce_sum(tpk_ir_slice(gradients[j], 2, 2 * units, units), 0, 2));
            }
        give(sum);
    }
}

network random_network(uint64_t seed, unsigned precision, network_outputs outputs) {
    designer d = {.made = {.trial = trial_begin(seed)}, .precision = precision};
    d.t = &d.made.trial;
    /* Wide networks get small batches, for the interpreter's sake. */
    const bool wide = one_in(&d, 4);
    d.widest = wide ? 70 : 10;
    d.made.replicas = draw(&d, 1, wide ? 3 : 8);
    d.rows = d.made.replicas * draw(&d, 1, (wide ? 12 : 60) / d.made.replicas + 3);
    d.steps = draw(&d, 1, wide ? 5 : 18);
    ir_value *ends[2];
    const int branches = make_sources(&d, ends);
    for (int i = 0; i < branches; i++)
        ends[i] = branch(&d, ends[i]);
    const int count = d.t->graph->parameter_count;
    ir_value *loss = weighted_total(d.t, ends[0]);
    if (branches == 2)
        loss = tpk_ir_add(loss, weighted_total(d.t, ends[1]));
    for (int i = 0; outputs == GIVE_PREDICTIONS && i < branches; i++)
        give(ends[i]);
    if (outputs == GIVE_GRADIENTS)
        give_gradients(loss, count);
    if (outputs == GIVE_MAGNITUDES)
        give_magnitudes(&d, loss, count);
    return d.made;
}
