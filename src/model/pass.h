/* A pass: one kind of step over some rows, batch after batch. fit, evaluate and predict are made of these. */
#ifndef TPK_MODEL_PASS_H
#define TPK_MODEL_PASS_H

#include "model/progress.h"
#include "model/step.h"

typedef struct {
    tpk_step kind;
    const checked_data *data;
    row_selection rows;
    int64_t batch_size;
    const tpk_buffer *outputs; /* For predict. */
    tpk_logs *logs;            /* Kept up to date after each step, unless NULL. */
    bool validation;           /* Which of the logs' entries those are. */
    progress *bar;             /* Advanced after each step, unless NULL. */
} pass;

/* `steps_done`, unless NULL, tells how far a pass that failed had come. */
tpk_status tpk_run_pass(tpk_model *model, const pass *work, int64_t *steps_done);

#endif
