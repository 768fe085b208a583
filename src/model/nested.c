/* A model as a layer of another. Tracing expands it in place. */
#include "model/model.h"
#include "tpukeras/structure.h"

typedef struct {
    size_t struct_size;
    const char *name;
    tpk_model *model;
} nested_options;

const tpk_layer *tpk_strictest_embedding(const tpk_model *model, const tpk_node *ids) {
    const tpk_layer *strictest = NULL;
    for (int i = 0; i < model->call_count; i++) {
        const graph_call *call = model->calls[i];
        const tpk_model *nested = call->layer->nested;
        for (int j = 0; j < call->layer->input_count; j++) {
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

static tpk_status configure(tpk_layer *layer, const void *options) {
    tpk_model *model = ((const nested_options *)options)->model;
    if (keeps_alive(model->graph, layer->graph))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a model can be nested only in a graph that it is not made of; start a new graph");
    layer->nested = model;
    layer->input_count = model->input_count;
    layer->output_count = model->output_count;
    model->holders++;
    return TPK_OK;
}

static tpk_status build(const graph_call *call) {
    const tpk_model *model = call->layer->nested;
    for (int i = 0; i < model->input_count; i++) {
        const tpk_node *given = call->inputs[i];
        tpk_shape expected = model->inputs[i]->shape;
        expected.dims[0] = given->shape.dims[0];
        if (!tpk_shape_equal(&expected, &given->shape))
            return TPK_FAIL(TPK_ERROR_SHAPE, "its input \"%s\" has the shape %s, but \"%s\" gives %s",
                            model->inputs[i]->layer->name, tpk_shape_text(&model->inputs[i]->shape).text,
                            given->layer->name, tpk_shape_text(&given->shape).text);
        const tpk_layer *embedding = tpk_strictest_embedding(model, model->inputs[i]);
        if (embedding)
            TPK_TRY(tpk_check_id_source(given, tpk_embedding_vocabulary(embedding)));
    }
    for (int i = 0; i < model->output_count; i++) {
        call->outputs[i].shape = model->outputs[i]->shape;
        call->outputs[i].shape.dims[0] = call->inputs[0]->shape.dims[0];
    }
    return TPK_OK;
}

static void release(tpk_layer *layer) {
    tpk_model_free(layer->nested);
}

static const layer_class nested_class = {.class_name = "Model",
                                         .default_name = "model",
                                         .options_type = "nested_options",
                                         .options_size = sizeof(nested_options),
                                         .configure = configure,
                                         .build = build,
                                         .release = release};

tpk_node *tpk_nest_model(tpk_graph *graph, tpk_model *model, const char *name, tpk_nodes inputs) {
    return tpk_add_layer(graph, &nested_class, &(nested_options){sizeof(nested_options), name, model},
                         inputs);
}

tpk_node *tpk_call_model(tpk_graph *graph, tpk_model *model, tpk_nodes inputs) {
    if (!graph || graph->status != TPK_OK)
        return NULL;
    if (!model)
        return tpk_graph_fail(graph, check_model(model, __func__));
    for (tpk_layer *layer = graph->newest; layer; layer = layer->older)
        if (layer->nested == model)
            return tpk_call(graph, layer, inputs);
    return tpk_nest_model(graph, model, tpk_name_is_taken(graph, model->name) ? NULL : model->name, inputs);
}
