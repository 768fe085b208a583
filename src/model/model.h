/* A model: the layers between some inputs and some outputs, and how it was last compiled. */
#ifndef TPK_MODEL_MODEL_H
#define TPK_MODEL_MODEL_H

#include "base/word_table.h"
#include "layers/layer.h"
#include "tpukeras/vectorizer.h"

typedef struct compilation compilation;
typedef struct model_shapes model_shapes;

/* How many calls of layers a model may come to when they are all expanded. */
enum { MAX_EXPANDED_CALLS = 100000 };

typedef struct {
    weight *weight;
    const tpk_layer *layer;
    const char *name; /* With its layer's in front, and before that any nested model's. */
} model_weight;

static inline bool is_trained(const model_weight *own) {
    return !own->layer->frozen && !own->weight->fixed;
}

struct tpk_model {
    arena memory;
    int holders; /* The caller, and each layer that stands for it. */
    tpk_graph *graph;
    const char *name;
    bool sequential;
    bool is_bare; /* As in a model_spec. */
    tpk_node **inputs, **outputs;
    const graph_call **calls; /* Each after those that give its inputs. */
    tpk_node **nodes;         /* Their outputs. */
    tpk_layer **layers;       /* In Keras's order, which files follow. */
    model_weight *weights;    /* By layer, in that order, and each only once. */
    int input_count, output_count, call_count, node_count, layer_count, weight_count;
    int nesting;
    int64_t expanded_calls;
    int64_t static_batch; /* 0 if the batch varies. */
    uint32_t shuffles;    /* How many orders of the rows fit has used, so that a second fit takes new ones. */
    uint32_t first_shuffle; /* Where that count stood when a fit last began at epoch 0. */
    bool fitting;           /* So a callback may neither compile the model nor fit it. */
    _Atomic bool stop_requested;
    model_shapes *shapes; /* A list of those that it has run on. */
    const char **words;   /* The vocabulary of the file that it came from; NULL if none. */
    size_t word_count;
    tpk_vectorizer *vectorizer; /* NULL if none. */
    word_table class_names;
    compilation *compiled; /* NULL until it is compiled or first predicts. */
};

/* Refuses a NULL model on behalf of the public function `caller`. */
static inline tpk_status check_model(const tpk_model *model, const char *caller) {
    return model ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s was given a NULL model", caller);
}

/* Lists the calls, nodes and layers between the model's inputs and outputs. */
tpk_status tpk_order_layers(tpk_model *model);

/* The weight's place among the model's; -1 if it is not there. */
int tpk_weight_index(const tpk_model *model, const weight *sought);

/* The Embedding with the fewest ids among those, in nested models too, that read a node; NULL if none
 * does. */
const tpk_layer *tpk_strictest_embedding(const tpk_model *model, const tpk_node *ids);

/* The classes of a model with one output. One unit stands for two. */
tpk_status tpk_count_classes(const tpk_model *model, int64_t *classes);

/* Traces the model's layers, on a call's inputs and masks and into its outputs. */
void tpk_trace_model(const tpk_model *model, const layer_call *call);

#endif
