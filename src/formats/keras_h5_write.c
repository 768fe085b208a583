/* Writing Keras's two HDF5 layouts. */
#include <string.h>

#include "base/array.h"
#include "base/sizes.h"
#include "formats/hdf5_image.h"
#include "formats/keras_h5.h"
#include "formats/text_parts.h"

/* Keras takes a file without a version for one of Keras 1's, and rearranges its weights. */
static const char DEFAULT_KERAS_VERSION[] = "2.15.0";

/* Keras's limit for one part of a list, which leaves room in an attribute's 64 KiB for its header. */
enum { MAX_PART_BYTES = 64512 };

typedef struct {
    hdf5_image *image;
    hid_t links, groups, datasets; /* The properties that each kind is created with. */
    arena scratch;
} writer;

static tpk_status cannot_store(const writer *out, const char *name) {
    return TPK_FAIL(TPK_ERROR_IO, "libhdf5 cannot store \"%s\" (%s)", name, out->image->complaint);
}

/* `count` is NULL for a scalar. */
static tpk_status write_attribute(writer *out, hid_t object, const char *name, hid_t type,
                                  const hsize_t *count, const void *values) {
    const int mark = out->image->handle_count;
    const hid_t space = tpk_hdf5_keep(out->image, H5Screate_simple(count ? 1 : 0, count, NULL));
    const hid_t attribute =
        tpk_hdf5_keep(out->image, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    if (H5Awrite(attribute, type, values) < 0)
        return cannot_store(out, name);
    tpk_hdf5_close_since(out->image, mark);
    return TPK_OK;
}

static hid_t string_type(writer *out, size_t width) {
    const hid_t type = tpk_hdf5_keep(out->image, H5Tcopy(H5T_C_S1));
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return H5Tset_size(type, width) < 0 ? -1 : type;
}

/* Of variable length, as h5py writes it: the text is then in the heap, free of an attribute's 64 KiB. Writes
 * nothing for NULL. */
static tpk_status write_text(writer *out, hid_t object, const char *name, const char *text) {
    if (!text)
        return TPK_OK;
    const hid_t type = tpk_hdf5_keep(out->image, H5Tcopy(H5T_C_S1));
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return write_attribute(out, object, name, type, NULL, (const void *)&text);
}

/* A name becomes a path below its group, so it must not be empty, start at the root or stay in place. */
static tpk_status check_name(const char *name) {
    if (strlen(name) > MAX_PART_BYTES)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the name \"%.40s...\" is longer than %d bytes", name,
                        MAX_PART_BYTES);
    for (const char *step = name;; step++) {
        const size_t length = strcspn(step, "/");
        if (length == 0 || (length == 1 && *step == '.'))
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%s\" cannot be a name in an HDF5 file", name);
        step += length;
        if (*step == '\0')
            return TPK_OK;
    }
}

/* Lists the names of `count` structs that each start with theirs, padded to one width. Like Keras, splits a
 * long list into the fewest parts that fit, of which the first ones take the remainder. */
static tpk_status write_names(writer *out, hid_t group, const char *list, const void *rows, size_t row_size,
                              size_t count) {
    size_t width = 1;
    for (size_t i = 0; i < count; i++) {
        const char *name = *(const char *const *)((const char *)rows + i * row_size);
        TPK_TRY(check_name(name));
        width = strlen(name) > width ? strlen(name) : width;
    }
    char *padded = tpk_arena_allocate(&out->scratch, count, width);
    if (!padded)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < count; i++)
        strncpy(padded + i * width, *(const char *const *)((const char *)rows + i * row_size), width);

    const hid_t type = string_type(out, width);
    const size_t parts = (size_t)max64(1, ceil_div((int64_t)count, MAX_PART_BYTES / (int64_t)width));
    for (size_t part = 0; part < parts; part++) {
        const hsize_t length = count / parts + (part < count % parts);
        const part_name numbered = name_of_part(list, part);
        TPK_TRY(write_attribute(out, group, parts == 1 ? list : numbered.text, type, &length, padded));
        padded += length * width;
    }
    return TPK_OK;
}

static tpk_status write_dataset(writer *out, hid_t group, const char *name, const tpk_shape *shape,
                                hid_t file_type, hid_t memory_type, const void *values) {
    hsize_t dims[TPK_MAX_RANK] = {0};
    for (int i = 0; i < shape->rank; i++)
        dims[i] = (hsize_t)shape->dims[i];
    const int mark = out->image->handle_count;
    const hid_t space = tpk_hdf5_keep(out->image, H5Screate_simple(shape->rank, dims, NULL));
    const hid_t dataset = tpk_hdf5_keep(
        out->image, H5Dcreate2(group, name, file_type, space, out->links, out->datasets, H5P_DEFAULT));
    if (H5Dwrite(dataset, memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        return cannot_store(out, name);
    tpk_hdf5_close_since(out->image, mark);
    return TPK_OK;
}

static tpk_status write_tensor(writer *out, hid_t group, const char *name, const stored_weight *weight) {
    if (weight->integers) {
        TPK_TRY(tpk_check_array(&(tpk_array){weight->integers, TPK_INT64, weight->shape}, name));
        return write_dataset(out, group, name, &weight->shape, H5T_STD_I64LE, H5T_NATIVE_INT64,
                             weight->integers);
    }
    TPK_TRY(tpk_check_array(&(tpk_array){weight->values, TPK_FLOAT32, weight->shape}, name));
    return write_dataset(out, group, name, &weight->shape, H5T_IEEE_F32LE, H5T_NATIVE_FLOAT, weight->values);
}

/* The group "a" is already there if "a/b" came first. */
static tpk_status open_or_create_group(writer *out, hid_t parent, const char *name, hid_t *group) {
    hdf5_image *image = out->image;
    *group = tpk_hdf5_keep(image, H5Gopen2(parent, name, H5P_DEFAULT));
    if (*group < 0) {
        image->complaint[0] = '\0';
        *group = tpk_hdf5_keep(image, H5Gcreate2(parent, name, out->links, out->groups, H5P_DEFAULT));
    }
    return *group < 0 ? cannot_store(out, name) : TPK_OK;
}

static tpk_status write_listed_weights(writer *out, hid_t parent, const char *name,
                                       const stored_layer *layer) {
    hid_t group = -1;
    if (strcmp(name, VOCABULARY) == 0 || strcmp(name, TOP_LEVEL_WEIGHTS) == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the file keeps that name for another use");
    TPK_TRY(open_or_create_group(out, parent, name, &group));
    if (has_names(group, WEIGHT_NAMES))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "two layers have that name");
    TPK_TRY(
        write_names(out, group, WEIGHT_NAMES, layer->weights, sizeof *layer->weights, layer->weight_count));
    for (size_t i = 0; i < layer->weight_count; i++)
        TPK_TRY(write_tensor(out, group, layer->weights[i].name, &layer->weights[i]));
    return TPK_OK;
}

static tpk_status write_numbered_weights(writer *out, hid_t parent, const char *path,
                                         const stored_layer *layer) {
    hid_t owner = parent, group = -1;
    if (path[0]) {
        TPK_TRY(check_name(path));
        TPK_TRY(open_or_create_group(out, parent, path, &owner));
    }
    if (tpk_hdf5_has_member(owner, VARS))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "two layers have that name");
    TPK_TRY(open_or_create_group(out, owner, VARS, &group));
    for (size_t i = 0; i < layer->weight_count; i++) {
        const stored_weight *weight = &layer->weights[i];
        const part_name number = name_of_part("", i);
        const bool is_named = weight->name && strcmp(weight->name, IDF_WEIGHTS) == 0;
        TPK_TRY(write_tensor(out, group, is_named ? weight->name : number.text, weight));
    }
    return TPK_OK;
}

typedef tpk_status (*weights_writer)(writer *out, hid_t parent, const char *name, const stored_layer *layer);

static tpk_status write_layers(writer *out, hid_t parent, const keras_file *file, weights_writer write) {
    const int mark = out->image->handle_count;
    for (size_t i = 0; i < file->layer_count; i++) {
        const tpk_status status = write(out, parent, file->layers[i].name, &file->layers[i]);
        if (status != TPK_OK)
            return TPK_FAIL(status, "layer \"%s\": %s", file->layers[i].name, tpk_last_error());
        tpk_hdf5_close_since(out->image, mark);
    }
    return TPK_OK;
}

static tpk_status write_vocabulary(writer *out, const keras_file *file) {
    size_t size = 0;
    for (size_t i = 0; i < file->word_count; i++)
        size += strlen(file->words[i]) + 1;
    char *text = tpk_arena_allocate(&out->scratch, size, 1);
    if (!text)
        return TPK_OUT_OF_MEMORY();
    char *end = text;
    for (size_t i = 0; i < file->word_count; i++)
        end = stpcpy(end, file->words[i]) + 1;
    const tpk_shape shape = {1, {(int64_t)size}};
    return write_dataset(out, out->image->root, VOCABULARY, &shape, H5T_STD_U8LE, H5T_NATIVE_UINT8, text);
}

static tpk_status write_origin(writer *out, hid_t group, const keras_file *file) {
    TPK_TRY(write_text(out, group, "backend", "tensorflow"));
    return write_text(out, group, KERAS_VERSION,
                      file->keras_version ? file->keras_version : DEFAULT_KERAS_VERSION);
}

static tpk_status write_listed_layout(writer *out, const keras_file *file) {
    const hid_t root = out->image->root;
    hid_t group = root;
    if (file->model_config) {
        TPK_TRY(write_origin(out, root, file));
        TPK_TRY(write_text(out, root, MODEL_CONFIG, file->model_config));
        TPK_TRY(write_text(out, root, TRAINING_CONFIG, file->training_config));
        if (file->optimizer.weight_count > 0)
            TPK_TRY(write_listed_weights(out, root, OPTIMIZER_WEIGHTS, &file->optimizer));
        TPK_TRY(open_or_create_group(out, root, MODEL_WEIGHTS, &group));
    }
    TPK_TRY(write_origin(out, group, file));
    TPK_TRY(write_names(out, group, LAYER_NAMES, file->layers, sizeof *file->layers, file->layer_count));
    return write_layers(out, group, file, write_listed_weights);
}

static tpk_status write_vars_layout(writer *out, const keras_file *file) {
    const hid_t root = out->image->root;
    TPK_TRY(write_text(out, root, KERAS_VERSION, file->keras_version));
    TPK_TRY(write_layers(out, root, file, write_numbered_weights));
    if (file->optimizer.weight_count > 0)
        TPK_TRY(write_numbered_weights(out, root, OPTIMIZER, &file->optimizer));
    hid_t group = -1;
    return open_or_create_group(out, root, VARS, &group); /* Keras 2 needs it, even empty. */
}

static tpk_status write_all(writer *out, const keras_file *file) {
    static const uint8_t version[4] = {FORMAT_VERSION}; /* Little-endian. */
    TPK_TRY(write_attribute(out, out->image->root, FORMAT_VERSION_NAME, H5T_STD_I32LE, NULL, version));
    TPK_TRY(file->container == CONTAINER_H5 ? write_listed_layout(out, file) : write_vars_layout(out, file));
    TPK_TRY(write_text(out, out->image->root, TEXT_RECORD, file->text_record));
    return file->words ? write_vocabulary(out, file) : TPK_OK;
}

/* Without times, the same weights give the same bytes. */
static hid_t timeless(hdf5_image *image, hid_t kind) {
    const hid_t properties = tpk_hdf5_keep(image, H5Pcreate(kind));
    return H5Pset_obj_track_times(properties, false) < 0 ? -1 : properties;
}

static tpk_status write_contents(hdf5_image *image, const void *file) {
    writer out = {.image = image};
    out.groups = timeless(image, H5P_GROUP_CREATE);
    out.datasets = timeless(image, H5P_DATASET_CREATE);
    out.links = tpk_hdf5_keep(image, H5Pcreate(H5P_LINK_CREATE));
    H5Pset_create_intermediate_group(out.links, true);
    const tpk_status status = write_all(&out, file);
    tpk_arena_clear(&out.scratch);
    return status;
}

tpk_status tpk_build_keras_h5(const keras_file *file, byte_block *block) {
    return tpk_hdf5_build(write_contents, file, &block->bytes, &block->size);
}
