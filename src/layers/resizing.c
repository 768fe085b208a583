/* Layers that give an image another size: UpSampling, Resizing and CenterCrop. */
#include "layers/resizing.h"

#include <string.h>

#include "base/text.h"
#include "layers/classes.h"
#include "tpukeras/reshaping.h"

static ir_value *resample(ir_value *image, const int64_t *lengths, const interpolation *method,
                          bool antialias) {
    ir_module *module = graph_of(image)->module;
    for (int axis = 0; axis < IMAGE_AXES && module->status == TPK_OK; axis++) {
        const int64_t length = image->type.dims[1 + axis];
        band *weights = tpk_ir_allocate(module, 1, sizeof *weights);
        if (weights && tpk_trace_check(image, tpk_resize_band(&module->memory, method, antialias, length,
                                                              lengths[axis], weights)))
            image = tpk_ir_resample(image, 1 + axis, weights);
    }
    return image;
}

typedef struct {
    image_layout layout;
    int64_t factor[IMAGE_AXES];
    const interpolation *method; /* NULL for "nearest" and TF1_BILINEAR. */
    bool from_corners;           /* The latter. */
} up_sampling;

static const option_field steps_fields[] = {FIELD(up_sampling_1d, size, FIELD_INTEGER, .number = 2),
                                            {.key = NULL}};

static tpk_status configure_steps(tpk_layer *layer) {
    const tpk_up_sampling_1d_options *given = layer->given;
    *(up_sampling *)layer->settings = (up_sampling){{.axes = 1}, .factor = {1, given->size}};
    return tpk_check_size(given->size, "size");
}

static const option_field pixels_fields[] = {
    FIELD(up_sampling_2d, size, FIELD_AXES, .number = 2),
    DATA_FORMAT_FIELD(up_sampling_2d),
    FIELD(up_sampling_2d, interpolation, FIELD_NAME, .fallback = "nearest"),
    {.key = NULL},
};

static tpk_status configure_pixels(tpk_layer *layer) {
    const tpk_up_sampling_2d_options *given = layer->given;
    up_sampling *self = layer->settings;
    self->from_corners = strcmp(given->interpolation, TF1_BILINEAR) == 0;
    if (!self->from_corners && strcmp(given->interpolation, "nearest") != 0 &&
        !(self->method = tpk_find_interpolation(given->interpolation)))
        return TPK_ERROR_ARGUMENT;
    TPK_TRY(tpk_read_layout(layer, given->data_format, &self->layout));
    return tpk_read_sizes(self->layout, "size", &given->size, 1, self->factor);
}

static image_size enlarged(const up_sampling *self, image_size size) {
    for (int axis = 0; axis < IMAGE_AXES; axis++)
        size.length[axis] *= size.length[axis] == TPK_ANY ? 1 : self->factor[axis];
    return size;
}

static tpk_status build_up(const graph_call *call) {
    const up_sampling *self = call->layer->settings;
    image_size size;
    TPK_TRY(tpk_measure_image(self->layout, &call->inputs[0]->shape, &size));
    return tpk_resize_shape(self->layout, enlarged(self, size), &call->outputs->shape);
}

/* Output i is at input i / factor. Past the last input, that one is repeated. */
static ir_value *stretch_from_corners(ir_value *image, int axis, int64_t factor) {
    const int64_t inputs = image->type.dims[1 + axis], outputs = inputs * factor, taps = min64(inputs, 2);
    int32_t *first = NULL;
    float *weights = NULL;
    const band *map =
        tpk_ir_band(graph_of(image)->module, (band){inputs, outputs, .taps = taps}, &first, &weights);
    if (!map)
        return image;
    for (int64_t i = 0; i < outputs; i++) {
        first[i] = (int32_t)min64(i / factor, inputs - taps);
        const float share = i / factor < inputs - 1 ? (float)(i % factor) / (float)factor : 1;
        weights[i * taps] = 1 - share;
        weights[(i + 1) * taps - 1] = share;
    }
    return tpk_ir_resample(image, 1 + axis, map);
}

static void trace_up(const layer_call *call) {
    const up_sampling *self = call->layer->settings;
    ir_value *image = call->outputs[0] = tpk_trace_to_image(self->layout, call->inputs[0]);
    const image_size given = size_of_image(image), made = enlarged(self, given);
    if (!tpk_trace_check(image, tpk_resize_shape(self->layout, made, &(tpk_shape){0})))
        return;
    ir_window tiles[IMAGE_AXES];
    for (int axis = 0; axis < IMAGE_AXES; axis++)
        tiles[axis] =
            (ir_window){made.length[axis], given.length[axis], self->factor[axis], self->factor[axis], 1, 0};
    if (self->from_corners)
        image = stretch_from_corners(stretch_from_corners(image, HEIGHT, self->factor[HEIGHT]), WIDTH,
                                     self->factor[WIDTH]);
    else if (self->method)
        image = resample(image, made.length, self->method, false);
    else
        image = tpk_ir_window_sum(image, tiles, WINDOW_TRANSPOSED);
    call->outputs[0] = tpk_trace_from_image(self->layout, image);
}

static const layer_class steps_class = {.class_name = "UpSampling1D",
                                        .default_name = "up_sampling1d",
                                        LAYER_OPTIONS(up_sampling_1d),
                                        .settings_size = sizeof(up_sampling),
                                        .fields = steps_fields,
                                        .configure = configure_steps,
                                        .build = build_up,
                                        .trace = trace_up};

static const layer_class pixels_class = {.class_name = "UpSampling2D",
                                         .default_name = "up_sampling2d",
                                         LAYER_OPTIONS(up_sampling_2d),
                                         .settings_size = sizeof(up_sampling),
                                         .fields = pixels_fields,
                                         .configure = configure_pixels,
                                         .build = build_up,
                                         .trace = trace_up};

tpk_status tpk_build_target(const graph_call *call) {
    const image_target *self = call->layer->settings;
    image_size size;
    TPK_TRY(tpk_measure_image(self->layout, &call->inputs[0]->shape, &size));
    return tpk_resize_shape(self->layout,
                            (image_size){{self->length[HEIGHT], self->length[WIDTH]}, size.channels},
                            &call->outputs->shape);
}

static ir_value *crop_to_aspect(ir_value *image, const int64_t *target) {
    const image_size size = size_of_image(image);
    int64_t before[IMAGE_AXES], after[IMAGE_AXES];
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const axis_part kept =
            tpk_aspect_crop(size.length[axis], size.length[!axis], target[axis], target[!axis]);
        before[axis] = -kept.first;
        after[axis] = kept.first + kept.length - size.length[axis];
    }
    return tpk_ir_pad(image, before, after);
}

ir_value *tpk_trace_cropped_resize(const image_target *target, ir_value *image) {
    return resample(crop_to_aspect(image, target->length), target->length, tpk_find_interpolation(NULL),
                    false);
}

/* As in Keras, the sizes are worked out in float32, and the two borders are equal even if one is
 * left over. */
static ir_value *pad_to_aspect(ir_value *image, const int64_t *target, double filler) {
    const image_size size = size_of_image(image);
    int64_t border[IMAGE_AXES];
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const int64_t wanted = (int64_t)((float)(size.length[!axis] * target[axis]) / (float)target[!axis]);
        border[axis] = max64(wanted - size.length[axis], 0) / 2;
    }
    ir_value *padded = tpk_ir_pad(image, border, border);
    if (filler == 0)
        return padded;
    ir_value *inside = tpk_ir_pad(tpk_ir_constant_like(image, 1), border, border);
    return tpk_ir_select(tpk_trace_differs(inside, 0), padded, tpk_ir_constant_like(padded, filler));
}

static bool read_fill_mode(options_reader *reader, const config *value, void *options) {
    (void)reader, (void)options;
    return text_is(value->string, "constant");
}

static tpk_status write_fill_mode(config_builder *builder, void *options, config **value) {
    (void)options;
    *value = tpk_config_string(builder, "constant");
    return TPK_OK;
}

static const option_field resizing_fields[] = {
    FIELD(resizing, height, FIELD_SIZE),
    FIELD(resizing, width, FIELD_SIZE),
    FIELD(resizing, interpolation, FIELD_NAME, .fallback = "bilinear"),
    FIELD(resizing, crop_to_aspect_ratio, FIELD_FALSE),
    FIELD(resizing, pad_to_aspect_ratio, FIELD_FALSE),
    {.key = "fill_mode", .kind = FIELD_OWN, .write = write_fill_mode, .read = read_fill_mode},
    FIELD(resizing, fill_value, FIELD_REAL),
    FIELD(resizing, antialias, FIELD_FALSE),
    DATA_FORMAT_FIELD(resizing),
    IGNORED_FIELD("bounding_box_format"),
    {.key = NULL},
};

static tpk_status configure_resizing(tpk_layer *layer) {
    const tpk_resizing_options *given = layer->given;
    image_target *self = layer->settings;
    *self = (image_target){.length = {given->height, given->width}};
    if (given->crop_to_aspect_ratio && given->pad_to_aspect_ratio)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it cannot both crop_to_aspect_ratio and pad_to_aspect_ratio");
    return tpk_find_interpolation(given->interpolation)
               ? tpk_read_layout(layer, given->data_format, &self->layout)
               : TPK_ERROR_ARGUMENT;
}

static void trace_resizing(const layer_call *call) {
    const tpk_resizing_options *given = call->layer->given;
    const image_target *self = call->layer->settings;
    ir_value *image = tpk_trace_to_image(self->layout, call->inputs[0]);
    if (given->crop_to_aspect_ratio)
        image = crop_to_aspect(image, self->length);
    if (given->pad_to_aspect_ratio)
        image = pad_to_aspect(image, self->length, given->fill_value);
    image = resample(image, self->length, tpk_find_interpolation(given->interpolation), given->antialias);
    call->outputs[0] = tpk_trace_from_image(self->layout, image);
}

static const layer_class resizing_class = {.class_name = "Resizing",
                                           .default_name = "resizing",
                                           LAYER_OPTIONS(resizing),
                                           .settings_size = sizeof(image_target),
                                           .fields = resizing_fields,
                                           .configure = configure_resizing,
                                           .build = tpk_build_target,
                                           .trace = trace_resizing};

static const option_field center_fields[] = {FIELD(center_crop, height, FIELD_SIZE),
                                             FIELD(center_crop, width, FIELD_SIZE),
                                             DATA_FORMAT_FIELD(center_crop),
                                             {.key = NULL}};

static tpk_status configure_center(tpk_layer *layer) {
    const tpk_center_crop_options *given = layer->given;
    image_target *self = layer->settings;
    *self = (image_target){.length = {given->height, given->width}};
    return tpk_read_layout(layer, given->data_format, &self->layout);
}

static void trace_center(const layer_call *call) {
    const image_target *self = call->layer->settings;
    ir_value *image = tpk_trace_to_image(self->layout, call->inputs[0]);
    const int64_t down = self->length[HEIGHT] - image->type.dims[1],
                  across = self->length[WIDTH] - image->type.dims[2];
    image = down > 0 || across > 0 ? tpk_trace_cropped_resize(self, image)
                                   : tpk_ir_pad(image, (int64_t[]){down / 2, across / 2},
                                                (int64_t[]){down - down / 2, across - across / 2});
    call->outputs[0] = tpk_trace_from_image(self->layout, image);
}

static const layer_class center_class = {.class_name = "CenterCrop",
                                         .default_name = "center_crop",
                                         LAYER_OPTIONS(center_crop),
                                         .settings_size = sizeof(image_target),
                                         .fields = center_fields,
                                         .configure = configure_center,
                                         .build = tpk_build_target,
                                         .trace = trace_center};

const layer_class *const tpk_resizing_classes[] = {&steps_class, &pixels_class, &resizing_class,
                                                   &center_class, NULL};

tpk_node *tpk_up_sampling_1d(tpk_graph *graph, tpk_node *x, const tpk_up_sampling_1d_options *options) {
    return tpk_add_layer(graph, &steps_class, options, TPK_NODES(x));
}

tpk_node *tpk_up_sampling_2d(tpk_graph *graph, tpk_node *x, const tpk_up_sampling_2d_options *options) {
    return tpk_add_layer(graph, &pixels_class, options, TPK_NODES(x));
}

tpk_node *tpk_resizing(tpk_graph *graph, tpk_node *x, const tpk_resizing_options *options) {
    return tpk_add_layer(graph, &resizing_class, options, TPK_NODES(x));
}

tpk_node *tpk_center_crop(tpk_graph *graph, tpk_node *x, const tpk_center_crop_options *options) {
    return tpk_add_layer(graph, &center_class, options, TPK_NODES(x));
}
