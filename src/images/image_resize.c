/* Resizing an image: each row that is needed is resized across once, and output rows are sums of those. */
#include "base/array.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/resize_band.h"
#include "images/image.h"

/* The channels of a pixel, or four of them. Every instruction set that we run on has vectors this wide, and
 * wider ones gain little, since writing the result takes most of the time. */
enum { QUAD = 4 };
typedef float quad __attribute__((vector_size(QUAD * sizeof(float))));

typedef struct {
    const tpk_array *image;
    axis_part rows, columns; /* The part of it that is resized. */
    band down, across;
    int64_t channels, row_length;
    /* Rows of floats. Each has QUAD more than it needs, so that a quad may hang over its end. */
    float *source, *sum;
    float *recent; /* Row r, resized across, is number r % down.taps of these. */
    int64_t *held; /* Which row each of them holds, plus 1. */
} resizer;

static void read_source(const resizer *job, int64_t row) {
    const tpk_array *image = job->image;
    const int64_t first =
        ((job->rows.first + row) * image->shape.dims[1] + job->columns.first) * job->channels;
    const int64_t count = job->columns.length * job->channels;
    const uint8_t *bytes = (const uint8_t *)image->data + (size_t)first * tpk_dtype_size(image->dtype);
    float *source = job->source;
    if (image->dtype == TPK_UINT8)
        for (int64_t i = 0; i < count; i++)
            source[i] = bytes[i];
    else
        tpk_to_float32(source, bytes, image->dtype, count);
}

static inline quad load_quad(const float *from) {
    quad loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

/* What a pixel's last quad writes beyond its channels, the next pixel overwrites. */
static inline void sum_across(float *out, const float *source, band across, int64_t taps, int64_t channels) {
    for (int64_t x = 0; x < across.outputs; x++) {
        const float *weights = across.weights + x * taps, *pixel = source + across.first[x] * channels;
        for (int64_t c = 0; c < channels; c += QUAD) {
            quad sum = weights[0] * load_quad(pixel + c);
            for (int64_t j = 1; j < taps; j++)
                sum += weights[j] * load_quad(pixel + j * channels + c);
            memcpy(out + x * channels + c, &sum, sizeof sum);
        }
    }
}

static const float *row_resized_across(const resizer *job, int64_t row) {
    const int64_t slot = row % job->down.taps;
    float *resized = job->recent + slot * (job->row_length + QUAD);
    if (job->held[slot] == row + 1)
        return resized;
    job->held[slot] = row + 1;
    read_source(job, row);
    if (job->across.taps == 2 && job->channels == 3) /* Bilinear RGB, with its loops unrolled. */
        sum_across(resized, job->source, job->across, 2, 3);
    else
        sum_across(resized, job->source, job->across, job->across.taps, job->channels);
    return resized;
}

static void sum_down(const resizer *job, int64_t y, float *restrict out) {
    const int64_t taps = job->down.taps, first = job->down.first[y], length = job->row_length;
    const float *weights = job->down.weights + y * taps, *top = row_resized_across(job, first);
    if (taps == 1) {
        for (int64_t i = 0; i < length; i++)
            out[i] = weights[0] * top[i];
        return;
    }
    const float *second = row_resized_across(job, first + 1);
    for (int64_t i = 0; i < length; i++)
        out[i] = weights[0] * top[i] + weights[1] * second[i];
    for (int64_t j = 2; j < taps; j++) {
        const float *row = row_resized_across(job, first + j);
        for (int64_t i = 0; i < length; i++)
            out[i] += weights[j] * row[i];
    }
}

static tpk_status prepare(resizer *job, const tpk_image_resize_options *options, arena *memory) {
    const interpolation *method = tpk_find_interpolation(options->interpolation);
    if (!method)
        return TPK_ERROR_ARGUMENT;
    const int64_t height = job->image->shape.dims[0], width = job->image->shape.dims[1];
    job->rows = (axis_part){0, height};
    job->columns = (axis_part){0, width};
    if (options->crop_to_aspect_ratio) {
        job->rows = tpk_aspect_crop(height, width, options->height, options->width);
        job->columns = tpk_aspect_crop(width, height, options->width, options->height);
    }
    TPK_TRY(
        tpk_resize_band(memory, method, options->antialias, job->rows.length, options->height, &job->down));
    TPK_TRY(tpk_resize_band(memory, method, options->antialias, job->columns.length, options->width,
                            &job->across));
    job->channels = job->image->shape.dims[2];
    job->row_length = options->width * job->channels;
    const size_t row_size = (size_t)(job->row_length + QUAD) * sizeof(float);
    job->source =
        tpk_arena_allocate(memory, (size_t)(job->columns.length * job->channels + QUAD), sizeof(float));
    job->sum = tpk_arena_allocate(memory, 1, row_size);
    job->recent = tpk_arena_allocate(memory, (size_t)job->down.taps, row_size);
    job->held = tpk_arena_allocate(memory, (size_t)job->down.taps, sizeof *job->held);
    return job->source && job->sum && job->recent && job->held ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_image_resize(const tpk_array *image, const tpk_image_resize_options *options, void *out,
                            size_t out_size) {
    tpk_image_resize_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_image_resize_options"));
    TPK_TRY(tpk_check_image(image));
    if (given.dtype != TPK_FLOAT32 && given.dtype != TPK_UINT8)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the dtype of a resized image must be float32 or uint8");
    TPK_TRY(tpk_check_image_room(&TPK_SHAPE(given.height, given.width, image->shape.dims[2]), given.dtype,
                                 out, out_size));
    arena memory = {0};
    resizer job = {.image = image};
    const tpk_status status = prepare(&job, &given, &memory);
    for (int64_t y = 0; status == TPK_OK && y < given.height; y++) {
        sum_down(&job, y, given.dtype == TPK_FLOAT32 ? (float *)out + y * job.row_length : job.sum);
        if (given.dtype == TPK_UINT8)
            tpk_round_to_bytes((uint8_t *)out + y * job.row_length, job.sum, job.row_length);
    }
    tpk_arena_clear(&memory);
    return status;
}
