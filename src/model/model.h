/* A model: the layers between some inputs and some outputs, and how it was last compiled. */
#ifndef TPK_MODEL_MODEL_H
#define TPK_MODEL_MODEL_H

#include "layers/layer.h"
#include "tpukeras/model.h"

typedef struct compilation compilation;

typedef struct {
    weight *weight;
    const char *name; /* With its layer's in front. */
} model_weight;

struct tpk_model {
    arena memory;
    tpk_graph *graph;
    const char *name;
    const tpk_node **inputs, **outputs;
    const tpk_node **nodes; /* Each after its input. */
    tpk_layer **layers;     /* In Keras's order, which files follow. */
    model_weight *weights;  /* By layer, in that order. */
    int input_count, output_count, node_count, layer_count, weight_count;
    int64_t static_batch;  /* 0 if the batch varies. */
    uint32_t shuffles;     /* How many epochs have been shuffled, so that a second fit goes on where the first
                              ended. */
    compilation *compiled; /* NULL until it is compiled or first predicts. */
};

/* Refuses a NULL model on behalf of the public function `caller`. */
static inline tpk_status check_model(const tpk_model *model, const char *caller) {
    return model ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s was given a NULL model", caller);
}

int64_t tpk_layer_parameters(const tpk_layer *layer);

#endif
