/* InputLayer. */
#include "layers/layer.h"

typedef struct {
    tpk_shape shape; /* With the batch. */
    tpk_dtype dtype;
} input_config;

static tpk_status configure(void *config, const void *options) {
    const tpk_input_options *given = options;
    input_config *self = config;
    if (!tpk_dtype_name(given->dtype))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "dtype is %d, which is not a tpk_dtype", (int)given->dtype);
    if (given->shape.rank < 1 || given->shape.rank >= TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "shape has %d dimensions; it needs 1 to %d, without the batch",
                        given->shape.rank, TPK_MAX_RANK - 1);
    if (given->batch_size != 0 && given->batch_size != TPK_ANY)
        TPK_TRY(tpk_check_size(given->batch_size, "batch_size"));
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

static tpk_status build(tpk_layer *layer, const tpk_node *x, tpk_node *output) {
    (void)x;
    const input_config *self = layer->config;
    output->shape = self->shape;
    output->dtype = self->dtype;
    return TPK_OK;
}

/* It is not traced: its node is a parameter of the program. */
const layer_class tpk_input_class = {.class_name = "InputLayer",
                                     .default_name = "input_layer",
                                     .options_type = "tpk_input_options",
                                     .options_size = sizeof(tpk_input_options),
                                     .config_size = sizeof(input_config),
                                     .configure = configure,
                                     .build = build};

tpk_node *tpk_input(tpk_graph *graph, const tpk_input_options *options) {
    return tpk_add_layer(graph, &tpk_input_class, options, NULL);
}
