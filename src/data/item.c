/* Items, and the memory that they share. */
#include "data/item.h"

#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "data/stacking.h"

/* Smaller blocks are not worth the time that aligning them takes. */
enum { ALIGNED_FROM_BYTES = 4096 };

shared_bytes *tpk_bytes_new(size_t size) {
    if (size > PTRDIFF_MAX)
        return NULL;
    const size_t whole = ALIGNMENT + size + 1;
    shared_bytes *made =
        size >= ALIGNED_FROM_BYTES ? tpk_allocate_aligned(whole, 1) : tpk_reallocate(NULL, whole, 1);
    if (!made)
        return NULL;
    *made = (shared_bytes){.references = 1, .size = size};
    bytes_of(made)[size] = '\0';
    return made;
}

shared_bytes *tpk_bytes_copy(const void *data, size_t size) {
    shared_bytes *made = tpk_bytes_new(size);
    if (made && size > 0)
        memcpy(bytes_of(made), data, size);
    return made;
}

shared_bytes *tpk_bytes_share(shared_bytes *bytes) {
    if (bytes)
        atomic_fetch_add_explicit(&bytes->references, 1, memory_order_relaxed);
    return bytes;
}

void tpk_bytes_free(shared_bytes *bytes) {
    if (bytes && atomic_fetch_sub(&bytes->references, 1) == 1)
        tpk_release(bytes);
}

tpk_status tpk_item_new(tpk_item **item) {
    *item = tpk_allocate(1, sizeof **item);
    return *item ? TPK_OK : TPK_OUT_OF_MEMORY();
}

void tpk_item_clear(tpk_item *item) {
    for (size_t i = 0; i < item->count; i++)
        tpk_bytes_free(item->owners[i]);
    tpk_release(item->arrays);
    item->arrays = NULL;
    item->owners = NULL;
    item->count = item->capacity = 0;
}

void tpk_item_free(tpk_item *item) {
    if (!item)
        return;
    tpk_item_clear(item);
    tpk_pending_batch_free(item->batch);
    for (size_t i = 0; i < item->map_count; i++)
        tpk_dataset_free(item->maps[i].stage);
    tpk_release(item->maps);
    tpk_bytes_free(item->origin.file);
    tpk_release(item->message);
    tpk_release(item);
}

size_t tpk_item_count(const tpk_item *item) {
    return item ? item->count : 0;
}

const tpk_array *tpk_item_arrays(const tpk_item *item) {
    return item ? item->arrays : NULL;
}

uint64_t tpk_item_seed(const tpk_item *item) {
    return item ? item->seed : 0;
}

size_t tpk_item_bytes(const tpk_item *item) {
    size_t bytes = 0;
    for (size_t i = 0; i < item->count; i++)
        bytes += tpk_array_bytes(&item->arrays[i]);
    return bytes;
}

/* The arrays and their owners are one block. */
static tpk_status grow(tpk_item *item) {
    if (item->count == MAX_ITEM_ARRAYS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "an item can have at most %d arrays", MAX_ITEM_ARRAYS);
    const size_t capacity = item->capacity ? 2 * item->capacity : 2;
    tpk_array *arrays = tpk_reallocate(item->arrays, capacity, sizeof *arrays + sizeof(shared_bytes *));
    if (!arrays)
        return TPK_OUT_OF_MEMORY();
    item->owners = memmove(arrays + capacity, arrays + item->capacity, item->count * sizeof(shared_bytes *));
    item->arrays = arrays;
    item->capacity = capacity;
    return TPK_OK;
}

tpk_status tpk_item_add_view(tpk_item *item, tpk_array array, shared_bytes *owner) {
    if (item->count == item->capacity)
        TPK_TRY(grow(item));
    item->arrays[item->count] = array;
    item->owners[item->count++] = tpk_bytes_share(owner);
    return TPK_OK;
}

tpk_status tpk_item_add_string(tpk_item *item, shared_bytes *bytes) {
    return tpk_item_add_view(item, TPK_ARRAY(bytes_of(bytes), TPK_UINT8, (int64_t)bytes->size), bytes);
}

tpk_status tpk_item_fail(tpk_item *item, tpk_status status, const char *message) {
    if (status == TPK_OK)
        return TPK_OK;
    tpk_set_error("%s", message ? message : "");
    if (item && item->status == TPK_OK) {
        item->status = status;
        item->message = tpk_copy_string(tpk_last_error());
    }
    return status;
}

static tpk_status kept(tpk_item *item, tpk_status status) {
    return tpk_item_fail(item, status, tpk_last_error());
}

static tpk_status check_addition(const tpk_item *item, const tpk_array *array) {
    return item ? tpk_check_array(array, "an item's array")
                : TPK_FAIL(TPK_ERROR_ARGUMENT, "the item is NULL");
}

static tpk_status add_room(tpk_item *item, tpk_array array, void **room) {
    *room = item->destination.batch ? tpk_batch_room(item->destination, item->count, &array) : NULL;
    shared_bytes *owner = *room ? NULL : tpk_bytes_new(tpk_array_bytes(&array));
    if (!*room && !owner)
        return TPK_OUT_OF_MEMORY();
    array.data = *room = owner ? bytes_of(owner) : *room;
    const tpk_status status = tpk_item_add_view(item, array, owner);
    tpk_bytes_free(owner);
    return status;
}

void *tpk_item_allocate(tpk_item *item, tpk_dtype dtype, tpk_shape shape) {
    const tpk_array array = {"", dtype, shape};
    void *room = NULL;
    const tpk_status status = check_addition(item, &array);
    return kept(item, status == TPK_OK ? add_room(item, array, &room) : status) == TPK_OK ? room : NULL;
}

static bool lies_within(const tpk_array *part, const tpk_array *whole) {
    const uintptr_t start = (uintptr_t)part->data, whole_start = (uintptr_t)whole->data;
    return start >= whole_start && start + tpk_array_bytes(part) <= whole_start + tpk_array_bytes(whole);
}

tpk_status tpk_item_add(tpk_item *item, const tpk_array *array) {
    TPK_TRY(kept(item, check_addition(item, array)));
    const tpk_array given = *array; /* It may be among the item's own, which adding moves. */
    for (size_t i = 0; item->input && i < item->input->count; i++)
        if (lies_within(&given, &item->input->arrays[i]))
            return kept(item, tpk_item_add_view(item, given, item->input->owners[i]));
    void *room = NULL;
    TPK_TRY(kept(item, add_room(item, given, &room)));
    if (given.data)
        memcpy(room, given.data, tpk_array_bytes(&given));
    return TPK_OK;
}

tpk_status tpk_item_duplicate(const tpk_item *item, tpk_item **copy) {
    tpk_item *made = NULL;
    TPK_TRY(tpk_item_new(&made));
    made->origin = item->origin;
    tpk_bytes_share(made->origin.file);
    made->status = item->status;
    made->message = item->message ? tpk_copy_string(item->message) : NULL;
    tpk_status status = item->status == TPK_OK || made->message ? TPK_OK : TPK_OUT_OF_MEMORY();
    for (size_t i = 0; status == TPK_OK && i < item->count; i++)
        status = tpk_item_add_view(made, item->arrays[i], item->owners[i]);
    if (status == TPK_OK)
        *copy = made;
    else
        tpk_item_free(made);
    return status;
}

origin_text tpk_origin_text(const item_origin *origin) {
    origin_text out;
    const char *file = origin->file ? bytes_of(origin->file) : "";
    if (origin->unit)
        snprintf(out.text, sizeof out.text, "%.900s%s%s %lld", file, *file ? ", " : "", origin->unit,
                 (long long)origin->place);
    else
        snprintf(out.text, sizeof out.text, "%s", file);
    return out;
}

void tpk_item_spoil(tpk_item *item, tpk_status status) {
    const origin_text origin = tpk_origin_text(&item->origin);
    /* A file's reader names the file itself. */
    if (origin.text[0] && !(item->origin.file && strstr(tpk_last_error(), origin.text)))
        tpk_set_error("%s: %s", origin.text, tpk_last_error());
    tpk_item_clear(item);
    kept(item, status);
}

tpk_status tpk_item_status(const tpk_item *item) {
    if (item->status == TPK_OK)
        return TPK_OK;
    return item->message ? TPK_FAIL(item->status, "%s", item->message) : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_check_string_item(const tpk_item *item, const char *what) {
    if (item->count == 1 && item->arrays->dtype == TPK_UINT8 && item->arrays->shape.rank == 1)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "the item is not a single string; it must be %s", what);
}
