/* Writing weights in Keras 2's HDF5 layout. */
#include <string.h>

#include "base/array.h"
#include "base/sizes.h"
#include "formats/hdf5_image.h"
#include "formats/keras_h5.h"
#include "formats/weights_file.h"

/* Keras takes a file without a version for one of Keras 1's, and rearranges its weights. */
static const char KERAS_VERSION[] = "2.15.0";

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

static tpk_status write_text(writer *out, const char *name, const char *text) {
    return write_attribute(out, out->image->root, name, string_type(out, strlen(text)), NULL, text);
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

static tpk_status create_layer_group(writer *out, const char *name, hid_t *group) {
    if (strcmp(name, VOCABULARY) == 0 || strcmp(name, TOP_LEVEL_WEIGHTS) == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the file keeps that name for another use");
    /* The group of a layer "a" is already there if a layer "a/b" came first. */
    hdf5_image *image = out->image;
    *group = tpk_hdf5_keep(image, H5Gopen2(image->root, name, H5P_DEFAULT));
    if (*group < 0) {
        image->complaint[0] = '\0';
        *group = tpk_hdf5_keep(image, H5Gcreate2(image->root, name, out->links, out->groups, H5P_DEFAULT));
    } else if (has_names(*group, WEIGHT_NAMES)) {
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "two layers have that name");
    }
    return *group < 0 ? cannot_store(out, name) : TPK_OK;
}

static tpk_status write_layer(writer *out, const stored_layer *layer) {
    hid_t group = -1;
    TPK_TRY(create_layer_group(out, layer->name, &group));
    TPK_TRY(
        write_names(out, group, WEIGHT_NAMES, layer->weights, sizeof *layer->weights, layer->weight_count));
    for (size_t i = 0; i < layer->weight_count; i++) {
        const stored_weight *weight = &layer->weights[i];
        TPK_TRY(tpk_check_array(&(tpk_array){weight->values, TPK_FLOAT32, weight->shape}, weight->name));
        TPK_TRY(write_dataset(out, group, weight->name, &weight->shape, H5T_IEEE_F32LE, H5T_NATIVE_FLOAT,
                              weight->values));
    }
    return TPK_OK;
}

static tpk_status write_vocabulary(writer *out, const weights_file *file) {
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

static tpk_status write_root_attributes(writer *out, const weights_file *file) {
    static const uint8_t version[4] = {FORMAT_VERSION}; /* Little-endian. */
    const hid_t root = out->image->root;
    TPK_TRY(write_names(out, root, LAYER_NAMES, file->layers, sizeof *file->layers, file->layer_count));
    TPK_TRY(write_text(out, "backend", "tensorflow"));
    TPK_TRY(write_text(out, "keras_version", KERAS_VERSION));
    return write_attribute(out, root, FORMAT_VERSION_NAME, H5T_STD_I32LE, NULL, version);
}

static tpk_status write_all(writer *out, const weights_file *file) {
    TPK_TRY(write_root_attributes(out, file));
    const int mark = out->image->handle_count;
    for (size_t i = 0; i < file->layer_count; i++) {
        const tpk_status status = write_layer(out, &file->layers[i]);
        if (status != TPK_OK)
            return TPK_FAIL(status, "layer \"%s\": %s", file->layers[i].name, tpk_last_error());
        tpk_hdf5_close_since(out->image, mark);
    }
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

tpk_status tpk_write_keras_h5(const char *path, const weights_file *file) {
    return tpk_hdf5_save(path, write_contents, file);
}
