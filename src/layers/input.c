/* InputLayer. */
#include <string.h>

#include "layers/layer.h"

static tpk_shape with_batch(const tpk_input_options *input) {
    tpk_shape shape = {input->shape.rank + 1, {input->batch_size ? input->batch_size : TPK_ANY}};
    memcpy(shape.dims + 1, input->shape.dims, (size_t)input->shape.rank * sizeof *shape.dims);
    return shape;
}

static tpk_status write_batch_shape(config_builder *builder, void *options, config **value) {
    const tpk_input_options *input = options;
    if (input->shape.rank < 1 || input->shape.rank >= TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_SHAPE, "shape has %d dimensions; it needs 1 to %d, without the batch",
                        input->shape.rank, TPK_MAX_RANK - 1);
    tpk_shape shape = with_batch(input);
    *value = tpk_config_new(builder, CONFIG_LIST);
    for (int i = 0; i < shape.rank; i++) {
        const bool open = shape.dims[i] == TPK_ANY;
        if (!open)
            TPK_TRY(tpk_check_size(shape.dims[i], i == 0 ? "batch_size" : "a dimension of shape"));
        tpk_config_append(*value, open ? tpk_config_new(builder, CONFIG_NULL)
                                       : tpk_config_integer(builder, shape.dims[i]));
        shape.dims[i] = open || i == 0 ? 1 : shape.dims[i];
    }
    if (tpk_shape_elements(&shape) < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "shape is %s, which is more than 2^40 elements",
                        tpk_shape_text(&input->shape).text);
    return TPK_OK;
}

static bool read_batch_shape(options_reader *reader, const config *value, void *options) {
    (void)reader;
    tpk_input_options *input = options;
    if (value->kind != CONFIG_LIST || !value->first)
        return false;
    input->batch_size = value->first->integer;
    for (const config *dim = value->first->next; dim; dim = dim->next) {
        if ((dim->kind != CONFIG_INTEGER && dim->kind != CONFIG_NULL) || input->shape.rank == TPK_MAX_RANK)
            return false;
        input->shape.dims[input->shape.rank++] = dim->kind == CONFIG_NULL ? TPK_ANY : dim->integer;
    }
    return true;
}

static tpk_status write_dtype(config_builder *builder, void *options, config **value) {
    const tpk_dtype dtype = ((const tpk_input_options *)options)->dtype;
    if (!tpk_dtype_name(dtype))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "dtype is %d, which is not a tpk_dtype", (int)dtype);
    *value = tpk_config_string(builder, tpk_dtype_name(dtype));
    return TPK_OK;
}

static bool read_dtype(options_reader *reader, const config *value, void *options) {
    (void)reader;
    /* A narrower type's values all fit the one that stands in for it. */
    static const struct {
        const char *name;
        tpk_dtype dtype;
    } dtypes[] = {{"float32", TPK_FLOAT32}, {"float64", TPK_FLOAT64}, {"int32", TPK_INT32},
                  {"int64", TPK_INT64},     {"uint8", TPK_UINT8},     {"bool", TPK_UINT8},
                  {"int8", TPK_INT32},      {"int16", TPK_INT32},     {"uint16", TPK_INT32}};
    for (size_t i = 0; value->string && i < TPK_COUNT(dtypes); i++)
        if (strcmp(dtypes[i].name, value->string) == 0) {
            ((tpk_input_options *)options)->dtype = dtypes[i].dtype;
            return true;
        }
    return value->kind == CONFIG_NULL;
}

static const option_field fields[] = {
    {.key = "batch_shape", .kind = FIELD_OWN, .write = write_batch_shape, .read = read_batch_shape},
    {.key = "dtype", .kind = FIELD_OWN, .write = write_dtype, .read = read_dtype},
    {.key = "sparse", .kind = FIELD_UNSUPPORTED},
    {.key = "ragged", .kind = FIELD_UNSUPPORTED},
    {.key = "optional", .kind = FIELD_UNSUPPORTED},
    {.key = NULL},
};

static tpk_status build(const graph_call *call) {
    const tpk_input_options *self = call->layer->given;
    call->outputs->shape = with_batch(self);
    call->outputs->dtype = self->dtype;
    return TPK_OK;
}

/* It is not traced: its node is a parameter of the program. */
const layer_class tpk_input_class = {.class_name = "InputLayer",
                                     .default_name = "input_layer",
                                     LAYER_OPTIONS(input),
                                     .fields = fields,
                                     .build = build};

tpk_node *tpk_input(tpk_graph *graph, const tpk_input_options *options) {
    return tpk_add_layer(graph, &tpk_input_class, options, (tpk_nodes){NULL, 0});
}
