/* The arrays that --x and --y name. */
#include "array_files.h"

#include <stdlib.h>
#include <string.h>

/* Where the path of an .npz ends; NULL for another file. A URL's query may follow the ending. */
static const char *end_of_archive(const char *source) {
    for (const char *at = strcasestr(source, ".npz"); at; at = strcasestr(at + 1, ".npz")) {
        const char *end = at + strlen(".npz");
        if (*end == '\0' || *end == ':')
            return end;
        if (*end == '?' && tpk_path_is_remote(source))
            return end + strcspn(end, ":");
    }
    return NULL;
}

size_t array_path_length(const char *source) {
    const char *end = end_of_archive(source);
    return end ? (size_t)(end - source) : strlen(source);
}

static const char *if_present(const tpk_npz *archive, const char *name) {
    const tpk_names names = tpk_npz_names(archive);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], name) == 0)
            return name;
    return NULL;
}

outcome load_array(const char *source, flag_id id, const tpk_node *node, tpk_npy **array) {
    const char *end = end_of_archive(source);
    if (!end)
        return check(tpk_npy_load(source, array));
    char *path = strndup(source, (size_t)(end - source));
    tpk_npz *archive = NULL;
    const outcome opened = path ? check(tpk_npz_open(path, &archive)) : FAIL("out of memory");
    free(path);
    TRY(opened);
    const char *name = *end ? end + 1 : if_present(archive, tpk_layer_name(tpk_node_layer(node)));
    name = name ? name : if_present(archive, flags[id].name + strlen("--"));
    const tpk_status status = tpk_npz_load(archive, name, array);
    const outcome result = check(status);
    if (status == TPK_ERROR_NOT_FOUND && !name)
        report("note", "choose one with %s %s:NAME", flags[id].name, source);
    tpk_npz_free(archive);
    return result;
}
