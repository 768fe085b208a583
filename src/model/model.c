/* Making a model from a graph. */
#include "model/model.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/compile.h"

static tpk_status copy_nodes(tpk_model *model, tpk_nodes given, const char *what, const tpk_node ***copy,
                             int *count) {
    if (!given.items || given.count == 0 || given.count > (size_t)model->graph->node_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a model needs %s: at least one node of its graph, and none twice", what);
    const tpk_node **nodes = tpk_arena_allocate(&model->memory, given.count, sizeof(tpk_node *));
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
        if (input->input)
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

static bool is_input_of(const tpk_model *model, const tpk_node *node) {
    for (int i = 0; i < model->input_count; i++)
        if (model->inputs[i] == node)
            return true;
    return false;
}

/* Keras lists the layers farthest from the outputs first, and those equally far in the order in which a walk
 * from the outputs first meets them. */
typedef struct {
    tpk_layer *layer; /* NULL if the model does not have it. */
    int depth, met;
} layer_rank;

typedef struct {
    layer_rank *ranks; /* By layer id. */
    bool *visited;     /* By node id, as is */
    int *depths;
} walk;

/* Adds the nodes behind `last` that are not yet listed. */
static tpk_status walk_from(tpk_model *model, walk *state, const tpk_node *last) {
    int added = 0;
    for (const tpk_node *node = last; node && !state->visited[node->id]; node = node->input) {
        if (!node->input && !is_input_of(model, node))
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "the output of \"%s\" needs the input \"%s\", which is not among the model's",
                            last->layer->name, node->layer->name);
        state->visited[node->id] = true;
        if (!state->ranks[node->layer->id].layer)
            state->ranks[node->layer->id] = (layer_rank){node->layer, 0, model->layer_count++};
        added++;
    }
    model->node_count += added;
    for (int i = 1; i <= added; i++, last = last->input)
        model->nodes[model->node_count - i] = last;
    return TPK_OK;
}

static void find_depths(const tpk_model *model, walk *state) {
    for (int i = model->node_count - 1; i >= 0; i--) {
        const tpk_node *node = model->nodes[i];
        layer_rank *rank = &state->ranks[node->layer->id];
        rank->depth = (int)max64(rank->depth, state->depths[node->id]);
        if (node->input)
            state->depths[node->input->id] = (int)max64(state->depths[node->input->id], rank->depth + 1);
    }
}

static int compare_ranks(const void *left, const void *right) {
    const layer_rank *a = left, *b = right;
    if (!a->layer || !b->layer)
        return !a->layer - !b->layer;
    return a->depth != b->depth ? b->depth - a->depth : a->met - b->met;
}

static tpk_status list_layers(tpk_model *model) {
    arena *memory = &model->memory;
    const size_t nodes = (size_t)model->graph->node_count, layers = (size_t)model->graph->layer_count;
    walk state = {tpk_arena_allocate(memory, layers, sizeof(layer_rank)),
                  tpk_arena_allocate(memory, nodes, sizeof(bool)),
                  tpk_arena_allocate(memory, nodes, sizeof(int))};
    model->nodes = tpk_arena_allocate(memory, nodes, sizeof(tpk_node *));
    model->layers = tpk_arena_allocate(memory, layers, sizeof(tpk_layer *));
    if (!state.ranks || !state.visited || !state.depths || !model->nodes || !model->layers)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->output_count; i++)
        TPK_TRY(walk_from(model, &state, model->outputs[i]));
    for (int i = 0; i < model->input_count; i++)
        TPK_TRY(walk_from(model, &state, model->inputs[i]));
    find_depths(model, &state);
    qsort(state.ranks, layers, sizeof *state.ranks, compare_ranks);
    for (int i = 0; i < model->layer_count; i++)
        model->layers[i] = state.ranks[i].layer;
    return TPK_OK;
}

static tpk_status list_weights(tpk_model *model) {
    model->weights =
        tpk_arena_allocate(&model->memory, (size_t)model->graph->weight_count, sizeof(model_weight));
    if (!model->weights)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->layer_count; i++) {
        tpk_layer *layer = model->layers[i];
        for (int j = 0; j < layer->weight_count; j++) {
            const char *name = tpk_arena_format(&model->memory, "%s/%s", layer->name, layer->weights[j].name);
            if (!name)
                return TPK_OUT_OF_MEMORY();
            model->weights[model->weight_count++] = (model_weight){&layer->weights[j], name};
        }
    }
    return TPK_OK;
}

static tpk_status fill_in(tpk_model *model, const tpk_model_options *given) {
    model->name = tpk_arena_format(&model->memory, "%s", given->name ? given->name : "functional");
    if (!model->name)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(copy_nodes(model, given->inputs, "inputs", &model->inputs, &model->input_count));
    TPK_TRY(copy_nodes(model, given->outputs, "outputs", &model->outputs, &model->output_count));
    TPK_TRY(check_inputs(model));
    TPK_TRY(list_layers(model));
    return list_weights(model);
}

tpk_status tpk_model_new(tpk_graph *graph, const tpk_model_options *options, tpk_model **model) {
    tpk_model_options given;
    TPK_TRY(tpk_graph_status(graph));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_model_options"));
    if (!model)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_new needs a place for the model");
    tpk_model *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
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
    if (!model)
        return;
    tpk_compilation_free(model->compiled);
    tpk_graph_free(model->graph);
    tpk_arena_clear(&model->memory);
    tpk_release(model);
}

int64_t tpk_layer_parameters(const tpk_layer *layer) {
    int64_t count = 0;
    for (int i = 0; i < layer->weight_count; i++)
        count += tpk_shape_elements(&layer->weights[i].shape);
    return count;
}

int64_t tpk_model_count_params(const tpk_model *model) {
    int64_t count = 0;
    for (int i = 0; model && i < model->layer_count; i++)
        count += tpk_layer_parameters(model->layers[i]);
    return count;
}
