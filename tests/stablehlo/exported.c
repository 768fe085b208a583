/* Reading an export's files. */
#include "exported.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/config_json.h"
#include "base/file.h"
#include "base/memory.h"

char *read_text(const char *folder, const char *name) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(join_path(folder, name).text, &bytes, &size));
    char *text = memcpy(allocate((int64_t)size + 1, 1), bytes, size);
    tpk_release(bytes);
    return text;
}

const config *read_signature(arena *memory, const char *folder) {
    char *text = read_text(folder, "signature.json");
    config *tree = NULL;
    assert_ok(tpk_config_from_json(memory, text, "the signature", &tree));
    free(text);
    return tree;
}

static replicated read_array(arena *memory, const char *path, const char *name) {
    tpk_npz *file = NULL;
    tpk_npy *loaded = NULL;
    assert_ok(tpk_npz_open(path, &file));
    assert_ok(tpk_npz_load(file, name, &loaded));
    const tpk_array *array = tpk_npy_array(loaded);
    const int64_t count = tpk_shape_elements(&array->shape), copies = array->shape.dims[0];
    float *values = tpk_arena_allocate(memory, (size_t)count, sizeof *values);
    assert_non_null(values);
    tpk_to_float32(values, array->data, array->dtype, count);
    tpk_npy_free(loaded);
    tpk_npz_free(file);
    return (replicated){values, count / copies, copies};
}

replicated read_argument(arena *memory, const char *folder, int64_t index) {
    return read_array(memory, join_path(folder, "inputs.npz").text,
                      tpk_arena_format(memory, "arg%d", (int)index));
}

replicated read_result(arena *memory, const char *folder, int64_t index) {
    return read_array(memory, join_path(folder, "outputs.npz").text,
                      tpk_arena_format(memory, "out%d", (int)index));
}
