/* Losses and metrics, as Keras defines them. */
#include "training/measures.h"

#include "base/options.h"
#include "ops/ops.h"

static const double KERAS_EPSILON = 1e-7;

/* Like Keras, it goes back to the logits where the prediction is a sigmoid's, and otherwise clips. */
static ir_value *binary_crossentropy(ir_value *predicted, ir_value *target) {
    const ir_op *sigmoid = made_by(predicted, &tpk_op_map[MAP_LOGISTIC]);
    if (sigmoid)
        return tpk_ir_sigmoid_cross_entropy(sigmoid->operands[0], target);
    ir_value *one = tpk_ir_constant_like(predicted, 1);
    ir_value *p = tpk_ir_binary(MAP_MAXIMUM, predicted, tpk_ir_constant_like(predicted, KERAS_EPSILON));
    p = tpk_ir_binary(MAP_MINIMUM, p, tpk_ir_constant_like(predicted, 1 - KERAS_EPSILON));
    ir_value *if_positive = tpk_ir_multiply(target, tpk_ir_unary(MAP_LOG, p));
    ir_value *log_negative = tpk_ir_unary(MAP_LOG, tpk_ir_subtract(one, p));
    return tpk_ir_unary(MAP_NEGATE,
                        tpk_ir_add(if_positive, tpk_ir_multiply(tpk_ir_subtract(one, target), log_negative)));
}

static ir_value *squared_error(ir_value *predicted, ir_value *target) {
    ir_value *error = tpk_ir_subtract(predicted, target);
    return tpk_ir_multiply(error, error);
}

static ir_value *binary_accuracy(ir_value *predicted, ir_value *target) {
    ir_value *positive = tpk_ir_binary(MAP_GREATER, predicted, tpk_ir_constant_like(predicted, 0.5));
    return tpk_ir_convert(tpk_ir_binary(MAP_EQUAL, tpk_ir_convert(positive, IR_F32), target), IR_F32);
}

static const measure losses[] = {
    {"binary_crossentropy", binary_crossentropy, true},
    {"mean_squared_error", squared_error, false},
    {"mse", squared_error, false},
};

enum { ACCURACY_ALIASES = 2 };

static const measure metrics[] = {
    {"accuracy", binary_accuracy, true},
    {"acc", binary_accuracy, true},
    {"binary_accuracy", binary_accuracy, true},
    {"mean_squared_error", squared_error, false},
    {"mse", squared_error, false},
};

tpk_status tpk_find_loss(const char *name, const measure **found) {
    *found = TPK_FIND_ROW(losses, name, "loss");
    return *found ? TPK_OK : TPK_ERROR_ARGUMENT;
}

tpk_status tpk_find_metric(const char *name, int64_t units, const measure **found) {
    *found = TPK_FIND_ROW(metrics, name, "metric");
    if (!*found)
        return TPK_ERROR_ARGUMENT;
    if (*found < metrics + ACCURACY_ALIASES && units != 1)
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "for an output of %lld units \"%s\" means categorical accuracy, which is not supported; "
            "for independent labels, use \"binary_accuracy\"",
            (long long)units, name);
    return TPK_OK;
}

ir_value *tpk_measure_rows(const measure *kind, ir_value *predicted, ir_value *target) {
    const ir_type *type = &predicted->type;
    const int64_t width = span(type, 1, type->rank);
    ir_value *elements = kind->per_element(predicted, target);
    if (width == 1)
        return tpk_ir_reshape(elements, tpk_type_remove(*type, 1, type->rank - 1));
    ir_value *sums = tpk_ir_reduce_sum(elements, 1, type->rank - 1);
    return tpk_ir_divide(sums, tpk_ir_constant_like(sums, (double)width));
}
