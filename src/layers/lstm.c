/* LSTM. */
#include "layers/activations.h"
#include "layers/classes.h"
#include "ops/recurrence.h"
#include "tpukeras/recurrent.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS };

static const option_field fields[] = {
    FIELD(lstm, units, FIELD_SIZE),
    FIELD(lstm, activation, FIELD_ACTIVATION, .fallback = "tanh"),
    FIELD(lstm, recurrent_activation, FIELD_ACTIVATION, .fallback = "sigmoid"),
    FIELD(lstm, use_bias, FIELD_TRUE),
    FIELD(lstm, unit_forget_bias, FIELD_TRUE),
    FIELD(lstm, return_sequences, FIELD_FALSE),
    FIELD(lstm, kernel_initializer, FIELD_INITIALIZER, .fallback = "glorot_uniform"),
    FIELD(lstm, recurrent_initializer, FIELD_INITIALIZER, .fallback = "orthogonal"),
    FIELD(lstm, bias_initializer, FIELD_INITIALIZER, .fallback = "zeros"),
    {.key = "return_state", .kind = FIELD_UNSUPPORTED},
    {.key = "go_backwards", .kind = FIELD_UNSUPPORTED},
    {.key = "stateful", .kind = FIELD_UNSUPPORTED},
    {.key = "time_major", .kind = FIELD_UNSUPPORTED},
    {.key = "dropout", .kind = FIELD_TRAINING_ONLY},
    {.key = "recurrent_dropout", .kind = FIELD_TRAINING_ONLY},
    {.key = "kernel_regularizer", .kind = FIELD_IGNORED},
    {.key = "recurrent_regularizer", .kind = FIELD_IGNORED},
    {.key = "bias_regularizer", .kind = FIELD_IGNORED},
    {.key = "kernel_constraint", .kind = FIELD_IGNORED},
    {.key = "recurrent_constraint", .kind = FIELD_IGNORED},
    {.key = "bias_constraint", .kind = FIELD_IGNORED},
    {.key = "unroll", .kind = FIELD_IGNORED},
    {.key = "implementation", .kind = FIELD_IGNORED},
    {.key = "use_cudnn", .kind = FIELD_IGNORED},
    {.key = "seed", .kind = FIELD_IGNORED},
    {.key = "zero_output_for_mask", .kind = FIELD_IGNORED},
    {.key = NULL},
};

static tpk_status build(const graph_call *call) {
    tpk_layer *layer = call->layer;
    const tpk_node *x = call->inputs[0];
    tpk_node *output = call->outputs;
    const tpk_lstm_options *self = layer->given;
    const int64_t *dims = x->shape.dims, units = self->units;
    if (x->shape.rank != 3)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it expects an input of shape (batch, steps, features), but \"%s\" gives %s%s",
                        x->layer->name, tpk_shape_text(&x->shape).text,
                        x->layer->class == layer->class ? "; that layer needs return_sequences" : "");
    output->shape = self->return_sequences ? TPK_SHAPE(dims[0], dims[1], units) : TPK_SHAPE(dims[0], units);
    TPK_TRY(tpk_declare_weight(layer, KERNEL,
                               (weight_request){"kernel", .shape = TPK_SHAPE(dims[2], 4 * units)}));
    TPK_TRY(tpk_declare_weight(
        layer, RECURRENT_KERNEL,
        (weight_request){"recurrent_kernel", TPK_SHAPE(units, 4 * units), .role = "recurrent"}));
    if (!self->use_bias.value)
        return TPK_OK;
    TPK_TRY(tpk_declare_weight(layer, BIAS, (weight_request){"bias", .shape = TPK_SHAPE(4 * units)}));
    if (self->unit_forget_bias.value)
        layer->weights[BIAS].first_one = layer->weights[BIAS].ones = units;
    return TPK_OK;
}

static void trace(const layer_call *call) {
    const tpk_layer *layer = call->layer;
    const tpk_lstm_options *self = layer->given;
    ir_value *results[RNN_RESULTS];
    ir_value *operands[RNN_OPERANDS] = {
        [RNN_XW] = tpk_trace_affine(call, call->inputs[0], call->weights[KERNEL],
                                    self->use_bias.value ? call->weights[BIAS] : NULL),
        [RNN_U] = call->weights[RECURRENT_KERNEL]};
    tpk_ir_recurrence((recurrent_cell){CELL_LSTM, tpk_activation_named(self->activation),
                                       tpk_activation_named(self->recurrent_activation), call->precision,
                                       false},
                      operands, results);
    call->outputs[0] = results[self->return_sequences ? RNN_SEQUENCE : RNN_H];
}

static const layer_class lstm_class = {.class_name = "LSTM",
                                       .default_name = "lstm",
                                       LAYER_OPTIONS(lstm),
                                       .fields = fields,

                                       .build = build,
                                       .trace = trace};

const layer_class *const tpk_recurrent_classes[] = {&lstm_class, NULL};

tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options) {
    return tpk_add_layer(graph, &lstm_class, options, TPK_NODES(x));
}
