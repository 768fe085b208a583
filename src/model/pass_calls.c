/* The public calls that are a single pass: evaluate, predict, and those on one batch. */
#include "model/agreement.h"
#include "model/batching.h"
#include "model/option_checks.h"
#include "model/pass.h"
#include "model/shapes.h"
#include "tpukeras/structure.h"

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

static tpk_status run_request(tpk_model *model, const tpk_data *data, request asked) {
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
    return run_request(model, data,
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
    return run_request(model, data,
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
    return run_request(model, data, (request){.kind = TPK_STEP_TRAIN, .one_batch = true, .logs = logs});
}

tpk_status tpk_model_test_on_batch(tpk_model *model, const tpk_data *data, tpk_logs **logs) {
    TPK_TRY(check_model(model, __func__));
    return run_request(model, data, (request){.kind = TPK_STEP_TEST, .one_batch = true, .logs = logs});
}

tpk_status tpk_model_predict_on_batch(tpk_model *model, const tpk_data *data, const tpk_buffer *outputs,
                                      size_t output_count) {
    TPK_TRY(check_model(model, __func__));
    return run_request(
        model, data,
        (request){
            .kind = TPK_STEP_PREDICT, .one_batch = true, .outputs = outputs, .output_count = output_count});
}

tpk_status tpk_model_output_shape(tpk_model *model, const tpk_data *data, size_t index, tpk_shape *shape) {
    checked_data checked;
    TPK_TRY(check_model(model, __func__));
    if (!shape || index >= (size_t)model->output_count)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_model_output_shape needs a place for the shape, and an index below %d",
                        model->output_count);
    dataset_feed feed;
    TPK_TRY(tpk_feed_plan(model, TPK_STEP_PREDICT, data, 0, false, &feed));
    TPK_TRY(feed.dataset ? tpk_feed_try(model, &feed, &checked)
                         : tpk_check_data(model, TPK_STEP_PREDICT, data, false, &checked));
    if (feed.dataset)
        TPK_TRY(tpk_feed_count_rows(&feed, &checked.rows));
    *shape = checked.shapes->outputs[index];
    shape->dims[0] = checked.rows;
    tpk_forget_shapes(model);
    return TPK_OK;
}
