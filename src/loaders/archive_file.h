/* A data set's gzip file: in the data folder, in the cache, or from its publisher. */
#ifndef TPK_LOADERS_ARCHIVE_FILE_H
#define TPK_LOADERS_ARCHIVE_FILE_H

#include <limits.h>

#include "files/download.h"
#include "files/gzip_file.h"

typedef struct {
    char path[PATH_MAX];
    gzip_identity identity;
} archive_file;

/* TPK_ERROR_NOT_FOUND, with no message, if neither folder has it. */
tpk_status tpk_find_archive(const char *name, archive_file *archive);

/* Downloads it into the cache. Any failure but of memory is TPK_ERROR_NOT_FOUND, with the folders that were
 * searched and the reason. */
tpk_status tpk_fetch_archive(const char *name, const download_request *download, bool offline,
                             archive_file *archive);

#endif
