/* Writing arrays as a tf.train.Example. */
#include <string.h>

#include <example.pb-c.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/sizes.h"
#include "tpukeras/tfrecord.h"

/* The messages of one feature. Only one of the lists is used. */
typedef struct {
    TpkTrain__Entry entry;
    TpkTrain__Feature feature;
    TpkTrain__BytesList strings;
    TpkTrain__FloatList floats;
    TpkTrain__Int64List integers;
} feature_messages;

/* protobuf-c only reads the bytes that it packs, though its types do not say so. */
static ProtobufCBinaryData binary(const void *bytes, size_t size) {
    const union {
        const void *given;
        uint8_t *lent;
    } data = {bytes};
    return (ProtobufCBinaryData){size, data.lent};
}

static tpk_status list_values(arena *memory, const tpk_array *array, feature_messages *made) {
    const bool strings = array->dtype == TPK_UINT8;
    const int rank = array->shape.rank - (strings && array->shape.rank > 0);
    const int64_t count = checked_product(array->shape.dims, rank);
    const size_t length = rank < array->shape.rank ? (size_t)array->shape.dims[rank] : 1;
    void *values =
        tpk_arena_allocate(memory, (size_t)count, strings ? sizeof(ProtobufCBinaryData) : sizeof(int64_t));
    if (!values)
        return TPK_OUT_OF_MEMORY();
    if (strings) {
        made->strings.n_values = (size_t)count;
        made->strings.values = values;
        for (int64_t i = 0; length > 0 && i < count; i++)
            made->strings.values[i] = binary((const char *)array->data + (size_t)i * length, length);
        made->feature.kind_case = TPK_TRAIN__FEATURE__KIND_BYTES_LIST;
        made->feature.bytes_list = &made->strings;
    } else if (tpk_dtype_is_integer(array->dtype)) {
        made->integers.n_values = (size_t)count;
        made->integers.values = values;
        for (int64_t i = 0; i < count; i++)
            made->integers.values[i] = array->dtype == TPK_INT64 ? ((const int64_t *)array->data)[i]
                                                                 : ((const int32_t *)array->data)[i];
        made->feature.kind_case = TPK_TRAIN__FEATURE__KIND_INT64_LIST;
        made->feature.int64_list = &made->integers;
    } else {
        made->floats.n_values = (size_t)count;
        made->floats.values = values;
        if (count > 0)
            tpk_to_float32(values, array->data, array->dtype, count);
        made->feature.kind_case = TPK_TRAIN__FEATURE__KIND_FLOAT_LIST;
        made->feature.float_list = &made->floats;
    }
    return TPK_OK;
}

static tpk_status check_feature(tpk_names names, const tpk_array *values, size_t index) {
    const char *name = names.items[index];
    if (!name || !*name)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "feature %zu has no name", index);
    for (size_t i = 0; i < index; i++)
        if (strcmp(names.items[i], name) == 0)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "two features have the name \"%s\"", name);
    return tpk_check_array(&values[index], name);
}

static tpk_status write_example(arena *memory, tpk_tfrecord_writer *writer, tpk_names names,
                                const tpk_array *values) {
    TpkTrain__Example example = TPK_TRAIN__EXAMPLE__INIT;
    TpkTrain__Features features = TPK_TRAIN__FEATURES__INIT;
    feature_messages *all = tpk_arena_allocate(memory, names.count, sizeof *all);
    example.parts = (TpkTrain__Features *[]){&features};
    example.n_parts = 1;
    features.entries = tpk_arena_allocate(memory, names.count, sizeof(TpkTrain__Entry *));
    if (!all || !features.entries)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < names.count; i++) {
        TPK_TRY(check_feature(names, values, i));
        all[i] =
            (feature_messages){TPK_TRAIN__ENTRY__INIT, TPK_TRAIN__FEATURE__INIT, TPK_TRAIN__BYTES_LIST__INIT,
                               TPK_TRAIN__FLOAT_LIST__INIT, TPK_TRAIN__INT64_LIST__INIT};
        all[i].entry.name = binary(names.items[i], strlen(names.items[i]));
        all[i].entry.feature = &all[i].feature;
        TPK_TRY(list_values(memory, &values[i], &all[i]));
        features.entries[features.n_entries++] = &all[i].entry;
    }
    const size_t size = tpk_train__example__get_packed_size(&example);
    if (size > INT32_MAX)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the Example would have %zu bytes; the limit is %d", size,
                        INT32_MAX);
    uint8_t *packed = tpk_arena_allocate(memory, size, 1);
    return packed ? tpk_tfrecord_write(writer, packed, tpk_train__example__pack(&example, packed))
                  : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_tfrecord_write_example(tpk_tfrecord_writer *writer, tpk_names names, const tpk_array *values) {
    if (names.count > 0 && (!names.items || !values))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_tfrecord_write_example needs the names, and an array for each");
    arena memory = {0};
    const tpk_status status = write_example(&memory, writer, names, values);
    tpk_arena_clear(&memory);
    return status;
}
