/* Checking the arrays that stand for images. */
#include "images/image.h"

#include <inttypes.h>

#include "base/array.h"

tpk_status tpk_check_image(const tpk_array *image) {
    TPK_TRY(tpk_check_array(image, "the image"));
    if (image->shape.rank != 3 || tpk_shape_elements(&image->shape) == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "an image has the shape (height, width, channels), none 0, not %s",
                        tpk_shape_text(&image->shape).text);
    return TPK_OK;
}

tpk_status tpk_check_image_room(const tpk_shape *shape, tpk_dtype dtype, const void *out, size_t out_size) {
    const int64_t count = tpk_shape_elements(shape), height = shape->dims[0], width = shape->dims[1];
    if (count <= 0 || height > INT32_MAX || width > INT32_MAX)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "an image cannot have the height %" PRId64 " and the width %" PRId64, height, width);
    const size_t needed = (size_t)count * tpk_dtype_size(dtype);
    if (!out || out_size < needed)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a %s image of shape %s needs %zu bytes, and there is room for %zu",
                        tpk_dtype_name(dtype), tpk_shape_text(shape).text, needed, out ? out_size : 0);
    return TPK_OK;
}

void tpk_round_to_bytes(uint8_t *out, const float *values, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const float raised = values[i] + 0.5F, above = raised > 0 ? raised : 0;
        out[i] = (uint8_t)(above < UINT8_MAX ? above : UINT8_MAX);
    }
}
