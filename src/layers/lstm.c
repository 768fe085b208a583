/* LSTM. */
#include "layers/activations.h"
#include "layers/layer.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS };

typedef struct {
    int64_t units;
    ir_activation activation, recurrent_activation;
    bool use_bias, unit_forget_bias, return_sequences;
    const initializer *kernel_initializer, *recurrent_initializer, *bias_initializer;
} lstm_config;

static tpk_status configure(void *config, const void *options) {
    const tpk_lstm_options *given = options;
    lstm_config *self = config;
    TPK_TRY(tpk_check_size(given->units, "units"));
    self->units = given->units;
    self->use_bias = bool_or(given->use_bias, true);
    self->unit_forget_bias = bool_or(given->unit_forget_bias, true);
    self->return_sequences = given->return_sequences;
    TPK_TRY(tpk_find_activation(given->activation, "tanh", &self->activation));
    TPK_TRY(tpk_find_activation(given->recurrent_activation, "sigmoid", &self->recurrent_activation));
    TPK_TRY(tpk_find_initializer(given->kernel_initializer, "glorot_uniform", 2, &self->kernel_initializer));
    TPK_TRY(
        tpk_find_initializer(given->recurrent_initializer, "orthogonal", 2, &self->recurrent_initializer));
    return tpk_find_initializer(given->bias_initializer, "zeros", 1, &self->bias_initializer);
}

static tpk_status build(tpk_layer *layer, const tpk_node *x, tpk_node *output) {
    const lstm_config *self = layer->config;
    const int64_t *dims = x->shape.dims, units = self->units;
    if (x->shape.rank != 3)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it expects an input of shape (batch, steps, features), but \"%s\" gives %s",
                        x->layer->name, tpk_shape_text(&x->shape).text);
    output->shape = self->return_sequences ? TPK_SHAPE(dims[0], dims[1], units) : TPK_SHAPE(dims[0], units);
    TPK_TRY(
        tpk_declare_weight(layer, KERNEL, "kernel", TPK_SHAPE(dims[2], 4 * units), self->kernel_initializer));
    TPK_TRY(tpk_declare_weight(layer, RECURRENT_KERNEL, "recurrent_kernel", TPK_SHAPE(units, 4 * units),
                               self->recurrent_initializer));
    if (!self->use_bias)
        return TPK_OK;
    TPK_TRY(tpk_declare_weight(layer, BIAS, "bias", TPK_SHAPE(4 * units), self->bias_initializer));
    if (self->unit_forget_bias)
        layer->weights[BIAS].first_one = layer->weights[BIAS].ones = units;
    return TPK_OK;
}

static ir_value *trace(const tpk_layer *layer, const layer_call *call) {
    const lstm_config *self = layer->config;
    ir_value *results[LSTM_RESULTS];
    ir_value *operands[LSTM_OPERANDS] = {
        [LSTM_XW] =
            tpk_trace_affine(call, call->weights[KERNEL], self->use_bias ? call->weights[BIAS] : NULL),
        [LSTM_U] = call->weights[RECURRENT_KERNEL]};
    tpk_ir_lstm(operands, self->activation, self->recurrent_activation, call->precision, results);
    return results[self->return_sequences ? LSTM_SEQUENCE : LSTM_H];
}

static const layer_class lstm_class = {.class_name = "LSTM",
                                       .default_name = "lstm",
                                       .weight_scope = "lstm_cell/",
                                       .options_type = "tpk_lstm_options",
                                       .options_size = sizeof(tpk_lstm_options),
                                       .config_size = sizeof(lstm_config),
                                       .configure = configure,
                                       .build = build,
                                       .trace = trace};

tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options) {
    return tpk_add_layer(graph, &lstm_class, options, x);
}
