/* Passes, and the calls that are a single pass: evaluate, predict, and those on one batch. */
#include "model/pass.h"

#include "base/floats.h"
#include "base/memory.h"
#include "model/agreement.h"
#include "model/batching.h"
#include "model/callback.h"
#include "model/shapes.h"

static tpk_status run_rows(tpk_model *model, const pass *work, const checked_data *data, row_selection rows,
                           int64_t batch_size, const tpk_buffer *outputs) {
    /* The caller's mode would otherwise round a program's constants and the learning rate. */
    const uint64_t mode = enter_float_mode();
    const tpk_status status = tpk_run_batch(model, work->kind, data, rows, batch_size, outputs);
    if (status == TPK_OK)
        tpk_logs_update(work->logs, model, work->source);
    restore_float_mode(mode);
    return status;
}

/* Writes after the rows of the batches before. */
static tpk_status predict_fed_batch(tpk_model *model, const pass *work, const checked_data *data,
                                    int64_t batch_size) {
    const checked_data so_far = {.rows = work->feed.rows, .shapes = data->shapes};
    const tpk_status fits = tpk_check_outputs(model, &so_far, work->outputs, (size_t)model->output_count);
    if (fits != TPK_OK)
        return TPK_FAIL(fits, "by batch %lld of the dataset, %s", (long long)work->feed.fetched - 1,
                        tpk_last_error());
    if (data->rows == 0)
        return TPK_OK;
    tpk_buffer *rest = tpk_allocate((size_t)model->output_count, sizeof *rest);
    if (!rest)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < model->output_count; i++) {
        tpk_shape before = data->shapes->outputs[i];
        before.dims[0] = so_far.rows - data->rows;
        rest[i].data = work->outputs[i].data + tpk_shape_elements(&before);
    }
    const tpk_status status =
        run_rows(model, work, data, (row_selection){.count = data->rows}, batch_size, rest);
    tpk_release(rest);
    return status;
}

static tpk_status run_fed_batch(tpk_model *model, pass *work) {
    checked_data data;
    int64_t batch_size = 0;
    TPK_TRY(tpk_feed_take(model, &work->feed, &data, &batch_size));
    return work->kind == TPK_STEP_PREDICT
               ? predict_fed_batch(model, work, &data, batch_size)
               : run_rows(model, work, &data, (row_selection){.count = data.rows}, batch_size, NULL);
}

tpk_status tpk_run_pass_batch(tpk_model *model, pass *work, int64_t batch) {
    if (work->feed.dataset)
        return run_fed_batch(model, work);
    const int64_t done = batch * work->batch_size;
    const row_selection rows = {work->rows.order, work->rows.first + done,
                                min64(work->batch_size, work->rows.count - done)};
    return run_rows(model, work, work->data, rows, work->batch_size, work->outputs);
}

static tpk_status run_batches(tpk_model *model, pass *work) {
    dataset_feed *feed = &work->feed;
    TPK_TRY(feed->dataset ? tpk_feed_start(feed, 0, false, 0) : TPK_OK);
    for (int64_t batch = 0;; batch++) {
        TPK_TRY(feed->dataset ? tpk_feed_fetch(feed) : TPK_OK);
        if (feed->dataset ? !feed->batch : batch == batch_count(work))
            return TPK_OK;
        TPK_TRY(tpk_run_pass_batch(model, work, batch));
        if (work->bar)
            tpk_progress_step(work->bar, batch + 1, work->logs);
    }
}

tpk_status tpk_run_pass(tpk_model *model, pass *work) {
    tpk_reset_totals(model->compiled);
    const tpk_status status = run_batches(model, work);
    tpk_feed_stop(&work->feed);
    return status;
}

/* What the public calls below differ in. */
typedef struct {
    tpk_step kind;
    bool one_batch;
    int64_t batch_size, steps;
    int32_t verbose;
    const tpk_buffer *outputs;
    size_t output_count;
    tpk_logs **logs;
    int64_t *rows;
} request;

static tpk_status plan_arrays(tpk_model *model, const tpk_data *data, request asked, checked_data *checked,
                              pass *work) {
    TPK_TRY(tpk_check_data(model, asked.kind, data, asked.verbose > 0, checked));
    TPK_TRY(asked.one_batch
                ? tpk_single_batch_size(model, asked.kind, checked->rows, &work->batch_size)
                : tpk_resolve_batch_size(model, asked.batch_size, asked.verbose > 0, &work->batch_size));
    if (asked.steps > 0)
        checked->rows = min64(checked->rows, asked.steps * work->batch_size);
    work->rows.count = checked->rows;
    return TPK_OK;
}

/* Leaves the number of rows that ran in `checked`. */
static tpk_status plan_and_run(tpk_model *model, const tpk_data *data, request asked, checked_data *checked,
                               tpk_logs **logs) {
    pass work = {.kind = asked.kind, .data = checked, .outputs = asked.outputs};
    TPK_TRY(tpk_check_verbose(asked.verbose));
    asked.verbose = is_chief(pod_of(model)) ? asked.verbose : 0;
    TPK_TRY(tpk_check_count(asked.steps, "steps"));
    if (!asked.one_batch)
        TPK_TRY(tpk_feed_plan(model, asked.kind, data, asked.batch_size, asked.verbose > 0, &work.feed));
    TPK_TRY(work.feed.dataset ? tpk_feed_limit(&work.feed, asked.steps, "steps")
                              : plan_arrays(model, data, asked, checked, &work));
    if (asked.kind == TPK_STEP_PREDICT)
        TPK_TRY(tpk_check_outputs(model, checked, asked.outputs, asked.output_count));
    else if (asked.logs || asked.verbose)
        TPK_TRY(tpk_logs_new(model->compiled, false, logs));
    TPK_TRY(asked.one_batch ? TPK_OK : tpk_agree_on_pass(model, &work));
    progress bar = tpk_progress_begin(asked.verbose, batch_count(&work));
    work.logs = *logs;
    work.bar = &bar;
    const tpk_status status = tpk_run_pass(model, &work);
    tpk_progress_end(&bar, work.logs);
    checked->rows = work.feed.dataset ? work.feed.rows : checked->rows;
    return status;
}

static tpk_status serve(tpk_model *model, const tpk_data *data, request asked) {
    checked_data checked = {0};
    tpk_logs *logs = NULL;
    pod *ranks = pod_of(model);
    tpk_pod_begin_call(ranks);
    const tpk_status status =
        tpk_pod_end_call(ranks, "the end of a pass", plan_and_run(model, data, asked, &checked, &logs));
    tpk_forget_shapes(model);
    if (status == TPK_OK && asked.rows)
        *asked.rows = checked.rows;
    if (status == TPK_OK && asked.logs)
        *asked.logs = logs;
    else
        tpk_logs_free(logs);
    return status;
}

tpk_status tpk_model_evaluate(tpk_model *model, const tpk_data *data, const tpk_evaluate_options *options,
                              tpk_logs **logs) {
    tpk_evaluate_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_evaluate_options"));
    return serve(model, data,
                 (request){.kind = TPK_STEP_TEST,
                           .batch_size = given.batch_size,
                           .steps = given.steps,
                           .verbose = given.verbose,
                           .logs = logs});
}

tpk_status tpk_model_predict(tpk_model *model, const tpk_data *data, const tpk_predict_options *options,
                             const tpk_buffer *outputs, size_t output_count) {
    tpk_predict_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_predict_options"));
    return serve(model, data,
                 (request){.kind = TPK_STEP_PREDICT,
                           .batch_size = given.batch_size,
                           .steps = given.steps,
                           .verbose = given.verbose,
                           .rows = given.rows,
                           .outputs = outputs,
                           .output_count = output_count});
}

tpk_status tpk_model_train_on_batch(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    TPK_TRY(check_model(model, __func__));
    return serve(model, data, (request){.kind = TPK_STEP_TRAIN, .one_batch = true, .logs = logs});
}

tpk_status tpk_model_test_on_batch(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    TPK_TRY(check_model(model, __func__));
    return serve(model, data, (request){.kind = TPK_STEP_TEST, .one_batch = true, .logs = logs});
}

tpk_status tpk_model_predict_on_batch(tpk_model *model, const tpk_data *data, const tpk_buffer *outputs,
                                      size_t output_count) {
    TPK_TRY(check_model(model, __func__));
    return serve(
        model, data,
        (request){
            .kind = TPK_STEP_PREDICT, .one_batch = true, .outputs = outputs, .output_count = output_count});
}
