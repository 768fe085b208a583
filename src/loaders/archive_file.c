/* Finding a data set's gzip file. */
#include "loaders/archive_file.h"

#include <unistd.h>

#include "base/saved_error.h"
#include "files/folders.h"

tpk_status tpk_find_archive(const char *name, archive_file *archive) {
    tpk_status status = tpk_data_path(name, archive->path);
    if (status == TPK_OK)
        status = tpk_gzip_identify(archive->path, &archive->identity);
    if (status != TPK_ERROR_NOT_FOUND)
        return status;
    /* A cache folder that we may not enter, as under another user's HOME, counts as empty. */
    if (tpk_cache_path(name, archive->path) != TPK_OK || access(archive->path, F_OK) != 0)
        return TPK_ERROR_NOT_FOUND;
    return tpk_gzip_identify(archive->path, &archive->identity);
}

static tpk_status download_archive(const char *name, const download_request *download,
                                   archive_file *archive) {
    TPK_TRY(tpk_prepare_cache_path(name, archive->path));
    tpk_warn(false, "downloading %s to %s", download->url, archive->path);
    TPK_TRY(tpk_download(download, archive->path));
    return tpk_gzip_identify(archive->path, &archive->identity);
}

tpk_status tpk_fetch_archive(const char *name, const download_request *download, bool offline,
                             archive_file *archive) {
    const tpk_status status =
        offline ? TPK_FAIL(TPK_ERROR_NOT_FOUND, "TPUKERAS_OFFLINE forbids downloading %s", download->url)
                : download_archive(name, download, archive);
    if (status == TPK_OK || status == TPK_ERROR_MEMORY)
        return status;
    saved_error reason;
    save_error(&reason);
    char given[PATH_MAX], cached[PATH_MAX];
    const bool has_data_folder = tpk_data_path("", given) == TPK_OK;
    const bool has_cache_folder = tpk_cache_path("", cached) == TPK_OK;
    return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s is not in TPUKERAS_DATA_DIR (%s) or the cache (%s), and %s",
                    name, has_data_folder ? given : "not set", has_cache_folder ? cached : "none",
                    reason.text);
}
