/* Checked reads of HDF5 links, attributes and datasets. */
#include "formats/hdf5_read.h"

#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "base/unused.h"

/* The most that deflate can shrink anything. */
enum { DEFLATE_RATIO = 1032 };

/* Notes that `name` takes up `bytes` of the file. A total above the file's size means that sizes are false,
 * or that the same bytes are listed again and again. */
static tpk_status claim(hdf5_image *image, const char *name, uint64_t bytes) {
    if (bytes > image->unclaimed)
        return TPK_FAIL(TPK_ERROR_FORMAT, "with \"%s\", the file declares more than its %zu bytes can hold",
                        name, image->size);
    image->unclaimed -= bytes;
    return TPK_OK;
}

#define DAMAGED(image, name) TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" is damaged (%s)", (name), (image)->complaint)

bool tpk_hdf5_has_attribute(hid_t object, const char *name) {
    return H5Aexists(object, name) != 0; /* Damage counts as presence, so that the read reports it. */
}

bool tpk_hdf5_has_member(hid_t group, const char *name) {
    return H5Lexists(group, name, H5P_DEFAULT) != 0;
}

static tpk_status check_hard_link(hdf5_image *image, hid_t group, const char *name) {
    H5L_info_t link;
    if (!tpk_hdf5_has_member(group, name))
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" is listed, but is not in the file", name);
    if (H5Lget_info(group, name, &link, H5P_DEFAULT) < 0)
        return DAMAGED(image, name);
    if (link.type != H5L_TYPE_HARD)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "\"%s\" is %s link, and those are not followed", name,
                        link.type == H5L_TYPE_SOFT ? "a soft" : "an external");
    return TPK_OK;
}

/* One step at a time, because libhdf5 would follow any link in the middle of a path. Cuts `steps` up. */
static tpk_status walk(hdf5_image *image, char *steps, hid_t *object) {
    const int mark = image->handle_count;
    char *rest = NULL;
    for (const char *step = strtok_r(steps, "/", &rest); step; step = strtok_r(NULL, "/", &rest)) {
        TPK_TRY(check_hard_link(image, *object, step));
        const hid_t next = H5Oopen(*object, step, H5P_DEFAULT);
        tpk_hdf5_close_since(image, mark);
        *object = tpk_hdf5_keep(image, next);
        if (*object < 0)
            return DAMAGED(image, step);
    }
    return TPK_OK;
}

tpk_status tpk_hdf5_open_object(hdf5_image *image, hid_t parent, const char *path, hid_t *object) {
    char *steps = tpk_copy_string(path);
    if (!steps)
        return TPK_OUT_OF_MEMORY();
    *object = parent;
    const tpk_status status = walk(image, steps, object);
    tpk_release(steps);
    return status;
}

static tpk_status open_object(hdf5_image *image, hid_t parent, const char *path, H5I_type_t kind,
                              hid_t *object) {
    TPK_TRY(tpk_hdf5_open_object(image, parent, path, object));
    if (H5Iget_type(*object) != kind)
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" is not a %s", path,
                        kind == H5I_GROUP ? "group" : "dataset");
    return TPK_OK;
}

tpk_status tpk_hdf5_open_group(hdf5_image *image, hid_t parent, const char *path, hid_t *group) {
    return open_object(image, parent, path, H5I_GROUP, group);
}

typedef struct {
    const char *name;
    hid_t handle, type;
    size_t count;
} attribute;

static tpk_status open_attribute(hdf5_image *image, hid_t object, const char *name, attribute *opened) {
    const hid_t handle = tpk_hdf5_keep(image, H5Aopen(object, name, H5P_DEFAULT));
    const hid_t type = tpk_hdf5_keep(image, H5Aget_type(handle));
    const hssize_t count = H5Sget_simple_extent_npoints(tpk_hdf5_keep(image, H5Aget_space(handle)));
    if (type < 0 || count < 0)
        return DAMAGED(image, name);
    *opened = (attribute){name, handle, type, (size_t)count};
    return claim(image, name, (uint64_t)count);
}

static tpk_status append(arena *memory, string_list *list, const char *text, size_t length) {
    const char **items = tpk_arena_grow(memory, list->items, list->count, sizeof *items);
    char *copy = tpk_arena_allocate(memory, length + 1, 1);
    if (!items || !copy)
        return TPK_OUT_OF_MEMORY();
    items[list->count++] = memcpy(copy, text, length);
    list->items = items;
    return TPK_OK;
}

typedef struct {
    hdf5_image *image;
    arena *memory;
    string_list *list;
    tpk_status status;
} listing;

/* Each link is claimed, so a walk that meets the same groups by ever more paths runs out of file. */
static herr_t list_member(hid_t group UNUSED, const char *name, const H5L_info_t *link UNUSED,
                          void *context) {
    enum { LEAST_LINK_BYTES = 12 };
    listing *members = context;
    members->status = claim(members->image, name, LEAST_LINK_BYTES + strlen(name));
    if (members->status == TPK_OK)
        members->status = append(members->memory, members->list, name, strlen(name));
    return members->status != TPK_OK;
}

tpk_status tpk_hdf5_list_members(hdf5_image *image, hid_t group, arena *memory, string_list *list) {
    listing members = {image, memory, list, TPK_OK};
    if (H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, list_member, &members) < 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "a group is damaged (%s)", image->complaint);
    return members.status;
}

static tpk_status read_fixed_strings(hdf5_image *image, const attribute *from, arena *memory,
                                     string_list *list) {
    const size_t width = H5Tget_size(from->type);
    size_t bytes = 0;
    TPK_TRY(claim(image, from->name, __builtin_mul_overflow(from->count, width, &bytes) ? SIZE_MAX : bytes));
    char *rows = tpk_allocate(bytes, 1);
    if (!rows)
        return TPK_OUT_OF_MEMORY();
    tpk_status status = H5Aread(from->handle, from->type, rows) < 0 ? DAMAGED(image, from->name) : TPK_OK;
    for (size_t i = 0; i < from->count && status == TPK_OK; i++)
        status = append(memory, list, rows + i * width, strnlen(rows + i * width, width));
    tpk_release(rows);
    return status;
}

static tpk_status read_variable_strings(hdf5_image *image, const attribute *from, arena *memory,
                                        string_list *list) {
    char **texts = tpk_allocate(from->count, sizeof *texts);
    if (!texts)
        return TPK_OUT_OF_MEMORY();
    tpk_status status = H5Aread(from->handle, from->type, texts) < 0 ? DAMAGED(image, from->name) : TPK_OK;
    for (size_t i = 0; i < from->count; i++) {
        const char *text = texts[i] ? texts[i] : "";
        if (status == TPK_OK)
            status = claim(image, from->name, strlen(text));
        if (status == TPK_OK)
            status = append(memory, list, text, strlen(text));
        H5free_memory(texts[i]);
    }
    tpk_release(texts);
    return status;
}

tpk_status tpk_hdf5_read_strings(hdf5_image *image, hid_t object, const char *name, arena *memory,
                                 string_list *list) {
    attribute from;
    TPK_TRY(open_attribute(image, object, name, &from));
    if (from.count == 0)
        return TPK_OK;
    if (H5Tget_class(from.type) != H5T_STRING)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the attribute \"%s\" does not hold strings", name);
    return H5Tis_variable_str(from.type) > 0 ? read_variable_strings(image, &from, memory, list)
                                             : read_fixed_strings(image, &from, memory, list);
}

static bool is_plain_integer(hid_t type) {
    const size_t size = H5Tget_size(type);
    return H5Tget_class(type) == H5T_INTEGER && size > 0 && size <= sizeof(int64_t) &&
           H5Tget_precision(type) == 8 * size && H5Tget_offset(type) == 0;
}

tpk_status tpk_hdf5_read_integer(hdf5_image *image, hid_t object, const char *name, int64_t *value) {
    attribute from;
    TPK_TRY(open_attribute(image, object, name, &from));
    if (from.count != 1 || !is_plain_integer(from.type))
        return TPK_FAIL(TPK_ERROR_FORMAT, "the attribute \"%s\" is not one integer", name);
    return H5Aread(from.handle, H5T_NATIVE_INT64, value) < 0 ? DAMAGED(image, name) : TPK_OK;
}

typedef struct {
    const char *name;
    hid_t handle, type, creation;
    bool is_deflated;
    tpk_shape shape;
} dataset;

/* Only the filters that every libhdf5 has built in: any other would make it search for a plugin. */
static tpk_status check_filters(hdf5_image *image, dataset *data) {
    const int count = H5Pget_nfilters(data->creation);
    for (int i = 0; i < count; i++) {
        char name[64] = "";
        const H5Z_filter_t filter =
            H5Pget_filter2(data->creation, (unsigned)i, NULL, NULL, NULL, sizeof name, name, NULL);
        if (filter == H5Z_FILTER_DEFLATE && !data->is_deflated)
            data->is_deflated = true;
        else if (filter != H5Z_FILTER_SHUFFLE && filter != H5Z_FILTER_FLETCHER32)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                            "\"%s\" needs filter %d%s%s; only one deflate, shuffle and fletcher32 are read",
                            data->name, filter, name[0] ? ", " : "", name);
    }
    return count < 0 ? DAMAGED(image, data->name) : TPK_OK;
}

static tpk_shape to_shape(int rank, const hsize_t *dims) {
    tpk_shape shape = {.rank = rank};
    for (int i = 0; i < rank; i++)
        shape.dims[i] = dims[i] > INT64_MAX ? INT64_MAX : (int64_t)dims[i];
    return shape;
}

static tpk_status read_shape(hdf5_image *image, dataset *data) {
    hsize_t dims[H5S_MAX_RANK];
    const hid_t space = tpk_hdf5_keep(image, H5Dget_space(data->handle));
    const int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    if (rank < 0)
        return DAMAGED(image, data->name);
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" has no shape", data->name);
    if (rank > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "\"%s\" has rank %d; the limit is %d", data->name, rank,
                        TPK_MAX_RANK);
    data->shape = to_shape(rank, dims);
    return TPK_OK;
}

/* Opens a dataset whose values are in this file. The shape comes last, since asking for that of a virtual
 * dataset opens its sources. */
static tpk_status open_dataset(hdf5_image *image, hid_t parent, const char *path, dataset *data) {
    *data = (dataset){.name = path};
    TPK_TRY(open_object(image, parent, path, H5I_DATASET, &data->handle));
    data->creation = tpk_hdf5_keep(image, H5Dget_create_plist(data->handle));
    data->type = tpk_hdf5_keep(image, H5Dget_type(data->handle));
    if (data->creation < 0 || data->type < 0)
        return DAMAGED(image, path);
    if (H5Pget_layout(data->creation) == H5D_VIRTUAL)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "\"%s\" is a virtual dataset, and those are not read", path);
    if (H5Pget_external_count(data->creation) != 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "\"%s\" is in external storage, which is not read", path);
    TPK_TRY(check_filters(image, data));
    return read_shape(image, data);
}

static tpk_status check_fits(const dataset *data, const char *what, const tpk_shape *shape, uint64_t stored) {
    const int64_t elements = tpk_shape_elements(shape);
    const uint64_t capacity = data->is_deflated ? stored * DEFLATE_RATIO : stored;
    if (elements < 0 || (uint64_t)elements * H5Tget_size(data->type) > capacity)
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" declares the %s %s, but the file has %zu bytes for it",
                        data->name, what, tpk_shape_text(shape).text, (size_t)stored);
    return TPK_OK;
}

/* libhdf5 would make up any values that are not stored, and it allocates a whole chunk to read one. */
static tpk_status check_stored(hdf5_image *image, const dataset *data) {
    const hsize_t stored = H5Dget_storage_size(data->handle);
    TPK_TRY(claim(image, data->name, stored));
    TPK_TRY(check_fits(data, "shape", &data->shape, stored));
    if (H5Pget_layout(data->creation) != H5D_CHUNKED)
        return TPK_OK;
    hsize_t dims[TPK_MAX_RANK];
    if (H5Pget_chunk(data->creation, TPK_MAX_RANK, dims) != data->shape.rank)
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" and its chunks differ in rank", data->name);
    const tpk_shape chunk = to_shape(data->shape.rank, dims);
    return check_fits(data, "chunk shape", &chunk, stored);
}

static tpk_status read_values(hdf5_image *image, const dataset *data, hid_t as_type, arena *memory,
                              void **values) {
    const int64_t elements = tpk_shape_elements(&data->shape);
    if (elements != 0)
        TPK_TRY(check_stored(image, data));
    *values = tpk_arena_allocate(memory, (size_t)elements, H5Tget_size(as_type));
    if (!*values)
        return TPK_OUT_OF_MEMORY();
    tpk_about_to_fill(*values, (size_t)elements * H5Tget_size(as_type));
    if (elements != 0 && H5Dread(data->handle, as_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, *values) < 0)
        return DAMAGED(image, data->name);
    return TPK_OK;
}

/* HDF5 can describe any layout of bits, and converts a damaged one without checking it. */
static bool is_ieee_float(hdf5_image *image, hid_t type) {
    const H5T_order_t order = H5Tget_class(type) == H5T_FLOAT ? H5Tget_order(type) : H5T_ORDER_NONE;
    if (order != H5T_ORDER_LE && order != H5T_ORDER_BE)
        return false;
    const size_t size = H5Tget_size(type);
    const hid_t standard = tpk_hdf5_keep(image, H5Tcopy(size == 8 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE));
    if (size == 2) { /* float16 has no predefined type before HDF5 1.14.4. */
        H5Tset_fields(standard, 15, 10, 5, 0, 10);
        H5Tset_size(standard, 2);
        H5Tset_ebias(standard, 15);
    }
    H5Tset_order(standard, order);
    return H5Tequal(type, standard) > 0;
}

tpk_status tpk_hdf5_read_tensor(hdf5_image *image, hid_t parent, arena *memory, stored_weight *weight) {
    dataset data;
    TPK_TRY(open_dataset(image, parent, weight->name, &data));
    const bool is_integer = is_plain_integer(data.type);
    if (!is_integer && !is_ieee_float(image, data.type))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "\"%s\" is not float16, float32, float64 or integers",
                        weight->name);
    void *values = NULL;
    TPK_TRY(read_values(image, &data, is_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_FLOAT, memory, &values));
    weight->shape = data.shape;
    weight->values = is_integer ? NULL : values;
    weight->integers = is_integer ? values : NULL;
    return TPK_OK;
}

tpk_status tpk_hdf5_read_bytes(hdf5_image *image, hid_t parent, const char *path, arena *memory,
                               const char **bytes, size_t *size) {
    dataset data;
    TPK_TRY(open_dataset(image, parent, path, &data));
    if (H5Tequal(data.type, H5T_STD_U8LE) <= 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "\"%s\" is not uint8", path);
    void *values = NULL;
    TPK_TRY(read_values(image, &data, H5T_NATIVE_UINT8, memory, &values));
    *bytes = values;
    *size = (size_t)tpk_shape_elements(&data.shape);
    return TPK_OK;
}
