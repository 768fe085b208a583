/* Putting a batch together from its rows. */
#include "data/stacking.h"

#include <string.h>

#include "base/array.h"
#include "base/sizes.h"

/* The C library reuses smaller blocks well enough. */
enum { SPARE_FROM_BYTES = 1 << 17 };

void tpk_spares_take(spare_memory *spares, tpk_item *item) {
    for (size_t i = 0; i < item->count; i++) {
        shared_bytes *owner = item->owners[i];
        if (!owner || !owner->holds_batch || owner->size < SPARE_FROM_BYTES || owner->references > 1)
            continue;
        pthread_mutex_lock(&spares->lock);
        for (size_t j = 0; item->owners[i] && j < TPK_COUNT(spares->kept); j++)
            if (!spares->kept[j]) {
                spares->kept[j] = owner;
                item->owners[i] = NULL;
            }
        pthread_mutex_unlock(&spares->lock);
    }
}

void tpk_spares_clear(spare_memory *spares) {
    for (size_t i = 0; i < TPK_COUNT(spares->kept); i++) {
        tpk_bytes_free(spares->kept[i]);
        spares->kept[i] = NULL;
    }
}

/* A size that no spare has means that the shapes have changed, so the spares make way for it. */
static shared_bytes *batch_memory(spare_memory *spares, int64_t rows, const tpk_array *row) {
    size_t size = 0;
    if (__builtin_mul_overflow(rows, tpk_array_bytes(row), &size))
        return NULL;
    shared_bytes *found = NULL;
    if (size >= SPARE_FROM_BYTES) {
        pthread_mutex_lock(&spares->lock);
        for (size_t i = 0; !found && i < TPK_COUNT(spares->kept); i++)
            if (spares->kept[i] && spares->kept[i]->size >= size && spares->kept[i]->size / 2 <= size) {
                found = spares->kept[i];
                spares->kept[i] = NULL;
            }
        if (!found)
            tpk_spares_clear(spares);
        pthread_mutex_unlock(&spares->lock);
    }
    found = found ? found : tpk_bytes_new(size);
    if (found)
        found->holds_batch = true;
    return found;
}

tpk_status tpk_pending_batch_new(bool pads, spare_memory *spares, pending_batch **batch) {
    *batch = tpk_allocate(1, sizeof **batch);
    if (!*batch)
        return TPK_OUT_OF_MEMORY();
    **batch = (pending_batch){.pads = pads, .spares = spares, .lock = PTHREAD_MUTEX_INITIALIZER};
    return TPK_OK;
}

void tpk_pending_batch_free(pending_batch *batch) {
    if (!batch)
        return;
    tpk_batch_narrow(batch, (tpk_row_range){0, 0});
    for (size_t i = 0; i < batch->column_count; i++)
        tpk_bytes_free(batch->columns[i].values);
    pthread_mutex_destroy(&batch->lock);
    tpk_release(batch->columns);
    tpk_release(batch->rows);
    tpk_release(batch);
}

tpk_status tpk_batch_add_row(pending_batch *batch, tpk_item *row) {
    if ((batch->count & (batch->count - 1)) == 0) {
        tpk_item **rows = tpk_reallocate(batch->rows, (size_t)max64(2 * batch->count, 1), sizeof(tpk_item *));
        if (!rows) {
            tpk_item_free(row);
            return TPK_OUT_OF_MEMORY();
        }
        batch->rows = rows;
    }
    batch->rows[batch->count++] = row;
    return TPK_OK;
}

void tpk_batch_narrow(pending_batch *batch, tpk_row_range range) {
    for (int64_t i = 0; i < batch->count; i++)
        if (i >= range.first && i < range.first + range.count)
            batch->rows[i - range.first] = batch->rows[i];
        else
            tpk_item_free(batch->rows[i]);
    batch->count = range.count;
}

static bool are_alike(const tpk_array *a, const tpk_array *b) {
    return a->dtype == b->dtype && tpk_shape_equal(&a->shape, &b->shape);
}

static void add_column(pending_batch *batch, const tpk_array *row) {
    batch_column *columns = tpk_reallocate(batch->columns, batch->column_count + 1, sizeof *columns);
    if (!columns)
        return;
    batch->columns = columns;
    shared_bytes *values = batch_memory(batch->spares, batch->count, row);
    if (values)
        columns[batch->column_count++] = (batch_column){values, *row};
}

void *tpk_batch_room(batch_place place, size_t index, const tpk_array *array) {
    pending_batch *batch = place.batch;
    if (batch->pads)
        return NULL;
    pthread_mutex_lock(&batch->lock);
    if (index == batch->column_count)
        add_column(batch, array);
    const bool fits = index < batch->column_count && are_alike(&batch->columns[index].row, array);
    char *values = fits ? bytes_of(batch->columns[index].values) : NULL;
    pthread_mutex_unlock(&batch->lock);
    return fits ? values + (size_t)place.row * tpk_array_bytes(array) : NULL;
}

/* A map that shared one array and allocated the next found no column for the second, so it is copied here
 * too. An array that is in its place has a NULL pointer afterwards. */
void tpk_batch_finish_row(batch_place place) {
    tpk_item *row = place.batch->rows[place.row];
    tpk_item_finish(row, place);
    for (size_t i = 0; i < row->count; i++) {
        tpk_array *array = &row->arrays[i];
        void *room = tpk_batch_room(place, i, array);
        if (!room)
            continue;
        if (array->data && room != array->data)
            memcpy(room, array->data, tpk_array_bytes(array));
        tpk_bytes_free(row->owners[i]);
        row->owners[i] = NULL;
        array->data = NULL;
    }
}

static tpk_status compare_rows(const tpk_item *first, const tpk_item *row, bool pads) {
    if (row->count != first->count)
        return TPK_FAIL(TPK_ERROR_SHAPE, "%s has %zu arrays, but %s in the same batch has %zu",
                        tpk_origin_text(&row->origin).text, row->count, tpk_origin_text(&first->origin).text,
                        first->count);
    for (size_t i = 0; i < row->count; i++) {
        const tpk_array *a = &first->arrays[i], *b = &row->arrays[i];
        const bool could_pad = a->dtype == b->dtype && a->shape.rank == b->shape.rank;
        if (b->shape.rank == TPK_MAX_RANK)
            return TPK_FAIL(TPK_ERROR_SHAPE, "a batch of arrays of rank %d would pass the limit",
                            TPK_MAX_RANK);
        if (pads ? !could_pad : !are_alike(a, b))
            return TPK_FAIL(TPK_ERROR_SHAPE,
                            "array %zu is %s %s for %s, but %s %s for %s in the same batch%s", i,
                            tpk_dtype_name(b->dtype), tpk_shape_text(&b->shape).text,
                            tpk_origin_text(&row->origin).text, tpk_dtype_name(a->dtype),
                            tpk_shape_text(&a->shape).text, tpk_origin_text(&first->origin).text,
                            could_pad ? "; give them one shape, or set the batch's pad option" : "");
    }
    return TPK_OK;
}

/* Copies an array into the corner of a larger one, a run of its last axis at a time. */
static void copy_into_corner(char *out, const tpk_shape *room, const tpk_array *array) {
    const int last = array->shape.rank - 1;
    const size_t size = tpk_dtype_size(array->dtype);
    const int64_t run = last < 0 ? 1 : array->shape.dims[last], elements = tpk_shape_elements(&array->shape);
    for (int64_t done = 0; done < elements; done += run) {
        int64_t rest = done, stride = 1, at = 0;
        for (int axis = last; axis >= 0; axis--) {
            at += rest % array->shape.dims[axis] * stride;
            rest /= array->shape.dims[axis];
            stride *= room->dims[axis];
        }
        memcpy(out + (size_t)at * size, (const char *)array->data + (size_t)done * size, (size_t)run * size);
    }
}

static tpk_status add_padded_column(pending_batch *batch, size_t index) {
    tpk_array longest = batch->rows[0]->arrays[index];
    for (int64_t i = 1; i < batch->count; i++)
        for (int axis = 0; axis < longest.shape.rank; axis++)
            longest.shape.dims[axis] =
                max64(longest.shape.dims[axis], batch->rows[i]->arrays[index].shape.dims[axis]);
    if (tpk_shape_elements(&longest.shape) >= 0)
        add_column(batch, &longest);
    if (index == batch->column_count)
        return TPK_OUT_OF_MEMORY();
    const size_t bytes = tpk_array_bytes(&longest);
    char *values = memset(bytes_of(batch->columns[index].values), 0, bytes * (size_t)batch->count);
    for (int64_t i = 0; i < batch->count; i++)
        copy_into_corner(values + (size_t)i * bytes, &longest.shape, &batch->rows[i]->arrays[index]);
    return TPK_OK;
}

static tpk_status stack(pending_batch *batch, tpk_item *item) {
    for (int64_t i = 0; i < batch->count; i++)
        TPK_TRY(tpk_item_status(batch->rows[i]));
    for (int64_t i = 0; i < batch->count; i++)
        TPK_TRY(compare_rows(batch->rows[0], batch->rows[i], batch->pads));
    for (size_t i = 0; batch->count > 0 && i < batch->rows[0]->count; i++) {
        if (batch->pads)
            TPK_TRY(add_padded_column(batch, i));
        for (int64_t j = 0; !batch->pads && j < batch->count; j++)
            if (i >= batch->column_count || batch->rows[j]->arrays[i].data)
                return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for a batch of %lld of %s",
                                (long long)batch->count,
                                tpk_shape_text(&batch->rows[j]->arrays[i].shape).text);
        const batch_column *column = &batch->columns[i];
        tpk_array all = {
            bytes_of(column->values), column->row.dtype, {column->row.shape.rank + 1, {batch->count}}};
        memcpy(all.shape.dims + 1, column->row.shape.dims, (size_t)column->row.shape.rank * sizeof(int64_t));
        TPK_TRY(tpk_item_add_view(item, all, column->values));
    }
    return TPK_OK;
}

void tpk_batch_stack(tpk_item *item) {
    const tpk_status status = stack(item->batch, item);
    if (status != TPK_OK) {
        tpk_item_clear(item);
        tpk_item_fail(item, status, tpk_last_error());
    }
    tpk_pending_batch_free(item->batch);
    item->batch = NULL;
}
