/* The checkpoint's object graph, and Keras's lists of layers and variables as they are found in it. */
#ifndef TPK_FORMATS_SAVED_MODEL_GRAPH_H
#define TPK_FORMATS_SAVED_MODEL_GRAPH_H

#include "formats/byte_span.h"
#include "formats/saved_model_metadata.h"
#include "saved_model.pb-c.h"

typedef struct {
    const TpkSaved__Node *saved;
    const described_layer *layer;        /* NULL unless it is a layer. */
    const TpkSaved__Attribute *variable; /* NULL unless it is a variable. */
    const char *stored_name;             /* For the caller's use. */
    size_t position; /* Where a weight first comes in the model, from 1; 0 if no listed layer has it. */
    /* The last listing that took this node, and that looked in it for trainable weights and for others. */
    size_t taken_by, trainable_seen_by, fixed_seen_by;
} graph_node;

/* Every node id within it is in range. */
typedef struct {
    graph_node *nodes; /* The first is the model. */
    size_t node_count;
    arena *memory;
    size_t listing, weight_count;
    size_t work, most_work; /* Nodes can be shared, so a small graph could describe enormous lists. */
} object_graph;

typedef struct {
    graph_node **nodes;
    size_t count;
} node_list;

/* The graph, and the lists below, are made in `memory`. */
tpk_status tpk_parse_object_graph(byte_span packed, const keras_metadata *metadata, arena *memory,
                                  object_graph *graph);

/* NULL if there is no such child, or `parent` is NULL. */
graph_node *tpk_graph_child(object_graph *graph, const graph_node *parent, const char *name);

/* Keras's model.layers. Each is described by the metadata. */
tpk_status tpk_list_saved_layers(object_graph *graph, node_list *layers);

/* Keras's layer.trainable_weights and then layer.non_trainable_weights. */
tpk_status tpk_list_saved_weights(object_graph *graph, graph_node *layer, node_list *weights);

/* The optimizer's variables in the order of an .h5. The layers' weights must have been listed. */
tpk_status tpk_list_saved_optimizer(object_graph *graph, node_list *variables);

/* Appends a node, unless it is NULL. */
tpk_status tpk_append_node(object_graph *graph, node_list *list, graph_node *node);

#endif
