/* Running the batches of a pass. */
#include "model/pass.h"

#include "base/floats.h"
#include "base/memory.h"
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
