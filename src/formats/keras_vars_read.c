/* Reading Keras 3's HDF5 layout: a tree of groups, with each object's tensors numbered in its "vars". */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/keras_h5.h"

/* A hard link can lead back to a group above it, and the walk would never end. A TimeDistributed takes
 * three levels, so this is more than the deepest model needs. */
enum { MAX_DEPTH = 64, MAX_PATH_BYTES = 2048 };

/* Puts "10" after "9", and any words after the numbers. */
static int compare_numbers(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    if (!isdigit((uint8_t)*a) != !isdigit((uint8_t)*b))
        return isdigit((uint8_t)*a) ? -1 : 1;
    if (strlen(a) != strlen(b))
        return strlen(a) < strlen(b) ? -1 : 1;
    return strcmp(a, b);
}

static tpk_status read_vars(hdf5_image *image, hid_t owner, arena *memory, stored_layer *layer) {
    hid_t group = -1;
    string_list names = {0};
    TPK_TRY(tpk_hdf5_open_group(image, owner, VARS, &group));
    TPK_TRY(tpk_hdf5_list_members(image, group, memory, &names));
    if (names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, compare_numbers);
    for (size_t i = 0; i < names.count; i++)
        if (isdigit((uint8_t)names.items[i][0]) && strcmp(names.items[i], name_of_part("", i).text) != 0)
            return TPK_FAIL(TPK_ERROR_FORMAT, "it has a variable %s but no variable %zu", names.items[i], i);
    return tpk_read_weights(image, group, &names, memory, layer);
}

static tpk_status read_owner(hdf5_image *image, hid_t owner, const char *path, keras_file *file) {
    stored_layer *layer = &file->optimizer;
    if (strcmp(path, OPTIMIZER) != 0) {
        file->layers = tpk_arena_grow(&file->memory, file->layers, file->layer_count, sizeof *file->layers);
        if (!file->layers)
            return TPK_OUT_OF_MEMORY();
        layer = &file->layers[file->layer_count++];
    }
    layer->name = path;
    const tpk_status status = read_vars(image, owner, &file->memory, layer);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "group \"%s\": %s", path, tpk_last_error());
}

static tpk_status walk(hdf5_image *image, hid_t group, const char *path, int depth, keras_file *file) {
    if (depth > MAX_DEPTH || strlen(path) > MAX_PATH_BYTES)
        return TPK_FAIL(
            TPK_ERROR_FORMAT,
            "the groups at \"%.80s...\" form a cycle, or are nested too deeply: more than %d deep or %d "
            "bytes of path",
            path, MAX_DEPTH, MAX_PATH_BYTES);
    const int mark = image->handle_count;
    if (tpk_hdf5_has_member(group, VARS))
        TPK_TRY(read_owner(image, group, path, file));
    if (strcmp(path, OPTIMIZER) == 0)
        return TPK_OK;
    string_list names = {0};
    TPK_TRY(tpk_hdf5_list_members(image, group, &file->memory, &names));
    for (size_t i = 0; i < names.count; i++) {
        tpk_hdf5_close_since(image, mark);
        hid_t member = -1;
        TPK_TRY(tpk_hdf5_open_object(image, group, names.items[i], &member));
        if (H5Iget_type(member) != H5I_GROUP || strcmp(names.items[i], VARS) == 0)
            continue;
        const char *below = tpk_arena_format(&file->memory, "%s%s%s", path, depth ? "/" : "", names.items[i]);
        if (!below)
            return TPK_OUT_OF_MEMORY();
        TPK_TRY(walk(image, member, below, depth + 1, file));
    }
    return TPK_OK;
}

bool tpk_has_vars_layout(hid_t root) {
    return tpk_hdf5_has_member(root, VARS) || tpk_hdf5_has_member(root, "layers") ||
           tpk_hdf5_has_member(root, "_layer_checkpoint_dependencies");
}

tpk_status tpk_read_vars_layout(hdf5_image *image, keras_file *file) {
    file->container = CONTAINER_WEIGHTS_H5;
    return walk(image, image->root, "", 0, file);
}
