/* LSTM, GRU and SimpleRNN. */
#include "layers/recurrent.h"

#include "layers/activations.h"
#include "ops/recurrence.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS };

#define COMMON_FIELDS                                                                                        \
    FIELD(recurrent, units, FIELD_SIZE), FIELD(recurrent, activation, FIELD_ACTIVATION, .fallback = "tanh"), \
        FIELD(recurrent, use_bias, FIELD_TRUE), FIELD(recurrent, return_sequences, FIELD_FALSE),             \
        FIELD(recurrent, return_state, FIELD_FALSE), FIELD(recurrent, go_backwards, FIELD_FALSE),            \
        FIELD(recurrent, stateful, FIELD_FALSE), FIELD(recurrent, zero_output_for_mask, FIELD_FALSE),        \
        FIELD(recurrent, dropout, FIELD_RATE), FIELD(recurrent, recurrent_dropout, FIELD_RATE),              \
        WEIGHT_FIELDS(recurrent, kernel, "glorot_uniform"),                                                  \
        WEIGHT_FIELDS(recurrent, recurrent, "orthogonal"), WEIGHT_FIELDS(recurrent, bias, "zeros"),          \
        FIELD(recurrent, activity_regularizer, FIELD_REGULARIZER),                                           \
        {.key = "time_major", .kind = FIELD_UNSUPPORTED}, IGNORED_FIELD("unroll"), IGNORED_FIELD("seed")

static const option_field lstm_fields[] = {
    FIELD(recurrent, recurrent_activation, FIELD_ACTIVATION, .fallback = "sigmoid"),
    FIELD(recurrent, unit_forget_bias, FIELD_TRUE),
    COMMON_FIELDS,
    {.key = NULL}};

static const option_field gru_fields[] = {
    FIELD(recurrent, recurrent_activation, FIELD_ACTIVATION, .fallback = "sigmoid"),
    FIELD(recurrent, reset_after, FIELD_TRUE),
    COMMON_FIELDS,
    {.key = NULL}};

static const option_field simple_fields[] = {COMMON_FIELDS, {.key = NULL}};

tpk_status tpk_check_cell_options(cell_kind cell, const tpk_recurrent_options *options) {
    const char *foreign = NULL;
    if (cell != CELL_LSTM && bool_is_given(options->unit_forget_bias))
        foreign = "unit_forget_bias";
    if (cell != CELL_GRU && bool_is_given(options->reset_after))
        foreign = "reset_after";
    if (cell == CELL_SIMPLE && options->recurrent_activation)
        foreign = "recurrent_activation";
    return foreign ? TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has no option %s", tpk_cell_classes[cell].class_name,
                              foreign)
                   : TPK_OK;
}

tpk_status tpk_check_sequence_call(const graph_call *call, int states) {
    const tpk_node *x = call->inputs[0];
    const config *own = tpk_config_get(tpk_config_get(x->layer->options, "layer"), "config");
    if (x->shape.rank != 3)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it expects an input of shape (batch, steps, features), but \"%s\" gives %s%s",
                        x->layer->name, tpk_shape_text(&x->shape).text,
                        tpk_config_get(own ? own : x->layer->options, "return_sequences")
                            ? "; that layer needs return_sequences"
                            : "");
    if (call->own_inputs > 1 && call->own_inputs != 1 + states)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its initial state is %d tensor%s, not %d", states,
                        states == 1 ? "" : "s", call->own_inputs - 1);
    return TPK_OK;
}

static tpk_status declare(const graph_call *call, const direction *self, int index, tpk_shape shape) {
    static const char *const names[] = {"kernel", "recurrent_kernel", "bias"};
    static const char *const roles[] = {"kernel", "recurrent", "bias"};
    arena *memory = &call->layer->graph->memory;
    weight_request request = {names[index], shape, roles[index], self->config, NULL, false};
    if (self->side && self->first_weight + index >= call->layer->weight_count) {
        request.name = tpk_arena_format(memory, "%s/%s", self->side, names[index]);
        request.group = tpk_arena_format(memory, "%s_layer/cell", self->side);
        if (!request.name || !request.group)
            return TPK_OUT_OF_MEMORY();
    }
    return tpk_declare_weight(call->layer, self->first_weight + index, request);
}

static tpk_status declare_weights(const graph_call *call, const direction *self) {
    const int64_t units = self->options.units, columns = gate_count(self->cell) * units;
    TPK_TRY(declare(call, self, KERNEL, TPK_SHAPE(call->inputs[0]->shape.dims[2], columns)));
    TPK_TRY(declare(call, self, RECURRENT_KERNEL, TPK_SHAPE(units, columns)));
    if (!self->options.use_bias.value)
        return TPK_OK;
    TPK_TRY(declare(call, self, BIAS,
                    self->options.reset_after.value ? TPK_SHAPE(2, columns) : TPK_SHAPE(columns)));
    weight *bias = &call->layer->weights[self->first_weight + BIAS];
    bias->first_one = bias->ones = self->options.unit_forget_bias.value ? units : 0;
    return TPK_OK;
}

static tpk_status declare_states(tpk_layer *layer, const direction *self, const tpk_shape *state) {
    if (state->dims[0] == TPK_ANY)
        return TPK_FAIL(TPK_ERROR_SHAPE, "it is stateful, so its input needs a batch_size");
    if (!layer->states)
        layer->states = tpk_arena_allocate(&layer->graph->memory, 2 * MAX_STATES, sizeof *layer->states);
    if (!layer->states)
        return TPK_OUT_OF_MEMORY();
    for (; layer->state_count < self->first_state + state_count(self->cell); layer->state_count++)
        layer->states[layer->state_count].count = state->dims[0] * state->dims[1];
    const int64_t rows = layer->states[self->first_state].count / state->dims[1];
    return rows == state->dims[0]
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_SHAPE, "it keeps a state for each of %lld rows, but this input has %lld",
                          (long long)rows, (long long)state->dims[0]);
}

tpk_status tpk_build_direction(const graph_call *call, const direction *self, tpk_shape *output,
                               tpk_shape *state) {
    const int64_t *dims = call->inputs[0]->shape.dims, units = self->options.units;
    *state = TPK_SHAPE(dims[0], units);
    *output = self->options.return_sequences ? TPK_SHAPE(dims[0], dims[1], units) : *state;
    for (int i = 0; call->own_inputs > 1 && i < state_count(self->cell); i++) {
        const tpk_node *given = call->inputs[1 + self->first_state + i];
        if (given->shape.rank != 2 || given->shape.dims[1] != units)
            return TPK_FAIL(TPK_ERROR_SHAPE, "its state has the shape %s, but \"%s\" gives %s",
                            tpk_shape_text(state).text, given->layer->name,
                            tpk_shape_text(&given->shape).text);
    }
    if (self->options.stateful)
        TPK_TRY(declare_states(call->layer, self, state));
    return declare_weights(call, self);
}

/* Keras gives each gate masks of its own if there is recurrent dropout, and otherwise one for all. */
static ir_value *project_inputs(const layer_call *call, const direction *self, ir_value *kernel) {
    ir_value *x = call->inputs[0], *parts[MAX_GATES];
    const tpk_recurrent_options *options = &self->options;
    if (!call->training || options->dropout == 0)
        return tpk_ir_dot(x, kernel, call->precision);
    const int masks = options->recurrent_dropout > 0 ? (int)gate_count(self->cell) : 1;
    ir_value *factors = tpk_trace_dropout_factors(call, with_dim(x->type, 1, masks), options->dropout);
    if (masks == 1)
        return tpk_ir_dot(tpk_ir_multiply(x, tpk_ir_expand(factors, x->type)), kernel, call->precision);
    for (int gate = 0; gate < masks; gate++) {
        ir_value *seen = tpk_ir_multiply(x, tpk_ir_expand(tpk_ir_slice(factors, 1, gate, 1), x->type));
        parts[gate] =
            tpk_ir_dot(seen, tpk_ir_slice(kernel, 1, gate * options->units, options->units), call->precision);
    }
    return tpk_ir_concatenate(parts, masks, 2);
}

/* A GRU's second bias joins its first, except inside the reset. */
static void add_bias(ir_value *bias, int64_t units, ir_value **operands) {
    if (bias->type.rank == 2) {
        ir_value *both = tpk_ir_reshape(bias, (ir_type){.rank = 1, .dims = {6 * units}});
        ir_value *gates =
            tpk_ir_add(tpk_ir_slice(both, 0, 0, 2 * units), tpk_ir_slice(both, 0, 3 * units, 2 * units));
        bias = tpk_ir_concatenate((ir_value *[]){gates, tpk_ir_slice(both, 0, 2 * units, units)}, 2, 0);
        operands[RNN_BIAS] = tpk_ir_slice(both, 0, 5 * units, units);
    }
    operands[RNN_XW] = tpk_ir_add(operands[RNN_XW], tpk_ir_broadcast(bias, 0, operands[RNN_XW]->type));
}

/* Where the output is the state: Keras's is zero until the first step that counts, whatever the initial
 * state. */
static ir_value *shown_steps(ir_value *mask, const tpk_recurrent_options *options) {
    if (options->zero_output_for_mask)
        return mask;
    ir_value *times = tpk_ir_iota(graph_of(mask), mask->type, 1);
    ir_value *left = options->go_backwards
                         ? tpk_ir_shift(times, 1)
                         : tpk_ir_subtract(tpk_ir_constant_like(times, (double)mask->type.dims[1]), times);
    ir_value *at_first = tpk_ir_reduce_max(tpk_ir_select(mask, left, tpk_ir_constant_like(left, 0)), 1);
    at_first = tpk_ir_shift(at_first, 0.5);
    return tpk_ir_binary(MAP_GREATER, tpk_ir_broadcast(at_first, 1, mask->type), left);
}

static ir_value *choose_output(const tpk_recurrent_options *options, ir_value *const *operands,
                               ir_value *const *results) {
    ir_value *output = results[options->return_sequences ? RNN_SEQUENCE : RNN_H], *mask = operands[RNN_MASK];
    if (mask && (options->zero_output_for_mask || operands[RNN_H0])) {
        ir_value *shown = shown_steps(mask, options);
        if (options->return_sequences)
            shown = tpk_ir_broadcast(shown, 2, output->type);
        else
            shown = tpk_ir_expand(
                tpk_ir_slice(shown, 1, options->go_backwards ? 0 : mask->type.dims[1] - 1, 1), output->type);
        output = tpk_ir_select(shown, output, tpk_ir_constant_like(output, 0));
    }
    return options->return_sequences && options->go_backwards ? tpk_ir_reverse(output, 1) : output;
}

ir_value *tpk_trace_direction(const layer_call *call, const direction *self, ir_value *states[MAX_STATES]) {
    const tpk_recurrent_options *options = &self->options;
    ir_value *const *weights = call->weights + self->first_weight, *results[RNN_RESULTS];
    const ir_type steps = tpk_type_remove(call->inputs[0]->type, 2, 1),
                  state = with_dim(steps, 1, options->units);
    ir_value *operands[RNN_OPERANDS] = {
        [RNN_XW] = project_inputs(call, self, weights[KERNEL]), [RNN_U] = weights[RECURRENT_KERNEL]};
    if (options->use_bias.value)
        add_bias(weights[BIAS], options->units, operands);
    if (call->masks[0] && !call->arguments->ignores_mask)
        operands[RNN_MASK] = tpk_ir_reshape(call->masks[0], steps);
    if (call->training && options->recurrent_dropout > 0)
        operands[RNN_FACTORS] = tpk_trace_dropout_factors(
            call, tpk_type_insert(state, 1, gate_count(self->cell)), options->recurrent_dropout);
    for (int i = 0; i < state_count(self->cell); i++)
        operands[RNN_H0 + i] = call->input_count > 1 ? call->inputs[1 + self->first_state + i]
                               : options->stateful
                                   ? call->step->state(call, self->first_state + i, state, NULL)
                                   : NULL;
    const recurrent_cell cell = {
        self->cell, tpk_activation_named(options->activation),
        self->cell == CELL_SIMPLE ? NULL : tpk_activation_named(options->recurrent_activation),
        call->precision | (options->go_backwards ? RNN_REVERSE : 0),
        self->cell == CELL_GRU && !options->reset_after.value};
    tpk_ir_recurrence(cell, operands, results);
    for (int i = 0; i < state_count(self->cell); i++) {
        states[i] = results[RNN_H + i];
        if (options->stateful)
            call->step->state(call, self->first_state + i, state, states[i]);
    }
    return choose_output(options, operands, results);
}

static direction direction_of(const tpk_layer *layer) {
    return (direction){(cell_kind)(layer->class - tpk_cell_classes),
                       *(const tpk_recurrent_options *)layer->given, .config = layer->options};
}

static tpk_status configure(tpk_layer *layer) {
    return tpk_check_cell_options(direction_of(layer).cell, layer->given);
}

static int count_outputs(const graph_call *call) {
    const direction self = direction_of(call->layer);
    return 1 + (self.options.return_state ? (int)state_count(self.cell) : 0);
}

static tpk_status build(const graph_call *call) {
    const direction self = direction_of(call->layer);
    tpk_shape state;
    TPK_TRY(tpk_check_sequence_call(call, (int)state_count(self.cell)));
    TPK_TRY(tpk_build_direction(call, &self, &call->outputs->shape, &state));
    for (int i = 1; i < call->output_count; i++)
        call->outputs[i].shape = state;
    return TPK_OK;
}

static void trace(const layer_call *call) {
    const direction self = direction_of(call->layer);
    ir_value *unwanted[MAX_STATES];
    call->outputs[0] =
        tpk_trace_direction(call, &self, self.options.return_state ? call->outputs + 1 : unwanted);
    call->output_masks[0] = self.options.return_sequences ? call->masks[0] : NULL;
}

#define CELL_CLASS(keras_name, own_name, own_fields)                                               \
    {                                                                                              \
        .class_name = (keras_name), .default_name = (own_name), LAYER_OPTIONS(recurrent),          \
        .fields = (own_fields), .min_inputs = 1, .max_inputs = 1 + MAX_STATES, .takes_mask = true, \
        .configure = configure, .count_outputs = count_outputs, .build = build, .trace = trace     \
    }

const layer_class tpk_cell_classes[3] = {[CELL_LSTM] = CELL_CLASS("LSTM", "lstm", lstm_fields),
                                         [CELL_GRU] = CELL_CLASS("GRU", "gru", gru_fields),
                                         [CELL_SIMPLE] =
                                             CELL_CLASS("SimpleRNN", "simple_rnn", simple_fields)};

const layer_class *const tpk_recurrent_classes[] = {&tpk_cell_classes[CELL_LSTM], &tpk_cell_classes[CELL_GRU],
                                                    &tpk_cell_classes[CELL_SIMPLE], &tpk_bidirectional_class,
                                                    NULL};

tpk_node *tpk_call_with_states(tpk_layer *layer, tpk_node *x, tpk_nodes states) {
    tpk_node *inputs[2 + 2 * MAX_STATES] = {x}; /* With room for one too many, which the call refuses. */
    size_t count = 1;
    for (; states.items && count <= states.count && count < TPK_COUNT(inputs); count++)
        inputs[count] = states.items[count - 1];
    return tpk_call_with_options(layer, (tpk_nodes){inputs, count}, NULL);
}

static tpk_node *add_cell(tpk_graph *graph, cell_kind cell, tpk_node *x,
                          const tpk_recurrent_options *options) {
    tpk_layer *layer = tpk_make_layer(graph, &tpk_cell_classes[cell], options, NULL);
    return layer
               ? tpk_call_with_states(layer, x, ((const tpk_recurrent_options *)layer->given)->initial_state)
               : NULL;
}

tpk_node *tpk_lstm(tpk_graph *graph, tpk_node *x, const tpk_lstm_options *options) {
    return add_cell(graph, CELL_LSTM, x, options);
}

tpk_node *tpk_gru(tpk_graph *graph, tpk_node *x, const tpk_gru_options *options) {
    return add_cell(graph, CELL_GRU, x, options);
}

tpk_node *tpk_simple_rnn(tpk_graph *graph, tpk_node *x, const tpk_simple_rnn_options *options) {
    return add_cell(graph, CELL_SIMPLE, x, options);
}
