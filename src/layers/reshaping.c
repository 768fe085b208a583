/* Flatten, Reshape, Permute and RepeatVector. */
#include "tpukeras/reshaping.h"

#include "layers/classes.h"
#include "layers/image_layout.h"

/* TPK_ANY if a size is open. */
static int64_t row_elements(const tpk_shape *shape) {
    for (int i = 1; i < shape->rank; i++)
        if (shape->dims[i] == TPK_ANY)
            return TPK_ANY;
    return checked_product(shape->dims + 1, shape->rank - 1);
}

static const option_field flatten_fields[] = {DATA_FORMAT_FIELD(flatten), {.key = NULL}};

static tpk_status build_flatten(const graph_call *call) {
    const tpk_flatten_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    call->outputs->shape = TPK_SHAPE(x->dims[0], row_elements(x));
    return tpk_check_data_format(self->data_format);
}

static void trace_flatten(const layer_call *call) {
    const tpk_flatten_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    const ir_type flat = {
        .rows = x->type.rows, .rank = 2, .dims = {x->type.dims[0], span(&x->type, 1, x->type.rank)}};
    if (tpk_is_channels_first(self->data_format) && x->type.rank > 2)
        x = tpk_trace_move_axis(x, 1, x->type.rank - 1);
    call->outputs[0] = tpk_ir_reshape(x, flat);
}

static const layer_class flatten_class = {.class_name = "Flatten",
                                          .default_name = "flatten",
                                          LAYER_OPTIONS(flatten),
                                          .fields = flatten_fields,
                                          .build = build_flatten,
                                          .trace = trace_flatten};

static tpk_status write_target(config_builder *builder, void *options, config **value) {
    const tpk_shape *target = &((const tpk_reshape_options *)options)->target_shape;
    if (target->rank < 0 || target->rank >= TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "target_shape has %d items; it may have up to %d", target->rank,
                        TPK_MAX_RANK - 1);
    int open = 0;
    for (int i = 0; i < target->rank; i++)
        if (target->dims[i] != TPK_ANY)
            TPK_TRY(tpk_check_size(target->dims[i], "a size of target_shape"));
        else if (open++ > 0)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "target_shape %s has more than one open size",
                            tpk_shape_text(target).text);
    *value = tpk_write_integers(builder, target);
    return TPK_OK;
}

static bool read_target(options_reader *reader, const config *value, void *options) {
    (void)reader;
    tpk_shape *target = &((tpk_reshape_options *)options)->target_shape;
    for (const config *size = value->first; size; size = size->next) {
        if (size->kind != CONFIG_INTEGER || target->rank == TPK_MAX_RANK)
            return false;
        target->dims[target->rank++] = size->integer;
    }
    return value->kind == CONFIG_LIST;
}

static const option_field reshape_fields[] = {
    {.key = "target_shape", .kind = FIELD_OWN, .write = write_target, .read = read_target}, {.key = NULL}};

static tpk_status find_reshaped(const tpk_shape *x, const tpk_shape *target, tpk_shape *reshaped) {
    *reshaped = (tpk_shape){target->rank + 1, {x->dims[0]}};
    for (int i = 0; i < target->rank; i++)
        reshaped->dims[i + 1] = target->dims[i];
    if (row_elements(x) == TPK_ANY || tpk_fit_sizes(reshaped->dims + 1, target->rank, row_elements(x)))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_SHAPE, "its input has the shape %s, whose rows do not fit the target_shape %s",
                    tpk_shape_text(x).text, tpk_shape_text(target).text);
}

static tpk_status build_reshape(const graph_call *call) {
    const tpk_reshape_options *self = call->layer->given;
    return find_reshaped(&call->inputs[0]->shape, &self->target_shape, &call->outputs->shape);
}

static void trace_reshape(const layer_call *call) {
    const tpk_reshape_options *self = call->layer->given;
    ir_value *x = call->outputs[0] = call->inputs[0];
    const tpk_shape given = tpk_shape_of_type(&x->type);
    tpk_shape shape;
    if (!tpk_trace_check(x, find_reshaped(&given, &self->target_shape, &shape)))
        return;
    call->outputs[0] = tpk_ir_reshape(x, tpk_type_with_rows_of(&x->type, &shape));
}

static const layer_class reshape_class = {.class_name = "Reshape",
                                          .default_name = "reshape",
                                          LAYER_OPTIONS(reshape),
                                          .fields = reshape_fields,
                                          .build = build_reshape,
                                          .trace = trace_reshape};

static const option_field permute_fields[] = {FIELD(permute, dims, FIELD_SHAPE), {.key = NULL}};

static tpk_status build_permute(const graph_call *call) {
    const tpk_shape *dims = &((const tpk_permute_options *)call->layer->given)->dims,
                    *x = &call->inputs[0]->shape;
    if (dims->rank == 0 || dims->rank != x->rank - 1 || !tpk_is_permutation(dims, 1))
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "dims is %s; it must name each axis of its input's shape %s once, apart from 0",
                        tpk_shape_text(dims).text, tpk_shape_text(x).text);
    for (int i = 0; i < dims->rank; i++)
        call->outputs->shape.dims[i + 1] = x->dims[dims->dims[i]];
    return TPK_OK;
}

static void trace_permute(const layer_call *call) {
    const tpk_permute_options *self = call->layer->given;
    int64_t order[TPK_MAX_RANK] = {0};
    for (int i = 0; i < self->dims.rank; i++)
        order[i + 1] = self->dims.dims[i];
    call->outputs[0] = tpk_ir_transpose(call->inputs[0], order);
}

static const layer_class permute_class = {.class_name = "Permute",
                                          .default_name = "permute",
                                          LAYER_OPTIONS(permute),
                                          .fields = permute_fields,
                                          .build = build_permute,
                                          .trace = trace_permute};

static const option_field repeat_fields[] = {FIELD(repeat_vector, n, FIELD_SIZE), {.key = NULL}};

static tpk_status build_repeat(const graph_call *call) {
    const tpk_repeat_vector_options *self = call->layer->given;
    const tpk_shape *x = &call->inputs[0]->shape;
    call->outputs->shape = TPK_SHAPE(x->dims[0], self->n, x->dims[1]);
    return tpk_check_rank(x, 2, "(batch, features)");
}

static void trace_repeat(const layer_call *call) {
    const tpk_repeat_vector_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    call->outputs[0] = tpk_ir_broadcast(x, 1, tpk_type_insert(x->type, 1, self->n));
}

static const layer_class repeat_class = {.class_name = "RepeatVector",
                                         .default_name = "repeat_vector",
                                         LAYER_OPTIONS(repeat_vector),
                                         .fields = repeat_fields,
                                         .build = build_repeat,
                                         .trace = trace_repeat};

const layer_class *const tpk_reshaping_classes[] = {&flatten_class, &reshape_class, &permute_class,
                                                    &repeat_class, NULL};

tpk_node *tpk_flatten(tpk_graph *graph, tpk_node *x, const tpk_flatten_options *options) {
    return tpk_add_layer(graph, &flatten_class, options, TPK_NODES(x));
}

tpk_node *tpk_reshape(tpk_graph *graph, tpk_node *x, const tpk_reshape_options *options) {
    return tpk_add_layer(graph, &reshape_class, options, TPK_NODES(x));
}

tpk_node *tpk_permute(tpk_graph *graph, tpk_node *x, const tpk_permute_options *options) {
    return tpk_add_layer(graph, &permute_class, options, TPK_NODES(x));
}

tpk_node *tpk_repeat_vector(tpk_graph *graph, tpk_node *x, const tpk_repeat_vector_options *options) {
    return tpk_add_layer(graph, &repeat_class, options, TPK_NODES(x));
}
