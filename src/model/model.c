/* Making a model from a graph. */
#include "model/model.h"

#include <string.h>

#include "base/memory.h"
#include "formats/model_spec.h"
#include "model/compile.h"
#include "model/shapes.h"

static tpk_status copy_nodes(tpk_model *model, tpk_nodes given, const char *what, tpk_node ***copy,
                             int *count) {
    if (!given.items || given.count == 0 || given.count > (size_t)model->graph->node_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a model needs %s: at least one node of its graph, and none twice", what);
    tpk_node **nodes = tpk_arena_allocate(&model->memory, given.count, sizeof(tpk_node *));
    if (!nodes)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < given.count; i++) {
        nodes[i] = given.items[i];
        if (!nodes[i] || nodes[i]->layer->graph != model->graph)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s[%zu] is %s", what, i,
                            nodes[i] ? "a node of another graph" : "NULL");
        for (size_t j = 0; j < i; j++)
            if (nodes[j] == nodes[i])
                return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s lists the node of \"%s\" twice", what,
                                nodes[i]->layer->name);
    }
    *copy = nodes;
    *count = (int)given.count;
    return TPK_OK;
}

static tpk_status check_inputs(tpk_model *model) {
    for (int i = 0; i < model->input_count; i++) {
        const tpk_node *input = model->inputs[i];
        const int64_t batch = input->shape.dims[0];
        if (!is_input(input))
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "inputs[%d] comes from \"%s\", not from tpk_input", i,
                            input->layer->name);
        if (batch != TPK_ANY && model->static_batch != 0 && batch != model->static_batch)
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "the input \"%s\" has a batch size of %lld, but an earlier one has %lld",
                            input->layer->name, (long long)batch, (long long)model->static_batch);
        if (batch != TPK_ANY)
            model->static_batch = batch;
    }
    return TPK_OK;
}

static tpk_status check_names(const tpk_model *model) {
    word_table names = {0};
    tpk_status status = TPK_OK;
    for (int32_t i = 0, first = 0; i < model->layer_count && status == TPK_OK; i++) {
        const char *name = model->layers[i]->name;
        status = tpk_word_table_add(&names, name, &first);
        if (status == TPK_OK && first != i)
            status = TPK_FAIL(TPK_ERROR_ARGUMENT, "the model has two layers named \"%s\"", name);
    }
    tpk_word_table_clear(&names);
    return status;
}

static tpk_status check_sequential(const tpk_model *model) {
    bool is_stack =
        model->input_count == 1 && model->output_count == 1 && model->node_count == model->layer_count;
    for (int i = 0; i < model->call_count; i++)
        is_stack &= model->calls[i]->input_count <= 1;
    return is_stack ? TPK_OK
                    : TPK_FAIL(TPK_ERROR_ARGUMENT, "a sequential model is a plain stack: one input, one "
                                                   "output, and each layer called once");
}

static tpk_status check_size(tpk_model *model) {
    for (int i = 0; i < model->call_count; i++) {
        const tpk_model *nested = model->calls[i]->layer->nested;
        model->expanded_calls += nested ? nested->expanded_calls : 1;
        model->nesting = (int)max64(model->nesting, nested ? nested->nesting + 1 : 0);
    }
    if (model->nesting > MAX_MODEL_NESTING || model->expanded_calls > MAX_EXPANDED_CALLS)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "the model nests %d deep and calls layers %lld times; the limits are %d and %d",
                        model->nesting, (long long)model->expanded_calls, MAX_MODEL_NESTING,
                        MAX_EXPANDED_CALLS);
    return TPK_OK;
}

int tpk_weight_index(const tpk_model *model, const weight *sought) {
    for (int i = 0; i < model->weight_count; i++)
        if (model->weights[i].weight == sought)
            return i;
    return -1;
}

static tpk_status add_weight(tpk_model *model, const tpk_layer *outer, model_weight added) {
    if (outer->nested && tpk_weight_index(model, added.weight) >= 0)
        return TPK_OK;
    model->weights =
        tpk_arena_grow(&model->memory, model->weights, (size_t)model->weight_count, sizeof added);
    added.name = tpk_arena_format(&model->memory, "%s/%s", outer->name, added.name);
    if (!model->weights || !added.name)
        return TPK_OUT_OF_MEMORY();
    model->weights[model->weight_count++] = added;
    return TPK_OK;
}

static tpk_status list_weights(tpk_model *model) {
    for (int i = 0; i < model->layer_count; i++) {
        tpk_layer *layer = model->layers[i];
        for (int j = 0; j < layer->weight_count; j++)
            TPK_TRY(
                add_weight(model, layer, (model_weight){&layer->weights[j], layer, layer->weights[j].name}));
        for (int j = 0; layer->nested && j < layer->nested->weight_count; j++)
            TPK_TRY(add_weight(model, layer, layer->nested->weights[j]));
    }
    return TPK_OK;
}

static tpk_status fill_in(tpk_model *model, const tpk_model_options *given) {
    const char *default_name = given->sequential ? "sequential" : "functional";
    model->sequential = given->sequential;
    model->name = tpk_arena_format(&model->memory, "%s", given->name ? given->name : default_name);
    if (!model->name)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(copy_nodes(model, given->inputs, "inputs", &model->inputs, &model->input_count));
    TPK_TRY(copy_nodes(model, given->outputs, "outputs", &model->outputs, &model->output_count));
    TPK_TRY(check_inputs(model));
    TPK_TRY(tpk_order_layers(model));
    TPK_TRY(check_size(model));
    TPK_TRY(check_names(model));
    if (model->sequential)
        TPK_TRY(check_sequential(model));
    return list_weights(model);
}

tpk_status tpk_model_new(tpk_graph *graph, const tpk_model_options *options, tpk_model **model) {
    tpk_model_options given;
    const tpk_status built = tpk_graph_status(graph);
    if (!graph)
        return built;
    graph->status = TPK_OK; /* It may be a loaded model's, which one mistake must not spoil for good. */
    TPK_TRY(built);
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_model_options"));
    if (!model)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_new needs a place for the model");
    tpk_model *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->holders = 1;
    made->graph = graph;
    graph->holders++;
    const tpk_status status = fill_in(made, &given);
    if (status == TPK_OK)
        *model = made;
    else
        tpk_model_free(made);
    return status;
}

void tpk_model_free(tpk_model *model) {
    if (!model || --model->holders > 0)
        return;
    tpk_compilation_free(model->compiled);
    tpk_free_shapes(model->shapes);
    tpk_vectorizer_free(model->vectorizer);
    tpk_word_table_clear(&model->class_names);
    tpk_graph_free(model->graph);
    tpk_arena_clear(&model->memory);
    tpk_release(model);
}
