/* Cloud Storage's JSON API: the addresses of objects, listings, and uploads. */
#ifndef TPK_FILES_CLOUD_STORAGE_H
#define TPK_FILES_CLOUD_STORAGE_H

#include "base/arena.h"
#include "base/text.h"

static inline bool is_in_cloud_storage(const char *path) {
    return starts_with(path, "gs://");
}

/* The URLs for a gs:// path, at Google or at $STORAGE_EMULATOR_HOST. */
tpk_status tpk_cloud_download_url(arena *memory, const char *path, const char **url);
tpk_status tpk_cloud_upload_url(arena *memory, const char *path, const char **url);

typedef tpk_status (*path_visitor)(const char *path, void *context);

/* Gives the path of each object that a gs:// pattern could match, and of some that it does not. */
tpk_status tpk_cloud_list(const char *pattern, path_visitor visit, void *context);

/* An object being written, which appears whole when it is committed, or not at all. */
typedef struct cloud_upload cloud_upload;

tpk_status tpk_upload_open(const char *path, cloud_upload **opened);
tpk_status tpk_upload_write(cloud_upload *upload, const void *bytes, size_t size);
tpk_status tpk_upload_commit(cloud_upload *upload);

/* Cancels it unless it was committed, and keeps the last error as it was. Takes NULL. */
void tpk_upload_free(cloud_upload *upload);

#endif
