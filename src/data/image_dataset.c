/* A dataset of a folder's images: a source of paths and labels, a map that loads them, and batches. */
#include "tpukeras/image_dataset.h"

#include <string.h>

#include "base/array.h"
#include "base/random.h"
#include "data/image_folder.h"
#include "data/stage.h"
#include "tpukeras/image.h"

enum { KERAS_BATCH_SIZE = 32, KERAS_SIDE = 256 };

typedef struct {
    const char *name;
    int value;
} choice;

enum { LABEL_INT, LABEL_CATEGORICAL, LABEL_BINARY, LABEL_NONE };
enum { FLIP_HORIZONTAL = 1, FLIP_VERTICAL = 2 };
enum { SUBSET_ALL, SUBSET_TRAINING, SUBSET_VALIDATION };

static const choice label_modes[] = {
    {"int", LABEL_INT}, {"categorical", LABEL_CATEGORICAL}, {"binary", LABEL_BINARY}, {"none", LABEL_NONE}};
static const choice color_modes[] = {{"rgb", 3}, {"grayscale", 1}, {"rgba", 4}};
static const choice flips[] = {{"horizontal", FLIP_HORIZONTAL},
                               {"vertical", FLIP_VERTICAL},
                               {"horizontal_and_vertical", FLIP_HORIZONTAL | FLIP_VERTICAL}};
static const choice subsets[] = {{"training", SUBSET_TRAINING}, {"validation", SUBSET_VALIDATION}};

typedef struct {
    tpk_dataset base;
    image_folder folder; /* Its files are those of the subset. */
    const char **paths;
    tpk_image_resize_options resize;
    tpk_shape crop; /* Of rank 0 for none. */
    int label_mode, channels, flips, subset;
    bool shuffles;
    uint64_t seed;
} folder_stage;

typedef struct {
    cursor base;
    int64_t *order;
} folder_cursor;

static tpk_status add_label(const folder_stage *self, int32_t label, tpk_item *item) {
    if (self->label_mode == LABEL_NONE)
        return TPK_OK;
    if (self->label_mode == LABEL_INT)
        return tpk_item_add(item, &(tpk_array){.data = &label, .dtype = TPK_INT32});
    const bool binary = self->label_mode == LABEL_BINARY;
    const int64_t width = binary ? 1 : (int64_t)self->folder.class_count;
    float *row = tpk_item_allocate(item, TPK_FLOAT32, TPK_SHAPE(width));
    for (int64_t i = 0; row && i < width; i++)
        row[i] = (float)(binary ? label : i == label);
    return tpk_item_status(item);
}

/* It shuffles by itself, since a buffer of every file's item would be far larger than their numbers. */
static tpk_status next_file(cursor *base, tpk_item **item) {
    folder_cursor *self = (folder_cursor *)base;
    const folder_stage *stage = (const folder_stage *)base->stage;
    if (base->index == stage->base.length)
        return TPK_OK;
    if (stage->shuffles && !self->order) {
        self->order = tpk_allocate(stage->folder.count, sizeof *self->order);
        if (!self->order)
            return TPK_OUT_OF_MEMORY();
        random_key key = {stage->seed, RANDOM_SHUFFLE, 0};
        key.seed = tpk_random_bits(key, base->scope.round);
        tpk_random_permutation(key, self->order, stage->base.length);
    }
    const labelled_file *file = &stage->folder.files[self->order ? self->order[base->index] : base->index];
    TPK_TRY(tpk_item_new(item));
    (*item)->origin.file = tpk_bytes_copy(file->path, strlen(file->path));
    TPK_TRY((*item)->origin.file ? tpk_item_add_string(*item, (*item)->origin.file) : TPK_OUT_OF_MEMORY());
    return add_label(stage, file->label, *item);
}

static void close_order(cursor *self) {
    tpk_release(((folder_cursor *)self)->order);
}

static void release_folder(tpk_dataset *self) {
    tpk_arena_clear(&((folder_stage *)self)->folder.memory);
}

static const stage_class folder_class = {
    .name = "image_dataset_from_directory",
    .size = sizeof(folder_stage),
    .cursor_size = sizeof(folder_cursor),
    .next = next_file,
    .jump = tpk_jump_by_index,
    .close = close_order,
    .release = release_folder,
};

static tpk_status resize_and_crop(const folder_stage *self, const tpk_array *pixels, uint64_t seed, void *out,
                                  size_t size) {
    if (self->crop.rank == 0)
        return tpk_image_resize(pixels, &self->resize, out, size);
    tpk_array whole =
        TPK_ARRAY(NULL, self->resize.dtype, self->resize.height, self->resize.width, self->channels);
    void *resized = tpk_allocate_aligned(tpk_array_bytes(&whole), 1);
    whole.data = resized;
    tpk_status status = resized ? tpk_image_resize(pixels, &self->resize, resized, tpk_array_bytes(&whole))
                                : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        status = tpk_image_crop(&whole,
                                TPK_OPTS(image_crop, .height = self->crop.dims[0],
                                         .width = self->crop.dims[1], .random = true, .seed = seed),
                                out, size);
    tpk_release(resized);
    return status;
}

static tpk_status add_image(const folder_stage *self, const tpk_array *pixels, tpk_item *output) {
    const bool crops = self->crop.rank > 0;
    const tpk_shape shape = TPK_SHAPE(crops ? self->crop.dims[0] : self->resize.height,
                                      crops ? self->crop.dims[1] : self->resize.width, self->channels);
    void *out = tpk_item_allocate(output, self->resize.dtype, shape);
    if (!out)
        return tpk_item_status(output);
    const size_t size = tpk_array_bytes(output->arrays);
    TPK_TRY(resize_and_crop(self, pixels, output->seed, out, size));
    if (!self->flips)
        return TPK_OK;
    return tpk_image_flip(output->arrays,
                          TPK_OPTS(image_flip, .horizontal = self->flips & FLIP_HORIZONTAL,
                                   .vertical = self->flips & FLIP_VERTICAL, .random = true,
                                   .seed = output->seed, .index = 1),
                          out, size);
}

static tpk_status load(const tpk_item *input, tpk_item *output, void *user_data) {
    const folder_stage *self = user_data;
    tpk_image *image = NULL;
    TPK_TRY(
        tpk_image_load(input->arrays[0].data, TPK_OPTS(image_decode, .channels = self->channels), &image));
    const tpk_status status = add_image(self, tpk_image_array(image), output);
    tpk_image_free(image);
    return status == TPK_OK && input->count > 1 ? tpk_item_add(output, &input->arrays[1]) : status;
}

/* Leaves `value` alone for no name. */
static tpk_status choose(const choice *table, size_t count, const char *name, const char *what, int *value) {
    const choice *found = name ? tpk_find_row(table, count, sizeof *table, name, what) : NULL;
    *value = found ? found->value : *value;
    return found || !name ? TPK_OK : TPK_ERROR_ARGUMENT;
}

static tpk_status check_size(const tpk_shape *size, const tpk_shape *largest, const char *name) {
    if (size->rank == 2 && size->dims[0] > 0 && size->dims[1] > 0 && size->dims[0] <= largest->dims[0] &&
        size->dims[1] <= largest->dims[1])
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %s; it must be a height and a width, from (1, 1) to %s", name,
                    tpk_shape_text(size).text, tpk_shape_text(largest).text);
}

static tpk_status set_images(folder_stage *self, const tpk_image_dataset_options *given) {
    const tpk_shape size = given->image_size.rank ? given->image_size : TPK_SHAPE(KERAS_SIDE, KERAS_SIDE);
    self->channels = 3;
    TPK_TRY(choose(color_modes, TPK_COUNT(color_modes), given->color_mode, "color_mode", &self->channels));
    TPK_TRY(choose(flips, TPK_COUNT(flips), given->random_flip, "random_flip", &self->flips));
    TPK_TRY(check_size(&size, &TPK_SHAPE(65536, 65536), "image_size"));
    TPK_TRY(given->random_crop.rank ? check_size(&given->random_crop, &size, "random_crop") : TPK_OK);
    self->crop = given->random_crop;
    self->resize = *TPK_OPTS(image_resize, .height = 1, .width = 1, .interpolation = given->interpolation,
                             .crop_to_aspect_ratio = given->crop_to_aspect_ratio, .dtype = given->dtype);
    float pixel = 0; /* Resizing one checks the options now. */
    TPK_TRY(tpk_image_resize(&TPK_ARRAY("", TPK_UINT8, 1, 1, 1), &self->resize, &pixel, sizeof pixel));
    self->resize.height = size.dims[0];
    self->resize.width = size.dims[1];
    if (given->interpolation)
        self->resize.interpolation = tpk_arena_format(&self->folder.memory, "%s", given->interpolation);
    return given->interpolation && !self->resize.interpolation ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

static tpk_status shuffle_files(image_folder *folder, uint64_t seed) {
    int64_t *order = tpk_allocate(folder->count, sizeof *order);
    labelled_file *files = order ? tpk_arena_allocate(&folder->memory, folder->count, sizeof *files) : NULL;
    if (files) {
        tpk_random_permutation((random_key){seed, RANDOM_SHUFFLE, 1}, order, (int64_t)folder->count);
        for (size_t i = 0; i < folder->count; i++)
            files[i] = folder->files[order[i]];
        folder->files = files;
    }
    tpk_release(order);
    return files ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* Keras's rule: shuffle, and hold out the last int(split * files). */
static tpk_status take_subset(folder_stage *self, double split, bool shuffles) {
    image_folder *folder = &self->folder;
    const size_t held_out = (size_t)(split * (double)folder->count);
    if (held_out == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a validation_split of %g leaves none of the %zu images for validation", split,
                        folder->count);
    if (shuffles)
        TPK_TRY(shuffle_files(folder, self->seed));
    if (self->subset == SUBSET_VALIDATION)
        folder->files += folder->count - held_out;
    folder->count = self->subset == SUBSET_VALIDATION ? held_out : folder->count - held_out;
    return TPK_OK;
}

static tpk_status set_files(folder_stage *self, const char *directory,
                            const tpk_image_dataset_options *given) {
    image_folder *folder = &self->folder;
    const double split = given->validation_split;
    TPK_TRY(choose(label_modes, TPK_COUNT(label_modes), given->label_mode, "label_mode", &self->label_mode));
    TPK_TRY(choose(subsets, TPK_COUNT(subsets), given->subset, "subset", &self->subset));
    if (!directory || !*directory)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the directory is missing");
    if (!(split >= 0 && split < 1) || (split > 0) != (self->subset != SUBSET_ALL))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "a subset goes with a validation_split above 0 and below 1; give both or neither");
    if (self->label_mode == LABEL_NONE && given->class_names.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there can be no class_names when label_mode is \"none\"");
    TPK_TRY(tpk_index_images(directory, self->label_mode != LABEL_NONE, given->class_names, folder));
    if (self->label_mode == LABEL_BINARY && folder->class_count != 2)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "label_mode \"binary\" needs two classes, but %s has %zu",
                        directory, folder->class_count);
    self->seed = given->seed;
    self->shuffles = bool_or(given->shuffle, true) && self->subset != SUBSET_VALIDATION;
    TPK_TRY(split > 0 ? take_subset(self, split, bool_or(given->shuffle, true)) : TPK_OK);
    self->paths = tpk_arena_allocate(&folder->memory, folder->count, sizeof *self->paths);
    if (!self->paths)
        return TPK_OUT_OF_MEMORY();
    self->base.length = (int64_t)folder->count;
    tpk_stage_note(&self->base, 2 * (uint64_t)self->seed + self->shuffles);
    for (size_t i = 0; i < folder->count; i++) {
        self->paths[i] = folder->files[i].path;
        tpk_stage_note_path(&self->base, self->paths[i]);
        tpk_stage_note(&self->base, (uint64_t)folder->files[i].label);
    }
    return TPK_OK;
}

static tpk_status set_folder(folder_stage *self, const char *directory,
                             const tpk_image_dataset_options *options, tpk_image_dataset_options *given) {
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_image_dataset_options"));
    TPK_TRY(set_files(self, directory, given));
    return set_images(self, given);
}

tpk_dataset *tpk_image_dataset_from_directory(const char *directory,
                                              const tpk_image_dataset_options *options) {
    tpk_image_dataset_options given = {0};
    tpk_dataset *made = tpk_source_new(&folder_class);
    made = TPK_CONFIGURE(made, set_folder((folder_stage *)made, directory, options, &given));
    made = tpk_dataset_map(made, load, TPK_OPTS(map, .user_data = made, .seed = given.seed));
    if (given.ignore_errors)
        made = tpk_dataset_ignore_errors(made);
    const int64_t batch_size = int64_or(given.batch_size, KERAS_BATCH_SIZE);
    return batch_size == 0 ? made : tpk_dataset_batch(made, batch_size, NULL);
}

static const folder_stage *folder_of(const tpk_dataset *dataset) {
    while (dataset && dataset->input)
        dataset = dataset->input;
    return dataset && dataset->kind == &folder_class && dataset->status == TPK_OK
               ? (const folder_stage *)dataset
               : NULL;
}

tpk_names tpk_dataset_class_names(const tpk_dataset *dataset) {
    const folder_stage *self = folder_of(dataset);
    return self ? (tpk_names){self->folder.classes, self->folder.class_count} : (tpk_names){NULL, 0};
}

tpk_names tpk_dataset_file_paths(const tpk_dataset *dataset) {
    const folder_stage *self = folder_of(dataset);
    return self ? (tpk_names){self->paths, self->folder.count} : (tpk_names){NULL, 0};
}
