/* A call of fit, as its loop and its checkpoints both see it. */
#ifndef TPK_FIT_FIT_RUN_H
#define TPK_FIT_FIT_RUN_H

#include "model/pass.h"

/* With the options, it decides the rows of every step to come. */
typedef struct {
    int64_t epoch, step;
    int64_t total_steps; /* Over all the epochs of the run. */
    bool epoch_is_over;
    bool stopped; /* By a callback. */
} fit_position;

/* Whether the epoch has had a step, and is still to be validated and ended. */
static inline bool is_midway(const fit_position *at) {
    return at->step > 0 && !at->epoch_is_over;
}

typedef struct {
    tpk_model *model;
    tpk_fit_options given; /* With the defaults filled in. steps_per_epoch is -1 if only reading can tell. */
    bool cycles;           /* Whether an epoch goes on where the last ended. */
    checked_data data, validation_data;
    pass training, validation; /* The second has no batches if there is no validation. */
    int64_t *order;            /* NULL without shuffling. */
    int64_t ordered_round;     /* Which time through the rows that order is for. */
    uint32_t shuffles;         /* The model's count of orders, once a step has finished with this one. */
    double *totals;            /* The epoch's, put aside while a hook may evaluate. */
    tpk_logs *logs;
    tpk_history *history;
    fit_position at;
    struct backup *backup; /* The callback that keeps checkpoints; NULL if there is none. */
    bool resumes;          /* From one of them. */
    bool has_callbacks;    /* On any rank. */
} fit_run;

#endif
