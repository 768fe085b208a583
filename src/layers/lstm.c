/* LSTM. */
#include "layers/activations.h"
#include "layers/layer.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS };

typedef struct {
    int64_t units;
    ir_activation activation, recurrent_activation;
    bool use_bias, unit_forget_bias, return_sequences;
    const initializer *kernel_initializer, *recurrent_initializer, *bias_initializer;
} lstm_settings;

static const option_field fields[] = {
    {"units", FIELD_SIZE, offsetof(tpk_lstm_options, units), NULL},
    {"activation", FIELD_ACTIVATION, offsetof(tpk_lstm_options, activation), "tanh"},
    {"recurrent_activation", FIELD_ACTIVATION, offsetof(tpk_lstm_options, recurrent_activation), "sigmoid"},
    {"use_bias", FIELD_TRUE, offsetof(tpk_lstm_options, use_bias), NULL},
    {"unit_forget_bias", FIELD_TRUE, offsetof(tpk_lstm_options, unit_forget_bias), NULL},
    {"return_sequences", FIELD_FALSE, offsetof(tpk_lstm_options, return_sequences), NULL},
    {"kernel_initializer", FIELD_INITIALIZER, offsetof(tpk_lstm_options, kernel_initializer),
     "glorot_uniform"},
    {"recurrent_initializer", FIELD_INITIALIZER, offsetof(tpk_lstm_options, recurrent_initializer),
     "orthogonal"},
    {"bias_initializer", FIELD_INITIALIZER, offsetof(tpk_lstm_options, bias_initializer), "zeros"},
    {"return_state", FIELD_UNSUPPORTED, 0, NULL},
    {"go_backwards", FIELD_UNSUPPORTED, 0, NULL},
    {"stateful", FIELD_UNSUPPORTED, 0, NULL},
    {"time_major", FIELD_UNSUPPORTED, 0, NULL},
    {"kernel_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"recurrent_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"bias_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"kernel_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {"recurrent_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {"bias_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {"dropout", FIELD_TRAINING_ONLY, 0, NULL},
    {"recurrent_dropout", FIELD_TRAINING_ONLY, 0, NULL},
    {"unroll", FIELD_IGNORED, 0, NULL},
    {"implementation", FIELD_IGNORED, 0, NULL},
    {"use_cudnn", FIELD_IGNORED, 0, NULL},
    {"seed", FIELD_IGNORED, 0, NULL},
    {"zero_output_for_mask", FIELD_IGNORED, 0, NULL},
    {NULL, FIELD_IGNORED, 0, NULL},
};

static tpk_status configure(tpk_layer *layer, const void *options) {
    const tpk_lstm_options *given = options;
    lstm_settings *self = layer->settings;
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

static tpk_status build(const graph_call *call) {
    tpk_layer *layer = call->layer;
    const tpk_node *x = call->inputs[0];
    tpk_node *output = call->outputs;
    const lstm_settings *self = layer->settings;
    const int64_t *dims = x->shape.dims, units = self->units;
    if (x->shape.rank != 3)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it expects an input of shape (batch, steps, features), but \"%s\" gives %s%s",
                        x->layer->name, tpk_shape_text(&x->shape).text,
                        x->layer->class == layer->class ? "; that layer needs return_sequences" : "");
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
    const lstm_settings *self = layer->settings;
    ir_value *results[LSTM_RESULTS];
    ir_value *operands[LSTM_OPERANDS] = {
        [LSTM_XW] =
            tpk_trace_affine(call, call->weights[KERNEL], self->use_bias ? call->weights[BIAS] : NULL),
        [LSTM_U] = call->weights[RECURRENT_KERNEL]};
    tpk_ir_lstm(operands, self->activation, self->recurrent_activation, call->precision, results);
    return results[self->return_sequences ? LSTM_SEQUENCE : LSTM_H];
}

const layer_class tpk_lstm_class = {.class_name = "LSTM",
                                    .default_name = "lstm",
                                    .options_type = "tpk_lstm_options",
                                    .options_size = sizeof(tpk_lstm_options),
                                    .settings_size = sizeof(lstm_settings),
                                    .fields = fields,
                                    .configure = configure,
                                    .build = build,
                                    .trace = trace};

tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options) {
    return tpk_add_layer(graph, &tpk_lstm_class, options, TPK_NODES(x));
}
