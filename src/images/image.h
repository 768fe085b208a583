/* What the files that read, write and change images share. */
#ifndef TPK_IMAGES_IMAGE_H
#define TPK_IMAGES_IMAGE_H

#include <string.h>

#include "files/output_stream.h"
#include "tpukeras/image.h"

enum { MAX_FILE_CHANNELS = 4 };

/* Rows of samples, without padding. */
typedef struct {
    uint8_t *samples;
    int64_t height, width, channels;
    int sample_bytes; /* 1, or 2 with the high byte first. */
} raster;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    const char *name;
    int64_t channels; /* 0 for the file's own. */
    int64_t max_pixels;
    bool accurate_dct, keep_16_bits;
} decode_request;

/* The caller releases the samples, even after a failure. A JPEG never gets an alpha channel. */
tpk_status tpk_decode_jpeg(const decode_request *request, raster *pixels);
tpk_status tpk_decode_png(const decode_request *request, raster *pixels);

/* For a decoder, once it has set the raster's height and width; and once it has set the rest. */
tpk_status tpk_check_pixel_count(const decode_request *request, const raster *pixels);
tpk_status tpk_allocate_raster(const decode_request *request, raster *pixels);

tpk_status tpk_encode_jpeg(const raster *pixels, int quality, output_stream *file);
tpk_status tpk_encode_png(const raster *pixels, output_stream *file);

/* Refuses what is not a (height, width, channels) array with at least one value. */
tpk_status tpk_check_image(const tpk_array *image);

/* Refuses a size that is not positive, and an `out` too small for it. */
tpk_status tpk_check_image_room(const tpk_shape *shape, tpk_dtype dtype, const void *out, size_t out_size);

/* Rounds and clamps to 0 to 255. NaN gives 0. */
void tpk_round_to_bytes(uint8_t *out, const float *values, int64_t count);

#endif
