/* Embedding. */
#include "layers/layer.h"

/* A float32 holds every whole number up to this one. */
enum { MAX_FLOAT_ID = 1 << 24 };

typedef struct {
    int64_t input_dim, output_dim;
    const initializer *initializer;
} embedding_config;

static tpk_status configure(void *config, const void *options) {
    const tpk_embedding_options *given = options;
    embedding_config *self = config;
    TPK_TRY(tpk_check_size(given->input_dim, "input_dim"));
    TPK_TRY(tpk_check_size(given->output_dim, "output_dim"));
    self->input_dim = given->input_dim;
    self->output_dim = given->output_dim;
    return tpk_find_initializer(given->embeddings_initializer, "uniform", 2, &self->initializer);
}

static tpk_status build(tpk_layer *layer, const tpk_node *x, tpk_node *output) {
    const embedding_config *self = layer->config;
    if (x->input)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "its ids must come from an input, where they can be checked, not from \"%s\"",
                        x->layer->name);
    if (!tpk_dtype_is_integer(x->dtype) && self->input_dim - 1 > MAX_FLOAT_ID)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a float cannot hold all %lld ids; give \"%s\" an integer dtype",
                        (long long)self->input_dim, x->layer->name);
    if (x->shape.rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output would have more than %d dimensions", TPK_MAX_RANK);
    output->shape = x->shape;
    output->shape.dims[output->shape.rank++] = self->output_dim;
    return tpk_declare_weight(layer, 0, "embeddings", TPK_SHAPE(self->input_dim, self->output_dim),
                              self->initializer);
}

static ir_value *trace(const tpk_layer *layer, const layer_call *call) {
    (void)layer;
    return tpk_ir_gather(call->weights[0], tpk_ir_convert(call->x, IR_I32));
}

static const layer_class embedding_class = {.class_name = "Embedding",
                                            .default_name = "embedding",
                                            .weight_scope = "",
                                            .options_type = "tpk_embedding_options",
                                            .options_size = sizeof(tpk_embedding_options),
                                            .config_size = sizeof(embedding_config),
                                            .configure = configure,
                                            .build = build,
                                            .trace = trace};

tpk_node *tpk_embedding(tpk_graph *graph, tpk_node *x, const tpk_embedding_options *options) {
    return tpk_add_layer(graph, &embedding_class, options, x);
}

int64_t tpk_embedding_vocabulary(const tpk_layer *layer) {
    return layer->class == &embedding_class ? ((const embedding_config *)layer->config)->input_dim : 0;
}
