/* The rows of .npy files as a dataset, read a row at a time. */
#include <inttypes.h>
#include <string.h>

#include "data/stage.h"
#include "files/npy_header.h"
#include "files/stream.h"

/* To pass over more than this, opening the file again further on is cheaper than reading. */
enum { MOST_READ_PAST_BYTES = 1 << 20 };

typedef struct {
    shared_bytes *path;
    npy_header row; /* Of one row by itself, at offset 0. */
    int64_t start, row_bytes;
    int64_t rows;
} npy_file;

typedef struct {
    tpk_dataset base;
    npy_file *files;
    size_t count;
} npy_stage;

typedef struct {
    cursor base;
    stream **inputs; /* One for each file, once it is open. */
} npy_cursor;

/* Fills in all but the path. */
static tpk_status read_layout(const char *bytes, size_t size, npy_file *file) {
    npy_header whole;
    TPK_TRY(tpk_read_npy_header(bytes, size, &whole));
    if (whole.shape.rank == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "it holds a scalar, which has no rows");
    if (whole.fortran_order && whole.shape.rank > 1)
        return TPK_FAIL(
            TPK_ERROR_UNSUPPORTED,
            "it is in Fortran order, which scatters each row; save numpy.ascontiguousarray of it");
    file->row = (npy_header){whole.type, whole.big_endian, .shape = {whole.shape.rank - 1, {0}}};
    memcpy(file->row.shape.dims, whole.shape.dims + 1, (size_t)file->row.shape.rank * sizeof(int64_t));
    file->start = (int64_t)whole.offset;
    file->rows = whole.shape.dims[0];
    file->row_bytes = file->rows > 0 ? tpk_shape_elements(&file->row.shape) * whole.type.size : 0;
    return TPK_OK;
}

/* The caller closes `input`, even after a failure. */
static tpk_status open_file(npy_file *file, stream **input) {
    const char *path = bytes_of(file->path), *bytes = NULL;
    size_t size = 0;
    TPK_TRY(tpk_stream_open(path, 0, input));
    TPK_TRY(tpk_stream_peek(*input, STREAM_BUFFER_BYTES, &bytes, &size));
    const tpk_status status = read_layout(bytes, size, file);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "%s: %s", path, tpk_last_error());
}

static tpk_status open_unchanged(const npy_file *file, stream **input) {
    npy_file now = {.path = file->path};
    TPK_TRY(open_file(&now, input));
    if (now.start == file->start && now.rows == file->rows && now.row.type.kind == file->row.type.kind &&
        now.row.type.size == file->row.type.size && now.row.big_endian == file->row.big_endian &&
        tpk_shape_equal(&now.row.shape, &file->row.shape))
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_IO, "%s has changed its shape or dtype since the dataset was made",
                    bytes_of(file->path));
}

static tpk_status go_to_row(const npy_file *file, int64_t row, stream **input) {
    const int64_t offset = file->start + row * file->row_bytes, gap = offset - tpk_stream_offset(*input);
    if (gap <= MOST_READ_PAST_BYTES)
        return tpk_stream_skip(*input, gap);
    tpk_stream_close(*input);
    *input = NULL;
    return tpk_stream_open(bytes_of(file->path), offset, input);
}

static tpk_status add_row(const npy_file *file, stream *input, shared_bytes *stored, tpk_item *item) {
    size_t got = 0;
    TPK_TRY(tpk_stream_read(input, bytes_of(stored), stored->size, &got));
    if (got < stored->size)
        return TPK_FAIL(TPK_ERROR_IO, "%s has been cut short at byte %" PRId64 " since the dataset was made",
                        bytes_of(file->path), tpk_stream_offset(input));
    tpk_array row;
    void *converted = NULL;
    tpk_status status = tpk_npy_view(bytes_of(stored), &file->row, &row, &converted);
    if (status != TPK_OK)
        tpk_set_error("%s, row %" PRId64 ": %s", bytes_of(file->path), item->origin.place, tpk_last_error());
    else
        status = converted ? tpk_item_add(item, &row) : tpk_item_add_view(item, row, stored);
    tpk_release(converted);
    return status;
}

static tpk_status read_row(const npy_file *file, stream **input, tpk_item *item) {
    TPK_TRY(*input ? TPK_OK : open_unchanged(file, input));
    TPK_TRY(go_to_row(file, item->origin.place, input));
    shared_bytes *stored = tpk_bytes_new((size_t)file->row_bytes);
    const tpk_status status = stored ? add_row(file, *input, stored, item) : TPK_OUT_OF_MEMORY();
    tpk_bytes_free(stored);
    return status;
}

static tpk_status next_row(cursor *base, tpk_item **item) {
    npy_cursor *self = (npy_cursor *)base;
    const npy_stage *stage = (const npy_stage *)base->stage;
    if (base->index == stage->base.length)
        return TPK_OK;
    self->inputs = self->inputs ? self->inputs : tpk_allocate(stage->count, sizeof(stream *));
    TPK_TRY(self->inputs ? tpk_item_new(item) : TPK_OUT_OF_MEMORY());
    (*item)->origin = (item_origin){tpk_bytes_share(stage->files[0].path), "row", base->index};
    for (size_t i = 0; i < stage->count; i++)
        TPK_TRY(read_row(&stage->files[i], &self->inputs[i], *item));
    return TPK_OK;
}

static void close_files(cursor *base) {
    npy_cursor *self = (npy_cursor *)base;
    for (size_t i = 0; self->inputs && i < ((const npy_stage *)base->stage)->count; i++)
        tpk_stream_close(self->inputs[i]);
    tpk_release(self->inputs);
}

static void release_files(tpk_dataset *base) {
    npy_stage *self = (npy_stage *)base;
    for (size_t i = 0; i < self->count; i++)
        tpk_bytes_free(self->files[i].path);
    tpk_release(self->files);
}

static const stage_class npy_class = {
    .name = "from_npy",
    .size = sizeof(npy_stage),
    .cursor_size = sizeof(npy_cursor),
    .next = next_row,
    .jump = tpk_jump_by_index,
    .close = close_files,
    .release = release_files,
};

/* Going to the last row's end finds a truncated file now, and not at the end of the first epoch. */
static tpk_status inspect_file(npy_file *file) {
    stream *input = NULL;
    tpk_status status = open_file(file, &input);
    if (status == TPK_OK && (status = go_to_row(file, file->rows, &input)) == TPK_ERROR_FORMAT)
        tpk_set_error("%s, so it is truncated", tpk_last_error());
    tpk_stream_close(input);
    return status;
}

static tpk_status set_files(npy_stage *self, tpk_names paths) {
    TPK_TRY(
        tpk_check_between(paths.items ? (int64_t)paths.count : 0, 1, MAX_ITEM_ARRAYS, "the number of paths"));
    self->files = tpk_allocate(paths.count, sizeof *self->files);
    if (!self->files)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!path)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "path %zu is NULL", i);
        npy_file *file = &self->files[self->count++];
        file->path = tpk_bytes_copy(path, strlen(path));
        TPK_TRY(file->path ? inspect_file(file) : TPK_OUT_OF_MEMORY());
        if (file->rows != self->files[0].rows)
            return TPK_FAIL(TPK_ERROR_SHAPE, "%s has %" PRId64 " rows, but %s has %" PRId64, path, file->rows,
                            paths.items[0], self->files[0].rows);
        tpk_stage_note_path(&self->base, path);
    }
    self->base.length = self->files[0].rows;
    tpk_stage_note(&self->base, (uint64_t)self->base.length);
    return TPK_OK;
}

tpk_dataset *tpk_dataset_from_npy(tpk_names paths) {
    tpk_dataset *made = tpk_source_new(&npy_class);
    return TPK_CONFIGURE(made, set_files((npy_stage *)made, paths));
}
