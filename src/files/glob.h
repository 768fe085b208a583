/* Finding the local files, or the objects in a bucket, that match a pattern. */
#ifndef TPK_FILES_GLOB_H
#define TPK_FILES_GLOB_H

#include "base/arena.h"

/* A zeroed list is empty. tpk_arena_clear(&list.memory) frees it. */
typedef struct {
    const char **paths;
    size_t count;
    arena memory;
} path_list;

/* Appends the files, not the folders, that match a pattern with the shell's *, ? and [...], in the order of
 * their bytes. A file whose name is the pattern itself is the only match. No match is TPK_ERROR_NOT_FOUND. */
tpk_status tpk_glob(const char *pattern, path_list *list);

#endif
