/* Items. One travels through the stages with its maps still to be run, and is finished only where its values
 * are needed. So a shuffle holds records, not decoded images, and a row that nobody wants costs no map. */
#ifndef TPK_DATA_ITEM_H
#define TPK_DATA_ITEM_H

#include <stdatomic.h>

#include "base/array.h"
#include "base/memory.h"
#include "tpukeras/dataset.h"

enum { MAX_ITEM_ARRAYS = 4096 };

/* Memory that items share. Its bytes follow it, and a zero byte follows them. */
typedef struct {
    _Atomic int64_t references;
    size_t size;
    bool holds_batch;
} shared_bytes;

/* Not cleared. NULL if out of memory. */
shared_bytes *tpk_bytes_new(size_t size);
shared_bytes *tpk_bytes_copy(const void *data, size_t size);

/* Both take NULL. */
shared_bytes *tpk_bytes_share(shared_bytes *bytes);
void tpk_bytes_free(shared_bytes *bytes);

static inline char *bytes_of(shared_bytes *bytes) {
    return (char *)bytes + ALIGNMENT;
}

/* Where an item came from, for messages: a file, a place in a file, or a number in a source. */
typedef struct {
    shared_bytes *file;
    const char *unit; /* What `place` counts, such as "row"; NULL if there is no place. */
    int64_t place;
} item_origin;

typedef struct {
    tpk_dataset *stage; /* Shared, since an interleaved dataset may end before its items do. */
    uint64_t seed;
} pending_map;

typedef struct pending_batch pending_batch;

/* A row of a batch that is being put together. */
typedef struct {
    pending_batch *batch;
    int64_t row;
} batch_place;

struct tpk_item {
    tpk_array *arrays;
    shared_bytes **owners; /* Of each array's values; NULL where they are borrowed. */
    size_t count, capacity;
    item_origin origin;
    uint64_t seed;
    tpk_status status; /* A failed item keeps its place in the order, and fails whoever needs it. */
    char *message;
    bool rejected;       /* By a filter. */
    int64_t global_rows; /* Of a batch that has been cut down to a share. */

    /* What is left to do: stack these rows, if any, and then run these maps. */
    pending_batch *batch;
    pending_map *maps;
    size_t map_count;

    /* Only in the output of a map. */
    const tpk_item *input;
    batch_place destination;
};

tpk_status tpk_item_new(tpk_item **item);
void tpk_item_free(tpk_item *item);

/* Gives up the arrays. */
void tpk_item_clear(tpk_item *item);

/* Adds an array without copying it, and takes a share of its owner. */
tpk_status tpk_item_add_view(tpk_item *item, tpk_array array, shared_bytes *owner);

/* Adds all of `bytes` as a string, likewise. */
tpk_status tpk_item_add_string(tpk_item *item, shared_bytes *bytes);

/* Another item with the values, origin and error of a finished one. */
tpk_status tpk_item_duplicate(const tpk_item *item, tpk_item **copy);

/* Makes this thread's last error the item's, after its origin. */
void tpk_item_spoil(tpk_item *item, tpk_status status);

/* The item's error, as this thread's. */
tpk_status tpk_item_status(const tpk_item *item);

/* Such as "a.tfrecord, record at offset 96", for use as tpk_origin_text(&origin).text. */
typedef struct {
    char text[1024];
} origin_text;
origin_text tpk_origin_text(const item_origin *origin);

/* Requires the item to be one string. `what` says what that should be. */
tpk_status tpk_check_string_item(const tpk_item *item, const char *what);

/* Of its arrays as they stand. */
size_t tpk_item_bytes(const tpk_item *item);

/* Whether it is an error that tpk_dataset_ignore_errors passes over. */
static inline bool is_damage(tpk_status status) {
    return status == TPK_ERROR_FORMAT || status == TPK_ERROR_DATA || status == TPK_ERROR_UNSUPPORTED;
}

static inline bool item_is_finished(const tpk_item *item) {
    return !item->batch && item->map_count == 0;
}

/* Does all that is left to do, on this thread. The last map writes to `destination`, if that has a batch. */
void tpk_item_finish(tpk_item *item, batch_place destination);

#endif
