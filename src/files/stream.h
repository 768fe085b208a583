/* Reading a file by its path, which may be remote (tpukeras/remote.h), in order and in bounded memory. A
 * stream is for one thread at a time. Messages name the path. */
#ifndef TPK_FILES_STREAM_H
#define TPK_FILES_STREAM_H

#include "base/error.h"

typedef struct stream stream;

/* The size of a stream's buffer, and so the most that can be peeked at. */
enum { STREAM_BUFFER_BYTES = 1 << 16 };

/* Opens a file or a pipe at `offset`. A missing one is TPK_ERROR_NOT_FOUND. */
tpk_status tpk_stream_open(const char *path, int64_t offset, stream **opened);
void tpk_stream_close(stream *input); /* Takes NULL. */

/* `*got` is less than `size` only at the end. After a failure it counts the bytes that came before it. */
tpk_status tpk_stream_read(stream *input, void *bytes, size_t size, size_t *got);

/* Views the next bytes without taking them, until the next call. There are `wanted` or more, except at the
 * end. */
tpk_status tpk_stream_peek(stream *input, size_t wanted, const char **bytes, size_t *available);

/* Passes over bytes. It is TPK_ERROR_FORMAT if there are fewer. */
tpk_status tpk_stream_skip(stream *input, int64_t count);

/* From here on, gives what the rest decompresses to, as gzip of any number of members or as zlib. Offsets
 * then count those bytes from 0, so a place in a compressed file is reached by tpk_stream_skip. Damaged or
 * truncated data is TPK_ERROR_FORMAT, once the bytes before it have been read. */
tpk_status tpk_stream_inflate(stream *input);

/* The same if the next bytes are gzip's signature. A binary format may begin with those by chance, as a
 * TFRecord of 559,903 bytes does: its reader should peek, and decide for itself. */
tpk_status tpk_stream_inflate_if_gzip(stream *input);

int64_t tpk_stream_offset(const stream *input); /* Of the next byte. */
const char *tpk_stream_path(const stream *input);

/* Reads a whole file, as it is stored, into an aligned block for tpk_release. */
tpk_status tpk_read_path(const char *path, void **bytes, size_t *size);

#endif
