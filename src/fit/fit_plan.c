/* Planning a fit: its options, its passes of training and validation, and its logs. */
#include "fit/fit_plan.h"

#include <math.h>

#include "base/hash.h"
#include "base/memory.h"
#include "model/agreement.h"
#include "model/batching.h"
#include "model/option_checks.h"

static tpk_status read_options(fit_run *run, const tpk_fit_options *options) {
    tpk_fit_options *given = &run->given;
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_fit_options"));
    TPK_TRY(tpk_check_verbose(given->verbose));
    given->verbose = is_chief(pod_of(run->model)) ? given->verbose : 0;
    const struct {
        const char *name;
        int64_t *value, fallback;
    } counts[] = {{"epochs", &given->epochs, 1},
                  {"initial_epoch", &given->initial_epoch, 0},
                  {"steps_per_epoch", &given->steps_per_epoch, 0},
                  {"steps_per_execution", &given->steps_per_execution, 1},
                  {"validation_batch_size", &given->validation_batch_size, 0},
                  {"validation_steps", &given->validation_steps, 0},
                  {"validation_freq", &given->validation_freq, 1}};
    for (size_t i = 0; i < TPK_COUNT(counts); i++) {
        TPK_TRY(tpk_check_count(*counts[i].value, counts[i].name));
        *counts[i].value = *counts[i].value ? *counts[i].value : counts[i].fallback;
    }
    if (!(given->validation_split >= 0 && given->validation_split < 1))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "validation_split is %g; it must be at least 0 and below 1",
                        given->validation_split);
    if (given->initial_epoch >= given->epochs)
        tpk_warn(
            given->verbose > 0,
            "there is nothing to train: initial_epoch is %lld, and epochs, which is where to stop, is %lld",
            (long long)given->initial_epoch, (long long)given->epochs);
    return TPK_OK;
}

/* Keras's rule: the first floor(rows (1 - split)) rows train. */
static tpk_status split_rows(fit_run *run) {
    const double split = run->given.validation_split;
    if (run->training.feed.dataset)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "validation_split is for arrays; divide a dataset with tpk_dataset_take "
                        "and tpk_dataset_skip, and give one part as validation_data");
    const int64_t rows = run->data.rows, training_rows = (int64_t)floor((double)rows * (1 - split));
    if (training_rows == 0 || training_rows == rows)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a validation_split of %g leaves none of the %lld rows for %s",
                        split, (long long)rows, training_rows == 0 ? "training" : "validation");
    tpk_warn_of_uneven_split(run->model, &run->data, training_rows, run->given.verbose > 0);
    run->training.rows.count = training_rows;
    run->validation_data = run->data;
    run->validation.rows = (row_selection){NULL, training_rows, rows - training_rows};
    return TPK_OK;
}

/* A dataset's first batch is tried now, so that a mistake does not cost an epoch. */
static tpk_status check_validation_data(fit_run *run) {
    const tpk_fit_options *given = &run->given;
    dataset_feed *feed = &run->validation.feed;
    TPK_TRY(tpk_feed_plan(run->model, TPK_STEP_TEST, given->validation_data, given->validation_batch_size,
                          given->verbose > 0, feed));
    if (!feed->dataset)
        return tpk_check_data(run->model, TPK_STEP_TEST, given->validation_data, given->verbose > 0,
                              &run->validation_data);
    TPK_TRY(tpk_feed_limit(feed, given->validation_steps, "validation_steps"));
    return tpk_feed_try(run->model, feed, &run->validation_data);
}

static tpk_status take_validation_data(fit_run *run) {
    if (run->given.validation_split > 0)
        tpk_warn(run->given.verbose > 0,
                 "validation_data takes the place of the validation_split, so all the rows train");
    const tpk_status status = check_validation_data(run);
    run->validation.rows.count = run->validation_data.rows;
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "validation_data: %s", tpk_last_error());
}

static tpk_status plan_validation(fit_run *run) {
    const tpk_fit_options *given = &run->given;
    pass *work = &run->validation;
    *work = (pass){TPK_STEP_TEST, &run->validation_data, .batch_size = run->training.batch_size,
                   .source = LOG_VALIDATION};
    if (!given->validation_data && given->validation_split == 0)
        return TPK_OK;
    TPK_TRY(given->validation_data ? take_validation_data(run) : split_rows(run));
    if (given->validation_batch_size > 0 && !work->feed.dataset) {
        const tpk_status status = tpk_resolve_batch_size(run->model, given->validation_batch_size,
                                                         given->verbose > 0, &work->batch_size);
        if (status != TPK_OK)
            return TPK_FAIL(status, "validation_batch_size: %s", tpk_last_error());
    }
    if (given->validation_steps > 0)
        work->rows.count = min64(work->rows.count, given->validation_steps * work->batch_size);
    return TPK_OK;
}

static tpk_status plan_training(fit_run *run, const tpk_data *data) {
    const tpk_fit_options *given = &run->given;
    const bool verbose = given->verbose > 0;
    pass *work = &run->training;
    *work = (pass){TPK_STEP_TRAIN, .data = &run->data};
    TPK_TRY(tpk_feed_plan(run->model, TPK_STEP_TRAIN, data, given->batch_size, verbose, &work->feed));
    if (work->feed.dataset) {
        TPK_TRY(given->steps_per_epoch == 0 ? tpk_feed_limit(&work->feed, 0, "steps_per_epoch") : TPK_OK);
        work->batch_size = work->feed.batch_size; /* For validation on arrays. */
        return work->batch_size ? TPK_OK : tpk_resolve_batch_size(run->model, 0, verbose, &work->batch_size);
    }
    TPK_TRY(tpk_check_data(run->model, TPK_STEP_TRAIN, data, verbose, &run->data));
    work->rows.count = run->data.rows;
    return tpk_resolve_batch_size(run->model, given->batch_size, verbose, &work->batch_size);
}

static tpk_status plan(fit_run *run, const tpk_data *data) {
    tpk_fit_options *given = &run->given;
    TPK_TRY(plan_training(run, data));
    TPK_TRY(plan_validation(run));
    run->cycles = given->steps_per_epoch > 0;
    if (!run->cycles)
        given->steps_per_epoch = batch_count(&run->training);
    if (given->steps_per_epoch == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "the dataset has no batches");
    const bool shuffles = bool_or(given->shuffle, true) && !run->training.feed.dataset;
    run->training.rows.order = run->order =
        shuffles ? tpk_allocate((size_t)run->training.rows.count, sizeof *run->order) : NULL;
    run->totals = tpk_allocate((size_t)run->model->compiled->total_count, sizeof *run->totals);
    if ((shuffles && !run->order) || !run->totals)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_history_new(&run->history));
    return tpk_logs_new(run->model->compiled, run->validation.rows.count > 0, &run->logs);
}

/* This also makes `has_callbacks` true on all the ranks if it is on one. */
static tpk_status agree_on_plan(fit_run *run) {
    const tpk_fit_options *given = &run->given;
    const tpk_model *model = run->model;
    const uint64_t order =
        mix_bits(mix_bits(mix_bits(0, model->graph->seed), model->shuffles), model->first_shuffle);
    const pod_fact facts[] = {
        {"the rows of the training data", run->training.rows.count, false},
        {"the rows of the validation data", run->validation.rows.count, false},
        {"the batch size", run->training.batch_size, false},
        {"the steps of an epoch", given->steps_per_epoch, false},
        {"epochs", given->epochs, false},
        {"initial_epoch", given->initial_epoch, false},
        {"steps_per_execution", given->steps_per_execution, false},
        {"validation_freq", given->validation_freq, false},
        {"whether steps_per_epoch is given", run->cycles, true},
        {"shuffling or its seed", run->order ? (int64_t)order : 0, true},
        tpk_dataset_fact("the dataset's stages, seeds or sources", &run->training),
        tpk_dataset_fact("the validation dataset's stages, seeds or sources", &run->validation),
        {"how many times a dataset has been read", run->training.feed.dataset ? model->shuffles : 0, false}};
    return tpk_pod_meet(pod_of(model), "the start of fit", facts, TPK_COUNT(facts), &run->has_callbacks);
}

tpk_status tpk_plan_fit(fit_run *run, const tpk_data *data, const tpk_fit_options *options) {
    TPK_TRY(read_options(run, options));
    TPK_TRY(plan(run, data));
    run->has_callbacks = run->given.callbacks.count > 0;
    return agree_on_plan(run);
}
