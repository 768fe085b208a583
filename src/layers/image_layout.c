/* Between the tensors of the 1D and 2D layers and the images that the ops take. */
#include "layers/image_layout.h"

#include <string.h>

bool tpk_is_channels_first(const char *name) {
    return strcmp(name, "channels_first") == 0;
}

tpk_status tpk_check_data_format(const char *name) {
    static const char *const formats[] = {"channels_last", "channels_first"};
    return TPK_FIND_ROW(formats, name, "data_format") ? TPK_OK : TPK_ERROR_ARGUMENT;
}

tpk_status tpk_read_layout(const tpk_layer *layer, const char *data_format, image_layout *layout) {
    *layout =
        (image_layout){strstr(layer->class->class_name, "1D") ? 1 : 2, tpk_is_channels_first(data_format)};
    return tpk_check_data_format(data_format);
}

tpk_status tpk_read_sizes(image_layout layout, const char *key, const tpk_shape *given, int64_t least,
                          int64_t sizes[IMAGE_AXES]) {
    if (given->rank != 1 && given->rank != layout.axes)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %d sizes; it needs %s", key, given->rank,
                        layout.axes == 1 ? "one, as in TPK_SHAPE(3)" : "one or two, as in TPK_SHAPE(3, 3)");
    for (int i = 0; i < given->rank; i++)
        if (given->dims[i] < least || given->dims[i] > INT32_MAX)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %lld; its sizes must be from %lld to %d", key,
                            (long long)given->dims[i], (long long)least, INT32_MAX);
    sizes[HEIGHT] = layout.axes == 1 ? least : given->dims[0];
    sizes[WIDTH] = given->dims[given->rank - 1];
    return TPK_OK;
}

static int channel_axis(image_layout layout) {
    return layout.channels_first ? 1 : layout.axes + 1;
}

static int width_axis(image_layout layout) {
    return layout.axes + layout.channels_first;
}

tpk_status tpk_measure_image(image_layout layout, const tpk_shape *shape, image_size *size) {
    static const char *const meanings[2][2] = {
        {"(batch, steps, features)", "(batch, features, steps)"},
        {"(batch, height, width, channels)", "(batch, channels, height, width)"}};
    TPK_TRY(tpk_check_rank(shape, layout.axes + 2, meanings[layout.axes - 1][layout.channels_first]));
    const int64_t *width = &shape->dims[width_axis(layout)];
    *size = (image_size){{layout.axes == 1 ? 1 : width[-1], *width}, shape->dims[channel_axis(layout)]};
    return TPK_OK;
}

tpk_status tpk_resize_shape(image_layout layout, image_size size, tpk_shape *shape) {
    for (int axis = IMAGE_AXES - layout.axes; axis < IMAGE_AXES; axis++) {
        if (size.length[axis] > INT32_MAX)
            return TPK_FAIL(TPK_ERROR_SHAPE, "its output's %s would be %lld; the most is %d",
                            tpk_axis_name(layout, axis), (long long)size.length[axis], INT32_MAX);
        shape->dims[width_axis(layout) - WIDTH + axis] = size.length[axis];
    }
    shape->dims[channel_axis(layout)] = size.channels;
    return TPK_OK;
}

const char *tpk_axis_name(image_layout layout, int axis) {
    return layout.axes == 1 ? "length" : axis == HEIGHT ? "height" : "width";
}

ir_value *tpk_trace_to_image(image_layout layout, ir_value *x) {
    x = tpk_trace_move_axis(x, channel_axis(layout), layout.axes + 1);
    return layout.axes == 1 ? tpk_ir_reshape(x, tpk_type_insert(x->type, 1, 1)) : x;
}

ir_value *tpk_trace_from_image(image_layout layout, ir_value *image) {
    if (graph_of(image)->module->status != TPK_OK) /* It may be a placeholder, without those axes. */
        return image;
    ir_value *x = layout.axes == 1 ? tpk_ir_reshape(image, tpk_type_remove(image->type, 1, 1)) : image;
    return tpk_trace_move_axis(x, layout.axes + 1, channel_axis(layout));
}
