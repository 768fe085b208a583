/* Drawing random networks. */
#include "networks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/resize_band.h"
#include "cpu/schedule.h"
#include "ops/attention.h"
#include "ops/recurrence.h"
#include "passes/passes.h"
#include "support/image_cases.h"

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

static ir_value *layer_output(designer *d, ir_value *y) {
    d->made.products += d->made.design.is_mixed;
    return d->made.design.is_mixed ? tpk_round_activation(y) : y;
}

static ir_value *dense(designer *d, ir_value *x) {
    ir_value *y = affine(d, x, draw(d, 1, d->widest));
    return layer_output(d, one_in(d, 2) ? y : tpk_ir_tanh(y));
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
    return layer_output(d, results[result]);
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

enum { LONGEST_SIDE = 12, WINOGRAD_CHANNELS = 16 };

/* Every window has a tap inside the image. Against the window, it is the outputs that x gives. */
static void draw_windows(designer *d, const ir_value *x, unsigned flags, ir_window *windows) {
    axis_case axes[IMAGE_AXES];
    for (int i = 0; i < IMAGE_AXES; i++) {
        const int64_t side = x->type.dims[1 + i], size = draw(d, 1, 3), before = draw(d, 0, size - 1);
        const int64_t stride = flags & WINDOW_TRANSPOSED && 2 * side > LONGEST_SIDE ? 1 : draw(d, 1, 2);
        const int64_t dilation = side >= 5 && one_in(d, 4) ? 2 : 1, reach = (size - 1) * dilation;
        const int64_t input = flags & WINDOW_TRANSPOSED ? side * stride : side;
        axes[i] = (axis_case){input, size, stride, dilation, before, reach - before};
    }
    windows_of(axes, windows);
}

static ir_value *convolve(designer *d, ir_value *x, const ir_window *w, int64_t groups, int64_t each,
                          unsigned flags) {
    const int64_t own = last_dim(&x->type) / groups, taps = w[HEIGHT].size * w[WIDTH].size;
    const double limit = sqrt(3 / (double)(taps * own));
    const ir_type type = flags & WINDOW_TRANSPOSED ? FIXED(w[HEIGHT].size, w[WIDTH].size, each, groups * own)
                                                   : FIXED(w[HEIGHT].size, w[WIDTH].size, own, groups * each);
    ir_value *y =
        tpk_ir_convolve(x, ranged_input(d->t, type, -limit, limit), w, groups, d->precision | flags);
    d->made.products++;
    if (one_in(d, 2))
        y = tpk_ir_add(y, tpk_ir_broadcast(random_input(d->t, FIXED(groups * each)), 0, y->type));
    return one_in(d, 3) ? y : one_in(d, 2) ? relu(y) : tpk_ir_tanh(y);
}

static ir_value *any_convolution(designer *d, ir_value *x) {
    const unsigned flags = one_in(d, 4) ? WINDOW_TRANSPOSED : 0;
    ir_window w[IMAGE_AXES];
    draw_windows(d, x, flags, w);
    if (one_in(d, 4))
        return convolve(d, x, w, last_dim(&x->type), 1, flags);
    const int64_t groups = last_dim(&x->type) % 2 == 0 && one_in(d, 3) ? 2 : 1;
    return convolve(d, x, w, groups, draw(d, 2, d->widest / groups), flags);
}

/* With enough channels it is Winograd's. */
static ir_value *residual_block(designer *d, ir_value *x) {
    ir_window w[IMAGE_AXES];
    windows_of((axis_case[]){{x->type.dims[1], 3, 1, 1, 1, 1}, {x->type.dims[2], 3, 1, 1, 1, 1}}, w);
    return tpk_ir_add(x, convolve(d, x, w, 1, last_dim(&x->type), 0));
}

static ir_value *pooling(designer *d, ir_value *x) {
    const unsigned flags = one_in(d, 4) ? WINDOW_TRANSPOSED : 0;
    ir_window w[IMAGE_AXES];
    draw_windows(d, x, flags, w);
    if (!flags && one_in(d, 2))
        return tpk_ir_max_pool(x, w);
    return tpk_ir_scale(tpk_ir_window_sum(x, w, flags), 1 / sqrt((double)(w[HEIGHT].size * w[WIDTH].size)));
}

static ir_value *rearrangement(designer *d, ir_value *x) {
    if (one_in(d, 3))
        return tpk_ir_reverse(tpk_ir_transpose(x, (int64_t[]){0, 2, 1, 3}), draw(d, 1, 3));
    if (one_in(d, 2))
        return tpk_ir_concatenate((ir_value *[]){x, tpk_ir_slice(tpk_ir_tanh(x), 3, 1, 1)}, 2, 3);
    const int64_t above = draw(d, x->type.dims[1] > 1 ? -1 : 0, 2), right = draw(d, 0, 2);
    return tpk_ir_pad(x, (int64_t[]){above, 1}, (int64_t[]){0, right});
}

static ir_value *resizing(designer *d, ir_value *x) {
    const int64_t axis = draw(d, 1, 2), length = draw(d, 1, LONGEST_SIDE);
    band *weights = trial_memory(d->t, 1, sizeof *weights);
    assert_ok(tpk_resize_band(&d->t->module->memory, tpk_find_interpolation(NULL), one_in(d, 2),
                              x->type.dims[axis], length, weights));
    return tpk_ir_resample(x, axis, weights);
}

/* Over channels; or over the batch, so that the forward pass waits for a sum over the replicas. */
static ir_value *normalization(designer *d, ir_value *x) {
    const ir_type channels = FIXED(last_dim(&x->type));
    if (one_in(d, 3))
        return tpk_ir_softmax(x);
    if (one_in(d, 2)) {
        ir_value *gamma = ranged_input(d->t, channels, 0.5, 1);
        return tpk_ir_layer_norm(x, gamma, random_input(d->t, channels), 0.5);
    }
    ir_value *half_mean = tpk_ir_scale(tpk_ir_reduce_sum(x, 0, 3), 0.5 / (double)span(&x->type, 0, 3));
    return tpk_ir_subtract(x, tpk_ir_broadcast(half_mean, 0, x->type));
}

/* Each column of the image is a head. What all the keys or all the values have in common cancels in the
 * gradient, where error_scale cannot see it; so there are several, and they are made to differ. */
static ir_value *attention(designer *d, ir_value *x) {
    const int64_t width = last_dim(&x->type);
    if (x->type.dims[1] == 1)
        return x;
    ir_value *keys = layer_output(d, tpk_ir_add(x, random_input(d->t, x->type)));
    ir_value *operands[ATTENTION_OPERANDS] = {affine(d, x, width), keys, tpk_ir_tanh(keys)};
    d->made.products += 2;
    return tpk_ir_attention(operands, 1 / sqrt((double)width), d->precision);
}

static ir_value *image_layers(designer *d) {
    static ir_value *(*const layers[])(designer *, ir_value *) = {
        any_convolution, any_convolution, residual_block, residual_block, pooling,   pooling,
        rearrangement,   resizing,        normalization,  normalization,  attention, dense};
    const int64_t height = draw(d, 1, d->steps), width = draw(d, 2, d->steps);
    const int64_t channels = draw(d, d->widest > WINOGRAD_CHANNELS ? WINOGRAD_CHANNELS : 2, d->widest);
    ir_value *x = random_input(d->t, BATCH(d->rows, height, width, channels));
    for (int64_t left = draw(d, 2, 5); left > 0; left--) {
        const int64_t chosen = last_dim(&x->type) == 1 ? 0 : draw(d, 0, TPK_COUNT(layers) - 1);
        x = layer_output(d, layers[chosen](d, x));
    }
    return affine(d, x, draw(d, 2, d->widest));
}

/* The same sums and products, on the absolute values of whatever else they read. */
static ir_value *magnitude(ir_value *value) {
    const ir_op *op = value->op;
    if (op->def != &tpk_op_dot && op->def != &tpk_op_scatter_add && op->def != &tpk_op_reduce_sum &&
        op->def != &tpk_op_convolution && op->def != &tpk_op_map[MAP_ADD])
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

/* Wide networks get small batches, and so do many replicas, for the interpreter's sake. */
static void draw_sizes(designer *d) {
    const network_design *design = &d->made.design;
    const bool wide = !design->in_waves && one_in(d, design->on_images ? 2 : 4);
    d->widest = !wide ? 10 : design->on_images ? 24 : 70;
    if (design->in_waves) {
        d->made.replicas = WAVE_REPLICAS + draw(d, 1, WAVE_REPLICAS + 8);
        d->rows = d->made.replicas * (design->on_images ? 1 : draw(d, 1, 2));
        d->steps = draw(d, 2, 4);
    } else if (design->on_images) {
        d->made.replicas = draw(d, 1, wide ? 2 : 4);
        d->rows = d->made.replicas * draw(d, 1, 2);
        d->steps = wide ? 7 : LONGEST_SIDE;
    } else {
        d->made.replicas = draw(d, 1, wide ? 3 : 8);
        d->rows = d->made.replicas * draw(d, 1, (wide ? 12 : 60) / d->made.replicas + 3);
        d->steps = draw(d, 1, wide ? 5 : 18);
    }
}

network design_network(network_design design) {
    designer d = {.made = {design, trial_begin(design.seed)}, .precision = design.precision};
    d.t = &d.made.trial;
    draw_sizes(&d);
    ir_value *ends[2] = {NULL, NULL};
    const int branches = design.on_images ? 1 : make_sources(&d, ends);
    for (int i = 0; i < branches; i++)
        ends[i] = design.on_images ? image_layers(&d) : branch(&d, ends[i]);
    const int count = d.t->graph->parameter_count, layer_ops = d.t->graph->op_count;
    ir_value *loss = weighted_total(d.t, ends[0]);
    if (branches == 2)
        loss = tpk_ir_add(loss, weighted_total(d.t, ends[1]));
    const int forward_ops = d.t->graph->op_count;
    for (int i = 0; design.outputs == GIVE_PREDICTIONS && i < branches; i++)
        give(ends[i]);
    if (design.outputs == GIVE_GRADIENTS)
        give_gradients(loss, count);
    if (design.outputs == GIVE_GRADIENTS && design.is_mixed)
        d.t->graph = tpk_round_saved_values(d.t->graph, layer_ops, forward_ops);
    if (design.outputs == GIVE_MAGNITUDES)
        give_magnitudes(&d, loss, count);
    return d.made;
}

network random_network(uint64_t seed, unsigned precision, network_outputs outputs) {
    return design_network((network_design){seed, precision, .outputs = outputs});
}

/* A prediction is a sum of terms of about 1, whatever its own size. */
outcome error_scale(const network *net) {
    const network_design *own = &net->design;
    const outcome scale = blank_outcome(&net->trial, net->trial.graph, 1);
    if (own->outputs == GIVE_PREDICTIONS) {
        for (int i = 0; i < scale.count; i++)
            for (int64_t j = 0; j < scale.sizes[i]; j++)
                scale.values[i][j] = 1;
        return scale;
    }
    network terms =
        design_network((network_design){own->seed, 0, GIVE_MAGNITUDES, own->on_images, false, own->in_waves});
    const outcome sums = interpret(&terms.trial, IN_FLOAT64);
    for (int i = 0; i < scale.count; i++)
        memcpy(scale.values[i], sums.values[i], (size_t)scale.sizes[i] * sizeof(double));
    trial_end(&terms.trial);
    return scale;
}

/* The error allowed, as a share of the size of an output's terms.
 *
 * Rounding to bfloat16 moves a term by at most u = 2^-8 of itself. Two programs that round a gradient at
 * different points, or whose float32 sums fall on either side of a tie, so differ by 2u for each product on
 * the way. The errors of a recurrence's steps are independent and fade, so they add in quadrature. In float32
 * the unit is the kernels' error in a gate, 3e-7, over a typical gate of 0.3. */
double allowed_error(const network *net) {
    const double unit = net->design.precision == PRODUCT_BF16 ? 0x1p-8 : 1e-6;
    return 2 * unit * (net->products + sqrt((double)net->steps));
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

uint64_t first_test_seed(void) {
    return setting("TPUKERAS_TEST_FIRST_SEED", 0);
}

uint64_t test_seed_count(uint64_t usual) {
    return setting("TPUKERAS_TEST_SEEDS", usual);
}
