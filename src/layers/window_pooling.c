/* Max and average pooling over windows, in 1D and 2D. */
#include "layers/classes.h"
#include "layers/sliding.h"
#include "tpukeras/pooling.h"

static const option_field fields[] = {
    FIELD(max_pooling_2d, pool_size, FIELD_AXES, .number = 2),
    FIELD(max_pooling_2d, strides, FIELD_AXES),
    FIELD(max_pooling_2d, padding, FIELD_NAME, .fallback = "valid"),
    DATA_FORMAT_FIELD(max_pooling_2d),
    {.key = NULL},
};

static tpk_status configure(tpk_layer *layer) {
    const tpk_max_pooling_2d_options *given = layer->given;
    const sliding_options options = {given->data_format, given->padding, "pool_size", &given->pool_size,
                                     .strides = given->strides.rank ? &given->strides : &given->pool_size};
    return tpk_read_sliding(layer, options, layer->settings);
}

static tpk_status build(const graph_call *call) {
    image_size input;
    return tpk_build_sliding(call->layer->settings, call, &input);
}

/* Padding does not count. */
static ir_value *average_pool(ir_value *image, const ir_window *windows) {
    ir_value *sums = tpk_ir_window_sum(image, windows, 0);
    if (padding_after(&windows[HEIGHT]) <= 0 && padding_after(&windows[WIDTH]) <= 0)
        return tpk_ir_scale(sums, 1 / (double)(windows[HEIGHT].size * windows[WIDTH].size));
    const ir_type plane = {.rank = 4, .dims = {1, windows[HEIGHT].input, windows[WIDTH].input, 1}};
    ir_value *counts = tpk_ir_window_sum(tpk_ir_constant(graph_of(image), plane, 1), windows, 0);
    counts = tpk_ir_reshape(counts,
                            (ir_type){.rank = 3, .dims = {windows[HEIGHT].output, windows[WIDTH].output, 1}});
    return tpk_ir_divide(sums, tpk_ir_expand(counts, sums->type));
}

static void trace(const layer_call *call, ir_value *(*pool)(ir_value *image, const ir_window *windows)) {
    const sliding *self = call->layer->settings;
    ir_value *image = call->outputs[0] = tpk_trace_to_image(self->layout, call->inputs[0]);
    ir_window windows[IMAGE_AXES];
    if (tpk_trace_windows(self, image, windows))
        call->outputs[0] = tpk_trace_from_image(self->layout, pool(image, windows));
}

static void trace_max(const layer_call *call) {
    trace(call, tpk_ir_max_pool);
}

static void trace_average(const layer_call *call) {
    trace(call, average_pool);
}

#define POOLING_CLASS(keras_name, snake_name, kind, tracer)                                         \
    {                                                                                               \
        .class_name = (keras_name), .default_name = (snake_name), LAYER_OPTIONS(kind),              \
        .settings_size = sizeof(sliding), .fields = fields, .configure = configure, .build = build, \
        .trace = (tracer)                                                                           \
    }

static const layer_class largest[] = {
    POOLING_CLASS("MaxPooling1D", "max_pooling1d", max_pooling_1d, trace_max),
    POOLING_CLASS("MaxPooling2D", "max_pooling2d", max_pooling_2d, trace_max)};
static const layer_class average[] = {
    POOLING_CLASS("AveragePooling1D", "average_pooling1d", average_pooling_1d, trace_average),
    POOLING_CLASS("AveragePooling2D", "average_pooling2d", average_pooling_2d, trace_average)};

const layer_class *const tpk_window_pooling_classes[] = {&largest[0], &largest[1], &average[0], &average[1],
                                                         NULL};

tpk_node *tpk_max_pooling_1d(tpk_graph *graph, tpk_node *x, const tpk_max_pooling_1d_options *options) {
    return tpk_add_layer(graph, &largest[0], options, TPK_NODES(x));
}

tpk_node *tpk_max_pooling_2d(tpk_graph *graph, tpk_node *x, const tpk_max_pooling_2d_options *options) {
    return tpk_add_layer(graph, &largest[1], options, TPK_NODES(x));
}

tpk_node *tpk_average_pooling_1d(tpk_graph *graph, tpk_node *x,
                                 const tpk_average_pooling_1d_options *options) {
    return tpk_add_layer(graph, &average[0], options, TPK_NODES(x));
}

tpk_node *tpk_average_pooling_2d(tpk_graph *graph, tpk_node *x,
                                 const tpk_average_pooling_2d_options *options) {
    return tpk_add_layer(graph, &average[1], options, TPK_NODES(x));
}
