/* The graph of layers: making layers, naming them and calling them. */
#include <string.h>

#include "base/memory.h"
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
        for (int i = 0; i < layer->weight_count; i++)
            tpk_release(layer->weights[i].values);
        if (layer->class->release)
            layer->class->release(layer);
    }
    tpk_arena_clear(&graph->memory);
    tpk_release(graph);
}

tpk_status tpk_graph_status(const tpk_graph *graph) {
    if (!graph)
        return TPK_FAIL(TPK_ERROR_MEMORY,
                        "the graph is NULL, as tpk_graph_new returns it when out of memory");
    return graph->status == TPK_OK ? TPK_OK : TPK_FAIL(graph->status, "%s", graph->message);
}

bool tpk_name_is_taken(const tpk_graph *graph, const char *name) {
    for (const tpk_layer *layer = graph->newest; layer; layer = layer->older)
        if (strcmp(layer->name, name) == 0)
            return true;
    return false;
}

static tpk_status name_layer(tpk_layer *layer, const char *given) {
    tpk_graph *graph = layer->graph;
    char name[MAX_NAME_BYTES + 1];
    if (given &&
        (given[0] == '\0' || strlen(given) > MAX_NAME_BYTES || strchr(given, '/') || strcmp(given, ".") == 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "\"%.300s\" cannot be a name: it needs 1 to %d bytes, no '/', and more than a dot",
                        given, MAX_NAME_BYTES);
    int earlier = 0; /* Starting from their number saves trying each of their names. */
    for (const tpk_layer *other = graph->newest; other; other = other->older)
        earlier += other->class == layer->class && !other->has_own_name;
    layer->has_own_name = given != NULL;
    snprintf(name, sizeof name, "%s", given ? given : layer->class->default_name);
    for (int suffix = earlier > 0 ? earlier : 1; !given && tpk_name_is_taken(graph, name); suffix++)
        snprintf(name, sizeof name, "%s_%d", layer->class->default_name, suffix);
    layer->name = tpk_arena_format(&graph->memory, "%s", name);
    return layer->name ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status configure_layer(tpk_layer *layer, const void *options) {
    const layer_class *class = layer->class;
    tpk_graph *graph = layer->graph;
    void *given = tpk_arena_allocate(&graph->memory, 1, class->options_size);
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
    TPK_TRY(class->configure(layer, given));
    config_builder builder = {&graph->memory, false};
    layer->options = tpk_options_to_config(&builder, class, given);
    return builder.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

static tpk_status build_call(tpk_layer *layer, tpk_nodes inputs, tpk_node **first_output) {
    tpk_graph *graph = layer->graph;
    const size_t count = inputs.items ? inputs.count : 0;
    if (count != (size_t)layer->input_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it takes %d input%s, not %zu", layer->input_count,
                        layer->input_count == 1 ? "" : "s", count);
    graph_call *call = tpk_arena_allocate(&graph->memory, 1, sizeof *call);
    tpk_node **copied = tpk_arena_allocate(&graph->memory, count, sizeof(tpk_node *));
    tpk_node *outputs = tpk_arena_allocate(&graph->memory, (size_t)layer->output_count, sizeof *outputs);
    if (!call || !copied || !outputs)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++) {
        copied[i] = inputs.items[i];
        if (!copied[i] || copied[i]->layer->graph != graph)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "its input is %s",
                            copied[i] ? "a node of another graph" : "NULL");
    }
    *call = (graph_call){layer, graph->call_count++, copied, outputs};
    for (int i = 0; i < layer->output_count; i++)
        outputs[i] =
            (tpk_node){.call = call, .layer = layer, .id = graph->node_count++, .dtype = TPK_FLOAT32};
    if (!layer->first_output)
        layer->first_output = outputs;
    *first_output = outputs;
    return layer->class->build(call);
}

static tpk_node *fail_in(const tpk_layer *layer, tpk_status status) {
    if (layer->name)
        tpk_set_error("layer \"%s\" (%s): %s", layer->name, layer->class->class_name, tpk_last_error());
    else
        tpk_set_error("a new %s layer: %s", layer->class->class_name, tpk_last_error());
    return tpk_graph_fail(layer->graph, status);
}

static tpk_node *call_layer(tpk_layer *layer, tpk_nodes inputs) {
    tpk_node *output = NULL;
    const tpk_status status = build_call(layer, inputs, &output);
    return status == TPK_OK ? output : fail_in(layer, status);
}

tpk_node *tpk_add_layer(tpk_graph *graph, const layer_class *class, const void *options, tpk_nodes inputs) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    tpk_layer *layer = tpk_arena_allocate(&graph->memory, 1, sizeof *layer);
    if (!layer)
        return tpk_graph_fail(graph, TPK_OUT_OF_MEMORY());
    *layer = (tpk_layer){.class = class, .graph = graph, .input_count = 1, .output_count = 1};
    const tpk_status status = configure_layer(layer, options);
    return status == TPK_OK ? call_layer(layer, inputs) : fail_in(layer, status);
}

tpk_node *tpk_call(tpk_graph *graph, tpk_layer *layer, tpk_nodes inputs) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    if (!layer || layer->graph != graph)
        return tpk_graph_fail(graph,
                              TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_call needs a layer of the same graph"));
    if (layer->input_count == 0)
        return fail_in(layer, TPK_FAIL(TPK_ERROR_ARGUMENT, "an input cannot be called"));
    return call_layer(layer, inputs);
}

tpk_status tpk_declare_weight(tpk_layer *layer, int index, const char *name, tpk_shape shape,
                              const initializer *initial) {
    weight *declared = &layer->weights[index];
    if (index < layer->weight_count && !tpk_shape_equal(&declared->shape, &shape))
        return TPK_FAIL(TPK_ERROR_SHAPE, "its %s has the shape %s, but this input needs %s", name,
                        tpk_shape_text(&declared->shape).text, tpk_shape_text(&shape).text);
    if (index < layer->weight_count)
        return TPK_OK;
    if (tpk_shape_elements(&shape) < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its %s would have the shape %s, which is more than 2^40 elements",
                        name, tpk_shape_text(&shape).text);
    const random_key key = {layer->graph->seed, RANDOM_WEIGHTS, (uint32_t)layer->graph->weight_count++};
    *declared = (weight){.name = name, .shape = shape, .initializer = initial, .key = key};
    layer->weight_count++;
    return TPK_OK;
}

tpk_status tpk_check_size(int64_t size, const char *option) {
    if (size >= 1 && size <= INT32_MAX)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %lld; it must be from 1 to %d", option, (long long)size,
                    INT32_MAX);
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
