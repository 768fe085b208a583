/* LayerNormalization. */
#include <math.h>

#include "layers/axes.h"
#include "layers/normalization.h"

static const option_field fields[] = {
    FIELD(layer_normalization, axis, FIELD_AXES, .number = -1),
    FIELD(layer_normalization, epsilon, FIELD_OPTIONAL_REAL, .number = 1e-3),
    FIELD(layer_normalization, center, FIELD_TRUE),
    FIELD(layer_normalization, scale, FIELD_TRUE),
    FIELD(layer_normalization, rms_scaling, FIELD_FALSE),
    WEIGHT_FIELDS(layer_normalization, beta, "zeros"),
    WEIGHT_FIELDS(layer_normalization, gamma, "ones"),
    {.key = NULL},
};

static bool has_gamma(const tpk_layer_normalization_options *self) {
    return self->scale.value || self->rms_scaling;
}

static bool has_beta(const tpk_layer_normalization_options *self) {
    return self->center.value && !self->rms_scaling;
}

/* Bit i is set if axis i is normalized. */
static unsigned chosen_axes(const tpk_shape *axes, int rank) {
    unsigned chosen = 0;
    for (int i = 0; i < axes->rank; i++)
        chosen |= 1U << (unsigned)axis_within(axes->dims[i], rank);
    return chosen;
}

/* A weight has the sizes in the order of the list, but its values are always laid out in that of the input.
 * Keras 3 sorts the list and Keras 2 does not, so only a sorted one means the same to both. */
static tpk_status build(const graph_call *call) {
    const tpk_layer_normalization_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    tpk_shape shape = {.rank = self->axis.rank};
    TPK_TRY(tpk_check_real(self->epsilon.value, 0, HUGE_VAL, "epsilon"));
    for (int i = 0; i < shape.rank; i++) {
        TPK_TRY(tpk_check_axis(self->axis.dims[i], x));
        if (i > 0 && self->axis.dims[i] < self->axis.dims[i - 1])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "the numbers in axis must increase, but %lld follows %lld",
                            (long long)self->axis.dims[i], (long long)self->axis.dims[i - 1]);
        shape.dims[i] = x->dims[axis_within(self->axis.dims[i], x->rank)];
    }
    if (__builtin_popcount(chosen_axes(&self->axis, x->rank)) != shape.rank)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "axis names an axis twice");
    if (has_gamma(self))
        TPK_TRY(tpk_declare_weight(call->layer, 0, (weight_request){"gamma", .shape = shape}));
    return has_beta(self)
               ? tpk_declare_weight(call->layer, has_gamma(self), (weight_request){"beta", .shape = shape})
               : TPK_OK;
}

/* Weight `index` as a vector, or if the layer lacks it, one of `otherwise`. */
static ir_value *vector_for(const layer_call *call, bool present, int index, const ir_value *x,
                            double otherwise) {
    const ir_type flat = {.rank = 1, .dims = {last_dim(&x->type)}};
    return present ? tpk_ir_reshape(call->weights[index], flat)
                   : tpk_ir_constant(graph_of(x), flat, otherwise);
}

static ir_value *normalize_last(const layer_call *call, ir_value *x) {
    const tpk_layer_normalization_options *self = call->layer->given;
    ir_value *gamma = vector_for(call, has_gamma(self), 0, x, 1);
    if (!self->rms_scaling)
        return tpk_ir_layer_norm(x, gamma, vector_for(call, has_beta(self), has_gamma(self), x, 0),
                                 self->epsilon.value);
    const int last = x->type.rank - 1;
    ir_value *centered = tpk_ir_subtract(x, tpk_trace_spread(tpk_ir_reduce_mean(x, last, 1), x->type));
    ir_value *variance = tpk_ir_reduce_mean(tpk_ir_multiply(centered, centered), last, 1);
    ir_value *inverse = tpk_trace_inverse_deviation(variance, self->epsilon.value);
    return tpk_ir_multiply(tpk_ir_multiply(x, tpk_trace_spread(inverse, x->type)),
                           tpk_ir_broadcast(gamma, 0, x->type));
}

/* The axes are moved to the end, unless they are there, and made one. */
static void trace(const layer_call *call) {
    const tpk_layer_normalization_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    const unsigned chosen = chosen_axes(&self->axis, x->type.rank);
    tpk_shape axes = {.rank = 0};
    for (int axis = 1; axis < x->type.rank; axis++)
        if (chosen >> (unsigned)axis & 1U)
            axes.dims[axes.rank++] = axis;
    const axis_order order = tpk_order_with_last(&axes, x->type.rank);
    ir_value *moved = tpk_ir_transpose(x, order.forward);
    ir_value *joined = tpk_join_axes(moved, x->type.rank - axes.rank, axes.rank);
    call->outputs[0] =
        tpk_ir_transpose(tpk_ir_reshape(normalize_last(call, joined), moved->type), order.back);
}

const layer_class tpk_layer_normalization_class = {.class_name = "LayerNormalization",
                                                   .default_name = "layer_normalization",
                                                   LAYER_OPTIONS(layer_normalization),
                                                   .fields = fields,
                                                   .keeps_mask = true,
                                                   .build = build,
                                                   .trace = trace};

tpk_node *tpk_layer_normalization(tpk_graph *graph, tpk_node *x,
                                  const tpk_layer_normalization_options *options) {
    return tpk_add_layer(graph, &tpk_layer_normalization_class, options, TPK_NODES(x));
}
