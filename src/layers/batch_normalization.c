/* BatchNormalization. */
#include <math.h>

#include "layers/axes.h"
#include "layers/normalization.h"

static const option_field fields[] = {
    FIELD(batch_normalization, axis, FIELD_INTEGER, .number = -1),
    FIELD(batch_normalization, momentum, FIELD_OPTIONAL_REAL, .number = 0.99),
    FIELD(batch_normalization, epsilon, FIELD_OPTIONAL_REAL, .number = 1e-3),
    FIELD(batch_normalization, center, FIELD_TRUE),
    FIELD(batch_normalization, scale, FIELD_TRUE),
    FIELD(batch_normalization, synchronized, FIELD_FALSE),
    WEIGHT_FIELDS(batch_normalization, beta, "zeros"),
    WEIGHT_FIELDS(batch_normalization, gamma, "ones"),
    FIELD(batch_normalization, moving_mean_initializer, FIELD_INITIALIZER, .fallback = "zeros"),
    FIELD(batch_normalization, moving_variance_initializer, FIELD_INITIALIZER, .fallback = "ones"),
    {.key = "renorm", .kind = FIELD_UNSUPPORTED},
    KERAS_2_MEANING_FIELD,
    {.key = NULL},
};

static tpk_status build(const graph_call *call) {
    const tpk_batch_normalization_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    TPK_TRY(tpk_check_real(self->epsilon.value, 0, HUGE_VAL, "epsilon"));
    TPK_TRY(tpk_check_real(self->momentum.value, 0, 1, "momentum"));
    TPK_TRY(tpk_check_axis(self->axis, x));
    const tpk_shape shape = TPK_SHAPE(x->dims[axis_within(self->axis, x->rank)]);
    int count = 0;
    if (self->scale.value)
        TPK_TRY(tpk_declare_weight(call->layer, count++, (weight_request){"gamma", .shape = shape}));
    if (self->center.value)
        TPK_TRY(tpk_declare_weight(call->layer, count++, (weight_request){"beta", .shape = shape}));
    TPK_TRY(tpk_declare_weight(call->layer, count,
                               (weight_request){"moving_mean", .shape = shape, .fixed = true}));
    return tpk_declare_weight(call->layer, count + 1,
                              (weight_request){"moving_variance", .shape = shape, .fixed = true});
}

/* How a statistic, a vector of features, is summed from a batch and given back to it. */
typedef struct {
    ir_value *(*sum)(ir_value *x, int64_t axes);
    ir_value *(*repeat)(ir_value *statistic, ir_type type);
} pool;

static ir_value *sum_over_cores(ir_value *x, int64_t axes) {
    return tpk_ir_reduce_sum(x, 0, axes);
}

static ir_value *repeat_over_cores(ir_value *statistic, ir_type type) {
    return tpk_ir_broadcast(statistic, 0, type);
}

static const pool all_cores = {sum_over_cores, repeat_over_cores};
static const pool each_core = {tpk_ir_sum_within_core, tpk_ir_broadcast_within_core};

/* Over the cores that have real rows. Each row carries an equal part of its core's value into one sum. */
static ir_value *mean_over_cores(ir_value *statistic, ir_value *real_rows) {
    const ir_type type = tpk_type_insert(real_rows->type, 1, last_dim(&statistic->type));
    ir_value *real = tpk_trace_spread(real_rows, type);
    ir_value *share = tpk_ir_divide(real, each_core.repeat(tpk_ir_at_least(each_core.sum(real, 1), 1), type));
    ir_value *sum = all_cores.sum(tpk_ir_multiply(share, each_core.repeat(statistic, type)), 1);
    return tpk_ir_divide(sum, all_cores.sum(share, 1));
}

static void follow(const layer_call *call, int index, ir_value *statistic, ir_value *real_rows) {
    const tpk_batch_normalization_options *self = call->layer->given;
    if (!self->synchronized)
        statistic = mean_over_cores(statistic, real_rows);
    ir_value *kept = tpk_ir_scale(call->step->fixed_weight(call, index, NULL), self->momentum.value);
    ir_value *next = tpk_ir_add(kept, tpk_ir_scale(statistic, 1 - self->momentum.value));
    call->step->fixed_weight(call, index, tpk_ir_stop_gradient(next));
}

/* Keras 2 gives images to a kernel of TensorFlow's, which ignores a mask and keeps the unbiased variance. */
static bool was_fused(const layer_call *call, int64_t axis) {
    const tpk_batch_normalization_options *self = call->layer->given;
    const int rank = call->inputs[0]->type.rank;
    return has_keras2_meaning(call->layer) && !self->synchronized && (rank == 4 || rank == 5) &&
           (axis == 1 || axis == rank - 1);
}

/* The result is centered * factor + shift, where those two are vectors of features, or one for each row. */
typedef struct {
    ir_value *centered, *factor, *shift;
} standardized;

static ir_value *spread_features(ir_value *features, const ir_value *x) {
    return tpk_ir_broadcast(features, features->type.rank - 1, x->type);
}

/* Sums each row first, so that the padding rows are dropped from few numbers. */
static ir_value *sum_features(const pool *rows, ir_value *x, ir_value *real) {
    return rows->sum(tpk_trace_fill_masked(tpk_ir_reduce_sum(x, 1, x->type.rank - 2), real, 0), 1);
}

/* `axis` has been moved to the end of x. The variance does not change with the mean, so x is centered on a
 * constant copy of it, and the mean's gradient comes through a shift of zero. That spares the gradient a pass
 * over x. */
static standardized standardize_by_batch(const layer_call *call, ir_value *x, int64_t axis) {
    const tpk_batch_normalization_options *self = call->layer->given;
    const pool *rows = self->synchronized ? &all_cores : &each_core;
    const int last = x->type.rank - 1, first_statistic = call->layer->weight_count - 2;
    const ir_type by_row = tpk_type_remove(x->type, 1, last - 1);
    ir_value *real_rows = call->step->real_rows(call, x);
    ir_value *real = tpk_trace_spread(tpk_trace_differs(real_rows, 0), by_row), *counted = NULL;
    if (call->masks[0] && !was_fused(call, axis))
        counted = tpk_trace_move_axis(tpk_trace_spread(call->masks[0], call->inputs[0]->type), axis, last);

    ir_value *places = counted ? tpk_ir_convert(counted, IR_F32)
                               : tpk_ir_constant(graph_of(x), by_row, (double)span(&x->type, 1, last));
    ir_value *count = tpk_ir_at_least(sum_features(rows, places, real), 1);
    ir_value *mean = tpk_ir_divide(sum_features(rows, tpk_trace_fill_masked(x, counted, 0), real), count);
    ir_value *center = tpk_ir_stop_gradient(mean);
    ir_value *centered = tpk_ir_subtract(x, rows->repeat(center, x->type));
    ir_value *deviations = tpk_trace_fill_masked(centered, counted, 0);
    ir_value *squares = sum_features(rows, tpk_ir_multiply(deviations, deviations), real);
    ir_value *inverse = tpk_trace_inverse_deviation(tpk_ir_divide(squares, count), self->epsilon.value);

    ir_value *freedom = was_fused(call, axis)
                            ? tpk_ir_at_least(tpk_ir_subtract(count, tpk_ir_constant_like(count, 1)), 1)
                            : count;
    follow(call, first_statistic, mean, real_rows);
    follow(call, first_statistic + 1, tpk_ir_divide(squares, freedom), real_rows);
    return (standardized){centered, rows->repeat(inverse, by_row),
                          rows->repeat(tpk_ir_multiply(tpk_ir_subtract(center, mean), inverse), by_row)};
}

static standardized standardize_by_history(const layer_call *call, ir_value *x) {
    const tpk_batch_normalization_options *self = call->layer->given;
    const int first_statistic = call->layer->weight_count - 2;
    ir_value *mean = call->step->fixed_weight(call, first_statistic, NULL);
    ir_value *inverse = tpk_trace_inverse_deviation(call->step->fixed_weight(call, first_statistic + 1, NULL),
                                                    self->epsilon.value);
    return (standardized){x, inverse, tpk_ir_unary(MAP_NEGATE, tpk_ir_multiply(mean, inverse))};
}

/* Gamma meets a core's own statistics only once each row has them, since its gradient is a sum over all
 * cores. */
static void trace(const layer_call *call) {
    const tpk_batch_normalization_options *self = call->layer->given;
    const int rank = call->inputs[0]->type.rank;
    const int64_t axis = axis_within(self->axis, rank);
    ir_value *x = tpk_trace_move_axis(call->inputs[0], axis, rank - 1);
    standardized y = call->training && !call->layer->frozen ? standardize_by_batch(call, x, axis)
                                                            : standardize_by_history(call, x);
    if (self->scale.value) {
        ir_value *gamma = tpk_ir_broadcast(call->weights[0], 0, y.factor->type);
        y.factor = tpk_ir_multiply(y.factor, gamma);
        y.shift = tpk_ir_multiply(y.shift, gamma);
    }
    if (self->center.value)
        y.shift = tpk_ir_add(y.shift, tpk_ir_broadcast(call->weights[self->scale.value], 0, y.shift->type));
    x = tpk_ir_add(tpk_ir_multiply(y.centered, spread_features(y.factor, x)), spread_features(y.shift, x));
    call->outputs[0] = tpk_trace_move_axis(x, rank - 1, axis);
}

const layer_class tpk_batch_normalization_class = {.class_name = "BatchNormalization",
                                                   .default_name = "batch_normalization",
                                                   LAYER_OPTIONS(batch_normalization),
                                                   .fields = fields,
                                                   .keeps_mask = true,
                                                   .takes_mask = true,
                                                   .build = build,
                                                   .trace = trace};

tpk_node *tpk_batch_normalization(tpk_graph *graph, tpk_node *x,
                                  const tpk_batch_normalization_options *options) {
    return tpk_add_layer(graph, &tpk_batch_normalization_class, options, TPK_NODES(x));
}
