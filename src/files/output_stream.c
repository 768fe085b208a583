/* Writing a file whole or not at all, through a buffer and perhaps gzip. */
#include "files/output_stream.h"

#include "base/file.h"
#include "base/saved_error.h"
#include "files/cloud_storage.h"
#include "files/stream.h"
#include "files/zlib_memory.h"
#include "tpukeras/remote.h"

enum { GZIP = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

struct output_stream {
    atomic_file *file; /* One of these two. */
    cloud_upload *upload;
    bool gzip;
    z_stream zlib;
    tpk_status status; /* Of the first write that failed, whose message is kept. */
    saved_error error;
    size_t used;
    unsigned char buffer[STREAM_BUFFER_BYTES];
};

tpk_status tpk_output_open(const char *path, bool gzip, output_stream **opened) {
    output_stream *output = tpk_allocate(1, sizeof *output);
    if (!output)
        return TPK_OUT_OF_MEMORY();
    output->zlib = new_z_stream();
    output->gzip = gzip && deflateInit2(&output->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP, MEMORY_LEVEL,
                                        Z_DEFAULT_STRATEGY) == Z_OK;
    const tpk_status status = output->gzip != gzip       ? TPK_OUT_OF_MEMORY()
                              : tpk_path_is_remote(path) ? tpk_upload_open(path, &output->upload)
                                                         : tpk_atomic_file_open(path, &output->file);
    if (status == TPK_OK)
        *opened = output;
    else
        tpk_output_discard(output);
    return status;
}

static tpk_status pass_on(output_stream *output, const void *bytes, size_t size) {
    return output->file ? tpk_atomic_file_write(output->file, bytes, size)
                        : tpk_upload_write(output->upload, bytes, size);
}

static tpk_status flush(output_stream *output) {
    const size_t size = output->used;
    output->used = 0;
    return pass_on(output, output->buffer, size);
}

static tpk_status write_plain(output_stream *output, const void *bytes, size_t size) {
    if (size > sizeof output->buffer - output->used)
        TPK_TRY(flush(output));
    if (size >= sizeof output->buffer)
        return pass_on(output, bytes, size);
    memcpy(output->buffer + output->used, bytes, size);
    output->used += size;
    return TPK_OK;
}

/* Compresses all of zlib's input. It has more to give for as long as it fills the buffer. */
static tpk_status compress_input(output_stream *output, int mode) {
    do {
        if (output->used == sizeof output->buffer)
            TPK_TRY(flush(output));
        output->zlib.next_out = output->buffer + output->used;
        output->zlib.avail_out = (unsigned)(sizeof output->buffer - output->used);
        deflate(&output->zlib, mode);
        output->used = sizeof output->buffer - output->zlib.avail_out;
    } while (output->zlib.avail_out == 0);
    return TPK_OK;
}

static tpk_status write_gzip(output_stream *output, const void *bytes, size_t size) {
    output->zlib.next_in = bytes;
    while (size > 0) {
        output->zlib.avail_in = size < ZLIB_PIECE_BYTES ? (unsigned)size : ZLIB_PIECE_BYTES;
        size -= output->zlib.avail_in;
        TPK_TRY(compress_input(output, Z_NO_FLUSH));
    }
    return TPK_OK;
}

static tpk_status earlier_failure(const output_stream *output) {
    return output->status == TPK_OK ? TPK_OK : restore_error(&output->error, output->status);
}

tpk_status tpk_output_write(output_stream *output, const void *bytes, size_t size) {
    TPK_TRY(earlier_failure(output));
    if (size == 0)
        return TPK_OK;
    output->status = output->gzip ? write_gzip(output, bytes, size) : write_plain(output, bytes, size);
    if (output->status != TPK_OK)
        save_error(&output->error);
    return output->status;
}

static tpk_status complete(output_stream *output) {
    TPK_TRY(earlier_failure(output));
    if (output->gzip)
        TPK_TRY(compress_input(output, Z_FINISH));
    TPK_TRY(flush(output));
    atomic_file *file = output->file;
    output->file = NULL;
    return file ? tpk_atomic_file_commit(file) : tpk_upload_commit(output->upload);
}

tpk_status tpk_output_commit(output_stream *output) {
    return tpk_output_finish(output, TPK_OK);
}

tpk_status tpk_output_finish(output_stream *output, tpk_status status) {
    if (status == TPK_OK)
        status = complete(output);
    tpk_output_discard(output);
    return status;
}

void tpk_output_discard(output_stream *output) {
    if (!output)
        return;
    if (output->gzip)
        deflateEnd(&output->zlib);
    tpk_atomic_file_discard(output->file);
    tpk_upload_free(output->upload);
    tpk_release(output);
}

tpk_status tpk_write_path(const char *path, const void *bytes, size_t size) {
    output_stream *output = NULL;
    TPK_TRY(tpk_output_open(path, false, &output));
    return tpk_output_finish(output, tpk_output_write(output, bytes, size));
}
