/* Global pooling over a sequence's steps. */
#include "tpukeras/pooling.h"

#include "layers/axes.h"
#include "layers/classes.h"

typedef struct {
    int steps_axis;
    bool keepdims;
} pooling;

static tpk_status configure(tpk_layer *layer, const char *data_format, bool keepdims) {
    *(pooling *)layer->settings = (pooling){tpk_is_channels_first(data_format) ? 2 : 1, keepdims};
    return tpk_check_data_format(data_format);
}

static tpk_status build(const graph_call *call) {
    const pooling *self = call->layer->settings;
    const tpk_shape *x = &call->inputs[0]->shape;
    TPK_TRY(tpk_check_rank(x, 3,
                           self->steps_axis == 1 ? "(batch, steps, features)" : "(batch, features, steps)"));
    if (self->keepdims)
        call->outputs->shape.dims[self->steps_axis] = 1;
    else
        call->outputs->shape = TPK_SHAPE(x->dims[0], x->dims[3 - self->steps_axis]);
    return TPK_OK;
}

static void give(const layer_call *call, ir_value *pooled) {
    const pooling *self = call->layer->settings;
    call->outputs[0] = self->keepdims
                           ? tpk_ir_reshape(pooled, with_dim(call->inputs[0]->type, self->steps_axis, 1))
                           : pooled;
}

static const option_field average_fields[] = {
    FIELD(global_average_pooling_1d, data_format, FIELD_NAME, .fallback = "channels_last"),
    FIELD(global_average_pooling_1d, keepdims, FIELD_FALSE),
    {.key = NULL},
};

static tpk_status configure_average(tpk_layer *layer) {
    const tpk_global_average_pooling_1d_options *given = layer->given;
    return configure(layer, given->data_format, given->keepdims);
}

/* A row without steps, such as one that pads the batch, gives 0 where Keras's would give NaN. */
static void trace_average(const layer_call *call) {
    const int axis = ((const pooling *)call->layer->settings)->steps_axis;
    ir_value *x = call->inputs[0], *mask = call->masks[0];
    if (!mask) {
        give(call, tpk_ir_scale(tpk_ir_reduce_sum(x, axis, 1), 1 / (double)x->type.dims[axis]));
        return;
    }
    x = tpk_trace_move_axis(x, axis, 1);
    mask = tpk_trace_spread(mask, tpk_type_remove(x->type, 2, 1));
    ir_value *sum = tpk_ir_reduce_sum(tpk_trace_fill_masked(x, mask, 0), 1, 1);
    ir_value *count = tpk_ir_reduce_sum(tpk_ir_convert(mask, IR_F32), 1, 1);
    count = tpk_ir_binary(MAP_MAXIMUM, count, tpk_ir_constant_like(count, 1));
    give(call, tpk_ir_divide(sum, tpk_trace_spread(count, sum->type)));
}

static const layer_class average_class = {.class_name = "GlobalAveragePooling1D",
                                          .default_name = "global_average_pooling1d",
                                          LAYER_OPTIONS(global_average_pooling_1d),
                                          .settings_size = sizeof(pooling),
                                          .fields = average_fields,
                                          .takes_mask = true,
                                          .configure = configure_average,
                                          .build = build,
                                          .trace = trace_average};

static const option_field max_fields[] = {
    FIELD(global_max_pooling_1d, data_format, FIELD_NAME, .fallback = "channels_last"),
    FIELD(global_max_pooling_1d, keepdims, FIELD_FALSE),
    {.key = NULL},
};

static tpk_status configure_max(tpk_layer *layer) {
    const tpk_global_max_pooling_1d_options *given = layer->given;
    return configure(layer, given->data_format, given->keepdims);
}

static void trace_max(const layer_call *call) {
    give(call, tpk_ir_reduce_max(call->inputs[0], ((const pooling *)call->layer->settings)->steps_axis));
}

static const layer_class max_class = {.class_name = "GlobalMaxPooling1D",
                                      .default_name = "global_max_pooling1d",
                                      LAYER_OPTIONS(global_max_pooling_1d),
                                      .settings_size = sizeof(pooling),
                                      .fields = max_fields,
                                      .configure = configure_max,
                                      .build = build,
                                      .trace = trace_max};

const layer_class *const tpk_pooling_classes[] = {&average_class, &max_class, NULL};

tpk_node *tpk_global_average_pooling_1d(tpk_graph *graph, tpk_node *x,
                                        const tpk_global_average_pooling_1d_options *options) {
    return tpk_add_layer(graph, &average_class, options, TPK_NODES(x));
}

tpk_node *tpk_global_max_pooling_1d(tpk_graph *graph, tpk_node *x,
                                    const tpk_global_max_pooling_1d_options *options) {
    return tpk_add_layer(graph, &max_class, options, TPK_NODES(x));
}
