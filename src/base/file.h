/* Whole files: reading one, and replacing one atomically. */
#ifndef TPK_BASE_FILE_H
#define TPK_BASE_FILE_H

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

/* Reads a regular file into a block for tpk_release. A missing file is TPK_ERROR_NOT_FOUND; a directory or
 * any other kind of file is refused as what it is. Messages name the path. */
tpk_status tpk_read_file(const char *path, void **bytes, size_t *size);

/* That refusal, for a file that the caller has opened. */
tpk_status tpk_check_regular_file(const struct stat *info, const char *path);

/* A file being written beside its destination, which stays as it was until the commit. */
typedef struct atomic_file atomic_file;

tpk_status tpk_atomic_file_open(const char *path, atomic_file **file);
tpk_status tpk_atomic_file_write(atomic_file *file, const void *bytes, size_t size);

/* Syncs the file and renames it over the destination. Frees `file` whether or not that works. */
tpk_status tpk_atomic_file_commit(atomic_file *file);

/* Removes what was written, and frees `file`. Takes NULL. */
void tpk_atomic_file_discard(atomic_file *file);

/* Opens, writes and commits. */
tpk_status tpk_write_file(const char *path, const void *bytes, size_t size);

/* The same by way of `draft`, a path in the same folder that nobody else writes. A process that is killed
 * then leaves nothing behind that the next call will not replace. */
tpk_status tpk_write_file_through(const char *path, const char *draft, const void *bytes, size_t size);

/* Makes the names in the folder of `path` durable, as far as it can. Cuts the path after its last slash. */
void tpk_sync_folder(char *path);

/* With the reason that errno gives. */
static inline tpk_status fail_to_read(const char *path) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
}

#endif
