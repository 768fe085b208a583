/* Turning tf.train.Example records into arrays, by a description of their features. */
#include <string.h>

#include <example.pb-c.h>

#include "base/array.h"
#include "data/stage.h"
#include "formats/protobuf.h"
#include "tpukeras/tfrecord.h"

enum { NAMES_SHOWN = 20 };

typedef struct {
    arena memory;
    tpk_feature *features;
    size_t count;
} description;

/* A feature's values, whatever their kind. */
typedef struct {
    bool present;
    tpk_dtype dtype;
    const void *values;
    int64_t count;
} value_list;

static const char *list_name(tpk_dtype dtype) {
    return dtype == TPK_UINT8   ? "a bytes_list (TPK_UINT8)"
           : dtype == TPK_INT64 ? "an int64_list (TPK_INT64)"
                                : "a float_list (TPK_FLOAT32)";
}

static value_list values_of(const TpkTrain__Feature *feature) {
    switch (feature ? feature->kind_case : TPK_TRAIN__FEATURE__KIND__NOT_SET) {
    case TPK_TRAIN__FEATURE__KIND_BYTES_LIST:
        return (value_list){true, TPK_UINT8, feature->bytes_list->values,
                            (int64_t)feature->bytes_list->n_values};
    case TPK_TRAIN__FEATURE__KIND_FLOAT_LIST:
        return (value_list){true, TPK_FLOAT32, feature->float_list->values,
                            (int64_t)feature->float_list->n_values};
    case TPK_TRAIN__FEATURE__KIND_INT64_LIST:
        return (value_list){true, TPK_INT64, feature->int64_list->values,
                            (int64_t)feature->int64_list->n_values};
    default:
        return (value_list){.present = false};
    }
}

/* Of two entries with one name, the later counts. */
static const TpkTrain__Entry *find_entry(const TpkTrain__Features *all, const char *name) {
    const size_t length = strlen(name);
    for (size_t i = all->n_entries; i-- > 0;)
        if (all->entries[i]->name.len == length && memcmp(all->entries[i]->name.data, name, length) == 0)
            return all->entries[i];
    return NULL;
}

static tpk_status refuse_missing(const TpkTrain__Features *all, const char *name) {
    if (find_entry(all, name))
        return TPK_FAIL(TPK_ERROR_DATA, "the feature \"%s\" has no value, and no default_value", name);
    const size_t count = all->n_entries;
    tpk_set_error("there is no feature \"%s\", and it has no default_value; the Example has%s", name,
                  count ? "" : " none");
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        const ProtobufCBinaryData other = all->entries[i]->name;
        tpk_set_error("%s%s \"%.*s\"", tpk_last_error(), i ? "," : "", (int)min64((int64_t)other.len, 100),
                      other.data ? (const char *)other.data : "");
    }
    return TPK_FAIL(TPK_ERROR_DATA, "%s%s", tpk_last_error(), count > NAMES_SHOWN ? " and more" : "");
}

static tpk_status add_strings(tpk_item *output, tpk_shape shape, value_list list) {
    const ProtobufCBinaryData *strings = list.values;
    size_t longest = 0;
    for (int64_t i = 0; i < list.count; i++)
        longest = strings[i].len > longest ? strings[i].len : longest;
    shape.dims[shape.rank++] = (int64_t)longest;
    char *room = tpk_item_allocate(output, TPK_UINT8, shape);
    if (!room)
        return tpk_item_status(output);
    for (int64_t i = 0; i < list.count; i++, room += longest) {
        if (strings[i].len > 0)
            memcpy(room, strings[i].data, strings[i].len);
        memset(room + strings[i].len, 0, longest - strings[i].len);
    }
    return TPK_OK;
}

static bool has_any_rows(const tpk_feature *feature) {
    return feature->shape.rank > 0 && feature->shape.dims[0] == TPK_ANY;
}

static tpk_status add_feature(tpk_item *output, const tpk_feature *wanted, const TpkTrain__Features *all) {
    const TpkTrain__Entry *entry = find_entry(all, wanted->name);
    const value_list list = values_of(entry ? entry->feature : NULL);
    if (list.present && list.dtype != wanted->dtype)
        return TPK_FAIL(TPK_ERROR_DATA, "the feature \"%s\" is %s, not %s", wanted->name,
                        list_name(list.dtype), list_name(wanted->dtype));
    if (!list.present && wanted->default_value)
        return tpk_item_add(output, wanted->default_value);
    if (!list.present && !has_any_rows(wanted))
        return refuse_missing(all, wanted->name);
    tpk_shape shape = wanted->shape;
    if (has_any_rows(wanted))
        shape.dims[0] = list.count / checked_product(shape.dims + 1, shape.rank - 1);
    if (tpk_shape_elements(&shape) != list.count)
        return TPK_FAIL(TPK_ERROR_DATA, "the feature \"%s\" has %lld values, which do not make the shape %s",
                        wanted->name, (long long)list.count, tpk_shape_text(&wanted->shape).text);
    return wanted->dtype == TPK_UINT8 ? add_strings(output, shape, list)
                                      : tpk_item_add(output, &(tpk_array){list.values, wanted->dtype, shape});
}

static tpk_status join_parts(const TpkTrain__Example *example, arena *memory, TpkTrain__Features *all) {
    size_t count = 0;
    for (size_t i = 0; i < example->n_parts; i++)
        count += example->parts[i]->n_entries;
    all->entries = tpk_arena_allocate(memory, count, sizeof(TpkTrain__Entry *));
    if (!all->entries)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < example->n_parts; i++)
        for (size_t j = 0; j < example->parts[i]->n_entries; j++)
            all->entries[all->n_entries++] = example->parts[i]->entries[j];
    return TPK_OK;
}

static tpk_status parse(const tpk_item *input, tpk_item *output, void *user_data) {
    const description *self = user_data;
    TPK_TRY(tpk_check_string_item(input, "one record, so parse_example comes before batch"));
    arena memory = {0};
    void *message = NULL;
    const byte_span record = {input->arrays->data, tpk_array_bytes(input->arrays)};
    tpk_status status =
        tpk_unpack_message(&tpk_train__example__descriptor, record, "the Example", &memory, &message);
    TpkTrain__Features all = TPK_TRAIN__FEATURES__INIT;
    if (status == TPK_OK)
        status = join_parts(message, &memory, &all);
    for (size_t i = 0; status == TPK_OK && i < self->count; i++)
        status = add_feature(output, &self->features[i], &all);
    tpk_arena_clear(&memory);
    return status;
}

static tpk_status check_feature(const tpk_feature *feature) {
    const int string_axis = feature->dtype == TPK_UINT8;
    if (!string_axis && feature->dtype != TPK_FLOAT32 && feature->dtype != TPK_INT64)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "its dtype must be TPK_FLOAT32, TPK_INT64, or TPK_UINT8 for strings");
    tpk_shape one = feature->shape;
    one.dims[0] = has_any_rows(feature) ? 1 : one.dims[0];
    if (one.rank > TPK_MAX_RANK - string_axis || tpk_shape_elements(&one) < has_any_rows(feature))
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "it cannot have the shape %s; only the first dimension may be TPK_ANY",
                        tpk_shape_text(&feature->shape).text);
    const tpk_array *fallback = feature->default_value;
    if (!fallback)
        return TPK_OK;
    TPK_TRY(tpk_check_array(fallback, "its default_value"));
    one.dims[0] = has_any_rows(feature) ? fallback->shape.dims[0] : one.dims[0];
    tpk_shape values = fallback->shape;
    values.rank -= string_axis;
    if (fallback->dtype != feature->dtype || !tpk_shape_equal(&one, &values))
        return TPK_FAIL(TPK_ERROR_SHAPE, "its default_value is %s %s, but it is %s %s%s",
                        tpk_dtype_name(fallback->dtype), tpk_shape_text(&fallback->shape).text,
                        tpk_dtype_name(feature->dtype), tpk_shape_text(&feature->shape).text,
                        string_axis ? " with a last axis for the bytes" : "");
    return TPK_OK;
}

static tpk_status copy_feature(arena *memory, const tpk_feature *given, tpk_feature *copy) {
    if (!given->name || !*given->name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a feature has no name");
    const tpk_status status = check_feature(given);
    if (status != TPK_OK)
        return TPK_FAIL(status, "the feature \"%s\": %s", given->name, tpk_last_error());
    *copy = *given;
    copy->name = tpk_arena_format(memory, "%s", given->name);
    if (!copy->name || !given->default_value)
        return copy->name ? TPK_OK : TPK_OUT_OF_MEMORY();
    const size_t bytes = tpk_array_bytes(given->default_value);
    tpk_array *fallback = tpk_arena_allocate(memory, 1, sizeof *fallback + bytes);
    if (!fallback)
        return TPK_OUT_OF_MEMORY();
    *fallback = *given->default_value;
    fallback->data = bytes > 0 ? memcpy(fallback + 1, fallback->data, bytes) : NULL;
    copy->default_value = fallback;
    return TPK_OK;
}

static tpk_status describe(description *self, tpk_features features) {
    if (!features.items || features.count == 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "there are no features");
    self->features = tpk_arena_allocate(&self->memory, features.count, sizeof *self->features);
    if (!self->features)
        return TPK_OUT_OF_MEMORY();
    for (; self->count < features.count; self->count++) {
        tpk_feature given;
        TPK_TRY(tpk_read_item(&given, sizeof given, features.items, features.item_size, self->count,
                              "tpk_feature"));
        TPK_TRY(copy_feature(&self->memory, &given, &self->features[self->count]));
    }
    return TPK_OK;
}

static void free_description(void *user_data) {
    description *self = user_data;
    if (self)
        tpk_arena_clear(&self->memory);
    tpk_release(self);
}

tpk_dataset *tpk_dataset_parse_example(tpk_dataset *records, tpk_features features) {
    static const stage_class refused = {.name = "parse_example", .size = sizeof(tpk_dataset)};
    description *self = tpk_allocate(1, sizeof *self);
    const tpk_status status = self ? describe(self, features) : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        return tpk_dataset_map(records, parse,
                               TPK_OPTS(map, .user_data = self, .free_user_data = free_description));
    free_description(self);
    return tpk_stage_refuse(&refused, records, status);
}
