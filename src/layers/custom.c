/* A user's own layer. Its function is traced into a graph of its own to build a call, and then into each
 * step. */
#include <string.h>

#include "layers/axes.h"
#include "layers/tensor.h"

struct tpk_custom_call {
    const layer_call *traced;
    const graph_call *building; /* NULL when a step is traced. */
};

static const tpk_custom_options *options_of(const tpk_layer *layer) {
    return layer->given;
}

static int output_count_of(const tpk_layer *layer) {
    return (int)max64((int64_t)options_of(layer)->output_count, 1);
}

static ir_value *first_input(const tpk_custom_call *call) {
    return call->traced->inputs[0];
}

/* False too if the trace has already failed, whose message must then stay. */
static bool has_index(const tpk_custom_call *call, size_t index, int count, const char *what) {
    ir_module *module = graph_of(first_input(call))->module;
    if (index >= (size_t)count)
        tpk_ir_fail(module, TPK_ERROR_ARGUMENT, "it has no %s %zu, since it has %d", what, index, count);
    return module->status == TPK_OK;
}

size_t tpk_custom_input_count(const tpk_custom_call *call) {
    return call ? (size_t)call->traced->input_count : 0;
}

tpk_tensor *tpk_custom_input(tpk_custom_call *call, size_t index) {
    if (!call || !has_index(call, index, call->traced->input_count, "input"))
        return NULL;
    return tpk_tensor_of(call->traced->inputs[index], call->traced->precision);
}

tpk_tensor *tpk_custom_mask(tpk_custom_call *call, size_t index) {
    const tpk_tensor *x = tpk_custom_input(call, index);
    if (!x)
        return NULL;
    const ir_type type = without_features(x->value->type);
    ir_value *mask = call->traced->masks[index];
    return tensor_like(x, mask ? tpk_trace_spread(mask, type) : tpk_ir_constant(graph_of(x->value), type, 1));
}

bool tpk_custom_training(const tpk_custom_call *call) {
    return call && call->traced->training;
}

tpk_tensor *tpk_custom_uniform(tpk_custom_call *call, const tpk_tensor *like) {
    if (!tpk_tensors_are_usable(tpk_custom_input(call, 0), like))
        return NULL;
    return tensor_like(like, call->building ? like->value
                                            : call->traced->step->uniform(call->traced, like->value->type));
}

void tpk_custom_set_output(tpk_custom_call *call, size_t index, const tpk_tensor *output) {
    if (call && has_index(call, index, output_count_of(call->traced->layer), "output"))
        call->traced->outputs[index] = tpk_tensor_value(graph_of(first_input(call)), output, "its output");
}

void tpk_custom_set_mask(tpk_custom_call *call, size_t index, const tpk_tensor *mask) {
    if (call && has_index(call, index, output_count_of(call->traced->layer), "output"))
        call->traced->output_masks[index] =
            tpk_trace_differs(tpk_tensor_value(graph_of(first_input(call)), mask, "its mask"), 0);
}

#define WEIGHT_FIELD(member, ...) \
    { .key = "weight_" #member, .offset = offsetof(tpk_custom_weight_options, member), .kind = __VA_ARGS__ }

static const option_field weight_fields[] = {
    WEIGHT_FIELD(initializer, FIELD_INITIALIZER, .fallback = "glorot_uniform"),
    WEIGHT_FIELD(regularizer, FIELD_REGULARIZER),
    WEIGHT_FIELD(constraint, FIELD_CONSTRAINT),
    {.key = NULL},
};

static tpk_status check_weight(const tpk_custom_weight_options *given) {
    if (!given->name || !*given->name || strlen(given->name) > MAX_NAME_BYTES || strchr(given->name, '/'))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a weight needs a name of 1 to %d bytes without '/'",
                        MAX_NAME_BYTES);
    if (given->shape.rank < 0 || given->shape.rank > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its %s has the rank %d, which may be up to %d", given->name,
                        given->shape.rank, TPK_MAX_RANK);
    for (int i = 0; i < given->shape.rank; i++)
        TPK_TRY(tpk_check_size(given->shape.dims[i], "a size of a weight"));
    return TPK_OK;
}

static tpk_status add_weight(tpk_layer *layer, tpk_custom_weight_options *given) {
    config_builder builder = {&layer->graph->memory, false};
    config *options = NULL;
    TPK_TRY(tpk_options_to_config(&builder, weight_fields, given, &options));
    const weight_request request = {tpk_arena_format(builder.memory, "%s", given->name), given->shape,
                                    "weight", options, .fixed = !bool_or(given->trainable, true)};
    return request.name ? tpk_declare_weight(layer, layer->weight_count, request) : TPK_OUT_OF_MEMORY();
}

static tpk_status find_weight(const tpk_custom_call *call, const tpk_custom_weight_options *options,
                              int *index) {
    const tpk_layer *layer = call->traced->layer;
    tpk_custom_weight_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_custom_weight_options"));
    TPK_TRY(check_weight(&given));
    for (*index = 0; *index < layer->weight_count; ++*index) {
        const weight *known = &layer->weights[*index];
        if (strcmp(known->name, given.name) != 0)
            continue;
        return tpk_shape_equal(&known->shape, &given.shape)
                   ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_SHAPE,
                              "its %s has the shape %s, but is now asked for as %s; a weight cannot follow a "
                              "size that is open or changes",
                              given.name, tpk_shape_text(&known->shape).text,
                              tpk_shape_text(&given.shape).text);
    }
    if (!call->building || call->building->outputs != layer->first_output)
        return TPK_FAIL(TPK_ERROR_STATE, "it asks for the weight \"%s\", which its first call did not",
                        given.name);
    return add_weight(call->building->layer, &given);
}

tpk_tensor *tpk_custom_weight(tpk_custom_call *call, const tpk_custom_weight_options *options) {
    const tpk_tensor *any = tpk_custom_input(call, 0);
    int index = 0;
    if (!any || !tpk_trace_check(any->value, find_weight(call, options, &index)))
        return NULL;
    if (!call->building)
        return tensor_like(any, call->traced->weights[index]);
    const ir_type type = tpk_fixed_type(&call->traced->layer->weights[index].shape);
    return tensor_like(any, tpk_ir_constant(graph_of(any->value), type, 0));
}

static tpk_status check_output(const layer_call *traced, int index) {
    const ir_value *output = traced->outputs[index], *mask = traced->output_masks[index];
    if (!output)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it did not set its output %d", index);
    const tpk_shape shape = tpk_shape_of_type(&output->type);
    if (!is_batched(&output->type))
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output %d has the shape %s, which is not a batch", index,
                        tpk_shape_text(&shape).text);
    if (!mask)
        return TPK_OK;
    const tpk_shape leading = tpk_shape_of_type(&mask->type);
    if (leading.rank >= 1 && leading.rank <= max64(shape.rank - 1, 1) &&
        memcmp(leading.dims, shape.dims, (size_t)leading.rank * sizeof(int64_t)) == 0)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE,
                    "the mask of its output %d has the shape %s, which is not how the output's %s starts",
                    index, tpk_shape_text(&leading).text, tpk_shape_text(&shape).text);
}

static void run(tpk_custom_call *call) {
    const layer_call *traced = call->traced;
    const tpk_custom_options *self = options_of(traced->layer);
    const ir_module *module = graph_of(first_input(call))->module;
    traced->output_masks[0] = self->supports_masking ? traced->masks[0] : NULL;
    tpk_custom_set_output(call, 0, self->function(call, self->user_data));
    for (int i = 0; module->status == TPK_OK && i < output_count_of(traced->layer); i++)
        tpk_trace_check(first_input(call), check_output(traced, i));
}

static void trace(const layer_call *traced) {
    run(&(tpk_custom_call){traced, NULL});
}

/* A call is tried with two sizes in place of those that are open, and an output's size is open if it follows
 * them. By default they have many divisors, for a layer that reshapes. */
enum { DEFAULT_OPEN_SIZE = 480 };

typedef struct {
    int64_t divisor;
    bool training;
} trial;

static const trial trials[] = {{2, true}, {1, false}};

static ir_value *stand_in(ir_graph *graph, tpk_shape shape, int64_t open_size) {
    for (int i = 1; i < shape.rank; i++)
        shape.dims[i] = shape.dims[i] == TPK_ANY ? open_size : shape.dims[i];
    const ir_type rows = {.rows = ROWS_BATCH, .rank = 1, .dims = {1}};
    return tpk_ir_parameter(graph, NULL, tpk_type_with_rows_of(&rows, &shape), SCOPE_REPLICA);
}

static tpk_status record_shape(const graph_call *call, tpk_node *output, const ir_type *type, bool is_first) {
    tpk_shape shape = tpk_shape_of_type(type);
    if (!is_first && shape.rank != output->shape.rank)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output has the rank %d in training and %d otherwise",
                        output->shape.rank, shape.rank);
    for (int i = 1; !is_first && i < shape.rank; i++)
        shape.dims[i] = shape.dims[i] == output->shape.dims[i] ? shape.dims[i] : TPK_ANY;
    for (int i = 0; i < call->own_inputs; i++)
        shape.dims[0] = max64(shape.dims[0], call->inputs[i]->shape.dims[0]);
    output->shape = shape;
    return TPK_OK;
}

static tpk_status try_call(const graph_call *call, const trial *how, ir_module *module) {
    ir_graph *graph = tpk_ir_graph_new(module);
    ir_value **inputs = tpk_ir_value_list(module, call->own_inputs);
    const layer_call traced = {.layer = call->layer,
                               .inputs = inputs,
                               .masks = tpk_ir_value_list(module, call->own_inputs),
                               .input_count = call->own_inputs,
                               .training = how->training,
                               .outputs = tpk_ir_value_list(module, call->output_count),
                               .output_masks = tpk_ir_value_list(module, call->output_count)};
    if (!inputs || !traced.masks || !traced.outputs || !traced.output_masks)
        return module->status;
    const int64_t asked = options_of(call->layer)->open_size;
    for (int i = 0; i < call->own_inputs; i++)
        inputs[i] =
            stand_in(graph, call->inputs[i]->shape, (asked ? asked : DEFAULT_OPEN_SIZE) / how->divisor);
    TPK_TRY(module->status);
    run(&(tpk_custom_call){&traced, call});
    TPK_TRY(module->status);
    for (int i = 0; i < call->output_count; i++)
        TPK_TRY(record_shape(call, &call->outputs[i], &traced.outputs[i]->type, how == trials));
    return TPK_OK;
}

static tpk_status build(const graph_call *call) {
    for (const trial *how = trials; how < trials + TPK_COUNT(trials); how++) {
        ir_module *module = NULL;
        TPK_TRY(tpk_ir_module_new(&module));
        const tpk_status status = try_call(call, how, module);
        tpk_ir_module_free(module);
        TPK_TRY(status);
    }
    return TPK_OK;
}

static int count_outputs(const graph_call *call) {
    return output_count_of(call->layer);
}

static tpk_status write_mark(config_builder *builder, void *options, config **value) {
    const tpk_custom_options *given = options;
    if (!given->function)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its function is NULL");
    if (given->output_count > MAX_CALL_INPUTS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "output_count is %zu; it may be up to %d", given->output_count,
                        MAX_CALL_INPUTS);
    if (given->open_size != 0)
        TPK_TRY(tpk_check_between(given->open_size, 2, INT32_MAX, "open_size"));
    *value = tpk_config_bool(builder, true);
    return TPK_OK;
}

static const option_field fields[] = {
    {.key = USER_CODE, .kind = FIELD_OWN, .write = write_mark},
    FIELD(custom, activity_regularizer, FIELD_REGULARIZER),
    {.key = NULL},
};

/* Files place a weight by its layer's class, so the layer gets a class of that name. */
static tpk_status configure(tpk_layer *layer) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    const char *name = options_of(layer)->class_name;
    if (!name)
        return TPK_OK;
    if (!*name || name[strspn(name, letters)] || strlen(name) > MAX_NAME_BYTES || tpk_find_layer_class(name))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "class_name \"%.300s\" must be a name in Python that no built-in layer has", name);
    layer_class *own = layer->settings;
    *own = *layer->class;
    own->class_name = tpk_arena_format(&layer->graph->memory, "%s", name);
    if (!own->class_name)
        return TPK_OUT_OF_MEMORY();
    layer->class = own;
    return TPK_OK;
}

static const layer_class custom_class = {.class_name = "Custom",
                                         .default_name = "custom",
                                         LAYER_OPTIONS(custom),
                                         .settings_size = sizeof(layer_class),
                                         .fields = fields,
                                         .min_inputs = 1,
                                         .max_inputs = MAX_CALL_INPUTS,
                                         .takes_mask = true,
                                         .configure = configure,
                                         .count_outputs = count_outputs,
                                         .build = build,
                                         .trace = trace};

tpk_node *tpk_custom(tpk_graph *graph, tpk_nodes inputs, const tpk_custom_options *options) {
    return tpk_add_layer(graph, &custom_class, options, inputs);
}
