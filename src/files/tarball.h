/* Reading the text files in a .tar.gz archive, one after another. */
#ifndef TPK_FILES_TARBALL_H
#define TPK_FILES_TARBALL_H

#include "base/error.h"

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
