/* The graph in which layers are made and joined, as in Keras's functional API. */
#ifndef TPUKERAS_GRAPH_H
#define TPUKERAS_GRAPH_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

/* Owns layers, their weights and the nodes between them. It keeps its first error: after one, calls that
 * add to it return NULL until tpk_model_new has reported it, so the lines that build a model need no checks.
 * One thread at a time may use a graph and the models made from it. */
typedef struct tpk_graph tpk_graph;

/* A layer and its weights. */
typedef struct tpk_layer tpk_layer;

/* A symbolic tensor: an input, or what a call of a layer gives. */
typedef struct tpk_node tpk_node;

typedef struct tpk_nodes {
    tpk_node *const *items;
    size_t count;
} tpk_nodes;

/* TPK_NODES(a, b) is the list [a, b]. It evaluates each argument once. */
#define TPK_NODES(...) \
    ((tpk_nodes){(tpk_node *const[]){__VA_ARGS__}, sizeof((tpk_node *[]){__VA_ARGS__}) / sizeof(tpk_node *)})

typedef struct tpk_graph_options {
    size_t struct_size;
    /* Decides the initial weights and the order of shuffling. Zero is no seed: each such graph of a process
     * gets the next of a fixed sequence: two models differ, as in Keras, but a program repeats its
     * results. */
    uint64_t seed;
} tpk_graph_options;

/* Returns NULL only when out of memory, which the calls that take the graph then report. */
TPK_API tpk_graph *tpk_graph_new(const tpk_graph_options *options);

/* Gives up the caller's hold on the graph. Its layers and nodes last while any model made from it does. */
TPK_API void tpk_graph_free(tpk_graph *graph);

/* The graph's first error, whose message becomes tpk_last_error(), or TPK_OK. */
TPK_API tpk_status tpk_graph_status(const tpk_graph *graph);

/* The keyword arguments of a call in Keras. */
typedef struct tpk_call_options {
    size_t struct_size;
    /* If set, the layer behaves as in training (dropout, batch statistics) or not, in every kind of step. */
    tpk_optional_bool training;
    bool use_causal_mask;         /* This and the next two are for the attention layers. */
    bool return_attention_scores; /* As the call's second output. */
    tpk_node *attention_mask;
    /* In place of the mask that comes with the first input: of that input's leading dimensions, and zero for
     * what is padding. */
    tpk_node *mask;
} tpk_call_options;

/* Calls an existing layer on other inputs, and returns the first output. All calls of a layer share its
 * weights. A recurrent layer's inputs are the sequence and then any initial states. */
TPK_API tpk_node *tpk_call(tpk_graph *graph, tpk_layer *layer, tpk_nodes inputs,
                           const tpk_call_options *options);

/* Output `index` of the call that gave this node, for a layer with several; NULL if there is none. */
TPK_API tpk_node *tpk_node_output(const tpk_node *node, size_t index);

/* The layer whose call gave this node; NULL for a NULL node. */
TPK_API tpk_layer *tpk_node_layer(const tpk_node *node);

/* The node's shape, batch first: TPK_ANY there unless the input fixed it. Of rank 0 for a NULL node. */
TPK_API tpk_shape tpk_node_shape(const tpk_node *node);

/* NULL for a NULL layer. */
TPK_API const char *tpk_layer_name(const tpk_layer *layer);

#endif
