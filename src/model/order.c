/* Finding the layers between a model's inputs and outputs, and putting them in Keras's order: those farthest
 * from the outputs first, and those equally far in the order in which a walk from the outputs first meets
 * them. */
#include <stdlib.h>

#include "model/model.h"

typedef struct {
    tpk_layer *layer; /* NULL if the model does not have it. */
    int depth, met;
} layer_rank;

typedef struct {
    bool met;
    int inputs_walked, depth;
    const graph_call *reader; /* From which the walk came here, and to which it returns. */
} call_state;

typedef struct {
    layer_rank *ranks; /* By layer id. */
    call_state *calls; /* By call id. */
} walk;

static bool is_input_of(const tpk_model *model, const tpk_node *node) {
    for (int i = 0; i < model->input_count; i++)
        if (model->inputs[i] == node)
            return true;
    return false;
}

static void meet(tpk_model *model, walk *state, const graph_call *call, const graph_call *reader) {
    state->calls[call->id] = (call_state){.met = true, .reader = reader};
    if (!state->ranks[call->layer->id].layer)
        state->ranks[call->layer->id] = (layer_rank){call->layer, 0, model->layer_count++};
}

/* Lists the calls behind `last` that are not yet listed, depth first. It does not recurse, since a model may
 * be deeper than the stack. */
static tpk_status walk_from(tpk_model *model, walk *state, const tpk_node *last) {
    if (state->calls[last->call->id].met)
        return TPK_OK;
    meet(model, state, last->call, NULL);
    for (const graph_call *call = last->call; call;) {
        call_state *here = &state->calls[call->id];
        if (here->inputs_walked < call->input_count) {
            const graph_call *next = call->inputs[here->inputs_walked++]->call;
            if (!state->calls[next->id].met) {
                meet(model, state, next, call);
                call = next;
            }
            continue;
        }
        if (is_input(call->outputs) && !is_input_of(model, call->outputs))
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "the output of \"%s\" needs the input \"%s\", which is not among the model's",
                            last->layer->name, call->layer->name);
        model->calls[model->call_count++] = call;
        for (int i = 0; i < call->output_count; i++)
            model->nodes[model->node_count++] = &call->outputs[i];
        call = here->reader;
    }
    return TPK_OK;
}

static void find_depths(const tpk_model *model, walk *state) {
    for (int i = model->call_count - 1; i >= 0; i--) {
        const graph_call *call = model->calls[i];
        layer_rank *rank = &state->ranks[call->layer->id];
        rank->depth = (int)max64(rank->depth, state->calls[call->id].depth);
        for (int j = 0; j < call->input_count; j++) {
            call_state *before = &state->calls[call->inputs[j]->call->id];
            before->depth = (int)max64(before->depth, rank->depth + 1);
        }
    }
}

static int compare_ranks(const void *left, const void *right) {
    const layer_rank *a = left, *b = right;
    if (!a->layer || !b->layer)
        return !a->layer - !b->layer;
    return a->depth != b->depth ? b->depth - a->depth : a->met - b->met;
}

tpk_status tpk_order_layers(tpk_model *model) {
    arena *memory = &model->memory;
    const size_t calls = (size_t)model->graph->call_count, layers = (size_t)model->graph->layer_count;
    walk state = {tpk_arena_allocate(memory, layers, sizeof(layer_rank)),
                  tpk_arena_allocate(memory, calls, sizeof(call_state))};
    model->calls = tpk_arena_allocate(memory, calls, sizeof(graph_call *));
    model->nodes = tpk_arena_allocate(memory, (size_t)model->graph->node_count, sizeof(tpk_node *));
    model->layers = tpk_arena_allocate(memory, layers, sizeof(tpk_layer *));
    if (!state.ranks || !state.calls || !model->calls || !model->nodes || !model->layers)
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
