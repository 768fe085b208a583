/* Embedding. */
#include "layers/layer.h"

/* A float32 holds every whole number up to this one. */
enum { MAX_FLOAT_ID = 1 << 24 };

typedef struct {
    int64_t input_dim, output_dim;
    const initializer *initializer;
} embedding_settings;

static const option_field fields[] = {
    {"input_dim", FIELD_SIZE, offsetof(tpk_embedding_options, input_dim), NULL},
    {"output_dim", FIELD_SIZE, offsetof(tpk_embedding_options, output_dim), NULL},
    {"embeddings_initializer", FIELD_INITIALIZER, offsetof(tpk_embedding_options, embeddings_initializer),
     "uniform"},
    {"mask_zero", FIELD_UNSUPPORTED, 0, NULL},
    {"embeddings_regularizer", FIELD_LOSS_ONLY, 0, NULL},
    {"embeddings_constraint", FIELD_TRAINING_ONLY, 0, NULL},
    {"dropout", FIELD_TRAINING_ONLY, 0, NULL},
    {NULL, FIELD_IGNORED, 0, NULL},
};

static tpk_status configure(tpk_layer *layer, const void *options) {
    const tpk_embedding_options *given = options;
    embedding_settings *self = layer->settings;
    TPK_TRY(tpk_check_size(given->input_dim, "input_dim"));
    TPK_TRY(tpk_check_size(given->output_dim, "output_dim"));
    self->input_dim = given->input_dim;
    self->output_dim = given->output_dim;
    return tpk_find_initializer(given->embeddings_initializer, "uniform", 2, &self->initializer);
}

tpk_status tpk_check_id_source(const tpk_node *ids, int64_t vocabulary) {
    if (!is_input(ids))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "its ids must come from an input, where they can be checked, not from \"%s\"",
                        ids->layer->name);
    if (!tpk_dtype_is_integer(ids->dtype) && vocabulary - 1 > MAX_FLOAT_ID)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a float cannot hold all %lld ids; give \"%s\" an integer dtype",
                        (long long)vocabulary, ids->layer->name);
    return TPK_OK;
}

static tpk_status build(const graph_call *call) {
    tpk_layer *layer = call->layer;
    const tpk_node *x = call->inputs[0];
    tpk_node *output = call->outputs;
    const embedding_settings *self = layer->settings;
    TPK_TRY(tpk_check_id_source(x, self->input_dim));
    if (x->shape.rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output would have more than %d dimensions", TPK_MAX_RANK);
    output->shape = x->shape;
    output->shape.dims[output->shape.rank++] = self->output_dim;
    return tpk_declare_weight(layer, 0, "embeddings", TPK_SHAPE(self->input_dim, self->output_dim),
                              self->initializer);
}

static ir_value *trace(const tpk_layer *layer, const layer_call *call) {
    (void)layer;
    return tpk_ir_gather(call->weights[0], tpk_ir_convert(call->inputs[0], IR_I32));
}

const layer_class tpk_embedding_class = {.class_name = "Embedding",
                                         .default_name = "embedding",
                                         .options_type = "tpk_embedding_options",
                                         .options_size = sizeof(tpk_embedding_options),
                                         .settings_size = sizeof(embedding_settings),
                                         .fields = fields,
                                         .configure = configure,
                                         .build = build,
                                         .trace = trace};

tpk_node *tpk_embedding(tpk_graph *graph, tpk_node *x, const tpk_embedding_options *options) {
    return tpk_add_layer(graph, &tpk_embedding_class, options, TPK_NODES(x));
}

int64_t tpk_embedding_vocabulary(const tpk_layer *layer) {
    return layer->class == &tpk_embedding_class ? ((const embedding_settings *)layer->settings)->input_dim
                                                : 0;
}
