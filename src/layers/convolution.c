/* Convolutions in 1D and 2D: plain, depthwise, separable and transposed. */
#include "tpukeras/convolution.h"

#include <string.h>

#include "layers/activations.h"
#include "layers/classes.h"
#include "layers/sliding.h"

typedef struct {
    sliding sliding;
    int64_t filters;          /* 0 for a depthwise convolution alone. */
    int64_t depth_multiplier; /* 0 unless it starts with a depthwise one. */
    int64_t groups;
    const char *activation;
    bool use_bias;
} convolution;

/* The rows and the settings that all of the option structs have. */
#define CONVOLUTION_FIELDS(type)                                                                            \
    FIELD(type, kernel_size, FIELD_AXES), FIELD(type, strides, FIELD_AXES, .number = 1),                    \
        FIELD(type, padding, FIELD_NAME, .fallback = "valid"), DATA_FORMAT_FIELD(type),                     \
        FIELD(type, dilation_rate, FIELD_AXES, .number = 1),                                                \
        FIELD(type, activation, FIELD_ACTIVATION, .fallback = "linear"), FIELD(type, use_bias, FIELD_TRUE), \
        WEIGHT_FIELDS(type, bias, "zeros"), FIELD(type, activity_regularizer, FIELD_REGULARIZER)

#define SLIDING_OPTIONS(given)                                                                   \
    .data_format = (given)->data_format, .padding = (given)->padding, .size_key = "kernel_size", \
    .size = &(given)->kernel_size, .strides = &(given)->strides, .dilation_rate = &(given)->dilation_rate

static tpk_status configure(tpk_layer *layer, convolution settings, sliding_options options) {
    convolution *self = layer->settings;
    *self = settings;
    TPK_TRY(tpk_read_sliding(layer, options, &self->sliding));
    const int64_t *stride = self->sliding.stride, *dilation = self->sliding.dilation;
    if (!self->depth_multiplier && stride[HEIGHT] * stride[WIDTH] > 1 &&
        dilation[HEIGHT] * dilation[WIDTH] > 1)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "strides and dilation_rate cannot both be more than 1");
    return TPK_OK;
}

static const option_field plain_fields[] = {
    FIELD(conv_2d, filters, FIELD_SIZE),
    CONVOLUTION_FIELDS(conv_2d),
    FIELD(conv_2d, groups, FIELD_INTEGER, .number = 1),
    WEIGHT_FIELDS(conv_2d, kernel, "glorot_uniform"),
    {.key = NULL},
};

static tpk_status configure_plain(tpk_layer *layer) {
    const tpk_conv_2d_options *given = layer->given;
    TPK_TRY(tpk_check_size(given->groups, "groups"));
    if (given->filters % given->groups != 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "its %lld filters do not divide into %lld groups",
                        (long long)given->filters, (long long)given->groups);
    return configure(layer,
                     (convolution){.filters = given->filters,
                                   .groups = given->groups,
                                   .activation = given->activation,
                                   .use_bias = given->use_bias.value},
                     (sliding_options){SLIDING_OPTIONS(given), .may_be_causal = true});
}

static const option_field depthwise_fields[] = {
    CONVOLUTION_FIELDS(depthwise_conv_2d),
    FIELD(depthwise_conv_2d, depth_multiplier, FIELD_INTEGER, .number = 1),
    WEIGHT_FIELDS(depthwise_conv_2d, depthwise, "glorot_uniform"),
    {.key = NULL},
};

static tpk_status configure_depthwise(tpk_layer *layer) {
    const tpk_depthwise_conv_2d_options *given = layer->given;
    TPK_TRY(tpk_check_size(given->depth_multiplier, "depth_multiplier"));
    return configure(layer,
                     (convolution){.depth_multiplier = given->depth_multiplier,
                                   .groups = 1,
                                   .activation = given->activation,
                                   .use_bias = given->use_bias.value},
                     (sliding_options){SLIDING_OPTIONS(given)});
}

static const option_field separable_fields[] = {
    FIELD(separable_conv_2d, filters, FIELD_SIZE),
    CONVOLUTION_FIELDS(separable_conv_2d),
    FIELD(separable_conv_2d, depth_multiplier, FIELD_INTEGER, .number = 1),
    WEIGHT_FIELDS(separable_conv_2d, depthwise, "glorot_uniform"),
    WEIGHT_FIELDS(separable_conv_2d, pointwise, "glorot_uniform"),
    {.key = NULL},
};

static tpk_status configure_separable(tpk_layer *layer) {
    const tpk_separable_conv_2d_options *given = layer->given;
    TPK_TRY(tpk_check_size(given->depth_multiplier, "depth_multiplier"));
    return configure(layer,
                     (convolution){.filters = given->filters,
                                   .depth_multiplier = given->depth_multiplier,
                                   .groups = 1,
                                   .activation = given->activation,
                                   .use_bias = given->use_bias.value},
                     (sliding_options){SLIDING_OPTIONS(given), .may_be_causal = true});
}

static const option_field transposed_fields[] = {
    FIELD(conv_2d_transpose, filters, FIELD_SIZE),
    CONVOLUTION_FIELDS(conv_2d_transpose),
    FIELD(conv_2d_transpose, output_padding, FIELD_AXES),
    WEIGHT_FIELDS(conv_2d_transpose, kernel, "glorot_uniform"),
    {.key = NULL},
};

static tpk_status configure_transposed(tpk_layer *layer) {
    const tpk_conv_2d_transpose_options *given = layer->given;
    return configure(layer,
                     (convolution){.filters = given->filters,
                                   .groups = 1,
                                   .activation = given->activation,
                                   .use_bias = given->use_bias.value},
                     (sliding_options){SLIDING_OPTIONS(given), .output_padding = &given->output_padding});
}

static tpk_shape kernel_shape(image_layout layout, const int64_t *size, int64_t from, int64_t to) {
    return layout.axes == 1 ? TPK_SHAPE(size[WIDTH], from, to)
                            : TPK_SHAPE(size[HEIGHT], size[WIDTH], from, to);
}

static bool is_separable(const convolution *self) {
    return self->depth_multiplier && self->filters;
}

static tpk_status declare_kernels(tpk_layer *layer, int64_t channels) {
    const convolution *self = layer->settings;
    const image_layout layout = self->sliding.layout;
    const int64_t *size = self->sliding.size;
    if (!self->depth_multiplier) {
        const tpk_shape shape = self->sliding.transposed
                                    ? kernel_shape(layout, size, self->filters, channels)
                                    : kernel_shape(layout, size, channels / self->groups, self->filters);
        return tpk_declare_weight(layer, 0, (weight_request){"kernel", .shape = shape});
    }
    TPK_TRY(tpk_declare_weight(layer, 0,
                               (weight_request){is_separable(self) ? "depthwise_kernel" : "kernel",
                                                kernel_shape(layout, size, channels, self->depth_multiplier),
                                                .role = "depthwise"}));
    const tpk_shape pointwise =
        kernel_shape(layout, (int64_t[]){1, 1}, channels * self->depth_multiplier, self->filters);
    return is_separable(self)
               ? tpk_declare_weight(layer, 1,
                                    (weight_request){"pointwise_kernel", pointwise, .role = "pointwise"})
               : TPK_OK;
}

static tpk_status build(const graph_call *call) {
    const convolution *self = call->layer->settings;
    image_size input;
    TPK_TRY(tpk_build_sliding(&self->sliding, call, &input));
    if (input.channels == TPK_ANY)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "its input has the shape %s, but the number of channels must be known",
                        tpk_shape_text(&call->inputs[0]->shape).text);
    if (input.channels % self->groups != 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its input's %lld channels do not divide into %lld groups",
                        (long long)input.channels, (long long)self->groups);
    TPK_TRY(declare_kernels(call->layer, input.channels));
    tpk_shape *output = &call->outputs->shape;
    const int64_t channels = self->filters ? self->filters : input.channels * self->depth_multiplier;
    output->dims[self->sliding.layout.channels_first ? 1 : output->rank - 1] = channels;
    return self->use_bias ? tpk_declare_weight(call->layer, 1 + is_separable(self),
                                               (weight_request){"bias", .shape = TPK_SHAPE(channels)})
                          : TPK_OK;
}

static ir_value *convolve(const layer_call *call, ir_value *image, const ir_window *windows) {
    const convolution *self = call->layer->settings;
    ir_value *kernel = call->weights[0];
    const int64_t from = kernel->type.dims[kernel->type.rank - 2], to = last_dim(&kernel->type);
    const bool by_channel = self->depth_multiplier != 0;
    const ir_type type = {.rank = 4,
                          .dims = {windows[HEIGHT].size, windows[WIDTH].size, by_channel ? 1 : from,
                                   by_channel ? from * to : to}};
    image = tpk_ir_convolve(image, tpk_ir_reshape(kernel, type), windows, by_channel ? from : self->groups,
                            call->precision | (self->sliding.transposed ? WINDOW_TRANSPOSED : 0U));
    if (!is_separable(self))
        return image;
    const ir_window points[] = {{windows[HEIGHT].output, windows[HEIGHT].output, 1, 1, 1, 0},
                                {windows[WIDTH].output, windows[WIDTH].output, 1, 1, 1, 0}};
    kernel = tpk_ir_reshape(call->weights[1], (ir_type){.rank = 4, .dims = {1, 1, from * to, self->filters}});
    return tpk_ir_convolve(image, kernel, points, 1, call->precision);
}

static void trace(const layer_call *call) {
    const convolution *self = call->layer->settings;
    const image_layout layout = self->sliding.layout;
    ir_value *image = call->outputs[0] = tpk_trace_to_image(layout, call->inputs[0]);
    ir_window windows[IMAGE_AXES];
    if (!tpk_trace_windows(&self->sliding, image, windows))
        return;
    image = convolve(call, image, windows);
    if (self->use_bias)
        image = tpk_ir_add(image, tpk_ir_broadcast(call->weights[1 + is_separable(self)], 0, image->type));
    /* A softmax is over the output's last axis, channels or not. Any other can be fused with the bias. */
    const ir_activation activate = tpk_activation_named(self->activation);
    call->outputs[0] = strstr(self->activation, "softmax") ? activate(tpk_trace_from_image(layout, image))
                                                           : tpk_trace_from_image(layout, activate(image));
}

#define CONVOLUTION_CLASS(keras_name, snake_name, kind, family)                                           \
    {                                                                                                     \
        .class_name = (keras_name), .default_name = (snake_name), LAYER_OPTIONS(kind),                    \
        .settings_size = sizeof(convolution), .fields = family##_fields, .configure = configure_##family, \
        .build = build, .trace = trace                                                                    \
    }

static const layer_class plain[] = {CONVOLUTION_CLASS("Conv1D", "conv1d", conv_1d, plain),
                                    CONVOLUTION_CLASS("Conv2D", "conv2d", conv_2d, plain)};
static const layer_class depthwise[] = {
    CONVOLUTION_CLASS("DepthwiseConv1D", "depthwise_conv1d", depthwise_conv_1d, depthwise),
    CONVOLUTION_CLASS("DepthwiseConv2D", "depthwise_conv2d", depthwise_conv_2d, depthwise)};
static const layer_class separable[] = {
    CONVOLUTION_CLASS("SeparableConv1D", "separable_conv1d", separable_conv_1d, separable),
    CONVOLUTION_CLASS("SeparableConv2D", "separable_conv2d", separable_conv_2d, separable)};
static const layer_class transposed[] = {
    CONVOLUTION_CLASS("Conv1DTranspose", "conv1d_transpose", conv_1d_transpose, transposed),
    CONVOLUTION_CLASS("Conv2DTranspose", "conv2d_transpose", conv_2d_transpose, transposed)};

const layer_class *const tpk_convolution_classes[] = {&plain[0],      &plain[1],      &depthwise[0],
                                                      &depthwise[1],  &separable[0],  &separable[1],
                                                      &transposed[0], &transposed[1], NULL};

tpk_node *tpk_conv_1d(tpk_graph *graph, tpk_node *x, const tpk_conv_1d_options *options) {
    return tpk_add_layer(graph, &plain[0], options, TPK_NODES(x));
}

tpk_node *tpk_conv_2d(tpk_graph *graph, tpk_node *x, const tpk_conv_2d_options *options) {
    return tpk_add_layer(graph, &plain[1], options, TPK_NODES(x));
}

tpk_node *tpk_depthwise_conv_1d(tpk_graph *graph, tpk_node *x, const tpk_depthwise_conv_1d_options *options) {
    return tpk_add_layer(graph, &depthwise[0], options, TPK_NODES(x));
}

tpk_node *tpk_depthwise_conv_2d(tpk_graph *graph, tpk_node *x, const tpk_depthwise_conv_2d_options *options) {
    return tpk_add_layer(graph, &depthwise[1], options, TPK_NODES(x));
}

tpk_node *tpk_separable_conv_1d(tpk_graph *graph, tpk_node *x, const tpk_separable_conv_1d_options *options) {
    return tpk_add_layer(graph, &separable[0], options, TPK_NODES(x));
}

tpk_node *tpk_separable_conv_2d(tpk_graph *graph, tpk_node *x, const tpk_separable_conv_2d_options *options) {
    return tpk_add_layer(graph, &separable[1], options, TPK_NODES(x));
}

tpk_node *tpk_conv_1d_transpose(tpk_graph *graph, tpk_node *x, const tpk_conv_1d_transpose_options *options) {
    return tpk_add_layer(graph, &transposed[0], options, TPK_NODES(x));
}

tpk_node *tpk_conv_2d_transpose(tpk_graph *graph, tpk_node *x, const tpk_conv_2d_transpose_options *options) {
    return tpk_add_layer(graph, &transposed[1], options, TPK_NODES(x));
}
