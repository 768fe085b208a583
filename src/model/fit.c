/* fit: epochs of training steps, each followed by a pass of validation, with the callbacks between them. */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "model/agreement.h"
#include "model/backup.h"
#include "model/batching.h"
#include "model/callback.h"
#include "model/device_step.h"
#include "model/shapes.h"
#include "tpukeras/checkpoints.h"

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

static tpk_status call_hooks(fit_run *run, hook_kind hook, int64_t batch) {
    if (!run->has_callbacks)
        return TPK_OK;
    compilation *compiled = run->model->compiled;
    const size_t bytes = (size_t)compiled->total_count * sizeof *run->totals;
    tpk_logs *last = hook == ON_TRAIN_END ? tpk_history_last(run->history) : NULL;
    tpk_fit_event event = {run->model,
                           run->at.epoch,
                           batch,
                           last ? last : run->logs,
                           .stop_training = run->at.stopped,
                           .resumes = run->resumes && hook == ON_TRAIN_BEGIN};
    compiled->fit.waited_seconds = run->training.feed.waited_seconds;
    compiled->fit.steps_per_execution = run->given.steps_per_execution;
    memcpy(run->totals, compiled->totals, bytes);
    TPK_TRY(tpk_callbacks_call(run->given.callbacks, hook, &event));
    memcpy(compiled->totals, run->totals, bytes);
    run->at.stopped = event.stop_training;
    return tpk_pod_meet(pod_of(run->model), tpk_hook_name(hook), NULL, 0, &run->at.stopped);
}

/* Gives the number of the step's batch within its time through the rows. */
static int64_t order_rows(fit_run *run) {
    tpk_model *model = run->model;
    const int64_t number = run->at.epoch * run->given.steps_per_epoch + run->at.step;
    const int64_t batches = batch_count(&run->training), round = number / batches;
    if (run->order && round != run->ordered_round) {
        const uint32_t shuffle = model->first_shuffle + (uint32_t)round;
        tpk_random_permutation((random_key){model->graph->seed, RANDOM_SHUFFLE, shuffle}, run->order,
                               run->training.rows.count);
        run->shuffles = shuffle + 1;
        run->ordered_round = round;
    }
    return number % batches;
}

/* Opens the dataset at the run's position, unless it is there already. */
static tpk_status start_feed(fit_run *run) {
    if (!run->training.feed.dataset || run->training.feed.iterator)
        return TPK_OK;
    const uint32_t round = run->model->first_shuffle + (run->cycles ? 0 : (uint32_t)run->at.epoch);
    run->shuffles = round + 1;
    return tpk_feed_start(&run->training.feed, round, run->cycles,
                          (run->cycles ? run->at.epoch * run->given.steps_per_epoch : 0) + run->at.step);
}

static tpk_status blame_step(const fit_run *run, tpk_status status) {
    return status == TPK_OK ? TPK_OK
                            : TPK_FAIL(status, "epoch %lld, step %lld: %s", (long long)run->at.epoch + 1,
                                       (long long)run->at.step + 1, tpk_last_error());
}

/* Finds whether the epoch has another step. This is where fit waits for a dataset. */
static tpk_status find_step(fit_run *run, bool *found) {
    dataset_feed *feed = &run->training.feed;
    /* A dataset is read to its end even where that is known, which is when a cache fills. */
    *found =
        !run->at.stopped && (run->at.step != run->given.steps_per_epoch || (feed->dataset && !run->cycles));
    if (!*found || !feed->dataset)
        return TPK_OK;
    TPK_TRY(blame_step(run, start_feed(run)));
    TPK_TRY(blame_step(run, tpk_feed_fetch(feed)));
    *found = feed->batch != NULL;
    return *found || !run->cycles
               ? TPK_OK
               : blame_step(run, TPK_FAIL(TPK_ERROR_DATA,
                                          "the dataset has no more batches, and gave none when read again"));
}

static tpk_status take_step(fit_run *run) {
    const int64_t batch = run->training.feed.dataset ? 0 : order_rows(run);
    /* A hook may have frozen or thawed a layer. */
    TPK_TRY(run->given.callbacks.count > 0 ? tpk_require_compiled(run->model, TPK_STEP_TRAIN) : TPK_OK);
    TPK_TRY(tpk_run_pass_batch(run->model, &run->training, batch));
    if (run->order || run->training.feed.dataset)
        run->model->shuffles = run->shuffles;
    return TPK_OK;
}

void tpk_model_request_stop(tpk_model *model) {
    _Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler may use only lock-free atomics");
    if (model)
        atomic_store(&model->stop_requested, true);
}

/* The one place that reads the stop request. */
static tpk_status end_execution(fit_run *run) {
    bool stops = atomic_exchange(&run->model->stop_requested, false);
    TPK_TRY(tpk_pod_meet(pod_of(run->model), "the end of a step", NULL, 0, &stops));
    if (!stops)
        return tpk_backup_if_due(run);
    TPK_TRY(tpk_backup_now(run));
    TPK_TRY(tpk_pod_meet(pod_of(run->model), "a requested stop", NULL, 0, NULL));
    const char *path = tpk_backup_path(run);
    return TPK_FAIL(TPK_ERROR_INTERRUPTED, "stopped on request after step %lld of epoch %lld%s%s",
                    (long long)run->at.step, (long long)run->at.epoch + 1, path ? ", and saved " : "",
                    path ? path : "");
}

static tpk_status take_steps(fit_run *run, progress *bar) {
    bool found = false;
    TPK_TRY(find_step(run, &found));
    while (found) {
        const int64_t end = run->at.step + run->given.steps_per_execution;
        TPK_TRY(call_hooks(run, ON_BATCH_BEGIN, run->at.step));
        if (run->at.stopped)
            break;
        while (found) {
            TPK_TRY(blame_step(run, take_step(run)));
            run->at.total_steps++;
            if (++run->at.step == end)
                break;
            TPK_TRY(find_step(run, &found));
        }
        tpk_progress_step(bar, run->at.step, run->logs);
        TPK_TRY(call_hooks(run, ON_BATCH_END, run->at.step - 1));
        TPK_TRY(end_execution(run));
        TPK_TRY(find_step(run, &found));
    }
    if (!run->cycles)
        tpk_feed_stop(&run->training.feed);
    return TPK_OK;
}

static tpk_status validate(fit_run *run) {
    const tpk_status status = tpk_run_pass(run->model, &run->validation);
    return status == TPK_OK || !run->validation.feed.dataset
               ? status
               : TPK_FAIL(status, "validation_data: %s", tpk_last_error());
}

static tpk_status begin_epoch(fit_run *run) {
    run->at = (fit_position){run->at.epoch + run->at.epoch_is_over, .total_steps = run->at.total_steps};
    tpk_logs_forget(run->logs);
    TPK_TRY(call_hooks(run, ON_EPOCH_BEGIN, -1));
    tpk_reset_totals(run->model->compiled);
    return TPK_OK;
}

/* From the run's position, which a checkpoint may have put midway. */
static tpk_status finish_epoch(fit_run *run) {
    const tpk_fit_options *given = &run->given;
    if (given->verbose)
        printf("Epoch %lld/%lld\n", (long long)run->at.epoch + 1, (long long)given->epochs);
    progress bar = tpk_progress_begin(given->verbose, given->steps_per_epoch);
    bar.done = bar.untimed = run->at.step;
    tpk_status status = take_steps(run, &bar);
    if (status == TPK_OK && run->at.step > 0 && (run->at.epoch + 1) % given->validation_freq == 0)
        status = validate(run);
    tpk_logs_update(run->logs, run->model, LOG_RATE);
    tpk_progress_end(&bar, status == TPK_OK ? run->logs : NULL);
    run->at.epoch_is_over = true;
    if (status != TPK_OK || run->at.step == 0)
        return status;
    TPK_TRY(call_hooks(run, ON_EPOCH_END, -1));
    TPK_TRY(tpk_history_add(run->history, run->logs));
    return tpk_backup_if_due(run);
}

static tpk_status run_epochs(fit_run *run) {
    run->training.logs = run->validation.logs = run->logs;
    run->at.epoch = run->given.initial_epoch;
    TPK_TRY(tpk_backup_open(run));
    if (run->given.initial_epoch == 0)
        run->model->first_shuffle = run->model->shuffles;
    TPK_TRY(call_hooks(run, ON_TRAIN_BEGIN, -1));
    TPK_TRY(tpk_backup_begin(run));
    TPK_TRY(is_midway(&run->at) ? finish_epoch(run) : TPK_OK);
    while (run->at.epoch + run->at.epoch_is_over < run->given.epochs && !run->at.stopped) {
        TPK_TRY(begin_epoch(run));
        TPK_TRY(run->at.stopped ? TPK_OK : finish_epoch(run));
    }
    /* Before on_train_end can put back the best weights, so that a run with more epochs can go on from it. */
    TPK_TRY(tpk_backup_now(run));
    TPK_TRY(tpk_fetch_weights(run->model));
    TPK_TRY(call_hooks(run, ON_TRAIN_END, -1));
    run->model->compiled->fit.is_unfinished = false;
    return TPK_OK;
}

static tpk_status plan_and_run(fit_run *run, const tpk_data *data, const tpk_fit_options *options) {
    TPK_TRY(read_options(run, options));
    TPK_TRY(plan(run, data));
    run->has_callbacks = run->given.callbacks.count > 0;
    TPK_TRY(tpk_agree_on_fit(run));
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
    tpk_pod_begin_call(pod_of(model));
    const tpk_status status =
        tpk_pod_end_call(pod_of(model), "the end of fit", plan_and_run(&run, data, options));
    tpk_feed_stop(&run.training.feed);
    tpk_forget_shapes(model);
    tpk_release(run.order);
    tpk_release(run.totals);
    tpk_logs_free(run.logs);
    if (status == TPK_OK && history)
        *history = run.history;
    else
        tpk_history_free(run.history);
    return status;
}
