/* Global pooling, over a sequence's steps or an image's pixels. */
#include "layers/classes.h"
#include "layers/image_layout.h"
#include "tpukeras/pooling.h"

typedef struct {
    image_layout layout;
    bool keepdims;
} pooling;

static const option_field average_fields[] = {
    DATA_FORMAT_FIELD(global_average_pooling_1d),
    FIELD(global_average_pooling_1d, keepdims, FIELD_FALSE),
    {.key = NULL},
};

static const option_field max_fields[] = {
    DATA_FORMAT_FIELD(global_max_pooling_1d),
    FIELD(global_max_pooling_1d, keepdims, FIELD_FALSE),
    {.key = NULL},
};

static tpk_status configure(tpk_layer *layer, const char *data_format, bool keepdims) {
    pooling *self = layer->settings;
    self->keepdims = keepdims;
    return tpk_read_layout(layer, data_format, &self->layout);
}

static tpk_status configure_average(tpk_layer *layer) {
    const tpk_global_average_pooling_1d_options *given = layer->given;
    return configure(layer, given->data_format, given->keepdims);
}

static tpk_status configure_max(tpk_layer *layer) {
    const tpk_global_max_pooling_1d_options *given = layer->given;
    return configure(layer, given->data_format, given->keepdims);
}

static tpk_status build(const graph_call *call) {
    const pooling *self = call->layer->settings;
    tpk_shape *shape = &call->outputs->shape;
    image_size input;
    TPK_TRY(tpk_measure_image(self->layout, shape, &input));
    if (self->keepdims)
        return tpk_resize_shape(self->layout, (image_size){{1, 1}, input.channels}, shape);
    *shape = TPK_SHAPE(shape->dims[0], input.channels);
    return TPK_OK;
}

static int first_pooled_axis(const pooling *self) {
    return self->layout.channels_first ? 2 : 1;
}

static void give(const layer_call *call, ir_value *pooled) {
    const pooling *self = call->layer->settings;
    ir_type kept = call->inputs[0]->type;
    for (int i = 0; i < self->layout.axes; i++)
        kept.dims[first_pooled_axis(self) + i] = 1;
    call->outputs[0] = self->keepdims ? tpk_ir_reshape(pooled, kept) : pooled;
}

/* A row without steps, such as one that pads the batch, gives 0 where Keras's would give NaN. */
static void trace_average(const layer_call *call) {
    const pooling *self = call->layer->settings;
    const int axis = first_pooled_axis(self), axes = self->layout.axes;
    ir_value *x = call->inputs[0], *mask = call->masks[0];
    if (!mask || axes > 1) {
        give(call, tpk_ir_reduce_mean(x, axis, axes));
        return;
    }
    x = tpk_trace_move_axis(x, axis, 1);
    mask = tpk_trace_spread(mask, tpk_type_remove(x->type, 2, 1));
    ir_value *sum = tpk_ir_reduce_sum(tpk_trace_fill_masked(x, mask, 0), 1, 1);
    ir_value *count = tpk_ir_reduce_sum(tpk_ir_convert(mask, IR_F32), 1, 1);
    count = tpk_ir_at_least(count, 1);
    give(call, tpk_ir_divide(sum, tpk_trace_spread(count, sum->type)));
}

static void trace_max(const layer_call *call) {
    const pooling *self = call->layer->settings;
    const int axis = first_pooled_axis(self);
    give(call, tpk_ir_reduce_max(tpk_join_axes(call->inputs[0], axis, self->layout.axes), axis));
}

#define POOLING_CLASS(keras_name, snake_name, kind, family)                                       \
    .class_name = (keras_name), .default_name = (snake_name), LAYER_OPTIONS(kind),                \
    .settings_size = sizeof(pooling), .fields = family##_fields, .configure = configure_##family, \
    .build = build, .trace = trace_##family

static const layer_class average[] = {
    {POOLING_CLASS("GlobalAveragePooling1D", "global_average_pooling1d", global_average_pooling_1d, average),
     .takes_mask = true},
    {POOLING_CLASS("GlobalAveragePooling2D", "global_average_pooling2d", global_average_pooling_2d,
                   average)}};
static const layer_class largest[] = {
    {POOLING_CLASS("GlobalMaxPooling1D", "global_max_pooling1d", global_max_pooling_1d, max)},
    {POOLING_CLASS("GlobalMaxPooling2D", "global_max_pooling2d", global_max_pooling_2d, max)}};

const layer_class *const tpk_global_pooling_classes[] = {&average[0], &average[1], &largest[0], &largest[1],
                                                         NULL};

tpk_node *tpk_global_average_pooling_1d(tpk_graph *graph, tpk_node *x,
                                        const tpk_global_average_pooling_1d_options *options) {
    return tpk_add_layer(graph, &average[0], options, TPK_NODES(x));
}

tpk_node *tpk_global_average_pooling_2d(tpk_graph *graph, tpk_node *x,
                                        const tpk_global_average_pooling_2d_options *options) {
    return tpk_add_layer(graph, &average[1], options, TPK_NODES(x));
}

tpk_node *tpk_global_max_pooling_1d(tpk_graph *graph, tpk_node *x,
                                    const tpk_global_max_pooling_1d_options *options) {
    return tpk_add_layer(graph, &largest[0], options, TPK_NODES(x));
}

tpk_node *tpk_global_max_pooling_2d(tpk_graph *graph, tpk_node *x,
                                    const tpk_global_max_pooling_2d_options *options) {
    return tpk_add_layer(graph, &largest[1], options, TPK_NODES(x));
}
