/* Losses and accuracies, as Keras defines them. */
#include "training/formulas.h"

#include "ops/ops.h"

static const double KERAS_EPSILON = 1e-7;

static ir_value *sum_of_units(ir_value *x) {
    const int last = x->type.rank - 1;
    return last >= 0 && last_dim(&x->type) == 1 ? tpk_ir_reshape(x, tpk_type_remove(x->type, last, 1))
                                                : tpk_ir_reduce_sum(x, last, 1);
}

ir_value *tpk_mean_of_units(ir_value *x) {
    ir_value *sums = sum_of_units(x);
    const int64_t units = x->type.rank > 0 ? last_dim(&x->type) : 1;
    return tpk_ir_divide(sums, tpk_ir_constant_like(sums, (double)units));
}

static ir_value *along_units(ir_value *per_place, const ir_value *like) {
    return tpk_ir_broadcast(per_place, like->type.rank - 1, like->type);
}

static ir_value *unit_numbers(const ir_value *like) {
    return tpk_ir_iota(graph_of(like), like->type, like->type.rank - 1);
}

static ir_value *as_number(ir_value *truth) {
    return tpk_ir_convert(truth, IR_F32);
}

ir_value *tpk_clamp(ir_value *x, double low, double high) {
    x = tpk_ir_binary(MAP_MAXIMUM, x, tpk_ir_constant_like(x, low));
    return tpk_ir_binary(MAP_MINIMUM, x, tpk_ir_constant_like(x, high));
}

static ir_value *clipped(ir_value *probabilities) {
    return tpk_clamp(probabilities, KERAS_EPSILON, 1 - KERAS_EPSILON);
}

/* Like Keras, this goes back to the logits where the prediction is that activation's. It also sees through
 * a reshape that keeps the units, as TimeDistributed has. NULL if there are only probabilities. */
static ir_value *logits_of(const tpk_measure_options *options, ir_value *predicted,
                           const ir_op_def *activation) {
    ir_value *source = predicted;
    while (made_by(source, &tpk_op_reshape) && operand_type(source->op, 0)->rank > 0 &&
           last_dim(operand_type(source->op, 0)) == last_dim(&predicted->type))
        source = source->op->operands[0];
    if (made_by(source, activation))
        return tpk_ir_reshape(source->op->operands[0], predicted->type);
    return options->from_logits ? predicted : NULL;
}

static ir_value *smoothed(ir_value *target, double smoothing, int64_t classes) {
    if (smoothing == 0)
        return target;
    return tpk_ir_add(tpk_ir_scale(target, 1 - smoothing),
                      tpk_ir_constant_like(target, smoothing / (double)classes));
}

ir_value *tpk_binary_crossentropy(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    ir_value *logits = logits_of(options, predicted, &tpk_op_map[MAP_LOGISTIC]);
    target = smoothed(target, options->label_smoothing, 2);
    if (logits)
        return tpk_mean_of_units(tpk_ir_sigmoid_cross_entropy(logits, target));
    ir_value *one = tpk_ir_constant_like(predicted, 1), *p = clipped(predicted);
    ir_value *if_positive = tpk_ir_multiply(target, tpk_ir_unary(MAP_LOG, p));
    ir_value *if_negative =
        tpk_ir_multiply(tpk_ir_subtract(one, target), tpk_ir_unary(MAP_LOG, tpk_ir_subtract(one, p)));
    return tpk_mean_of_units(tpk_ir_unary(MAP_NEGATE, tpk_ir_add(if_positive, if_negative)));
}

ir_value *tpk_categorical_crossentropy(const tpk_measure_options *options, ir_value *predicted,
                                       ir_value *target) {
    ir_value *logits = logits_of(options, predicted, &tpk_op_softmax), *logarithms = NULL;
    if (logits) {
        logarithms = tpk_ir_log_softmax(logits);
    } else {
        ir_value *shares = tpk_ir_divide(predicted, along_units(sum_of_units(predicted), predicted));
        logarithms = tpk_ir_unary(MAP_LOG, clipped(shares));
    }
    target = smoothed(target, options->label_smoothing, last_dim(&predicted->type));
    return tpk_ir_unary(MAP_NEGATE, sum_of_units(tpk_ir_multiply(target, logarithms)));
}

/* Each place's element of that class; 0 for a label that is no class. */
static ir_value *pick(ir_value *x, ir_value *classes) {
    ir_value *chosen = tpk_ir_binary(MAP_EQUAL, unit_numbers(x), along_units(classes, x));
    return sum_of_units(tpk_ir_select(chosen, x, tpk_ir_constant_like(x, 0)));
}

ir_value *tpk_sparse_crossentropy(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    ir_value *logits = logits_of(options, predicted, &tpk_op_softmax);
    ir_value *logarithms = tpk_ir_log_softmax(logits ? logits : tpk_ir_unary(MAP_LOG, clipped(predicted)));
    return tpk_ir_unary(MAP_NEGATE, pick(logarithms, target));
}

ir_value *tpk_squared_error(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    (void)options;
    ir_value *error = tpk_ir_subtract(predicted, target);
    return tpk_mean_of_units(tpk_ir_multiply(error, error));
}

ir_value *tpk_absolute_error(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    (void)options;
    return tpk_mean_of_units(tpk_ir_unary(MAP_ABS, tpk_ir_subtract(predicted, target)));
}

/* With s the error cut off at delta, s (|error| - s / 2) is both halves, and squares no large error. */
ir_value *tpk_huber(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    ir_value *size = tpk_ir_unary(MAP_ABS, tpk_ir_subtract(predicted, target));
    ir_value *slope = tpk_ir_binary(MAP_MINIMUM, size, tpk_ir_constant_like(size, options->delta));
    return tpk_mean_of_units(tpk_ir_multiply(slope, tpk_ir_subtract(size, tpk_ir_scale(slope, 0.5))));
}

ir_value *tpk_binary_accuracy(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    ir_value *positive =
        tpk_ir_binary(MAP_GREATER, predicted, tpk_ir_constant_like(predicted, options->threshold.value));
    return tpk_mean_of_units(as_number(tpk_ir_binary(MAP_EQUAL, as_number(positive), target)));
}

/* The first of equal maxima. */
static ir_value *largest_unit(ir_value *x) {
    const int last = x->type.rank - 1;
    ir_value *is_largest = tpk_ir_binary(MAP_EQUAL, x, along_units(tpk_ir_reduce_max(x, last), x));
    ir_value *past_the_end = tpk_ir_constant_like(x, (double)last_dim(&x->type));
    ir_value *candidates = tpk_ir_select(is_largest, unit_numbers(x), past_the_end);
    return tpk_ir_unary(MAP_NEGATE, tpk_ir_reduce_max(tpk_ir_unary(MAP_NEGATE, candidates), last));
}

ir_value *tpk_sparse_accuracy(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    (void)options;
    return as_number(tpk_ir_binary(MAP_EQUAL, largest_unit(predicted), target));
}

ir_value *tpk_categorical_accuracy(const tpk_measure_options *options, ir_value *predicted,
                                   ir_value *target) {
    return tpk_sparse_accuracy(options, predicted, largest_unit(target));
}

/* Classes that tie at the boundary are all within it. An ignored label that is no class, and NaN, miss. */
ir_value *tpk_sparse_top_k_accuracy(const tpk_measure_options *options, ir_value *predicted,
                                    ir_value *target) {
    ir_value *own = along_units(pick(predicted, target), predicted);
    ir_value *ahead = sum_of_units(as_number(tpk_ir_binary(MAP_GREATER, predicted, own)));
    ir_value *within = tpk_ir_binary(MAP_GREATER, tpk_ir_constant_like(ahead, (double)options->k), ahead);
    ir_value *is_class = pick(as_number(tpk_ir_binary(MAP_EQUAL, predicted, own)), target);
    return tpk_ir_multiply(as_number(within), is_class);
}

ir_value *tpk_top_k_accuracy(const tpk_measure_options *options, ir_value *predicted, ir_value *target) {
    return tpk_sparse_top_k_accuracy(options, predicted, largest_unit(target));
}
