/* Writing a file by its path, which may be remote (tpukeras/remote.h), whole or not at all. An output is for
 * one thread at a time. Messages name the path. */
#ifndef TPK_FILES_OUTPUT_STREAM_H
#define TPK_FILES_OUTPUT_STREAM_H

#include "base/error.h"

/* A file being written. Its destination stays as it was until the commit. */
typedef struct output_stream output_stream;

tpk_status tpk_output_open(const char *path, bool gzip, output_stream **opened);
tpk_status tpk_output_write(output_stream *output, const void *bytes, size_t size); /* Buffered. */

/* Frees `output` whether or not that works. It fails if any write did. */
tpk_status tpk_output_commit(output_stream *output);
void tpk_output_discard(output_stream *output); /* Takes NULL. */

/* Commits if `status` is TPK_OK; otherwise discards, and returns `status`. */
tpk_status tpk_output_finish(output_stream *output, tpk_status status);

/* How often to rewrite a remote file that is kept up to date. Cloud Storage allows once a second. */
enum { REMOTE_REFRESH_SECONDS = 10 };

/* Opens, writes and commits. */
tpk_status tpk_write_path(const char *path, const void *bytes, size_t size);

#endif
