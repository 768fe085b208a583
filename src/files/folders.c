/* Where data sets are looked for and kept. */
#include "files/folders.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tpukeras/remote.h"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static tpk_status join(const char *folder, const char *below, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s%s/%s", folder, below, name) >= PATH_MAX)
        return TPK_FAIL(TPK_ERROR_IO, "the path is too long: %s", folder);
    return TPK_OK;
}

tpk_status tpk_data_path(const char *name, char path[PATH_MAX]) {
    const char *folder = variable("TPUKERAS_DATA_DIR");
    return folder ? join(folder, "", name, path)
                  : TPK_FAIL(TPK_ERROR_NOT_FOUND, "TPUKERAS_DATA_DIR is not set");
}

tpk_status tpk_cache_path(const char *name, char path[PATH_MAX]) {
    const char *own = variable("TPUKERAS_CACHE_DIR"), *shared = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME");
    if (own)
        return join(own, "", name, path);
    if (shared && shared[0] == '/') /* The XDG specification says to ignore a relative path. */
        return join(shared, "/tpukeras", name, path);
    if (home)
        return join(home, "/.cache/tpukeras", name, path);
    return TPK_FAIL(TPK_ERROR_NOT_FOUND, "there is no cache folder: set TPUKERAS_CACHE_DIR or HOME");
}

tpk_status tpk_make_parents(char *path) {
    if (tpk_path_is_remote(path))
        return TPK_OK;

    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return TPK_FAIL(TPK_ERROR_IO, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    return TPK_OK;
}

tpk_status tpk_prepare_cache_path(const char *name, char path[PATH_MAX]) {
    TPK_TRY(tpk_cache_path(name, path));
    return tpk_make_parents(path);
}

bool tpk_is_offline(void) {
    const char *value = variable("TPUKERAS_OFFLINE");
    return value && strcmp(value, "0") != 0;
}
