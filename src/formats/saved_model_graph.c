/* Parses the object graph, and lists the model's layers and their weights. */
#include "formats/saved_model_graph.h"

#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "formats/protobuf.h"

enum {
    MOST_DEPTH = 100,
    /* Looking at a child is one unit of work. A listed weight counts for more, because it takes memory. */
    WORK_PER_WEIGHT = 16,
    WORK_PER_BYTE = 16
};

static tpk_status damaged(const char *reason) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "the checkpoint's object graph is damaged: %s", reason);
}

static bool has_node(const object_graph *graph, int32_t id) {
    return id >= 0 && (size_t)id < graph->node_count;
}

static tpk_status read_node(const object_graph *graph, const TpkSaved__Node *saved, graph_node *node) {
    node->saved = saved;
    for (size_t i = 0; i < saved->n_children; i++)
        if (!has_node(graph, saved->children[i]->node_id))
            return damaged("a child does not exist");
    for (size_t i = 0; i < saved->n_slots; i++)
        if (!has_node(graph, saved->slots[i]->node_id) || !has_node(graph, saved->slots[i]->weight_node_id))
            return damaged("an optimizer's slot does not exist");
    for (size_t i = 0; i < saved->n_attributes; i++)
        if (strcmp(saved->attributes[i]->name, "VARIABLE_VALUE") == 0)
            node->variable = saved->attributes[i];
    return TPK_OK;
}

tpk_status tpk_parse_object_graph(byte_span packed, const keras_metadata *metadata, arena *memory,
                                  object_graph *graph) {
    void *message = NULL;
    TPK_TRY(tpk_unpack_message(&tpk_saved__graph__descriptor, packed, "the checkpoint's object graph", memory,
                               &message));
    const TpkSaved__Graph *saved = message;
    *graph = (object_graph){.nodes = tpk_arena_allocate(memory, saved->n_nodes, sizeof(graph_node)),
                            .node_count = saved->n_nodes,
                            .memory = memory,
                            .most_work = WORK_PER_BYTE * packed.size};
    if (!graph->nodes)
        return TPK_OUT_OF_MEMORY();
    if (graph->node_count == 0)
        return damaged("it is empty");
    for (size_t i = 0; i < graph->node_count; i++)
        TPK_TRY(read_node(graph, saved->nodes[i], &graph->nodes[i]));
    for (size_t i = 0; i < metadata->layer_count; i++) {
        const described_layer *layer = &metadata->layers[i];
        if (!has_node(graph, layer->node_id) || graph->nodes[layer->node_id].layer)
            return TPK_FAIL(TPK_ERROR_FORMAT,
                            "layer \"%s\" of keras_metadata.pb does not match the checkpoint", layer->name);
        graph->nodes[layer->node_id].layer = layer;
    }
    return TPK_OK;
}

static graph_node *child_at(object_graph *graph, const graph_node *parent, size_t index) {
    graph->work++;
    return &graph->nodes[parent->saved->children[index]->node_id];
}

graph_node *tpk_graph_child(object_graph *graph, const graph_node *parent, const char *name) {
    for (size_t i = 0; parent && i < parent->saved->n_children; i++, graph->work++)
        if (strcmp(parent->saved->children[i]->name, name) == 0)
            return child_at(graph, parent, i);
    return NULL;
}

/* Keras attaches its lists to a layer's child "keras_api", and some of them to the layer too. */
static const graph_node *keras_list(object_graph *graph, const graph_node *layer, const char *name) {
    const graph_node *list = tpk_graph_child(graph, tpk_graph_child(graph, layer, "keras_api"), name);
    return list ? list : tpk_graph_child(graph, layer, name);
}

tpk_status tpk_append_node(object_graph *graph, node_list *list, graph_node *node) {
    if (!node)
        return TPK_OK;
    list->nodes = tpk_arena_grow(graph->memory, list->nodes, list->count, sizeof(graph_node *));
    if (!list->nodes)
        return TPK_OUT_OF_MEMORY();
    list->nodes[list->count++] = node;
    return TPK_OK;
}

/* Appends a node that the current listing does not have yet. */
static tpk_status take(object_graph *graph, node_list *list, graph_node *node) {
    if (node->taken_by == graph->listing)
        return TPK_OK;
    node->taken_by = graph->listing;
    return tpk_append_node(graph, list, node);
}

static tpk_status take_children(object_graph *graph, node_list *list, const graph_node *parent) {
    for (size_t i = 0; parent && i < parent->saved->n_children; i++)
        TPK_TRY(take(graph, list, child_at(graph, parent, i)));
    return TPK_OK;
}

tpk_status tpk_list_saved_layers(object_graph *graph, node_list *layers) {
    *layers = (node_list){0};
    graph->listing++;
    const graph_node *model = graph->nodes;
    for (size_t i = 0; i < model->saved->n_children; i++) {
        char next[32];
        snprintf(next, sizeof next, "layer-%zu", layers->count);
        if (strcmp(model->saved->children[i]->name, next) == 0)
            TPK_TRY(take(graph, layers, child_at(graph, model, i)));
    }
    /* A subclassed model names its layers as its code does. */
    if (layers->count == 0)
        for (size_t i = 0; i < model->saved->n_children; i++)
            if (child_at(graph, model, i)->layer)
                TPK_TRY(take(graph, layers, child_at(graph, model, i)));
    for (size_t i = 0; i < layers->count; i++)
        if (!layers->nodes[i]->layer)
            return TPK_FAIL(TPK_ERROR_FORMAT,
                            "keras_metadata.pb is incomplete: it does not describe layer %zu", i);
    return TPK_OK;
}

/* With save_traces=False the graph has only the layers' attributes. The functions from here to gather_fixed
 * then do as Keras's properties do: a layer's own variables, and then those of the layers within it. */

/* The checkpoint does not say which variables are trainable. These are the others in Keras's own layers. */
static bool is_statistic(const char *attribute) {
    static const char *const names[] = {
        "moving_mean", "moving_variance", "moving_stddev", "renorm_mean",    "renorm_stddev",
        "mean",        "variance",        "adapt_mean",    "adapt_variance", "count"};
    for (size_t i = 0; i < TPK_COUNT(names); i++)
        if (strcmp(attribute, names[i]) == 0)
            return true;
    return false;
}

static tpk_status take_own(object_graph *graph, node_list *weights, const graph_node *layer,
                           bool statistics) {
    for (size_t i = 0; layer->layer && i < layer->saved->n_children; i++) {
        graph_node *child = child_at(graph, layer, i);
        if (child->variable && is_statistic(layer->saved->children[i]->name) == statistics)
            TPK_TRY(take(graph, weights, child));
    }
    return TPK_OK;
}

/* A node that is no layer is entered too: it may be a list of layers, as the cells of a stack are. */
static bool is_frozen(const graph_node *node) {
    return node->layer && !node->layer->trainable;
}

/* Takes what would be trainable if `node` itself were. */
static tpk_status gather_trainable(object_graph *graph, node_list *weights, graph_node *node, int depth) {
    if (node->trainable_seen_by == graph->listing)
        return TPK_OK;
    if (depth > MOST_DEPTH)
        return damaged("it is nested too deeply");
    node->trainable_seen_by = graph->listing;
    TPK_TRY(take_own(graph, weights, node, false));
    for (size_t i = 0; i < node->saved->n_children; i++) {
        graph_node *child = child_at(graph, node, i);
        if (!is_frozen(child))
            TPK_TRY(gather_trainable(graph, weights, child, depth + 1));
    }
    return TPK_OK;
}

static tpk_status gather_fixed(object_graph *graph, node_list *weights, graph_node *node, int depth) {
    if (node->fixed_seen_by == graph->listing)
        return TPK_OK;
    if (depth > MOST_DEPTH)
        return damaged("it is nested too deeply");
    node->fixed_seen_by = graph->listing;
    if (is_frozen(node))
        TPK_TRY(gather_trainable(graph, weights, node, depth));
    TPK_TRY(take_own(graph, weights, node, true));
    for (size_t i = 0; i < node->saved->n_children; i++)
        TPK_TRY(gather_fixed(graph, weights, child_at(graph, node, i), depth + 1));
    return TPK_OK;
}

tpk_status tpk_list_saved_weights(object_graph *graph, graph_node *layer, node_list *weights) {
    *weights = (node_list){0};
    graph->listing++;
    const graph_node *trainable = keras_list(graph, layer, "trainable_variables");
    const graph_node *fixed = keras_list(graph, layer, "non_trainable_variables");
    if (trainable && fixed) {
        TPK_TRY(take_children(graph, weights, trainable));
        TPK_TRY(take_children(graph, weights, fixed));
    } else {
        TPK_TRY(gather_trainable(graph, weights, layer, 0));
        TPK_TRY(gather_fixed(graph, weights, layer, 0));
    }
    graph->work += WORK_PER_WEIGHT * weights->count;
    if (graph->work > graph->most_work)
        return damaged("its layers list far more than it holds");
    for (size_t i = 0; i < weights->count; i++)
        if (weights->nodes[i]->position == 0)
            weights->nodes[i]->position = ++graph->weight_count;
    return TPK_OK;
}
