/* Activations as layers. */
#include <math.h>

#include "layers/activations.h"
#include "layers/axes.h"
#include "layers/classes.h"
#include "tpukeras/activations.h"

static const option_field activation_fields[] = {
    FIELD(activation, activation, FIELD_ACTIVATION, .fallback = "linear"), {.key = NULL}};

static void trace_activation(const layer_call *call) {
    const tpk_activation_options *self = call->layer->given;
    call->outputs[0] = tpk_activation_named(self->activation)(call->inputs[0]);
}

static const layer_class activation_class = {.class_name = "Activation",
                                             .default_name = "activation",
                                             LAYER_OPTIONS(activation),
                                             .fields = activation_fields,
                                             .keeps_mask = true,
                                             .trace = trace_activation};

tpk_node *tpk_activation(tpk_graph *graph, tpk_node *x, const tpk_activation_options *options) {
    return tpk_add_layer(graph, &activation_class, options, TPK_NODES(x));
}

static const option_field relu_fields[] = {FIELD(relu, max_value, FIELD_OPTIONAL_REAL, .number = (double)NAN),
                                           FIELD(relu, negative_slope, FIELD_REAL),
                                           FIELD(relu, threshold, FIELD_REAL),
                                           {.key = NULL}};

static tpk_status configure_relu(tpk_layer *layer) {
    const tpk_relu_options *self = layer->given;
    TPK_TRY(tpk_check_real(self->max_value.value, 0, HUGE_VAL, "max_value"));
    TPK_TRY(tpk_check_real(self->negative_slope, 0, HUGE_VAL, "negative_slope"));
    return tpk_check_real(self->threshold, 0, HUGE_VAL, "threshold");
}

static void trace_relu(const layer_call *call) {
    const tpk_relu_options *self = call->layer->given;
    ir_value *x = call->inputs[0], *threshold = tpk_ir_constant_like(x, self->threshold);
    ir_value *upper = self->max_value.is_set ? tpk_ir_at_most(x, self->max_value.value) : x;
    if (self->threshold == 0 && self->negative_slope == 0) {
        call->outputs[0] = tpk_ir_binary(MAP_MAXIMUM, upper, threshold);
        return;
    }
    ir_value *lower = self->negative_slope != 0
                          ? tpk_ir_scale(tpk_ir_subtract(x, threshold), self->negative_slope)
                          : tpk_ir_constant_like(x, 0);
    /* A NaN is neither above nor equal, and must pass. */
    lower = tpk_ir_select(tpk_ir_binary(MAP_EQUAL, x, x), lower, x);
    call->outputs[0] = tpk_ir_select(tpk_ir_exceeds(x, self->threshold), upper, lower);
}

static const layer_class relu_class = {.class_name = "ReLU",
                                       .default_name = "re_lu",
                                       LAYER_OPTIONS(relu),
                                       .fields = relu_fields,
                                       .keeps_mask = true,
                                       .configure = configure_relu,
                                       .trace = trace_relu};

tpk_node *tpk_relu(tpk_graph *graph, tpk_node *x, const tpk_relu_options *options) {
    return tpk_add_layer(graph, &relu_class, options, TPK_NODES(x));
}

static const option_field leaky_relu_fields[] = {
    FIELD(leaky_relu, negative_slope, FIELD_OPTIONAL_REAL, .number = 0.3), {.key = NULL}};

static tpk_status configure_leaky_relu(tpk_layer *layer) {
    const tpk_leaky_relu_options *self = layer->given;
    return tpk_check_real(self->negative_slope.value, 0, HUGE_VAL, "negative_slope");
}

static void trace_leaky_relu(const layer_call *call) {
    const tpk_leaky_relu_options *self = call->layer->given;
    call->outputs[0] = tpk_trace_leaky_relu(call->inputs[0], self->negative_slope.value);
}

static const layer_class leaky_relu_class = {.class_name = "LeakyReLU",
                                             .default_name = "leaky_re_lu",
                                             LAYER_OPTIONS(leaky_relu),
                                             .fields = leaky_relu_fields,
                                             .keeps_mask = true,
                                             .configure = configure_leaky_relu,
                                             .trace = trace_leaky_relu};

tpk_node *tpk_leaky_relu(tpk_graph *graph, tpk_node *x, const tpk_leaky_relu_options *options) {
    return tpk_add_layer(graph, &leaky_relu_class, options, TPK_NODES(x));
}

static const option_field prelu_fields[] = {
    WEIGHT_FIELDS(prelu, alpha, "zeros"), FIELD(prelu, shared_axes, FIELD_AXES), {.key = NULL}};

static tpk_status build_prelu(const graph_call *call) {
    const tpk_prelu_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    tpk_shape slopes = {.rank = x->rank - 1};
    for (int i = 1; i < x->rank; i++)
        slopes.dims[i - 1] = x->dims[i];
    for (int i = 0; i < self->shared_axes.rank; i++) {
        const int64_t axis = self->shared_axes.dims[i];
        if (axis < 1 || axis >= x->rank)
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "shared_axes has %lld; for an input of the shape %s it takes 1 to %d",
                            (long long)axis, tpk_shape_text(x).text, x->rank - 1);
        slopes.dims[axis - 1] = 1;
    }
    return tpk_declare_weight(call->layer, 0, (weight_request){"alpha", .shape = slopes});
}

static void trace_prelu(const layer_call *call) {
    ir_value *x = call->inputs[0], *zero = tpk_ir_constant_like(x, 0);
    ir_value *slopes = tpk_ir_expand(call->weights[0], x->type);
    call->outputs[0] = tpk_ir_add(tpk_ir_binary(MAP_MAXIMUM, x, zero),
                                  tpk_ir_multiply(slopes, tpk_ir_binary(MAP_MINIMUM, x, zero)));
}

static const layer_class prelu_class = {.class_name = "PReLU",
                                        .default_name = "p_re_lu",
                                        LAYER_OPTIONS(prelu),
                                        .fields = prelu_fields,
                                        .keeps_mask = true,
                                        .build = build_prelu,
                                        .trace = trace_prelu};

tpk_node *tpk_prelu(tpk_graph *graph, tpk_node *x, const tpk_prelu_options *options) {
    return tpk_add_layer(graph, &prelu_class, options, TPK_NODES(x));
}

static const option_field elu_fields[] = {FIELD(elu, alpha, FIELD_OPTIONAL_REAL, .number = 1), {.key = NULL}};

static void trace_elu(const layer_call *call) {
    const tpk_elu_options *self = call->layer->given;
    call->outputs[0] = tpk_trace_elu(call->inputs[0], self->alpha.value);
}

static const layer_class elu_class = {.class_name = "ELU",
                                      .default_name = "elu",
                                      LAYER_OPTIONS(elu),
                                      .fields = elu_fields,
                                      .keeps_mask = true,
                                      .trace = trace_elu};

tpk_node *tpk_elu(tpk_graph *graph, tpk_node *x, const tpk_elu_options *options) {
    return tpk_add_layer(graph, &elu_class, options, TPK_NODES(x));
}

/* Keras 3 has dropped this layer in favour of ReLU's threshold, so only a file can ask for one. */
typedef struct {
    size_t struct_size;
    const char *name;
    tpk_optional_double theta;
} tpk_thresholded_relu_options;

static const option_field thresholded_relu_fields[] = {
    FIELD(thresholded_relu, theta, FIELD_OPTIONAL_REAL, .number = 1), {.key = NULL}};

static void trace_thresholded_relu(const layer_call *call) {
    const tpk_thresholded_relu_options *self = call->layer->given;
    call->outputs[0] = tpk_ir_multiply(
        call->inputs[0], tpk_ir_convert(tpk_ir_exceeds(call->inputs[0], self->theta.value), IR_F32));
}

static const layer_class thresholded_relu_class = {.class_name = "ThresholdedReLU",
                                                   .default_name = "thresholded_re_lu",
                                                   LAYER_OPTIONS(thresholded_relu),
                                                   .fields = thresholded_relu_fields,
                                                   .keeps_mask = true,
                                                   .trace = trace_thresholded_relu};

static const option_field softmax_fields[] = {
    FIELD(softmax, axis, FIELD_AXES, .number = -1), KERAS_2_MEANING_FIELD, {.key = NULL}};

static tpk_status build_softmax(const graph_call *call) {
    const tpk_softmax_options *self = call->layer->given;
    const tpk_shape *shape = &call->inputs[0]->shape;
    TPK_TRY(tpk_check_axes(&self->axis, shape));
    bool is_lone = true;
    for (int i = 0; i < self->axis.rank; i++)
        is_lone &= shape->dims[axis_within(self->axis.dims[i], shape->rank)] == 1;
    if (is_lone)
        tpk_warn_of_lone_softmax(call->layer);
    return TPK_OK;
}

static ir_value *softmax_over(ir_value *x, const tpk_shape *axes) {
    const axis_order order = tpk_order_with_last(axes, x->type.rank);
    ir_value *moved = tpk_ir_transpose(x, order.forward);
    ir_value *joined = tpk_join_axes(moved, x->type.rank - axes->rank, axes->rank);
    return tpk_ir_transpose(tpk_ir_reshape(tpk_ir_softmax(joined), moved->type), order.back);
}

/* Where all the scores are masked, Keras 2 gives equal shares and Keras 3 zeros. */
static void trace_softmax(const layer_call *call) {
    const tpk_softmax_options *self = call->layer->given;
    ir_value *x = call->inputs[0], *mask = call->masks[0];
    if (mask && mask->type.rank != x->type.rank)
        tpk_ir_fail(graph_of(x)->module, TPK_ERROR_SHAPE,
                    "its mask has %d dimensions and its input %d; as in Keras, it needs one for each element",
                    mask->type.rank, x->type.rank);
    if (!mask)
        call->outputs[0] = softmax_over(x, &self->axis);
    else if (has_keras2_meaning(call->layer))
        call->outputs[0] = softmax_over(tpk_ir_add(x, tpk_trace_mask_bias(mask)), &self->axis);
    else
        call->outputs[0] = tpk_trace_fill_masked(
            softmax_over(tpk_trace_fill_masked(x, mask, MASKED_SCORE), &self->axis), mask, 0);
}

static const layer_class softmax_class = {.class_name = "Softmax",
                                          .default_name = "softmax",
                                          LAYER_OPTIONS(softmax),
                                          .fields = softmax_fields,
                                          .keeps_mask = true,
                                          .takes_mask = true,
                                          .build = build_softmax,
                                          .trace = trace_softmax};

tpk_node *tpk_softmax(tpk_graph *graph, tpk_node *x, const tpk_softmax_options *options) {
    return tpk_add_layer(graph, &softmax_class, options, TPK_NODES(x));
}

const layer_class *const tpk_activation_classes[] = {&activation_class, &relu_class, &leaky_relu_class,
                                                     &prelu_class,      &elu_class,  &thresholded_relu_class,
                                                     &softmax_class,    NULL};
