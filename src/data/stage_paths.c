/* Datasets of strings and of paths, and a file as an item's array. */
#include <string.h>

#include "data/stage.h"
#include "files/glob.h"
#include "files/stream.h"

typedef struct {
    tpk_dataset base;
    shared_bytes **strings;
    bool are_paths;
} strings_stage;

static tpk_status next_string(cursor *self, tpk_item **item) {
    const strings_stage *stage = (const strings_stage *)self->stage;
    if (self->index == stage->base.length)
        return TPK_OK;
    shared_bytes *string = stage->strings[self->index];
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = stage->are_paths ? (item_origin){tpk_bytes_share(string), NULL, 0}
                                       : (item_origin){NULL, "string", self->index};
    return tpk_item_add_string(*item, string);
}

static void release_strings(tpk_dataset *base) {
    strings_stage *self = (strings_stage *)base;
    for (int64_t i = 0; self->strings && i < base->length; i++)
        tpk_bytes_free(self->strings[i]);
    tpk_release(self->strings);
}

static const stage_class strings_class = {
    .name = "from_strings",
    .size = sizeof(strings_stage),
    .cursor_size = sizeof(cursor),
    .next = next_string,
    .jump = tpk_jump_by_index,
    .release = release_strings,
};
static const stage_class files_class = {
    .name = "list_files",
    .size = sizeof(strings_stage),
    .cursor_size = sizeof(cursor),
    .next = next_string,
    .jump = tpk_jump_by_index,
    .release = release_strings,
};

static tpk_status set_strings(tpk_dataset *stage, const char *const *strings, size_t count) {
    strings_stage *self = (strings_stage *)stage;
    if (!strings && count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the list is NULL");
    self->strings = tpk_allocate(count, sizeof(shared_bytes *));
    if (!self->strings)
        return TPK_OUT_OF_MEMORY();
    self->are_paths = stage->kind == &files_class;
    stage->length = (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        if (!strings[i])
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "string %zu is NULL", i);
        self->strings[i] = tpk_bytes_copy(strings[i], strlen(strings[i]));
        if (!self->strings[i])
            return TPK_OUT_OF_MEMORY();
        if (self->are_paths)
            tpk_stage_note_path(stage, strings[i]);
        else
            tpk_stage_note_bytes(stage, strings[i], strlen(strings[i]));
    }
    return TPK_OK;
}

tpk_dataset *tpk_dataset_from_strings(tpk_names strings) {
    tpk_dataset *made = tpk_source_new(&strings_class);
    return TPK_CONFIGURE(made, set_strings(made, strings.items, strings.count));
}

static tpk_status find_files(tpk_dataset *self, const char *pattern, const tpk_list_files_options *options,
                             tpk_list_files_options *given) {
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_list_files_options"));
    if (!pattern)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the pattern is NULL");
    path_list found = {0};
    tpk_status status = tpk_glob(pattern, &found);
    status = status == TPK_OK ? set_strings(self, found.paths, found.count) : status;
    tpk_arena_clear(&found.memory);
    return status;
}

tpk_dataset *tpk_dataset_list_files(const char *pattern, const tpk_list_files_options *options) {
    tpk_list_files_options given = {0};
    tpk_dataset *made = tpk_source_new(&files_class);
    made = TPK_CONFIGURE(made, find_files(made, pattern, options, &given));
    return made && bool_or(given.shuffle, true)
               ? tpk_dataset_shuffle(made, made->length, TPK_OPTS(shuffle, .seed = given.seed))
               : made;
}

tpk_status tpk_item_add_file(tpk_item *item, const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    tpk_status status =
        path ? tpk_read_path(path, &bytes, &size) : TPK_FAIL(TPK_ERROR_ARGUMENT, "the path is NULL");
    status = status == TPK_OK ? tpk_item_add(item, &TPK_ARRAY(bytes, TPK_UINT8, (int64_t)size))
                              : tpk_item_fail(item, status, tpk_last_error());
    tpk_release(bytes);
    return status;
}
