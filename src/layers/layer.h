/* The graph of layers, and what a kind of layer has to supply. */
#ifndef TPK_LAYERS_LAYER_H
#define TPK_LAYERS_LAYER_H

#include "base/array.h"
#include "base/options.h"
#include "layers/weight.h"
#include "ops/ops.h"
#include "tpukeras/layers.h"

enum { MAX_LAYER_WEIGHTS = 3, MAX_NAME_BYTES = 255 };

/* One call of a layer, as it is traced into the IR. */
typedef struct {
    ir_value *x;
    ir_value *const *weights;
    unsigned precision; /* PRODUCT_BF16 or 0. */
} layer_call;

/* A kind of layer. Its messages need not name the layer: the graph puts that in front. */
typedef struct {
    const char *class_name, *default_name; /* Keras's. */
    const char *weight_scope;              /* What Keras 2 puts between the layer's name and a weight's. */
    const char *options_type;
    size_t options_size, config_size; /* The options start with their size and the layer's name. */
    /* Checks the options and fills in the layer's config. */
    tpk_status (*configure)(void *config, const void *options);
    /* Checks an input, gives the output's shape, and declares each weight with tpk_declare_weight. */
    tpk_status (*build)(tpk_layer *layer, const tpk_node *x, tpk_node *output);
    ir_value *(*trace)(const tpk_layer *layer, const layer_call *call);
} layer_class;

struct tpk_layer {
    const layer_class *class;
    tpk_graph *graph;
    int id;
    const char *name;
    void *config;
    weight weights[MAX_LAYER_WEIGHTS];
    int weight_count;
    tpk_layer *older;
};

struct tpk_node {
    tpk_layer *layer;
    int id;                /* Above that of its input. */
    const tpk_node *input; /* NULL for the node of an InputLayer. */
    tpk_shape shape;
    tpk_dtype dtype;
};

struct tpk_graph {
    arena memory;
    int holders;
    uint64_t seed;
    tpk_layer *newest;
    int layer_count, node_count, weight_count;
    uint64_t weights_version; /* Rises whenever a weight changes. */
    tpk_status status;
    char message[MESSAGE_BYTES];
};

/* Makes a layer and calls it on x, which is NULL only for an InputLayer. */
tpk_node *tpk_add_layer(tpk_graph *graph, const layer_class *class, const void *options, const tpk_node *x);

/* Makes weight `index` on a layer's first call. On a later call, checks that it would have the same shape. */
tpk_status tpk_declare_weight(tpk_layer *layer, int index, const char *name, tpk_shape shape,
                              const initializer *initial);

/* Refuses a required size that is not from 1 to 2^31 - 1. */
tpk_status tpk_check_size(int64_t size, const char *option);

extern const layer_class tpk_input_class;

/* How many ids the layer takes if it is an Embedding; 0 if not. */
int64_t tpk_embedding_vocabulary(const tpk_layer *layer);

/* x kernel + bias, where the bias may be NULL. */
ir_value *tpk_trace_affine(const layer_call *call, ir_value *kernel, ir_value *bias);

#endif
