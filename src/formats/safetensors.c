/* Reading safetensors: a little-endian length of 8 bytes, that much JSON, and then the tensors' values. */
#include "tpukeras/safetensors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/config_json.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/stored_numbers.h"
#include "files/npy_header.h"
#include "files/stream.h"
#include "formats/file_kind.h"

enum { LENGTH_BYTES = 8 };

static const char METADATA[] = "__metadata__";

typedef struct {
    const char *name;
    npy_header layout;
    size_t end; /* In the file, as layout.offset is. */
    tpk_array array;
    void *converted;
} tensor;

struct tpk_safetensors {
    void *bytes;
    size_t size;
    arena memory;
    const char *path;
    const config *metadata;
    tensor *tensors;
    size_t count;
};

static const struct dtype_row {
    const char *name;
    npy_type type;
} dtypes[] = {
    {"F32", {'f', 4, TPK_FLOAT32}}, {"F16", {'f', 2, TPK_FLOAT32}}, {"BF16", {BFLOAT16_KIND, 2, TPK_FLOAT32}},
    {"F64", {'f', 8, TPK_FLOAT64}}, {"I64", {'i', 8, TPK_INT64}},   {"I32", {'i', 4, TPK_INT32}},
    {"I16", {'i', 2, TPK_INT32}},   {"I8", {'i', 1, TPK_INT32}},    {"U64", {'u', 8, TPK_INT64}},
    {"U32", {'u', 4, TPK_INT64}},   {"U16", {'u', 2, TPK_INT32}},   {"U8", {'u', 1, TPK_UINT8}},
    {"BOOL", {'b', 1, TPK_UINT8}},
};

/* Reads a list of at most `room` whole numbers that are not negative. Returns how many, or -1. */
static int32_t read_sizes(const config *list, int64_t *sizes, int32_t room) {
    if (!config_is(list, CONFIG_LIST))
        return -1;
    int32_t count = 0;
    for (const config *item = list->first; item; item = item->next) {
        if (count == room || item->kind != CONFIG_INTEGER || item->integer < 0)
            return -1;
        sizes[count++] = item->integer;
    }
    return count;
}

/* The data is the part of the file from `start` to `size`. */
static tpk_status read_entry(const config *entry, size_t start, size_t size, tensor *found) {
    const char *dtype = tpk_config_get_string(entry, "dtype");
    if (!dtype)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it has no dtype");
    const struct dtype_row *row = TPK_FIND_ROW(dtypes, dtype, "dtype");
    if (!row)
        return TPK_ERROR_UNSUPPORTED;
    tpk_shape shape = {0};
    shape.rank = read_sizes(tpk_config_get(entry, "shape"), shape.dims, TPK_MAX_RANK);
    const int64_t count = tpk_shape_elements(&shape);
    if (count < 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "its shape must be up to %d sizes, of up to 2^40 values in all",
                        TPK_MAX_RANK);
    int64_t offsets[2];
    if (read_sizes(tpk_config_get(entry, "data_offsets"), offsets, 2) != 2)
        return TPK_FAIL(TPK_ERROR_FORMAT, "its data_offsets must be a start and an end");
    if (offsets[1] - offsets[0] != count * row->type.size)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s values of shape %s take %" PRId64 " bytes, but its data_offsets span %" PRId64,
                        row->name, tpk_shape_text(&shape).text, count * row->type.size,
                        offsets[1] - offsets[0]);
    if ((uint64_t)offsets[1] > size - start)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it ends at byte %" PRIu64 ", but the file is truncated to %zu",
                        (uint64_t)offsets[1] + start, size);
    *found = (tensor){.name = entry->key,
                      .layout = {.type = row->type, .shape = shape, .offset = start + (size_t)offsets[0]},
                      .end = start + (size_t)offsets[1]};
    return TPK_OK;
}

static tpk_status blame(const tpk_safetensors *file, const char *name, tpk_status status) {
    return status == TPK_OK
               ? TPK_OK
               : TPK_FAIL(status, "%s: tensor \"%.200s\": %s", file->path, name, tpk_last_error());
}

/* Gives the header, and where the data starts. */
static tpk_status read_header(tpk_safetensors *file, config **header, size_t *start) {
    const uint8_t *bytes = file->bytes;
    if (file->size == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is empty", file->path);
    if (file->size > LENGTH_BYTES && bytes[LENGTH_BYTES] != '{' && memcmp(bytes, "PK\3\4", 4) == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s is a zip archive, such as torch.save writes, not a safetensors file", file->path);
    if (file->size <= LENGTH_BYTES || bytes[LENGTH_BYTES] != '{')
        return tpk_refuse_other_kind(file->path, bytes, file->size, "a safetensors file");
    const uint64_t length = little_endian(bytes, LENGTH_BYTES);
    if (length > file->size - LENGTH_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT,
                        "%s is truncated: it has %zu bytes, and declares a header of %" PRIu64, file->path,
                        file->size, length);
    if (memchr(bytes + LENGTH_BYTES, '\0', length))
        return TPK_FAIL(TPK_ERROR_FORMAT, "the header of %s is not text", file->path);
    const char *what = tpk_arena_format(&file->memory, "the header of %s", file->path);
    char *text = tpk_arena_allocate(&file->memory, length + 1, 1);
    if (!what || !text)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_config_from_json(&file->memory, memcpy(text, bytes + LENGTH_BYTES, length), what, header));
    *start = LENGTH_BYTES + length;
    return TPK_OK;
}

static int by_place(const void *first, const void *second) {
    const tensor *a = first, *b = second;
    if (a->layout.offset != b->layout.offset)
        return a->layout.offset < b->layout.offset ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const tensor *)first)->name, ((const tensor *)second)->name);
}

/* Tensors that shared their bytes would let a small file take any amount of memory, and a gap could hide a
 * file of another kind. */
static tpk_status check_coverage(const tpk_safetensors *file, size_t covered) {
    qsort(file->tensors, file->count, sizeof(tensor), by_place);
    size_t i = 0;
    for (; i < file->count && file->tensors[i].layout.offset <= covered; i++) {
        if (file->tensors[i].layout.offset < covered)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s: the tensors \"%.200s\" and \"%.200s\" overlap", file->path,
                            file->tensors[i - 1].name, file->tensors[i].name);
        covered = file->tensors[i].end;
    }
    if (covered < file->size)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s: byte %zu belongs to no tensor", file->path, covered);
    return TPK_OK;
}

static tpk_status read_file(tpk_safetensors *file, const char *path) {
    file->path = tpk_arena_format(&file->memory, "%s", path);
    if (!file->path)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_read_path(path, &file->bytes, &file->size));
    config *header = NULL;
    size_t start = 0;
    TPK_TRY(read_header(file, &header, &start));
    if (!config_is(header, CONFIG_OBJECT))
        return TPK_FAIL(TPK_ERROR_FORMAT, "the header of %s is not a JSON object", path);
    file->metadata = tpk_config_remove(header, METADATA);
    const size_t count = (size_t)config_count(header);
    file->tensors = tpk_arena_allocate(&file->memory, count, sizeof(tensor));
    if (!file->tensors)
        return TPK_OUT_OF_MEMORY();
    for (const config *entry = header->first; entry; entry = entry->next)
        TPK_TRY(blame(file, entry->key, read_entry(entry, start, file->size, &file->tensors[file->count++])));
    TPK_TRY(check_coverage(file, start));
    qsort(file->tensors, count, sizeof(tensor), by_name);
    for (tensor *each = file->tensors; each < file->tensors + count; each++)
        TPK_TRY(blame(file, each->name,
                      tpk_npy_view(file->bytes, &each->layout, &each->array, &each->converted)));
    return TPK_OK;
}

tpk_status tpk_safetensors_load(const char *path, tpk_safetensors **file) {
    if (!path || !file)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_safetensors_load needs a path and a place for the handle");
    tpk_safetensors *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = read_file(made, path);
    if (status == TPK_OK)
        *file = made;
    else
        tpk_safetensors_free(made);
    return status;
}

void tpk_safetensors_free(tpk_safetensors *file) {
    if (!file)
        return;
    for (size_t i = 0; i < file->count; i++)
        tpk_release(file->tensors[i].converted);
    tpk_arena_clear(&file->memory);
    tpk_release(file->bytes);
    tpk_release(file);
}

size_t tpk_safetensors_count(const tpk_safetensors *file) {
    return file ? file->count : 0;
}

const char *tpk_safetensors_name(const tpk_safetensors *file, size_t index) {
    return file && index < file->count ? file->tensors[index].name : NULL;
}

tpk_status tpk_safetensors_array(const tpk_safetensors *file, const char *name, tpk_array *view) {
    if (!file || !name || !view)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_safetensors_array needs a file, a name and a place for the view");
    const tensor *found =
        bsearch(&(tensor){.name = name}, file->tensors, file->count, sizeof(tensor), by_name);
    if (!found)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s has no tensor \"%s\"", file->path, name);
    *view = found->array;
    return TPK_OK;
}

const char *tpk_safetensors_metadata(const tpk_safetensors *file, const char *key) {
    return file && key ? tpk_config_get_string(file->metadata, key) : NULL;
}
