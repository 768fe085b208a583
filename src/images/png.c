/* PNG files, through libpng. It reports an error by calling a function that must not return. */
#include <png.h>

#include "base/memory.h"
#include "base/unused.h"
#include "images/image.h"

/* ITU-R BT.601's shares of grey, in libpng's hundred-thousandths. */
enum { RED_IN_GREY = 29900, GREEN_IN_GREY = 58700 };

typedef struct {
    const decode_request *request; /* NULL when writing. */
    size_t offset;
    output_stream *file;
    bool lacks_memory;
    tpk_status status;
} png_job;

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void *block = tpk_allocate(size, 1);
    if (!block)
        ((png_job *)png_get_mem_ptr(png))->lacks_memory = true;
    return block;
}

static void release(png_structp png UNUSED, png_voidp block) {
    tpk_release(block);
}

static void stop(png_structp png, png_const_charp reason) {
    png_job *job = png_get_error_ptr(png);
    if (job->lacks_memory)
        job->status = TPK_OUT_OF_MEMORY();
    else if (job->request)
        job->status = TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged at byte %zu: %s", job->request->name,
                               job->offset, reason);
    else
        job->status = TPK_FAIL(TPK_ERROR_INTERNAL, "cannot encode a PNG: %s", reason);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that do not hold pixels. */
static void ignore_warning(png_structp png UNUSED, png_const_charp reason UNUSED) {
}

static void read_bytes(png_structp png, png_bytep out, size_t count) {
    png_job *job = png_get_io_ptr(png);
    if (count > job->request->size - job->offset) {
        job->offset = job->request->size;
        png_error(png, "the PNG is cut short");
    }
    memcpy(out, job->request->bytes + job->offset, count);
    job->offset += count;
}

static void choose_conversions(png_structp png, png_infop info, const decode_request *request) {
    const int type = png_get_color_type(png, info);
    int64_t channels = request->channels;
    if (channels == 0 && type == PNG_COLOR_TYPE_PALETTE)
        channels = png_get_valid(png, info, PNG_INFO_tRNS) ? 4 : 3;
    else if (channels == 0)
        channels = png_get_channels(png, info);
    png_set_expand(png); /* Palettes, samples of under 8 bits, and a transparent colour. */
    if (!request->keep_16_bits)
        png_set_strip_16(png);
    if (channels % 2 == 0)
        png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    else
        png_set_strip_alpha(png);
    if (channels >= 3)
        png_set_gray_to_rgb(png);
    else if (type & PNG_COLOR_MASK_COLOR)
        png_set_rgb_to_gray_fixed(png, PNG_ERROR_ACTION_NONE, RED_IN_GREY, GREEN_IN_GREY);
}

static tpk_status decode(png_structp png, png_infop info, png_job *job, raster *pixels) {
    if (setjmp(png_jmpbuf(png)))
        return job->status;
    png_set_read_fn(png, job, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* max_pixels is the limit. */
    /* Skips the chunks that pixels do not depend on, some of which can expand without bound. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    *pixels = (raster){.height = png_get_image_height(png, info), .width = png_get_image_width(png, info)};
    TPK_TRY(tpk_check_pixel_count(job->request, pixels));
    choose_conversions(png, info, job->request);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    pixels->channels = png_get_channels(png, info);
    pixels->sample_bytes = png_get_bit_depth(png, info) / 8;
    TPK_TRY(tpk_allocate_raster(job->request, pixels));
    for (int pass = 0; pass < passes; pass++)
        for (int64_t y = 0; y < pixels->height; y++)
            png_read_row(png, pixels->samples + y * pixels->width * pixels->channels * pixels->sample_bytes,
                         NULL);
    png_read_end(png, NULL);
    return TPK_OK;
}

tpk_status tpk_decode_png(const decode_request *request, raster *pixels) {
    png_job job = {.request = request};
    png_structp png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &job, stop, ignore_warning, &job, allocate, release);
    png_infop info = png_create_info_struct(png);
    const tpk_status status = info ? decode(png, info, &job, pixels) : TPK_OUT_OF_MEMORY();
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t count) {
    png_job *job = png_get_io_ptr(png);
    job->status = tpk_output_write(job->file, bytes, count);
    if (job->status != TPK_OK)
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png UNUSED) {
}

static tpk_status encode(png_structp png, png_infop info, png_job *job, const raster *pixels) {
    static const int types[MAX_FILE_CHANNELS] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                                 PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return job->status;
    png_set_write_fn(png, job, write_bytes, flush_nothing);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)pixels->width, (png_uint_32)pixels->height, 8,
                 types[pixels->channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int64_t y = 0; y < pixels->height; y++)
        png_write_row(png, pixels->samples + y * pixels->width * pixels->channels);
    png_write_end(png, NULL);
    return TPK_OK;
}

tpk_status tpk_encode_png(const raster *pixels, output_stream *file) {
    png_job job = {.file = file};
    png_structp png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &job, stop, ignore_warning, &job, allocate, release);
    png_infop info = png_create_info_struct(png);
    const tpk_status status = info ? encode(png, info, &job, pixels) : TPK_OUT_OF_MEMORY();
    png_destroy_write_struct(&png, &info);
    return status;
}
