/* A pass: one kind of step over some rows, batch after batch. fit, evaluate and predict are made of these. */
#ifndef TPK_MODEL_PASS_H
#define TPK_MODEL_PASS_H

#include "model/feed.h"
#include "model/progress.h"
#include "model/step.h"

typedef struct {
    tpk_step kind;
    const checked_data *data;
    row_selection rows;
    int64_t batch_size;
    const tpk_buffer *outputs; /* For predict. */
    tpk_logs *logs;            /* Kept up to date after each step, unless NULL. */
    log_source source;         /* Which of the logs' entries those are. */
    progress *bar;             /* Advanced after each step, unless NULL. */
    dataset_feed feed;         /* If it has a dataset, that takes the place of the data and its rows. */
} pass;

/* -1 for a dataset of unknown length. */
static inline int64_t batch_count(const pass *work) {
    return work->feed.dataset ? tpk_feed_length(&work->feed) : ceil_div(work->rows.count, work->batch_size);
}

/* Runs the pass's batch of that number, or the one that its feed has fetched, and adds it to the
 * compilation's totals. */
tpk_status tpk_run_pass_batch(tpk_model *model, pass *work, int64_t batch);

/* Resets the totals, and runs each batch in turn. A dataset gives its round 0. */
tpk_status tpk_run_pass(tpk_model *model, pass *work);

#endif
