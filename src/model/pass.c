/* Passes, and the calls that are a single pass: evaluate, predict, and those on one batch. */
#include "model/pass.h"

#include "base/floats.h"
#include "model/batching.h"

tpk_status tpk_run_pass_batch(tpk_model *model, const pass *work, int64_t batch) {
    const int64_t done = batch * work->batch_size;
    const row_selection rows = {work->rows.order, work->rows.first + done,
                                min64(work->batch_size, work->rows.count - done)};
    /* The caller's mode would otherwise round a program's constants and the learning rate. */
    const uint64_t mode = enter_float_mode();
    const tpk_status status =
        tpk_run_batch(model, work->kind, work->data, rows, work->batch_size, work->outputs);
    if (status == TPK_OK)
        tpk_logs_update(work->logs, model, work->source);
    restore_float_mode(mode);
    return status;
}

tpk_status tpk_run_pass(tpk_model *model, const pass *work) {
    tpk_reset_totals(model->compiled);
    for (int64_t batch = 0; batch < batch_count(work); batch++) {
        TPK_TRY(tpk_run_pass_batch(model, work, batch));
        if (work->bar)
            tpk_progress_step(work->bar, batch + 1, work->logs);
    }
    return TPK_OK;
}

/* What the public calls below differ in. */
typedef struct {
    tpk_step kind;
    bool one_batch;
    int64_t batch_size;
    int32_t verbose;
    const tpk_buffer *outputs;
    size_t output_count;
    tpk_logs **logs;
} request;

static tpk_status serve(tpk_model *model, const tpk_data *data, request asked) {
    checked_data checked;
    TPK_TRY(tpk_check_verbose(asked.verbose));
    TPK_TRY(tpk_check_data(model, asked.kind, data, asked.verbose > 0, &checked));
    pass work = {
        .kind = asked.kind, .data = &checked, .rows = {.count = checked.rows}, .outputs = asked.outputs};
    TPK_TRY(asked.one_batch
                ? tpk_single_batch_size(model, checked.rows, &work.batch_size)
                : tpk_resolve_batch_size(model, asked.batch_size, asked.verbose > 0, &work.batch_size));
    if (asked.kind == TPK_STEP_PREDICT)
        TPK_TRY(tpk_check_outputs(model, &checked, asked.outputs, asked.output_count));
    else if (asked.logs || asked.verbose)
        TPK_TRY(tpk_logs_new(model->compiled, false, &work.logs));
    progress bar = tpk_progress_begin(asked.verbose, batch_count(&work));
    work.bar = &bar;
    const tpk_status status = tpk_run_pass(model, &work);
    tpk_progress_end(&bar, work.logs);
    if (status == TPK_OK && asked.logs)
        *asked.logs = work.logs;
    else
        tpk_logs_free(work.logs);
    return status;
}

tpk_status tpk_model_evaluate(tpk_model *model, const tpk_data *data, const tpk_evaluate_options *options,
                              tpk_logs **logs) {
    tpk_evaluate_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_evaluate_options"));
    return serve(
        model, data,
        (request){
            .kind = TPK_STEP_TEST, .batch_size = given.batch_size, .verbose = given.verbose, .logs = logs});
}

tpk_status tpk_model_predict(tpk_model *model, const tpk_data *data, const tpk_predict_options *options,
                             const tpk_buffer *outputs, size_t output_count) {
    tpk_predict_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_predict_options"));
    return serve(model, data,
                 (request){.kind = TPK_STEP_PREDICT,
                           .batch_size = given.batch_size,
                           .verbose = given.verbose,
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
