/* Dense. */
#include "layers/activations.h"
#include "layers/layer.h"

enum { KERNEL, BIAS };

typedef struct {
    int64_t units;
    ir_activation activation;
    bool use_bias;
    const initializer *kernel_initializer, *bias_initializer;
} dense_config;

static tpk_status configure(void *config, const void *options) {
    const tpk_dense_options *given = options;
    dense_config *self = config;
    TPK_TRY(tpk_check_size(given->units, "units"));
    self->units = given->units;
    self->use_bias = bool_or(given->use_bias, true);
    TPK_TRY(tpk_find_activation(given->activation, "linear", &self->activation));
    TPK_TRY(tpk_find_initializer(given->kernel_initializer, "glorot_uniform", 2, &self->kernel_initializer));
    return tpk_find_initializer(given->bias_initializer, "zeros", 1, &self->bias_initializer);
}

static tpk_status build(tpk_layer *layer, const tpk_node *x, tpk_node *output) {
    const dense_config *self = layer->config;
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
    ir_value *product = tpk_ir_dot(tpk_ir_convert(call->x, IR_F32), kernel, call->precision);
    return bias ? tpk_ir_add(product, tpk_ir_broadcast(bias, 0, product->type)) : product;
}

static ir_value *trace(const tpk_layer *layer, const layer_call *call) {
    const dense_config *self = layer->config;
    return self->activation(
        tpk_trace_affine(call, call->weights[KERNEL], self->use_bias ? call->weights[BIAS] : NULL));
}

static const layer_class dense_class = {.class_name = "Dense",
                                        .default_name = "dense",
                                        .weight_scope = "",
                                        .options_type = "tpk_dense_options",
                                        .options_size = sizeof(tpk_dense_options),
                                        .config_size = sizeof(dense_config),
                                        .configure = configure,
                                        .build = build,
                                        .trace = trace};

tpk_node *tpk_dense(tpk_graph *graph, tpk_node *x, const tpk_dense_options *options) {
    return tpk_add_layer(graph, &dense_class, options, x);
}
