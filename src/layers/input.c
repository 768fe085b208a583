/* InputLayer. */
#include "layers/layer.h"

typedef struct {
    tpk_shape shape; /* With the batch. */
    tpk_dtype dtype;
} input_settings;

static const option_field fields[] = {
    {"batch_shape", FIELD_BATCH_SHAPE, offsetof(tpk_input_options, shape), NULL},
    {"dtype", FIELD_DTYPE, offsetof(tpk_input_options, dtype), NULL},
    {"sparse", FIELD_UNSUPPORTED, 0, NULL},
    {"ragged", FIELD_UNSUPPORTED, 0, NULL},
    {"optional", FIELD_UNSUPPORTED, 0, NULL},
    {NULL, FIELD_IGNORED, 0, NULL},
};

static tpk_status configure(tpk_layer *layer, const void *options) {
    const tpk_input_options *given = options;
    input_settings *self = layer->settings;
    if (!tpk_dtype_name(given->dtype))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "dtype is %d, which is not a tpk_dtype", (int)given->dtype);
    if (given->shape.rank < 1 || given->shape.rank >= TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "shape has %d dimensions; it needs 1 to %d, without the batch",
                        given->shape.rank, TPK_MAX_RANK - 1);
    if (given->batch_size != 0 && given->batch_size != TPK_ANY)
        TPK_TRY(tpk_check_size(given->batch_size, "batch_size"));
    layer->input_count = 0;
    self->dtype = given->dtype;
    self->shape = (tpk_shape){given->shape.rank + 1, {given->batch_size ? given->batch_size : TPK_ANY}};
    for (int i = 0; i < given->shape.rank; i++) {
        if (given->shape.dims[i] == TPK_ANY)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                            "shape is %s, but only the batch can vary, and shape leaves that out",
                            tpk_shape_text(&given->shape).text);
        TPK_TRY(tpk_check_size(given->shape.dims[i], "a dimension of shape"));
        self->shape.dims[i + 1] = given->shape.dims[i];
    }
    if (tpk_shape_elements(&given->shape) < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "shape is %s, which is more than 2^40 elements",
                        tpk_shape_text(&given->shape).text);
    return TPK_OK;
}

static tpk_status build(const graph_call *call) {
    const input_settings *self = call->layer->settings;
    call->outputs->shape = self->shape;
    call->outputs->dtype = self->dtype;
    return TPK_OK;
}

/* It is not traced: its node is a parameter of the program. */
const layer_class tpk_input_class = {.class_name = "InputLayer",
                                     .default_name = "input_layer",
                                     .options_type = "tpk_input_options",
                                     .options_size = sizeof(tpk_input_options),
                                     .settings_size = sizeof(input_settings),
                                     .fields = fields,
                                     .configure = configure,
                                     .build = build};

tpk_node *tpk_input(tpk_graph *graph, const tpk_input_options *options) {
    return tpk_add_layer(graph, &tpk_input_class, options, (tpk_nodes){NULL, 0});
}
