/* Feeding a model the batches of a dataset, each checked as it comes. */
#ifndef TPK_MODEL_FEED_H
#define TPK_MODEL_FEED_H

#include "model/data.h"

typedef struct {
    const tpk_dataset *dataset; /* NULL where the data is arrays. */
    tpk_numbers class_weight;
    tpk_step kind;
    bool verbose, warned;
    int64_t batch_size; /* 0 if only the batches themselves can tell. */
    int64_t limit;      /* On the batches of a pass; 0 for none. */

    const void *position; /* Borrowed, and optional: an iterator's at the first batch of the next start. */
    size_t position_size;

    const tpk_model *model;
    tpk_iterator *iterator;
    const tpk_item *batch; /* Fetched, and not yet run. */
    int64_t fetched;       /* Since the start, with those skipped. */
    int64_t rows;          /* That have run since the start. */
    const model_shapes *first_shapes;
    double waited_seconds; /* For batches that were not ready, over the feed's life. */
} dataset_feed;

/* Leaves the feed zeroed if the data is arrays. `batch_size` is the caller's option, which must agree. */
tpk_status tpk_feed_plan(tpk_model *model, tpk_step kind, const tpk_data *data, int64_t batch_size,
                         bool verbose, dataset_feed *feed);

/* Sets the limit, which a dataset that never ends must have. `option` names it. */
tpk_status tpk_feed_limit(dataset_feed *feed, int64_t steps, const char *option);

/* The batches of a pass; -1 if that is not known. */
int64_t tpk_feed_length(const dataset_feed *feed);

/* Starts a round, in place of any before. If `cycles`, others follow it without end. */
tpk_status tpk_feed_start(dataset_feed *feed, int64_t round, bool cycles, int64_t first_batch);
void tpk_feed_stop(dataset_feed *feed);

/* Waits for `batch`, unless there is one. It stays NULL at the end, which must not be the start too unless
 * the feed is predict's. */
tpk_status tpk_feed_fetch(dataset_feed *feed);

/* Checks the batch, and gives the padded size at which it runs. It is then no longer the feed's `batch`, but
 * lasts until the next fetch. */
tpk_status tpk_feed_take(tpk_model *model, dataset_feed *feed, checked_data *checked, int64_t *batch_size);

/* Checks the first batch alone, and leaves the feed stopped. `checked` has its shapes but no arrays. */
tpk_status tpk_feed_try(tpk_model *model, dataset_feed *feed, checked_data *checked);

/* Counts the rows of a round, running as few maps as it can. */
tpk_status tpk_feed_count_rows(const dataset_feed *feed, int64_t *rows);

#endif
