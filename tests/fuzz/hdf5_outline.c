/* Between an HDF5 file and its outline. */
#include "fuzz/hdf5_outline.h"

#include "base/config_json.h"
#include "base/memory.h"
#include "formats/keras_h5.h"

enum { FLOATS, INTEGERS, TYPE_BITS = 7, DEFLATED = 8, UNWRITTEN = 16, MOST_STORED = 1024, MOST_RANK = 10 };

const char *text_of_value(config_builder *builder, const config *value) {
    const char *text = value->string;
    if (!text)
        assert_ok(tpk_config_to_json(builder, value, &text));
    return text;
}

static void write_attribute(hdf5_image *image, hid_t owner, const config *value, config_builder *builder) {
    enum { WIDTH = 48, MOST_NAMES = 64 };
    char names[MOST_NAMES][WIDTH] = {{0}};
    hsize_t count = 0;
    const bool is_list = value->kind == CONFIG_LIST, is_integer = value->kind == CONFIG_INTEGER;
    for (const config *item = value->first; is_list && item && count < MOST_NAMES; item = item->next)
        snprintf(names[count++], WIDTH, "%s", text_of_value(builder, item));
    const char *text = text_of_value(builder, value);
    const hid_t type = tpk_hdf5_keep(image, H5Tcopy(is_integer ? H5T_NATIVE_INT64 : H5T_C_S1));
    if (!is_integer)
        H5Tset_size(type, is_list ? WIDTH : H5T_VARIABLE);
    const hid_t space = tpk_hdf5_keep(image, H5Screate_simple(is_list, &count, NULL));
    H5Awrite(tpk_hdf5_keep(image, H5Acreate2(owner, value->key + 1, type, space, H5P_DEFAULT, H5P_DEFAULT)),
             type,
             is_integer ? (const void *)&value->integer
             : is_list  ? (const void *)names
                        : (const void *)&text);
}

/* Its values count 0, 1, 0, 1 from the end, so that bytes make words. */
static void write_dataset(hdf5_image *image, hid_t group, const config *value) {
    const hid_t types[] = {H5T_IEEE_F32LE, H5T_STD_I64LE, H5T_STD_U8LE, H5T_IEEE_F64BE,
                           H5T_STD_I16BE,  H5T_STD_U64LE, H5T_STD_B8LE, H5T_NATIVE_LDOUBLE};
    const int64_t kind = value->first ? value->first->integer : 0;
    hsize_t dims[MOST_RANK], chunk[MOST_RANK];
    int rank = 0;
    double count = 1;
    for (const config *size = value->first ? value->first->next : NULL; size && rank < MOST_RANK;
         size = size->next, rank++) {
        dims[rank] = (hsize_t)size->integer;
        chunk[rank] = dims[rank] < 2 ? 1 : 2;
        count *= (double)dims[rank];
    }
    const hid_t creation = tpk_hdf5_keep(image, H5Pcreate(H5P_DATASET_CREATE));
    if (kind & DEFLATED && count <= MOST_STORED && H5Pset_chunk(creation, rank, chunk) >= 0)
        H5Pset_deflate(creation, 1);
    const hid_t space = tpk_hdf5_keep(image, H5Screate_simple(rank, dims, NULL));
    const hid_t dataset = tpk_hdf5_keep(image, H5Dcreate2(group, value->key, types[kind & TYPE_BITS], space,
                                                          H5P_DEFAULT, creation, H5P_DEFAULT));
    if (kind & UNWRITTEN || count > MOST_STORED)
        return;
    int numbers[MOST_STORED];
    for (int i = 0; i < (int)count; i++)
        numbers[i] = ((int)count - 1 - i) % 2;
    H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers);
}

static void write_group(hdf5_image *image, hid_t group, const config *outline, config_builder *builder) {
    const int mark = image->handle_count;
    for (const config *item = outline->first; item && item->key && mark < MAX_HANDLES - 4;
         item = item->next) {
        if (item->key[0] == '@')
            write_attribute(image, group, item, builder);
        else if (item->kind == CONFIG_LIST)
            write_dataset(image, group, item);
        else if (!item->string)
            write_group(
                image,
                tpk_hdf5_keep(image, H5Gcreate2(group, item->key, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)),
                item, builder);
        else if (H5Lcreate_hard(group, item->string, group, item->key, H5P_DEFAULT, H5P_DEFAULT) < 0)
            H5Lcreate_soft(item->string, group, item->key, H5P_DEFAULT, H5P_DEFAULT);
        tpk_hdf5_close_since(image, mark);
    }
}

typedef struct {
    config_builder *builder;
    const config *outline;
} plan;

static tpk_status write_root(hdf5_image *image, const void *source) {
    const plan *given = source;
    write_group(image, image->root, given->outline, given->builder);
    return TPK_OK;
}

pile hdf5_from_outline(config_builder *builder, const config *outline) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_hdf5_build(write_root, &(plan){builder, outline}, &bytes, &size));
    pile file = {0};
    append(&file, bytes, size);
    tpk_release(bytes);
    return file;
}

static void outline_attributes(hdf5_image *image, hid_t group, config *outline, config_builder *builder) {
    static const char *const keys[] = {"@" LAYER_NAMES,  "@" WEIGHT_NAMES,    "@" KERAS_VERSION, "@backend",
                                       "@" MODEL_CONFIG, "@" TRAINING_CONFIG, "@" TEXT_RECORD};
    for (const char *const *key = keys; key < keys + TPK_COUNT(keys); key++) {
        string_list texts = {0};
        if (!tpk_hdf5_has_attribute(group, *key + 1))
            continue;
        assert_ok(tpk_hdf5_read_strings(image, group, *key + 1, builder->memory, &texts));
        config *value = tpk_config_new(builder, CONFIG_LIST);
        for (size_t i = 0; i < texts.count; i++)
            tpk_config_append(value, tpk_config_string(builder, texts.items[i]));
        if (texts.count == 1 && texts.items[0][0] == '{')
            assert_ok(tpk_config_from_json(builder->memory, texts.items[0], *key, &value));
        tpk_config_set(builder, outline, *key, value);
    }
}

static config *outline_dataset(hdf5_image *image, hid_t group, const char *name, config_builder *builder) {
    stored_weight tensor = {.name = name};
    assert_ok(tpk_hdf5_read_tensor(image, group, builder->memory, &tensor));
    config *outline = tpk_config_new(builder, CONFIG_LIST);
    tpk_config_append(outline, tpk_config_integer(builder, tensor.values ? FLOATS : INTEGERS));
    for (int axis = 0; axis < tensor.shape.rank; axis++)
        tpk_config_append(outline, tpk_config_integer(builder, tensor.shape.dims[axis]));
    return outline;
}

static config *outline_group(hdf5_image *image, hid_t group, config_builder *builder) {
    const int mark = image->handle_count;
    config *outline = tpk_config_new(builder, CONFIG_OBJECT);
    outline_attributes(image, group, outline, builder);
    string_list names = {0};
    assert_ok(tpk_hdf5_list_members(image, group, builder->memory, &names));
    for (size_t i = 0; i < names.count; i++) {
        tpk_hdf5_close_since(image, mark);
        hid_t member = -1;
        assert_ok(tpk_hdf5_open_object(image, group, names.items[i], &member));
        tpk_config_set(builder, outline, names.items[i],
                       H5Iget_type(member) == H5I_GROUP
                           ? outline_group(image, member, builder)
                           : outline_dataset(image, group, names.items[i], builder));
    }
    return outline;
}

typedef struct {
    config_builder *builder;
    config *outline;
} survey;

static tpk_status outline_root(hdf5_image *image, void *result) {
    survey *made = result;
    made->outline = outline_group(image, image->root, made->builder);
    return TPK_OK;
}

config *outline_of_hdf5(config_builder *builder, slice file) {
    survey made = {builder, NULL};
    assert_ok(tpk_hdf5_load(file.bytes, file.size, outline_root, &made));
    return made.outline;
}
