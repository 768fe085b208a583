/* The graph of layers: making layers, naming them and calling them. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "layers/layer.h"

/* How every layer's options start. */
typedef struct {
    size_t struct_size;
    const char *name;
} common_options;

tpk_node *tpk_graph_fail(tpk_graph *graph, tpk_status status) {
    graph->status = status;
    snprintf(graph->message, sizeof graph->message, "%s", tpk_last_error());
    return NULL;
}

tpk_graph *tpk_graph_new(const tpk_graph_options *options) {
    tpk_graph *graph = tpk_allocate(1, sizeof *graph);
    if (!graph)
        return NULL;
    tpk_graph_options given;
    const tpk_status status = tpk_read_options(&given, sizeof given, options, "tpk_graph_options");
    if (status != TPK_OK)
        tpk_graph_fail(graph, status);
    graph->holders = 1;
    static _Atomic uint64_t unseeded; /* These count down from 0, away from the seeds that people choose. */
    graph->seed = given.seed ? given.seed : unseeded--;
    return graph;
}

void tpk_graph_free(tpk_graph *graph) {
    if (!graph || --graph->holders > 0)
        return;
    for (tpk_layer *layer = graph->newest; layer; layer = layer->older) {
        for (int i = 0; i < layer->weight_count; i++) {
            tpk_release(layer->weights[i].values);
            drop_copy(&layer->weights[i].copy);
        }
        for (int i = 0; i < layer->state_count; i++)
            tpk_release(layer->states[i].values);
        if (layer->class->release)
            layer->class->release(layer);
    }
    tpk_word_table_clear(&graph->names);
    tpk_arena_clear(&graph->memory);
    tpk_release(graph);
}

tpk_status tpk_graph_status(const tpk_graph *graph) {
    if (!graph)
        return TPK_FAIL(TPK_ERROR_MEMORY,
                        "the graph is NULL, as tpk_graph_new returns it when out of memory");
    return graph->status == TPK_OK ? TPK_OK : TPK_FAIL(graph->status, "%s", graph->message);
}

void tpk_warn_of_lone_softmax(const tpk_layer *layer) {
    tpk_warn(false, "layer \"%s\" takes a softmax over an axis of size 1, which always gives 1; try sigmoid",
             layer->name);
}

bool tpk_name_is_taken(const tpk_graph *graph, const char *name) {
    return tpk_word_table_find(&graph->names, name) >= 0;
}

static tpk_status name_layer(tpk_layer *layer, const char *given) {
    tpk_graph *graph = layer->graph;
    char name[MAX_NAME_BYTES + 1];
    if (given &&
        (given[0] == '\0' || strlen(given) > MAX_NAME_BYTES || strchr(given, '/') || strcmp(given, ".") == 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "\"%.300s\" cannot be a name: it needs 1 to %d bytes, no '/', and more than a dot",
                        given, MAX_NAME_BYTES);
    snprintf(name, sizeof name, "%s", given ? given : layer->class->default_name);
    const int32_t stem = tpk_word_table_find(&graph->names, name);
    while (!given && tpk_name_is_taken(graph, name))
        snprintf(name, sizeof name, "%s_%d", layer->class->default_name, ++graph->last_suffixes[stem]);
    int *suffixes =
        tpk_arena_grow(&graph->memory, graph->last_suffixes, (size_t)graph->names.count, sizeof *suffixes);
    if (!suffixes)
        return TPK_OUT_OF_MEMORY();
    graph->last_suffixes = suffixes;
    int32_t number = 0;
    TPK_TRY(tpk_word_table_add(&graph->names, name, &number));
    layer->name = graph->names.words[number];
    return TPK_OK;
}

/* A file's config is kept whole, so that what we lack goes back to Keras as it came. */
static tpk_status settle_config(tpk_layer *layer, void *given, const config *file_config) {
    config_builder builder = {&layer->graph->memory, false};
    config *options = NULL;
    TPK_TRY(tpk_options_to_config(&builder, layer->class->fields, given, &options));
    for (const config *item = file_config ? file_config->first : NULL; item; item = item->next)
        tpk_config_set(&builder, options, item->key, tpk_config_copy(&builder, item));
    layer->options = options;
    const config *activity = tpk_config_get(options, "activity_regularizer");
    if (tpk_read_regularizer(activity, &layer->activity_regularizer) != TPK_OK) {
        layer->unmeasurable_option =
            tpk_arena_format(builder.memory, "%s", tpk_describe_option(activity).text);
        builder.failed |= !layer->unmeasurable_option;
    }
    return builder.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

static tpk_status configure_layer(tpk_layer *layer, const void *options, const config *file_config) {
    const layer_class *class = layer->class;
    tpk_graph *graph = layer->graph;
    void *given = tpk_arena_allocate(&graph->memory, 1, class->options_size);
    layer->given = given;
    layer->settings = tpk_arena_allocate(&graph->memory, 1, class->settings_size);
    if (!given || !layer->settings)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_read_options(given, class->options_size, options, class->options_type));
    common_options common;
    memcpy(&common, given, sizeof common);
    TPK_TRY(name_layer(layer, common.name));
    layer->id = graph->layer_count++;
    layer->older = graph->newest;
    graph->newest = layer;
    TPK_TRY(settle_config(layer, given, file_config));
    return class->configure ? class->configure(layer) : TPK_OK;
}

static tpk_status check_arguments(const tpk_layer *layer, size_t count, const call_arguments *arguments) {
    const layer_class *class = layer->class;
    const bool ranged = class->max_inputs > 0 || class == &tpk_input_class;
    const int least = ranged ? class->min_inputs : 1, most = ranged ? class->max_inputs : 1;
    const size_t own = count - (size_t)keyword_input_count(arguments);
    if (own < (size_t)least || own > (size_t)most)
        return least == most
                   ? TPK_FAIL(TPK_ERROR_ARGUMENT, "it takes %d input%s, not %zu", least,
                              least == 1 ? "" : "s", own)
                   : TPK_FAIL(TPK_ERROR_ARGUMENT, "it takes %d to %d inputs, not %zu", least, most, own);
    if (arguments->has_mask && !class->takes_mask)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it takes no mask as an argument");
    if (!class->is_attention &&
        (arguments->use_causal_mask || arguments->return_attention_scores || arguments->has_attention_mask))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it is no attention layer, so it has no attention_mask, "
                                            "use_causal_mask or return_attention_scores");
    return TPK_OK;
}

static tpk_status check_mask(const graph_call *call) {
    const tpk_shape *mask = &call->inputs[call->own_inputs]->shape, *masked = &call->inputs[0]->shape;
    bool fits = mask->rank <= masked->rank;
    for (int i = 1; fits && i < mask->rank; i++)
        fits = sizes_agree(mask->dims[i], masked->dims[i]);
    return fits ? TPK_OK
                : TPK_FAIL(TPK_ERROR_SHAPE,
                           "its mask has the shape %s, which is not how its input's %s starts",
                           tpk_shape_text(mask).text, tpk_shape_text(masked).text);
}

static tpk_status build_call(tpk_layer *layer, tpk_nodes inputs, call_arguments arguments,
                             tpk_node **first_output) {
    tpk_graph *graph = layer->graph;
    const size_t count = inputs.items ? inputs.count : 0;
    TPK_TRY(check_arguments(layer, count, &arguments));
    graph_call *call = tpk_arena_allocate(&graph->memory, 1, sizeof *call);
    tpk_node **copied = tpk_arena_allocate(&graph->memory, count, sizeof(tpk_node *));
    if (!call || !copied)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) {
        copied[i] = inputs.items[i];
        if (!copied[i] || copied[i]->layer->graph != graph)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "its input is %s",
                            copied[i] ? "a node of another graph"
                                      : "NULL, as tpk_node_output gives for an output that a layer lacks, "
                                        "such as a state without return_state");
    }
    *call = (graph_call){.layer = layer,
                         .id = graph->call_count++,
                         .inputs = copied,
                         .input_count = (int)count,
                         .own_inputs = (int)count - keyword_input_count(&arguments),
                         .arguments = arguments};
    if (arguments.has_mask)
        TPK_TRY(check_mask(call));
    call->output_count = layer->class->count_outputs ? layer->class->count_outputs(call) : 1;
    call->outputs = tpk_arena_allocate(&graph->memory, (size_t)call->output_count, sizeof(tpk_node));
    if (!call->outputs)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < call->output_count; i++)
        call->outputs[i] =
            (tpk_node){.call = call, .layer = layer, .id = graph->node_count++, .dtype = TPK_FLOAT32};
    if (!layer->first_output)
        layer->first_output = call->outputs;
    *first_output = call->outputs;
    if (count > 0)
        call->outputs->shape = copied[0]->shape;
    TPK_TRY(layer->class->build ? layer->class->build(call) : TPK_OK);
    const char *activation = tpk_config_get_string(layer->options, "activation");
    const tpk_shape *shape = &call->outputs->shape;
    if (text_is(activation, "softmax") && shape->dims[shape->rank - 1] == 1)
        tpk_warn_of_lone_softmax(layer);
    return TPK_OK;
}

static tpk_node *fail_in(const tpk_layer *layer, tpk_status status) {
    if (layer->name)
        tpk_set_error("layer \"%s\" (%s): %s", layer->name, layer->class->class_name, tpk_last_error());
    else
        tpk_set_error("a new %s layer: %s", layer->class->class_name, tpk_last_error());
    return tpk_graph_fail(layer->graph, status);
}

tpk_layer *tpk_make_layer(tpk_graph *graph, const layer_class *class, const void *options,
                          const config *file_config) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    tpk_layer *layer = tpk_arena_allocate(&graph->memory, 1, sizeof *layer);
    if (!layer) {
        tpk_graph_fail(graph, TPK_OUT_OF_MEMORY());
        return NULL;
    }
    *layer = (tpk_layer){.class = class, .graph = graph};
    const tpk_status status = configure_layer(layer, options, file_config);
    if (status != TPK_OK)
        fail_in(layer, status);
    return status == TPK_OK ? layer : NULL;
}

tpk_node *tpk_call_layer(tpk_layer *layer, tpk_nodes inputs, call_arguments arguments) {
    if (!layer || layer->graph->status != TPK_OK)
        return NULL;
    tpk_node *output = NULL;
    const tpk_status status = build_call(layer, inputs, arguments, &output);
    return status == TPK_OK ? output : fail_in(layer, status);
}

tpk_node *tpk_add_layer(tpk_graph *graph, const layer_class *class, const void *options, tpk_nodes inputs) {
    return tpk_call_layer(tpk_make_layer(graph, class, options, NULL), inputs,
                          (call_arguments){.has_mask = false});
}

tpk_node *tpk_call_with_options(tpk_layer *layer, tpk_nodes inputs, const tpk_call_options *options) {
    if (!layer || layer->graph->status != TPK_OK)
        return NULL;
    tpk_call_options given;
    const tpk_status status = tpk_read_options(&given, sizeof given, options, "tpk_call_options");
    if (status != TPK_OK)
        return fail_in(layer, status);
    size_t count = inputs.items ? inputs.count : 0;
    if (count > MAX_CALL_INPUTS)
        return fail_in(layer, TPK_FAIL(TPK_ERROR_ARGUMENT, "it has more than %d inputs", MAX_CALL_INPUTS));
    tpk_node **all = tpk_arena_allocate(&layer->graph->memory, count + 2, sizeof(tpk_node *));
    if (!all)
        return fail_in(layer, TPK_OUT_OF_MEMORY());
    for (size_t i = 0; i < count; i++)
        all[i] = inputs.items[i];
    if (given.mask)
        all[count++] = given.mask;
    if (given.attention_mask)
        all[count++] = given.attention_mask;
    const call_arguments arguments = {.training = {given.training.value, bool_is_given(given.training)},
                                      .use_causal_mask = given.use_causal_mask,
                                      .return_attention_scores = given.return_attention_scores,
                                      .has_mask = given.mask != NULL,
                                      .has_attention_mask = given.attention_mask != NULL};
    return tpk_call_layer(layer, (tpk_nodes){all, count}, arguments);
}

tpk_node *tpk_call(tpk_graph *graph, tpk_layer *layer, tpk_nodes inputs, const tpk_call_options *options) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    if (!layer || layer->graph != graph)
        return tpk_graph_fail(graph,
                              TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_call needs a layer of the same graph"));
    if (layer->class == &tpk_input_class)
        return fail_in(layer, TPK_FAIL(TPK_ERROR_ARGUMENT, "an input cannot be called"));
    return tpk_call_with_options(layer, inputs, options);
}

tpk_layer *tpk_node_layer(const tpk_node *node) {
    return node ? node->layer : NULL;
}

tpk_shape tpk_node_shape(const tpk_node *node) {
    return node ? node->shape : (tpk_shape){0};
}

const char *tpk_layer_name(const tpk_layer *layer) {
    return layer ? layer->name : NULL;
}
