/* Finding the images of a folder, and their classes. */
#ifndef TPK_DATA_IMAGE_FOLDER_H
#define TPK_DATA_IMAGE_FOLDER_H

#include "base/arena.h"
#include "tpukeras/model.h"

typedef struct {
    const char *path;
    int32_t label;
} labelled_file;

/* tpk_arena_clear(&folder.memory) frees it. */
typedef struct {
    labelled_file *files; /* In Keras's order: by class, then by folder, then by name. */
    size_t count;
    const char **classes;
    size_t class_count;
    arena memory;
} image_folder;

/* Fills a zeroed folder. `chosen` has the classes to take, or is empty for all. Without `labelled` there are
 * no classes. It is an error to find no image. */
tpk_status tpk_index_images(const char *directory, bool labelled, tpk_names chosen, image_folder *folder);

#endif
