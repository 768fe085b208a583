/* Keras's regularizers and constraints. */
#include "layers/regularizers.h"

#include "ops/ops.h"

static const double KERAS_EPSILON = 1e-7;

enum { L1, L2, L1L2 };

const object_class tpk_regularizer_classes[] = {[L1] = {"l1", "L1", {"l1"}},
                                                [L2] = {"l2", "L2", {"l2"}},
                                                [L1L2] = {"l1_l2", "L1L2", {"l1", "l2"}},
                                                {NULL, NULL, {NULL}}};

tpk_status tpk_read_regularizer(const config *value, regularizer *made) {
    known_object object;
    *made = (regularizer){0, 0};
    if (tpk_config_is_false(value))
        return TPK_OK;
    TPK_TRY(tpk_identify_object(tpk_regularizer_classes, value, &object));
    regularizer read = {object.kind == L1 ? 0.01 : 0, object.kind == L2 ? 0.01 : 0};
    TPK_TRY(tpk_read_argument(&object, "l1", &read.l1));
    TPK_TRY(tpk_read_argument(&object, "l2", &read.l2));
    if (read.l1 < 0 || read.l2 < 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the factors of %s must not be negative", object.name);
    *made = read;
    return TPK_OK;
}

ir_value *tpk_trace_penalty(regularizer self, ir_value *x, int axis) {
    ir_value *first = tpk_ir_scale(tpk_ir_unary(MAP_ABS, x), self.l1);
    ir_value *second = tpk_ir_scale(tpk_ir_multiply(x, x), self.l2);
    ir_value *both = self.l1 == 0 ? second : self.l2 == 0 ? first : tpk_ir_add(first, second);
    return tpk_ir_reduce_sum(both, axis, x->type.rank - axis);
}

static ir_value *not_negative(const constraint *self, ir_value *weight) {
    (void)self;
    return tpk_ir_at_least(weight, 0);
}

static ir_value *bound_norms(const constraint *self, ir_value *weight) {
    const int rank = weight->type.rank;
    unsigned summed = self->axes.rank ? 0 : ~0U;
    for (int i = 0; i < self->axes.rank; i++)
        summed |= 1U << (unsigned)((self->axes.dims[i] + rank) % rank);
    ir_value *sums = tpk_ir_multiply(weight, weight);
    for (int axis = rank - 1; axis >= 0; axis--)
        if (summed >> (unsigned)axis & 1U)
            sums = tpk_ir_reduce_sum(sums, axis, 1);
    ir_value *norms = tpk_ir_unary(MAP_SQRT, sums);
    ir_value *bounded = tpk_ir_at_most(tpk_ir_at_least(norms, self->low), self->high);
    ir_value *wanted = tpk_ir_add(tpk_ir_scale(bounded, self->rate), tpk_ir_scale(norms, 1 - self->rate));
    ir_value *factors = tpk_ir_divide(wanted, tpk_ir_shift(norms, KERAS_EPSILON));
    for (int axis = 0; axis < rank; axis++)
        if (summed >> (unsigned)axis & 1U)
            factors = tpk_ir_broadcast(factors, axis,
                                       tpk_type_insert(factors->type, axis, weight->type.dims[axis]));
    return tpk_ir_multiply(weight, factors);
}

enum { NON_NEG, MAX_NORM, UNIT_NORM, MIN_MAX_NORM };

const object_class tpk_constraint_classes[] = {
    [NON_NEG] = {"non_neg", "NonNeg", {NULL}},
    [MAX_NORM] = {"max_norm", "MaxNorm", {"max_value", "axis"}},
    [UNIT_NORM] = {"unit_norm", "UnitNorm", {"axis"}},
    [MIN_MAX_NORM] = {"min_max_norm", "MinMaxNorm", {"min_value", "max_value", "rate", "axis"}},
    {NULL, NULL, {NULL}}};

static tpk_status read_axes(const config *given, tpk_shape *axes) {
    *axes = (tpk_shape){.rank = !given};
    if (!given || given->kind == CONFIG_NULL)
        return TPK_OK;
    const bool is_list = given->kind == CONFIG_LIST;
    for (const config *axis = is_list ? given->first : given; axis; axis = is_list ? axis->next : NULL) {
        if (axis->kind != CONFIG_INTEGER || axes->rank == TPK_MAX_RANK)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "axis must be an integer, or a list of up to %d",
                            TPK_MAX_RANK);
        axes->dims[axes->rank++] = axis->integer;
    }
    return TPK_OK;
}

tpk_status tpk_read_constraint(const config *value, constraint *made) {
    known_object object;
    *made = (constraint){.apply = NULL};
    if (tpk_config_is_false(value))
        return TPK_OK;
    TPK_TRY(tpk_identify_object(tpk_constraint_classes, value, &object));
    constraint read = {.apply = object.kind == NON_NEG ? not_negative : bound_norms,
                       .low = object.kind == UNIT_NORM,
                       .high = object.kind == MAX_NORM ? 2 : 1,
                       .rate = 1};
    TPK_TRY(tpk_read_argument(&object, "min_value", &read.low));
    TPK_TRY(tpk_read_argument(&object, "max_value", &read.high));
    TPK_TRY(tpk_read_argument(&object, "rate", &read.rate));
    if (object.kind != NON_NEG)
        TPK_TRY(read_axes(tpk_config_get(object.arguments, "axis"), &read.axes));
    if (read.low < 0 || read.high < read.low)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "no norm is from %g to %g", read.low, read.high);
    *made = read;
    return TPK_OK;
}

tpk_status tpk_check_constraint(const constraint *self, int rank) {
    for (int i = 0; i < self->axes.rank; i++)
        if (self->axes.dims[i] < -rank || self->axes.dims[i] >= rank)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "its axis is %lld, but the weight has %d dimensions",
                            (long long)self->axes.dims[i], rank);
    return TPK_OK;
}
