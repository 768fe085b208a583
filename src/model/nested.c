/* A model as a layer of another. Tracing expands it in place. */
#include "model/nested.h"

#include "tpukeras/structure.h"

const tpk_layer *tpk_strictest_embedding(const tpk_model *model, const tpk_node *ids) {
    const tpk_layer *strictest = NULL;
    for (int i = 0; i < model->call_count; i++) {
        const graph_call *call = model->calls[i];
        const tpk_model *nested = call->layer->nested;
        for (int j = 0; j < call->own_inputs; j++) {
            if (call->inputs[j] != ids)
                continue;
            const tpk_layer *reader =
                nested ? tpk_strictest_embedding(nested, nested->inputs[j]) : call->layer;
            const int64_t vocabulary = reader ? tpk_embedding_vocabulary(reader) : 0;
            if (vocabulary > 0 && (!strictest || vocabulary < tpk_embedding_vocabulary(strictest)))
                strictest = reader;
        }
    }
    return strictest;
}

/* Two graphs that kept each other alive would never be freed. */
static bool keeps_alive(const tpk_graph *holder, const tpk_graph *graph) {
    for (const tpk_layer *layer = holder->newest; layer; layer = layer->older)
        if (layer->nested && keeps_alive(layer->nested->graph, graph))
            return true;
    return holder == graph;
}

tpk_status tpk_hold_model(tpk_layer *layer, tpk_model *model) {
    if (!model)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its model is NULL");
    if (keeps_alive(model->graph, layer->graph))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a model can be nested only in a graph that it is not made of; start a new graph");
    layer->nested = model;
    model->holders++;
    return TPK_OK;
}

void tpk_release_model(tpk_layer *layer) {
    tpk_model_free(layer->nested);
}

tpk_status tpk_check_nested_input(const tpk_model *model, int index, const tpk_node *given,
                                  const tpk_shape *shape) {
    const tpk_node *own = model->inputs[index];
    bool fits = own->shape.rank == shape->rank;
    for (int axis = 1; fits && axis < shape->rank; axis++)
        fits = own->shape.dims[axis] == TPK_ANY || own->shape.dims[axis] == shape->dims[axis];
    if (!fits)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its input \"%s\" has the shape %s, but \"%s\" gives %s",
                        own->layer->name, tpk_shape_text(&own->shape).text, given->layer->name,
                        tpk_shape_text(shape).text);
    const tpk_layer *embedding = tpk_strictest_embedding(model, own);
    return embedding ? tpk_check_id_source(given, tpk_embedding_vocabulary(embedding)) : TPK_OK;
}

/* A copy of a call, on copies of its nodes, whose layer can then work out other shapes. */
static tpk_status rebuild_call(arena *memory, const graph_call *original, tpk_node *nodes) {
    graph_call call = *original;
    call.inputs = tpk_arena_allocate(memory, (size_t)call.input_count, sizeof(tpk_node *));
    call.outputs = &nodes[original->outputs->id];
    if (!call.inputs)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < call.input_count; i++)
        call.inputs[i] = &nodes[original->inputs[i]->id];
    call.outputs->shape = call.inputs[0]->shape;
    const tpk_status status = call.layer->class->build ? call.layer->class->build(&call) : TPK_OK;
    return status == TPK_OK ? TPK_OK
                            : TPK_FAIL(status, "layer \"%s\": %s", call.layer->name, tpk_last_error());
}

static tpk_status rebuild_calls(arena *memory, const tpk_model *model, const tpk_shape *inputs,
                                tpk_shape *outputs) {
    tpk_node *nodes = tpk_arena_allocate(memory, (size_t)model->graph->node_count, sizeof *nodes);
    if (!nodes)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->node_count; i++)
        nodes[model->nodes[i]->id] = *model->nodes[i];
    bool differs = false;
    for (int i = 0; i < model->input_count; i++) {
        tpk_shape *own = &nodes[model->inputs[i]->id].shape, given = inputs[i];
        given.dims[0] = own->dims[0];
        differs |= !tpk_shape_equal(own, &given);
        *own = given;
    }
    for (int i = 0; differs && i < model->call_count; i++)
        if (!is_input(model->calls[i]->outputs))
            TPK_TRY(rebuild_call(memory, model->calls[i], nodes));
    for (int i = 0; i < model->output_count; i++) {
        outputs[i] = nodes[model->outputs[i]->id].shape;
        outputs[i].dims[0] = inputs->dims[0];
    }
    return TPK_OK;
}

tpk_status tpk_nested_shapes(const tpk_model *model, const tpk_shape *inputs, tpk_shape *outputs) {
    arena memory = {0};
    const tpk_status status = rebuild_calls(&memory, model, inputs, outputs);
    tpk_arena_clear(&memory);
    return status;
}

typedef struct {
    size_t struct_size;
    const char *name;
    tpk_model *model;
} tpk_nested_options;

static tpk_status configure(tpk_layer *layer) {
    return tpk_hold_model(layer, ((const tpk_nested_options *)layer->given)->model);
}

static int count_outputs(const graph_call *call) {
    return call->layer->nested->output_count;
}

static tpk_status build(const graph_call *call) {
    const tpk_model *model = call->layer->nested;
    if (call->own_inputs != model->input_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it takes %d input%s, not %d", model->input_count,
                        model->input_count == 1 ? "" : "s", call->own_inputs);
    tpk_shape *shapes =
        tpk_arena_allocate(&call->layer->graph->memory,
                           (size_t)model->input_count + (size_t)model->output_count, sizeof *shapes);
    if (!shapes)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->input_count; i++) {
        shapes[i] = call->inputs[i]->shape;
        TPK_TRY(tpk_check_nested_input(model, i, call->inputs[i], &shapes[i]));
    }
    TPK_TRY(tpk_nested_shapes(model, shapes, shapes + model->input_count));
    for (int i = 0; i < model->output_count; i++)
        call->outputs[i].shape = shapes[model->input_count + i];
    return TPK_OK;
}

static void trace(const layer_call *call) {
    tpk_trace_model(call->layer->nested, call);
}

const layer_class tpk_nested_class = {.class_name = "Model",
                                      .default_name = "model",
                                      LAYER_OPTIONS(nested),
                                      .max_inputs = MAX_CALL_INPUTS,
                                      .takes_mask = true,
                                      .configure = configure,
                                      .count_outputs = count_outputs,
                                      .build = build,
                                      .trace = trace,
                                      .release = tpk_release_model};

tpk_layer *tpk_nest_model(tpk_graph *graph, tpk_model *model, const char *name) {
    return tpk_make_layer(graph, &tpk_nested_class, TPK_OPTS(nested, .name = name, .model = model), NULL);
}

tpk_node *tpk_call_model(tpk_graph *graph, tpk_model *model, tpk_nodes inputs,
                         const tpk_call_options *options) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    if (!model)
        return tpk_graph_fail(graph, check_model(model, __func__));
    tpk_layer *layer = graph->newest;
    while (layer && (layer->nested != model || layer->class != &tpk_nested_class))
        layer = layer->older;
    if (!layer)
        layer = tpk_nest_model(graph, model, tpk_name_is_taken(graph, model->name) ? NULL : model->name);
    return tpk_call_with_options(layer, inputs, options);
}
