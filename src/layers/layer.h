/* The graph of layers, and what a kind of layer has to supply. */
#ifndef TPK_LAYERS_LAYER_H
#define TPK_LAYERS_LAYER_H

#include "base/array.h"
#include "base/options.h"
#include "layers/keras_config.h"
#include "layers/weight.h"
#include "ops/ops.h"
#include "tpukeras/layers.h"

enum { MAX_LAYER_WEIGHTS = 3, MAX_NAME_BYTES = 255 };

/* One call of a layer in the graph. */
typedef struct {
    tpk_layer *layer;
    int id;
    tpk_node **inputs, *outputs; /* As many as the layer says. */
} graph_call;

/* The same call as it is traced into the IR. */
typedef struct {
    ir_value *const *inputs;
    ir_value *const *weights;
    unsigned precision; /* PRODUCT_BF16 or 0. */
} layer_call;

/* A kind of layer. Its messages need not name the layer: the graph puts that in front. */
struct layer_class {
    const char *class_name, *default_name; /* Keras's. */
    const char *options_type;
    size_t options_size, settings_size; /* The options start with their size and the layer's name. */
    const option_field *fields;         /* The keys of its Keras config, ended by one without a key. */
    /* Checks the options and fills in the layer's settings. It may change its numbers of inputs and
     * outputs. */
    tpk_status (*configure)(tpk_layer *layer, const void *options);
    /* Checks a call's inputs, gives its outputs' shapes, and declares each weight with tpk_declare_weight. */
    tpk_status (*build)(const graph_call *call);
    ir_value *(*trace)(const tpk_layer *layer, const layer_call *call);
    void (*release)(tpk_layer *layer); /* Optional. */
};

struct tpk_layer {
    const layer_class *class;
    tpk_graph *graph;
    int id;
    const char *name;
    bool has_own_name; /* Not a default one. */
    int input_count, output_count;
    void *settings;
    struct tpk_model *nested; /* The model that it stands for, if any. The weights are then that model's. */
    weight weights[MAX_LAYER_WEIGHTS];
    int weight_count;
    bool frozen;
    const config *options;      /* Its Keras config, as in a layer_spec. */
    const config *open_options; /* Of a nested input that took its shape from a call: the file's own. */
    /* A file's options that we lack, as "dropout 0.2", which matter only in training or only in the loss. */
    const char *untrainable_option, *unmeasurable_option;
    tpk_node *first_output;
    tpk_layer *older;
};

struct tpk_node {
    const graph_call *call;
    tpk_layer *layer;
    int id;
    tpk_shape shape;
    tpk_dtype dtype;
};

struct tpk_graph {
    arena memory;
    int holders;
    uint64_t seed;
    tpk_layer *newest;
    int layer_count, call_count, node_count, weight_count;
    tpk_status status;
    char message[MESSAGE_BYTES];
};

static inline bool is_input(const tpk_node *node) {
    return node->layer->input_count == 0;
}

/* Makes a layer and calls it. Returns its first output. */
tpk_node *tpk_add_layer(tpk_graph *graph, const layer_class *class, const void *options, tpk_nodes inputs);

bool tpk_name_is_taken(const tpk_graph *graph, const char *name);

/* Makes `status`, with this thread's message, the graph's error. Returns NULL. */
tpk_node *tpk_graph_fail(tpk_graph *graph, tpk_status status);

/* Makes weight `index` on a layer's first call. On a later call, checks that it would have the same shape. */
tpk_status tpk_declare_weight(tpk_layer *layer, int index, const char *name, tpk_shape shape,
                              const initializer *initial);

/* Refuses a required size that is not from 1 to 2^31 - 1. */
tpk_status tpk_check_size(int64_t size, const char *option);

extern const layer_class tpk_input_class, tpk_embedding_class, tpk_dense_class, tpk_lstm_class;

/* How many ids the layer takes if it is an Embedding; 0 if not. */
int64_t tpk_embedding_vocabulary(const tpk_layer *layer);

/* Refuses a node from which an Embedding with that many ids cannot take them. */
tpk_status tpk_check_id_source(const tpk_node *ids, int64_t vocabulary);

/* x kernel + bias, for the call's one input. The bias may be NULL. */
ir_value *tpk_trace_affine(const layer_call *call, ir_value *kernel, ir_value *bias);

#endif
