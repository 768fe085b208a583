/* Putting a batch together from its rows, which several threads may finish at once. */
#ifndef TPK_DATA_STACKING_H
#define TPK_DATA_STACKING_H

#include <pthread.h>

#include "data/item.h"

/* The memory of batches that have been used, for those to come. Fresh pages cost more than filling them. */
typedef struct {
    pthread_mutex_t lock;
    shared_bytes *kept[8];
} spare_memory;

/* Takes what only this item holds of a batch's memory. */
void tpk_spares_take(spare_memory *spares, tpk_item *item);
void tpk_spares_clear(spare_memory *spares);

/* One array of the batch. The first row to be finished gives it its type and shape. */
typedef struct {
    shared_bytes *values;
    tpk_array row;
} batch_column;

struct pending_batch {
    tpk_item **rows;
    int64_t count;
    bool pads;
    spare_memory *spares;
    pthread_mutex_t lock; /* For what follows. */
    batch_column *columns;
    size_t column_count;
};

tpk_status tpk_pending_batch_new(bool pads, spare_memory *spares, pending_batch **batch);
void tpk_pending_batch_free(pending_batch *batch);

/* Takes over the row, even on failure. */
tpk_status tpk_batch_add_row(pending_batch *batch, tpk_item *row);

/* Frees the rows outside the range, before any is finished. */
void tpk_batch_narrow(pending_batch *batch, tpk_row_range range);

/* Where the row's array of that index belongs. NULL if it is unlike that of another row, if the batch pads,
 * or if there is no memory. */
void *tpk_batch_room(batch_place place, size_t index, const tpk_array *array);

/* Finishes a row and puts it in its place. */
void tpk_batch_finish_row(batch_place place);

/* Once every row is finished, replaces the item's pending batch with its arrays or its first row's error. */
void tpk_batch_stack(tpk_item *item);

#endif
