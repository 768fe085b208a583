/* What lies under a stream: a local or remote file, or a decoder over another source. */
#ifndef TPK_FILES_BYTE_SOURCE_H
#define TPK_FILES_BYTE_SOURCE_H

#include "files/stream.h"

typedef struct byte_source byte_source;

/* The first member of each kind of source. */
struct byte_source {
    /* Gives at least one byte, or none at the end or with a failure. `size` is not 0. */
    tpk_status (*read)(byte_source *source, void *bytes, size_t size, size_t *got);
    void (*close)(byte_source *source);
};

/* Makes a stream that takes over the source, if it succeeds. */
tpk_status tpk_stream_over(byte_source *source, const char *path, stream **opened);

/* Each of these borrows `path` for as long as it lasts. */

/* These move to `offset` if the file has one and can seek, and say in `*reached` where they are. */
tpk_status tpk_open_file_source(const char *path, int64_t offset, byte_source **source, int64_t *reached);
tpk_status tpk_open_remote_source(const char *path, int64_t offset, byte_source **source, int64_t *reached);

/* Decompresses `size` bytes of `start`, at most STREAM_BUFFER_BYTES, and then those of `*source`, which it
 * takes over and replaces. */
tpk_status tpk_wrap_in_inflater(const char *path, const void *start, size_t size, byte_source **source);

#endif
