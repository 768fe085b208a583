/* Reading the text files in a .tar.gz archive, one after another. */
#ifndef TPK_DATA_TARBALL_H
#define TPK_DATA_TARBALL_H

#include <zlib.h>

#include "base/error.h"

/* What tells one archive from another without reading it. */
typedef struct {
    int64_t size, modified_seconds, modified_nanoseconds;
    uint8_t trailer[8]; /* gzip ends with the CRC-32 and the length of what it holds. */
} tarball_identity;

/* TPK_ERROR_NOT_FOUND if there is no such file. One that is not gzip is refused as what it is. */
tpk_status tpk_tarball_identify(const char *path, tarball_identity *identity);

/* Says what went wrong in the last read of a gzip file, if anything did. */
tpk_status tpk_check_gzip(gzFile file, const char *path);

typedef struct tarball tarball;

/* `path` must outlast the reader. An archive that unpacks to more than 1 GiB counts as damaged. */
tpk_status tpk_tarball_open(const char *path, tarball **reader);
void tpk_tarball_close(tarball *reader);

/* Moves to the next regular file. `name` lasts until the next move, and is NULL after the last file; only
 * then has the archive's checksum been checked. */
tpk_status tpk_tarball_next(tarball *reader, const char **name);

/* The current file as a string, until the next move. One with a NUL or of more than 1 MiB is refused. */
tpk_status tpk_tarball_text(tarball *reader, const char **text);

#endif
