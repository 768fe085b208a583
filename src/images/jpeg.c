/* JPEG files, through libjpeg-turbo. It reports an error by calling a function that must not return. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h> /* Needs stdio.h first. */

#include <jerror.h>

#include "base/sizes.h"
#include "images/image.h"

/* Each scan of a progressive file, however short, costs a pass over the image. Encoders write about 10. */
enum { MAX_SCANS = 500, ROWS_AT_ONCE = 16, WRITE_BYTES = 4096, CMYK = 4 };

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    tpk_status status;
} error_trap;

static _Noreturn void escape(error_trap *trap, tpk_status status) {
    trap->status = status;
    longjmp(trap->escape, 1);
}

typedef struct {
    struct jpeg_decompress_struct state;
    error_trap trap;
    struct jpeg_progress_mgr progress;
    const decode_request *request;
} decoder;

static tpk_status explain_failure(decoder *job) {
    const decode_request *request = job->request;
    char reason[JMSG_LENGTH_MAX];
    job->trap.manager.format_message((j_common_ptr)&job->state, reason);
    switch (job->trap.manager.msg_code) {
    case JERR_OUT_OF_MEMORY:
    case JERR_NO_BACKING_STORE:
        return TPK_FAIL(TPK_ERROR_MEMORY, "no memory to decode %s", request->name);
    case JWRN_JPEG_EOF:
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged at byte %zu: the JPEG is cut short", request->name,
                        request->size);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_CONVERSION_NOTIMPL:
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is a kind of JPEG that cannot be read: %s", request->name,
                        reason);
    default:
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged at byte %zu: %s", request->name,
                        job->state.src ? request->size - job->state.src->bytes_in_buffer : 0, reason);
    }
}

static void stop_decoding(j_common_ptr state) {
    decoder *job = (decoder *)state;
    escape(&job->trap, explain_failure(job));
}

/* After most warnings the library goes on with invented pixels. These few are quirks of real cameras and
 * editors, which lose nothing. */
static void judge_warning(j_common_ptr state, int level) {
    const int code = state->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
        code != JWRN_NOT_SEQUENTIAL)
        stop_decoding(state);
}

static void count_scans(j_common_ptr state) {
    decoder *job = (decoder *)state;
    if (job->state.input_scan_number > MAX_SCANS)
        escape(&job->trap,
               TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s has more than %d scans", job->request->name, MAX_SCANS));
}

/* Adobe's programs store 255 for no ink. Grey has the weights of ITU-R BT.601, as a JPEG's own has. */
static void convert_inks(uint8_t *out, const uint8_t *inks, const raster *pixels, bool is_inverted) {
    const int flip = is_inverted ? 0 : UINT8_MAX;
    for (int64_t x = 0; x < pixels->width; x++, inks += CMYK) {
        uint8_t rgb[3];
        for (int c = 0; c < 3; c++)
            rgb[c] = (uint8_t)((inks[c] ^ flip) * (inks[3] ^ flip) / UINT8_MAX);
        if (pixels->channels == 1)
            out[x] = (uint8_t)((299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000);
        else
            memcpy(out + 3 * x, rgb, sizeof rgb);
    }
}

static void read_rows(j_decompress_ptr state, const raster *pixels) {
    const int64_t stride = pixels->width * pixels->channels;
    JSAMPARRAY inks = NULL;
    if (state->out_color_space == JCS_CMYK)
        inks = state->mem->alloc_sarray((j_common_ptr)state, JPOOL_IMAGE, state->output_width * CMYK, 1);
    while (state->output_scanline < state->output_height) {
        JSAMPROW rows[ROWS_AT_ONCE];
        const int64_t count = min64(ROWS_AT_ONCE, pixels->height - state->output_scanline);
        uint8_t *first = pixels->samples + state->output_scanline * stride;
        if (inks) {
            jpeg_read_scanlines(state, inks, 1);
            convert_inks(first, inks[0], pixels, state->saw_Adobe_marker);
            continue;
        }
        for (int64_t i = 0; i < count; i++)
            rows[i] = first + i * stride;
        jpeg_read_scanlines(state, rows, (JDIMENSION)count);
    }
}

static tpk_status decode(decoder *job, raster *pixels) {
    if (setjmp(job->trap.escape))
        return job->trap.status;
    j_decompress_ptr state = &job->state;
    const decode_request *request = job->request;
    jpeg_create_decompress(state);
    state->progress = &job->progress;
    jpeg_mem_src(state, request->bytes, request->size);
    jpeg_read_header(state, TRUE);
    const bool is_grey = request->channels ? request->channels < 3 : state->num_components == 1;
    if (state->out_color_space != JCS_CMYK)
        state->out_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
    state->dct_method = request->accurate_dct ? JDCT_ISLOW : JDCT_IFAST;
    *pixels = (raster){NULL, state->image_height, state->image_width, is_grey ? 1 : 3, 1};
    TPK_TRY(tpk_check_pixel_count(request, pixels));
    TPK_TRY(tpk_allocate_raster(request, pixels));
    jpeg_start_decompress(state);
    read_rows(state, pixels);
    jpeg_finish_decompress(state);
    return TPK_OK;
}

tpk_status tpk_decode_jpeg(const decode_request *request, raster *pixels) {
    decoder job = {.progress.progress_monitor = count_scans, .request = request};
    job.state.err = jpeg_std_error(&job.trap.manager);
    job.trap.manager.error_exit = stop_decoding;
    job.trap.manager.emit_message = judge_warning;
    const tpk_status status = decode(&job, pixels);
    jpeg_destroy_decompress(&job.state);
    return status;
}

typedef struct {
    struct jpeg_compress_struct state;
    error_trap trap;
    struct jpeg_destination_mgr destination;
    output_stream *file;
    JOCTET buffer[WRITE_BYTES];
} encoder;

static void stop_encoding(j_common_ptr state) {
    char reason[JMSG_LENGTH_MAX];
    state->err->format_message(state, reason);
    escape(&((encoder *)state)->trap,
           TPK_FAIL(state->err->msg_code == JERR_OUT_OF_MEMORY ? TPK_ERROR_MEMORY : TPK_ERROR_INTERNAL,
                    "cannot encode a JPEG: %s", reason));
}

static void rewind_buffer(j_compress_ptr state) {
    state->dest->next_output_byte = ((encoder *)state)->buffer;
    state->dest->free_in_buffer = WRITE_BYTES;
}

static void write_used_part(j_compress_ptr state) {
    encoder *job = (encoder *)state;
    const tpk_status status =
        tpk_output_write(job->file, job->buffer, WRITE_BYTES - state->dest->free_in_buffer);
    if (status != TPK_OK)
        escape(&job->trap, status);
    rewind_buffer(state);
}

static boolean write_full_buffer(j_compress_ptr state) {
    state->dest->free_in_buffer = 0; /* The library does not bring it up to date before this call. */
    write_used_part(state);
    return TRUE;
}

static tpk_status encode(encoder *job, const raster *pixels, int quality) {
    if (setjmp(job->trap.escape))
        return job->trap.status;
    j_compress_ptr state = &job->state;
    jpeg_create_compress(state);
    state->dest = &job->destination;
    state->image_height = (JDIMENSION)pixels->height;
    state->image_width = (JDIMENSION)pixels->width;
    state->input_components = (int)pixels->channels;
    state->in_color_space = pixels->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(state);
    jpeg_set_quality(state, quality, TRUE);
    jpeg_start_compress(state, TRUE);
    while (state->next_scanline < state->image_height) {
        JSAMPROW row = pixels->samples + state->next_scanline * pixels->width * pixels->channels;
        jpeg_write_scanlines(state, &row, 1);
    }
    jpeg_finish_compress(state);
    return TPK_OK;
}

tpk_status tpk_encode_jpeg(const raster *pixels, int quality, output_stream *file) {
    encoder job = {.destination = {.init_destination = rewind_buffer,
                                   .empty_output_buffer = write_full_buffer,
                                   .term_destination = write_used_part},
                   .file = file};
    job.state.err = jpeg_std_error(&job.trap.manager);
    job.trap.manager.error_exit = stop_encoding;
    const tpk_status status = encode(&job, pixels, quality);
    jpeg_destroy_compress(&job.state);
    return status;
}
