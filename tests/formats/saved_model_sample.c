/* Encodes a sample as protobuf messages and a table, sharing only the checksum with the reader. */
#include "saved_model_sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/crc.h"

typedef struct {
    uint8_t bytes[2 * MOST_PIECE_BYTES];
    size_t size;
} buffer;

static void put(buffer *out, const void *bytes, size_t size) {
    if (size > sizeof out->bytes - out->size)
        fail_test("the sample is too large");
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_fixed(buffer *out, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        put(out, &(uint8_t){(uint8_t)(value >> (8 * i))}, 1);
}

static void put_varint(buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        put_fixed(out, value | 0x80, 1);
    put_fixed(out, value, 1);
}

static void put_number(buffer *out, uint64_t field, int64_t value) {
    put_varint(out, field << 3);
    put_varint(out, (uint64_t)value);
}

static void put_field(buffer *out, uint64_t field, const void *bytes, size_t size) {
    put_varint(out, field << 3 | 2);
    put_varint(out, size);
    put(out, bytes, size);
}

static void put_string(buffer *out, uint64_t field, const char *text) {
    put_field(out, field, text, strlen(text));
}

/* Children and slots both have a node in field 1 and a name in field 2. */
static void put_links(buffer *node, uint64_t field, const char *text) {
    while (text && *text) {
        const size_t length = strcspn(text, "=");
        char *end = NULL;
        buffer link = {0};
        put_number(&link, 1, strtol(text + length + 1, &end, 10));
        put_field(&link, 2, text, length);
        if (*end == '>')
            put_number(&link, 3, strtol(end + 1, &end, 10));
        put_field(node, field, link.bytes, link.size);
        text = end + strspn(end, " ");
    }
}

static void put_node(buffer *graph, const sample_node *node, const char *key) {
    buffer message = {0}, attribute = {0};
    put_links(&message, 1, node->children);
    put_links(&message, 3, node->slots);
    if (node->variable) {
        put_string(&attribute, 1, "VARIABLE_VALUE");
        put_string(&attribute, 2, node->variable);
        put_string(&attribute, 3, key);
        put_field(&message, 2, attribute.bytes, attribute.size);
    }
    put_field(graph, 1, message.bytes, message.size);
}

static void put_description(buffer *metadata, int id, const char *json) {
    buffer text = {0}, message = {0};
    for (; *json; json++)
        put(&text, *json == '\'' ? "\"" : json, 1);
    put_number(&message, 2, id);
    put_field(&message, 5, text.bytes, text.size);
    put_field(metadata, 1, message.bytes, message.size);
}

static void put_row(buffer *block, const char *key, const buffer *value) {
    put_varint(block, 0);
    put_varint(block, strlen(key));
    put_varint(block, value->size);
    put(block, key, strlen(key));
    put(block, value->bytes, value->size);
}

static void put_checksum(buffer *entry, uint32_t crc) {
    put_varint(entry, 6 << 3 | 5);
    put_fixed(entry, masked_crc(crc), 4);
}

static buffer store_variable(buffer *shard, const sample_node *node, float number) {
    const void *data = node->data ? node->data : &number;
    const size_t size = node->data ? node->size : sizeof number;
    buffer entry = {0}, shape = {0}, dimension = {0};
    put_number(&dimension, 1, node->count ? node->count : 1);
    put_field(&shape, 2, dimension.bytes, dimension.size);
    put_number(&entry, 1, node->dtype ? node->dtype : 1);
    put_field(&entry, 2, shape.bytes, shape.size);
    put_number(&entry, 3, 1);
    put_number(&entry, 4, (int64_t)shard->size);
    put_number(&entry, 5, node->declared_size ? node->declared_size : (int64_t)size);
    put_checksum(&entry, tpk_crc32c(0, data, size));
    if (node->sliced)
        put_string(&entry, 7, "");
    put(shard, data, size);
    return entry;
}

static buffer store_graph(buffer *shard, const buffer *graph) {
    buffer covered = {0}, entry = {0};
    put_fixed(&covered, graph->size, 4);
    put_fixed(&covered, masked_crc(tpk_crc32c(0, covered.bytes, 4)), 4);
    put(&covered, graph->bytes, graph->size);
    put_varint(shard, graph->size);
    put(shard, covered.bytes + 4, covered.size - 4);
    put_number(&entry, 1, 7);
    put_number(&entry, 5, (int64_t)shard->size);
    put_checksum(&entry, tpk_crc32c(0, covered.bytes, covered.size));
    return entry;
}

static void edit(const saved_model_sample *sample, sample_piece piece, buffer *bytes) {
    if (sample->edit)
        sample->edit(piece, bytes->bytes, &bytes->size, sample->context);
}

/* Returns the block's handle. */
static buffer put_block(const saved_model_sample *sample, sample_piece piece, buffer *table, buffer *rows) {
    buffer handle = {0};
    put_fixed(rows, 0, 4);
    put_fixed(rows, 1, 4);
    edit(sample, piece, rows);
    put_varint(&handle, table->size);
    put_varint(&handle, rows->size);
    put_fixed(rows, sample->compressed && piece == PIECE_VARIABLE_BLOCK, 1);
    put(table, rows->bytes, rows->size);
    put_fixed(table, masked_crc(tpk_crc32c(0, rows->bytes, rows->size)), 4);
    return handle;
}

/* The header and the graph go in one block, and the variables in a second. */
static buffer make_table(const saved_model_sample *sample, const buffer *graph_entry, buffer *variable_rows) {
    buffer table = {0}, header = {0}, first_rows = {0}, index_rows = {0}, footer = {0};
    put_number(&header, 1, 2);
    put_number(&header, 2, sample->big_endian);
    put_row(&first_rows, "", &header);
    put_row(&first_rows, "_CHECKPOINTABLE_OBJECT_GRAPH", graph_entry);
    buffer handle = put_block(sample, PIECE_FIRST_BLOCK, &table, &first_rows);
    put_row(&index_rows, "a", &handle);
    handle = put_block(sample, PIECE_VARIABLE_BLOCK, &table, variable_rows);
    put_row(&index_rows, "z", &handle);
    handle = put_block(sample, PIECE_INDEX_BLOCK, &table, &index_rows);
    put_fixed(&footer, 0, 2);
    put(&footer, handle.bytes, handle.size);
    put(&table, footer.bytes, 40);
    put_fixed(&table, UINT64_C(0xdb4775248b80fb57), 8);
    edit(sample, PIECE_WHOLE_TABLE, &table);
    return table;
}

void write_model_part(const char *directory, const char *name, const void *bytes, size_t size) {
    mkdir(join_path(directory, "variables").text, 0700);
    FILE *file = fopen(join_path(directory, name).text, "wb");
    if (!file)
        fail_test("cannot write %s", name);
    const size_t written = fwrite(bytes, 1, size, file);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(written, size);
}

void write_saved_model(const char *directory, const saved_model_sample *sample) {
    buffer metadata = {0}, graph = {0}, rows = {0}, graph_shard = {0}, variable_shard = {0};
    for (int id = 0; id < SAMPLE_NODES; id++) {
        const sample_node *node = &sample->nodes[id];
        char key[16];
        snprintf(key, sizeof key, "key%02d", id);
        put_node(&graph, node, key);
        if (node->json)
            put_description(&metadata, id, node->json);
        if (node->variable) {
            const buffer entry = store_variable(&variable_shard, node, (float)id);
            put_row(&rows, key, &entry);
        }
    }
    edit(sample, PIECE_METADATA, &metadata);
    edit(sample, PIECE_GRAPH, &graph);
    const buffer graph_entry = store_graph(&graph_shard, &graph);
    const buffer table = make_table(sample, &graph_entry, &rows);
    write_model_part(directory, "keras_metadata.pb", metadata.bytes, metadata.size);
    write_model_part(directory, "variables/variables.index", table.bytes, table.size);
    write_model_part(directory, "variables/variables.data-00000-of-00002", graph_shard.bytes,
                     graph_shard.size);
    write_model_part(directory, "variables/variables.data-00001-of-00002", variable_shard.bytes,
                     variable_shard.size);
}
