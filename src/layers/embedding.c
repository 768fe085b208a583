/* Embedding. */
#include "layers/layer.h"

/* A float32 holds every whole number up to this one. */
enum { MAX_FLOAT_ID = 1 << 24 };

static const option_field fields[] = {
    FIELD(embedding, input_dim, FIELD_SIZE),         FIELD(embedding, output_dim, FIELD_SIZE),
    WEIGHT_FIELDS(embedding, embeddings, "uniform"), FIELD(embedding, mask_zero, FIELD_FALSE),
    {.key = "dropout", .kind = FIELD_TRAINING_ONLY}, {.key = NULL},
};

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
    const tpk_embedding_options *self = call->layer->given;
    tpk_shape *output = &call->outputs->shape;
    TPK_TRY(tpk_check_id_source(call->inputs[0], self->input_dim));
    if (output->rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its output would have more than %d dimensions", TPK_MAX_RANK);
    output->dims[output->rank++] = self->output_dim;
    return tpk_declare_weight(
        call->layer, 0,
        (weight_request){"embeddings", .shape = TPK_SHAPE(self->input_dim, self->output_dim)});
}

static void trace(const layer_call *call) {
    const tpk_embedding_options *self = call->layer->given;
    call->outputs[0] = tpk_ir_gather(call->weights[0], tpk_ir_convert(call->inputs[0], IR_I32));
    if (self->mask_zero)
        call->output_masks[0] = tpk_trace_differs(call->inputs[0], 0);
}

const layer_class tpk_embedding_class = {.class_name = "Embedding",
                                         .default_name = "embedding",
                                         LAYER_OPTIONS(embedding),
                                         .fields = fields,
                                         .build = build,
                                         .trace = trace};

tpk_node *tpk_embedding(tpk_graph *graph, tpk_node *x, const tpk_embedding_options *options) {
    return tpk_add_layer(graph, &tpk_embedding_class, options, TPK_NODES(x));
}

int64_t tpk_embedding_vocabulary(const tpk_layer *layer) {
    return layer->class == &tpk_embedding_class ? ((const tpk_embedding_options *)layer->given)->input_dim
                                                : 0;
}
