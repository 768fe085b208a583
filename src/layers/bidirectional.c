/* Bidirectional. */
#include "layers/recurrent.h"

enum { FORWARD, BACKWARD, SIDES };

typedef enum { MERGE_CONCAT, MERGE_SUM, MERGE_MUL, MERGE_AVE, MERGE_NONE } merge_kind;

static const char *const merge_modes[] = {"concat", "sum", "mul", "ave", "none"};

typedef struct {
    direction sides[SIDES];
    merge_kind merge;
} bidirectional_settings;

static tpk_status find_cell(const char *name, cell_kind *cell) {
    if (!name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it needs a cell: \"LSTM\", \"GRU\" or \"SimpleRNN\"");
    const layer_class *class = TPK_FIND_ROW(tpk_cell_classes, name, "cell");
    *cell = class ? (cell_kind)(class - tpk_cell_classes) : CELL_LSTM;
    return class ? TPK_OK : TPK_ERROR_ARGUMENT;
}

/* Puts a checked copy in place of the caller's options, and gives their config. */
static tpk_status write_side(config_builder *builder, const char **cell_name,
                             const tpk_recurrent_options **side, config **value) {
    cell_kind cell = CELL_LSTM;
    TPK_TRY(find_cell(*cell_name, &cell));
    const layer_class *class = &tpk_cell_classes[cell];
    tpk_recurrent_options *own = tpk_arena_allocate(builder->memory, 1, sizeof *own);
    if (!own)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_read_options(own, sizeof *own, *side, class->options_type));
    TPK_TRY(tpk_check_cell_options(cell, own));
    if (own->initial_state.count > 0 || own->activity_regularizer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "the layer inside it can have no initial_state or activity_regularizer");
    config *settings = NULL;
    TPK_TRY(tpk_options_to_config(builder, class->fields, own, &settings));
    *cell_name = class->class_name;
    *side = own;
    *value = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, *value, "class_name", class->class_name);
    tpk_config_set(builder, *value, "config", settings);
    return TPK_OK;
}

static tpk_status write_forward(config_builder *builder, void *options, config **value) {
    tpk_bidirectional_options *self = options;
    return self->layer ? write_side(builder, &self->cell, &self->layer, value)
                       : TPK_FAIL(TPK_ERROR_ARGUMENT, "it needs a layer to wrap");
}

static tpk_status write_backward(config_builder *builder, void *options, config **value) {
    tpk_bidirectional_options *self = options;
    if (!self->backward_layer)
        return self->backward_cell ? TPK_FAIL(TPK_ERROR_ARGUMENT, "backward_cell needs a backward_layer")
                                   : TPK_OK;
    self->backward_cell = self->backward_cell ? self->backward_cell : self->cell;
    return write_side(builder, &self->backward_cell, &self->backward_layer, value);
}

static bool read_side(options_reader *reader, const config *value, const char **cell_name,
                      const tpk_recurrent_options **side) {
    cell_kind cell = CELL_LSTM;
    *cell_name = tpk_config_get_string(value, "class_name");
    tpk_recurrent_options *own = tpk_arena_allocate(reader->builder.memory, 1, sizeof *own);
    reader->builder.failed |= !own;
    config *settings = tpk_config_copy(&reader->builder, tpk_config_get(value, "config"));
    if (!own || !settings || !*cell_name || find_cell(*cell_name, &cell) != TPK_OK)
        return false;
    tpk_config_remove(settings, "name");
    tpk_config_remove(settings, "trainable");
    own->struct_size = sizeof *own;
    tpk_config_to_options(reader, tpk_cell_classes[cell].fields, settings, own);
    *side = own;
    return tpk_config_is_false(tpk_config_get(settings, "activity_regularizer"));
}

static bool read_forward(options_reader *reader, const config *value, void *options) {
    tpk_bidirectional_options *self = options;
    return read_side(reader, value, &self->cell, &self->layer);
}

static bool read_backward(options_reader *reader, const config *value, void *options) {
    tpk_bidirectional_options *self = options;
    return value->kind == CONFIG_NULL ||
           read_side(reader, value, &self->backward_cell, &self->backward_layer);
}

static tpk_status write_merge_mode(config_builder *builder, void *options, config **value) {
    tpk_bidirectional_options *self = options;
    const char *const *mode =
        TPK_FIND_ROW(merge_modes, self->merge_mode ? self->merge_mode : "concat", "merge_mode");
    if (!mode)
        return TPK_ERROR_ARGUMENT;
    self->merge_mode = *mode;
    *value = mode == &merge_modes[MERGE_NONE] ? tpk_config_new(builder, CONFIG_NULL)
                                              : tpk_config_string(builder, *mode);
    return TPK_OK;
}

static bool read_merge_mode(options_reader *reader, const config *value, void *options) {
    (void)reader;
    ((tpk_bidirectional_options *)options)->merge_mode =
        value->string ? value->string : merge_modes[MERGE_NONE];
    return value->string || value->kind == CONFIG_NULL;
}

static const option_field fields[] = {
    {.key = "layer", .kind = FIELD_OWN, .write = write_forward, .read = read_forward},
    {.key = "backward_layer", .kind = FIELD_OWN, .write = write_backward, .read = read_backward},
    {.key = "merge_mode", .kind = FIELD_OWN, .write = write_merge_mode, .read = read_merge_mode},
    {.key = NULL},
};

static tpk_status configure(tpk_layer *layer) {
    const tpk_bidirectional_options *given = layer->given;
    bidirectional_settings *self = layer->settings;
    direction *forward = &self->sides[FORWARD], *backward = &self->sides[BACKWARD];
    while (merge_modes[self->merge] != given->merge_mode)
        self->merge++;
    *forward = (direction){.options = *given->layer,
                           .config = tpk_config_get(tpk_config_get(layer->options, "layer"), "config"),
                           .side = "forward"};
    TPK_TRY(find_cell(given->cell, &forward->cell));
    *backward = *forward;
    backward->options.go_backwards = !forward->options.go_backwards;
    if (given->backward_layer) {
        backward->options = *given->backward_layer;
        backward->config = tpk_config_get(tpk_config_get(layer->options, "backward_layer"), "config");
        TPK_TRY(find_cell(given->backward_cell, &backward->cell));
    }
    backward->side = "backward";
    backward->first_weight = direction_weights(forward);
    backward->first_state = (int)state_count(forward->cell);
    tpk_recurrent_options *a = &forward->options, *b = &backward->options;
    a->zero_output_for_mask = b->zero_output_for_mask = a->return_sequences;
    if (a->go_backwards == b->go_backwards || a->stateful != b->stateful ||
        a->return_sequences != b->return_sequences || a->return_state != b->return_state)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its two layers must differ in go_backwards, and agree in "
                                            "stateful, return_sequences and return_state");
    if (a->units != b->units && self->merge != MERGE_CONCAT && self->merge != MERGE_NONE)
        return TPK_FAIL(TPK_ERROR_SHAPE, "merge_mode \"%s\" needs equal units, not %lld and %lld",
                        given->merge_mode, (long long)a->units, (long long)b->units);
    return TPK_OK;
}

static int total_states(const bidirectional_settings *self) {
    return self->sides[BACKWARD].first_state + (int)state_count(self->sides[BACKWARD].cell);
}

static int merged_outputs(const bidirectional_settings *self) {
    return self->merge == MERGE_NONE ? SIDES : 1;
}

static int count_outputs(const graph_call *call) {
    const bidirectional_settings *self = call->layer->settings;
    return merged_outputs(self) + (self->sides->options.return_state ? total_states(self) : 0);
}

static tpk_status build(const graph_call *call) {
    const bidirectional_settings *self = call->layer->settings;
    tpk_shape outputs[SIDES], states[SIDES];
    TPK_TRY(tpk_check_sequence_call(call, total_states(self)));
    for (int side = 0; side < SIDES; side++)
        TPK_TRY(tpk_build_direction(call, &self->sides[side], &outputs[side], &states[side]));
    if (self->merge == MERGE_CONCAT)
        outputs->dims[outputs->rank - 1] += self->sides[BACKWARD].options.units;
    for (int i = 0, state = -merged_outputs(self); i < call->output_count; i++, state++)
        call->outputs[i].shape = state < 0 ? outputs[i] : states[state >= self->sides[BACKWARD].first_state];
    return TPK_OK;
}

static ir_value *merge(merge_kind kind, ir_value *const *outputs) {
    if (kind == MERGE_CONCAT)
        return tpk_ir_concatenate(outputs, SIDES, outputs[0]->type.rank - 1);
    ir_value *merged =
        tpk_ir_binary(kind == MERGE_MUL ? MAP_MULTIPLY : MAP_ADD, outputs[FORWARD], outputs[BACKWARD]);
    return kind == MERGE_AVE ? tpk_ir_scale(merged, 0.5) : merged;
}

static void trace(const layer_call *call) {
    const bidirectional_settings *self = call->layer->settings;
    const tpk_recurrent_options *options = &self->sides->options;
    ir_value *outputs[SIDES], *unwanted[SIDES * MAX_STATES];
    ir_value **states = options->return_state ? call->outputs + merged_outputs(self) : unwanted;
    for (int side = 0; side < SIDES; side++)
        outputs[side] = tpk_trace_direction(call, &self->sides[side], states + self->sides[side].first_state);
    if (options->return_sequences)
        outputs[BACKWARD] = tpk_ir_reverse(outputs[BACKWARD], 1);
    for (int i = 0; i < merged_outputs(self); i++) {
        call->outputs[i] = self->merge == MERGE_NONE ? outputs[i] : merge(self->merge, outputs);
        call->output_masks[i] = options->return_sequences ? call->masks[0] : NULL;
    }
}

const layer_class tpk_bidirectional_class = {.class_name = "Bidirectional",
                                             .default_name = "bidirectional",
                                             LAYER_OPTIONS(bidirectional),
                                             .settings_size = sizeof(bidirectional_settings),
                                             .fields = fields,
                                             .min_inputs = 1,
                                             .max_inputs = 1 + SIDES * MAX_STATES,
                                             .takes_mask = true,
                                             .configure = configure,
                                             .count_outputs = count_outputs,
                                             .build = build,
                                             .trace = trace};

tpk_node *tpk_bidirectional(tpk_graph *graph, tpk_node *x, const tpk_bidirectional_options *options) {
    tpk_layer *layer = tpk_make_layer(graph, &tpk_bidirectional_class, options, NULL);
    return layer ? tpk_call_with_states(layer, x,
                                        ((const tpk_bidirectional_options *)layer->given)->initial_state)
                 : NULL;
}
