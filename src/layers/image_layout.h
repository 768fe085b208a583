/* Between the tensors of the 1D and 2D layers, in either data_format, and the images that the ops take. */
#ifndef TPK_LAYERS_IMAGE_LAYOUT_H
#define TPK_LAYERS_IMAGE_LAYOUT_H

#include "layers/axes.h"
#include "ops/image.h"

typedef struct {
    int axes; /* 1 for a sequence, whose steps are the WIDTH of an image of height 1; or 2. */
    bool channels_first;
} image_layout;

/* Any of these may be TPK_ANY. */
typedef struct {
    int64_t length[IMAGE_AXES], channels;
} image_size;

#define DATA_FORMAT_FIELD(type) FIELD(type, data_format, FIELD_NAME, .fallback = "channels_last")

tpk_status tpk_check_data_format(const char *name);
bool tpk_is_channels_first(const char *name);

/* A layer has one axis if its class has "1D" in its name. */
tpk_status tpk_read_layout(const tpk_layer *layer, const char *data_format, image_layout *layout);

/* An option that has a size for each axis, or one for all, from `least` on. A sequence's height
 * gets `least`. */
tpk_status tpk_read_sizes(image_layout layout, const char *key, const tpk_shape *given, int64_t least,
                          int64_t sizes[IMAGE_AXES]);

/* Refuses a shape of the wrong rank. */
tpk_status tpk_measure_image(image_layout layout, const tpk_shape *shape, image_size *size);

/* Gives a shape of the right rank that size. Refuses a length past 2^31 - 1. */
tpk_status tpk_resize_shape(image_layout layout, image_size size, tpk_shape *shape);

/* Such as "height" or "length", for messages. */
const char *tpk_axis_name(image_layout layout, int axis);

/* To (rows, height, width, channels), and back. */
ir_value *tpk_trace_to_image(image_layout layout, ir_value *x);
ir_value *tpk_trace_from_image(image_layout layout, ir_value *image);

static inline image_size size_of_image(const ir_value *image) {
    return (image_size){{image->type.dims[1], image->type.dims[2]}, image->type.dims[3]};
}

#endif
