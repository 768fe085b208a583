/* Saving an array as a PNG or a JPEG. */

#include "base/array.h"
#include "base/memory.h"
#include "base/options.h"
#include "images/image.h"

enum { DEFAULT_QUALITY = 95, BEST_QUALITY = 100, MAX_JPEG_SIDE = 65500, CONVERTED_AT_ONCE = 1024 };

typedef struct {
    const char *name;
    bool is_jpeg;
} file_format;

static tpk_status choose_format(const char *path, const char *name, bool *is_jpeg) {
    static const file_format formats[] = {{"png", false}, {"jpeg", true}, {"jpg", true}};
    const char *dot = strrchr(path, '.');
    if (!name)
        name = dot ? dot + 1 : "";
    const file_format *format = TPK_FIND_ROW(formats, name, "image format");
    if (!format)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "cannot save %s: %s", path, tpk_last_error());
    *is_jpeg = format->is_jpeg;
    return TPK_OK;
}

static tpk_status check_shape(const tpk_shape *shape, bool is_jpeg) {
    const int64_t channels = shape->dims[2], side = max64(shape->dims[0], shape->dims[1]);
    if (is_jpeg && ((channels != 1 && channels != 3) || side > MAX_JPEG_SIDE))
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "a JPEG has 1 or 3 channels and sides of at most %d, not the shape %s", MAX_JPEG_SIDE,
                        tpk_shape_text(shape).text);
    if (channels > MAX_FILE_CHANNELS || side > INT32_MAX)
        return TPK_FAIL(TPK_ERROR_SHAPE, "a PNG has 1 to 4 channels and sides below 2^31, not the shape %s",
                        tpk_shape_text(shape).text);
    return TPK_OK;
}

static tpk_status make_raster(const tpk_array *image, raster *pixels) {
    const int64_t count = tpk_shape_elements(&image->shape), *dims = image->shape.dims;
    *pixels = (raster){tpk_allocate_aligned((size_t)count, 1), dims[0], dims[1], dims[2], 1};
    if (!pixels->samples)
        return TPK_OUT_OF_MEMORY();
    float values[CONVERTED_AT_ONCE];
    for (int64_t first = 0; first < count; first += CONVERTED_AT_ONCE) {
        const int64_t run = min64(CONVERTED_AT_ONCE, count - first);
        tpk_to_float32(values, (const char *)image->data + (size_t)first * tpk_dtype_size(image->dtype),
                       image->dtype, run);
        tpk_round_to_bytes(pixels->samples + first, values, run);
    }
    return TPK_OK;
}

static tpk_status write_raster(const char *path, const raster *pixels, bool is_jpeg, int quality) {
    output_stream *file = NULL;
    TPK_TRY(tpk_output_open(path, false, &file));
    return tpk_output_finish(file,
                             is_jpeg ? tpk_encode_jpeg(pixels, quality, file) : tpk_encode_png(pixels, file));
}

tpk_status tpk_image_save(const char *path, const tpk_array *image, const tpk_image_save_options *options) {
    if (!path)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_image_save needs a path");
    tpk_image_save_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_image_save_options"));
    const int64_t quality = given.quality ? given.quality : DEFAULT_QUALITY;
    TPK_TRY(tpk_check_between(quality, 1, BEST_QUALITY, "quality"));
    bool is_jpeg = false;
    TPK_TRY(choose_format(path, given.format, &is_jpeg));
    TPK_TRY(tpk_check_image(image));
    TPK_TRY(check_shape(&image->shape, is_jpeg));
    raster pixels;
    TPK_TRY(make_raster(image, &pixels));
    const tpk_status status = write_raster(path, &pixels, is_jpeg, (int)quality);
    tpk_release(pixels.samples);
    return status;
}
