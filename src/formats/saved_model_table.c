/* Reads a LevelDB table: data blocks, then an index block that lists them, then a footer that locates it. */
#include "formats/saved_model_table.h"

#include <stdlib.h>
#include <string.h>

#include "base/crc.h"
#include "base/stored_numbers.h"

#define TABLE_MAGIC UINT64_C(0xdb4775248b80fb57)

enum {
    FOOTER_BYTES = 48,
    TRAILER_BYTES = 5, /* After each block: its kind of compression, and a checksum of the block and that. */
    /* A key borrows its start from the one before. TensorFlow writes every 16th in full, so its keys come to
     * at most 16 times the file. */
    MOST_KEY_GROWTH = 32
};

typedef struct {
    byte_span blocks; /* The file without its footer. */
    arena *memory;
    size_t key_bytes_left;
} table_reader;

typedef struct {
    uint64_t offset, size;
} block_handle;

static tpk_status damaged(const char *reason) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "variables.index is damaged: %s", reason);
}

static int compare_keys(byte_span a, byte_span b) {
    const int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static bool take_handle(byte_span *rest, block_handle *handle) {
    return span_take_varint(rest, &handle->offset) && span_take_varint(rest, &handle->size);
}

/* Verifies a block, and gives the part that holds its rows. */
static tpk_status open_block(const table_reader *reader, block_handle handle, byte_span *rows) {
    byte_span rest = reader->blocks, before, block, trailer;
    if (!span_take_bytes(&rest, handle.offset, &before) || !span_take_bytes(&rest, handle.size, &block) ||
        !span_take_bytes(&rest, TRAILER_BYTES, &trailer))
        return damaged("a block lies beyond the end of the file");
    if (masked_crc(tpk_crc32c(0, block.bytes, block.size + 1)) != little_endian(trailer.bytes + 1, 4))
        return damaged("a block does not match its checksum");
    if (trailer.bytes[0] != 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "variables.index has a block compressed with %s, which is not supported",
                        trailer.bytes[0] == 1 ? "Snappy" : "an unknown method");

    /* The block ends with the offsets of its full keys and their count, which only a seek needs. */
    const uint64_t tail = block.size < 4 ? 4 : 4 + 4 * little_endian(block.bytes + block.size - 4, 4);
    if (tail > block.size)
        return damaged("a block is shorter than it declares");
    *rows = (byte_span){block.bytes, block.size - tail};
    return TPK_OK;
}

/* On entry `row` is the one before it in the block, or has an empty key. */
static tpk_status take_row(table_reader *reader, byte_span *rest, table_row *row) {
    uint64_t borrowed = 0, own_size = 0, value_size = 0;
    byte_span own;
    if (!span_take_varint(rest, &borrowed) || !span_take_varint(rest, &own_size) ||
        !span_take_varint(rest, &value_size) || borrowed > row->key.size ||
        !span_take_bytes(rest, own_size, &own) || !span_take_bytes(rest, value_size, &row->value))
        return damaged("an entry does not fit in its block");
    const size_t size = borrowed + own.size;
    if (size > reader->key_bytes_left)
        return damaged("its keys are out of proportion to its size");
    reader->key_bytes_left -= size;
    uint8_t *key = tpk_arena_allocate(reader->memory, size + 1, 1);
    if (!key)
        return TPK_OUT_OF_MEMORY();
    if (borrowed > 0)
        memcpy(key, row->key.bytes, borrowed);
    memcpy(key + borrowed, own.bytes, own.size);
    row->key = (byte_span){key, size};
    return TPK_OK;
}

static tpk_status append_block(table_reader *reader, block_handle handle, sorted_table *table) {
    byte_span rest = {0};
    TPK_TRY(open_block(reader, handle, &rest));
    for (table_row row = {0}; rest.size > 0;) {
        TPK_TRY(take_row(reader, &rest, &row));
        if (table->row_count > 0 && compare_keys(table->rows[table->row_count - 1].key, row.key) >= 0)
            return damaged("its keys are out of order");
        table->rows = tpk_arena_grow(reader->memory, table->rows, table->row_count, sizeof row);
        if (!table->rows)
            return TPK_OUT_OF_MEMORY();
        table->rows[table->row_count++] = row;
    }
    return TPK_OK;
}

tpk_status tpk_read_table(byte_span file, arena *memory, sorted_table *table) {
    *table = (sorted_table){0};
    if (file.size < FOOTER_BYTES || little_endian(file.bytes + file.size - 8, 8) != TABLE_MAGIC)
        return damaged("it is truncated, or is not the index of a checkpoint");
    table_reader reader = {{file.bytes, file.size - FOOTER_BYTES}, memory, MOST_KEY_GROWTH * file.size};
    byte_span footer = {file.bytes + reader.blocks.size, FOOTER_BYTES - 8};
    block_handle filters, index;
    if (!take_handle(&footer, &filters) || !take_handle(&footer, &index))
        return damaged("its footer is malformed");

    sorted_table listed = {0};
    TPK_TRY(append_block(&reader, index, &listed));
    uint64_t end = 0;
    for (size_t i = 0; i < listed.row_count; i++) {
        block_handle handle;
        if (!take_handle(&listed.rows[i].value, &handle) || handle.offset < end)
            return damaged("its list of blocks is malformed");
        TPK_TRY(append_block(&reader, handle, table));
        end = handle.offset + handle.size;
    }
    return TPK_OK;
}

static int compare_rows(const void *a, const void *b) {
    return compare_keys(((const table_row *)a)->key, ((const table_row *)b)->key);
}

const table_row *tpk_find_table_row(const sorted_table *table, const char *key) {
    const table_row wanted = {.key = {(const uint8_t *)key, strlen(key)}};
    return table->rows ? bsearch(&wanted, table->rows, table->row_count, sizeof wanted, compare_rows) : NULL;
}
