/* ZeroPadding and Cropping, in 1D and 2D. */
#include "layers/classes.h"
#include "layers/image_layout.h"
#include "tpukeras/reshaping.h"

/* What is added at each end of each axis: a negative number crops. */
typedef struct {
    image_layout layout;
    int64_t before[IMAGE_AXES], after[IMAGE_AXES];
} borders;

enum { SIDES = 4 };

/* Keras has four sizes as two pairs. */
static tpk_status write_sides(config_builder *builder, const char *key, const tpk_shape *sides,
                              config **value) {
    if (sides->rank != 1 && sides->rank != 2 && sides->rank != SIDES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %d sizes; it needs 1, 2 or, in 2D, 4", key, sides->rank);
    config *list = *value =
        sides->rank == 1 ? tpk_config_integer(builder, sides->dims[0]) : tpk_config_new(builder, CONFIG_LIST);
    for (int i = 0; i < sides->rank; i++) {
        if (sides->dims[i] < 0 || sides->dims[i] > INT32_MAX)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %lld; its sizes must be from 0 to %d", key,
                            (long long)sides->dims[i], INT32_MAX);
        if (sides->rank == SIDES && i % 2 == 0)
            list = tpk_config_append(*value, tpk_config_new(builder, CONFIG_LIST));
        if (sides->rank > 1)
            tpk_config_append(list, tpk_config_integer(builder, sides->dims[i]));
    }
    return TPK_OK;
}

static bool add_side(const config *size, tpk_shape *sides) {
    if (!config_is(size, CONFIG_INTEGER) || sides->rank == SIDES)
        return false;
    sides->dims[sides->rank++] = size->integer;
    return true;
}

static bool read_sides(const config *value, tpk_shape *sides) {
    if (value->kind != CONFIG_LIST)
        return add_side(value, sides);
    const bool in_pairs = config_is(value->first, CONFIG_LIST);
    for (const config *item = value->first; item; item = item->next)
        if (in_pairs ? !add_side(item->first, sides) || item->first->next != item->last ||
                           !add_side(item->last, sides)
                     : !add_side(item, sides))
            return false;
    return sides->rank == SIDES || (sides->rank > 0 && !in_pairs);
}

static tpk_status configure(tpk_layer *layer, const char *data_format, const tpk_shape *sides, int64_t sign) {
    borders *self = layer->settings;
    TPK_TRY(tpk_read_layout(layer, data_format, &self->layout));
    const int count = 2 * self->layout.axes;
    if (sides->rank > count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "it has sizes for 4 sides, but a sequence has 2");
    for (int side = 0; side < count; side++)
        (side % 2 ? self->after : self->before)[IMAGE_AXES - self->layout.axes + side / 2] =
            sign * sides->dims[side * sides->rank / count];
    return TPK_OK;
}

static tpk_status write_padding(config_builder *builder, void *options, config **value) {
    tpk_shape *padding = &((tpk_zero_padding_2d_options *)options)->padding;
    *padding = padding->rank ? *padding : TPK_SHAPE(1);
    return write_sides(builder, "padding", padding, value);
}

static bool read_padding(options_reader *reader, const config *value, void *options) {
    (void)reader;
    return read_sides(value, &((tpk_zero_padding_2d_options *)options)->padding);
}

static const option_field padding_fields[] = {
    {.key = "padding", .kind = FIELD_OWN, .write = write_padding, .read = read_padding},
    DATA_FORMAT_FIELD(zero_padding_2d),
    {.key = NULL},
};

static tpk_status configure_padding(tpk_layer *layer) {
    const tpk_zero_padding_2d_options *given = layer->given;
    return configure(layer, given->data_format, &given->padding, 1);
}

static tpk_status write_ends(config_builder *builder, void *options, config **value) {
    tpk_shape *cropping = &((tpk_cropping_1d_options *)options)->cropping;
    *cropping = cropping->rank ? *cropping : TPK_SHAPE(1);
    return write_sides(builder, "cropping", cropping, value);
}

static bool read_ends(options_reader *reader, const config *value, void *options) {
    (void)reader;
    return read_sides(value, &((tpk_cropping_1d_options *)options)->cropping);
}

static const option_field ends_fields[] = {
    {.key = "cropping", .kind = FIELD_OWN, .write = write_ends, .read = read_ends}, {.key = NULL}};

static tpk_status configure_ends(tpk_layer *layer) {
    return configure(layer, "channels_last", &((const tpk_cropping_1d_options *)layer->given)->cropping, -1);
}

static tpk_status write_cropping(config_builder *builder, void *options, config **value) {
    tpk_shape *cropping = &((tpk_cropping_2d_options *)options)->cropping;
    *cropping = cropping->rank ? *cropping : TPK_SHAPE(0);
    return write_sides(builder, "cropping", cropping, value);
}

static bool read_cropping(options_reader *reader, const config *value, void *options) {
    (void)reader;
    return read_sides(value, &((tpk_cropping_2d_options *)options)->cropping);
}

static const option_field cropping_fields[] = {
    {.key = "cropping", .kind = FIELD_OWN, .write = write_cropping, .read = read_cropping},
    DATA_FORMAT_FIELD(cropping_2d),
    {.key = NULL},
};

static tpk_status configure_cropping(tpk_layer *layer) {
    const tpk_cropping_2d_options *given = layer->given;
    return configure(layer, given->data_format, &given->cropping, -1);
}

static tpk_status add_borders(const borders *self, image_size *size) {
    for (int axis = 0; axis < IMAGE_AXES; axis++) {
        const int64_t input = size->length[axis], added = self->before[axis] + self->after[axis];
        if (input != TPK_ANY && (size->length[axis] += added) < 1)
            return TPK_FAIL(TPK_ERROR_SHAPE, "its input's %s is %lld, so cropping %lld leaves nothing",
                            tpk_axis_name(self->layout, axis), (long long)input, (long long)-added);
    }
    return TPK_OK;
}

static tpk_status build(const graph_call *call) {
    const borders *self = call->layer->settings;
    image_size size;
    TPK_TRY(tpk_measure_image(self->layout, &call->inputs[0]->shape, &size));
    TPK_TRY(add_borders(self, &size));
    return tpk_resize_shape(self->layout, size, &call->outputs->shape);
}

static void trace(const layer_call *call) {
    const borders *self = call->layer->settings;
    ir_value *image = call->outputs[0] = tpk_trace_to_image(self->layout, call->inputs[0]);
    image_size size = size_of_image(image);
    if (tpk_trace_check(image, add_borders(self, &size)))
        call->outputs[0] = tpk_trace_from_image(self->layout, tpk_ir_pad(image, self->before, self->after));
}

#define BORDERS_CLASS(keras_name, snake_name, kind, family)                                           \
    {                                                                                                 \
        .class_name = (keras_name), .default_name = (snake_name), LAYER_OPTIONS(kind),                \
        .settings_size = sizeof(borders), .fields = family##_fields, .configure = configure_##family, \
        .build = build, .trace = trace                                                                \
    }

static const layer_class padders[] = {
    BORDERS_CLASS("ZeroPadding1D", "zero_padding1d", zero_padding_1d, padding),
    BORDERS_CLASS("ZeroPadding2D", "zero_padding2d", zero_padding_2d, padding)};
static const layer_class croppers[] = {BORDERS_CLASS("Cropping1D", "cropping1d", cropping_1d, ends),
                                       BORDERS_CLASS("Cropping2D", "cropping2d", cropping_2d, cropping)};

const layer_class *const tpk_border_classes[] = {&padders[0], &padders[1], &croppers[0], &croppers[1], NULL};

tpk_node *tpk_zero_padding_1d(tpk_graph *graph, tpk_node *x, const tpk_zero_padding_1d_options *options) {
    return tpk_add_layer(graph, &padders[0], options, TPK_NODES(x));
}

tpk_node *tpk_zero_padding_2d(tpk_graph *graph, tpk_node *x, const tpk_zero_padding_2d_options *options) {
    return tpk_add_layer(graph, &padders[1], options, TPK_NODES(x));
}

tpk_node *tpk_cropping_1d(tpk_graph *graph, tpk_node *x, const tpk_cropping_1d_options *options) {
    return tpk_add_layer(graph, &croppers[0], options, TPK_NODES(x));
}

tpk_node *tpk_cropping_2d(tpk_graph *graph, tpk_node *x, const tpk_cropping_2d_options *options) {
    return tpk_add_layer(graph, &croppers[1], options, TPK_NODES(x));
}
