/* Finds, verifies and converts the tensors of a bundle. */
#include "formats/saved_model_bundle.h"

#include <string.h>

#include "base/array.h"
#include "base/crc.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "base/stored_numbers.h"
#include "formats/protobuf.h"
#include "formats/saved_model_table.h"
#include "saved_model.pb-c.h"

typedef struct {
    void *bytes;
    size_t size;
    const char *path;
} loaded_file;

typedef struct {
    const TpkSaved__Entry *entry;
    byte_span data;
    stored_weight converted; /* Zero until it is asked for. */
} bundled_tensor;

struct tensor_bundle {
    arena memory;
    loaded_file index, *shards;
    size_t shard_count;
    sorted_table table;
    bundled_tensor *tensors; /* One for each row. The first, the header's, is unused. */
};

static float from_float32(const uint8_t *bytes) {
    const uint32_t bits = (uint32_t)little_endian(bytes, 4);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float from_float64(const uint8_t *bytes) {
    const uint64_t bits = little_endian(bytes, 8);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return (float)value;
}

static float from_bfloat16(const uint8_t *bytes) {
    return from_float32((const uint8_t[]){0, 0, bytes[0], bytes[1]});
}

static float from_float16(const uint8_t *bytes) {
    return float_from_half((uint16_t)little_endian(bytes, 2));
}

/* The values of TensorFlow's DataType. */
enum {
    DT_FLOAT = 1,
    DT_DOUBLE = 2,
    DT_INT32 = 3,
    DT_STRING = 7,
    DT_INT64 = 9,
    DT_BFLOAT16 = 14,
    DT_HALF = 19
};

typedef struct {
    size_t size;
    float (*to_float)(const uint8_t *bytes); /* NULL for integers. */
} element_type;

static const element_type element_types[] = {
    [DT_FLOAT] = {4, from_float32}, [DT_DOUBLE] = {8, from_float64},    [DT_INT32] = {4, NULL},
    [DT_INT64] = {8, NULL},         [DT_BFLOAT16] = {2, from_bfloat16}, [DT_HALF] = {2, from_float16},
};

static tpk_status load_file(const char *path, loaded_file *file) {
    file->path = path;
    return path ? tpk_read_file(path, &file->bytes, &file->size) : TPK_OUT_OF_MEMORY();
}

static tpk_status load_shards(tensor_bundle *bundle, const char *directory) {
    const table_row *row = tpk_find_table_row(&bundle->table, "");
    if (!row)
        return TPK_FAIL(TPK_ERROR_FORMAT, "variables.index is damaged: it has no header");
    void *message = NULL;
    TPK_TRY(tpk_unpack_message(&tpk_saved__header__descriptor, row->value, "the header of variables.index",
                               &bundle->memory, &message));
    const TpkSaved__Header *header = message;
    if (header->endianness != 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "its variables are big-endian, which is not supported");

    /* The list grows with the files that exist, whatever count is declared. */
    for (int i = 0; i < header->shard_count; i++) {
        loaded_file *shards =
            tpk_arena_grow(&bundle->memory, bundle->shards, bundle->shard_count, sizeof *shards);
        if (!shards)
            return TPK_OUT_OF_MEMORY();
        bundle->shards = shards;
        const char *path = tpk_arena_format(&bundle->memory, "%s/variables/variables.data-%05d-of-%05d",
                                            directory, i, header->shard_count);
        TPK_TRY(load_file(path, &shards[i]));
        bundle->shard_count++;
    }
    return TPK_OK;
}

static tpk_status locate_tensor(tensor_bundle *bundle, const table_row *row, bundled_tensor *tensor) {
    void *message = NULL;
    TPK_TRY(tpk_unpack_message(&tpk_saved__entry__descriptor, row->value, "an entry of variables.index",
                               &bundle->memory, &message));
    const TpkSaved__Entry *entry = tensor->entry = message;
    const char *key = (const char *)row->key.bytes;
    if (entry->shard < 0 || (size_t)entry->shard >= bundle->shard_count)
        return TPK_FAIL(TPK_ERROR_FORMAT, "tensor \"%s\" is in shard %d, but there are %zu shards", key,
                        entry->shard, bundle->shard_count);
    const loaded_file *shard = &bundle->shards[entry->shard];
    byte_span rest = {shard->bytes, shard->size}, before;
    if (!span_take_bytes(&rest, (uint64_t)entry->offset, &before) ||
        !span_take_bytes(&rest, (uint64_t)entry->size, &tensor->data))
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s is truncated: it has %zu bytes, and tensor \"%s\" declares %lld at offset %lld",
                        shard->path, shard->size, key, (long long)entry->size, (long long)entry->offset);
    return TPK_OK;
}

static tpk_status load_bundle(tensor_bundle *bundle, const char *directory) {
    TPK_TRY(load_file(tpk_arena_format(&bundle->memory, "%s/variables/variables.index", directory),
                      &bundle->index));
    TPK_TRY(tpk_read_table((byte_span){bundle->index.bytes, bundle->index.size}, &bundle->memory,
                           &bundle->table));
    TPK_TRY(load_shards(bundle, directory));
    bundle->tensors = tpk_arena_allocate(&bundle->memory, bundle->table.row_count, sizeof *bundle->tensors);
    if (!bundle->tensors)
        return TPK_OUT_OF_MEMORY();

    /* Tensors that overlapped could each claim a whole shard, and take memory without limit. */
    size_t unclaimed = 0;
    for (size_t i = 0; i < bundle->shard_count; i++)
        unclaimed += bundle->shards[i].size;
    for (size_t i = 1; i < bundle->table.row_count; i++) {
        TPK_TRY(locate_tensor(bundle, &bundle->table.rows[i], &bundle->tensors[i]));
        if (__builtin_sub_overflow(unclaimed, bundle->tensors[i].data.size, &unclaimed))
            return TPK_FAIL(TPK_ERROR_FORMAT, "its tensors declare more bytes than the shards hold");
    }
    return TPK_OK;
}

tpk_status tpk_bundle_open(const char *directory, tensor_bundle **bundle) {
    tensor_bundle *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = load_bundle(made, directory);
    if (status == TPK_OK)
        *bundle = made;
    else
        tpk_bundle_close(made);
    return status;
}

void tpk_bundle_close(tensor_bundle *bundle) {
    if (!bundle)
        return;
    for (size_t i = 0; i < bundle->shard_count; i++)
        tpk_release(bundle->shards[i].bytes);
    tpk_release(bundle->index.bytes);
    tpk_arena_clear(&bundle->memory);
    tpk_release(bundle);
}

static tpk_status find_tensor(const tensor_bundle *bundle, const char *key, bundled_tensor **tensor) {
    const table_row *row = *key ? tpk_find_table_row(&bundle->table, key) : NULL;
    if (!row)
        return TPK_FAIL(TPK_ERROR_FORMAT, "variables.index has no tensor \"%s\"", key);
    *tensor = &bundle->tensors[row - bundle->table.rows];
    if ((*tensor)->entry->n_slices > 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "tensor \"%s\" is stored in slices, which is not supported",
                        key);
    return TPK_OK;
}

static tpk_status verify(const bundled_tensor *tensor, const char *key, uint32_t crc) {
    if (masked_crc(crc) != tensor->entry->checksum)
        return TPK_FAIL(TPK_ERROR_FORMAT, "tensor \"%s\" is damaged: it does not match its checksum", key);
    return TPK_OK;
}

static tpk_status read_shape(const TpkSaved__Entry *entry, const char *key, tpk_shape *shape) {
    if (entry->n_shape > 1)
        return TPK_FAIL(TPK_ERROR_FORMAT, "tensor \"%s\" has several shapes", key);
    const size_t rank = entry->n_shape ? entry->shape[0]->n_dimensions : 0;
    if (rank > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "tensor \"%s\" has %zu dimensions, and the most supported is %d", key, rank,
                        TPK_MAX_RANK);
    shape->rank = (int32_t)rank;
    for (size_t i = 0; i < rank; i++)
        shape->dims[i] = entry->shape[0]->dimensions[i]->size;
    return TPK_OK;
}

static tpk_status convert(byte_span data, element_type type, arena *memory, stored_weight *weight) {
    const size_t count = data.size / type.size;
    if (type.to_float) {
        float *values = tpk_arena_allocate(memory, count, sizeof *values);
        for (size_t i = 0; values && i < count; i++)
            values[i] = type.to_float(data.bytes + i * type.size);
        weight->values = values;
    } else {
        int64_t *integers = tpk_arena_allocate(memory, count, sizeof *integers);
        for (size_t i = 0; integers && i < count; i++) {
            const uint64_t bits = little_endian(data.bytes + i * type.size, type.size);
            integers[i] = type.size == 4 ? (int32_t)bits : (int64_t)bits;
        }
        weight->integers = integers;
    }
    return weight->values || weight->integers ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status read_tensor(bundled_tensor *tensor, const char *key, arena *memory) {
    const size_t dtype = (size_t)tensor->entry->dtype;
    if (dtype >= TPK_COUNT(element_types) || element_types[dtype].size == 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "tensor \"%s\" has TensorFlow's type %d, which is not supported", key,
                        tensor->entry->dtype);
    tpk_shape *shape = &tensor->converted.shape;
    TPK_TRY(read_shape(tensor->entry, key, shape));
    const int64_t count = tpk_shape_elements(shape);
    if (count < 0 || (size_t)count * element_types[dtype].size != tensor->data.size)
        return TPK_FAIL(TPK_ERROR_FORMAT, "tensor \"%s\" declares the shape %s, but has %zu bytes", key,
                        tpk_shape_text(shape).text, tensor->data.size);
    TPK_TRY(verify(tensor, key, tpk_crc32c(0, tensor->data.bytes, tensor->data.size)));
    return convert(tensor->data, element_types[dtype], memory, &tensor->converted);
}

tpk_status tpk_bundle_tensor(tensor_bundle *bundle, const char *key, arena *memory, stored_weight *weight) {
    bundled_tensor *tensor = NULL;
    TPK_TRY(find_tensor(bundle, key, &tensor));
    if (!tensor->converted.values && !tensor->converted.integers)
        TPK_TRY(read_tensor(tensor, key, memory));
    *weight = tensor->converted;
    return TPK_OK;
}

/* The layout is the length as a varint, a checksum of the length, and the bytes. The tensor's checksum covers
 * all three, but takes the length as four bytes. */
tpk_status tpk_bundle_string(const tensor_bundle *bundle, const char *key, byte_span *string) {
    bundled_tensor *tensor = NULL;
    TPK_TRY(find_tensor(bundle, key, &tensor));
    byte_span rest = tensor->data, length_checksum;
    uint64_t length = 0;
    if (tensor->entry->dtype != DT_STRING || !span_take_varint(&rest, &length) ||
        !span_take_bytes(&rest, 4, &length_checksum) || length != rest.size)
        return TPK_FAIL(TPK_ERROR_FORMAT, "tensor \"%s\" is damaged: it is not one string", key);
    const uint8_t length_bytes[] = {(uint8_t)length, (uint8_t)(length >> 8), (uint8_t)(length >> 16),
                                    (uint8_t)(length >> 24)};
    *string = rest;
    return verify(tensor, key,
                  tpk_crc32c(tpk_crc32c(0, length_bytes, 4), length_checksum.bytes, 4 + rest.size));
}
