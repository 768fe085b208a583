/* The flat form is a run of 64-bit numbers and of byte strings padded to 8, in the order of the structs'
 * fields. A text starts with its size, terminator included, which is 0 for NULL. */
#include "formats/flat_file.h"

#include <string.h>

#include "base/array.h"
#include "base/memory.h"

enum { WORD = sizeof(uint64_t) };

static size_t padded(size_t size) {
    return (size + WORD - 1) / WORD * WORD;
}

/* Only measures while the block has no bytes. */
static void put_bytes(byte_block *out, const void *bytes, size_t size) {
    if (out->bytes && size > 0)
        memcpy(out->bytes + out->size, bytes, size);
    out->size += padded(size);
}

static void put_number(byte_block *out, uint64_t number) {
    put_bytes(out, &number, sizeof number);
}

static void put_text(byte_block *out, const char *text) {
    put_number(out, text ? strlen(text) + 1 : 0);
    if (text)
        put_bytes(out, text, strlen(text) + 1);
}

static void put_layer(byte_block *out, const stored_layer *layer) {
    put_text(out, layer->name);
    put_number(out, layer->weight_count);
    for (size_t i = 0; i < layer->weight_count; i++) {
        const stored_weight *weight = &layer->weights[i];
        const size_t count = (size_t)tpk_shape_elements(&weight->shape);
        put_text(out, weight->name);
        put_number(out, (uint64_t)weight->shape.rank);
        put_bytes(out, weight->shape.dims, (size_t)weight->shape.rank * WORD);
        put_number(out, weight->integers != NULL);
        if (weight->integers)
            put_bytes(out, weight->integers, count * sizeof *weight->integers);
        else
            put_bytes(out, weight->values, count * sizeof *weight->values);
    }
}

static void put_file(byte_block *out, const parsed_file *parsed) {
    const keras_file *file = &parsed->file;
    put_number(out, parsed->is_ours);
    put_number(out, file->container);
    put_text(out, file->keras_version);
    put_text(out, file->backend);
    put_text(out, file->model_config);
    put_text(out, file->training_config);
    put_text(out, file->text_record);
    put_text(out, file->vocabulary_text);
    put_number(out, file->layer_count);
    for (size_t i = 0; i < file->layer_count; i++)
        put_layer(out, &file->layers[i]);
    put_layer(out, &file->optimizer);
    put_number(out, file->words != NULL);
    if (file->words)
        put_number(out, file->word_count);
    for (size_t i = 0; file->words && i < file->word_count; i++)
        put_text(out, file->words[i]);
}

tpk_status tpk_flatten_file(const parsed_file *parsed, byte_block *flat) {
    byte_block measured = {0};
    put_file(&measured, parsed);
    *flat = (byte_block){tpk_allocate(measured.size, 1), 0};
    if (!flat->bytes)
        return TPK_OUT_OF_MEMORY();
    put_file(flat, parsed);
    return TPK_OK;
}

/* After a failure everything taken is zero or NULL, so the status is checked once, at the end. */
typedef struct {
    const uint8_t *next;
    size_t left;
    arena *memory;
    tpk_status status;
} reader;

static bool require(reader *in, bool condition) {
    if (!condition && in->status == TPK_OK)
        in->status = TPK_FAIL(TPK_ERROR_FORMAT, "the process that parsed it sent back nonsense");
    return condition && in->status == TPK_OK;
}

static const void *take_bytes(reader *in, uint64_t size) {
    if (!require(in, size <= in->left && padded(size) <= in->left))
        return NULL;
    in->next += padded(size);
    in->left -= padded(size);
    return in->next - padded(size);
}

static uint64_t take_number(reader *in, uint64_t most) {
    const uint64_t *number = take_bytes(in, WORD);
    return number && require(in, *number <= most) ? *number : 0;
}

static const char *take_text(reader *in) {
    const uint64_t size = take_number(in, in->left);
    const char *text = size ? take_bytes(in, size) : NULL;
    return text && require(in, text[size - 1] == '\0') ? text : NULL;
}

static const char *take_name(reader *in) {
    const char *name = take_text(in);
    require(in, name != NULL);
    return name;
}

/* Each item takes two words or more, which keeps the list in proportion to the bytes. */
static void *take_list(reader *in, size_t item_size, size_t *count) {
    *count = take_number(in, in->left / (2 * WORD));
    void *items = tpk_arena_allocate(in->memory, *count, item_size);
    if (!items) {
        in->status = TPK_OUT_OF_MEMORY();
        *count = 0;
    }
    return items;
}

static void take_weight(reader *in, stored_weight *weight) {
    weight->name = take_name(in);
    weight->shape.rank = (int)take_number(in, TPK_MAX_RANK);
    for (int i = 0; i < weight->shape.rank; i++)
        weight->shape.dims[i] = (int64_t)take_number(in, INT64_MAX);
    const int64_t count = tpk_shape_elements(&weight->shape);
    require(in, count >= 0);
    if (take_number(in, 1))
        weight->integers = take_bytes(in, (uint64_t)count * sizeof *weight->integers);
    else
        weight->values = take_bytes(in, (uint64_t)count * sizeof *weight->values);
}

static void take_weights(reader *in, stored_layer *layer) {
    layer->weights = take_list(in, sizeof *layer->weights, &layer->weight_count);
    for (size_t i = 0; i < layer->weight_count; i++)
        take_weight(in, &layer->weights[i]);
}

tpk_status tpk_unflatten_file(const uint8_t *bytes, size_t size, parsed_file *parsed) {
    keras_file *file = &parsed->file;
    reader in = {bytes, size, &file->memory, TPK_OK};
    parsed->is_ours = take_number(&in, 1);
    file->container = (container_kind)take_number(&in, CONTAINER_JSON);
    file->keras_version = take_text(&in);
    file->backend = take_text(&in);
    file->model_config = take_text(&in);
    file->training_config = take_text(&in);
    file->text_record = take_text(&in);
    file->vocabulary_text = take_text(&in);
    file->layers = take_list(&in, sizeof *file->layers, &file->layer_count);
    for (size_t i = 0; i < file->layer_count; i++) {
        file->layers[i].name = take_name(&in);
        take_weights(&in, &file->layers[i]);
    }
    file->optimizer.name = take_text(&in);
    take_weights(&in, &file->optimizer);
    if (take_number(&in, 1)) {
        file->words = take_list(&in, sizeof *file->words, &file->word_count);
        for (size_t i = 0; i < file->word_count; i++)
            file->words[i] = take_name(&in);
    }
    require(&in, in.left == 0);
    return in.status;
}
