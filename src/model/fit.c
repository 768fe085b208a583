/* fit: epochs of training steps, each followed by a pass of validation, with the callbacks between them. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "model/batching.h"
#include "model/callback.h"
#include "model/pass.h"

typedef struct {
    tpk_model *model;
    tpk_fit_options given; /* With the defaults filled in. */
    checked_data data, validation_data;
    pass training, validation; /* The second has no rows if there is no validation. */
    int64_t *order;            /* NULL without shuffling. */
    int64_t ordered_round;     /* Which time through the rows that order is for. */
    double *totals;            /* The epoch's, put aside while a hook may evaluate. */
    tpk_logs *logs;
    tpk_history *history;
    /* The position. With the options, it decides the rows of every step to come. */
    int64_t epoch, step;
    bool stopped;
} fit_run;

static tpk_status read_options(tpk_fit_options *given, const tpk_fit_options *options) {
    TPK_TRY(tpk_read_options(given, sizeof *given, options, "tpk_fit_options"));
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
    return tpk_check_verbose(given->verbose);
}

/* Keras's rule: the first floor(rows (1 - split)) rows train. */
static tpk_status split_rows(fit_run *run) {
    const double split = run->given.validation_split;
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

static tpk_status take_validation_data(fit_run *run) {
    const bool verbose = run->given.verbose > 0;
    if (run->given.validation_split > 0)
        tpk_warn(verbose, "validation_data takes the place of the validation_split, so all the rows train");
    const tpk_status status =
        tpk_check_data(run->model, TPK_STEP_TEST, run->given.validation_data, verbose, &run->validation_data);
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
    if (given->validation_batch_size > 0) {
        const tpk_status status = tpk_resolve_batch_size(run->model, given->validation_batch_size,
                                                         given->verbose > 0, &work->batch_size);
        if (status != TPK_OK)
            return TPK_FAIL(status, "validation_batch_size: %s", tpk_last_error());
    }
    if (given->validation_steps > 0)
        work->rows.count = min64(work->rows.count, given->validation_steps * work->batch_size);
    return TPK_OK;
}

static tpk_status plan(fit_run *run, const tpk_data *data) {
    tpk_fit_options *given = &run->given;
    TPK_TRY(tpk_check_data(run->model, TPK_STEP_TRAIN, data, given->verbose > 0, &run->data));
    run->training = (pass){TPK_STEP_TRAIN, &run->data, .rows = {.count = run->data.rows}};
    TPK_TRY(
        tpk_resolve_batch_size(run->model, given->batch_size, given->verbose > 0, &run->training.batch_size));
    TPK_TRY(plan_validation(run));
    if (given->steps_per_epoch == 0)
        given->steps_per_epoch = batch_count(&run->training);
    const bool shuffles = bool_or(given->shuffle, true);
    run->training.rows.order = run->order =
        shuffles ? tpk_allocate((size_t)run->training.rows.count, sizeof *run->order) : NULL;
    run->totals = tpk_allocate((size_t)run->model->compiled->total_count, sizeof *run->totals);
    if ((shuffles && !run->order) || !run->totals)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_history_new(&run->history));
    return tpk_logs_new(run->model->compiled, run->validation.rows.count > 0, &run->logs);
}

static tpk_status call_hooks(fit_run *run, hook_kind hook, int64_t batch) {
    if (run->given.callbacks.count == 0)
        return TPK_OK;
    compilation *compiled = run->model->compiled;
    const size_t bytes = (size_t)compiled->total_count * sizeof *run->totals;
    tpk_logs *last = hook == ON_TRAIN_END ? tpk_history_last(run->history) : NULL;
    tpk_fit_event event = {run->model, run->epoch, batch, last ? last : run->logs,
                           .stop_training = run->stopped};
    memcpy(run->totals, compiled->totals, bytes);
    TPK_TRY(tpk_callbacks_call(run->given.callbacks, hook, &event));
    memcpy(compiled->totals, run->totals, bytes);
    run->stopped = event.stop_training;
    return TPK_OK;
}

static tpk_status take_step(fit_run *run) {
    tpk_model *model = run->model;
    const int64_t number = run->epoch * run->given.steps_per_epoch + run->step;
    const int64_t batches = batch_count(&run->training), round = number / batches;
    if (run->order && round != run->ordered_round) {
        const uint32_t shuffle = model->first_shuffle + (uint32_t)round;
        tpk_random_permutation((random_key){model->graph->seed, RANDOM_SHUFFLE, shuffle}, run->order,
                               run->training.rows.count);
        model->shuffles = shuffle + 1;
        run->ordered_round = round;
    }
    /* A hook may have frozen or thawed a layer. */
    TPK_TRY(run->given.callbacks.count > 0 ? tpk_require_compiled(model, TPK_STEP_TRAIN) : TPK_OK);
    return tpk_run_pass_batch(model, &run->training, number % batches);
}

static tpk_status take_steps(fit_run *run, progress *bar) {
    while (run->step < run->given.steps_per_epoch && !run->stopped) {
        const int64_t end = min64(run->step + run->given.steps_per_execution, run->given.steps_per_epoch);
        TPK_TRY(call_hooks(run, ON_BATCH_BEGIN, run->step));
        if (run->stopped)
            break;
        for (; run->step < end; run->step++) {
            const tpk_status status = take_step(run);
            if (status != TPK_OK)
                return TPK_FAIL(status, "epoch %lld, step %lld: %s", (long long)run->epoch + 1,
                                (long long)run->step + 1, tpk_last_error());
        }
        tpk_progress_step(bar, end, run->logs);
        TPK_TRY(call_hooks(run, ON_BATCH_END, end - 1));
    }
    return TPK_OK;
}

static tpk_status run_epoch(fit_run *run) {
    const tpk_fit_options *given = &run->given;
    run->step = 0;
    tpk_logs_forget(run->logs);
    TPK_TRY(call_hooks(run, ON_EPOCH_BEGIN, -1));
    if (run->stopped)
        return TPK_OK;
    if (given->verbose)
        printf("Epoch %lld/%lld\n", (long long)run->epoch + 1, (long long)given->epochs);
    progress bar = tpk_progress_begin(given->verbose, given->steps_per_epoch);
    tpk_reset_totals(run->model->compiled);
    tpk_status status = take_steps(run, &bar);
    if (status == TPK_OK && run->step > 0 && (run->epoch + 1) % given->validation_freq == 0)
        status = tpk_run_pass(run->model, &run->validation);
    tpk_logs_update(run->logs, run->model, LOG_RATE);
    tpk_progress_end(&bar, status == TPK_OK ? run->logs : NULL);
    if (status != TPK_OK || run->step == 0)
        return status;
    TPK_TRY(call_hooks(run, ON_EPOCH_END, -1));
    return tpk_history_add(run->history, run->logs);
}

static tpk_status run_epochs(fit_run *run) {
    run->training.logs = run->validation.logs = run->logs;
    run->epoch = run->given.initial_epoch;
    if (run->epoch == 0)
        run->model->first_shuffle = run->model->shuffles;
    TPK_TRY(call_hooks(run, ON_TRAIN_BEGIN, -1));
    for (int64_t epoch = run->epoch; epoch < run->given.epochs && !run->stopped; epoch++) {
        run->epoch = epoch;
        TPK_TRY(run_epoch(run));
    }
    return call_hooks(run, ON_TRAIN_END, -1);
}

static tpk_status plan_and_run(fit_run *run, const tpk_data *data) {
    TPK_TRY(plan(run, data));
    TPK_TRY(
        tpk_callbacks_take(run->given.callbacks, run->model, run->given.validation_freq == 1, &run->logs));
    run->model->fitting = true;
    const tpk_status status = run_epochs(run);
    run->model->fitting = false;
    tpk_callbacks_release(run->given.callbacks);
    return status;
}

tpk_status tpk_model_fit(tpk_model *model, const tpk_data *data, const tpk_fit_options *options,
                         tpk_history **history) {
    TPK_TRY(check_model(model, __func__));
    if (model->fitting)
        return TPK_FAIL(TPK_ERROR_STATE, "a callback cannot fit the model that is being fitted");
    fit_run run = {model, .ordered_round = -1};
    TPK_TRY(read_options(&run.given, options));
    const tpk_status status = plan_and_run(&run, data);
    tpk_release(run.order);
    tpk_release(run.totals);
    tpk_logs_free(run.logs);
    if (status == TPK_OK && history)
        *history = run.history;
    else
        tpk_history_free(run.history);
    return status;
}
