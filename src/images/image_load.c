/* Decoding an image: choosing its decoder, and bringing the samples to the form that was asked for. */
#include <inttypes.h>

#include "base/memory.h"
#include "base/options.h"
#include "files/stream.h"
#include "images/image.h"

#define DEFAULT_MAX_PIXELS (INT64_C(1) << 28)

struct tpk_image {
    tpk_array array;
    void *block;
};

typedef struct {
    size_t offset;
    const char *signature, *description;
    tpk_status (*decode)(const decode_request *request, raster *pixels);
} image_kind;

/* Those without a decoder are what a file named .jpg often turns out to be. */
static const image_kind kinds[] = {
    {0, "\xff\xd8\xff", "a JPEG", tpk_decode_jpeg},
    {0, "\x89PNG", "a PNG", tpk_decode_png},
    {0, "GIF8", "a GIF", NULL},
    {0, "BM", "a BMP", NULL},
    {0, "II*", "a TIFF", NULL},
    {8, "WEBP", "a WebP image", NULL},
    {4, "ftyp", "a HEIF or AVIF image, or a video", NULL},
    {0, "<", "an HTML or XML page", NULL},
    {0, "version https://git-lfs", "a Git LFS pointer", NULL},
};

static tpk_status decode_any(const decode_request *request, raster *pixels) {
    for (const image_kind *kind = kinds; kind < kinds + TPK_COUNT(kinds); kind++) {
        const size_t length = strlen(kind->signature);
        if (request->size < kind->offset + length ||
            memcmp(request->bytes + kind->offset, kind->signature, length) != 0)
            continue;
        if (!kind->decode)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s is %s, not a JPEG or a PNG", request->name,
                            kind->description);
        return kind->decode(request, pixels);
    }
    return TPK_FAIL(TPK_ERROR_FORMAT, "%s %s", request->name,
                    request->size ? "is damaged at byte 0, or is neither a JPEG nor a PNG" : "is empty");
}

tpk_status tpk_check_pixel_count(const decode_request *request, const raster *pixels) {
    if (pixels->height * pixels->width > request->max_pixels)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "%s has %" PRId64 " x %" PRId64 " pixels, and max_pixels is %" PRId64, request->name,
                        pixels->width, pixels->height, request->max_pixels);
    return TPK_OK;
}

tpk_status tpk_allocate_raster(const decode_request *request, raster *pixels) {
    pixels->samples = tpk_allocate_aligned((size_t)(pixels->height * pixels->width),
                                           (size_t)(pixels->channels * pixels->sample_bytes));
    return pixels->samples ? TPK_OK : TPK_FAIL(TPK_ERROR_MEMORY, "no memory to decode %s", request->name);
}

/* Copies the samples into an array with 16 bits, or an alpha channel, that they lack. */
static void widen(const raster *pixels, const tpk_array *array, void *out) {
    const int64_t channels = array->shape.dims[2];
    const uint8_t *sample = pixels->samples;
    for (int64_t i = 0; i < pixels->height * pixels->width * channels; i++) {
        int32_t value = UINT16_MAX;
        if (i % channels < pixels->channels) {
            value = sample[0] << 8 | sample[pixels->sample_bytes - 1];
            sample += pixels->sample_bytes;
        }
        if (array->dtype == TPK_UINT8)
            ((uint8_t *)out)[i] = (uint8_t)(value >> 8);
        else
            ((int32_t *)out)[i] = value;
    }
}

/* Takes the samples if they can be used as they are. */
static tpk_status wrap(const decode_request *request, raster *pixels, tpk_image **image) {
    tpk_image *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const int64_t channels = max64(request->channels, pixels->channels);
    made->array = TPK_ARRAY(NULL, request->keep_16_bits ? TPK_INT32 : TPK_UINT8, pixels->height,
                            pixels->width, channels);
    if (request->keep_16_bits || channels != pixels->channels) {
        made->block = tpk_allocate_aligned((size_t)(pixels->height * pixels->width * channels),
                                           request->keep_16_bits ? sizeof(int32_t) : 1);
        if (!made->block) {
            tpk_release(made);
            return TPK_OUT_OF_MEMORY();
        }
        widen(pixels, &made->array, made->block);
    } else {
        made->block = pixels->samples;
        pixels->samples = NULL;
    }
    made->array.data = made->block;
    *image = made;
    return TPK_OK;
}

static tpk_status read_request(const tpk_image_decode_options *given, decode_request *request) {
    static const char *const dct_methods[] = {"integer_fast", "integer_accurate"};
    tpk_image_decode_options options;
    TPK_TRY(tpk_read_options(&options, sizeof options, given, "tpk_image_decode_options"));
    if (options.channels < 0 || options.channels > MAX_FILE_CHANNELS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "an image is decoded to 1 to 4 channels, not %" PRId64,
                        options.channels);
    if (options.bits != 0 && options.bits != 8 && options.bits != 16)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "an image is decoded to 8 or 16 bits, not %" PRId64,
                        options.bits);
    TPK_TRY(tpk_check_between(options.max_pixels, 0, INT64_MAX, "max_pixels"));
    const char *const *method =
        options.dct_method ? TPK_FIND_ROW(dct_methods, options.dct_method, "dct_method") : dct_methods;
    if (!method)
        return TPK_ERROR_ARGUMENT;
    if (options.name)
        request->name = options.name;
    request->channels = options.channels;
    request->max_pixels =
        options.max_pixels ? min64(options.max_pixels, MAX_ELEMENTS / MAX_FILE_CHANNELS) : DEFAULT_MAX_PIXELS;
    request->accurate_dct = method != dct_methods;
    request->keep_16_bits = options.bits == 16;
    return TPK_OK;
}

static tpk_status decode(decode_request request, const tpk_image_decode_options *options, tpk_image **image) {
    TPK_TRY(read_request(options, &request));
    raster pixels = {0};
    tpk_status status = decode_any(&request, &pixels);
    if (status == TPK_OK)
        status = wrap(&request, &pixels, image);
    tpk_release(pixels.samples);
    return status;
}

tpk_status tpk_image_decode(const void *bytes, size_t size, const tpk_image_decode_options *options,
                            tpk_image **image) {
    if ((!bytes && size > 0) || !image)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_image_decode needs bytes and a place for the handle");
    return decode((decode_request){.bytes = bytes, .size = size, .name = "the image"}, options, image);
}

tpk_status tpk_image_load(const char *path, const tpk_image_decode_options *options, tpk_image **image) {
    if (!path || !image)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_image_load needs a path and a place for the handle");
    void *bytes = NULL;
    size_t size = 0;
    TPK_TRY(tpk_read_path(path, &bytes, &size));
    const tpk_status status =
        decode((decode_request){.bytes = bytes, .size = size, .name = path}, options, image);
    tpk_release(bytes);
    return status;
}

void tpk_image_free(tpk_image *image) {
    if (image)
        tpk_release(image->block);
    tpk_release(image);
}

const tpk_array *tpk_image_array(const tpk_image *image) {
    return image ? &image->array : NULL;
}
