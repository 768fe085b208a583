/* The graph of layers, and what a kind of layer has to supply. */
#ifndef TPK_LAYERS_LAYER_H
#define TPK_LAYERS_LAYER_H

#include "base/array.h"
#include "base/options.h"
#include "base/word_table.h"
#include "layers/call_arguments.h"
#include "layers/config_marks.h"
#include "layers/keras_config.h"
#include "layers/layer_call.h"
#include "layers/weight.h"
#include "tpukeras/layers.h"

enum { MAX_NAME_BYTES = 255, MAX_CALL_INPUTS = 1024 };

/* One call of a layer in the graph. A node's shape has TPK_ANY wherever the data decides the size. */
typedef struct {
    tpk_layer *layer;
    int id;
    tpk_node **inputs, *outputs;
    int input_count, output_count;
    int own_inputs; /* Those before the masks that `arguments` tells of. */
    call_arguments arguments;
} graph_call;

/* A kind of layer. Its messages need not name the layer: the graph puts that in front. */
struct layer_class {
    const char *class_name, *default_name; /* Keras's. */
    const char *options_type;
    size_t options_size, settings_size; /* The options start with their size and the layer's name. */
    const option_field *fields;         /* The keys of its Keras config, ended by one without a key. */
    int min_inputs, max_inputs;         /* Both zero for exactly one. */
    bool keeps_mask;   /* Its first output has its first input's mask, unless `trace` gives one. */
    bool takes_mask;   /* As an argument of a call. */
    bool is_attention; /* It takes the call arguments that only attention has. */
    /* Optional. Checks what the fields cannot, and fills in the layer's settings if it has any. */
    tpk_status (*configure)(tpk_layer *layer);
    /* Optional: without it a call has one output. */
    int (*count_outputs)(const graph_call *call);
    /* Checks a call's inputs, gives its outputs' shapes, and declares each weight with tpk_declare_weight.
     * Without it the output has the shape of the first input. */
    tpk_status (*build)(const graph_call *call);
    /* Sizes come from the inputs' types, since the nodes' may be open. */
    void (*trace)(const layer_call *call);
    void (*release)(tpk_layer *layer); /* Optional. */
};

/* What a stateful layer carries from one step to the next, for each row of the static batch. */
typedef struct {
    int64_t count;
    float *values; /* NULL stands for zeros. */
} layer_state;

struct tpk_layer {
    const layer_class *class;
    tpk_graph *graph;
    int id;
    const char *name;
    const void *given; /* The class's option struct, with its fields' defaults filled in. */
    void *settings;
    struct tpk_model *nested; /* The model that it runs, if any. The weights are then that model's. */
    weight *weights;
    int weight_count;
    layer_state *states;
    int state_count;
    regularizer activity_regularizer;
    bool frozen;
    const config *options; /* Its Keras config, as in a layer_spec. */
    /* A file's options that we lack, as `kernel_constraint "Custom>Clip"`, which matter only in training or
     * only in the loss. */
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
    _Atomic uint32_t random_steps; /* How many steps, of all its models, have drawn random numbers. */
    tpk_layer *newest;
    word_table names;
    int *last_suffixes; /* For each of the names, the number that it was last given to make another. */
    int layer_count, call_count, node_count, weight_count;
    tpk_status status;
    char message[MESSAGE_BYTES];
};

extern const layer_class tpk_input_class, tpk_embedding_class, tpk_dense_class;

static inline bool is_input(const tpk_node *node) {
    return node->layer->class == &tpk_input_class;
}

static inline bool has_keras2_meaning(const tpk_layer *layer) {
    return tpk_config_get(layer->options, KERAS_2_MEANING) != NULL;
}

/* Whether two sizes of a shape can be the same. */
static inline bool sizes_agree(int64_t a, int64_t b) {
    return a == b || a == TPK_ANY || b == TPK_ANY;
}

/* The members of a layer_class that its option struct, tpk_<kind>_options, decides. */
#define LAYER_OPTIONS(kind) \
    .options_type = "tpk_" #kind "_options", .options_size = sizeof(tpk_##kind##_options)

/* Makes a layer. `file_config`, unless NULL, is the config from which the options were read. Returns NULL if
 * the graph has an error, or now does. */
tpk_layer *tpk_make_layer(tpk_graph *graph, const layer_class *class, const void *options,
                          const config *file_config);

/* Returns the call's first output; NULL for a NULL layer. `inputs` includes the masks of `arguments`. */
tpk_node *tpk_call_layer(tpk_layer *layer, tpk_nodes inputs, call_arguments arguments);

/* The same with a user's options, which may be NULL. */
tpk_node *tpk_call_with_options(tpk_layer *layer, tpk_nodes inputs, const tpk_call_options *options);

/* Makes a layer and calls it without any. */
tpk_node *tpk_add_layer(tpk_graph *graph, const layer_class *class, const void *options, tpk_nodes inputs);

void tpk_warn_of_lone_softmax(const tpk_layer *layer);

bool tpk_name_is_taken(const tpk_graph *graph, const char *name);

/* Makes `status`, with this thread's message, the graph's error. Returns NULL. */
tpk_node *tpk_graph_fail(tpk_graph *graph, tpk_status status);

typedef struct {
    const char *name; /* Such as "kernel", or "query/kernel". It must last as long as the graph. */
    tpk_shape shape;
    /* How the keys of its initializer, regularizer and constraint start, as "recurrent"; NULL for
     * its name. */
    const char *role;
    const config *options; /* That have those keys; NULL for the layer's. */
    const char *group;     /* Where Keras 3 keeps it within the layer's path, if not there itself. */
    bool fixed;            /* No gradient moves it, though the layer may. */
} weight_request;

/* Makes weight `index` on a layer's first call, when it must be the next. On a later call, checks that it
 * would have the same shape. Refuses a shape with TPK_ANY. */
tpk_status tpk_declare_weight(tpk_layer *layer, int index, weight_request request);

/* How many ids the layer takes if it is an Embedding; 0 if not. */
int64_t tpk_embedding_vocabulary(const tpk_layer *layer);

/* Refuses a node from which an Embedding with that many ids cannot take them. */
tpk_status tpk_check_id_source(const tpk_node *ids, int64_t vocabulary);

#endif
