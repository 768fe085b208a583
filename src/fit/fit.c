/* fit: epochs of training steps, each followed by a pass of validation, with the callbacks between them. */
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "fit/backup.h"
#include "fit/callback_list.h"
#include "fit/fit_plan.h"
#include "model/device_step.h"
#include "model/shapes.h"
#include "tpukeras/checkpoints.h"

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
    TPK_TRY(tpk_plan_fit(run, data, options));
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
