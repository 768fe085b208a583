/* Writing TFRecord files. */
#include <string.h>

#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "data/tfrecord_frame.h"
#include "files/output_stream.h"
#include "tpukeras/tfrecord.h"

struct tpk_tfrecord_writer {
    output_stream *file; /* NULL once it is closed. */
};

static tpk_status choose_compression(const char *path, const char *type, bool *gzip) {
    const size_t length = strlen(path);
    *gzip =
        type ? same_ignoring_case(type, "GZIP") : length >= 3 && same_ignoring_case(path + length - 3, ".gz");
    return *gzip || !type || !*type
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_ARGUMENT, "compression_type is \"%s\"; it must be \"GZIP\" or \"\"",
                          type);
}

tpk_status tpk_tfrecord_writer_new(const char *path, const tpk_tfrecord_writer_options *options,
                                   tpk_tfrecord_writer **writer) {
    tpk_tfrecord_writer_options given;
    bool gzip = false;
    if (!path || !writer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_tfrecord_writer_new needs a path, and a place for the writer");
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_tfrecord_writer_options"));
    TPK_TRY(choose_compression(path, given.compression_type, &gzip));
    tpk_tfrecord_writer *made = tpk_allocate(1, sizeof *made);
    const tpk_status status = made ? tpk_output_open(path, gzip, &made->file) : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        *writer = made;
    else
        tpk_release(made);
    return status;
}

static tpk_status check_open(const tpk_tfrecord_writer *writer) {
    if (!writer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the writer is NULL");
    return writer->file ? TPK_OK : TPK_FAIL(TPK_ERROR_STATE, "the writer has been closed");
}

static tpk_status write_checked(output_stream *file, const void *bytes, size_t size) {
    const uint32_t checksum = frame_checksum(bytes, size);
    TPK_TRY(tpk_output_write(file, bytes, size));
    return tpk_output_write(file, &checksum, CHECKSUM_BYTES);
}

tpk_status tpk_tfrecord_write(tpk_tfrecord_writer *writer, const void *record, size_t size) {
    TPK_TRY(check_open(writer));
    if (!record && size > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the record is NULL");
    if (size > MAX_RECORD_BYTES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the record has %zu bytes; the limit is %d", size,
                        MAX_RECORD_BYTES);
    const uint64_t length = htole64(size);
    TPK_TRY(write_checked(writer->file, &length, LENGTH_BYTES));
    return write_checked(writer->file, record, size);
}

tpk_status tpk_tfrecord_writer_finish(tpk_tfrecord_writer *writer) {
    TPK_TRY(check_open(writer));
    output_stream *file = writer->file;
    writer->file = NULL;
    return tpk_output_commit(file);
}

void tpk_tfrecord_writer_free(tpk_tfrecord_writer *writer) {
    if (writer)
        tpk_output_discard(writer->file);
    tpk_release(writer);
}
