/* fit: epochs of training passes, each followed by a pass of validation. */
#include <math.h>

#include "base/memory.h"
#include "model/batching.h"
#include "model/pass.h"

typedef struct {
    checked_data data;
    int64_t batch_size, epochs, training_rows;
    int32_t verbose;
    int64_t *order; /* NULL without shuffling. */
    tpk_history *history;
} training;

/* Keras's rule: the first floor(rows (1 - split)) rows train. */
static tpk_status split_rows(const tpk_model *model, training *run, double split) {
    const int64_t rows = run->data.rows;
    if (!(split >= 0 && split < 1))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "validation_split is %g; it must be at least 0 and below 1",
                        split);
    run->training_rows = (int64_t)floor((double)rows * (1 - split));
    if (split == 0)
        return TPK_OK;
    if (run->training_rows == 0 || run->training_rows == rows)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a validation_split of %g leaves none of the %lld rows for %s",
                        split, (long long)rows, run->training_rows == 0 ? "training" : "validation");
    tpk_warn_of_uneven_split(model, &run->data, run->training_rows, run->verbose > 0);
    return TPK_OK;
}

static tpk_status run_epoch(tpk_model *model, const training *run, int64_t epoch) {
    const int64_t validation_rows = run->data.rows - run->training_rows;
    pass work = {
        TPK_STEP_TRAIN, &run->data, {run->order, 0, run->training_rows}, .batch_size = run->batch_size};
    TPK_TRY(tpk_history_add(run->history, model->compiled, validation_rows > 0, &work.logs));
    if (run->order)
        tpk_random_permutation((random_key){model->graph->seed, RANDOM_SHUFFLE, model->shuffles++},
                               run->order, run->training_rows);
    if (run->verbose)
        printf("Epoch %lld/%lld\n", (long long)epoch + 1, (long long)run->epochs);
    progress bar = tpk_progress_begin(run->verbose, ceil_div(run->training_rows, run->batch_size));
    work.bar = &bar;
    int64_t steps_done = 0;
    tpk_status status = tpk_run_pass(model, &work, &steps_done);
    if (status != TPK_OK)
        tpk_set_error("epoch %lld, step %lld: %s", (long long)epoch + 1, (long long)steps_done + 1,
                      tpk_last_error());
    const pass validation = {TPK_STEP_TEST,   &run->data,        {NULL, run->training_rows, validation_rows},
                             run->batch_size, .logs = work.logs, .validation = true};
    if (status == TPK_OK)
        status = tpk_run_pass(model, &validation, NULL);
    tpk_progress_end(&bar, status == TPK_OK ? work.logs : NULL);
    return status;
}

static tpk_status run_epochs(tpk_model *model, training *run, bool shuffle) {
    TPK_TRY(tpk_history_new(&run->history));
    run->order = shuffle ? tpk_allocate((size_t)run->training_rows, sizeof *run->order) : NULL;
    if (shuffle && !run->order)
        return TPK_OUT_OF_MEMORY();
    for (int64_t epoch = 0; epoch < run->epochs; epoch++)
        TPK_TRY(run_epoch(model, run, epoch));
    return TPK_OK;
}

tpk_status tpk_model_fit(tpk_model *model, const tpk_data *data, const tpk_fit_options *options,
                         tpk_history **history) {
    tpk_fit_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_fit_options"));
    training run = {.epochs = given.epochs ? given.epochs : 1, .verbose = given.verbose};
    TPK_TRY(tpk_check_verbose(run.verbose));
    TPK_TRY(tpk_check_size(run.epochs, "epochs"));
    TPK_TRY(tpk_check_data(model, TPK_STEP_TRAIN, data, run.verbose > 0, &run.data));
    TPK_TRY(tpk_resolve_batch_size(model, given.batch_size, run.verbose > 0, &run.batch_size));
    TPK_TRY(split_rows(model, &run, given.validation_split));
    const tpk_status status = run_epochs(model, &run, bool_or(given.shuffle, true));
    tpk_release(run.order);
    if (status == TPK_OK && history)
        *history = run.history;
    else
        tpk_history_free(run.history);
    return status;
}
