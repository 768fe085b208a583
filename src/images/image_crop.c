/* Crops and flips, which move an image's pixels without reading them. */
#include <inttypes.h>

#include "base/array.h"
#include "base/options.h"
#include "base/random.h"
#include "images/image.h"

/* Each choice has its own stream, so that a crop and a flip with one seed are independent. */
typedef enum { CHOOSE_TOP, CHOOSE_LEFT, CHOOSE_HORIZONTAL, CHOOSE_VERTICAL } choice;

static int64_t choose(uint64_t seed, uint64_t index, choice which, int64_t count) {
    return (int64_t)(tpk_random_bits((random_key){seed, RANDOM_SAMPLE, which}, index) % (uint64_t)count);
}

/* Where the crop starts along an axis on which the image has `spare` more pixels. */
static int64_t place(const tpk_image_crop_options *options, tpk_optional_int64 given, choice which,
                     int64_t spare) {
    if (int64_is_given(given))
        return given.value;
    if (spare < 0)
        return 0;
    return options->random ? choose(options->seed, options->index, which, spare + 1) : spare / 2;
}

tpk_status tpk_image_crop(const tpk_array *image, const tpk_image_crop_options *options, void *out,
                          size_t out_size) {
    tpk_image_crop_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_image_crop_options"));
    TPK_TRY(tpk_check_image(image));
    const int64_t *dims = image->shape.dims;
    TPK_TRY(
        tpk_check_image_room(&TPK_SHAPE(given.height, given.width, dims[2]), image->dtype, out, out_size));
    const int64_t spare_rows = dims[0] - given.height, spare_columns = dims[1] - given.width;
    const int64_t top = place(&given, given.top, CHOOSE_TOP, spare_rows);
    const int64_t left = place(&given, given.left, CHOOSE_LEFT, spare_columns);
    if (top < 0 || top > spare_rows || left < 0 || left > spare_columns)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "a crop of height %" PRId64 " and width %" PRId64 " at row %" PRId64
                        ", column %" PRId64 " does not fit in an image of shape %s",
                        given.height, given.width, top, left, tpk_shape_text(&image->shape).text);
    const int64_t pixel = dims[2] * (int64_t)tpk_dtype_size(image->dtype), row = given.width * pixel;
    for (int64_t y = 0; y < given.height; y++)
        memmove((char *)out + y * row, (const char *)image->data + ((top + y) * dims[1] + left) * pixel,
                (size_t)row);
    return TPK_OK;
}

static void reverse(char *items, int64_t count, int64_t size) {
    for (char *low = items, *high = items + (count - 1) * size; low < high; low += size, high -= size) {
        for (int64_t i = 0; i < size; i++) {
            const char kept = low[i];
            low[i] = high[i];
            high[i] = kept;
        }
    }
}

tpk_status tpk_image_flip(const tpk_array *image, const tpk_image_flip_options *options, void *out,
                          size_t out_size) {
    tpk_image_flip_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_image_flip_options"));
    TPK_TRY(tpk_check_image(image));
    TPK_TRY(tpk_check_image_room(&image->shape, image->dtype, out, out_size));
    if (given.random && !given.horizontal && !given.vertical)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a random flip must be horizontal, vertical or both");
    const int64_t *dims = image->shape.dims;
    const int64_t pixel = dims[2] * (int64_t)tpk_dtype_size(image->dtype), row = dims[1] * pixel;
    memmove(out, image->data, (size_t)(dims[0] * row));
    if (given.horizontal && (!given.random || choose(given.seed, given.index, CHOOSE_HORIZONTAL, 2)))
        for (int64_t y = 0; y < dims[0]; y++)
            reverse((char *)out + y * row, dims[1], pixel);
    if (given.vertical && (!given.random || choose(given.seed, given.index, CHOOSE_VERTICAL, 2)))
        reverse(out, dims[0], row);
    return TPK_OK;
}
