/* Images: JPEG and PNG files, resizing, crops and flips.
 *
 * An image is an array of shape (height, width, channels). Any number of threads may make these calls at
 * once. Those that write to `out` take its size in bytes, and leave it alone if they fail. */
#ifndef TPUKERAS_IMAGE_H
#define TPUKERAS_IMAGE_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

/* Owns the pixels that were decoded from a file. */
typedef struct tpk_image tpk_image;

typedef struct tpk_image_decode_options {
    size_t struct_size;
    /* 1 grey, 2 grey and alpha, 3 RGB or 4 RGBA. An alpha that is not asked for is dropped, and one that the
     * file lacks is opaque. By default, as many as the file has; CMYK becomes RGB. */
    int64_t channels;
    int64_t max_pixels; /* A larger image is TPK_ERROR_UNSUPPORTED. 2^28 by default. */
    const char *name;   /* What messages call the image. By default its path, or "the image". */
    /* For a JPEG: "integer_fast", which gives TensorFlow's pixels and is the default, or "integer_accurate",
     * which gives Pillow's. */
    const char *dct_method;
    /* 8, the default, gives uint8; a 16-bit PNG loses its low bits. 16 gives int32 from 0 to 65,535. */
    int64_t bits;
} tpk_image_decode_options;

/* Decodes a JPEG or a PNG, told apart by their first bytes. As in TensorFlow, colour profiles, gamma and
 * Exif's orientation are ignored. A damaged or truncated file is TPK_ERROR_FORMAT, and the message gives the
 * byte at which the decoder noticed. */
TPK_API tpk_status tpk_image_decode(const void *bytes, size_t size, const tpk_image_decode_options *options,
                                    tpk_image **image);
TPK_API tpk_status tpk_image_load(const char *path, const tpk_image_decode_options *options,
                                  tpk_image **image);
TPK_API void tpk_image_free(tpk_image *image);

/* Views the pixels, for as long as the handle lasts. NULL for a NULL handle. */
TPK_API const tpk_array *tpk_image_array(const tpk_image *image);

typedef struct tpk_image_save_options {
    size_t struct_size;
    const char *format; /* "png" or "jpeg". By default the path's extension says. */
    int64_t quality;    /* Of a JPEG, from 1 to 100. 95 by default. */
} tpk_image_save_options;

/* Writes values of any type, rounded and clamped to 0 to 255. A PNG has 1 to 4 channels, and a JPEG 1 or 3.
 * The file is replaced whole or not at all. */
TPK_API tpk_status tpk_image_save(const char *path, const tpk_array *image,
                                  const tpk_image_save_options *options);

typedef struct tpk_image_resize_options {
    size_t struct_size;
    int64_t height, width;
    /* "bilinear" (the default), "nearest", "bicubic", "area", "lanczos3", "lanczos5", "gaussian" or
     * "mitchellcubic". */
    const char *interpolation;
    bool antialias;            /* Widens the filter when shrinking. Nearest and area ignore it. */
    bool crop_to_aspect_ratio; /* Takes the largest central part that has the new shape, as Keras does. */
    tpk_dtype dtype;           /* Of `out`: TPK_FLOAT32, or TPK_UINT8 for values rounded and clamped. */
} tpk_image_resize_options;

/* tf.image.resize, for an image of any type and any number of channels. `out` must not overlap the image. */
TPK_API tpk_status tpk_image_resize(const tpk_array *image, const tpk_image_resize_options *options,
                                    void *out, size_t out_size);

/* Crops and flips keep the image's type, and `out` may be the image's own memory. A random choice is a
 * function of `seed` and `index` alone, so give each image of each epoch its own pair. */
typedef struct tpk_image_crop_options {
    size_t struct_size;
    int64_t height, width;
    tpk_optional_int64 top, left; /* Where one is not given, the crop is central along that axis. */
    bool random;                  /* Or, with this, anywhere along it. */
    uint64_t seed, index;
} tpk_image_crop_options;

TPK_API tpk_status tpk_image_crop(const tpk_array *image, const tpk_image_crop_options *options, void *out,
                                  size_t out_size);

typedef struct tpk_image_flip_options {
    size_t struct_size;
    bool horizontal, vertical; /* Left to right, and top to bottom. */
    bool random;               /* Each of those flips happens half of the time. */
    uint64_t seed, index;
} tpk_image_flip_options;

TPK_API tpk_status tpk_image_flip(const tpk_array *image, const tpk_image_flip_options *options, void *out,
                                  size_t out_size);

#endif
