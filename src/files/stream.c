/* A buffer over a source of bytes. */
#include "files/stream.h"

#include <inttypes.h>
#include <string.h>

#include "base/byte_buffer.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "files/byte_source.h"
#include "tpukeras/remote.h"

struct stream {
    byte_source *source;
    char *path;
    int64_t offset;
    size_t start, end; /* The part of the buffer that has not been taken. */
    char *buffer;
};

tpk_status tpk_stream_over(byte_source *source, const char *path, stream **opened) {
    stream *input = tpk_allocate(1, sizeof *input);
    if (!input)
        return TPK_OUT_OF_MEMORY();
    input->path = tpk_copy_string(path);
    input->buffer = tpk_allocate_aligned(STREAM_BUFFER_BYTES, 1);
    if (!input->path || !input->buffer) {
        tpk_stream_close(input);
        return TPK_OUT_OF_MEMORY();
    }
    input->source = source;
    *opened = input;
    return TPK_OK;
}

tpk_status tpk_stream_open(const char *path, int64_t offset, stream **opened) {
    stream *input = NULL;
    TPK_TRY(tpk_stream_over(NULL, path, &input));
    tpk_status status = (tpk_path_is_remote(path) ? tpk_open_remote_source : tpk_open_file_source)(
        input->path, offset, &input->source, &input->offset);
    if (status == TPK_OK)
        status = tpk_stream_skip(input, offset - input->offset);
    if (status == TPK_OK)
        *opened = input;
    else
        tpk_stream_close(input);
    return status;
}

void tpk_stream_close(stream *input) {
    if (!input)
        return;
    if (input->source)
        input->source->close(input->source);
    tpk_release(input->buffer);
    tpk_release(input->path);
    tpk_release(input);
}

tpk_status tpk_stream_peek(stream *input, size_t wanted, const char **bytes, size_t *available) {
    if (input->end - input->start < wanted) {
        memmove(input->buffer, input->buffer + input->start, input->end - input->start);
        input->end -= input->start;
        input->start = 0;
        for (size_t got = 1; got > 0 && input->end < wanted && input->end < STREAM_BUFFER_BYTES;
             input->end += got)
            TPK_TRY(input->source->read(input->source, input->buffer + input->end,
                                        STREAM_BUFFER_BYTES - input->end, &got));
    }
    *bytes = input->buffer + input->start;
    *available = input->end - input->start;
    return TPK_OK;
}

/* A large read goes past the buffer. */
static tpk_status read_some(stream *input, char *bytes, size_t size, size_t *got) {
    if (input->start == input->end && size >= STREAM_BUFFER_BYTES / 2)
        return input->source->read(input->source, bytes, size, got);
    const char *next = NULL;
    TPK_TRY(tpk_stream_peek(input, 1, &next, got));
    *got = *got < size ? *got : size;
    memcpy(bytes, next, *got);
    input->start += *got;
    return TPK_OK;
}

tpk_status tpk_stream_read(stream *input, void *bytes, size_t size, size_t *got) {
    *got = 0;
    for (size_t piece = 1; piece > 0 && *got < size; *got += piece) {
        TPK_TRY(read_some(input, (char *)bytes + *got, size - *got, &piece));
        input->offset += (int64_t)piece;
    }
    return TPK_OK;
}

tpk_status tpk_stream_skip(stream *input, int64_t count) {
    for (const int64_t target = input->offset + count; input->offset < target;) {
        const char *next = NULL;
        size_t available = 0;
        TPK_TRY(tpk_stream_peek(input, 1, &next, &available));
        if (available == 0)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s ends at byte %" PRId64 ", before byte %" PRId64,
                            input->path, input->offset, target);
        const int64_t taken = min64((int64_t)available, target - input->offset);
        input->start += (size_t)taken;
        input->offset += taken;
    }
    return TPK_OK;
}

tpk_status tpk_stream_inflate(stream *input) {
    TPK_TRY(tpk_wrap_in_inflater(input->path, input->buffer + input->start, input->end - input->start,
                                 &input->source));
    input->start = input->end = 0;
    input->offset = 0;
    return TPK_OK;
}

tpk_status tpk_stream_inflate_if_gzip(stream *input) {
    static const char signature[] = "\x1f\x8b\x08";
    const char *next = NULL;
    size_t available = 0;
    TPK_TRY(tpk_stream_peek(input, sizeof signature - 1, &next, &available));
    const bool is_gzip =
        available >= sizeof signature - 1 && memcmp(next, signature, sizeof signature - 1) == 0;
    return is_gzip ? tpk_stream_inflate(input) : TPK_OK;
}

int64_t tpk_stream_offset(const stream *input) {
    return input->offset;
}

const char *tpk_stream_path(const stream *input) {
    return input->path;
}

static tpk_status read_to_end(stream *input, byte_buffer *whole) {
    for (size_t got = STREAM_BUFFER_BYTES; got == STREAM_BUFFER_BYTES; whole->size += got) {
        TPK_TRY(reserve_bytes(whole, STREAM_BUFFER_BYTES));
        TPK_TRY(tpk_stream_read(input, whole->bytes + whole->size, STREAM_BUFFER_BYTES, &got));
    }
    return TPK_OK;
}

tpk_status tpk_read_path(const char *path, void **bytes, size_t *size) {
    if (!tpk_path_is_remote(path))
        return tpk_read_file(path, bytes, size);
    stream *input = NULL;
    TPK_TRY(tpk_stream_open(path, 0, &input));
    byte_buffer whole = {0};
    tpk_status status = read_to_end(input, &whole);
    tpk_stream_close(input);
    void *aligned = status == TPK_OK ? tpk_allocate_aligned(whole.size, 1) : NULL;
    if (aligned) {
        *bytes = memcpy(aligned, whole.bytes, whole.size);
        *size = whole.size;
    } else if (status == TPK_OK) {
        status = TPK_FAIL(TPK_ERROR_MEMORY, "no memory to read %s", path);
    }
    tpk_release(whole.bytes);
    return status;
}
