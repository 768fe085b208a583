/* Finding the files that match a pattern. */
#include "files/glob.h"

#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "files/cloud_storage.h"
#include "files/stream.h"
#include "tpukeras/remote.h"

static tpk_status add_path(path_list *list, const char *path) {
    const char **paths = tpk_arena_grow(&list->memory, list->paths, list->count, sizeof *paths);
    if (!paths)
        return TPK_OUT_OF_MEMORY();
    list->paths = paths;
    paths[list->count] = tpk_arena_format(&list->memory, "%s", path);
    if (!paths[list->count])
        return TPK_OUT_OF_MEMORY();
    list->count++;
    return TPK_OK;
}

/* A folder that cannot be read must not pass for an empty one. */
static int stop_at_unreadable(const char *folder, int error) {
    if (error == ENOENT || error == ENOTDIR)
        return 0;
    tpk_set_error("cannot list %s: %s", folder, strerror(error));
    return 1;
}

static tpk_status add_local_matches(const char *pattern, path_list *list) {
    struct stat info;
    const bool exists = stat(pattern, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return TPK_FAIL(TPK_ERROR_NOT_FOUND,
                        "%s is a directory; name its files with a pattern, such as %s%s*", pattern, pattern,
                        pattern[strlen(pattern) - 1] == '/' ? "" : "/");
    if (exists)
        return add_path(list, pattern);
    glob_t found = {0};
    const int result = glob(pattern, GLOB_MARK | GLOB_NOSORT, stop_at_unreadable, &found);
    tpk_status status = result == GLOB_NOSPACE   ? TPK_OUT_OF_MEMORY()
                        : result == GLOB_ABORTED ? TPK_ERROR_IO
                                                 : TPK_OK;
    for (size_t i = 0; status == TPK_OK && i < found.gl_pathc; i++)
        if (found.gl_pathv[i][strlen(found.gl_pathv[i]) - 1] != '/')
            status = add_path(list, found.gl_pathv[i]);
    globfree(&found);
    return status;
}

typedef struct {
    const char *pattern;
    path_list *list;
    size_t first;
    bool found_itself;
} cloud_search;

/* A name that ends with a slash is a placeholder for a folder. */
static tpk_status add_if_matching(const char *path, void *context) {
    cloud_search *search = context;
    if (search->found_itself || path[strlen(path) - 1] == '/')
        return TPK_OK;
    search->found_itself = strcmp(path, search->pattern) == 0;
    if (search->found_itself)
        search->list->count = search->first;
    return search->found_itself || fnmatch(search->pattern, path, FNM_PATHNAME | FNM_PERIOD) == 0
               ? add_path(search->list, path)
               : TPK_OK;
}

/* A plain name is opened and not listed, since listing takes a permission of its own. */
static tpk_status add_remote_matches(const char *pattern, path_list *list) {
    if (is_in_cloud_storage(pattern) && strpbrk(pattern, "*?["))
        return tpk_cloud_list(pattern, add_if_matching, &(cloud_search){pattern, list, list->count, false});
    stream *input = NULL;
    const tpk_status status = tpk_stream_open(pattern, 0, &input);
    tpk_stream_close(input);
    if (status == TPK_ERROR_NOT_FOUND && strchr(pattern, '*'))
        return TPK_FAIL(status, "%s; a web server cannot be asked for a pattern, so name each file",
                        tpk_last_error());
    return status == TPK_OK ? add_path(list, pattern) : status;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

tpk_status tpk_glob(const char *pattern, path_list *list) {
    const size_t before = list->count;
    tpk_status status =
        tpk_path_is_remote(pattern) ? add_remote_matches(pattern, list) : add_local_matches(pattern, list);
    if (status == TPK_OK && list->count == before)
        status = TPK_FAIL(TPK_ERROR_NOT_FOUND,
                          strpbrk(pattern, "*?[") ? "no file matches %s" : "%s does not exist", pattern);
    if (status == TPK_OK)
        qsort(list->paths + before, list->count - before, sizeof *list->paths, compare_paths);
    else
        list->count = before;
    return status;
}
