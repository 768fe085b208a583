/* Dense. */
#include "layers/activations.h"
#include "layers/layer.h"

enum { KERNEL, BIAS };

typedef struct {
    int64_t units;
    ir_activation activation;
    bool use_bias;
    const initializer *kernel_initializer, *bias_initializer;
} dense_settings;

static const option_field fields[] = {
    {"units", FIELD_SIZE, offsetof(tpk_dense_options, units), NULL},
    {"activation", FIELD_ACTIVATION, offsetof(tpk_dense_options, activation), "linear"},
    {"use_bias", FIELD_TRUE, offsetof(tpk_dense_options, use_bias), NULL},
    {"kernel_initializer", FIELD_INITIALIZER, offsetof(tpk_dense_options, kernel_initializer),
     "glorot_uniform"},
    {"bias_initializer", FIELD_INITIALIZER, offsetof(tpk_dense_options, bias_initializer), "zeros"},
    {"kernel_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"bias_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"kernel_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {"bias_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {NULL, FIELD_IGNORED, 0, NULL},
};

static tpk_status configure(tpk_layer *layer, const void *options) {
    const tpk_dense_options *given = options;
    dense_settings *self = layer->settings;
    TPK_TRY(tpk_check_size(given->units, "units"));
    self->units = given->units;
    self->use_bias = bool_or(given->use_bias, true);
    TPK_TRY(tpk_find_activation(given->activation, "linear", &self->activation));
    TPK_TRY(tpk_find_initializer(given->kernel_initializer, "glorot_uniform", 2, &self->kernel_initializer));
    return tpk_find_initializer(given->bias_initializer, "zeros", 1, &self->bias_initializer);
}

static tpk_status build(const graph_call *call) {
    tpk_layer *layer = call->layer;
    const tpk_node *x = call->inputs[0];
    tpk_node *output = call->outputs;
    const dense_settings *self = layer->settings;
    const int last = x->shape.rank - 1;
    output->shape = x->shape;
    output->shape.dims[last] = self->units;
    TPK_TRY(tpk_declare_weight(layer, KERNEL, "kernel", TPK_SHAPE(x->shape.dims[last], self->units),
                               self->kernel_initializer));
    return self->use_bias
               ? tpk_declare_weight(layer, BIAS, "bias", TPK_SHAPE(self->units), self->bias_initializer)
               : TPK_OK;
}

ir_value *tpk_trace_affine(const layer_call *call, ir_value *kernel, ir_value *bias) {
    ir_value *product = tpk_ir_dot(tpk_ir_convert(call->inputs[0], IR_F32), kernel, call->precision);
    return bias ? tpk_ir_add(product, tpk_ir_broadcast(bias, 0, product->type)) : product;
}

static ir_value *trace(const tpk_layer *layer, const layer_call *call) {
    const dense_settings *self = layer->settings;
    return self->activation(
        tpk_trace_affine(call, call->weights[KERNEL], self->use_bias ? call->weights[BIAS] : NULL));
}

const layer_class tpk_dense_class = {.class_name = "Dense",
                                     .default_name = "dense",
                                     .options_type = "tpk_dense_options",
                                     .options_size = sizeof(tpk_dense_options),
                                     .settings_size = sizeof(dense_settings),
                                     .fields = fields,
                                     .configure = configure,
                                     .build = build,
                                     .trace = trace};

tpk_node *tpk_dense(tpk_graph *graph, tpk_node *x, const tpk_dense_options *options) {
    return tpk_add_layer(graph, &tpk_dense_class, options, TPK_NODES(x));
}
