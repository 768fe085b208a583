/* The rows of CSV files, as a dataset. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/array.h"
#include "data/stage.h"
#include "text/csv_table.h"

typedef struct {
    tpk_dataset base;
    arena memory;
    tpk_csv_options table; /* Its columns are those of all the fields, in order. */
    tpk_csv_field *fields;
    size_t field_count;
} csv_stage;

typedef struct {
    cursor base;
    tpk_csv *table;
    shared_bytes *path;
} csv_cursor;

static void close_table(cursor *base) {
    csv_cursor *self = (csv_cursor *)base;
    tpk_csv_free(self->table);
    tpk_bytes_free(self->path);
    self->table = NULL;
    self->path = NULL;
}

/* Leaves no table at the end of the files. */
static tpk_status open_table(csv_cursor *self) {
    tpk_item *name = NULL;
    TPK_TRY(tpk_cursor_next(self->base.input, &name));
    if (!name)
        return TPK_OK;
    tpk_item_finish(name, (batch_place){NULL, 0});
    tpk_status status = tpk_item_status(name);
    status = status == TPK_OK ? tpk_check_string_item(name, "a path") : status;
    self->path = status == TPK_OK ? tpk_bytes_copy(name->arrays->data, tpk_array_bytes(name->arrays)) : NULL;
    tpk_item_free(name);
    TPK_TRY(status);
    return self->path ? tpk_csv_open(bytes_of(self->path), &((const csv_stage *)self->base.stage)->table,
                                     &self->table)
                      : TPK_OUT_OF_MEMORY();
}

static tpk_status store_number(tpk_csv *table, size_t column, tpk_dtype dtype, void *values, size_t index) {
    double value = 0;
    TPK_TRY(tpk_csv_number(table, column, &value));
    /* From 2^53 on, a double may not be the whole number that was written. */
    const bool fits =
        tpk_dtype_is_integer(dtype)
            ? value == floor(value) &&
                  (dtype == TPK_INT32 ? value >= INT32_MIN && value <= INT32_MAX : fabs(value) < 0x1p53)
            : dtype == TPK_FLOAT64 || !isfinite(value) || fabs(value) <= (double)FLT_MAX;
    if (!fits) {
        tpk_set_error("cannot be read as %s", tpk_dtype_name(dtype));
        return tpk_blame_csv_cell(table, column, TPK_ERROR_DATA);
    }
    if (dtype == TPK_FLOAT32)
        ((float *)values)[index] = (float)value;
    else if (dtype == TPK_FLOAT64)
        ((double *)values)[index] = value;
    else if (dtype == TPK_INT32)
        ((int32_t *)values)[index] = (int32_t)value;
    else
        ((int64_t *)values)[index] = (int64_t)value;
    return TPK_OK;
}

static tpk_status add_fields(const csv_stage *stage, tpk_csv *table, tpk_item *item) {
    size_t column = 0;
    for (const tpk_csv_field *field = stage->fields; field < stage->fields + stage->field_count; field++) {
        if (field->dtype == TPK_UINT8) {
            const char *text = tpk_csv_text(table, column++);
            TPK_TRY(tpk_item_add(item, &TPK_ARRAY(text, TPK_UINT8, (int64_t)strlen(text))));
            continue;
        }
        void *values = tpk_item_allocate(item, field->dtype, TPK_SHAPE((int64_t)field->columns.count));
        TPK_TRY(tpk_item_status(item));
        for (size_t i = 0; i < field->columns.count; i++)
            TPK_TRY(store_number(table, column++, field->dtype, values, i));
    }
    return TPK_OK;
}

/* A bad row is an item that can be skipped. A file that cannot be read as a table ends all reading, since any
 * number of rows would be lost with it. */
static tpk_status next_row(cursor *base, tpk_item **item) {
    csv_cursor *self = (csv_cursor *)base;
    tpk_status status = TPK_OK;
    for (bool has_row = false; !has_row && status == TPK_OK;) {
        TPK_TRY(self->table ? TPK_OK : open_table(self));
        if (!self->table)
            return TPK_OK;
        status = tpk_csv_next(self->table, &has_row);
        if (status == TPK_OK && !has_row)
            close_table(base);
    }
    TPK_TRY(status == TPK_ERROR_DATA ? TPK_OK : status);
    TPK_TRY(tpk_item_new(item));
    (*item)->origin = (item_origin){tpk_bytes_share(self->path), "line", tpk_csv_line(self->table)};
    status = status == TPK_OK ? add_fields((const csv_stage *)base->stage, self->table, *item) : status;
    if (status != TPK_ERROR_DATA)
        return status;
    tpk_item_spoil(*item, status);
    return TPK_OK;
}

static void release_options(tpk_dataset *self) {
    tpk_arena_clear(&((csv_stage *)self)->memory);
}

static tpk_status keep_text(csv_stage *self, const char **text) {
    if (!*text)
        return TPK_OK;
    tpk_stage_note_bytes(&self->base, *text, strlen(*text));
    *text = tpk_arena_format(&self->memory, "%s", *text);
    return *text ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* Adds copies of the names to a list that only this function has filled. */
static tpk_status keep_names(csv_stage *self, tpk_names names, const char ***list, size_t *count) {
    for (size_t i = 0; i < names.count; i++) {
        *list = tpk_arena_grow(&self->memory, *list, *count, sizeof **list);
        if (!*list)
            return TPK_OUT_OF_MEMORY();
        (*list)[*count] = names.items[i];
        TPK_TRY(keep_text(self, &(*list)[(*count)++]));
    }
    return TPK_OK;
}

static tpk_status keep_fields(csv_stage *self, tpk_csv_fields fields) {
    TPK_TRY(tpk_check_between(fields.items ? (int64_t)fields.count : 0, 1, MAX_ITEM_ARRAYS,
                              "the number of fields"));
    self->fields = tpk_arena_allocate(&self->memory, fields.count, sizeof *self->fields);
    if (!self->fields)
        return TPK_OUT_OF_MEMORY();
    const char **columns = NULL;
    for (; self->field_count < fields.count; self->field_count++) {
        tpk_csv_field *field = &self->fields[self->field_count];
        TPK_TRY(tpk_read_item(field, sizeof *field, fields.items, fields.item_size, self->field_count,
                              "tpk_csv_field"));
        if (!tpk_dtype_name(field->dtype) || field->columns.count == 0 ||
            (field->dtype == TPK_UINT8 && field->columns.count > 1))
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "field %zu needs a dtype and its columns; a text has just one",
                            self->field_count);
        TPK_TRY(tpk_check_column_names(field->columns, "a field's columns"));
        TPK_TRY(keep_names(self, field->columns, &columns, &self->table.columns.count));
        field->columns.items = NULL; /* They were the caller's. */
    }
    self->table.columns.items = columns;
    return TPK_OK;
}

static tpk_status set_csv(csv_stage *self, tpk_csv_fields fields, const tpk_csv_options *options) {
    tpk_csv_options *table = &self->table;
    self->base.length = TPK_UNKNOWN_LENGTH;
    self->base.batch_size = self->base.prefetch = 0;
    self->base.defers = false;
    TPK_TRY(tpk_read_csv_options(table, options));
    table->struct_size = sizeof *table;
    if (table->columns.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "the fields name the columns, so the option columns must be left out");
    const char **names = NULL;
    size_t count = 0;
    TPK_TRY(keep_names(self, table->column_names, &names, &count));
    table->column_names.items = names;
    tpk_stage_note(&self->base, (uint64_t)table->skip_lines);
    TPK_TRY(keep_text(self, &table->separator));
    TPK_TRY(keep_text(self, &table->encoding));
    TPK_TRY(keep_text(self, &table->decimal));
    return keep_fields(self, fields);
}

tpk_dataset *tpk_dataset_read_csv(tpk_dataset *files, tpk_csv_fields fields, const tpk_csv_options *options) {
    static const stage_class kind = {
        .name = "csv",
        .size = sizeof(csv_stage),
        .cursor_size = sizeof(csv_cursor),
        .next = next_row,
        .close = close_table,
        .release = release_options,
    };
    tpk_dataset *made = tpk_stage_new(&kind, files);
    return TPK_CONFIGURE(made, set_csv((csv_stage *)made, fields, options));
}
