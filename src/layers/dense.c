/* Dense. */
#include "layers/activations.h"
#include "layers/layer.h"

enum { KERNEL, BIAS };

static const option_field fields[] = {
    FIELD(dense, units, FIELD_SIZE),
    FIELD(dense, activation, FIELD_ACTIVATION, .fallback = "linear"),
    FIELD(dense, use_bias, FIELD_TRUE),
    WEIGHT_FIELDS(dense, kernel, "glorot_uniform"),
    WEIGHT_FIELDS(dense, bias, "zeros"),
    FIELD(dense, activity_regularizer, FIELD_REGULARIZER),
    {.key = NULL},
};

static tpk_status build(const graph_call *call) {
    const tpk_dense_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    if (x->rank < 2)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its input has the shape %s, which has no features",
                        tpk_shape_text(x).text);
    call->outputs->shape.dims[x->rank - 1] = self->units;
    TPK_TRY(tpk_declare_weight(
        call->layer, KERNEL,
        (weight_request){"kernel", .shape = TPK_SHAPE(x->dims[x->rank - 1], self->units)}));
    return self->use_bias.value
               ? tpk_declare_weight(call->layer, BIAS,
                                    (weight_request){"bias", .shape = TPK_SHAPE(self->units)})
               : TPK_OK;
}

static void trace(const layer_call *call) {
    const tpk_dense_options *self = call->layer->given;
    ir_value *bias = self->use_bias.value ? call->weights[BIAS] : NULL;
    call->outputs[0] = tpk_activation_named(self->activation)(
        tpk_trace_affine(call, call->inputs[0], call->weights[KERNEL], bias));
}

const layer_class tpk_dense_class = {.class_name = "Dense",
                                     .default_name = "dense",
                                     LAYER_OPTIONS(dense),
                                     .fields = fields,
                                     .keeps_mask = true,
                                     .build = build,
                                     .trace = trace};

tpk_node *tpk_dense(tpk_graph *graph, tpk_node *x, const tpk_dense_options *options) {
    return tpk_add_layer(graph, &tpk_dense_class, options, TPK_NODES(x));
}
